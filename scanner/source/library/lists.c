/* The languages' own methods on lists and sets. An optional, a result or a promise is its one
 * item, so some of them serve those too. */
#include "scanner/model/lineage.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/library/methods.h"

static const Value *fallback_of(Interp *in, const Operands *op, const Value *other)
{
    bool is_lazy = other && (object_of(other, OBJECT_FUNCTION) || has_trait(op, CALL_LAZY));
    return is_lazy ? call_back(in, op->call->scope, other, NULL, NULL) : other;
}

const Value *optional_or(Interp *in, const Operands *op)
{
    return value_either(in->machine, op->call->self, fallback_of(in, op, argument_at(op->call, 0)));
}

/* The rule's "with" is what an absent optional gives. */
static const Value *map_optional(Interp *in, const Operands *op, const Value *callback)
{
    const Invocation *call = op->call;
    const Value *item = object_of(call->self, OBJECT_SYMBOL) ? value_unknown() : call->self;
    const Value *mapped = call_back(in, call->scope, callback, item, NULL);
    bool is_decided = item->trace && truth_of(mapped) != TRUTH_MAYBE;
    return is_decided ? mapped : value_either(in->machine, mapped, fallback_of(in, op, op->with));
}

const Value *optional_then(Interp *in, const Operands *op)
{
    const Value *callback = argument_at(op->call, 0);
    return callback ? map_optional(in, op, callback) : op->call->self;
}

const Value *list_map(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *callback = argument_at(call, call->arguments.len - 1);
    if (!callback)
        return call->self;
    bool is_unit =
        has_trait(op, CALL_UNIT) && call->self->kind == VALUE_LIST && !call->self->list->len;
    if (!is_collection(call->self) || is_unit)
        return map_optional(in, op, callback);
    ValueList items = items_of(in, call->self);
    ValueList mapped = {0};
    bool flattens = op->rule->does == DOES_FLAT_MAP;
    for (size_t i = 0; i < items.len; i++) {
        const Value *result =
            call_back(in, call->scope, callback, as_row(in, items.items[i]), NULL);
        if (flattens)
            push_items(in, &mapped, items_of(in, result));
        else
            VEC_PUSH(in->arena, &mapped, result);
    }
    return value_list(in->arena, mapped);
}

/* What the call's predicate, or its pattern, says of an item; with neither, the item says. */
static Truth verdict_on(Interp *in, const Invocation *call, const Value *item)
{
    const Value *callback = callback_of(call);
    if (callback)
        return truth_of(call_back(in, call->scope, callback, as_row(in, item), NULL));
    const Value *pattern = argument_at(call, 0);
    return object_of(pattern, OBJECT_REGEX) ? test_text(in, TEST_REGEX, item, pattern)
                                            : truth_of(item);
}

const Value *list_filter(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (!is_collection(call->self))
        return call->self->trace ? call->self : NULL;
    ValueList items = items_of(in, call->self);
    Truth dropped = op->rule->does == DOES_REJECT ? TRUTH_YES : TRUTH_NO;
    ValueList kept = {0};
    for (size_t i = 0; i < items.len; i++)
        if (verdict_on(in, call, items.items[i]) != dropped)
            VEC_PUSH(in->arena, &kept, items.items[i]);
    return value_list(in->arena, kept);
}

const Value *list_find(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return call->self->kind == VALUE_LIST ? any_item(in, list_filter(in, op)) : NULL;
}

/* Only a split keeps its order for sure: other lists are filtered, sorted and taken from. */
static bool is_fresh_split(const Invocation *call)
{
    const Node *receiver = call->callee ? call->callee->a : NULL;
    return receiver && receiver->kind == NODE_CALL && str_is(receiver->a->text, "split") &&
           call->self->kind == VALUE_LIST && call->self->list->len && call->arguments.len == 0;
}

const Value *list_first(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return is_fresh_split(call) ? call->self->list->items[0] : list_find(in, op);
}

const Value *list_last(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return is_fresh_split(call) ? call->self->list->items[call->self->list->len - 1]
                                : list_find(in, op);
}

/* The item at a position. A store's name is no position. */
const Value *list_item(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *position = argument_at(call, 0);
    return call->self->kind == VALUE_LIST && position && !position->trace ? any_item(in, call->self)
                                                                          : NULL;
}

const Value *list_quantify(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (call->self->kind != VALUE_LIST)
        return NULL;
    ValueList items = items_of(in, call->self);
    bool needs_all = op->rule->does == DOES_ALL;
    Truth truth = needs_all ? TRUTH_YES : TRUTH_NO;
    for (size_t i = 0; i < items.len; i++) {
        Truth one = verdict_on(in, call, items.items[i]);
        truth = needs_all ? truth_and(truth, one) : truth_or(truth, one);
    }
    return truth_value(items.len ? truth : TRUTH_MAYBE);
}

const Value *list_contains(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return callback_of(call) ? list_quantify(in, op)
                             : truth_value(test_membership(in, call->self, argument_at(call, 0)));
}

/* Enough of a position to be compared with -1. */
const Value *list_position(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *sought = argument_at(call, 0);
    Truth is_there = test_membership(in, call->self, sought);
    if (is_there == TRUTH_MAYBE)
        return value_unknown();
    const Value *somewhere = concat(in, value_unknown(), value_text(in->arena, S("+"), NULL));
    return value_text(in->arena, is_there == TRUTH_YES ? somewhere->text : S("-1"),
                      trace_join(in->arena, call->self->trace, sought->trace));
}

const Value *list_push(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *self = call->self;
    bool gives_new_list = has_trait(op, CALL_NEW);
    bool extends = op->rule->does == DOES_EXTEND;
    if ((self->kind != VALUE_LIST && !gives_new_list) || (op->rule->with.labels.len && !op->with))
        return NULL;
    /* append(data, '\n') is those data still. */
    if (gives_new_list && self->kind == VALUE_TEXT && call->arguments.len == 1 &&
        value_is_known(call->arguments.items[0].value, NULL) &&
        (is_bytes(self) || lineage_of_text(in->machine, self) > LINEAGE_UNKNOWN))
        return self;
    if (gives_new_list)
        self = value_list(in->arena, items_of(in, self));
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        if (extends)
            push_items(in, self->list, items_of(in, argument.value));
        else
            VEC_PUSH(in->arena, self->list, argument.value);
    }
    return self;
}

const Value *list_chain(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *whole = call->self;
    if (whole->kind != VALUE_LIST && whole->kind != VALUE_TEXT)
        return NULL;
    for (size_t i = 0; i < call->arguments.len; i++)
        whole = added(in, whole, call->arguments.items[i].value);
    return whole;
}

const Value *list_remove(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *unwanted = argument_at(call, 0);
    return call->self->kind == VALUE_LIST && unwanted ? subtracted(in, call->self, unwanted) : NULL;
}

const Value *list_zip(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    ValueList left = items_of(in, call->self);
    ValueList right = items_of(in, argument_at(call, 0));
    ValueList pairs = {0};
    for (size_t i = 0; i < left.len || i < right.len; i++)
        VEC_PUSH(in->arena, &pairs,
                 pair_of(in, i < left.len ? left.items[i] : value_unknown(),
                         i < right.len ? right.items[i] : value_unknown()));
    return value_list(in->arena, pairs);
}

const Value *list_fold(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *step = callback_of(call);
    if (call->self->kind != VALUE_LIST || !step)
        return NULL;
    const Value *so_far = argument_at(call, argument_at(call, 0) == step ? 1 : 0);
    ValueList items = items_of(in, call->self);
    for (size_t i = 0; i < items.len; i++)
        so_far = so_far ? call_back(in, call->scope, step, so_far, items.items[i]) : items.items[i];
    return so_far;
}

/* Of a list, only a start that is spelled as a number leaves anything out. A choice among several
 * lists stays whole. */
const Value *slice_of(Interp *in, const Value *whole, const Node *start, const Node *end)
{
    size_t skipped = 0;
    size_t lists = 0;
    VALUE_EACH (item, whole)
        lists += item->kind == VALUE_LIST;
    const Value *slices = NULL;
    VALUE_EACH (item, lists == 1 && whole->kind == VALUE_CHOICE ? whole : NULL)
        slices = value_either(in->machine, slices, slice_of(in, item, start, end));
    if (slices)
        return slices;
    if (whole->kind != VALUE_LIST)
        return text_slice(in, whole, start, end);
    if (!start || start->kind != NODE_NUMBER || !str_to_size(start->text, &skipped) ||
        skipped >= whole->list->len)
        return whole;
    ValueList rest = {0};
    for (size_t i = skipped; i < whole->list->len && machine_spend(in->machine, 1); i++)
        VEC_PUSH(in->arena, &rest, whole->list->items[i]);
    return value_list(in->arena, rest);
}

static bool starts_with_a_store(Interp *in, const Value *list, const Invocation *call)
{
    const Node *start = call->arguments.len ? call->arguments.items[0].node : NULL;
    size_t count = 0;
    if (!start || !str_to_size(start->text, &count))
        return false;
    for (size_t i = 0; i < count && i < list->list->len && machine_spend(in->machine, 1); i++)
        if (relevance_of(in->machine, list->list->items[i]) != RELEVANCE_NONE)
            return true;
    return false;
}

/* A slice of anything but a list or a store's bytes is taken for the whole. So is one that would
 * leave out a store, since the list may have been reordered. */
const Value *list_slice(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Argument *ends = call->arguments.items;
    bool has_store = call->self->kind == VALUE_LIST && starts_with_a_store(in, call->self, call);
    if ((is_bytes(call->self) || call->self->kind == VALUE_LIST) && call->arguments.len &&
        !has_store)
        return slice_of(in, call->self, ends[0].node,
                        call->arguments.len > 1 ? ends[1].node : NULL);
    return object_of(call->self, OBJECT_SYMBOL) ? NULL : call->self;
}

/* What Rust's collect() makes depends on a type that the statement spells. */
const Value *list_collect(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    Str statement = place_text(in->place);
    bool makes_path =
        call->self->kind == VALUE_LIST && (str_contains(statement, S(": PathBuf")) ||
                                           str_contains(statement, S("collect::<PathBuf>")));
    return makes_path ? joined(in, call->self, value_text(in->arena, S("/"), NULL)) : call->self;
}
