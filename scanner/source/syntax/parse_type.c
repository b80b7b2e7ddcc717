/* Types are skipped, but for their name: it says whose methods a value has.
 * A collection is a LIST of its element's type, which Go's literals need. */
#include "scanner/source/syntax/parser.h"

enum { LONGEST_ARGUMENTS = 256 };

const Token *after_type_arguments(const Parser *p)
{
    const Token *token = p->token;
    for (int open = 0, seen = 0; token < p->limit && seen < LONGEST_ARGUMENTS; seen++) {
        if (token->kind == TOKEN_PUNCT &&
            !str_in(token->text, "< << > , . :: : & * + - | ? = => -> ! ... @ ~ ?."))
            return NULL;
        open += IS(token, "<") + 2 * IS(token, "<<") - IS(token, ">");
        token = token_after(p, token);
        if (open <= 0)
            return seen ? token : NULL;
    }
    return NULL;
}

void skip_type_arguments(Parser *p)
{
    const Token *after = AT(p, "<") ? after_type_arguments(p) : NULL;
    if (after)
        p->token = after;
}

static bool at_type_prefix(const Parser *p)
{
    if (at_name(p) && word_set_has(&p->words->type_words, p->token->text))
        return peek(p)->kind != TOKEN_PUNCT || speaks(p, RS | GO);
    return p->token->kind == TOKEN_LIFETIME || at_mark(p, "& && * ** ? ... <- :: - ~") ||
           (speaks(p, TS) && AT(p, "|")) || (speaks(p, RS) && p->token->kind == TOKEN_STRING);
}

static void skip_type_prefixes(Parser *p)
{
    while (!at_limit(p)) {
        if (speaks(p, SW) && AT(p, "@"))
            skip_attributes(p);
        else if (at_type_prefix(p))
            advance(p);
        else if (speaks(p, RS) && ACCEPT(p, "for"))
            skip_type_arguments(p);
        else
            return;
    }
}

/* Option<T>, Arc<T>, Promise<T> and the like stand for T. */
static bool is_wrapper(Str name)
{
    return str_in(name, "Option Optional Result Box Arc Rc Mutex RwLock Promise Readonly State "
                        "Task ValueTask Nullable");
}

static bool is_builtin(const Node *type)
{
    return type && type->kind == NODE_NAME &&
           str_in(type->text, "string number str int bool byte u8 any error boolean String var "
                              "void object dynamic");
}

static Node *list_of(Parser *p, Node *element)
{
    return element ? node_over(p, NODE_LIST, element, NULL) : NULL;
}

/* The first type between the brackets that stand here. */
static Node *parse_bracketed_type(Parser *p)
{
    Group outer = group_enter(p);
    Node *type = descend(p, parse_type);
    type = at_limit(p) ? type : NULL;
    group_leave(p, outer);
    return type;
}

static Node *parse_named_type(Parser *p)
{
    Node *type = node_take(p, NODE_NAME);
    while (at_mark(p, ". ::") && !speaks(p, PHP) && peek(p)->kind == TOKEN_NAME &&
           !p->token->starts_line) {
        advance(p);
        type = node_over(p, NODE_MEMBER, type, NULL);
        type->text = advance(p)->text;
    }
    const Token *after =
        at_mark(p, "< <<") && !p->token->starts_line ? after_type_arguments(p) : NULL;
    bool is_list =
        (after || (speaks(p, PY) && AT(p, "["))) &&
        str_in(type->text, "Vec Array ReadonlyArray list List Sequence Iterable IEnumerable IList "
                           "IReadOnlyList ICollection IReadOnlyCollection");
    if (after && AT(p, "<") && (is_list || is_wrapper(type->text))) {
        advance(p);
        type = descend(p, parse_type);
        type = is_list ? list_of(p, type) : type;
    } else if (speaks(p, PY) && AT(p, "[") && (is_list || is_wrapper(type->text))) {
        type = is_list ? list_of(p, parse_bracketed_type(p)) : parse_bracketed_type(p);
    } else if (speaks(p, TS | CS) && AT(p, "[") && IS(p->token + 1, "]") && !is_builtin(type)) {
        type = list_of(p, type);
    }
    if (after)
        p->token = after;
    return type;
}

static Node *parse_go_type(Parser *p)
{
    if (AT(p, "[") || (AT(p, "map") && IS(peek(p), "["))) {
        Node *collection = node_new(p, NODE_LIST);
        collection->flags = ACCEPT(p, "map") ? NODE_KEYS : 0;
        advance(p);
        collection->a = descend(p, parse_type);
        return collection;
    }
    if (AT(p, "struct") && IS(peek(p), "{")) {
        Node *class = node_new(p, NODE_CLASS);
        advance(p);
        class->flags = NODE_DECLARES;
        class->b = parse_struct_fields(p);
        return node_end(p, class);
    }
    if (at_any(p, "func interface")) {
        bool is_function = IS(advance(p), "func");
        advance(p);
        if (is_function && !at_line_end(p) &&
            (at_name(p) || AT(p, "(") || AT(p, "[") || at_any(p, "* <-")))
            descend(p, parse_type);
        return NULL;
    }
    if (AT(p, "("))
        advance(p);
    else if (at_name(p))
        return parse_named_type(p);
    return NULL;
}

static Node *parse_type_atom(Parser *p)
{
    skip_type_prefixes(p);
    if (speaks(p, GO))
        return parse_go_type(p);
    if (at_name(p) && !AT(p, "where"))
        return parse_named_type(p);
    if (speaks(p, PY) && p->token->kind == TOKEN_STRING)
        return node_take(p, NODE_NAME);
    if (AT(p, "[") && speaks(p, RS | SW))
        return list_of(p, parse_bracketed_type(p));
    if (AT(p, "<")) {
        skip_type_arguments(p);
        ACCEPT(p, "::");
        advance(p);
    } else if ((p->token->kind != TOKEN_PUNCT || AT(p, "!")) &&
               (!AT(p, "{") || speaks(p, TS | PY))) {
        advance(p);
    }
    return NULL;
}

static bool at_type_suffix(const Parser *p)
{
    if (speaks(p, SW) && at_any(p, "async throws rethrows"))
        return true;
    if (speaks(p, CS))
        return AT(p, "*") ||
               (!p->token->after_space &&
                (AT(p, "?") || (AT(p, "[") && (IS(p->token + 1, "]") || IS(p->token + 1, ",")))));
    return !p->token->after_space && (AT(p, "[") || (AT(p, "(") && !speaks(p, GO)) ||
                                      (speaks(p, SW) && at_any(p, "? ?? ! ...")));
}

static void skip_type_suffixes(Parser *p)
{
    while (!at_line_end(p) && at_type_suffix(p))
        advance(p);
}

/* Whether the parentheses that have just closed hold parameters, and not one type. */
static bool follows_parameters(const Parser *p)
{
    const Token *close = p->token - 1, *open = close;
    while (open > p->tokens && p->tokens + open->partner != close)
        open--;
    const Token *first = open + 1,
                *second = first->partner ? p->tokens + first->partner + 1 : first + 1;
    return first == close || IS(first, "...") ||
           (!IS(first, "(") && (second == close || str_in(second->text, ": ? ,")));
}

static bool type_goes_on(const Parser *p, bool *conditional)
{
    if (speaks(p, TS)) {
        *conditional |= AT(p, "extends");
        return at_any(p, "| & extends is .") || (*conditional && at_any(p, "? :")) ||
               (AT(p, "=>") && IS(p->token - 1, ")") && follows_parameters(p));
    }
    if (speaks(p, PY | PHP))
        return AT(p, "|") ||
               (AT(p, "&") && !str_starts(peek(p)->text, S("$")) && !IS(peek(p), "..."));
    if (speaks(p, SW | CS) && AT(p, ".") && IS(p->token - 1, ">"))
        return true;
    return (AT(p, "->") && speaks(p, RS | SW)) || (speaks(p, SW) && AT(p, "&")) ||
           (speaks(p, RS) && AT(p, "+") &&
            (peek(p)->kind == TOKEN_LIFETIME || is_upper(str_at(peek(p)->text, 0))));
}

Node *parse_type(Parser *p)
{
    Node *type = parse_type_atom(p);
    bool conditional = false;
    for (skip_type_suffixes(p); !at_limit(p) && type_goes_on(p, &conditional);
         skip_type_suffixes(p)) {
        advance(p);
        parse_type_atom(p);
    }
    return is_builtin(type) ? NULL : type;
}
