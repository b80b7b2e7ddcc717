#include "scanner/source/eval/follow.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/library/knowledge.h"

enum { HASH_FACTOR = 31 };

/* One call. */
typedef struct {
    Function *function;
    const Value *self;
    ArgumentList arguments;
} Application;

/* ---- Budgets */

/* No more than a share of what is left, so that one tangle cannot starve the rest of its file. */
static size_t steps_left_after(const Interp *in, size_t steps)
{
    size_t left = in->machine->steps_left;
    size_t reserve = LIMIT_RESERVE_PER_BYTE * in->entry->tree->source->text.len;
    size_t share = left > reserve ? (left - reserve) / LIMIT_SHARES : 0;
    return left - (share < steps ? share : steps);
}

void allow_following(Interp *in)
{
    in->stop_plain = steps_left_after(in, LIMIT_PLAIN_STEPS);
    in->stop_stores = steps_left_after(in, LIMIT_STEPS_PER_ENTRY);
}

bool has_spare_steps(const Interp *in)
{
    return in->machine->steps_left > in->stop_plain;
}

/* Each call that the entry itself makes gets some steps, however many those before it took.
 * A call within another file may overdraw, so that the steps run out at the call that hands the
 * store over and not somewhere in that file's depths. */
static bool has_steps_for_a_store(Interp *in, const Function *callee)
{
    const Frame *frame = in->machine->frame;
    size_t own = steps_left_after(in, LIMIT_STEPS_PER_ENTRY / 4);
    if ((!frame || frame->depth == 1) && own < in->stop_stores)
        in->stop_stores = own;
    const Module *module = callee->scope->module;
    bool is_inner = module != in->entry && module->tree->source == in->place.source;
    size_t left = in->machine->steps_left;
    size_t overdraft = is_inner ? left - steps_left_after(in, LIMIT_STEPS_PER_ENTRY) : 0;
    return left + overdraft > in->stop_stores;
}

/* ---- Which calls are worth following */

static bool captures_bytes(Interp *in, const Value *value)
{
    const Object *closure = object_of(value, OBJECT_FUNCTION);
    if (!closure || !in->counts.traced)
        return false;
    Str body = place_text(place_of(closure->function->scope, closure->function->node));
    for (Scope *scope = closure->function->scope; scope->kind < SCOPE_OF_CLASS;
         scope = scope->parent) {
        for (size_t i = 0; i < scope->names.entries.len; i++) {
            MapEntry name = scope->names.entries.items[i];
            const Value *held = ((const Binding *)name.value)->value;
            if (held && held->trace && world_bytes_in(in->machine, held) &&
                machine_spend(in->machine, body.len / LIMIT_BYTES_PER_STEP) &&
                str_contains(body, name.key))
                return true;
        }
    }
    return false;
}

static Relevance relevance_of_call(Interp *in, const Function *function, const Value *self,
                                   ArgumentList arguments)
{
    const Class *class = function->scope->class;
    Relevance most = self && !(class && self == class->typical) ? relevance_of(in->machine, self)
                                                                : RELEVANCE_NONE;
    for (size_t i = 0; i < arguments.len && most < RELEVANCE_STORE; i++) {
        const Value *value = arguments.items[i].value;
        Relevance one =
            captures_bytes(in, value) ? RELEVANCE_STORE : relevance_of(in->machine, value);
        most = one > most ? one : most;
    }
    return most;
}

static bool is_handed_some_content(ArgumentList arguments)
{
    for (size_t i = 0; i < arguments.len; i++)
        if (world_is_some_content(arguments.items[i].value))
            return true;
    return false;
}

static bool is_handed_a_holder(ArgumentList arguments)
{
    for (size_t i = 0; i < arguments.len; i++) {
        const Value *value = value_alternative(arguments.items[i].value, 0);
        if (value->kind == VALUE_LIST || value->kind == VALUE_RECORD ||
            object_of(value, OBJECT_FUNCTION))
            return true;
    }
    return false;
}

/* Nothing else will run such a closure with its arguments, or read its result. */
static bool is_unrun_closure(const Function *function)
{
    return function->node->text.len == 0 && !function->was_run &&
           function->scope->kind < SCOPE_OF_CLASS;
}

/* Of a call that is handed no store. */
static bool is_worth_following(Interp *in, Function *function, const Value *self,
                               ArgumentList arguments, Relevance relevance)
{
    unsigned depth = in->machine->frame ? in->machine->frame->depth : 0;
    if (function->active.len)
        return false;
    if (is_unrun_closure(function))
        return true;
    if (has_spare_steps(in) || function->scope->module == in->entry ||
        is_lead(in, function->node->text))
        summarise(in, function);
    if (function->handed_back)
        return true;
    if (!function->result || !has_spare_steps(in) || depth >= LIMIT_PLAIN_CALL_DEPTH)
        return false;
    bool is_shallow = depth <= LIMIT_WORD_CALL_DEPTH;
    bool has_inputs = arguments.len || self || function->scope->kind < SCOPE_OF_CLASS;
    return (function->is_small && has_inputs) ||
           (function->fills_store && arguments.len && is_shallow) ||
           (in->seeks_origins && is_shallow && is_handed_some_content(arguments)) ||
           (function->hands_out_store && is_handed_a_holder(arguments)) ||
           (function->touches_store &&
            ((relevance != RELEVANCE_NONE && is_shallow) ||
             (has_inputs && relevance_of(in->machine, function->result) != RELEVANCE_NONE)));
}

/* An unknown result takes the function's name, or its declared type. */
static const Value *named_result(Interp *in, const Function *function, const Value *result)
{
    const Object *symbol = object_of(result, OBJECT_SYMBOL);
    bool says_nothing =
        result == value_unknown() || (result == nil_value() && function->node->c) ||
        (symbol && !symbol->symbol->is_free && !symbol->symbol->type && function->node->c);
    return says_nothing
               ? typed_unknown(in, function->scope, function->node->text, function->node->c)
               : result;
}

/* ---- Calls that have been made before */

/* What an argument adds to a signature besides its stores: all that could decide their fate. */
static uint64_t role_of(const Value *value)
{
    uint64_t hash = truth_of(value) + 4U * world_is_some_content(value);
    VALUE_EACH (item, value) {
        const Object *object = item->kind == VALUE_NATIVE ? item->native : NULL;
        if (object && object->kind == OBJECT_FUNCTION)
            hash += (uintptr_t)object->function;
        else if (object && object->value)
            hash += object->kind;
        else if (item->kind == VALUE_RECORD)
            hash += (uintptr_t)item->record->type;
        else if (item->kind == VALUE_TEXT && (item->trace || str_at(item->text, 1) == HOLE_HOME))
            hash += str_hash(str_slice(item->text, 0, LIMIT_PATH));
    }
    return hash;
}

static bool add_hash(const Value *text, void *hash)
{
    *(uint64_t *)hash +=
        str_hash(
            str_skip(text->text, text->text.len > LIMIT_PATH ? text->text.len - LIMIT_PATH : 0)) |
        1;
    return true;
}

/* The stores in the value, how deep they lie, and the role and name of each of its parts. */
static uint64_t hash_with(Interp *in, uint64_t hash, const Value *value)
{
    uint64_t stores = 0;
    size_t holders = relevance_search(in->machine, value, add_hash, &stores);
    hash = hash * HASH_FACTOR + (stores ? stores + holders : 0) + role_of(value);
    for (size_t i = 0; value && i < value_part_count(value) && i < LIMIT_PLAIN_ITEMS; i++) {
        hash = hash * HASH_FACTOR + role_of(value_part(value, i));
        hash +=
            stores && value->kind == VALUE_RECORD ? value->record->fields.entries.items[i].hash : 0;
    }
    return hash;
}

/* Equal for calls that are handed the same stores, flags and callbacks in the same places. */
static uint64_t signature_of(Interp *in, const Application *call)
{
    uint64_t hash = hash_with(in, 2U * in->round + in->seeks_origins, call->self);
    for (size_t i = 0; i < call->arguments.len; i++)
        hash = hash_with(in, hash + str_hash(call->arguments.items[i].label),
                         call->arguments.items[i].value);
    return hash;
}

/* A result that leads to a store may also be built from the plain arguments, or named by them. */
static uint64_t with_plain_arguments(uint64_t hash, ArgumentList arguments)
{
    for (size_t i = 0; i < arguments.len; i++) {
        VALUE_EACH (item, arguments.items[i].value) {
            const Object *symbol = object_of(item, OBJECT_SYMBOL);
            Str text = symbol                     ? symbol->symbol->called
                       : item->kind == VALUE_TEXT ? item->text
                                                  : S("");
            hash = hash * HASH_FACTOR + str_hash(str_slice(text, 0, LIMIT_PATH));
        }
    }
    return hash;
}

/* A run that did something to a store need not be repeated by the same statement within the same
 * outermost call, since a finding would have the same place. */
static uint64_t with_places(const Interp *in, const Application *call, uint64_t hash)
{
    const Frame *outermost = in->machine->frame;
    while (outermost && outermost->caller && outermost->caller->site.source)
        outermost = outermost->caller;
    hash = with_plain_arguments(hash, call->arguments) * HASH_FACTOR + (uintptr_t)outermost;
    return (hash * HASH_FACTOR + (uintptr_t)in->place.source) * HASH_FACTOR + in->place.start;
}

static Str key_of(Interp *in, uint64_t hash)
{
    return str_copy(in->arena, (Str){(const char *)&hash, sizeof hash});
}

static const Value *result_for(const Function *function, uint64_t hash)
{
    return map_get(&function->results, (Str){(const char *)&hash, sizeof hash});
}

static const Value *earlier_result(Interp *in, const Application *call, uint64_t signature)
{
    const Function *function = call->function;
    if (function->results.entries.len == 0)
        return NULL;
    const Value *result = result_for(function, signature);
    result =
        result ? result : result_for(function, with_plain_arguments(signature, call->arguments));
    if (result)
        return result;
    result = result_for(function, with_places(in, call, signature));
    in->machine->store_effects += result != NULL;
    return result;
}

static void remember(Interp *in, const Application *call, uint64_t signature, const Value *result)
{
    bool is_relevant = relevance_of(in->machine, result) != RELEVANCE_NONE;
    bool is_opaque = result->kind == VALUE_NATIVE || value_is_unknown(result);
    if (is_relevant || !is_opaque || call->function->is_small)
        map_put(in->arena, &call->function->results,
                key_of(in, with_plain_arguments(signature, call->arguments)), result);
    if (!is_relevant && !call->function->is_small)
        map_put(in->arena, &call->function->results, key_of(in, signature),
                is_opaque || result->kind == VALUE_RECORD ? result : value_unknown());
}

/* ---- Following */

static const Value *use_summary(Interp *in, const Function *function)
{
    in->counts.traced += function->touches_store;
    in->machine->absent = absence_in_either(in->arena, in->machine->absent, function->absent);
    return function->result ? function->result : value_unknown();
}

/* A path in a class's field is not lost, since the methods find it there on their own (link.h). */
static void lose(Interp *in, LossCause cause, const Value *value)
{
    VALUE_EACH (item, value) {
        bool is_instance = item->kind == VALUE_RECORD && declared_class(in, item);
        const Value *lost = is_instance ? world_bytes_in(in->machine, item) : item;
        if (lost)
            machine_lose(in->machine, cause, lost, in->place);
    }
}

static const Value *give_up(Interp *in, const Application *call, LossCause cause)
{
    lose(in, cause, call->self);
    for (size_t i = 0; i < call->arguments.len; i++)
        lose(in, cause, call->arguments.items[i].value);
    in->counts.cut_short++;
    return use_summary(in, call->function);
}

/* A total that changes whenever a run does something that a second run would have to repeat. */
static size_t deeds(const Interp *in)
{
    return in->machine->store_effects + in->machine->blind_fills + in->counts.kept +
           in->counts.cut_short;
}

static const Value *follow(Interp *in, const Application *call, uint64_t signature)
{
    Machine *machine = in->machine;
    if (!machine_enter(machine, in->place, call->function->node->text))
        return give_up(in, call, LOSS_CALL_DEPTH);
    size_t steps = machine->steps_left;
    size_t deeds_before = deeds(in);
    size_t kept = in->counts.kept;
    const Absence *absent = machine->absent;
    const Value *result =
        run_function(in, call->function, call->self, call->arguments, key_of(in, signature));
    machine_leave(machine);
    /* A run that has put a store into one of its arguments has changed its own signature. */
    if (steps - machine->steps_left <= LIMIT_SMALL_FUNCTION || machine->absent != absent ||
        signature_of(in, call) != signature)
        return result;
    if (deeds(in) == deeds_before)
        remember(in, call, signature, result);
    else if (machine->frame && machine->frame->site.source && !machine->watched &&
             in->counts.kept == kept)
        map_put(in->arena, &call->function->results, key_of(in, with_places(in, call, signature)),
                result);
    return result;
}

static bool is_handed_a_path(Interp *in, const Application *call)
{
    for (size_t i = 0; i < call->arguments.len; i++)
        if (call->arguments.items[i].value->trace &&
            relevance_of(in->machine, call->arguments.items[i].value) == RELEVANCE_STORE)
            return true;
    return false;
}

static const Value *follow_store(Interp *in, const Application *call, uint64_t signature)
{
    const Function *function = call->function;
    for (size_t i = 0; i < function->active.len; i++)
        if (str_eq(function->active.items[i], (Str){(const char *)&signature, sizeof signature}))
            return use_summary(in, function);
    /* By now it has shown what it does with a path, but not with the depths of a record. */
    if (function->active.len >= LIMIT_RECURSION)
        return is_handed_a_path(in, call) ? use_summary(in, function)
                                          : give_up(in, call, LOSS_CALL_DEPTH);
    if (!has_steps_for_a_store(in, function) && !is_unrun_closure(function))
        return give_up(in, call, LOSS_STEPS);
    return follow(in, call, signature);
}

const Value *call_function(Interp *in, Function *function, const Value *self,
                           ArgumentList arguments)
{
    Relevance relevance = relevance_of_call(in, function, self, arguments);
    if (relevance != RELEVANCE_STORE &&
        !is_worth_following(in, function, self, arguments, relevance))
        return named_result(in, function, use_summary(in, function));
    Application call = {function, self, arguments};
    uint64_t signature = signature_of(in, &call);
    const Value *result = earlier_result(in, &call, signature);
    in->counts.traced += result && function->touches_store;
    if (!result)
        result = (relevance == RELEVANCE_STORE ? follow_store : follow)(in, &call, signature);
    return guess_lost_path(in, function->node->text, arguments, named_result(in, function, result));
}
