#include "scanner/source/eval/parameters.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/exit.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"

/* The argument for a parameter: by label, or else the next by position. */
static const Argument *take_argument(const Scope *scope, const Node *parameter,
                                     ArgumentList arguments, size_t *next)
{
    for (size_t i = 0; i < arguments.len; i++) {
        if (arguments.items[i].label.len &&
            is_same_name(scope, arguments.items[i].label, parameter->text)) {
            *next = dialect_in(scope)->labels_keep_order ? i + 1 : *next;
            return &arguments.items[i];
        }
    }
    if (*next >= arguments.len || arguments.items[*next].label.len)
        return NULL;
    return &arguments.items[(*next)++];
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

const Value *pass_argument(Interp *in, const Value *value)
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
                    pass_argument(in, arguments.items[i].value));
    return record;
}

/* pytest hands a test, or a fixture, the value of the fixture that each parameter names. */
static const Value *fixture_named(Interp *in, Scope *scope, Str name)
{
    if (!dialect_in(scope)->has_fixtures)
        return NULL;
    const Binding *own = map_get(&scope->module->scope->names, name);
    const Value *found = own ? own->value : NULL;
    if (!found && is_lead(in, name) && scope->module->tree->source->is_test)
        found = symbol_resolve(
            in, &(Symbol){.name = name, .module = S("conftest"), .is_free = true, .scope = scope});
    const Object *fixture = object_of(found, OBJECT_FUNCTION);
    if (!fixture || !(fixture->function->node->flags & NODE_FIXTURE))
        return NULL;
    summarise(in, fixture->function);
    in->counts.traced += fixture->function->touches_store;
    return fixture->function->result;
}

static void bind_parameter(Interp *in, Scope *scope, const Node *parameter,
                           const Argument *argument, bool alone)
{
    const Value *given = argument ? argument->value : NULL;
    const Value *value = given ? pass_argument(in, given) : NULL;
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
    Binding *reference =
        parameter->flags & NODE_REFERS ? map_get(&scope->names, parameter->a->text) : NULL;
    if (reference)
        exit_note_reference(in, reference, argument);
}

/* A Swift or Ruby closure that names no parameters has them by number. */
static void bind_numbered(Interp *in, Scope *scope, ArgumentList arguments)
{
    static const char *const names[] = {"$0 _1 it", "$1 _2"};
    for (size_t i = 0; i < arguments.len && i < COUNT_OF(names); i++) {
        const Value *value = pass_argument(in, arguments.items[i].value);
        Str spellings = str_from(names[i]);
        for (Str name; str_next(&spellings, ' ', &name);)
            scope_assign(in, scope, name, value, true);
    }
}

void bind_parameters(Interp *in, Scope *scope, const Node *function, ArgumentList arguments,
                     bool alone)
{
    const Node *parameters = function->a;
    size_t next = 0;
    bool extends = parameters && (parameters->flags & NODE_RECEIVES) && scope->self &&
                   scope->class && scope->self != scope->class->typical;
    if (extends || (parameters && (function->flags & NODE_RECEIVES) && scope->class)) {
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

bool is_other_overload(const Value *callee, ArgumentList arguments)
{
    const Object *object = object_of(callee, OBJECT_FUNCTION);
    if (!object || !object->function->node->text.len ||
        !dialect_in(object->function->scope)->overloads_by_count)
        return false;
    size_t least = 0, most = 0;
    NODE_EACH (parameter, object->function->node->a) {
        if (parameter->a->kind == NODE_SPREAD)
            return arguments.len < least;
        least += !parameter->b;
        most++;
    }
    return arguments.len < least || arguments.len > most;
}
