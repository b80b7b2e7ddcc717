#include "scanner/source/eval/function.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/exit.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/follow.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/parameters.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/statement.h"
#include "scanner/source/eval/token.h"
#include "scanner/source/library/knowledge.h"

/* A short lambda that is one expression belongs to the statement that spells it. */
static bool is_inline(const Function *function, Place site)
{
    const Node *node = function->node;
    return node->b && node->b->kind != NODE_BLOCK &&
           site.source == function->scope->module->tree->source && site.start <= node->start &&
           node->end <= site.end && site.end - site.start < LIMIT_INLINE_LAMBDA;
}

const Value *run_function(Interp *in, Function *function, const Value *self, ArgumentList arguments,
                          Str signature)
{
    const Node *node = function->node;
    Scope *scope = scope_new(in, function->scope, SCOPE_OF_FUNCTION);
    scope->function = function;
    self = self ? self : function->owner;
    scope->self = !self ? scope->self : self->kind == VALUE_TEXT ? pass_argument(in, self) : self;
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
    if (in->flow != FLOW_LEFT) {
        bool yields_last = node->flags & NODE_YIELDS_LAST;
        activation.returned =
            value_either(in->machine, activation.returned, yields_last ? last : nil_value());
        if (yields_last && node->b) {
            in->place = place_of(scope, node->b);
            run_if_returned_script(in, last);
            in->place = site;
        }
        exit_function(in);
    }
    in->machine->absent = absence_in_either(
        in->arena, activation.has_absent ? activation.absent : in->machine->absent,
        activation.absent_after_tests);

    /* A list that it was given, and has filled. */
    NODE_EACH (parameter, signature.ptr ? NULL : node->a) {
        const Binding *given = map_get(&scope->names, parameter->a->text);
        in->counts.handed += given && given->value && given->value->kind == VALUE_LIST &&
                             relevance_of(in->machine, given->value) == RELEVANCE_STORE;
    }
    function->active.len--;
    in->activation = outer;
    in->flow = flow;
    const Value *handed_back = exit_hand_back(in, &activation);
    function->handed_back = signature.ptr ? function->handed_back : handed_back;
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
    function->result = run_function(in, function, NULL, (ArgumentList){0}, (Str){0});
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

const Value *with_what_it_gives(Interp *in, const Value *value)
{
    const Object *object = object_of(value, OBJECT_FUNCTION);
    if (!object || value->held)
        return value;
    Function *function = object->function;
    const Node *node = function->node;
    bool is_one_expression =
        node->b && (node->b->kind != NODE_BLOCK ||
                    (node->b->a && !node->b->a->next &&
                     (node->b->a->kind == NODE_RETURN || (node->flags & NODE_YIELDS_LAST))));
    bool is_getter = node->text.len || (!node->a && is_one_expression &&
                                        node->end - node->start < LIMIT_INLINE_LAMBDA);
    if (is_getter && !function->result && function->scope->module == in->entry &&
        body_may_give_a_store(in, function))
        summarise(in, function);
    if (relevance_of(in->machine, function->result) != RELEVANCE_STORE)
        return value;
    /* The function is not the bytes that it would read, so it holds only their path. */
    const Value *bytes = world_bytes_in(in->machine, function->result);
    Hole hole;
    bool reads = bytes && hole_find(bytes->text, 0, &hole);
    return value_native(
        in->arena, object,
        reads ? value_text(in->arena, world_bytes_origin(in->machine, hole), bytes->trace)
              : function->result);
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
        if (object_of(constructor, OBJECT_FUNCTION) &&
            (constructor == constructors || !is_other_overload(constructor, arguments)))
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
        if (is_named_function(value))
            store_method(in, class, name, value);
    }
    return instance;
}
