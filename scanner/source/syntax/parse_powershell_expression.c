/* PowerShell's expressions. */
#include "scanner/source/syntax/powershell.h"

static Production parse_powershell_unary;

static Node *call_of(Parser *p, Node *callee, Node *first, Node *second)
{
    NodeChain arguments = {0};
    chain_add(&arguments, first);
    chain_add(&arguments, second);
    Node *call = node_over(p, NODE_CALL, callee, arguments.first);
    call->start = first && first->start < call->start ? first->start : call->start;
    return call;
}

Node *for_each(Parser *p, Node *items, Node *body)
{
    Node *loop = node_over(p, NODE_LOOP, items, items);
    loop->a = node_name(p, S("$_"));
    loop->c = body;
    loop->flags = NODE_COLLECTS;
    return loop;
}

Node *any_of(Parser *p, Node *list)
{
    return node_over(p, NODE_INDEX, list, node_new(p, NODE_OPAQUE));
}

static Node *environment_variable(Parser *p, Str name)
{
    return node_member(p, node_name(p, S("$env")), name);
}

Node *with_home(Parser *p, Node *path)
{
    Node *first = path->kind == NODE_TEMPLATE ? path->a : path;
    if (!first || first->kind != NODE_STRING ||
        !(str_is(first->text, "~") || str_starts(first->text, S("~/"))))
        return path;
    first->text = str_skip(first->text, 1);
    Node *whole = node_over(p, NODE_TEMPLATE, path, NULL);
    whole->a = environment_variable(p, S("HOME"));
    whole->a->next = path;
    return whole;
}

/* A variable of an outer scope has that flag, for an assignment to see. */
static Node *parse_variable(Parser *p)
{
    static const char *const known[][2] = {{"$true", "true"},
                                           {"$false", "false"},
                                           {"$null", "null"},
                                           {"$this", "this"},
                                           {"$psitem", "$_"}};
    Str scope = p->token->kind == TOKEN_LIFETIME ? advance(p)->text : S("");
    Node *name = node_take(p, NODE_NAME);
    bool is_home =
        str_eq_nocase(name->text, S("$HOME")) || str_eq_nocase(name->text, S("USERPROFILE"));
    if (is_home || str_is(scope, "env")) {
        Node *variable = environment_variable(p, is_home ? S("HOME") : name->text);
        variable->start = name->start;
        variable->end = name->end;
        return variable;
    }
    for (size_t i = 0; i < COUNT_OF(known); i++)
        name->text =
            str_eq_nocase(name->text, str_from(known[i][0])) ? str_from(known[i][1]) : name->text;
    name->flags = str_in(scope, "script global") ? NODE_DECLARES : 0;
    return name;
}

static Node *parse_statements_value(Parser *p)
{
    Node *block = parse_braced(p);
    if (!block->a || block->a->next)
        return block;
    block->a->start = block->start;
    return node_end(p, block->a);
}

static Node *parse_expandable(Parser *p)
{
    Node *template = node_new(p, NODE_TEMPLATE);
    NodeChain parts = {0};
    Group outer = group_enter(p);
    while (!at_limit(p))
        chain_add(&parts, at_variable(p) ? parse_variable(p)
                          : AT(p, "(")   ? descend(p, parse_statements_value)
                                         : node_take(p, NODE_STRING));
    group_leave(p, outer);
    template->a = parts.first;
    return node_end(p, template);
}

/* @(a, b) and @(a; b) are lists. Of any one other value, it is that value's items. */
static Node *parse_array(Parser *p)
{
    Node *list = parse_braced(p);
    Node *only = list->a && !list->a->next ? list->a : NULL;
    list->kind = NODE_LIST;
    if (only && only->kind != NODE_LIST && only->kind != NODE_STRING)
        return for_each(p, only, node_over(p, NODE_YIELD, node_name(p, S("$_")), NULL));
    for (Node *item = list->a; item; item = item->next) {
        if (item->kind == NODE_LIST && (item->flags & NODE_KEYS)) { /* a, b on one of its lines */
            Node *inner = node_new(p, NODE_LIST);
            *inner = *item;
            inner->next = NULL;
            item->kind = NODE_SPREAD;
            item->a = inner;
        }
    }
    return list;
}

static Node *parse_table_entry(Parser *p)
{
    bool is_bare = !at_variable(p) && (at_name(p) || p->token->kind == TOKEN_STRING);
    Node *pair = is_bare ? node_take(p, NODE_PAIR)
                         : node_over(p, NODE_PAIR, parse_powershell_unary(p), NULL);
    p->stumbled |= !ACCEPT(p, "=");
    pair->b = descend(p, parse_statement);
    return node_end(p, pair);
}

Node *parse_type_name(Parser *p)
{
    Node *name = node_new(p, NODE_NAME);
    for (const Token *token = p->token + 1; token->kind == TOKEN_NAME || IS(token, "."); token++)
        name->text = token->text;
    advance(p);
    return node_end(p, name);
}

static Node *parse_marked(Parser *p)
{
    uint32_t start = p->token->start;
    bool is_subexpression = IS(advance(p), "$");
    Node *node = AT(p, "{") ? node_over(p, NODE_RECORD, parse_separated(p, parse_table_entry), NULL)
                 : !AT(p, "(")      ? node_new(p, NODE_OPAQUE)
                 : is_subexpression ? parse_statements_value(p)
                                    : parse_array(p);
    node->start = start;
    return node_end(p, node);
}

static Node *parse_atom(Parser *p)
{
    if (at_variable(p))
        return parse_variable(p);
    switch (at_limit(p) ? TOKEN_END : p->token->kind) {
    case TOKEN_STRING:
        return node_take(p, NODE_STRING);
    case TOKEN_TEMPLATE:
        return parse_expandable(p);
    case TOKEN_NUMBER:
        return node_take(p, NODE_NUMBER);
    case TOKEN_OPEN:
        return AT(p, "[")   ? parse_type_name(p)
               : AT(p, "{") ? parse_script_block(p)
                            : parse_statements_value(p);
    default:
        if (at_any(p, "@ $"))
            return parse_marked(p);
        p->stumbled = true;
        return node_new(p, NODE_OPAQUE);
    }
}

static Node *parse_method_argument(Parser *p)
{
    p->in_pattern = true; /* a comma ends it */
    return parse_powershell_expression(p);
}

static Node *parse_member_of(Parser *p, Node *object)
{
    bool is_static = IS(advance(p), "::");
    if (!at_name(p) || at_variable(p)) {
        Node *key = descend(p, parse_atom);
        return key->kind == NODE_STRING ? node_member(p, object, key->text)
                                        : node_over(p, NODE_INDEX, object, key);
    }
    Str name = advance(p)->text;
    if (is_static && str_eq_nocase(name, S("new")))
        return object;
    bool is_reflected = object->kind == NODE_MEMBER && object->a->kind == NODE_MEMBER &&
                        str_eq_nocase(object->a->text, S("PSObject"));
    if (is_reflected && str_eq_nocase(name, S("Remove"))) /* $a.PSObject.Properties.Remove(name) */
        object = object->a->a;
    if (!str_eq_nocase(name, S("ForEach")) && !str_eq_nocase(name, S("Where")))
        return node_member(p, object, name);
    Node *block = AT(p, "{") || AT(p, "(") ? descend(p, parse_atom) : NULL;
    Node *body = block && block->kind == NODE_FUNCTION ? block->b : block;
    return lower_each(p, object, body, to_lower(name.ptr[0]) == 'w');
}

Node *parse_powershell_value(Parser *p)
{
    Node *node = descend(p, parse_atom);
    while (!at_limit(p) && !p->token->after_space) {
        if (at_any(p, p->dialect->member_marks))
            node = parse_member_of(p, node);
        else if (AT(p, "(") && (node->kind == NODE_MEMBER ||
                                (p->token - p->tokens > 1 && p->token[-2].kind == TOKEN_PUNCT)))
            node = node_over(p, NODE_CALL, node, parse_separated(p, parse_method_argument));
        else if (AT(p, "["))
            node = node_over(p, NODE_INDEX, node, parse_enclosed(p, parse_powershell_expression));
        else
            break;
    }
    return node;
}

static bool at_cast(const Parser *p)
{
    const Token *next = peek(p);
    if (!AT(p, "[") || next >= p->limit ||
        (next->starts_line && !IS(next, "[") && next->text.ptr[0] != '$'))
        return false;
    return next->kind != TOKEN_PUNCT || IS(next, "@") || IS(next, "$") || IS(next, "!") ||
           IS(next, "-not");
}

static Node *parse_powershell_unary(Parser *p)
{
    if (at_cast(p)) {
        Node *type = parse_type_name(p);
        Node *value = descend(p, parse_powershell_unary);
        value->start = type->start;
        bool keeps_little =
            str_in(str_lower(p->arena, type->text), "bool boolean int long double datetime void");
        return keeps_little && value->kind != NODE_NAME ? node_over(p, NODE_OPAQUE, value, NULL)
                                                        : value;
    }
    if (!at_option(p) && !at_any(p, "! - + ++ -- ,")) {
        Node *value = parse_powershell_value(p);
        bool counts = !at_line_end(p) && at_any(p, "++ --") && advance(p);
        return counts ? node_over(p, NODE_BIND, value, node_new(p, NODE_OPAQUE)) : value;
    }
    Node *node = node_take(p, NODE_OPAQUE);
    Str word = str_lower(p->arena, node->text);
    node->a = descend(p, parse_powershell_unary);
    node->kind = str_in(word, "! -not") ? NODE_NOT : str_is(word, ",") ? NODE_LIST : NODE_OPAQUE;
    return str_is(word, "-join") ? lower_operator(p, word, node->a, node_string(p, S("")))
                                 : node_end(p, node);
}

/* a, b: the comma binds tighter than any operator. Such a list has NODE_KEYS. */
static Node *parse_comma_list(Parser *p)
{
    Node *first = parse_powershell_unary(p);
    if (p->in_pattern || !AT(p, ","))
        return first;
    NodeChain items = {first, first};
    while (ACCEPT(p, ","))
        chain_add(&items, parse_powershell_unary(p));
    Node *list = node_over(p, NODE_LIST, first, NULL);
    list->flags = NODE_KEYS;
    return list;
}

/* The operators that are methods in other languages call those of .NET. */
Node *lower_operator(Parser *p, Str word, Node *left, Node *right)
{
    static const char *const marks[][2] = {{"eq", "=="}, {"ne", "!="},  {"match", "=~"},
                                           {"in", "in"}, {"and", "&&"}, {"or", "||"}};
    word = str_lower(p->arena, str_skip(word, 1));
    if (str_in(str_skip(word, 1),
               "eq ne like notlike match notmatch contains notcontains in notin replace split"))
        word = str_skip(word, 1); /* -ceq and -ieq */
    if (str_strip_prefix(&word, S("not")))
        return node_over(p, NODE_NOT,
                         lower_operator(p, str_concat(p->arena, S("-"), word), left, right), NULL);
    if (str_is(word, "match") && right->kind == NODE_STRING) {
        right->kind = NODE_REGEX;
        right->text = str_concat(p->arena, S("(?i)"), p->token[-1].text);
    } else if (str_is(word, "match")) {
        right = node_over(p, NODE_OPAQUE, right, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (str_is(word, marks[i][0]))
            return node_binary(p, left, marks[i][1], right);
    if (str_is(word, "contains")) {
        Node *test = node_binary(p, left, "in", left);
        test->a = right;
        return test;
    }
    Node *operands = right->kind == NODE_LIST ? right->a : right;
    if (str_is(word, "replace") && !operands->next)
        operands->next = node_string(p, S(""));
    if (str_in(word, "like f replace join split"))
        return call_of(p, node_name(p, str_concat(p->arena, S("-"), word)), left, operands);
    return str_is(word, "as") ? node_end(p, left) : node_binary(p, left, "<", right);
}

static int level_here(const Parser *p)
{
    enum { NONE, LOGIC, FALLBACK, COMPARE, SUM, PRODUCT, FORMAT };
    if (at_line_end(p) || p->token->kind != TOKEN_PUNCT)
        return NONE;
    if (!at_option(p))
        return at_any(p, "+ -")     ? SUM
               : at_any(p, "* / %") ? PRODUCT
               : AT(p, "..")        ? FORMAT
               : AT(p, "??")        ? FALLBACK
                                    : NONE;
    Str word = str_lower(p->arena, p->token->text);
    return str_in(word, "-and -or -xor") ? LOGIC : str_is(word, "-f") ? FORMAT : COMPARE;
}

/* A list grows by a table, which stays whole. */
static Node *as_addend(Parser *p, Node *value)
{
    return value->kind == NODE_RECORD ? node_over(p, NODE_LIST, value, NULL) : value;
}

static Node *parse_operation(Parser *p, int above)
{
    Node *left = parse_comma_list(p);
    for (int level; (level = level_here(p)) > above;) {
        bool is_word_operator = at_option(p);
        Str mark = advance(p)->text;
        Node *right = parse_operation(p, level);
        if (is_word_operator)
            left = lower_operator(p, mark, left, right);
        else if (str_is(mark, "+"))
            left = node_binary(p, left, "+", as_addend(p, right));
        else
            left = node_binary(p, left, str_is(mark, "??") ? "||" : "*", right);
    }
    return left;
}

static Node *parse_assigned(Parser *p, Node *target)
{
    Str mark = advance(p)->text;
    Node *value = descend(p, parse_statement);
    if (value->kind == NODE_LOOP && !(value->flags & NODE_COLLECTS)) {
        value->flags |= NODE_COLLECTS;
        value->c = node_over(p, NODE_YIELD, value->c, NULL);
    }
    Node *bind = node_over(p, NODE_BIND, target, str_is(mark, "+=") ? as_addend(p, value) : value);
    bind->text = str_is(mark, "?\?=") ? S("||") : str_slice(mark, 0, mark.len - 1);
    if (target->kind != NODE_NAME || !(target->flags & NODE_DECLARES) || p->among_members)
        return bind;
    Node *block = node_block(p, node_over(p, NODE_OUTER, node_name(p, target->text), NULL), bind);
    block->start = bind->start;
    return block;
}

Node *parse_powershell_expression(Parser *p)
{
    Node *node = parse_operation(p, 0);
    if (!at_line_end(p) && ACCEPT(p, "?")) {
        node = node_over(p, NODE_IF, node, descend(p, parse_powershell_expression));
        p->stumbled |= !ACCEPT(p, ":");
        node->c = descend(p, parse_powershell_expression);
        return node_end(p, node);
    }
    return at_any(p, "= += -= *= /= %= ?\?=") ? parse_assigned(p, node) : node;
}
