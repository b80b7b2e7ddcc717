/* Everything that groups members: classes, structs, enumerations, impls, extensions, modules. */
#include "scanner/source/syntax/parser.h"

/* A case stands for its raw value, which is its name unless it is given one. */
static Node *parse_case_name(Parser *p)
{
    Node *bind = node_new(p, NODE_BIND);
    bind->flags = NODE_DECLARES;
    skip_attributes(p);
    bind->a = node_take(p, NODE_NAME);
    if (AT(p, "(") && !p->token->starts_line)
        advance(p);
    bind->b = ACCEPT(p, "=") ? parse_expression(p) : NULL;
    if (!bind->b) {
        bind->b = node_new(p, NODE_STRING);
        *bind->b = *bind->a;
        bind->b->kind = NODE_STRING;
    }
    return node_end(p, bind);
}

/* A Rust variant that holds something is no constant: it is left to stand for what it holds. */
static Node *parse_variant(Parser *p)
{
    skip_attributes(p);
    if (peek(p)->kind != TOKEN_OPEN)
        return parse_case_name(p);
    p->token = token_after(p, peek(p));
    if (ACCEPT(p, "="))
        parse_expression(p);
    return NULL;
}

Node *parse_enum_case(Parser *p)
{
    NodeChain cases = {0};
    advance(p);
    do
        chain_add(&cases, parse_case_name(p));
    while (ACCEPT(p, ","));
    return node_shared_block(p, cases.first);
}

/* Rust's  name: Type,  and Go's  name Type `tag`. */
static Node *parse_field(Parser *p)
{
    skip_attributes(p);
    Node *bind = node_new(p, NODE_BIND);
    bind->flags = NODE_DECLARES;
    ACCEPT(p, "*");
    bind->a = node_take(p, NODE_NAME);
    if (ACCEPT(p, ":") || ACCEPT(p, ".") ||
        (!at_line_end(p) && !AT(p, ",") && p->token->kind != TOKEN_STRING))
        bind->c = parse_type(p);
    if (p->token->kind == TOKEN_STRING)
        advance(p);
    return node_end(p, bind);
}

Node *parse_struct_fields(Parser *p)
{
    return parse_separated(p, parse_field);
}

static Node *parse_js_member(Parser *p)
{
    skip_attributes(p);
    if (AT(p, "static") && IS(peek(p), "{"))
        advance(p);
    if (AT(p, "{")) /* a static block */
        return node_closure(p, parse_braced(p));
    bool is_accessor = at_any(p, "get set") && peek(p)->kind == TOKEN_NAME && !peek(p)->starts_line;
    const Token *accessor = is_accessor ? advance(p) : NULL;
    ACCEPT(p, "*");
    Node *name = node_take(p, NODE_NAME);
    if (at_any(p, "? !"))
        advance(p);
    if (AT(p, "(") || AT(p, "<")) {
        name->kind = NODE_FUNCTION;
        name->flags = accessor && IS(accessor, "get") ? NODE_GETTER : 0;
        name->text = accessor && IS(accessor, "set") ? S("") : name->text;
        return parse_signature_and_body(p, name);
    }
    Node *type = ACCEPT(p, ":") ? parse_type(p) : NULL;
    Node *field = node_declaration(p, name, ACCEPT(p, "=") ? parse_expression(p) : NULL);
    field->c = type;
    return field;
}

/* The name and the bases, up to the body. Rust's  impl Trait for Type  is named after Type. */
static void parse_class_header(Parser *p, Node *class)
{
    skip_type_arguments(p);
    if (speaks(p, RB) && ACCEPT(p, "<<")) {
        class->text = S("self");
        advance(p);
    }
    if (speaks(p, CS) && at_any(p, "class struct")) /* record struct */
        advance(p);
    bool anonymous = class->text.len || AT(p, "{") || AT(p, "(") || at_any(p, "extends implements");
    Node *name = anonymous ? NULL : speaks(p, RS) ? parse_type(p) : node_take(p, NODE_NAME);
    while (at_any(p, ". ::") || (speaks(p, RS) && AT(p, "for"))) {
        class->a = IS(advance(p), "for") && name && name->kind == NODE_NAME ? name : class->a;
        name = speaks(p, RS) ? parse_type(p) : node_take(p, NODE_NAME);
    }
    class->text = name ? name->text : class->text;
    if (!speaks(p, RB))
        skip_type_arguments(p);
    if (speaks(p, PY) && AT(p, "["))
        advance(p);
    if (speaks(p, CS | PHP) && AT(p, "(")) /* until the members take their place */
        class->b = parse_separated(p, speaks(p, CS) ? parse_parameter : parse_argument);
    if (speaks(p, PY) && AT(p, "("))
        class->a = parse_separated(p, parse_argument);
    else if (ACCEPT(p, "extends") || (speaks(p, RB) && ACCEPT(p, "<")))
        class->a = parse_header(p, parse_postfix);
    else if (speaks(p, SW | CS) && ACCEPT(p, ":"))
        class->a = parse_type(p);
    while (p->dialect->blocks == BLOCKS_BRACES && !at_limit(p) && !AT(p, "{") && !AT(p, ";"))
        advance(p);
}

Node *parse_class(Parser *p)
{
    Node *class = node_new(p, NODE_CLASS);
    const Token *keyword = advance(p);
    class->flags = str_in(keyword->text, "extension impl") ? 0 : NODE_DECLARES;
    class->flags |= IS(keyword, "enum") ? NODE_ENUMERATES : 0;
    parse_class_header(p, class);
    if (p->dialect->blocks != BLOCKS_BRACES) {
        Node *body = parse_body(p);
        class->b = speaks(p, RB) ? parse_handlers(p, body) : body;
        class->b = class->b == body ? body->a : class->b;
    } else if (speaks(p, CS) && !IS(keyword, "enum")) {
        class->b = with_primary_constructor(
            p, class->b, AT(p, "{") ? parse_braced_members(p, parse_csharp_member) : NULL);
    } else if (!AT(p, "{")) {
        return node_end(p, class);
    } else if (speaks(p, PHP)) {
        keep_stray(p, class->b);
        class->b = parse_braced_members(p, parse_php_member);
    } else if (speaks(p, JS | CS)) {
        class->b = parse_separated(p, IS(keyword, "enum") ? parse_case_name : parse_js_member);
    } else if (speaks(p, RS) && str_in(keyword->text, "struct enum")) {
        class->b = parse_separated(p, IS(keyword, "enum") ? parse_variant : parse_field);
    } else {
        class->b = parse_braced_members(p, parse_statement);
    }
    /* Ruby's class << self only says that its methods belong to the class itself. */
    return str_is(class->text, "self") ? node_shared_block(p, class->b) : node_end(p, class);
}

static Node *parse_go_type_name(Parser *p)
{
    Node *class = node_take(p, NODE_CLASS);
    class->flags = NODE_DECLARES;
    if (AT(p, "[") && !p->token->after_space)
        advance(p);
    ACCEPT(p, "=");
    const Node *type = parse_type(p);
    class->b = type && type->kind == NODE_CLASS ? type->b : NULL;
    return node_end(p, class);
}

Node *parse_go_types(Parser *p)
{
    advance(p);
    return AT(p, "(") ? node_shared_block(p, parse_separated(p, parse_go_type_name))
                      : parse_go_type_name(p);
}

/* What an inner module declares is taken as the file's own. */
Node *parse_namespace(Parser *p)
{
    advance(p);
    while (!at_limit(p) && !AT(p, "{")) {
        advance(p);
        if (!ACCEPT(p, "."))
            break;
    }
    return AT(p, "{") ? node_shared_block(p, parse_braced_members(p, parse_statement))
                      : node_new(p, NODE_OPAQUE);
}
