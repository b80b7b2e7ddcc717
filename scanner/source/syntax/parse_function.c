/* Functions, methods, lambdas, closures and blocks: all become NODE_FUNCTION. */
#include "scanner/source/syntax/parser.h"

enum { LONGEST_CLOSURE_HEADER = 32, LONGEST_OPERATOR_NAME = 64 };

static Node *parse_parameter_name(Parser *p)
{
    if (at_limit(p) || (speaks(p, GO) && at_any(p, "func map chan struct interface")))
        return node_name(p, S("_"));
    if (at_name(p) && !(speaks(p, RS) && peek(p)->kind == TOKEN_OPEN))
        return node_take(p, NODE_NAME);
    bool outer = p->in_pattern;
    p->in_pattern = true;
    Node *pattern = speaks(p, GO) || p->token->kind == TOKEN_PUNCT ? NULL : parse_postfix(p);
    p->in_pattern = outer;
    return pattern ? pattern : node_name(p, S("_"));
}

/* Between bars, a default stops before any operator. */
static Node *parse_default(Parser *p)
{
    return p->in_pattern ? parse_unary(p) : parse_expression(p);
}

/* The type before a parameter's name, if there is one: a lambda's may have none. */
static Node *parse_leading_type(Parser *p)
{
    while (speaks(p, CS) && at_any(p, "this ref out in scoped") && peek(p)->kind != TOKEN_PUNCT &&
           peek(p) != p->limit)
        advance(p);
    const Token *name = speaks(p, CS) ? after_csharp_type(p) : NULL;
    bool has_type =
        speaks(p, CS) ? name && name->kind == TOKEN_NAME
                      : !at_limit(p) && !at_any(p, "& ...") && !str_starts(p->token->text, S("$"));
    return has_type ? parse_type(p) : NULL;
}

/* Whether the tokens from `start` to here make a parameter a reference. */
static bool has_reference_mark(const Parser *p, const Token *start)
{
    if (p->dialect->assigns_through_star)
        return IS(start, "*");
    for (const char *marks = p->dialect->reference_marks; marks && start < p->token;
         start = token_after(p, start))
        if (str_in(start->text, marks))
            return true;
    return false;
}

/* [marks] [type] [label] name [: type] [= default] */
Node *parse_parameter(Parser *p)
{
    Node *bind = node_new(p, NODE_BIND);
    const Token *before = p->token;
    skip_attributes(p);
    bind->flags =
        NODE_DECLARES | (p->dialect->parameter_fields && p->token != before ? NODE_FIELD : 0);
    bind->flags |= speaks(p, CS) && AT(p, "this") ? NODE_RECEIVES : 0;
    bool gathers = speaks(p, CS) && ACCEPT(p, "params");
    bind->c = p->dialect->types_first ? parse_leading_type(p) : NULL;
    bind->flags |= p->dialect->star_spreads && AT(p, "**") ? NODE_KEYS : 0;
    while (at_mark(p, "* ** ... & /") || AT(p, "mut") || (speaks(p, RS) && AT(p, "ref")) ||
           p->token->kind == TOKEN_LIFETIME)
        gathers |= str_in(advance(p)->text, speaks(p, GO) ? "" : "* ...");
    if (speaks(p, SW) && at_name(p) && peek(p)->kind == TOKEN_NAME && !IS(peek(p), "in"))
        bind->text = advance(p)->text;
    bind->a = parse_parameter_name(p);
    bind->text = bind->text.len ? bind->text : bind->a->text;
    str_strip_prefix(&bind->text, speaks(p, PHP) ? S("$") : S(""));
    const Token *marks = p->dialect->types_first ? before : p->token;
    ACCEPT(p, "?");
    if (speaks(p, GO) && !at_limit(p) && !AT(p, ",")) {
        gathers = AT(p, "...");
        ACCEPT(p, ".");
        bind->c = parse_type(p);
    } else if (speaks(p, RB) && ACCEPT(p, ":")) {
        bind->b = at_line_end(p) || at_any(p, ", |") ? NULL : parse_default(p);
    } else if (!p->in_header && ACCEPT(p, ":")) {
        bind->c = parse_type(p);
    }
    bind->flags |= has_reference_mark(p, marks) ? NODE_REFERS : 0;
    if (ACCEPT(p, "="))
        bind->b = parse_default(p);
    if (gathers)
        bind->a = node_over(p, NODE_SPREAD, bind->a, NULL);
    return node_end(p, bind);
}

/* Parameters outside parentheses, up to one of the marks or words of `until`. */
static Node *parse_bare_parameters(Parser *p, const char *until)
{
    NodeChain parameters = {0};
    Group outer = {p->limit, p->in_header, p->in_pattern};
    p->in_header = speaks(p, PY); /* there, a colon starts the body and not a type */
    p->in_pattern = true;
    while (!at_limit(p) && !at_any(p, until)) {
        chain_add(&parameters, descend(p, parse_parameter));
        if (!ACCEPT(p, ","))
            break;
    }
    p->in_header = outer.in_header;
    p->in_pattern = outer.in_pattern;
    return parameters.first;
}

static Node *parse_result_type(Parser *p)
{
    while (speaks(p, SW) && at_any(p, "async throws rethrows")) {
        advance(p);
        if (AT(p, "(") && !p->token->after_space)
            advance(p);
    }
    if (speaks(p, GO) && AT(p, "(")) { /* the first of several results */
        Node *first = parse_separated(p, parse_parameter);
        if (!first)
            return NULL;
        bool is_named = first->end > first->a->end && first->a->kind == NODE_NAME;
        p->result = is_named ? first->a : NULL;
        return first->c ? first->c : first->a;
    }
    bool has_type = speaks(p, GO) ? !at_line_end(p) && !AT(p, "{") && !AT(p, ",")
                                  : *p->dialect->result_mark &&
                                        accept_text(p, str_from(p->dialect->result_mark));
    Node *type = has_type ? parse_type(p) : NULL;
    if (speaks(p, RS | SW | CS) && AT(p, "where"))
        while (!at_limit(p) && !AT(p, "{") && !AT(p, ";") && !AT(p, "=>"))
            advance(p);
    return type;
}

static void parse_ruby_method(Parser *p, Node *function)
{
    if (!function->a && !at_line_end(p) && !AT(p, "=") && !IS(p->token - 1, ")"))
        function->a = parse_bare_parameters(p, ";");
    function->b = ACCEPT(p, "=") ? parse_statement(p) : parse_handlers(p, parse_body(p));
    function->flags |= NODE_GETTER;
}

/* In Go's (a, b T), both are of type T. */
static void share_types(Node *parameters)
{
    for (Node *untyped = parameters, *typed = parameters; typed; typed = typed->next)
        for (; typed->end > typed->a->end && untyped != typed->next; untyped = untyped->next) {
            untyped->c = typed->c;
            untyped->flags |= typed->flags & NODE_REFERS;
        }
}

/* Go's named result is a variable of the whole body. */
static void declare_result(Parser *p, Node *body)
{
    Node *variable = node_over(p, NODE_BIND, node_name(p, p->result->text), NULL);
    variable->flags = NODE_DECLARES;
    variable->next = body->a;
    body->a = variable;
}

Node *parse_signature_and_body(Parser *p, Node *function)
{
    skip_type_arguments(p);
    if (AT(p, "[") && speaks(p, GO | PY))
        advance(p);
    if (AT(p, "(") && !p->token->starts_line) {
        NodeChain parameters = {0};
        chain_add(&parameters, function->a);
        chain_add(&parameters, parse_separated(p, parse_parameter));
        function->a = parameters.first;
        if (speaks(p, GO))
            share_types(function->a);
    }
    function->flags |= p->dialect->last_value_returns ? NODE_YIELDS_LAST : 0;
    if (speaks(p, RB)) {
        parse_ruby_method(p, function);
        return node_end(p, function);
    }
    const Node *outer_result = p->result;
    p->result = NULL;
    if (speaks(p, PHP) && ACCEPT(p, "use")) /* a closure sees them anyway */
        advance(p);
    Node *result_type = parse_result_type(p);
    function->c = result_type ? result_type : function->c;
    if (speaks(p, PY) || AT(p, "{")) {
        function->b = parse_body(p);
    } else if (p->dialect->types_first && ACCEPT(p, "=>")) {
        function->b = descend(p, parse_expression);
        function->flags |= NODE_YIELDS_LAST;
    }
    if (function->b && p->result)
        declare_result(p, function->b);
    p->result = outer_result;
    if (speaks(p, PY | RS) && function->a && str_in(function->a->text, "self cls"))
        function->flags |= NODE_RECEIVES;
    return node_end(p, function);
}

/* func (s *Store) Save(...) is a class with that one member. */
static Node *parse_go_method(Parser *p, Node *function)
{
    Node *class = node_over(p, NODE_CLASS, function, function);
    class->a = NULL;
    function->a = parse_separated(p, parse_parameter);
    if (function->a) {
        class->text = (function->a->c ? function->a->c : function->a->a)->text;
        function->flags = NODE_RECEIVES;
    }
    function->text = advance(p)->text;
    parse_signature_and_body(p, function);
    return node_end(p, class);
}

static Str parse_function_name(Parser *p)
{
    if (speaks(p, RB) && IS(peek(p), "."))
        p->token += 2;
    if (speaks(p, RB) ? AT(p, "[") : speaks(p, JS | PHP) && at_mark(p, "* &"))
        advance(p);
    Str name = at_name(p) ? advance(p)->text : S("");
    /* An operator's name, Ruby's name=, and Swift's init? */
    while (speaks(p, RB | SW) && p->token->kind == TOKEN_PUNCT && !at_line_end(p) &&
           (name.len == 0 || (!p->token->after_space && !AT(p, "<"))) && !AT(p, ";"))
        name = str_concat(p->arena, str_slice(name, 0, LONGEST_OPERATOR_NAME), advance(p)->text);
    if (speaks(p, RB) && AT(p, "@")) /* the unary -@ */
        advance(p);
    return name;
}

Node *parse_function(Parser *p)
{
    Node *function = node_new(p, NODE_FUNCTION);
    if (!speaks(p, SW) || !at_any(p, "init deinit subscript"))
        advance(p);
    if (speaks(p, GO) && AT(p, "(") && p->token->after_space && peek(p)->kind == TOKEN_NAME &&
        IS(token_after(p, peek(p)), "(") && !IS(peek(p), "func"))
        return parse_go_method(p, function);
    function->text = parse_function_name(p);
    return parse_signature_and_body(p, function);
}

static Node *finish_lambda(Parser *p, Node *function)
{
    bool has_block = AT(p, "{") && !speaks(p, PY);
    function->b = has_block ? parse_braced(p) : descend(p, parse_expression);
    function->flags |= !has_block || p->dialect->last_value_returns ? NODE_YIELDS_LAST : 0;
    return node_end(p, function);
}

/* lambda a, b: value    |a, b| value    ->(a, b) { value } */
Node *parse_lambda(Parser *p)
{
    Node *function = node_new(p, NODE_FUNCTION);
    const Token *opening = advance(p);
    if (speaks(p, RB)) {
        Node *parameters = AT(p, "(")   ? parse_separated(p, parse_parameter)
                           : at_name(p) ? parse_bare_parameters(p, "do")
                                        : NULL;
        function = AT(p, "{") || AT(p, "do") ? parse_closure(p) : function;
        function->a = parameters;
        return function;
    }
    if (!IS(opening, "||")) {
        function->a = parse_bare_parameters(p, speaks(p, PY) ? ":" : "|");
        advance(p);
    }
    if (ACCEPT(p, "->"))
        parse_type(p);
    return finish_lambda(p, function);
}

/* a => ...   (a, b): T => ...   <T>(a) => ... */
Node *parse_arrow(Parser *p)
{
    if (at_limit(p) || (at_name(p) ? !IS(peek(p), "=>") : !AT(p, "(") && !AT(p, "<")))
        return NULL;
    const Token *start = p->token;
    skip_type_arguments(p);
    const Token *parameters = advance(p);
    if (speaks(p, TS) && IS(parameters, "(") && ACCEPT(p, ":"))
        parse_type(p);
    const Token *arrow = p->token;
    p->token = start;
    if (!IS(arrow, "=>") || arrow >= p->limit)
        return NULL;
    Node *function = node_new(p, NODE_FUNCTION);
    p->token = parameters;
    function->a = AT(p, "(") ? parse_separated(p, parse_parameter) : parse_parameter(p);
    p->token = arrow + 1;
    return finish_lambda(p, function);
}

/* Swift's  [weak self] (a: A, b) -> T in */
static Node *parse_closure_header(Parser *p)
{
    const Token *in = p->token;
    for (int seen = 0; !IS(in, "in"); in = token_after(p, in))
        if (in >= p->limit || ++seen > LONGEST_CLOSURE_HEADER || IS(in, "for") || IS(in, "{") ||
            IS(in, "="))
            return NULL;
    skip_attributes(p);
    if (AT(p, "["))
        advance(p);
    Node *parameters =
        AT(p, "(") ? parse_separated(p, parse_parameter) : parse_bare_parameters(p, "in");
    p->token = in + 1;
    return parameters;
}

static Node *parse_block_parameters(Parser *p)
{
    if (speaks(p, SW))
        return parse_closure_header(p);
    if (ACCEPT(p, "||") || !ACCEPT(p, "|"))
        return NULL;
    Node *parameters = parse_bare_parameters(p, "|");
    ACCEPT(p, "|");
    return parameters;
}

/* Swift's and Ruby's { ... }, and Ruby's do ... end. */
Node *parse_closure(Parser *p)
{
    Node *function = node_new(p, NODE_FUNCTION);
    function->flags = NODE_YIELDS_LAST;
    if (ACCEPT(p, "do")) {
        function->a = parse_block_parameters(p);
        function->b = parse_handlers(p, parse_body(p));
        return node_end(p, function);
    }
    Group outer = group_enter(p);
    function->a = parse_block_parameters(p);
    function->b = parse_statements(p, "");
    group_leave(p, outer);
    return node_end(p, function);
}
