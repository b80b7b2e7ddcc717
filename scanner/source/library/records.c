/* Records, dictionaries and maps: the languages' own methods on them, and the calls that make them.
 * A store's bytes, once parsed, are a record too. */
#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/token.h"
#include "scanner/source/library/methods.h"

const Value *record_entries(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    bool wants_keys = op->rule->does == DOES_KEYS;
    bool wants_values = op->rule->does == DOES_VALUES;
    if (!is_collection(call->self) && !is_bytes(call->self))
        return NULL;
    ValueList items = items_of(in, call->self);
    for (size_t i = 0; i < items.len; i++) {
        const Value *entry = call->self->kind == VALUE_RECORD
                                 ? items.items[i]
                                 : pair_of(in, value_unknown(), items.items[i]);
        items.items[i] = wants_keys || wants_values ? entry->list->items[wants_values] : entry;
    }
    return value_list(in->arena, items);
}

const Value *record_get(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *key = argument_at(call, 0);
    if (!key || call->self->kind == VALUE_NATIVE)
        return NULL;
    return value_either(in->machine, index_of(in, call->scope, call->self, key),
                        without_nil(in, argument_at(call, 1)));
}

const Value *record_dig(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *value = call->self;
    for (size_t i = 0; i < call->arguments.len; i++)
        value = index_of(in, call->scope, value, call->arguments.items[i].value);
    return value;
}

const Value *record_pick(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (call->self->kind == VALUE_LIST)
        return NULL;
    ValueList picked = {0};
    for (size_t i = 0; i < call->arguments.len; i++)
        VEC_PUSH(in->arena, &picked,
                 index_of(in, call->scope, call->self, call->arguments.items[i].value));
    return value_list(in->arena, picked);
}

const Value *record_take(Interp *in, const Operands *op)
{
    return token_take_out(in, op->call);
}

static void set_field(Interp *in, const Value *record, const Value *key, const Value *value)
{
    Str name = S("");
    value_is_known(key, &name);
    store_member(in, record, name, bind_field(in, name, value, in->place));
}

const Value *record_set(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (!is_plain_record(call->self) || !argument_at(call, 1))
        return NULL;
    set_field(in, call->self, argument_at(call, 0), argument_at(call, 1));
    return op->rule->does == DOES_SET_DEFAULT ? record_get(in, op) : call->self;
}

/* Large programs merge large dictionaries all the time, and nearly none holds a store. */
static bool is_worth_merging(Interp *in, const Value *source)
{
    bool is_small =
        source->kind == VALUE_RECORD && source->record->fields.entries.len <= LIMIT_MERGED_FIELDS;
    return is_small || relevance_of(in->machine, source) == RELEVANCE_STORE;
}

/* From a record, a list of pairs, or parsed bytes, which are kept whole. */
static void add_entries(Interp *in, const Value *record, const Value *source)
{
    if (!is_worth_merging(in, source))
        return;
    ValueList entries = items_of(in, source);
    for (size_t i = 0; i < entries.len; i++) {
        const Value *entry = entries.items[i];
        if (entry->kind == VALUE_LIST && entry->list->len == 2)
            set_field(in, record, entry->list->items[0], entry->list->items[1]);
        else if (is_bytes(entry))
            set_field(in, record, value_unknown(), entry);
    }
}

static const Value *with_arguments(Interp *in, const Value *record, ArgumentList arguments)
{
    for (size_t i = 0; i < arguments.len; i++) {
        Argument argument = arguments.items[i];
        if (argument.label.len)
            set_field(in, record, value_text(in->arena, argument.label, NULL), argument.value);
        else
            add_entries(in, record, argument.value);
    }
    return record;
}

const Value *record_update(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (call->self->kind == VALUE_LIST) { /* a set */
        change_receiver(call);
        return list_chain(in, op);
    }
    if (is_plain_record(call->self))
        return with_arguments(in, call->self, call->arguments);
    for (size_t i = 0; call->callee && call->callee->kind == NODE_MEMBER &&
                       call->changes_receiver && is_bytes(call->self) && i < call->arguments.len;
         i++)
        guess_assignment(in, call->scope, call->callee->a, call->self,
                         call->arguments.items[i].label, call->arguments.items[i].value);
    return is_bytes(call->self) ? call->self : NULL;
}

const Value *record_merge(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (!is_plain_record(call->self))
        return is_bytes(call->self) ? call->self : NULL;
    const Value *record = value_record(in->arena, NULL);
    add_entries(in, record, call->self);
    return with_arguments(in, record, call->arguments);
}

const Value *do_record(Interp *in, const Operands *op)
{
    const Value *source = argument_at(op->call, 0);
    return source && is_bytes(source)
               ? source
               : with_arguments(in, value_record(in->arena, NULL), op->call->arguments);
}

/* namedtuple("Item", "from to") and Struct.new(:from, :to) */
const Value *do_shape(Interp *in, const Operands *op)
{
    ValueList names = {0};
    ArgumentList given = arguments_after(op->call->arguments, op->rule->from.position - 1);
    for (size_t i = 0; i < given.len; i++) {
        Str words;
        if (!value_is_known(given.items[i].value, &words)) {
            names = names.len ? names : items_of(in, given.items[i].value);
            continue;
        }
        words = str_replace(in->arena, words, S(","), S(" "));
        for (Str name; str_next(&words, ' ', &name);)
            if (name.len)
                VEC_PUSH(in->arena, &names, value_text(in->arena, name, NULL));
    }
    return object_new(in, (Object){.kind = OBJECT_SHAPE, .value = value_list(in->arena, names)});
}

const Value *construct_shape(Interp *in, ValueList names, ArgumentList arguments)
{
    const Value *tuple = value_record(in->arena, &tuple_type);
    for (size_t i = 0; i < arguments.len && i < names.len; i++) {
        Str label = arguments.items[i].label;
        set_field(in, tuple, label.len ? value_text(in->arena, label, NULL) : names.items[i],
                  arguments.items[i].value);
    }
    return tuple;
}
