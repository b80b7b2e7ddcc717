/* Rust's macros. The standard ones become what they stand for, and any other is a call. */
#include "scanner/source/syntax/parser.h"

/* write!(sink, ...) is sink.write_all(format!(...)). */
static Node *lower_write(Parser *p, Node *name, Node *sink)
{
    Node *text = node_over(p, NODE_CALL, node_name(p, S("format")), sink->next);
    sink->next = NULL;
    Node *call = node_over(p, NODE_CALL, node_member(p, sink, S("write_all")), text);
    call->start = name->start;
    return call;
}

static Node *lower_matches(Parser *p, Node *subject)
{
    Node *pattern = subject->next;
    subject->next = NULL;
    return node_matches(p, subject, pattern);
}

static Node *lower(Parser *p, Node *name, Node *arguments)
{
    bool has_second = arguments && arguments->next;
    if (str_in(name->text, "vec params"))
        return node_over(p, NODE_LIST, arguments, NULL);
    if (str_is(name->text, "concat"))
        return node_over(p, NODE_TEMPLATE, arguments, NULL);
    if (str_in(name->text, "write writeln") && has_second)
        return lower_write(p, name, arguments);
    if (str_is(name->text, "matches") && has_second && !arguments->next->next)
        return lower_matches(p, arguments);
    return node_over(p, NODE_CALL, name, arguments);
}

/* name!(...), name![...] and name!{...} */
Node *parse_macro(Parser *p, Node *name)
{
    advance(p);
    bool stumbled = p->stumbled, in_macro = p->in_macro;
    p->in_macro = true;
    Node *arguments = AT(p, "{") ? parse_primary(p) : parse_separated(p, parse_argument);
    p->stumbled = stumbled;
    p->in_macro = in_macro;
    return lower(p, name, arguments);
}

/* What each rule of macro_rules! expands to is read as a function's body. */
Node *parse_macro_rules(Parser *p)
{
    Node *node = node_take(p, NODE_OPAQUE);
    if (!ACCEPT(p, "!") || peek(p)->kind != TOKEN_OPEN)
        return node;
    advance(p);
    bool in_macro = p->in_macro;
    Group outer = group_enter(p);
    while (!at_limit(p)) {
        if (!IS(advance(p), "=>") || p->token->kind != TOKEN_OPEN)
            continue;
        p->in_macro = true;
        keep_stray(p, parse_braced(p));
        p->stumbled = false;
    }
    group_leave(p, outer);
    p->in_macro = in_macro;
    return node_end(p, node);
}
