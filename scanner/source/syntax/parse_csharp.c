/* C#'s declarations, which start with a type and no keyword. */
#include "scanner/source/syntax/parser.h"

enum { LONGEST_TYPE = 32 };

static bool is_array_mark(const Token *token)
{
    return IS(token, "[") && (IS(token + 1, "]") || IS(token + 1, ","));
}

const Token *after_csharp_type(const Parser *p)
{
    if (at_limit(p) || (!at_name(p) && !AT(p, "(")))
        return NULL;
    Parser ahead = *p;
    advance(&ahead);
    for (int parts = 0; parts < LONGEST_TYPE && !at_limit(&ahead); parts++) {
        const Token *token = ahead.token;
        if (at_any(&ahead, ". ::") && peek(&ahead)->kind == TOKEN_NAME)
            ahead.token += 2;
        else if (AT(&ahead, "<") && after_type_arguments(&ahead))
            ahead.token = after_type_arguments(&ahead);
        else if (is_array_mark(token) || (!token->after_space && at_any(&ahead, "? *")) ||
                 (AT(&ahead, "*") && !token[1].after_space))
            advance(&ahead);
        else
            break;
    }
    return ahead.token;
}

/* a = 1, b = 2 */
static Node *parse_declarators(Parser *p, Node *name, Node *type)
{
    NodeChain variables = {0};
    for (;; name = node_take(p, NODE_NAME)) {
        Node *variable =
            node_declaration(p, name, ACCEPT(p, "=") ? parse_csharp_value(p, type) : NULL);
        variable->c = type;
        chain_add(&variables, variable);
        if (!AT(p, ",") || peek(p)->kind != TOKEN_NAME)
            return node_shared_block(p, variables.first);
        advance(p);
    }
}

/* A variable, a field, a property or a method, from its name on. */
static Node *parse_typed(Parser *p, Node *type)
{
    Node *name = node_take(p, NODE_NAME);
    for (skip_type_arguments(p); ACCEPT(p, "."); skip_type_arguments(p)) /* IDisposable.Dispose */
        name->text = advance(p)->text;
    if (str_is(name->text, "operator"))
        while (!at_limit(p) && !AT(p, "("))
            advance(p);
    if (str_is(name->text, "this") && AT(p, "[")) /* an indexer */
        advance(p);
    if (AT(p, "{")) {
        Node *property = node_declaration(p, name, NULL);
        property->c = type;
        return parse_accessors(p, property);
    }
    if (!AT(p, "(") && !AT(p, "=>"))
        return parse_declarators(p, name, type);
    name->kind = NODE_FUNCTION;
    name->flags = AT(p, "=>") ? NODE_GETTER : 0;
    name->c = type;
    return parse_signature_and_body(p, name);
}

Node *parse_csharp_declaration(Parser *p)
{
    if (AT(p, "await") && (IS(peek(p), "using") || IS(peek(p), "foreach"))) {
        advance(p);
        return parse_keyword(p, false);
    }
    if (AT(p, "var") && IS(peek(p), "(")) { /* var (a, b) = pair */
        advance(p);
        Node *names = parse_items(p);
        return node_declaration(p, names, ACCEPT(p, "=") ? parse_expression(p) : NULL);
    }
    while (at_any(p, "ref scoped readonly") && peek(p)->kind == TOKEN_NAME)
        advance(p);
    const Token *name = after_csharp_type(p);
    if (!name || name >= p->limit || name->kind != TOKEN_NAME ||
        at_any(p, "await new throw yield from") || str_in(name->text, "is as switch with") ||
        (AT(p, "(") && !p->among_members && IS(name + 1, ".")))
        return NULL;
    uint32_t start = p->token->start;
    Node *type = parse_type(p);
    p->token = name;
    Node *declaration = parse_typed(p, type);
    declaration->start = start;
    return declaration;
}

/* Name(parameters) : base(arguments) {...} */
static Node *parse_constructor(Parser *p)
{
    Node *function = node_take(p, NODE_FUNCTION);
    function->text = str_from(p->dialect->constructor);
    function->a = parse_separated(p, parse_parameter);
    Node *first = NULL;
    if (ACCEPT(p, ":")) {
        Node *other = AT(p, "this") ? node_member(p, node_take(p, NODE_NAME), function->text)
                                    : parse_primary(p);
        first =
            AT(p, "(") ? node_over(p, NODE_CALL, other, parse_separated(p, parse_argument)) : NULL;
    }
    parse_signature_and_body(p, function);
    function->b = first ? node_block(p, first, function->b) : function->b;
    return function;
}

Node *parse_csharp_member(Parser *p)
{
    do
        skip_attributes(p);
    while (ACCEPT(p, "new") || ACCEPT(p, "ref") || ACCEPT(p, "delegate") || ACCEPT(p, "fixed") ||
           ACCEPT(p, "~"));
    if (at_name(p) && IS(peek(p), "("))
        return parse_constructor(p);
    return AT(p, "operator") ? parse_typed(p, NULL) : parse_statement(p);
}

/* record Account(string Name): each parameter is a field too. */
Node *with_primary_constructor(Parser *p, Node *parameters, Node *members)
{
    if (!parameters)
        return members;
    Node *constructor = node_closure(p, node_block(p, NULL, NULL));
    constructor->text = str_from(p->dialect->constructor);
    constructor->a = parameters;
    NodeChain all = {0};
    for (Node *parameter = parameters; parameter; parameter = parameter->next) {
        parameter->flags |= NODE_FIELD;
        Node *field = node_declaration(p, node_name(p, parameter->text), NULL);
        field->start = parameter->start;
        field->end = parameter->end;
        field->c = parameter->c;
        chain_add(&all, field);
    }
    chain_add(&all, constructor);
    chain_add(&all, members);
    return all.first;
}

/* lock (x) {...}, using (var x = y) {...} and unsafe {...} */
Node *parse_guarded_block(Parser *p)
{
    advance(p);
    Node *header = AT(p, "(") ? parse_enclosed(p, parse_statement) : NULL;
    return node_block(p, header, parse_body(p));
}

/* Names are known by their last words, so of the directives only an alias says anything. */
Node *parse_csharp_using(Parser *p)
{
    if (IS(peek(p), "("))
        return parse_guarded_block(p);
    advance(p);
    Node *variable = AT(p, "static") ? NULL : parse_csharp_declaration(p);
    if (variable)
        return variable;
    Node *alias = IS(peek(p), "=") ? node_take(p, NODE_NAME) : NULL;
    Node *type = ACCEPT(p, "=") ? parse_type(p) : NULL;
    while (!at_line_end(p))
        advance(p);
    return alias && type ? node_declaration(p, alias, type) : node_new(p, NODE_OPAQUE);
}
