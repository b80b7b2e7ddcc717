/* Statements and blocks, in their three styles, and the keywords that start a construct. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/parser.h"

typedef struct {
    Str word;
    unsigned statement_in; /* the dialects where it starts a statement */
    unsigned operand_in;   /* and those where it starts an operand */
    Production *parse;
    bool needs_name; /* it is also an ordinary name, unless one follows it */
} Keyword;

#define WORD(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const Keyword keywords[] = {
    {WORD("const"), JS | RS | GO, 0, parse_variables, false},
    {WORD("let"), JS | RS | SW, 0, parse_variables, false},
    {WORD("var"), JS | GO | SW, 0, parse_variables, false},
    {WORD("let"), 0, RS | SW, parse_binding, false},
    {WORD("var"), 0, SW, parse_binding, false},
    {WORD("static"), RS, 0, parse_variables, true},
    {WORD("using"), JS, 0, parse_variables, true},
    {WORD("if"), JS | PY | GO | SW, RS | SW | RB, parse_if, false},
    {WORD("unless"), 0, RB, parse_if, false},
    {WORD("guard"), SW, 0, parse_guard, false},
    {WORD("return"), PY | GO | SW, JS | RS | RB, parse_jump, false},
    {WORD("break"), PY | GO | SW, JS | RS | RB, parse_jump, false},
    {WORD("continue"), PY | GO | SW, JS | RS, parse_jump, false},
    {WORD("next"), 0, RB, parse_jump, false},
    {WORD("throw"), SW, JS, parse_jump, false},
    {WORD("raise"), PY, 0, parse_jump, false},
    {WORD("yield"), 0, JS | PY, parse_jump, false},
    {WORD("for"), JS | PY | GO | RS | SW, RS | RB, parse_for, false},
    {WORD("while"), JS | PY | RS | SW, RS | RB, parse_while, false},
    {WORD("until"), 0, RB, parse_while, false},
    {WORD("loop"), RS, RS, parse_while, false},
    {WORD("do"), JS, 0, parse_do, false},
    {WORD("repeat"), SW, 0, parse_do, false},
    {WORD("defer"), SW, 0, parse_do, false},
    {WORD("switch"), JS | GO | SW, SW, parse_match, false},
    {WORD("select"), GO, 0, parse_match, false},
    {WORD("match"), 0, RS, parse_match, false},
    {WORD("match"), PY, 0, parse_match, true},
    {WORD("case"), 0, RB, parse_match, false},
    {WORD("case"), SW, 0, parse_enum_case, false},
    {WORD("try"), JS | PY, 0, parse_try, false},
    {WORD("do"), SW, 0, parse_try, false},
    {WORD("begin"), 0, RB, parse_try, false},
    {WORD("with"), PY, 0, parse_with, false},
    {WORD("function"), JS, JS, parse_function, false},
    {WORD("def"), PY, RB, parse_function, false},
    {WORD("fn"), RS, 0, parse_function, false},
    {WORD("func"), GO | SW, GO, parse_function, false},
    {WORD("init"), SW, 0, parse_function, false},
    {WORD("deinit"), SW, 0, parse_function, false},
    {WORD("subscript"), SW, 0, parse_function, false},
    {WORD("lambda"), 0, PY, parse_lambda, false},
    {WORD("class"), JS | PY | SW, JS | RB, parse_class, false},
    {WORD("module"), 0, RB, parse_class, true},
    {WORD("struct"), RS | SW, 0, parse_class, true},
    {WORD("enum"), SW | TS | RS, 0, parse_class, true},
    {WORD("actor"), SW, 0, parse_class, true},
    {WORD("extension"), SW, 0, parse_class, true},
    {WORD("impl"), RS, 0, parse_class, false},
    {WORD("trait"), RS, 0, parse_class, true},
    {WORD("type"), GO, 0, parse_go_types, false},
    {WORD("mod"), RS, 0, parse_namespace, true},
    {WORD("namespace"), TS, 0, parse_namespace, true},
    {WORD("module"), TS, 0, parse_namespace, true},
    {WORD("import"), JS | PY | GO, 0, parse_import, false},
    {WORD("from"), PY, 0, parse_import, false},
    {WORD("export"), JS, 0, parse_export, false},
    {WORD("use"), RS, 0, parse_use, false},
    {WORD("import"), SW, 0, skip_declaration, true},
    {WORD("package"), GO, 0, skip_declaration, true},
    {WORD("goto"), GO, 0, skip_declaration, true},
    {WORD("type"), TS | RS | PY, 0, skip_declaration, true},
    {WORD("typealias"), SW, 0, skip_declaration, true},
    {WORD("interface"), TS, 0, skip_declaration, true},
    {WORD("protocol"), SW, 0, skip_declaration, true},

    {WORD("union"), RS, 0, skip_declaration, true},
    {WORD("crate"), RS, 0, skip_declaration, true},
    {WORD("macro"), RS, 0, skip_declaration, true},
    {WORD("macro_rules"), RS, 0, skip_declaration, false},
    {WORD("global"), PY, 0, parse_outer_names, true},
    {WORD("nonlocal"), PY, 0, parse_outer_names, true},
    {WORD("del"), PY, 0, parse_deletion, false},
    {WORD("delete"), 0, JS, parse_deletion, true},
    {WORD("assert"), PY, 0, parse_jump, false},
    {WORD("alias"), RB, 0, skip_declaration, false},
};

Node *parse_keyword(Parser *p, bool as_operand)
{
    Str word = p->token->text;
    if (!at_name(p) || !is_lower(word.ptr[0]))
        return NULL;
    const Token *next = peek(p);
    for (const Keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++) {
        if (keyword->word.ptr[0] != word.ptr[0] || keyword->word.len != word.len ||
            !speaks(p, as_operand ? keyword->operand_in : keyword->statement_in) ||
            !str_eq(keyword->word, word))
            continue;
        bool named = !next->starts_line && next->after_space && next->kind != TOKEN_PUNCT;
        bool is_import_call =
            keyword->parse == parse_import && speaks(p, JS) && (IS(next, "(") || IS(next, "."));
        if ((named || !keyword->needs_name) && !is_import_call && !IS(next, "="))
            return descend(p, keyword->parse);
    }
    return NULL;
}

/* Ruby's  statement if condition,  and its loosest operators. */
static Node *parse_modifiers(Parser *p, Node *node)
{
    while (!at_line_end(p) && at_any(p, "if unless while until rescue and or")) {
        Str word = advance(p)->text;
        Node *other = parse_expression(p);
        if (str_in(word, "unless until"))
            other = node_over(p, NODE_NOT, other, NULL);
        Node *whole =
            node_over(p, str_in(word, "and or rescue") ? NODE_BINARY : NODE_IF, node, other);
        whole->text = str_is(word, "and") ? S("&&") : S("||");
        if (whole->kind == NODE_IF) {
            whole->a = other;
            whole->b = node;
        }
        node = whole;
    }
    return node;
}

static bool at_statement_label(const Parser *p)
{
    return !speaks(p, PY | RB) && IS(peek(p), ":") && !AT(p, "default") &&
           (speaks(p, RS) ? p->token->kind == TOKEN_LIFETIME : at_name(p));
}

Node *parse_statement(Parser *p)
{
    while (at_statement_label(p))
        p->token += 2;
    Attributes attributes = parse_attributes(p);
    if (at_limit(p) || AT(p, ";"))
        return node_new(p, NODE_OPAQUE);
    if (AT(p, "{") && speaks(p, JS | GO | RS))
        return parse_braced(p);
    Node *node = parse_keyword(p, false);
    if (node && node->kind == NODE_FUNCTION)
        apply_attributes(node, attributes);
    if (node)
        return node;
    node = parse_assignment(p);
    while (speaks(p, JS) && ACCEPT(p, ","))
        node = node_block(p, node, parse_assignment(p));
    return speaks(p, RB) ? parse_modifiers(p, node) : node;
}

size_t indent_here(const Parser *p)
{
    return p->token->start - text_line_start(p->source->text, p->token->start);
}

static bool ends_cleanly(const Parser *p, const char *until)
{
    return at_line_end(p) || at_any(p, until) || IS(p->token - 1, "}") || IS(p->token - 1, ";");
}

/* A mistake spoils the text between the nearest starts and ends of statements, and the rest of its
 * line. The bodies that its statement holds are not spoiled. */
static void end_stretch(Parser *p)
{
    if (p->stumbled && !p->in_macro) {
        uint32_t end = p->token > p->tokens ? p->token[-1].end : 0;
        Place *last = p->skipped.len ? &p->skipped.items[p->skipped.len - 1] : NULL;
        if (!last || last->end < end)
            VEC_PUSH(p->arena, &p->skipped,
                     (Place){p->source, p->stretch < end ? p->stretch : end, (uint32_t)text_line_end(p->source->text, end)});
    }
    p->stumbled = false;
    p->stretch = p->token->start;
}

static void add_statement(Parser *p, NodeChain *statements, const char *until)
{
    const Token *before = p->token;
    end_stretch(p);
    if (speaks(p, PY) && p->token->starts_line)
        p->indent = indent_here(p);
    chain_add(statements, descend(p, parse_statement));
    if (p->token == before) {
        advance(p);
        p->stumbled = true;
    }
    p->statements++;
    p->stumbled |= !ends_cleanly(p, until);
    end_stretch(p);
}

Node *parse_statements(Parser *p, const char *until)
{
    Node *block = node_new(p, NODE_BLOCK);
    NodeChain statements = {0};
    bool in_header = p->in_header;
    p->in_header = false;
    while (!at_limit(p) && !(*until && at_any(p, until)))
        if (!ACCEPT(p, ";"))
            add_statement(p, &statements, until);
    p->in_header = in_header;
    block->a = statements.first;
    return node_end(p, block);
}

Node *parse_braced(Parser *p)
{
    uint32_t start = p->token->start;
    Group outer = group_enter(p);
    Node *block = parse_statements(p, "");
    group_leave(p, outer);
    block->start = start;
    return node_end(p, block);
}

/* The rest of the line, or the lines indented further than the statement that they belong to. */
static Node *parse_suite(Parser *p)
{
    p->stumbled |= !ACCEPT(p, ":");
    Node *block = node_new(p, NODE_BLOCK);
    NodeChain statements = {0};
    size_t outer = p->indent;
    while (!at_limit(p) && !(p->token->starts_line && indent_here(p) <= outer))
        if (!ACCEPT(p, ";"))
            add_statement(p, &statements, "");
    p->indent = outer;
    block->a = statements.first;
    return node_end(p, block);
}

/* In Ruby, the caller takes the word that ends the body. */
Node *parse_body(Parser *p)
{
    if (p->dialect->blocks == BLOCKS_INDENT)
        return parse_suite(p);
    if (p->dialect->blocks == BLOCKS_END) {
        if (at_any(p, "then do"))
            advance(p);
        return parse_statements(p, "end else elsif when in rescue ensure");
    }
    if (AT(p, "{"))
        return parse_braced(p);
    Node *only = node_block(p, descend(p, parse_statement), NULL);
    ACCEPT(p, ";");
    return only;
}

bool accept_clause(Parser *p, const char *words)
{
    if (at_limit(p) || !at_any(p, words) || (speaks(p, PY) && indent_here(p) != p->indent))
        return false;
    advance(p);
    return true;
}
