/* What follows an operand: members, calls with their arguments, indexes. */
#include "scanner/source/syntax/parser.h"

static bool at_label(const Parser *p)
{
    if (!at_name(p) && !(speaks(p, RB) && p->token->kind == TOKEN_STRING))
        return false;
    const Token *mark = peek(p);
    return mark->kind == TOKEN_PUNCT && str_is(mark->text, p->dialect->label_mark) &&
           (IS(mark, "=") || !mark->after_space);
}

/* C# may declare the variable that a call fills, or those that take a tuple apart. */
static Node *parse_value(Parser *p)
{
    if (speaks(p, CS)) {
        bool is_out = ACCEPT(p, "out");
        const Token *name = after_csharp_type(p);
        bool declares = name && name->kind == TOKEN_NAME &&
                        !str_in(p->token->text, "new await ref in throw") &&
                        (name + 1 == p->limit || IS(name + 1, ","));
        p->token = declares ? name : p->token;
        Node *value = parse_expression(p);
        value->flags |=
            is_out && value->kind == NODE_NAME ? NODE_REFERS | (declares ? NODE_DECLARES : 0) : 0;
        return value;
    }
    return parse_expression(p);
}

Node *parse_argument(Parser *p)
{
    if (at_label(p)) {
        Node *pair = node_take(p, NODE_PAIR);
        advance(p);
        while (speaks(p, SW) && at_label(p)) /* a function named by its labels: f(a:b:) */
            p->token += 2;
        pair->b = at_limit(p) || AT(p, ",") ? node_name(p, pair->text) : parse_value(p);
        return node_end(p, pair);
    }
    Node *value = parse_value(p);
    if (p->dialect->arrow_pairs && ACCEPT(p, "=>"))
        return node_over(p, NODE_PAIR, value, parse_expression(p));
    if (speaks(p, PY) && ACCEPT(p, "as")) /* in a pattern */
        advance(p);
    if (speaks(p, GO) && ACCEPT(p, "..."))
        return node_over(p, NODE_SPREAD, value, NULL);
    return speaks(p, PY) && (AT(p, "for") || AT(p, "async")) ? parse_comprehension(p, value)
                                                             : value;
}

static Node *parse_slice_part(Parser *p)
{
    Node *first = NULL;
    if (!AT(p, ":")) {
        first = speaks(p, SW) ? parse_argument(p) : parse_expression(p);
        if (!AT(p, ":"))
            return first;
    }
    Node *range = node_binary(p, first, "..", NULL);
    while (ACCEPT(p, ":")) {
        Node *end = starts_operand(p) ? parse_expression(p) : NULL;
        if (end && end->kind == NODE_CALL)
            keep_stray(p, end);
    }
    return range;
}

static Node *call_with(Parser *p, Node *callee, Node *block)
{
    enum { MOST_ARGUMENTS = 64 }; /* so that a run of blocks is not walked once for each */
    size_t count = 0;
    NODE_EACH (argument, callee->kind == NODE_CALL ? callee->b : NULL)
        count++;
    bool is_open = callee->kind == NODE_CALL && count < MOST_ARGUMENTS;
    Node *call = is_open ? callee : node_over(p, NODE_CALL, callee, NULL);
    NodeChain arguments = {0};
    chain_add(&arguments, call->b);
    chain_add(&arguments, block);
    call->b = arguments.first;
    return node_end(p, call);
}

/* Ruby's  FileUtils.cp a, b:  a blank and then something that could not be an operator. */
static bool starts_bare_arguments(const Parser *p, const Node *callee)
{
    if ((callee->kind != NODE_NAME && callee->kind != NODE_MEMBER) || at_line_end(p) ||
        !p->token->after_space || p->in_pattern || AT(p, "{") ||
        str_starts(p->token[-1].text, S("@")))
        return false;
    if (p->token->kind == TOKEN_PUNCT)
        return AT(p, "->") || (at_any(p, "! - * ** & :: ~") && !p->token[1].after_space);
    return starts_operand(p) || at_label(p);
}

static Node *parse_bare_arguments(Parser *p)
{
    NodeChain arguments = {0};
    do
        chain_add(&arguments, descend(p, parse_argument));
    while (ACCEPT(p, ","));
    return arguments.first;
}

static Node *parse_member(Parser *p, Node *object)
{
    Str mark = advance(p)->text;
    if (AT(p, "{") && speaks(p, PHP))
        return node_over(p, NODE_INDEX, object, parse_enclosed(p, parse_expression));
    if (AT(p, "<") && speaks(p, RS)) {
        skip_type_arguments(p);
        return object;
    }
    if (p->token->kind == TOKEN_OPEN) { /* a?.(b), a?.[b], and Go's a.(T) */
        if (speaks(p, GO))
            advance(p);
        return node_end(p, object);
    }
    Node *member = node_over(p, NODE_MEMBER, object, NULL);
    if (at_name(p) || p->token->kind == TOKEN_NUMBER ||
        (speaks(p, RB) && p->token->kind == TOKEN_PUNCT && !p->token->after_space))
        member->text = advance(p)->text;
    else
        p->stumbled = true;
    if (speaks(p, RB) && str_is(member->text, ">") && !p->token->after_space && at_any(p, "> ="))
        advance(p);
    if (speaks(p, PHP) && str_starts(member->text, S("$")) && !str_is(mark, "::"))
        return node_over(p, NODE_INDEX, object, node_name(p, member->text));
    str_strip_prefix(&member->text, speaks(p, PHP) ? S("$") : S(""));
    return speaks(p, RS) && str_is(member->text, "await") ? node_end(p, object)
                                                          : node_end(p, member);
}

static bool names_a_type(const Parser *p, const Node *node)
{
    if (speaks(p, GO) && node->kind == NODE_INDEX)
        node = node->a;
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER) &&
           (speaks(p, GO) || is_upper(str_at(node->text, 0)) || IS(p->token + 2, ":"));
}

static Node *parse_braces_after(Parser *p, Node *node)
{
    if (speaks(p, RB))
        return node->kind >= NODE_NAME && node->kind <= NODE_CALL
                   ? call_with(p, node, parse_closure(p))
                   : NULL;
    if (p->in_header && !(p->in_pattern && speaks(p, RS)))
        return NULL;
    if (speaks(p, SW) && !IS(p->token + 1, "didSet") && !IS(p->token + 1, "willSet"))
        return call_with(p, node, parse_closure(p));
    return speaks(p, RS | GO) && names_a_type(p, node) ? parse_record(p, node) : NULL;
}

static Node *parse_group_after(Parser *p, Node *node)
{
    if (AT(p, "(")) {
        Node *call = node_over(p, NODE_CALL, node, parse_separated(p, parse_argument));
        return speaks(p, CS) ? lower_csharp_call(p, call) : call;
    }
    if (AT(p, "[") && speaks(p, RB) && str_is(node->text, "Dir")) { /* short for Dir.glob */
        Node *method = node_member(p, node, S("glob"));
        return node_over(p, NODE_CALL, method, parse_separated(p, parse_argument));
    }
    if (AT(p, "["))
        return node_over(p, NODE_INDEX, node, parse_separated(p, parse_slice_part));
    return parse_braces_after(p, node);
}

/* Whether the token could not follow a comparison's `>`. */
static bool ends_type(const Token *token)
{
    return token->kind == TOKEN_CLOSE || IS(token, ".") || IS(token, "{") || IS(token, ",") ||
           IS(token, "?") || IS(token, ";") || IS(token, ":");
}

static Node *parse_mark_after(Parser *p, Node *node)
{
    if (AT(p, "!") && speaks(p, RS) && peek(p)->kind == TOKEN_OPEN)
        return parse_macro(p, node);
    if (AT(p, "<") && p->dialect->generic_calls) {
        const Token *after = after_type_arguments(p);
        if (!after || !(IS(after, "(") || (!p->token->after_space && ends_type(after))))
            return NULL;
        p->token = after;
        return node;
    }
    bool unwraps = !p->token->after_space && (at_mark(p, p->dialect->unwrap_marks) ||
                                              (speaks(p, CS) && AT(p, "?") && IS(peek(p), "[")));
    if (!unwraps && !AT(p, "++") && !AT(p, "--"))
        return NULL;
    bool counts = advance(p)->text.len == 2;
    return counts ? node_over(p, NODE_BIND, node, node_new(p, NODE_OPAQUE)) : node_end(p, node);
}

/* The node with one more suffix, or NULL if none follows. */
static Node *parse_suffix(Parser *p, Node *node)
{
    const Token *token = p->token;
    if (at_limit(p) || AT(p, ",") || AT(p, ";") || AT(p, "=") || AT(p, ":"))
        return NULL;
    if (token->kind == TOKEN_PUNCT && word_set_has(&p->words->member_marks, token->text) &&
        !(AT(p, "::") && token->after_space))
        return parse_member(p, node);
    /* Swift's trailing closure may stand on a line of its own. */
    if (token->starts_line &&
        !(speaks(p, SW) && AT(p, "{") && node->kind == NODE_CALL && IS(token - 1, ")")))
        return NULL;
    if (speaks(p, CS) && at_name(p))
        return parse_csharp_suffix(p, node);
    if (speaks(p, SW) && AT(p, "(") && str_in(node->text, "#available #unavailable #selector")) {
        advance(p);
        return node_over(p, NODE_OPAQUE, node, NULL);
    }
    if (speaks(p, RB) && starts_bare_arguments(p, node))
        return node_over(p, NODE_CALL, node, parse_header(p, parse_bare_arguments));
    if (speaks(p, RB) && AT(p, "do") && !p->in_header)
        return call_with(p, node, parse_closure(p));
    if (token->kind == TOKEN_OPEN)
        return parse_group_after(p, node);
    if (speaks(p, JS) &&
        str_at(p->source->text, token->start) == '`') /* $`cp a b`, $(options)`cp a b` */
        return node_over(p, NODE_CALL, node->kind == NODE_CALL ? node->a : node, parse_primary(p));
    if (speaks(p, SW) && node->kind == NODE_CALL && IS(token - 1, "}") && at_label(p) &&
        IS(token + 2, "{"))
        return call_with(p, node, parse_argument(p));
    return token->kind == TOKEN_PUNCT ? parse_mark_after(p, node) : NULL;
}

Node *parse_postfix(Parser *p)
{
    Node *node = parse_primary(p);
    for (Node *longer; (longer = parse_suffix(p, node));)
        node = longer;
    return node;
}
