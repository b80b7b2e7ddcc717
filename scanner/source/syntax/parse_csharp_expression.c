/* C#'s own expressions: new, casts, patterns, switch and queries. */
#include "scanner/source/syntax/parser.h"

static Production parse_braced_initializers;

/* Name = value, [key] = value, {key, value} or an item. */
static Node *parse_initializer(Parser *p)
{
    if (at_name(p) && IS(peek(p), "=")) {
        Node *pair = node_take(p, NODE_PAIR);
        advance(p);
        pair->b = AT(p, "{") ? descend(p, parse_braced_initializers) : parse_expression(p);
        return node_end(p, pair);
    }
    if (AT(p, "[") && IS(peek(p), "=")) {
        Node *key = parse_enclosed(p, parse_expression);
        advance(p);
        return node_over(p, NODE_PAIR, key, parse_expression(p));
    }
    bool is_braced = AT(p, "{");
    Node *item = parse_expression(p);
    Node *key = is_braced && item->kind == NODE_LIST ? item->a : NULL;
    if (!key || !key->next || key->next->next)
        return item;
    item->kind = NODE_PAIR;
    item->b = key->next;
    key->next = NULL;
    return item;
}

static Node *parse_braced_initializers(Parser *p)
{
    Node *node = node_new(p, NODE_LIST);
    node->a = parse_separated(p, parse_initializer);
    NODE_EACH (item, node->a)
        node->kind = item->kind == NODE_PAIR ? NODE_RECORD : node->kind;
    return node_end(p, node);
}

/* object {A = b}  is  { var new = object; new.A = b; new }. */
static Node *set_members(Parser *p, Node *object, const Node *record)
{
    Str name = str_format(p->arena, "new %u", object->start);
    NodeChain steps = {0};
    Node *variable = node_declaration(p, node_name(p, name), object);
    variable->start = object->start;
    chain_add(&steps, variable);
    for (Node *pair = record->a; pair; pair = pair->next) {
        if (pair->kind != NODE_PAIR)
            continue;
        Node *owner = node_name(p, name);
        Node *step = node_over(p, NODE_BIND,
                               pair->a ? node_over(p, NODE_INDEX, owner, pair->a)
                                       : node_member(p, owner, pair->text),
                               pair->b);
        step->start = pair->start;
        step->end = pair->end;
        chain_add(&steps, step);
    }
    chain_add(&steps, node_name(p, name));
    return node_shared_block(p, steps.first);
}

static bool names_a_table(const Node *type)
{
    return type && str_ends(type->text, S("Dictionary"));
}

/* What follows `new Type`. */
static Node *parse_construction(Parser *p, Node *type, uint32_t start)
{
    bool is_list =
        AT(p, "[") || (type && (type->kind == NODE_LIST || str_ends(type->text, S("Set"))));
    while (AT(p, "["))
        advance(p);
    Node *arguments = AT(p, "(") ? parse_separated(p, parse_argument) : NULL;
    Node *contents = AT(p, "{") ? descend(p, parse_braced_initializers) : NULL;
    Node *node = NULL;
    if (contents &&
        (contents->kind == NODE_LIST ? contents->a != NULL : !type || names_a_table(type))) {
        keep_stray(p, arguments);
        node = contents;
    } else if (is_list) {
        node = node_over(p, NODE_LIST,
                         arguments ? node_over(p, NODE_SPREAD, arguments, NULL) : NULL, NULL);
    } else if (!type || names_a_table(type)) {
        node = node_over(p, arguments && !type ? NODE_LIST : NODE_RECORD, type ? NULL : arguments,
                         NULL);
    } else {
        node = node_over(p, NODE_CALL, type, arguments);
        node->start = start;
        node = contents ? set_members(p, node, contents) : node;
    }
    node->start = start;
    return node_end(p, node);
}

Node *parse_csharp_new(Parser *p)
{
    uint32_t start = advance(p)->start;
    bool has_type = at_name(p) || (AT(p, "(") && IS(peek(p), "["));
    const Token *after = has_type ? after_csharp_type(p) : NULL;
    bool is_array =
        after && (IS(after - 1, "]") || (IS(peek(p), "<") && at_any(p, "List HashSet")));
    Node *type = has_type ? parse_type(p) : NULL;
    p->token = after ? after : p->token;
    return parse_construction(p, is_array ? node_new(p, NODE_LIST) : type, start);
}

/* In `Store store = new(path)`, the variable's type is what is made. */
Node *parse_csharp_value(Parser *p, Node *type)
{
    if (!type || !AT(p, "new") || !IS(peek(p), "(") || IS(token_after(p, peek(p)), "["))
        return parse_expression(p);
    return parse_construction(p, type, advance(p)->start);
}

/* table.TryGetValue(key, out var value)  is  value = table[key]. */
Node *lower_csharp_call(Parser *p, Node *call)
{
    Node *key = call->b, *variable = key ? key->next : NULL;
    if (!variable || variable->kind != NODE_NAME || call->a->kind != NODE_MEMBER ||
        !str_in(call->a->text, "TryGetValue TryGetProperty TryGetPropertyValue"))
        return call;
    key->next = NULL;
    Node *bind = node_declaration(p, variable, node_over(p, NODE_INDEX, call->a->a, key));
    bind->start = call->start;
    return bind;
}

/* (Type)value, where the parentheses hold a type and what follows could not continue a value. */
bool accept_csharp_cast(Parser *p)
{
    if (!AT(p, "("))
        return false;
    const Token *next = peek(p);
    bool starts_value =
        next->kind == TOKEN_NAME
            ? !str_in(next->text, "is as switch with and or when in select where orderby")
        : next->kind == TOKEN_PUNCT
            ? IS(next, "~") || (IS(next, "!") && !next[1].after_space && next[1].kind == TOKEN_NAME)
            : next->kind != TOKEN_CLOSE && next->kind != TOKEN_END && !IS(next, "{") &&
                  !IS(next, "[");
    Parser inside = *p;
    group_enter(&inside);
    if (!starts_value || after_csharp_type(&inside) != inside.limit)
        return false;
    advance(p);
    return true;
}

/* typeof(T), nameof(x) and default; and Swift's pattern `is T`. */
Node *parse_type_operator(Parser *p)
{
    Node *node = node_take(p, NODE_OPAQUE);
    if (str_is(node->text, "is"))
        parse_type(p);
    else if (AT(p, "("))
        advance(p);
    return node_end(p, node);
}

static bool at_designation(const Parser *p)
{
    return at_name(p) && !at_any(p, "and or when is as switch select where");
}

/* A constant is itself, `Type name` is a BIND of the name, and anything else is OPAQUE. */
static Node *parse_simple_pattern(Parser *p)
{
    if (at_any(p, "not < > <= =")) {
        while (at_any(p, "not < > <= ="))
            advance(p);
        Node *inner = descend(p, parse_simple_pattern);
        return inner->kind == NODE_BIND ? inner : node_new(p, NODE_OPAQUE);
    }
    const Token *first = p->token;
    Node *node = NULL;
    const Token *after = at_name(p) ? after_csharp_type(p) : NULL;
    if (after && !IS(after - 1, ">") && !IS(after - 1, "]") && !IS(after - 1, "?") &&
        after->kind != TOKEN_OPEN)
        node = parse_type(p);
    else if (!after && p->token->kind != TOKEN_OPEN)
        node = parse_unary(p);
    p->token = after ? after : p->token;
    while (p->token->kind == TOKEN_OPEN) {
        advance(p);
        node = NULL;
    }
    if (at_designation(p) && p->token != first)
        return node_declaration(p, node_take(p, NODE_NAME), NULL);
    return node && !str_in(node->text, "null _") ? node : node_new(p, NODE_OPAQUE);
}

/* The alternatives, as a list. */
Node *parse_csharp_pattern(Parser *p)
{
    NodeChain patterns = {0};
    bool outer = p->in_pattern;
    p->in_pattern = true;
    do
        chain_add(&patterns, parse_simple_pattern(p));
    while (ACCEPT(p, "or") || ACCEPT(p, "and"));
    p->in_pattern = outer;
    return patterns.first;
}

Node *parse_pattern_test(Parser *p, Node *subject)
{
    bool negated = ACCEPT(p, "not");
    Node *patterns = parse_csharp_pattern(p);
    Node *test = NULL;
    if (patterns->kind == NODE_BIND) {
        test = node_declaration(p, patterns->a, subject);
        test->start = subject->start;
    } else {
        test = node_matches(p, subject, patterns);
    }
    return negated ? node_over(p, NODE_NOT, test, NULL) : test;
}

static Node *parse_switch_arm(Parser *p)
{
    Node *arm = node_new(p, NODE_ARM);
    arm->a = ACCEPT(p, "_") ? NULL : parse_csharp_pattern(p);
    if (ACCEPT(p, "when"))
        arm->c = parse_pattern(p);
    p->stumbled |= !ACCEPT(p, "=>");
    arm->b = parse_expression(p);
    return node_end(p, arm);
}

Node *parse_csharp_suffix(Parser *p, Node *node)
{
    if (!IS(peek(p), "{") || !at_any(p, "switch with"))
        return NULL;
    if (IS(advance(p), "with"))
        return set_members(p, node, descend(p, parse_braced_initializers));
    return node_over(p, NODE_MATCH, node, parse_separated(p, parse_switch_arm));
}

/* from item in items where condition select value, as a comprehension. */
Node *parse_query(Parser *p)
{
    Node *whole = NULL;
    Node **inner = &whole;
    while (at_any(p, "from join let where orderby on equals into ascending descending ,")) {
        Node *clause = node_new(p, NODE_IF);
        Str word = advance(p)->text;
        if (str_in(word, "ascending descending"))
            continue;
        if (str_in(word, "from join")) {
            while (!at_limit(p) && !IS(peek(p), "in") && !AT(p, ";"))
                advance(p);
            clause->kind = NODE_LOOP;
            clause->a = node_take(p, NODE_NAME);
            ACCEPT(p, "in");
        }
        *(clause->kind == NODE_LOOP ? &clause->b : &clause->a) = parse_expression(p);
        *inner = node_end(p, clause);
        inner = clause->kind == NODE_LOOP ? &clause->c : &clause->b;
    }
    p->stumbled |= !ACCEPT(p, "select") && !ACCEPT(p, "group");
    *inner = node_over(p, NODE_YIELD, parse_expression(p), NULL);
    if (ACCEPT(p, "by"))
        parse_expression(p);
    whole->flags |= NODE_COLLECTS;
    return node_end(p, whole);
}
