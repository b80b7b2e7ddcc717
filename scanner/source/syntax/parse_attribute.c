/* Decorators, attributes and modifiers. Most say nothing of paths, and are skipped. */
#include "scanner/base/limits.h"
#include "scanner/source/syntax/parser.h"

/* ("a, b", rows), as a loop over the rows. */
static Node *parse_table(Parser *p)
{
    Node *names = parse_separated(p, parse_argument);
    if (!names || names->kind != NODE_STRING || !names->next)
        return NULL;
    NodeChain pattern = {0};
    Str rest = names->text;
    for (Str name; str_next(&rest, ',', &name);)
        chain_add(&pattern, node_name(p, str_trim(name)));
    Node *loop = node_over(p, NODE_LOOP, names, names->next);
    loop->a = pattern.first == pattern.last ? pattern.first
                                            : node_over(p, NODE_LIST, pattern.first, NULL);
    return loop;
}

/* ("-f", "--auth-file", default=value) */
static Node *parse_option(Parser *p)
{
    Str name = S("");
    for (Node *argument = parse_separated(p, parse_argument); argument; argument = argument->next) {
        if (argument->kind == NODE_STRING && (!name.len || !str_starts(argument->text, S("-")) ||
                                              str_starts(argument->text, S("--"))))
            name = argument->text;
        if (argument->kind == NODE_PAIR && str_is(argument->text, "default")) {
            str_strip_prefix(&name, S("--"));
            argument->text = str_replace(p->arena, name, S("-"), S("_"));
            argument->next = NULL;
            return argument;
        }
    }
    return NULL;
}

static bool holds_function(const Parser *p)
{
    for (const Token *token = p->token; token < p->tokens + p->token->partner; token++)
        if (IS(token, "=>") || IS(token, "lambda") ||
            (IS(token, "{") && (speaks(p, SW) || IS(token - 1, ")"))))
            return true;
    return false;
}

/* @name.more(arguments) */
static void parse_decorator(Parser *p, Attributes *attributes)
{
    Str name;
    do {
        advance(p);
        name = advance(p)->text;
    } while (AT(p, ".") && !p->token->after_space);
    attributes->flags |= str_in(name, "property cached_property") ? NODE_GETTER : 0;
    attributes->flags |= str_is(name, "fixture") ? NODE_FIXTURE : 0;
    if (!AT(p, "(") || p->token->after_space)
        return;
    if (str_is(name, "parametrize") && !attributes->table)
        attributes->table = parse_table(p);
    else if (speaks(p, PY) && str_in(name, "option argument") && !holds_function(p))
        chain_add(&attributes->defaults, parse_option(p));
    else if (holds_function(p))
        keep_stray(p, node_over(p, NODE_LIST, parse_separated(p, parse_argument), NULL));
    else
        advance(p);
}

static bool at_modifier(const Parser *p)
{
    if (!speaks(p, RS | SW | PHP) && !word_set_has(&p->words->modifiers, p->token->text))
        return false;
    const Token *next = peek(p);
    if (!at_name(p) || next->starts_line || next->kind == TOKEN_CLOSE ||
        (next->kind == TOKEN_PUNCT && !IS(next, "*") && !IS(next, "@") &&
         !(speaks(p, PHP) && IS(next, "?"))))
        return false;
    if (IS(next, "(") && !(speaks(p, CS) && next->after_space)) /* pub(crate), private(set) */
        return speaks(p, RS | SW | PHP) && !next->after_space &&
               at_any(
                   p,
                   "pub public package protected private fileprivate internal nonisolated unowned");
    bool before_function = speaks(p, RS)
                               ? AT(p, "const") && str_in(next->text, "fn unsafe async extern")
                               : speaks(p, SW) && AT(p, "class") && str_in(next->text, "func var");
    /* A C# name that is no reserved word may be a variable's: file is null. */
    if (speaks(p, CS) && str_in(next->text, "is as switch with"))
        return false;
    return before_function || (!IS(next, "{") && !(IS(next, "[") && !speaks(p, JS)) &&
                               word_set_has(&p->words->modifiers, p->token->text));
}

Attributes parse_attributes(Parser *p)
{
    Attributes attributes = {0};
    while (!at_limit(p)) {
        if (p->dialect->has_decorators && AT(p, "@")) {
            parse_decorator(p, &attributes);
        } else if (p->dialect->hash_attributes && AT(p, "#") &&
                   (IS(peek(p), "[") || IS(peek(p), "!"))) {
            advance(p);
            attributes.is_conditional |= !ACCEPT(p, "!") && IS(p->token + 1, "cfg");
            advance(p);
        } else if (speaks(p, CS) && AT(p, "[")) {
            advance(p);
        } else if (at_modifier(p)) {
            advance(p);
            if ((AT(p, "(") && !p->token->after_space) ||
                (speaks(p, RS) && p->token->kind == TOKEN_STRING))
                advance(p);
        } else {
            break;
        }
    }
    return attributes;
}

void skip_attributes(Parser *p)
{
    parse_attributes(p);
}

void apply_attributes(Node *function, Attributes attributes)
{
    function->flags |= attributes.flags;
    size_t tries = LIMIT_DEFAULTS_TRIED;
    NODE_EACH (option, attributes.defaults.first)
        for (Node *parameter = function->a; parameter && tries;
             parameter = parameter->next, tries--)
            parameter->b = str_eq(parameter->text, option->text) ? option->b : parameter->b;
    if (attributes.table && function->b) {
        attributes.table->c = function->b;
        function->b = attributes.table;
    }
}
