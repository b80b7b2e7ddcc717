/* Literals, names and operators. */
#include "scanner/source/eval/expression.h"

#include "scanner/base/limits.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/call.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/statement.h"
#include "scanner/source/eval/token.h"
#include "scanner/source/library/knowledge.h"

static const Value *evaluate_template(Interp *in, Scope *scope, const Node *template)
{
    ValueList pieces = {0};
    NODE_EACH (part, template->a) {
        const Value *piece = part->kind == NODE_STRING ? machine_literal(in->machine, part->text,
                                                                         place_of(scope, template))
                                                       : evaluate(in, scope, part);
        if (piece->kind == VALUE_LIST && dialect_in(scope)->templates_spread_lists)
            piece = joined(in, piece, value_text(in->arena, S(" "), NULL));
        const Value *bytes =
            piece->kind == VALUE_RECORD ? world_bytes_in(in->machine, piece) : NULL;
        VEC_PUSH(in->arena, &pieces, bytes ? bytes : piece);
    }
    return concat_all(in, pieces.items, pieces.len);
}

/* The fields of several possible records are merged by name, or each spread would double them. */
static void spread_into(Interp *in, ArgumentList *arguments, const Value *value, const Node *node)
{
    Map merged = {0};
    bool is_positional = false;
    VALUE_EACH (each, value) {
        if (each->kind != VALUE_RECORD) {
            ValueList items = items_of(in, each);
            for (size_t i = 0; i < items.len; i++)
                VEC_PUSH(in->arena, arguments, (Argument){.value = items.items[i], .node = node});
            continue;
        }
        is_positional |= each->record->type == &tuple_type;
        const Map *fields = &each->record->fields;
        for (size_t i = 0; i < fields->entries.len && machine_spend(in->machine, 1); i++) {
            void **slot = map_slot(in->arena, &merged, fields->entries.items[i].key);
            *slot = (void *)value_either(in->machine, *slot, fields->entries.items[i].value);
        }
    }
    for (size_t i = 0; i < merged.entries.len; i++) {
        MapEntry field = merged.entries.items[i];
        VEC_PUSH(in->arena, arguments,
                 (Argument){is_positional ? (Str){0} : field.key, field.value, .node = node});
    }
}

ArgumentList evaluate_arguments(Interp *in, Scope *scope, const Node *list)
{
    ArgumentList arguments = {0};
    NODE_EACH (node, list) {
        Argument argument = {.node = node->kind == NODE_PAIR ? node->b : node, .scope = scope};
        if (node->kind == NODE_PAIR) {
            argument.label = str_skip(node->text, 0);
            if (node->a && !value_is_known(evaluate(in, scope, node->a), &argument.label))
                argument.label = S("");
        }
        argument.value = with_what_it_gives(
            in, evaluate(in, scope, node->kind == NODE_SPREAD ? node->a : argument.node));
        bool is_several = dialect_in(scope)->several_results && node == list && !node->next &&
                          argument.value->kind == VALUE_RECORD &&
                          argument.value->record->type == &tuple_type;
        if (node->kind == NODE_SPREAD || is_several)
            spread_into(in, &arguments, argument.value, node);
        else
            VEC_PUSH(in->arena, &arguments, argument);
    }
    return arguments;
}

static const Value *evaluate_list(Interp *in, Scope *scope, const Node *node)
{
    ArgumentList parts = evaluate_arguments(in, scope, node->a);
    token_note_tags(in, parts);
    ValueList items = {0};
    for (size_t i = 0; i < parts.len; i++)
        VEC_PUSH(in->arena, &items, parts.items[i].value);
    if (node->flags & NODE_TUPLE)
        return tuple_of(in, items);
    run_shell_in_list(in, items);
    return value_list(in->arena, items);
}

static const Value *evaluate_record(Interp *in, Scope *scope, const Node *node)
{
    ArgumentList entries = evaluate_arguments(in, scope, node->a);
    run_shell_in_record(in, entries);
    token_note_overrides(in, entries);
    token_note_tags(in, entries);
    guess_delivery(in, entries);
    guess_volumes(in, scope, node);
    const Object *class = object_of(node->b ? evaluate(in, scope, node->b) : NULL, OBJECT_CLASS);
    if (class)
        return construct(in, class->class, entries);
    const Value *record = value_record(in->arena, NULL);
    for (size_t i = 0; i < entries.len; i++) {
        Argument entry = entries.items[i];
        Str key = entry.label.len ? entry.label : position_key(in, i);
        const Value *value =
            bind_field(in, key, entry.value, place_of(scope, entry.node ? entry.node : node));
        map_put(in->arena, &record->record->fields, key, value);
        const Object *method = object_of(value, OBJECT_FUNCTION);
        if (method && entry.node && entry.node->kind == NODE_FUNCTION && !scope->class &&
            !scope->self) {
            method->function->owner = record;
            method->function->key = key;
            if (method->function->was_run) /* before it had a receiver */
                bodies_run_again(in, method->function);
        }
        learn_field(in, node->b ? node->b->text : S(""), key, value);
    }
    return record;
}

static const Value *evaluate_logic(Interp *in, Scope *scope, const Node *node, const Value *left)
{
    bool is_or = node->text.ptr[0] == '|';
    Truth settles = is_or ? TRUTH_YES : TRUTH_NO;
    if (truth_of(left) == settles)
        return left;
    Branch branch = branch_begin(in);
    token_note_test(in, scope, node->a, &branch);
    arm_begin(in);
    const Value *right = evaluate(in, scope, node->b);
    right = in->flow == FLOW_ON ? right : NULL;
    arm_end(in, &branch);
    if (truth_of(left) == TRUTH_MAYBE || !right)
        arm_end(in, &branch); /* the path on which it is not evaluated */
    branch_end(in, &branch);
    if (right && (truth_of(left) != TRUTH_MAYBE || truth_of(right) == settles))
        return right;
    if (right && truth_of(right) != TRUTH_MAYBE)
        return value_unknown();
    const Value *value = value_either(in->machine, is_or ? without_nil(in, left) : NULL, right);
    return value ? value : value_unknown();
}

/* Ruby's Pathname joins with a plus. Nothing says which texts are Pathnames, so where a store's
 * name meets a text with no slash between them, both readings are kept. */
static const Value *sum_or_join(Interp *in, const Value *left, const Value *right)
{
    const Value *sum = added(in, left, right);
    Str name;
    if (sum->kind == VALUE_LIST || !sum->trace || !value_is_known(right, &name) ||
        str_at(name, 0) == '/')
        return sum;
    VALUE_EACH (folder, as_text(in, left))
        if (!str_ends(folder->text, S("/")) && !str_contains(folder->text, S(" ")) &&
            !is_bytes(folder))
            sum = value_either(in->machine, sum, value_join_path(in->machine, folder, right));
    return sum;
}

/* Ruby's << writes to a file, and appends to anything else. */
static const Value *append_by_shift(Interp *in, Scope *scope, const Node *node, const Value *left)
{
    bool writes = object_of(left, OBJECT_WRITER);
    Invocation call = {.scope = scope,
                       .callee = node,
                       .name = writes ? S("write") : S("push"),
                       .arguments = evaluate_arguments(in, scope, node->b)};
    const Value *appended = call_on(in, call, left);
    return writes ? left : appended;
}

static const Value *evaluate_comparison(Interp *in, Str mark, const Value *left, const Value *right)
{
    if (str_is(mark, "in"))
        return truth_value(test_membership(in, right, left));
    if (!str_in(mark, "== != =~ !~"))
        return value_unknown();
    Truth equal = right->kind == VALUE_LIST ? TRUTH_MAYBE : test_text(in, TEST_EQUALS, left, right);
    return truth_value(mark.ptr[0] == '!' ? TRUTH_YES - equal : equal);
}

static bool is_sum(const Node *node)
{
    return node->kind == NODE_BINARY && str_is(node->text, "+");
}

/* Without recursion, since generated code adds up thousands of strings. */
static const Value *evaluate_sum(Interp *in, Scope *scope, const Node *node)
{
    NodeList terms = {0};
    for (; is_sum(node); node = node->a)
        VEC_PUSH(in->arena, &terms, node->b);
    const Value *sum = evaluate(in, scope, node);
    while (terms.len) {
        const Value *term = evaluate(in, scope, terms.items[--terms.len]);
        sum =
            dialect_in(scope)->plus_joins_paths ? sum_or_join(in, sum, term) : added(in, sum, term);
    }
    return sum;
}

static const Value *evaluate_binary(Interp *in, Scope *scope, const Node *node)
{
    const Value *left = evaluate(in, scope, node->a);
    Str mark = node->text;
    if (str_in(mark, "&& ||"))
        return evaluate_logic(in, scope, node, left);
    if (str_is(mark, "<<") && dialect_in(scope)->shift_appends)
        return append_by_shift(in, scope, node, left);
    const Value *right = evaluate(in, scope, node->b);

    if (str_is(mark, "|") && left->kind == VALUE_LIST)
        return added(in, left, right);
    if (str_is(mark, "|") && is_bytes(left))
        return left;
    if (str_is(mark, "|") && object_of(right, OBJECT_SYMBOL)) /* a set of flags */
        return value_either(in->machine, left, right);
    if (str_is(mark, "-") && left->kind == VALUE_LIST)
        return subtracted(in, left, right);
    if (str_is(mark, "/") && dialect_in(scope)->slash_joins_paths)
        return value_join_path(in->machine, as_text(in, left), as_text(in, right));
    if (str_is(mark, "%") && left->kind == VALUE_TEXT) {
        ArgumentList arguments = {0};
        if (right->kind == VALUE_LIST || right->kind == VALUE_RECORD)
            spread_into(in, &arguments, right, node->b);
        else
            VEC_PUSH(in->arena, &arguments, (Argument){.value = right});
        return format_percent(in, left, arguments);
    }
    return evaluate_comparison(in, mark, left, right);
}

static const Value *evaluate_index(Interp *in, Scope *scope, const Node *node)
{
    const Value *object = evaluate(in, scope, node->a);
    if (node->b && node->b->kind == NODE_BINARY && str_is(node->b->text, "..")) {
        evaluate(in, scope, node->b);
        return slice_of(in, object, node->b->a, node->b->b);
    }
    return index_of(in, scope, object, evaluate(in, scope, node->b));
}

static const Value *evaluate_node(Interp *in, Scope *scope, const Node *node)
{
    switch (node->kind) {
    case NODE_STRING:
        return machine_literal(in->machine, node->text, place_of(scope, node));
    case NODE_NUMBER:
        return value_text(in->arena, node->text, NULL);
    case NODE_REGEX:
        return object_new(
            in, (Object){.kind = OBJECT_REGEX, .value = value_text(in->arena, node->text, NULL)});
    case NODE_TEMPLATE:
        return evaluate_template(in, scope, node);
    case NODE_NAME:
        return read_through(in, scope_lookup(in, scope, node->text));
    case NODE_MEMBER:
        return member_of(in, scope, evaluate(in, scope, node->a), node->text);
    case NODE_INDEX:
        return evaluate_index(in, scope, node);
    case NODE_CALL:
        return evaluate_call(in, scope, node);
    case NODE_LIST:
        return evaluate_list(in, scope, node);
    case NODE_RECORD:
        return evaluate_record(in, scope, node);
    case NODE_NOT:
        return truth_value(TRUTH_YES - truth_of(evaluate(in, scope, node->a)));
    case NODE_BINARY:
        return is_sum(node) ? evaluate_sum(in, scope, node) : evaluate_binary(in, scope, node);
    case NODE_BIND:
        return evaluate_bind(in, scope, node);
    case NODE_FUNCTION:
        return function_value(in, scope, node);
    case NODE_CLASS: {
        const Value *class = class_value(in, scope, node);
        execute_class_body(in, class, node);
        return class;
    }
    case NODE_PAIR:
        return evaluate(in, scope, node->b);
    case NODE_OPAQUE:
    case NODE_SPREAD:
        evaluate(in, scope, node->a);
        return value_unknown();
    case NODE_OUTER:
        NODE_EACH (name, node->a)
            scope_share(in, scope, name->text);
        return value_unknown();
    case NODE_IMPORT:
    case NODE_ARM:
        return value_unknown();
    default:
        return evaluate_control(in, scope, node);
    }
}

bool descend_once(Interp *in)
{
    bool may = machine_spend(in->machine, in->depth < LIMIT_EVALUATION_DEPTH ? 1 : SIZE_MAX);
    in->depth += may;
    return may;
}

const Value *evaluate(Interp *in, Scope *scope, const Node *node)
{
    if (!node || !descend_once(in))
        return value_unknown();
    const Value *value = evaluate_node(in, scope, node);
    in->depth--;
    in->counts.traced += value->trace != NULL;
    return value;
}
