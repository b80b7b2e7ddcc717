/* Operands: names, strings, and the three kinds of bracket. */
#include "scanner/source/syntax/parser.h"

/* After a mistake in a hole, a mark may stand here that starts nothing. It is passed over. */
static Node *parse_embedded(Parser *p)
{
    const Token *before = p->token;
    Node *part = p->token->kind == TOKEN_STRING ? node_take(p, NODE_STRING) : parse_primary(p);
    if (p->token == before)
        advance(p);
    return part;
}

static bool at_string(const Parser *p)
{
    return !at_limit(p) && (p->token->kind == TOKEN_STRING || p->token->kind == TOKEN_TEMPLATE);
}

/* In Python and Ruby, strings side by side are one. */
static Node *parse_string(Parser *p)
{
    Node *template = node_new(p, NODE_TEMPLATE);
    NodeChain parts = {0};
    do {
        if (p->token->kind == TOKEN_STRING) {
            chain_add(&parts, node_take(p, NODE_STRING));
            continue;
        }
        Group outer = group_enter(p);
        while (!at_limit(p))
            chain_add(&parts, descend(p, parse_embedded));
        group_leave(p, outer);
    } while (p->dialect->joins_strings && at_string(p) && !p->token->starts_line);
    template->a = parts.first;
    return parts.first && parts.first == parts.last ? parts.first : node_end(p, template);
}

/* element for pattern in items if condition ... */
Node *parse_comprehension(Parser *p, Node *element)
{
    Node *whole = NULL;
    Node **inner = &whole;
    while (at_any(p, "for if async")) {
        ACCEPT(p, "async");
        Node *clause = node_over(p, AT(p, "if") ? NODE_IF : NODE_LOOP, element, NULL);
        advance(p);
        if (clause->kind == NODE_LOOP) {
            p->in_pattern = true;
            clause->a = parse_expressions(p);
            p->in_pattern = false;
            ACCEPT(p, "in");
        }
        *(clause->kind == NODE_LOOP ? &clause->b : &clause->a) = parse_operand(p);
        *inner = clause;
        inner = clause->kind == NODE_LOOP ? &clause->c : &clause->b;
    }
    *inner = node_over(p, NODE_YIELD, element, NULL);
    whole->flags |= NODE_COLLECTS;
    return whole;
}

/* get name() {...}, async *name() {...} */
static Node *parse_method(Parser *p)
{
    const Token *start = p->token;
    bool is_getter = AT(p, "get") && !IS(peek(p), "(");
    while (at_any(p, "get set async *") && !IS(peek(p), "(") && !IS(peek(p), ":") &&
           !IS(peek(p), ","))
        advance(p);
    if (AT(p, "(") || at_limit(p) || p->token->kind == TOKEN_PUNCT ||
        (!IS(peek(p), "(") && !IS(peek(p), "<"))) {
        p->token = start;
        return NULL;
    }
    Node *pair = node_take(p, NODE_PAIR);
    pair->b = parse_signature_and_body(p, node_new(p, NODE_FUNCTION));
    pair->b->flags |= is_getter ? NODE_GETTER : 0;
    return node_end(p, pair);
}

static Node *parse_entry(Parser *p)
{
    skip_attributes(p);
    Node *method = speaks(p, JS) ? parse_method(p) : NULL;
    if (method)
        return method;
    bool bare_key = (at_name(p) && !speaks(p, PY | SW)) || p->token->kind == TOKEN_STRING;
    if (bare_key && IS(peek(p), ":")) {
        Node *pair = node_take(p, NODE_PAIR);
        advance(p);
        pair->b = at_limit(p) || AT(p, ",") ? node_name(p, pair->text) : parse_expression(p);
        return speaks(p, PY) && AT(p, "for") ? parse_comprehension(p, pair->b) : node_end(p, pair);
    }
    Node *key = parse_expression(p);
    if (ACCEPT(p, ":") || ACCEPT(p, "=>")) {
        bool bracketed = speaks(p, JS) && key->kind == NODE_LIST;
        key = node_over(p, NODE_PAIR, bracketed ? key->a : key, parse_expression(p));
    } else if (speaks(p, JS | RS) && (key->kind == NODE_NAME || key->kind == NODE_BIND)) {
        Node *shorthand = node_over(p, NODE_PAIR, key, key);
        shorthand->text = key->kind == NODE_NAME ? key->text : key->a->text;
        shorthand->a = NULL;
        return shorthand;
    }
    return speaks(p, PY) && at_any(p, "for async") ? parse_comprehension(p, key) : key;
}

/* In Go's []T{{a, b}}, the inner literals are of type T. */
static void give_element_type(Node *entries, Node *type)
{
    for (Node *entry = entries; entry; entry = entry->next) {
        Node *value = entry->kind == NODE_PAIR ? entry->b : entry;
        if (value && value->kind == NODE_LIST && type && type->kind != NODE_LIST)
            value->kind = NODE_RECORD;
        if (value && value->kind == NODE_RECORD && !value->b)
            value->b = type;
    }
}

/* Braces that hold no pairs, and have no type with fields, are a list or a set. */
Node *parse_record(Parser *p, Node *type)
{
    Node *node = node_new(p, NODE_RECORD);
    node->start = type ? type->start : node->start;
    node->a = parse_separated(p, parse_entry);
    bool is_collection = type && type->kind == NODE_LIST;
    if (is_collection)
        give_element_type(node->a, type->a);
    else
        node->b = type;
    bool keyed = node->a ? node->a->kind == NODE_PAIR || node->a->kind == NODE_SPREAD
                         : !is_collection || (type->flags & NODE_KEYS);
    if (!keyed && !node->b)
        node->kind = NODE_LIST;
    bool is_comprehension = node->a && (node->a->flags & NODE_COLLECTS);
    return is_comprehension ? node->a : node_end(p, node);
}

static Node *parse_element(Parser *p)
{
    if (speaks(p, SW) && ACCEPT(p, ":"))
        return NULL;
    Node *element = speaks(p, RB | PY | PHP) ? parse_argument(p) : parse_expression(p);
    return speaks(p, SW) && ACCEPT(p, ":") ? node_over(p, NODE_PAIR, element, parse_expression(p))
                                           : element;
}

Node *parse_items(Parser *p)
{
    Node *list = node_new(p, NODE_LIST);
    list->a = parse_separated(p, parse_element);
    NODE_EACH (item, speaks(p, SW | PHP) ? list->a : NULL)
        list->kind = item->kind == NODE_PAIR ? NODE_RECORD : list->kind;
    return list->a && (list->a->flags & NODE_COLLECTS) ? list->a : node_end(p, list);
}

static Node *parse_parenthesized(Parser *p)
{
    Node *node = node_new(p, speaks(p, JS | RB) ? NODE_BLOCK : NODE_LIST);
    bool trailing_comma = IS(p->tokens + p->token->partner - 1, ",");
    node->a = speaks(p, RB) ? parse_braced(p)->a : parse_separated(p, parse_argument);
    if (!node->a || node->a->next || trailing_comma)
        return node_end(p, node);
    node->a->start = node->start;
    return node_end(p, node->a);
}

/* []T{...}, map[K]V{...}, struct{...}{...} and []byte(x) */
static Node *parse_go_typed(Parser *p)
{
    uint32_t start = p->token->start;
    Node *type = parse_type(p);
    if (type)
        type->start = start;
    if (AT(p, "("))
        return parse_parenthesized(p);
    if (AT(p, "{") && !p->token->starts_line)
        return parse_record(p, type);
    return type && type->kind == NODE_LIST
               ? node_new(p, type->flags & NODE_KEYS ? NODE_RECORD : NODE_LIST)
               : node_new(p, NODE_OPAQUE);
}

static Node *parse_braces(Parser *p)
{
    if (speaks(p, SW))
        return parse_closure(p);
    if (speaks(p, CS)) /* string[] names = {a, b} */
        return parse_items(p);
    /* In Rust they are a block, except in json!({"key": value}). */
    bool is_json = p->token[1].kind == TOKEN_STRING && IS(p->token + 2, ":");
    return speaks(p, RS) && !is_json ? parse_braced(p) : parse_record(p, NULL);
}

static Node *parse_group(Parser *p)
{
    if (AT(p, "("))
        return parse_parenthesized(p);
    if (AT(p, "["))
        return speaks(p, GO) ? parse_go_typed(p) : parse_items(p);
    return parse_braces(p);
}

static Node *parse_name(Parser *p)
{
    Node *node = parse_keyword(p, true);
    if (node)
        return node;
    if (speaks(p, GO) && at_any(p, "map struct chan interface"))
        return parse_go_typed(p);
    if (speaks(p, JS) && AT(p, "new") && !IS(peek(p), ".")) {
        advance(p);
        return descend(p, parse_primary);
    }
    node = node_take(p, NODE_NAME);
    if ((speaks(p, CS) && str_is(node->text, "base")) ||
        (speaks(p, PHP) && str_is(node->text, "parent")))
        node->text = S("super");
    if (speaks(p, PHP) && str_in(node->text, "self static"))
        node->text = S("Self");
    if (speaks(p, RB) && str_strip_prefix(&node->text, S("@"))) {
        node->kind = NODE_MEMBER;
        node->a = node_name(p, S("self"));
    }
    return node;
}

static Node *parse_after_mark(Parser *p)
{
    if ((speaks(p, RS) && at_any(p, "| ||")) || (speaks(p, RB) && AT(p, "->")))
        return parse_lambda(p);
    if (AT(p, ".") &&
        (peek(p)->kind == TOKEN_NUMBER || (speaks(p, SW) && peek(p)->kind == TOKEN_NAME))) {
        advance(p); /* Swift's .codex is as good as its name */
        return node_take(p, at_name(p) ? NODE_STRING : NODE_NUMBER);
    }
    if (speaks(p, SW) && (peek(p) == p->limit || IS(peek(p), ","))) /* an operator as a function */
        return node_take(p, NODE_OPAQUE);
    const Token *after_types = at_any(p, "< <<") ? after_type_arguments(p) : NULL;
    if (after_types && speaks(p, RS)) { /* <T as Trait>::name */
        p->token = after_types;
        return node_name(p, S(""));
    }
    if (after_types || AT(p, "::") || (p->dialect->hash_attributes && AT(p, "#"))) {
        p->token = after_types ? after_types : p->token + AT(p, "::");
        const Token *before = p->token;
        if (!AT(p, "#") || (skip_attributes(p), p->token != before))
            return descend(p, parse_unary);
    }
    p->stumbled |= !(speaks(p, PY) && ACCEPT(p, "..."));
    return node_new(p, NODE_OPAQUE);
}

Node *parse_primary(Parser *p)
{
    Node *arrow = p->dialect->arrow_functions && !p->in_pattern ? parse_arrow(p) : NULL;
    if (arrow)
        return arrow;
    switch (at_limit(p) ? TOKEN_END : p->token->kind) {
    case TOKEN_NAME:
        return parse_name(p);
    case TOKEN_NUMBER:
        return node_take(p, NODE_NUMBER);
    case TOKEN_REGEX:
        return node_take(p, NODE_REGEX);
    case TOKEN_STRING:
    case TOKEN_TEMPLATE:
        return parse_string(p);
    case TOKEN_OPEN:
        return parse_group(p);
    case TOKEN_PUNCT:
        return parse_after_mark(p);
    case TOKEN_LIFETIME: /* a label */
        advance(p);
        return ACCEPT(p, ":") ? descend(p, parse_primary) : node_new(p, NODE_OPAQUE);
    case TOKEN_JUNK:
        p->stumbled = true;
        return node_take(p, NODE_OPAQUE);
    default:
        p->stumbled = true;
        return node_new(p, NODE_OPAQUE);
    }
}
