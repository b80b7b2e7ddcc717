/* Running the project's own functions and constructors.
 *
 * Following every call would cost time exponential in their depth, so each function is first run
 * once with unknown arguments, and that summary answers for most calls. A call is followed when
 *
 *   - it is handed a store, unless that same store has been handed to it before to no effect;
 *   - the function is small, as getters and wrappers of path joins are;
 *   - it fills a store with what it is given, or hands a store to what it is given;
 *   - it gives a store, since the arguments may say which; or
 *   - it touches a store and is handed a harness's name.
 *
 * A call that is handed a store and cannot be followed is a loss (model/loss.h).
 */
#include "scanner/source/eval/function.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/statement.h"
#include "scanner/source/eval/token.h"

enum { LONGEST_INLINE = 200, HASH_FACTOR = 31 };

/* No more than a share of what is left, so that one tangle cannot starve the rest of its file. */
void allow_following(Interp *in, size_t steps)
{
    size_t left = in->machine->steps_left;
    size_t reserve = LIMIT_RESERVE_PER_BYTE * in->entry->tree->source->text.len;
    size_t share = left > reserve ? (left - reserve) / LIMIT_SHARES : 0;
    in->stop_following = left - (share < steps ? share : steps);
}

/* The argument for a parameter: by label, or else the next by position. */
static const Value *take_argument(const Scope *scope, const Node *parameter, ArgumentList arguments,
                                  size_t *next)
{
    for (size_t i = 0; i < arguments.len; i++) {
        if (arguments.items[i].label.len && str_eq(arguments.items[i].label, parameter->text)) {
            *next = dialect_in(scope)->labels_keep_order ? i + 1 : *next;
            return arguments.items[i].value;
        }
    }
    if (*next >= arguments.len || arguments.items[*next].label.len)
        return NULL;
    return arguments.items[(*next)++].value;
}

static const Value *take_rest(Interp *in, ArgumentList arguments, size_t *next)
{
    ValueList rest = {0};
    for (; *next < arguments.len && !arguments.items[*next].label.len; ++*next)
        VEC_PUSH(in->arena, &rest, machine_pass(in->machine, arguments.items[*next].value));
    return value_list(in->arena, rest);
}

/* What a record or a list holds enters the call with it. Only texts carry traces, so it is they
 * that note the call: paths one level down, and a sign-in's bytes, which records nest, further. */
static const Value *pass_within(Interp *in, const Value *value, int depth)
{
    VALUE_EACH (item, value->kind == VALUE_CHOICE ? value : NULL)
        if (is_plain_record(item) && depth < LIMIT_PASSED_DEPTH)
            pass_within(in, item, depth ? depth : 1);
    bool has_parts = value->kind == VALUE_LIST || is_plain_record(value);
    bool opens = has_parts && depth < LIMIT_PASSED_DEPTH &&
                 (depth ? world_bytes_in(in->machine, value) != NULL
                        : relevance_of(in->machine, value) == RELEVANCE_STORE);
    if (!opens)
        return machine_pass(in->machine, value);
    if (value->kind == VALUE_LIST) {
        for (size_t i = 0; i < value->list->len && machine_spend(in->machine, 1); i++)
            value->list->items[i] = pass_within(in, value->list->items[i], depth + 1);
        return value;
    }
    const Map *fields = &value->record->fields;
    for (size_t i = 0; i < fields->entries.len && machine_spend(in->machine, 1); i++)
        fields->entries.items[i].value =
            (void *)pass_within(in, fields->entries.items[i].value, depth + 1);
    return value;
}

static const Value *pass(Interp *in, const Value *value)
{
    return pass_within(in, value, 0);
}

/* Python's **options */
static const Value *take_labelled(Interp *in, ArgumentList arguments)
{
    const Value *record = value_record(in->arena, NULL);
    for (size_t i = 0; i < arguments.len; i++)
        if (arguments.items[i].label.len)
            map_put(in->arena, &record->record->fields, arguments.items[i].label,
                    pass(in, arguments.items[i].value));
    return record;
}

/* pytest hands a test, or a fixture, the value of the fixture that each parameter names. */
static const Value *fixture_named(Interp *in, Scope *scope, Str name)
{
    if (!dialect_in(scope)->has_fixtures)
        return NULL;
    const Binding *own = map_get(&scope->module->scope->names, name);
    const Value *found = own ? own->value : NULL;
    if (!found && is_lead(in, name) && file_is_test(scope->module->tree->source->name))
        found = symbol_resolve(
            in, &(Symbol){.name = name, .module = S("conftest"), .is_free = true, .scope = scope});
    const Object *fixture = object_of(found, OBJECT_FUNCTION);
    if (!fixture || !(fixture->function->node->flags & NODE_FIXTURE))
        return NULL;
    summarise(in, fixture->function);
    in->counts.traced += fixture->function->touches_store;
    return fixture->function->result;
}

static void bind_parameter(Interp *in, Scope *scope, const Node *parameter, const Value *given,
                           bool alone)
{
    const Value *value = given ? pass(in, given) : NULL;
    if (alone)
        value = fixture_named(in, scope, parameter->text);
    bool takes_default = parameter->b && !given && !alone;
    if ((!value || value == value_unknown()) && !takes_default)
        value = typed_unknown(in, scope, parameter->a->text, parameter->c);
    if (parameter->b && (!given || object_of(given, OBJECT_NIL)))
        value = value_either(in->machine, value, evaluate(in, scope, parameter->b));
    bind_pattern(in, scope, parameter->a,
                 takes_default && value == nil_value() ? absent_value() : value, true);
    if ((parameter->flags & NODE_FIELD) && scope->class)
        store_member(in, scope_self(in, scope), parameter->text, value);
}

/* A Swift or Ruby closure that names no parameters has them by number. */
static void bind_numbered(Interp *in, Scope *scope, ArgumentList arguments)
{
    static const char *const names[] = {"$0 _1 it", "$1 _2"};
    for (size_t i = 0; i < arguments.len && i < COUNT_OF(names); i++) {
        const Value *value = pass(in, arguments.items[i].value);
        Str spellings = str_from(names[i]);
        for (Str name; str_next(&spellings, ' ', &name);)
            scope_assign(in, scope, name, value, true);
    }
}

static void bind_parameters(Interp *in, Scope *scope, const Node *function, ArgumentList arguments,
                            bool alone)
{
    const Node *parameters = function->a;
    size_t next = 0;
    if ((function->flags & NODE_RECEIVES) && scope->class) {
        const Value *self = scope_self(in, scope);
        if (str_is(parameters->text, "cls"))
            self = object_new(in, (Object){.kind = OBJECT_CLASS, .class = scope->class});
        bind_pattern(in, scope, parameters->a, self, true);
        parameters = parameters->next;
    }
    NODE_EACH (parameter, parameters) {
        in->place = place_of(scope, parameter);
        if ((parameter->flags & NODE_KEYS) && !alone)
            bind_pattern(in, scope, parameter->a, take_labelled(in, arguments), true);
        else if (parameter->a->kind == NODE_SPREAD)
            bind_pattern(in, scope, parameter->a,
                         alone ? value_unknown() : take_rest(in, arguments, &next), true);
        else
            bind_parameter(in, scope, parameter, take_argument(scope, parameter, arguments, &next),
                           alone);
    }
    if (!function->a && function->text.len == 0 && dialect_in(scope)->loose_closures)
        bind_numbered(in, scope, arguments);
    const Value *block = arguments.len ? arguments.items[arguments.len - 1].value : NULL;
    if (function->text.len && dialect_in(scope)->yield_calls_block &&
        object_of(block, OBJECT_FUNCTION))
        scope_assign(in, scope, S("yield"), block, true);
}

/* A short lambda that is one expression belongs to the statement that spells it. */
static bool is_inline(const Function *function, Place site)
{
    const Node *node = function->node;
    return node->b && node->b->kind != NODE_BLOCK &&
           site.source == function->scope->module->tree->source && site.start <= node->start &&
           node->end <= site.end && site.end - site.start < LONGEST_INLINE;
}

/* Without a signature it runs for its summary, with nothing known of its arguments. */
static const Value *run(Interp *in, Function *function, const Value *self, ArgumentList arguments,
                        Str signature)
{
    const Node *node = function->node;
    Scope *scope = scope_new(in, function->scope, SCOPE_OF_FUNCTION);
    scope->self = !self ? scope->self : is_bytes(self) ? pass(in, self) : self;
    Activation activation = {0};
    Activation *outer = in->activation;
    Place site = in->place;
    Flow flow = in->flow;
    in->activation = &activation;
    in->flow = FLOW_ON;
    VEC_PUSH(in->arena, &function->active, signature);
    function->was_run = true;

    bind_parameters(in, scope, node, arguments, !signature.ptr);
    in->place = site;
    const Value *last =
        is_inline(function, site) ? evaluate(in, scope, node->b) : execute(in, scope, node->b);
    if (in->flow != FLOW_LEFT)
        activation.returned = value_either(in->machine, activation.returned,
                                           node->flags & NODE_YIELDS_LAST ? last : nil_value());
    if (in->flow != FLOW_LEFT)
        token_note_return(in);
    in->machine->absent = absence_in_either(
        in->arena, activation.has_absent ? activation.absent : in->machine->absent,
        activation.absent_after_tests);

    function->active.len--;
    in->activation = outer;
    in->flow = flow;
    if (activation.yielded.len && (node->flags & NODE_FIXTURE))
        return activation.yielded.items[0];
    if (activation.yielded.len)
        return value_either(in->machine, value_list(in->arena, activation.yielded),
                            dialect_in(scope)->yield_gives_context && activation.yielded.len == 1
                                ? activation.yielded.items[0]
                                : NULL);
    return activation.returned ? activation.returned : value_unknown();
}

void summarise(Interp *in, Function *function)
{
    Machine *machine = in->machine;
    if (function->result || function->active.len || in->depth > LIMIT_SUMMARY_DEPTH)
        return;
    const Frame *frame = machine->frame;
    const Absence *absent = machine->absent;
    Counts before = in->counts;
    size_t blind_fills = machine->blind_fills;
    size_t steps = machine->steps_left;
    size_t summary_steps = in->summary_steps;
    unsigned loop_depth = in->loop_depth;
    in->loop_depth = 0;
    machine->frame = NULL;
    bool defers_guesses = machine->defers_guesses;
    machine->defers_guesses = in->linker && !in->seeks_origins;
    machine_enter(machine, (Place){0}, function->node->text);
    function->result = run(in, function, NULL, (ArgumentList){0}, (Str){0});
    function->absent = machine->absent;
    function->touches_store = in->counts.traced != before.traced;
    function->fills_store = machine->blind_fills != blind_fills;
    function->hands_out_store = in->counts.handed != before.handed && function->node->a;
    machine->frame = frame;
    machine->absent = absent;
    in->loop_depth = loop_depth;
    machine->blind_fills = blind_fills;
    machine->defers_guesses = defers_guesses;
    in->counts.handed = before.handed;
    /* The summaries made on the way are paid for once, and not by each call of this one. */
    size_t spent = steps - machine->steps_left;
    function->is_small = spent - (in->summary_steps - summary_steps) <= LIMIT_SMALL_FUNCTION;
    in->summary_steps = summary_steps + spent;
}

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

static bool has_time(const Interp *in)
{
    return in->machine->steps_left > in->stop_following;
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
    if (has_time(in) || function->scope->module == in->entry)
        summarise(in, function);
    if (!function->result || !has_time(in) || depth >= LIMIT_PLAIN_CALL_DEPTH)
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

/* What an argument adds to a signature besides its stores: all that could decide their fate. */
static uint64_t role_of(const Value *value)
{
    uint64_t hash = truth_of(value) + 4U * world_is_some_content(value);
    VALUE_EACH (item, value) {
        const Object *object = item->kind == VALUE_NATIVE ? item->native : NULL;
        if (object && object->kind == OBJECT_FUNCTION)
            hash += object->function->node->start + 1;
        else if (object && object->value)
            hash += object->kind;
    }
    return hash;
}

static uint64_t hash_with(Interp *in, uint64_t hash, const Value *value)
{
    hash = hash * HASH_FACTOR + stores_hash(in, value) + role_of(value);
    for (size_t i = 0; value && i < value_part_count(value) && i < LIMIT_PLAIN_ITEMS; i++)
        hash = hash * HASH_FACTOR + role_of(value_part(value, i)) + !value_part(value, i)->trace;
    return hash;
}

/* Equal for calls that are handed the same stores, flags and callbacks in the same places. */
static Str signature_of(Interp *in, const Value *self, ArgumentList arguments)
{
    uint64_t *hash = NEW(in->arena, uint64_t);
    *hash = hash_with(in, 0, self);
    for (size_t i = 0; i < arguments.len; i++)
        *hash = hash_with(in, *hash + str_hash(arguments.items[i].label), arguments.items[i].value);
    return (Str){(const char *)hash, sizeof *hash};
}

static const Value *use_summary(Interp *in, const Function *function)
{
    in->counts.traced += function->touches_store;
    in->machine->absent = absence_in_either(in->arena, in->machine->absent, function->absent);
    return function->result ? function->result : value_unknown();
}

/* NULL if too many calls are in progress. */
static const Value *follow(Interp *in, Function *function, const Value *self,
                           ArgumentList arguments, Str signature)
{
    if (!machine_enter(in->machine, in->place, function->node->text))
        return NULL;
    const Value *result = run(in, function, self, arguments, signature);
    machine_leave(in->machine);
    return result;
}

static const Value *give_up(Interp *in, const Function *function, const Value *self,
                            ArgumentList arguments, LossCause cause)
{
    if (self)
        machine_lose(in->machine, cause, self, in->place);
    for (size_t i = 0; i < arguments.len; i++)
        machine_lose(in->machine, cause, arguments.items[i].value, in->place);
    return use_summary(in, function);
}

static const Value *call_with_store(Interp *in, Function *function, const Value *self,
                                    ArgumentList arguments)
{
    Str signature = signature_of(in, self, arguments);
    const Value *result = map_get(&function->idle_calls, signature);
    if (result)
        return result;
    for (size_t i = 0; i < function->active.len; i++)
        if (str_eq(function->active.items[i], signature))
            return use_summary(in, function);
    if (function->active.len >= LIMIT_RECURSION)
        return give_up(in, function, self, arguments, LOSS_CALL_DEPTH);
    /* One tangle must not starve the statements after it. */
    if (!has_time(in) && (!in->machine->frame || in->machine->frame->depth == 1))
        allow_following(in, LIMIT_STEPS_PER_ENTRY / 4);
    if (!has_time(in) && !is_unrun_closure(function))
        return give_up(in, function, self, arguments, LOSS_STEPS);

    size_t kept = in->counts.kept;
    const Absence *absent = in->machine->absent;
    result = follow(in, function, self, arguments, signature);
    if (!result)
        return give_up(in, function, self, arguments, LOSS_CALL_DEPTH);
    if (in->counts.kept == kept && in->machine->absent == absent && has_time(in) &&
        relevance_of(in->machine, result) == RELEVANCE_NONE)
        map_put(in->arena, &function->idle_calls, signature,
                result->kind == VALUE_NATIVE || value_is_unknown(result) ? result
                                                                         : value_unknown());
    return result;
}

const Value *call_function(Interp *in, Function *function, const Value *self,
                           ArgumentList arguments)
{
    Relevance relevance = relevance_of_call(in, function, self, arguments);
    const Value *result = NULL;
    if (relevance == RELEVANCE_STORE)
        result = call_with_store(in, function, self, arguments);
    else if (is_worth_following(in, function, self, arguments, relevance))
        result = follow(in, function, self, arguments, S(""));
    return named_result(in, function, result ? result : use_summary(in, function));
}

Str constructor_name(const Scope *scope)
{
    return str_from(dialect_in(scope)->constructor);
}

const Value *constructor_of(Interp *in, Class *class, const Value *self)
{
    Str name = constructor_name(class->scope);
    return name.len ? class_member(in, class, name, self) : NULL;
}

static bool is_named_function(const Value *value)
{
    const Object *function = object_of(value, OBJECT_FUNCTION);
    return function && function->function->node->text.len;
}

const Value *construct(Interp *in, Class *class, ArgumentList arguments)
{
    if (class->is_enumeration && arguments.len == 1 && !constructor_of(in, class, NULL))
        return arguments.items[0].value;
    const Value *instance = value_record(in->arena, class);
    const Value *constructors = constructor_of(in, class, instance);
    typical_instance(in, class);
    VALUE_EACH (constructor, constructors)
        if (object_of(constructor, OBJECT_FUNCTION))
            call_function(in, object_of(constructor, OBJECT_FUNCTION)->function, instance,
                          arguments);
    token_note_tags(in, arguments);
    /* Without a constructor, the arguments are the fields. */
    for (size_t i = 0; !constructors && i < arguments.len; i++) {
        Str name = arguments.items[i].label;
        if (name.len == 0)
            name = i < class->fields.len ? class->fields.items[i]->a->text : position_key(in, i);
        const Value *value = machine_bind(in->machine, name, arguments.items[i].value, in->place);
        store_member(in, instance, name, value);
        if (is_named_function(value)) { /* a method in all but name */
            store_member(in, class->typical, name, value);
            in->learned |= in->counts.traced > 0;
        }
    }
    return instance;
}
