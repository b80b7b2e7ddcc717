/* Rust's macros. The standard ones become what they stand for, and any other is a call. */
#include "scanner/source/syntax/parser.h"

/* write!(sink, ...) is sink.write_all(format!(...)). */
static Node *lower_write(Parser *p, Node *name, Node *sink)
{
    Node *text = node_over(p, NODE_CALL, node_name(p, S("format")), sink->next);
    sink->next = NULL;
    Node *method = node_over(p, NODE_MEMBER, sink, NULL);
    method->text = S("write_all");
    Node *call = node_over(p, NODE_CALL, method, text);
    call->start = name->start;
    return call;
}

static Node *arm_giving(Parser *p, Node *pattern, Str name)
{
    return node_over(p, NODE_ARM, pattern, node_block(p, node_name(p, name), NULL));
}

/* matches!(subject, pattern) is match subject { pattern => true, _ => false }. */
static Node *lower_matches(Parser *p, Node *subject)
{
    Node *arms = arm_giving(p, subject->next, S("true"));
    arms->next = arm_giving(p, NULL, S("false"));
    subject->next = NULL;
    return node_over(p, NODE_MATCH, subject, arms);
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
