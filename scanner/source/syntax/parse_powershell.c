/* PowerShell's statements, functions and classes. */
#include "scanner/source/syntax/powershell.h"

/* [attributes] [type] $name [= default] */
static Node *parse_named_parameter(Parser *p)
{
    Node *bind = node_new(p, NODE_BIND);
    bind->flags = NODE_DECLARES;
    while (AT(p, "[") || p->token->kind == TOKEN_LIFETIME)
        advance(p);
    bind->a = node_take(p, NODE_NAME);
    bind->text = str_skip(bind->a->text, 1);
    if (ACCEPT(p, "=")) {
        p->in_pattern = true; /* a comma ends it */
        bind->b = parse_powershell_expression(p);
        p->in_pattern = false;
    }
    return node_end(p, bind);
}

/* [CmdletBinding()] param(...) */
static bool accept_param(Parser *p)
{
    const Token *token = p->token;
    while (IS(token, "["))
        token = token_after(p, token);
    if (!IS(token, "param") || !IS(token + 1, "("))
        return false;
    p->token = token + 1;
    return true;
}

/* A value that stands alone is output, so it may be what the caller gets though more follows. */
static void return_outputs(Parser *p, Node *body)
{
    for (Node *statement = body->a; statement && statement->next; statement = statement->next) {
        if (statement->kind == NODE_OPAQUE || statement->kind > NODE_MEMBER)
            continue;
        Node *value = node_new(p, NODE_OPAQUE);
        *value = *statement;
        value->next = NULL;
        *statement = (Node){
            .kind = NODE_IF, .start = value->start, .end = value->end, .next = statement->next};
        statement->a = node_new(p, NODE_OPAQUE);
        statement->b = node_over(p, NODE_RETURN, value, NULL);
    }
}

Node *parse_script_block(Parser *p)
{
    Node *function = node_new(p, NODE_FUNCTION);
    function->flags = NODE_YIELDS_LAST;
    Group outer = group_enter(p);
    if (accept_param(p))
        function->a = parse_separated(p, parse_named_parameter);
    function->b = parse_statements(p, "");
    group_leave(p, outer);
    return_outputs(p, function->b);
    return node_end(p, function);
}

/* From its name on. One that declares no parameters has its arguments in $args. */
static Node *parse_definition(Parser *p)
{
    uint32_t start = p->token->start;
    Str name = advance(p)->text;
    Node *parameters = AT(p, "(") ? parse_separated(p, parse_named_parameter) : NULL;
    if (ACCEPT(p, ":")) /* a constructor's call of its base's */
        p->token = token_after(p, peek(p));
    p->stumbled |= !AT(p, "{");
    Node *function = AT(p, "{") ? parse_script_block(p) : node_new(p, NODE_FUNCTION);
    function->text = str_skip(name, str_find_byte(name, ':') + 1); /* after any script: */
    function->start = start;
    function->a = parameters ? parameters : function->a;
    if (!function->a)
        function->a =
            node_declaration(p, node_over(p, NODE_SPREAD, node_name(p, S("$args")), NULL), NULL);
    return function;
}

static Node *parse_class_member(Parser *p)
{
    while (AT(p, "[") || at_any(p, "static hidden"))
        advance(p);
    if (!at_variable(p) && IS(peek(p), "("))
        return parse_definition(p);
    Node *name = node_take(p, NODE_NAME);
    str_strip_prefix(&name->text, S("$"));
    return node_declaration(p, name, ACCEPT(p, "=") ? parse_powershell_expression(p) : NULL);
}

static Node *parse_powershell_class(Parser *p)
{
    Node *class = node_take(p, NODE_CLASS);
    class->flags = NODE_DECLARES;
    class->text = advance(p)->text;
    if (ACCEPT(p, ":"))
        class->a = node_take(p, NODE_NAME);
    while (!at_limit(p) && !AT(p, "{"))
        advance(p);
    class->b = AT(p, "{") ? parse_braced_members(p, parse_class_member) : NULL;
    for (Node *member = class->b; member; member = member->next)
        if (member->kind == NODE_FUNCTION && str_eq(member->text, class->text))
            member->text = str_from(p->dialect->constructor);
    return node_end(p, class);
}

/* A script's own parameter has its default, unless it is given something else. */
static Node *parse_script_parameters(Parser *p)
{
    Node *parameters = parse_separated(p, parse_named_parameter);
    for (Node *parameter = parameters; parameter; parameter = parameter->next) {
        Node *given = node_name(p, parameter->text);
        parameter->text = S("");
        parameter->b = parameter->b ? node_binary(p, parameter->b, "||", given) : given;
    }
    return node_shared_block(p, parameters);
}

static Node *parse_foreach_header(Parser *p)
{
    Node *loop = node_new(p, NODE_LOOP);
    loop->a = parse_powershell_value(p);
    p->stumbled |= !ACCEPT(p, "in");
    loop->b = parse_pipeline(p);
    return loop;
}

static Node *parse_foreach(Parser *p)
{
    uint32_t start = advance(p)->start;
    while (at_option(p))
        advance(p);
    Node *loop = AT(p, "(") ? parse_enclosed(p, parse_foreach_header) : node_new(p, NODE_LOOP);
    loop->start = start;
    return finish_loop(p, loop);
}

static Node *parse_switch_arm(Parser *p)
{
    Node *arm = node_new(p, NODE_ARM);
    if (at_name(p) && !at_variable(p))
        arm->a = node_take(p, NODE_STRING);
    else
        arm->a = parse_powershell_value(p);
    if (arm->a->kind == NODE_STRING && str_eq_nocase(arm->a->text, S("default")))
        arm->a = NULL;
    p->stumbled |= !AT(p, "{");
    arm->b = AT(p, "{") ? parse_braced(p) : node_block(p, NULL, NULL);
    return node_end(p, arm);
}

/* With an option, such as -Regex, the patterns are not compared, so any arm may run. */
static Node *parse_switch(Parser *p)
{
    uint32_t start = advance(p)->start;
    bool has_options = at_option(p);
    while (!at_limit(p) && !AT(p, "(") && !AT(p, "{"))
        advance(p);
    Node *subject = AT(p, "(") ? parse_enclosed(p, parse_pipeline) : node_new(p, NODE_OPAQUE);
    subject = node_declaration(p, node_name(p, S("$_")), subject);
    Node *match =
        node_over(p, NODE_MATCH, subject, AT(p, "{") ? parse_separated(p, parse_switch_arm) : NULL);
    for (Node *arm = match->b; arm && has_options; arm = arm->next)
        arm->a = arm->a ? node_over(p, NODE_OPAQUE, arm->a, NULL) : NULL;
    match->start = start;
    return match;
}

static Node *parse_construct(Parser *p)
{
    if (accept_param(p))
        return parse_script_parameters(p);
    if (at_any(p, "function filter")) {
        advance(p);
        return parse_definition(p);
    }
    if (at_any(p, "class enum"))
        return parse_powershell_class(p);
    if (AT(p, "foreach"))
        return parse_foreach(p);
    if (AT(p, "switch"))
        return parse_switch(p);
    if (at_any(p, "begin process end clean dynamicparam trap") && peek(p)->kind == TOKEN_OPEN) {
        bool is_handler = IS(advance(p), "trap");
        if (AT(p, "["))
            advance(p);
        return is_handler ? node_closure(p, parse_body(p)) : parse_body(p);
    }
    return parse_keyword(p, false);
}

Node *parse_powershell_statement(Parser *p)
{
    Node *node = parse_construct(p);
    if (node)
        return node;
    node = parse_pipeline(p);
    while (at_any(p, "&& ||")) {
        const char *mark = IS(advance(p), "&&") ? "&&" : "||";
        node = node_binary(p, node_over(p, NODE_OPAQUE, node, NULL), mark, parse_pipeline(p));
    }
    if (!at_line_end(p))
        ACCEPT(p, "&"); /* in the background */
    return node;
}

/* What a call of a command needs to know of the file: its functions, and their switches. */
void note_powershell_names(Parser *p, Arena *scratch)
{
    for (const Token *token = p->token; token + 2 < p->limit; token++) {
        if (IS(token, "function") || IS(token, "filter"))
            map_add(
                scratch, &p->functions,
                str_lower(scratch, str_skip(token[1].text, str_find_byte(token[1].text, ':') + 1)));
        else if (token->kind == TOKEN_NAME && IS(token + 1, "]") &&
                 str_eq_nocase(token->text, S("switch")))
            map_add(scratch, &p->switches, str_lower(scratch, str_skip(token[2].text, 1)));
    }
}
