/* Variables and properties, and the declarations that are skipped. */
#include "scanner/source/syntax/parser.h"

static bool at_accessor(const Parser *p)
{
    if (!at_any(p, "get set init add remove willSet didSet _read _modify"))
        return false;
    const Token *next = IS(peek(p), "(") ? token_after(p, peek(p)) : peek(p);
    return p->dialect->types_first || IS(next, "{") || IS(next, "async") || IS(next, "throws");
}

/* A getter is the property. Any other accessor is a function with no name, to be read on its own.
 */
static Node *parse_accessor(Parser *p)
{
    skip_attributes(p);
    Node *function = node_take(p, NODE_FUNCTION);
    function->flags = str_is(function->text, "get") ? NODE_GETTER : 0;
    function->text = S("");
    return parse_signature_and_body(p, function);
}

/* { get {...} set {...} }, or Swift's { value }. */
Node *parse_accessors(Parser *p, Node *variable)
{
    const Token *open = p->token++;
    skip_attributes(p);
    bool has_accessors = at_accessor(p);
    p->token = open;
    Node *accessor =
        has_accessors ? parse_braced_members(p, parse_accessor) : node_closure(p, parse_braced(p));
    accessor->flags |= has_accessors ? 0 : NODE_GETTER | NODE_YIELDS_LAST;
    if (p->dialect->types_first && ACCEPT(p, "="))
        variable->b = speaks(p, CS) ? parse_csharp_value(p, variable->c) : parse_expression(p);

    NodeChain members = {0};
    bool is_stored = true;
    for (Node *next; accessor; accessor = next) {
        next = accessor->next;
        accessor->next = NULL;
        if (accessor->b && (accessor->flags & NODE_GETTER)) {
            accessor->text = variable->a->text;
            accessor->c = variable->c;
            is_stored = variable->b;
        }
        chain_add(&members, accessor->b ? accessor : NULL);
    }
    if (!is_stored)
        return node_shared_block(p, members.first);
    variable->next = members.first;
    return node_shared_block(p, variable->b && p->dialect->types_first ? node_end(p, variable)
                                                                       : variable);
}

static Node *parse_declared_name(Parser *p)
{
    if (speaks(p, GO) && IS(peek(p), ",")) {
        NodeChain names = {0};
        do
            chain_add(&names, node_take(p, NODE_NAME));
        while (ACCEPT(p, ","));
        return node_over(p, NODE_LIST, names.first, NULL);
    }
    if (speaks(p, RS))
        return parse_pattern(p);
    return at_name(p) ? node_take(p, NODE_NAME) : parse_primary(p);
}

/* name [: type] [= value] */
static Node *parse_variable(Parser *p)
{
    Node *bind = node_new(p, NODE_BIND);
    bind->flags = NODE_DECLARES;
    bind->a = parse_declared_name(p);
    if (speaks(p, TS) && at_any(p, "! ?"))
        advance(p);
    if (speaks(p, GO) ? !at_line_end(p) && !AT(p, "=") : !p->in_pattern && ACCEPT(p, ":"))
        bind->c = parse_type(p);
    if (!p->in_pattern && ACCEPT(p, "="))
        bind->b = speaks(p, GO) ? parse_expressions(p) : parse_expression(p);
    else if (p->in_header && speaks(p, SW)) /* if let name { */
        return bind->a;
    node_end(p, bind);
    if (speaks(p, SW) && AT(p, "{") && !p->in_header)
        return parse_accessors(p, bind);
    if (speaks(p, RS) && !p->in_header && ACCEPT(p, "else")) {
        Node *guard = node_over(p, NODE_IF, bind, NULL);
        guard->c = parse_body(p);
        guard->flags = NODE_DECLARES;
        return node_end(p, guard);
    }
    return bind;
}

/* The `let` of a condition or a pattern. */
Node *parse_binding(Parser *p)
{
    advance(p);
    return parse_variable(p);
}

Node *parse_variables(Parser *p)
{
    uint32_t start = advance(p)->start;
    if (speaks(p, GO) && AT(p, "("))
        return node_shared_block(p, parse_separated(p, parse_variable));
    if (speaks(p, TS) && AT(p, "enum"))
        return parse_class(p);
    NodeChain variables = {0};
    do
        chain_add(&variables, parse_variable(p));
    while (speaks(p, JS | SW | PHP) && ACCEPT(p, ","));
    variables.first->start = start;
    return node_shared_block(p, variables.first);
}

Node *parse_outer_names(Parser *p)
{
    Node *node = node_take(p, NODE_OUTER);
    NodeChain names = {0};
    do
        chain_add(&names, node_take(p, NODE_NAME));
    while (ACCEPT(p, ","));
    node->a = names.first;
    return node_end(p, node);
}

/* A declaration that only concerns types or the compiler. */
Node *skip_declaration(Parser *p)
{
    Node *node = node_take(p, NODE_OPAQUE);
    bool has_body = str_in(node->text, "interface protocol union precedencegroup") ||
                    (speaks(p, RS) && str_is(node->text, "macro"));
    while (!at_limit(p) && !AT(p, ";") && (has_body || speaks(p, RS) || !p->token->starts_line)) {
        const Token *after_types = AT(p, "<") ? after_type_arguments(p) : NULL;
        const Token *token = advance(p);
        p->token = after_types ? after_types : p->token;
        if (has_body && IS(token, "{"))
            break;
        if (speaks(p, TS | SW) && IS(token, "="))
            parse_type(p);
    }
    return node_end(p, node);
}
