/* Matching a call with the languages' own methods on texts, lists, records and optional values.
 * They differ in little but spelling, which stores.json gives. A free function, such as
 * sorted(list) or strings.HasSuffix(text, end), is the same method with its receiver among the
 * arguments. */
#include "scanner/source/library/methods.h"

static const Value *method_same(Interp *in, const Operands *op)
{
    const Value *self = op->call->self;
    return enumeration_of(self) ? value_list(in->arena, items_of(in, self)) : self;
}

static const Value *method_unrelated(Interp *in, const Operands *op)
{
    return unknown_called(in, op->call->name);
}

static const Value *method_nothing(Interp *in, const Operands *op)
{
    (void)in;
    (void)op;
    return nil_value();
}

static Doing *const methods[DOES_COUNT] = {
    [DOES_SAME] = method_same,
    [DOES_OTHERWISE] = optional_or,
    [DOES_UNRELATED] = method_unrelated,
    [DOES_NOTHING] = method_nothing,
    [DOES_REPLACE] = text_replace,
    [DOES_APPEND] = text_append,
    [DOES_STARTS] = text_starts,
    [DOES_ENDS] = text_ends,
    [DOES_MATCHES] = text_matches,
    [DOES_MATCHES_GLOB] = text_matches_glob,
    [DOES_IS_FOLDER] = text_is_folder,
    [DOES_GLUE] = text_join,
    [DOES_SPLIT] = text_split,
    [DOES_PERCENT_FORMAT] = text_format,
    [DOES_BRACE_FORMAT] = text_format,
    [DOES_PRINT] = text_print,
    [DOES_MAP] = list_map,
    [DOES_FLAT_MAP] = list_map,
    [DOES_THEN] = optional_then,
    [DOES_FILTER] = list_filter,
    [DOES_REJECT] = list_filter,
    [DOES_FIND] = list_find,
    [DOES_FIRST] = list_first,
    [DOES_LAST] = list_last,
    [DOES_ITEM] = list_item,
    [DOES_ANY] = list_quantify,
    [DOES_ALL] = list_quantify,
    [DOES_CONTAINS] = list_contains,
    [DOES_POSITION] = list_position,
    [DOES_PUSH] = list_push,
    [DOES_EXTEND] = list_push,
    [DOES_CHAIN] = list_chain,
    [DOES_REMOVE] = list_remove,
    [DOES_ZIP] = list_zip,
    [DOES_FOLD] = list_fold,
    [DOES_SLICE] = list_slice,
    [DOES_COLLECT] = list_collect,
    [DOES_ENTRIES] = record_entries,
    [DOES_KEYS] = record_entries,
    [DOES_VALUES] = record_entries,
    [DOES_GET] = record_get,
    [DOES_DIG] = record_dig,
    [DOES_PICK] = record_pick,
    [DOES_SET] = record_set,
    [DOES_SET_DEFAULT] = record_set,
    [DOES_TAKE] = record_take,
    [DOES_UPDATE] = record_update,
    [DOES_MERGE] = record_merge,
};

static ArgumentList arguments_without(Interp *in, ArgumentList arguments, size_t index)
{
    if (index == 0)
        return arguments_after(arguments, 1);
    ArgumentList others = {0};
    for (size_t i = 0; i < arguments.len; i++)
        if (i != index)
            VEC_PUSH(in->arena, &others, arguments.items[i]);
    return others;
}

static const Value *call_on_argument(Interp *in, Operands op, size_t index)
{
    const Invocation *call = op.call;
    if (index >= call->arguments.len) /* set() and Array() make an empty one */
        return op.rule->does == DOES_SAME ? value_list(in->arena, (ValueList){0}) : NULL;
    Invocation shifted = *call;
    shifted.arguments = arguments_without(in, call->arguments, index);
    shifted.changes_receiver = NULL;
    op.call = &shifted;
    const Value *result = NULL;
    VALUE_EACH (receiver, call->arguments.items[index].value) {
        shifted.self = receiver;
        result = value_either(in->machine, result, methods[op.rule->does](in, &op));
    }
    return result;
}

static const Value *apply_method(Interp *in, const CallName *name, const Invocation *call)
{
    const CallRule *rule = name->rule;
    Operands op = {.call = call, .rule = rule, .with = operand(call, &rule->with)};
    if (rule->from.position || !name->is_method)
        return call_on_argument(in, op, rule->from.position ? rule->from.position - 1 : 0);
    const Value *result = methods[rule->does](in, &op);
    if (result && rule->to.is_receiver)
        change_receiver(call);
    return result;
}

const Value *call_language_method(Interp *in, const Invocation *call)
{
    const Object *owner = object_of(call->self, OBJECT_SYMBOL);
    bool may_be_module = owner && owner->symbol->is_free;
    Symbol callee = {.name = call->name, .parent = owner ? owner->symbol : NULL};
    const CallName *first = rules_named(in, call->scope, call->name);

    /* In strings.Join(list, " "), the receiver is a module and no operand. */
    bool is_function = false;
    for (const CallName *name = first; name && (!call->self || may_be_module); name = name->next)
        is_function |= does_is_method(name->rule->does) && !name->is_method &&
                       name_matches(in, name, call, &callee);

    for (const CallName *name = first; name; name = name->next) {
        Does does = name->rule->does;
        bool fits = does_is_method(does) && name->is_method != is_function &&
                    name_matches(in, name, call, &callee) &&
                    !(name->is_method && may_be_module && does == DOES_SAME);
        const Value *result = fits ? apply_method(in, name, call) : NULL;
        if (result)
            return result;
    }
    return NULL;
}
