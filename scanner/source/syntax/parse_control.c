/* Branches, loops and jumps. */
#include "scanner/source/syntax/parser.h"

/* Swift lists conditions with commas; Go may put a statement first, which becomes a block. */
static Node *parse_condition(Parser *p)
{
    if (p->dialect->headers_in_parentheses && AT(p, "("))
        return node_block(p, parse_separated(p, parse_expression), NULL)->a;
    if (speaks(p, SW))
        ACCEPT(p, "case");
    Node *condition = speaks(p, GO | RB) ? parse_assignment(p) : parse_expression(p);
    while ((speaks(p, SW) && ACCEPT(p, ",")) ||
           (speaks(p, RB) && (ACCEPT(p, "and") || ACCEPT(p, "or")))) {
        bool either = IS(p->token - 1, "or");
        ACCEPT(p, "case");
        condition = node_binary(p, condition, either ? "||" : "&&", parse_expression(p));
    }
    if (speaks(p, GO) && ACCEPT(p, ";")) {
        condition =
            node_block(p, condition, AT(p, "{") ? node_name(p, S("true")) : parse_assignment(p));
        condition->flags = NODE_DECLARES;
    }
    return condition;
}

static void expect_end(Parser *p)
{
    p->stumbled |= speaks(p, RB) && !ACCEPT(p, "end");
    if (speaks(p, PHP) && at_any(p, "endif endfor endforeach endwhile endswitch") &&
        p->colon_body_end == p->token)
        advance(p);
}

/* A chain of else-ifs is built without recursion. */
Node *parse_if(Parser *p)
{
    Node *whole = node_new(p, NODE_IF);
    bool negated = IS(advance(p), "unless");
    for (Node *node = whole;; node = node->c) {
        node->a = parse_header(p, parse_condition);
        if (negated)
            node->a = node_over(p, NODE_NOT, node->a, NULL);
        node->b = parse_body(p);
        bool otherwise = accept_clause(p, "else");
        if (otherwise ? speaks(p, RB) || !ACCEPT(p, "if")
                      : !accept_clause(p, speaks(p, PHP | PS) ? "elseif" : "elif elsif")) {
            node->c = otherwise ? parse_body(p) : NULL;
            break;
        }
        node->c = node_new(p, NODE_IF);
    }
    expect_end(p);
    return node_end(p, whole);
}

/* An `if` with only an else, whose bindings outlive it. */
Node *parse_guard(Parser *p)
{
    Node *node = node_new(p, NODE_IF);
    advance(p);
    node->a = parse_header(p, parse_condition);
    ACCEPT(p, "else");
    node->c = parse_body(p);
    node->flags = NODE_DECLARES;
    return node_end(p, node);
}

Node *finish_loop(Parser *p, Node *loop)
{
    loop->c = parse_body(p);
    expect_end(p);
    node_end(p, loop);
    return speaks(p, PY) && accept_clause(p, "else") ? node_block(p, loop, parse_body(p)) : loop;
}

Node *parse_while(Parser *p)
{
    Node *loop = node_new(p, NODE_LOOP);
    advance(p);
    if (!AT(p, "{"))
        loop->b = parse_header(p, parse_condition);
    return finish_loop(p, loop);
}

Node *parse_do(Parser *p)
{
    Node *loop = node_new(p, NODE_LOOP);
    bool repeats = !IS(advance(p), "defer");
    loop->c = parse_body(p);
    if (repeats && (ACCEPT(p, "while") || ACCEPT(p, "until")))
        loop->b = parse_condition(p);
    return node_end(p, loop);
}

static bool has_word_before_body(const Parser *p, const char *words)
{
    enum { LONGEST_PATTERNS = 32 };
    const Token *token = p->token;
    for (int seen = 0; seen < LONGEST_PATTERNS && token < p->limit && !IS(token, ";");
         seen++, token = token_after(p, token)) {
        if (token->kind == TOKEN_NAME && str_in(token->text, words))
            return true;
        if (speaks(p, GO) && IS(token, "{"))
            break;
    }
    return false;
}

/* first; condition; step. The step makes its counter unknown, so it comes before the body. */
static Node *parse_counting_header(Parser *p)
{
    NodeChain parts = {0};
    while (!at_limit(p) && !(speaks(p, GO) && AT(p, "{"))) {
        const Token *before = p->token;
        if (!ACCEPT(p, ";"))
            chain_add(&parts, descend(p, parse_statement));
        if (p->token == before)
            break;
    }
    Node *block = node_block(p, parts.first, node_new(p, NODE_OPAQUE));
    block->flags = NODE_DECLARES;
    return block;
}

static Node *parse_patterns(Parser *p)
{
    p->in_pattern = true;
    Node *patterns = parse_expressions(p);
    p->in_pattern = false;
    return patterns;
}

static void parse_for_header(Parser *p, Node *loop)
{
    if ((p->dialect->headers_in_parentheses || speaks(p, GO)) &&
        (speaks(p, PS) || !has_word_before_body(p, "of in range"))) {
        loop->b = speaks(p, GO) ? parse_header(p, parse_counting_header) : parse_counting_header(p);
        return;
    }
    while (speaks(p, JS | SW | CS) && at_any(p, "const let var case try await using ref") &&
           !str_in(peek(p)->text, "of in ,"))
        advance(p);
    const Token *name = speaks(p, CS) ? after_csharp_type(p) : NULL;
    if (name && !IS(name, "in"))
        parse_type(p);
    loop->a =
        AT(p, "range") && speaks(p, GO) ? node_name(p, S("_")) : parse_header(p, parse_patterns);
    if (ACCEPT(p, ":"))
        parse_type(p);
    if (speaks(p, GO) || (speaks(p, JS) && AT(p, "in")))
        loop->flags = NODE_KEYS;
    if (at_any(p, "in of := ="))
        advance(p);
    loop->b = parse_header(p, parse_expressions);
}

Node *parse_for(Parser *p)
{
    Node *loop = node_new(p, NODE_LOOP);
    advance(p);
    ACCEPT(p, "await");
    if (p->dialect->headers_in_parentheses && AT(p, "(")) {
        Group outer = group_enter(p);
        parse_for_header(p, loop);
        group_leave(p, outer);
    } else {
        parse_for_header(p, loop);
    }
    if (!speaks(p, SW) || !ACCEPT(p, "where"))
        return finish_loop(p, loop);
    Node *filter = node_over(p, NODE_IF, parse_header(p, parse_expression), NULL);
    filter->b = parse_body(p);
    loop->c = filter;
    return node_end(p, loop);
}

static Node *parse_case_patterns(Parser *p)
{
    if (speaks(p, CS))
        return parse_csharp_pattern(p);
    NodeChain patterns = {0};
    bool are_expressions = !p->dialect->patterns_bind && !IS(p->token - 1, "in");
    do
        chain_add(&patterns, are_expressions ? parse_expression(p) : parse_pattern(p));
    while (ACCEPT(p, ",") && !AT(p, ":"));
    return patterns.first;
}

static Node *parse_rust_arm(Parser *p)
{
    Node *arm = node_new(p, NODE_ARM);
    skip_attributes(p);
    ACCEPT(p, "|");
    arm->a = parse_pattern(p);
    if (ACCEPT(p, "if"))
        arm->c = parse_expression(p);
    p->stumbled |= !ACCEPT(p, "=>");
    arm->b = node_block(p, AT(p, "{") ? parse_braced(p) : parse_expression(p), NULL);
    return node_end(p, arm);
}

/* case a, b: ...   default: ...   when a then ...   else ... */
static Node *parse_case(Parser *p)
{
    Node *arm = node_new(p, NODE_ARM);
    if (!str_in(p->token[-1].text, "default else"))
        arm->a = speaks(p, RB) ? parse_header(p, parse_case_patterns) : parse_case_patterns(p);
    if (speaks(p, PY) && ACCEPT(p, "as"))
        advance(p);
    if ((!p->token->starts_line || AT(p, "where")) &&
        (ACCEPT(p, "if") || ACCEPT(p, "where") || (speaks(p, CS) && ACCEPT(p, "when"))))
        arm->c = parse_operand(p);
    if (speaks(p, PY | RB)) {
        arm->b = parse_body(p);
    } else {
        p->stumbled |= !ACCEPT(p, ":") && !AT(p, ";");
        arm->b = parse_statements(p, "case default endswitch");
        p->colon_body_end = p->token;
    }
    return node_end(p, arm);
}

static Node *parse_cases(Parser *p)
{
    NodeChain arms = {0};
    if (speaks(p, PY)) { /* the cases are a suite whose statements all start with `case` */
        ACCEPT(p, ":");
        size_t outer = p->indent;
        for (p->indent = indent_here(p); p->indent > outer && accept_clause(p, "case");)
            chain_add(&arms, parse_case(p));
        p->indent = outer;
        return arms.first;
    }
    while (ACCEPT(p, ";") || accept_clause(p, speaks(p, RB) ? "when in else" : "case default"))
        if (!IS(p->token - 1, ";"))
            chain_add(&arms, parse_case(p));
    expect_end(p);
    return arms.first;
}

Node *parse_match(Parser *p)
{
    Node *match = node_new(p, NODE_MATCH);
    advance(p);
    if (!AT(p, "{") && !AT(p, "when"))
        match->a = parse_header(p, parse_condition);
    if (speaks(p, PY | RB) || (speaks(p, PHP) && ACCEPT(p, ":"))) {
        match->b = parse_cases(p);
    } else if (AT(p, "{") && speaks(p, RS)) {
        match->b = parse_separated(p, parse_rust_arm);
    } else if (AT(p, "{")) {
        Group outer = group_enter(p);
        match->b = parse_cases(p);
        match->c = at_limit(p) ? NULL : parse_statements(p, "");
        group_leave(p, outer);
    }
    return node_end(p, match);
}

static void skip_handler_header(Parser *p)
{
    Str body = p->dialect->blocks == BLOCKS_INDENT ? S(":")
               : p->dialect->blocks == BLOCKS_END  ? S("then")
                                                   : S("{");
    while (!at_limit(p) && !token_is(p->token, body) && !AT(p, ";") &&
           (!p->token->starts_line || p->dialect->blocks == BLOCKS_BRACES || IS(p->token - 1, ",")))
        advance(p);
}

/* The handlers that follow a body; in Ruby, up to and with its `end`. */
Node *parse_handlers(Parser *p, Node *body)
{
    NodeChain handlers = {0};
    while (accept_clause(p, "catch except rescue")) {
        skip_handler_header(p);
        chain_add(&handlers, parse_body(p));
    }
    if (handlers.first && speaks(p, PY | RB) && accept_clause(p, "else"))
        body = node_block(p, body, parse_body(p));
    Node *last = accept_clause(p, "finally ensure") ? parse_body(p) : NULL;
    expect_end(p);
    if (!handlers.first && !last)
        return body;
    Node *node = node_over(p, NODE_TRY, body, handlers.first);
    node->c = last;
    return node;
}

Node *parse_try(Parser *p)
{
    advance(p);
    return parse_handlers(p, parse_body(p));
}

static Node *parse_with_item(Parser *p)
{
    Node *value = parse_expression(p);
    if (!ACCEPT(p, "as"))
        return value;
    Node *bind = node_over(p, NODE_BIND, value, value);
    bind->a = parse_pattern(p);
    return node_end(p, bind);
}

Node *parse_with(Parser *p)
{
    NodeChain items = {0};
    advance(p);
    if (AT(p, "(") && IS(peek(p), ":"))
        chain_add(&items, parse_separated(p, parse_with_item));
    else
        do
            chain_add(&items, parse_with_item(p));
        while (ACCEPT(p, ","));
    return node_block(p, items.first, parse_body(p));
}

/* Deleting a member leaves it with no value. */
Node *parse_deletion(Parser *p)
{
    Node *node = node_take(p, NODE_OPAQUE);
    node->text = S("");
    node->a = speaks(p, PY) ? parse_assignment(p) : parse_postfix(p);
    if (node->a && (node->a->kind == NODE_MEMBER || node->a->kind == NODE_INDEX))
        node->kind = NODE_BIND;
    return node_end(p, node);
}

Node *parse_jump(Parser *p)
{
    Node *node = node_take(p, NODE_OPAQUE);
    if (str_is(node->text, "return"))
        node->kind = NODE_RETURN;
    else if (str_in(node->text, "break continue next"))
        node->kind = NODE_SKIP;
    else if (str_in(node->text, "throw raise exit"))
        node->kind = NODE_THROW;
    else if (str_is(node->text, "yield"))
        node->kind = NODE_YIELD;
    if (speaks(p, CS) && node->kind == NODE_YIELD && !ACCEPT(p, "return") && ACCEPT(p, "break"))
        node->kind = NODE_RETURN;
    bool spreads = node->kind == NODE_YIELD && (ACCEPT(p, "from") || ACCEPT(p, "*"));
    if (p->token->kind == TOKEN_LIFETIME && speaks(p, RS))
        advance(p);
    if (!at_line_end(p) && starts_operand(p))
        node->a = p->dialect->bare_tuples ? parse_assignment(p) : parse_expression(p);
    while (speaks(p, JS) && node->kind == NODE_RETURN && ACCEPT(p, ","))
        node->a = node_block(p, node->a, parse_expression(p));
    if (speaks(p, PHP) && node->kind == NODE_YIELD && ACCEPT(p, "=>"))
        node->a = parse_expression(p);
    if (node->kind == NODE_RETURN && !node->a && p->result)
        node->a = node_name(p, p->result->text);
    if (speaks(p, PY) && !at_line_end(p) && ACCEPT(p, "from"))
        parse_expression(p);
    if (spreads)
        node->a = node_over(p, NODE_SPREAD, node->a, NULL);
    return node_end(p, node);
}
