/* Operators, by precedence climbing, and assignments. */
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
    {".", PHP, LEVEL_SUM, "+"},
    {"!= !== <>", ANY, LEVEL_COMPARE, "!="},
    {"|| ??", ANY, LEVEL_OR, "||"},
    {"&&", ANY, LEVEL_AND, NULL},
    {"< > <= <=> =~ !~ <-", ANY, LEVEL_COMPARE, NULL},
    {"* / % // **", ANY, LEVEL_PRODUCT, NULL},
    {"| ^ & << &^", ANY, LEVEL_BITS, NULL},
    {".. ... ..= ..<", RS | SW | RB | CS, LEVEL_RANGE, ".."},
    {"@", PY | RS, LEVEL_PRODUCT, NULL},
    {"&+ &- &* &<< &>> ~= ** |> <> <|", SW, LEVEL_SUM, NULL},
};

static const Operator words[] = {
    {"or", PY | PHP, LEVEL_OR, "||"},
    {"and", PY | PHP, LEVEL_AND, "&&"},
    {"is", PY, LEVEL_COMPARE, "=="},
    {"in", PY | JS, LEVEL_COMPARE, NULL},
    {"not", PY, LEVEL_COMPARE, "in"},
    {"instanceof xor", JS | PHP, LEVEL_COMPARE, NULL},
    {"as satisfies", TS | RS | SW | CS, LEVEL_CAST, "as"},
    {"is", SW | CS, LEVEL_CAST, NULL},
};

static Node *parse_binary(Parser *p, int above);

WordSieve operator_sieve(const Dialect *dialect)
{
    WordSieve sieve = {0};
    for (size_t i = 0; i < COUNT_OF(marks) + COUNT_OF(words); i++) {
        const Operator *op = i < COUNT_OF(marks) ? &marks[i] : &words[i - COUNT_OF(marks)];
        if (op->dialects & dialect->bit)
            word_sieve_add(&sieve, op->spellings);
    }
    return sieve;
}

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
    if (at_limit(p) || (!is_word_operator && token->kind != TOKEN_PUNCT) ||
        !word_sieve_passes(&p->words->operators, token->text) || shift_assignment(p) ||
        (p->in_pattern && AT(p, "in")))
        return NULL;
    bool stands_apart = token[1].after_space || (AT(p, ">") && token[2].after_space);
    if (token->starts_line && !(p->dialect->leading_operators && stands_apart))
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
    if (speaks(p, PS))
        return true;
    if (p->token->kind == TOKEN_PUNCT)
        return at_any(p, "! - + ~ * ** & && | || . ... .. :: -> <- < \\ ++ -- ^") ||
               (speaks(p, PHP) && AT(p, "@"));
    if (p->token->kind == TOKEN_OPEN)
        return !(p->in_header && AT(p, "{") && p->dialect->blocks == BLOCKS_BRACES);
    if (speaks(p, RB))
        return !at_any(p,
                       "if unless while until do then end and or in else elsif when rescue ensure");
    return !speaks(p, PY) || !at_any(p, "if and or in else for");
}

/* Casts, and PHP's @, which only silences a warning. */
static bool accept_conversion(Parser *p)
{
    return speaks(p, CS) ? accept_csharp_cast(p)
                         : speaks(p, PHP) && (ACCEPT(p, "@") || accept_php_cast(p));
}

static bool at_prefix_word(const Parser *p)
{
    if (!at_name(p) || !word_set_has(&p->words->prefixes, p->token->text))
        return false;
    const Token *next = peek(p);
    bool may_be_prefix =
        (next->after_space || next->kind == TOKEN_OPEN || IS(next, "?") || IS(next, "!") ||
         IS(next, "<") || IS(next, "|") || next->kind == TOKEN_STRING);
    if (!may_be_prefix)
        return false;
    if (next->kind == TOKEN_PUNCT) /* it may be a variable's name */
        return IS(next, "<") || (speaks(p, RS | SW | GO) && !IS(next, ".") && !IS(next, ","));
    return !next->starts_line && next->kind != TOKEN_CLOSE &&
           !(speaks(p, SW | CS) && str_in(next->text, "as is"));
}

Node *parse_unary(Parser *p)
{
    if (accept_conversion(p))
        return descend(p, parse_unary);
    if (at_prefix_word(p)) {
        advance(p);
        if (!p->token->after_space && speaks(p, SW) && at_any(p, "? !"))
            advance(p);
        return starts_operand(p) || AT(p, "{") ? descend(p, parse_unary) : node_new(p, NODE_OPAQUE);
    }
    bool is_lossy_cast = speaks(p, PHP) && AT(p, "(") && IS(p->token + 2, ")") &&
                         str_in(p->token[1].text, "int integer bool boolean float double");
    if ((is_lossy_cast || (speaks(p, JS) && AT(p, "typeof"))) && advance(p))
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
    else if (p->dialect->star_spreads ? at_any(p, "* **") : at_any(p, "... .."))
        node->kind = NODE_SPREAD;
    else if (!at_any(p, "- + ~ * ** & && ^ <- ++ -- \\ ..= ..<") &&
             !(speaks(p, RB) && at_any(p, ".. ...")))
        return parse_postfix(p);
    bool is_reference = node->kind == NODE_OPAQUE && at_any(p, "* ** & &&");
    bool is_star = IS(advance(p), "*");
    p->depth++;
    node->a = !starts_operand(p) ? NULL
              : is_word_not      ? parse_binary(p, LEVEL_AND)
                                 : descend(p, parse_unary);
    p->depth--;
    if (is_reference && is_star && node->a)
        node->a->flags |= NODE_POINTED_TO;
    return is_reference && node->a ? node->a : node_end(p, node);
}

static Node *parse_operation(Parser *p, const Operator *op, Node *left)
{
    Str text = advance(p)->text;
    bool negated = str_is(text, "not") ? ACCEPT(p, "in")
                                       : speaks(p, PY) && str_is(text, "is") && ACCEPT(p, "not");
    while (str_is(text, ">") && !p->token->after_space && at_any(p, "> ="))
        advance(p);
    if (speaks(p, CS) && str_is(text, "is"))
        return parse_pattern_test(p, left);
    if (op->level == LEVEL_CAST) {
        if (at_mark(p, "? !"))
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
    /* PHP assigns wherever a variable stands before the mark: a && $b = c */
    if (speaks(p, PHP) && above != LEVEL_NONE && ACCEPT(p, "="))
        return node_over(p, NODE_BIND, left, descend(p, parse_expression));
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
        if (speaks(p, PHP) && AT(p, "?") && IS(peek(p), ":")) { /* a ?: b */
            p->token += 2;
            return node_binary(p, whole, "||", descend(p, parse_conditional));
        }
        if (p->dialect->has_ternary && ACCEPT(p, "?")) {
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
    *mark = str_is(text, "??") ? S("||") : str_is(text, ".") ? S("+") : text;
    return true;
}

/* a = b = c = value  is  { chain = value; a = chain; b = chain; c = chain }, so that a long one
 * is not deep. The parser stands at b. */
static Node *parse_chain(Parser *p, Node *target, Production *value)
{
    Str name = str_format(p->arena, "chain %u", target->start);
    NodeChain steps = {0};
    chain_add(&steps, node_over(p, NODE_BIND, target, node_name(p, name)));
    for (; at_name(p) && IS(peek(p), "="); advance(p))
        chain_add(&steps, node_over(p, NODE_BIND, node_take(p, NODE_NAME), node_name(p, name)));
    Node *variable = node_name(p, name);
    Node *first = node_declaration(p, variable, descend(p, value));
    first->next = steps.first;
    Node *block = node_shared_block(p, first);
    block->start = target->start;
    return block;
}

static Node *binding(Parser *p, Node *target, Str mark, Production *value)
{
    if (mark.len == 0 && at_name(p) && IS(peek(p), "=") && p->token[2].kind == TOKEN_NAME &&
        IS(p->token + 3, "="))
        return parse_chain(p, target, value);
    Node *node = node_over(p, NODE_BIND, target, descend(p, value));
    if (str_is(mark, ":"))
        node->flags = NODE_DECLARES;
    else
        node->text = mark;
    return node;
}

Node *parse_expression(Parser *p)
{
    if (speaks(p, PS)) /* there, any statement has a value */
        return descend(p, parse_powershell_statement);
    Node *left = parse_conditional(p);
    Str mark;
    return accept_assignment(p, &mark) ? binding(p, left, mark, parse_expression) : left;
}

Node *parse_expressions(Parser *p)
{
    Node *first = parse_conditional(p);
    if (!AT(p, ",") || !p->dialect->bare_tuples)
        return first;
    NodeChain items = {first, first};
    while (ACCEPT(p, ",") && starts_operand(p) && !(speaks(p, PY) && p->token->starts_line))
        chain_add(&items, parse_conditional(p));
    Node *list = node_over(p, NODE_LIST, first, NULL);
    list->flags = p->dialect->several_results ? NODE_TUPLE : 0;
    return list;
}

Node *parse_assignment(Parser *p)
{
    Node *left = parse_expressions(p);
    if (speaks(p, PY) && AT(p, ":") && left->kind >= NODE_NAME && left->kind <= NODE_INDEX &&
        !p->in_header && !peek(p)->starts_line) {
        advance(p);
        Node *type = parse_type(p);
        left = node_over(p, NODE_BIND, left, ACCEPT(p, "=") ? parse_expressions(p) : NULL);
        left->c = type;
    }
    Str mark;
    return accept_assignment(p, &mark) ? binding(p, left, mark, parse_assignment) : left;
}
