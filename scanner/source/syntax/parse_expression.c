/* Operators, by precedence climbing; and what follows an operand: members, calls, indexes. */
#include "scanner/source/syntax/parser.h"

enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARE,
    LEVEL_RANGE,
    LEVEL_BITS,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_CAST,
};

typedef struct {
    const char *spellings;
    unsigned dialects;
    int level;
    const char *means; /* if not what it spells */
} Operator;

static const Operator marks[] = {
    {"+ -", ANY, LEVEL_SUM, NULL},
    {"== ===", ANY, LEVEL_COMPARE, "=="},
    {"!= !==", ANY, LEVEL_COMPARE, "!="},
    {"|| ??", ANY, LEVEL_OR, "||"},
    {"&&", ANY, LEVEL_AND, NULL},
    {"< > <= <=> =~ !~ <-", ANY, LEVEL_COMPARE, NULL},
    {"* / % // **", ANY, LEVEL_PRODUCT, NULL},
    {"| ^ & << &^", ANY, LEVEL_BITS, NULL},
    {".. ... ..= ..<", RS | SW | RB, LEVEL_RANGE, ".."},
    {"@", PY | RS, LEVEL_PRODUCT, NULL},
};

static const Operator words[] = {
    {"or", PY, LEVEL_OR, "||"},
    {"and", PY, LEVEL_AND, "&&"},
    {"is", PY, LEVEL_COMPARE, "=="},
    {"in", PY | JS, LEVEL_COMPARE, NULL},
    {"not", PY, LEVEL_COMPARE, "in"},
    {"instanceof", JS, LEVEL_COMPARE, NULL},
    {"as satisfies", TS | RS | SW, LEVEL_CAST, "as"},
    {"is", SW, LEVEL_CAST, NULL},
};

static Node *parse_binary(Parser *p, int above);

/* The length, in tokens, of an assignment that the lexer left in pieces: >>= and >>>=. */
static size_t shift_assignment(const Parser *p)
{
    const Token *token = p->token;
    while (IS(token, ">") && !token[1].after_space)
        token++;
    return token - p->token > 1 && IS(token, "=") ? (size_t)(token - p->token) + 1 : 0;
}

static const Operator *operator_here(const Parser *p)
{
    const Token *token = p->token;
    bool is_word_operator = token->kind == TOKEN_NAME;
    if (at_limit(p) || (!is_word_operator && token->kind != TOKEN_PUNCT) || AT(p, ",") ||
        AT(p, ";") || shift_assignment(p) || (p->in_pattern && AT(p, "in")))
        return NULL;
    if (token->starts_line && !(speaks(p, JS | RS | SW) && token[1].after_space))
        return NULL;
    const Operator *table = is_word_operator ? words : marks;
    for (size_t i = 0; i < (is_word_operator ? COUNT_OF(words) : COUNT_OF(marks)); i++)
        if (speaks(p, table[i].dialects) && str_in(token->text, table[i].spellings))
            return &table[i];
    return NULL;
}

bool starts_operand(const Parser *p)
{
    if (at_limit(p) || p->token->kind == TOKEN_JUNK)
        return false;
    if (p->token->kind == TOKEN_PUNCT)
        return at_any(p, "! - + ~ * ** & && | || . ... .. :: -> <- < \\ ++ -- ^");
    if (p->token->kind == TOKEN_OPEN)
        return !(p->in_header && AT(p, "{"));
    if (speaks(p, RB))
        return !at_any(p,
                       "if unless while until do then end and or in else elsif when rescue ensure");
    return !speaks(p, PY) || !at_any(p, "if and or in else for");
}

static Node *parse_unary(Parser *p)
{
    if (at_name(p) && !peek(p)->starts_line && peek(p)->kind != TOKEN_CLOSE &&
        str_in(p->token->text, p->dialect->prefixes) &&
        (peek(p)->after_space || !IS(peek(p), "."))) {
        advance(p);
        if (!p->token->after_space && speaks(p, SW) && at_any(p, "? !"))
            advance(p);
        return starts_operand(p) || AT(p, "{") ? descend(p, parse_unary) : node_new(p, NODE_OPAQUE);
    }
    if (speaks(p, JS) && ACCEPT(p, "typeof"))
        return node_over(p, NODE_OPAQUE, descend(p, parse_unary), NULL);
    if (AT(p, "-") && peek(p)->kind == TOKEN_NUMBER && !peek(p)->after_space) {
        Node *number = node_take(p, NODE_NUMBER);
        number->text.len += advance(p)->text.len;
        return node_end(p, number);
    }
    bool is_word_not = speaks(p, PY | RB) && AT(p, "not");
    if (p->token->kind != TOKEN_PUNCT && !is_word_not)
        return parse_postfix(p);

    Node *node = node_new(p, NODE_OPAQUE);
    if (is_word_not || AT(p, "!"))
        node->kind = NODE_NOT;
    else if (speaks(p, PY | RB) ? at_any(p, "* **") : at_any(p, "... .."))
        node->kind = NODE_SPREAD;
    else if (!at_any(p, "- + ~ * ** & && ^ <- ++ -- \\ ..= ..<"))
        return parse_postfix(p);
    bool is_reference = node->kind == NODE_OPAQUE && at_any(p, "* ** & &&");
    advance(p);
    p->depth++;
    node->a = !starts_operand(p) ? NULL
              : is_word_not      ? parse_binary(p, LEVEL_AND)
                                 : descend(p, parse_unary);
    p->depth--;
    return is_reference && node->a ? node->a : node_end(p, node);
}

static Node *parse_operation(Parser *p, const Operator *op, Node *left)
{
    Str text = advance(p)->text;
    bool negated = str_is(text, "not") ? ACCEPT(p, "in") : str_is(text, "is") && ACCEPT(p, "not");
    while (str_is(text, ">") && !p->token->after_space && at_any(p, "> ="))
        advance(p);
    if (op->level == LEVEL_CAST) {
        if (at_any(p, "? !"))
            advance(p);
        parse_type(p);
        return op->means ? node_end(p, left) : node_over(p, NODE_OPAQUE, left, NULL);
    }
    bool is_open_range = op->level == LEVEL_RANGE && !starts_operand(p);
    Node *node = node_over(p, NODE_BINARY, left, is_open_range ? NULL : parse_binary(p, op->level));
    node->text = op->means ? str_from(op->means) : text;
    return negated ? node_over(p, NODE_NOT, node, NULL) : node;
}

static Node *parse_binary(Parser *p, int above)
{
    Node *left = descend(p, parse_unary);
    for (const Operator *op; (op = operator_here(p)) && op->level > above;)
        left = parse_operation(p, op, left);
    return left;
}

Node *parse_operand(Parser *p)
{
    return parse_binary(p, LEVEL_NONE);
}

/* a ? b : c,  or Python's  b if a else c. A chain of them is built without recursion. */
static Node *parse_conditional(Parser *p)
{
    Node *whole = parse_operand(p);
    for (Node **last = &whole;; last = &(*last)->c) {
        Node *node = NULL;
        if (speaks(p, JS | SW | RB) && ACCEPT(p, "?")) {
            node = node_over(p, NODE_IF, *last, descend(p, parse_expression));
            p->stumbled |= !ACCEPT(p, ":");
        } else if (speaks(p, PY) && !p->token->starts_line && ACCEPT(p, "if")) {
            node = node_over(p, NODE_IF, *last, *last);
            node->a = parse_operand(p);
            p->stumbled |= !ACCEPT(p, "else");
        } else {
            return node_end(p, whole);
        }
        node->c = parse_operand(p);
        *last = node_end(p, node);
    }
}

/* Takes an assignment's mark, and gives the operator in it. */
static bool accept_assignment(Parser *p, Str *mark)
{
    Str text = p->token->text;
    if (at_limit(p) || p->in_pattern || p->token->kind != TOKEN_PUNCT)
        return false;
    size_t pieces = shift_assignment(p);
    if (!pieces && (!str_strip_suffix(&text, S("=")) || str_in(text, "= == ! != < ..")))
        return false;
    p->token += pieces ? pieces : 1;
    *mark = str_is(text, "??") ? S("||") : text;
    return true;
}

static Node *binding(Parser *p, Node *target, Str mark, Production *value)
{
    Node *node = node_over(p, NODE_BIND, target, descend(p, value));
    if (str_is(mark, ":"))
        node->flags = NODE_DECLARES;
    else
        node->text = mark;
    return node;
}

Node *parse_expression(Parser *p)
{
    Node *left = parse_conditional(p);
    Str mark;
    return accept_assignment(p, &mark) ? binding(p, left, mark, parse_expression) : left;
}

Node *parse_expressions(Parser *p)
{
    Node *first = parse_conditional(p);
    if (!AT(p, ",") || !speaks(p, PY | RB | GO))
        return first;
    NodeChain items = {first, first};
    while (ACCEPT(p, ",") && starts_operand(p) && !(speaks(p, PY) && p->token->starts_line))
        chain_add(&items, parse_conditional(p));
    Node *list = node_over(p, NODE_LIST, first, NULL);
    list->flags = speaks(p, GO) ? NODE_TUPLE : 0;
    return list;
}

Node *parse_assignment(Parser *p)
{
    Node *left = parse_expressions(p);
    if (speaks(p, PY) && AT(p, ":") && (left->kind == NODE_NAME || left->kind == NODE_MEMBER) &&
        !peek(p)->starts_line) {
        advance(p);
        Node *type = parse_type(p);
        left = node_over(p, NODE_BIND, left, ACCEPT(p, "=") ? parse_expressions(p) : NULL);
        left->c = type;
    }
    Str mark;
    return accept_assignment(p, &mark) ? binding(p, left, mark, parse_assignment) : left;
}

static bool at_label(const Parser *p)
{
    if (speaks(p, PY | RS))
        return at_name(p) && IS(peek(p), "=");
    return speaks(p, SW | RB) && IS(peek(p), ":") && !peek(p)->after_space &&
           (at_name(p) || (speaks(p, RB) && p->token->kind == TOKEN_STRING));
}

Node *parse_argument(Parser *p)
{
    if (at_label(p)) {
        Node *pair = node_take(p, NODE_PAIR);
        advance(p);
        pair->b = at_limit(p) || AT(p, ",") ? node_name(p, pair->text) : parse_expression(p);
        return node_end(p, pair);
    }
    Node *value = parse_expression(p);
    if (speaks(p, RB | RS) && ACCEPT(p, "=>"))
        return node_over(p, NODE_PAIR, value, parse_expression(p));
    if (speaks(p, GO) && ACCEPT(p, "..."))
        return node_over(p, NODE_SPREAD, value, NULL);
    return speaks(p, PY) && at_any(p, "for async") ? parse_comprehension(p, value) : value;
}

static Node *parse_slice_part(Parser *p)
{
    Node *first = NULL;
    if (!AT(p, ":")) {
        first = speaks(p, SW) ? parse_argument(p) : parse_expression(p);
        if (!AT(p, ":"))
            return first;
    }
    Node *range = node_over(p, NODE_BINARY, first, NULL);
    range->text = S("..");
    while (ACCEPT(p, ":"))
        if (starts_operand(p))
            parse_expression(p);
    return range;
}

static Node *call_with(Parser *p, Node *callee, Node *block)
{
    Node *call = callee->kind == NODE_CALL ? callee : node_over(p, NODE_CALL, callee, NULL);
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
    advance(p);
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
    if (at_name(p) || p->token->kind == TOKEN_NUMBER)
        member->text = advance(p)->text;
    else
        p->stumbled = true;
    return speaks(p, RS) && str_is(member->text, "await") ? node_end(p, object)
                                                          : node_end(p, member);
}

static bool names_a_type(const Parser *p, const Node *node)
{
    if (speaks(p, GO) && node->kind == NODE_INDEX)
        node = node->a;
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER) &&
           (speaks(p, GO) || is_upper(str_at(node->text, 0)));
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
    if (AT(p, "("))
        return node_over(p, NODE_CALL, node, parse_separated(p, parse_argument));
    if (AT(p, "[") && speaks(p, RB) && str_is(node->text, "Dir")) { /* short for Dir.glob */
        Node *method = node_over(p, NODE_MEMBER, node, NULL);
        method->text = S("glob");
        return node_over(p, NODE_CALL, method, parse_separated(p, parse_argument));
    }
    if (AT(p, "["))
        return node_over(p, NODE_INDEX, node, parse_separated(p, parse_slice_part));
    return parse_braces_after(p, node);
}

static Node *parse_mark_after(Parser *p, Node *node)
{
    if (AT(p, "!") && speaks(p, RS) && peek(p)->kind == TOKEN_OPEN)
        return parse_macro(p, node);
    if (AT(p, "<") && speaks(p, TS | SW)) {
        const Token *after = after_type_arguments(p);
        if (!after || !(IS(after, "(") || (speaks(p, SW) && (IS(after, ".") || IS(after, "{")))))
            return NULL;
        p->token = after;
        return node;
    }
    bool unwraps = (AT(p, "?") && speaks(p, RS | SW)) || (AT(p, "!") && speaks(p, TS | SW));
    if (!(unwraps && !p->token->after_space) && !at_any(p, "++ --"))
        return NULL;
    bool counts = advance(p)->text.len == 2;
    return counts ? node_over(p, NODE_BIND, node, node_new(p, NODE_OPAQUE)) : node_end(p, node);
}

/* The node with one more suffix, or NULL if none follows. */
static Node *parse_suffix(Parser *p, Node *node)
{
    const Token *token = p->token;
    if (at_limit(p) || AT(p, ",") || AT(p, ";"))
        return NULL;
    if (AT(p, ".") || AT(p, "?.") || AT(p, "&.") || (AT(p, "::") && !token->after_space))
        return parse_member(p, node);
    if (token->starts_line)
        return NULL;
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
