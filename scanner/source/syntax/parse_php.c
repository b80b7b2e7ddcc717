/* PHP's own statements, members and expressions. */
#include "scanner/source/syntax/parser.h"

static Node *parse_import_or_trait(Parser *p)
{
    if (at_any(p, "function const"))
        advance(p);
    Node *name = node_take(p, NODE_NAME);
    if (AT(p, "{"))
        advance(p);
    return ACCEPT(p, "as") ? node_declaration(p, node_take(p, NODE_NAME), name) : name;
}

/* Names are known by their last words, so only an alias says anything. */
Node *parse_php_use(Parser *p)
{
    NodeChain aliases = {0};
    advance(p);
    do {
        Node *import = parse_import_or_trait(p);
        chain_add(&aliases, import->kind == NODE_BIND ? import : NULL);
    } while (ACCEPT(p, ","));
    return node_shared_block(p, aliases.first);
}

/* A trait's members are the class's own, as those of a Ruby module that it includes are. */
static Node *parse_traits(Parser *p)
{
    Node *call = node_over(p, NODE_CALL, node_take(p, NODE_NAME), NULL);
    call->a->text = S("include");
    NodeChain traits = {0};
    do
        chain_add(&traits, parse_import_or_trait(p));
    while (ACCEPT(p, ","));
    call->b = traits.first;
    return node_end(p, call);
}

/* [type] $name [= value], and the same for a constant. */
static Node *parse_property(Parser *p)
{
    bool has_type = !str_starts(p->token->text, S("$")) && !IS(peek(p), "=");
    Node *type = has_type ? parse_type(p) : NULL;
    Node *name = node_take(p, NODE_NAME);
    str_strip_prefix(&name->text, S("$"));
    Node *property = node_declaration(p, name, ACCEPT(p, "=") ? parse_expression(p) : NULL);
    property->c = type;
    return AT(p, "{") ? parse_accessors(p, property) : property;
}

Node *parse_php_member(Parser *p)
{
    do
        skip_attributes(p);
    while (at_any(p, p->dialect->modifiers) && advance(p));
    if (AT(p, "function"))
        return parse_function(p);
    if (AT(p, "case"))
        return parse_enum_case(p);
    if (AT(p, "use"))
        return parse_traits(p);
    ACCEPT(p, "const");
    NodeChain properties = {0};
    do
        chain_add(&properties, parse_property(p));
    while (ACCEPT(p, ","));
    return node_shared_block(p, properties.first);
}

/* items as [key =>] value */
static Node *parse_foreach_header(Parser *p)
{
    Node *loop = node_new(p, NODE_LOOP);
    loop->b = parse_expression(p);
    p->stumbled |= !ACCEPT(p, "as");
    loop->a = parse_operand(p);
    if (ACCEPT(p, "=>")) {
        loop->a->next = parse_operand(p);
        loop->a = node_over(p, NODE_LIST, loop->a, NULL);
        loop->flags = NODE_KEYS;
    }
    return loop;
}

Node *parse_php_foreach(Parser *p)
{
    uint32_t start = advance(p)->start;
    Node *loop = AT(p, "(") ? parse_enclosed(p, parse_foreach_header) : node_new(p, NODE_LOOP);
    loop->start = start;
    return finish_loop(p, loop);
}

Node *parse_php_new(Parser *p)
{
    advance(p);
    skip_attributes(p);
    Node *type = AT(p, "class") ? parse_class(p) : descend(p, parse_primary);
    return AT(p, "(") ? type : node_over(p, NODE_CALL, type, NULL);
}

/* array(...) and list(...) */
Node *parse_php_array(Parser *p)
{
    Node *name = node_take(p, NODE_NAME);
    Node *list = AT(p, "(") ? parse_items(p) : name;
    list->start = name->start;
    return list;
}

static Node *parse_match_arm(Parser *p)
{
    Node *arm = node_new(p, NODE_ARM);
    NodeChain patterns = {0};
    while (!ACCEPT(p, "default") && starts_operand(p)) {
        chain_add(&patterns, parse_expression(p));
        if (!ACCEPT(p, ","))
            break;
    }
    arm->a = patterns.first;
    p->stumbled |= !ACCEPT(p, "=>");
    arm->b = parse_expression(p);
    return node_end(p, arm);
}

Node *parse_php_match(Parser *p)
{
    Node *match = node_take(p, NODE_NAME);
    if (!AT(p, "(") || !IS(peek(p), "{"))
        return match;
    Node *subject = parse_enclosed(p, parse_expression);
    *match = (Node){.kind = NODE_MATCH, .start = match->start};
    match->a = str_is(subject->text, "true") ? NULL : subject; /* then each arm is a condition */
    match->b = parse_separated(p, parse_match_arm);
    return node_end(p, match);
}

/* define('NAME', value) is const NAME = value, wherever it stands. */
Node *parse_php_define(Parser *p)
{
    Node *call = parse_assignment(p);
    Node *name = call->kind == NODE_CALL ? call->b : NULL;
    if (!name || name->kind != NODE_STRING || !name->next)
        return call;
    *call = (Node){
        .kind = NODE_BIND, .start = call->start, .end = call->end, .a = name, .b = name->next};
    name->kind = NODE_NAME;
    name->next = NULL;
    return p->among_members
               ? call
               : node_block(p, node_over(p, NODE_OUTER, node_name(p, name->text), NULL), call);
}

/* Each of the variables and members is left with no value. */
Node *parse_php_unset(Parser *p)
{
    advance(p);
    NodeChain steps = {0};
    for (Node *next, *target = AT(p, "(") ? parse_separated(p, parse_expression) : NULL; target;
         target = next) {
        next = target->next;
        target->next = NULL;
        chain_add(&steps, node_over(p, NODE_BIND, target, NULL));
    }
    return node_shared_block(p, steps.first);
}

Node *parse_php_echo(Parser *p)
{
    Node *name = node_take(p, NODE_NAME);
    NodeChain texts = {0};
    do
        chain_add(&texts, parse_expression(p));
    while (ACCEPT(p, ","));
    return node_over(p, NODE_CALL, name, node_over(p, NODE_TEMPLATE, texts.first, NULL));
}

/* The casts that leave a value what it was. */
bool accept_php_cast(Parser *p)
{
    bool is_cast = AT(p, "(") && IS(p->token + 2, ")") && p->token[1].kind == TOKEN_NAME &&
                   str_in(p->token[1].text, "string array object binary");
    if (is_cast)
        advance(p);
    return is_cast;
}
