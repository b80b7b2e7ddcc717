/* What a call is a call of. In order: the file's own definitions, the declared library calls, the
 * languages' own methods on texts and lists, the project's other files, and last a guess. */
#include "scanner/source/eval/call.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/follow.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/parameters.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/library/knowledge.h"

enum { LONGEST_VERB = 48 };

const Value *argument_at(const Invocation *call, size_t index)
{
    if (index >= call->arguments.len)
        return NULL;
    const Argument *argument = &call->arguments.items[index];
    return argument->label.len && !dialect_in(call->scope)->labels_keep_order ? NULL
                                                                              : argument->value;
}

ArgumentList arguments_after(ArgumentList arguments, size_t count)
{
    return count < arguments.len
               ? (ArgumentList){.items = arguments.items + count, .len = arguments.len - count}
               : (ArgumentList){0};
}

const Value *argument_labelled(const Invocation *call, Str label)
{
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Argument *argument = &call->arguments.items[i];
        if (is_same_name(call->scope, argument->label, label))
            return argument->value;
        bool is_options =
            argument->value->kind == VALUE_RECORD && dialect_in(call->scope)->options_in_records;
        const Value *option = is_options ? map_get(&argument->value->record->fields, label) : NULL;
        if (option)
            return option;
    }
    return NULL;
}

const Value *callback_of(const Invocation *call)
{
    for (size_t i = call->arguments.len; i > 0; i--)
        if (object_of(call->arguments.items[i - 1].value, OBJECT_FUNCTION))
            return call->arguments.items[i - 1].value;
    return NULL;
}

Str verb_of(const Invocation *call)
{
    Str written = call->callee ? place_text(place_of(call->scope, call->callee)) : S("");
    for (size_t i = 0; i < written.len; i++)
        if (i > LONGEST_VERB ||
            (!is_word(written.ptr[i]) && str_find_byte(S(".:-"), written.ptr[i]) == NOT_FOUND))
            return call->name;
    return written.len ? written : call->name;
}

bool is_handed_a_store(Interp *in, const Invocation *call)
{
    for (size_t i = 0; i < call->arguments.len; i++)
        if (relevance_of(in->machine, call->arguments.items[i].value) == RELEVANCE_STORE)
            return true;
    return false;
}

/* In other files, even when it is handed no store. */
static bool is_worth_seeking(const Interp *in, Str name)
{
    return in->seeks_origins || is_lead(in, name);
}

/* require("x") and import("x") are imports. */
static const Value *call_import(Interp *in, const Invocation *call)
{
    Str module;
    const Value *named = argument_at(call, 0);
    if (!dialect_in(call->scope)->has_exports || !str_in(call->name, "require import") || !named)
        return NULL;
    if (named->trace && world_store_at(in->machine, named))
        return world_read(in->machine, named, in->place);
    if (!value_is_known(named, &module))
        return NULL;
    return symbol_new(
        in,
        (Symbol){.name = S("default"), .module = module, .is_free = true, .scope = call->scope});
}

/* A method of the receiver's declared class beats a library's of the same name, such as path(). */
static const Value *own_method(Interp *in, const Symbol *symbol, const Invocation *call)
{
    const Node *type = symbol->parent && call->self ? symbol->parent->type : NULL;
    if (!type || !(is_lead(in, type->text) || is_lead(in, call->name)))
        return NULL;
    const Value *method = method_of(in, call->self, call->name, true);
    return object_of(method, OBJECT_FUNCTION) ? method : NULL;
}

static const Value *call_symbol(Interp *in, Symbol *symbol, const Invocation *call)
{
    const Value *own = own_method(in, symbol, call);
    if (own)
        return call_value(in, own, call);
    const Value *result = symbol->parent ? NULL : call_import(in, call);
    bool is_relative = symbol->module.len && symbol->module.ptr[0] == '.';
    result = result || is_relative ? result : call_library(in, call, symbol);
    result = result || is_relative ? result : call_language_method(in, call);
    if (result)
        return result;
    const Node *type = symbol->parent ? symbol->parent->type : NULL;
    bool may_be_callback = !symbol->is_free && (!type || type->kind == NODE_NAME);
    bool is_handed = is_handed_a_store(in, call);
    in->counts.handed += may_be_callback && is_handed;
    bool eager = is_handed || is_worth_seeking(in, symbol->name);
    const Value *target = eager ? symbol_resolve(in, symbol) : NULL;
    if (!target && eager && call->self)
        target = method_of(in, call->self, call->name, true);
    /* A receiver whose type is an interface or a protocol may be any class with that method. */
    const Symbol *owner = symbol->parent;
    if (!target && owner && owner->type && !eager)
        target = local_method(in, call->scope, call->name, NULL);
    if (!target && eager && call->self && !symbol->is_free)
        target = foreign_method(in, call->scope, S(""), call->name, NULL);
    if (target && !object_of(target, OBJECT_SYMBOL)) {
        Invocation resolved = *call;
        resolved.is_resolved = true;
        return call_value(in, target, &resolved);
    }
    result = is_relative ? call_library(in, call, symbol) : NULL;
    return result ? result : call_unknown(in, call);
}

/* Its body is a description, an ellipsis or a complaint: what runs is defined out of sight. */
static bool is_abstract(const Node *function)
{
    if (!function->text.len || !function->b || function->b->kind != NODE_BLOCK)
        return false;
    const Node *last = function->b->a;
    last = last && last->kind == NODE_STRING ? last->next : last;
    return last && !last->next &&
           (last->kind == NODE_THROW || (last->kind == NODE_OPAQUE && !last->a) ||
            str_is(last->text, "pass"));
}

static const Value *call_one(Interp *in, const Value *callee, const Invocation *call)
{
    const Object *object = callee->kind == VALUE_NATIVE ? callee->native : NULL;
    if (value_is_known(callee, NULL) && str_is(callee->text, "init"))
        return call_unknown(in, call);
    const Value *payload = value_is_known(callee, NULL) ? case_with_payload(in, call) : NULL;
    if (payload)
        return payload;
    if (!object) /* what a property gave, as Path.home does, or nothing we know */
        return value_is_unknown(callee) || callee->kind != VALUE_TEXT ? call_unknown(in, call)
                                                                      : callee;
    switch (object->kind) {
    case OBJECT_FUNCTION:
        return is_abstract(object->function->node)
                   ? NULL
                   : call_function(in, object->function, object->value, call->arguments);
    case OBJECT_CLASS:
        if (object->class->declared_elsewhere && !call->is_resolved &&
            !dialect_in(call->scope)->calling_a_type_converts)
            return call_value(in, object->class->declared_elsewhere, call);
        return construct(in, object->class, call->arguments);
    case OBJECT_SYMBOL: {
        /* An alias is called by its true name. */
        Invocation renamed = *call;
        renamed.name = object->symbol->name.len && !str_is(object->symbol->name, "default")
                           ? object->symbol->name
                           : call->name;
        return call_symbol(in, object->symbol, &renamed);
    }
    case OBJECT_PARTIAL:
        return call_partial(in, object, call);
    case OBJECT_SHAPE:
        return construct_shape(in, *object->value->list, call->arguments);
    case OBJECT_RESOLVER:
        if (argument_at(call, 0))
            store_member(in, object->value, S(""), argument_at(call, 0));
        return nil_value();
    default:
        return NULL;
    }
}

const Value *call_value(Interp *in, const Value *callee, const Invocation *call)
{
    if (!descend_once(in))
        return value_unknown();
    const Value *result = NULL;
    VALUE_EACH (item, callee)
        if (!(call->is_resolved && object_of(item, OBJECT_SYMBOL)) &&
            (item == callee || !is_other_overload(item, call->arguments)))
            result = value_either(in->machine, result, call_one(in, item, call));
    in->depth--;
    return result ? result : call_unknown(in, call);
}

const Value *call_back(Interp *in, Scope *scope, const Value *callee, const Value *first,
                       const Value *second)
{
    Str method;
    if (first && dialect_in(scope)->symbols_name_methods &&
        value_is_known(callee, &method)) /* map(&:to_s) */
        return member_of(in, scope, first, method);
    Invocation call = {.scope = scope};
    const Object *function = object_of(callee, OBJECT_FUNCTION);
    const Node *parameters = function ? function->function->node->a : NULL;
    /* Ruby's and Swift's blocks take a pair apart. */
    if (parameters && parameters->next && first && first->kind == VALUE_LIST &&
        first->list->len > 1 && !second && dialect_in(scope)->loose_closures) {
        second = first->list->items[1];
        first = first->list->items[0];
    }
    if (first)
        VEC_PUSH(in->arena, &call.arguments, (Argument){.value = first});
    if (second)
        VEC_PUSH(in->arena, &call.arguments, (Argument){.value = second});
    return call_value(in, callee, &call);
}

/* A sign-in that was decoded into a struct, or put in one from another file, has lost its type.
 * A path has none, but the project may have extended the library's. */
static bool is_untyped_store(Interp *in, const Invocation *call)
{
    const Dialect *dialect = dialect_in(call->scope);
    if (dialect->extends_types && call->self->kind == VALUE_TEXT &&
        relevance_of(in->machine, call->self) == RELEVANCE_STORE)
        return true;
    return dialect->decodes_into_types && (is_bytes(call->self) || is_plain_record(call->self)) &&
           world_bytes_in(in->machine, call->self);
}

static const Value *call_method(Interp *in, const Invocation *call)
{
    const Value *method = method_of(in, call->self, call->name, false);
    if (method && !object_of(method, OBJECT_SYMBOL) && !object_of(method, OBJECT_NIL))
        return call_value(in, method, call);
    const Object *class = object_of(call->self, OBJECT_CLASS);
    if (class && class->class->declared_elsewhere) {
        Invocation outside = *call;
        outside.self = class->class->declared_elsewhere;
        return call_method(in, &outside);
    }
    bool constructs =
        (class || object_of(call->self, OBJECT_SHAPE)) && str_in(call->name, "new init default");
    if (constructs || (object_of(call->self, OBJECT_FUNCTION) && str_is(call->name, "call")))
        return call_value(in, call->self, call);

    const Object *owner = object_of(call->self, OBJECT_SYMBOL);
    if (owner) {
        Symbol member = {.name = call->name,
                         .parent = owner->symbol,
                         .is_free = owner->symbol->is_free,
                         .scope = call->scope};
        return call_symbol(in, &member, call);
    }
    const Value *result = call_library(in, call, NULL);
    result = result ? result : call_language_method(in, call);
    if (result)
        return result;
    bool eager = is_worth_seeking(in, call->name) || is_handed_a_store(in, call);
    method = eager ? method_of(in, call->self, call->name, true) : NULL;
    if (!method && is_untyped_store(in, call))
        method = foreign_method(in, call->scope, S(""), call->name, call->self);
    else if (!method && eager && (call->self->kind != VALUE_TEXT || value_is_unknown(call->self)))
        method = foreign_method(in, call->scope, S(""), call->name, NULL);
    return method && !object_of(method, OBJECT_SYMBOL) ? call_value(in, method, call)
                                                       : call_unknown(in, call);
}

const Value *call_on(Interp *in, Invocation call, const Value *receivers)
{
    const Value *result = NULL;
    size_t plain = 0;
    bool changes = false;
    call.changes_receiver = &changes;
    call.receivers = receivers;
    VALUE_EACH (receiver, receivers) {
        call.self = receiver;
        bool is_plain = !receiver->trace && receiver->kind == VALUE_TEXT;
        if (is_plain && !hole_is_home(receiver->text) && ++plain > LIMIT_PLAIN_RECEIVERS)
            result = value_either(in->machine, result, value_unknown());
        else if (!object_of(receiver, OBJECT_NIL))
            result = value_either(in->machine, result, call_method(in, &call));
    }
    call.self = value_unknown();
    result = result ? result : call_method(in, &call);
    if (changes && call.callee && call.callee->a && call.callee->a->kind == NODE_NAME)
        bind_pattern(in, call.scope, call.callee->a, result, false);
    return result;
}

static bool is_super(const Node *node)
{
    node = node->kind == NODE_CALL ? node->a : node;
    return node->kind == NODE_NAME && str_is(node->text, "super");
}

/* What super(...), super.name(...) or super().name(...) calls; NULL for any other callee. */
static const Value *super_method(Interp *in, Scope *scope, const Node *callee)
{
    bool is_member = callee->kind == NODE_MEMBER;
    if (!scope->class || !is_super(is_member ? callee->a : callee))
        return NULL;
    Str name = is_member ? callee->text : constructor_name(scope);
    const Value *method = inherited_member(in, scope->class, name, scope_self(in, scope));
    return method ? method : unknown_called(in, name);
}

/* For the gates, which know calls that the copy rule has no use for, such as those that delete. */
static void announce(Interp *in, const Invocation *call, const Value *receiver)
{
    Effect effect = {EFFECT_CALL, .verb = verb_of(call), .target = in->cwd};
    if (receiver && value_alternative(receiver, 0)->kind == VALUE_TEXT)
        effect.source = as_text(in, receiver);
    for (size_t i = 0; i < call->arguments.len; i++)
        VEC_PUSH(in->arena, &effect.argv, as_text(in, call->arguments.items[i].value));
    effect.place = in->place;
    effect.remote = in->run->remote;
    machine_emit(in->machine, &effect);
}

const Value *evaluate_call(Interp *in, Scope *scope, const Node *node)
{
    const Node *callee = node->a;
    Invocation call = {.scope = scope, .callee = callee, .name = callee->text};
    const Value *target = super_method(in, scope, callee);
    bool has_receiver = !target && callee->kind == NODE_MEMBER;
    if (!target && callee->kind == NODE_NAME)
        target = scope_lookup(in, scope, callee->text);
    else if (!target)
        target = evaluate(in, scope, has_receiver ? callee->a : callee);
    call.arguments = evaluate_arguments(in, scope, node->b);
    guess_two_instances(in, &call);
    if (in->machine->watched && (node->flags & NODE_COMMAND))
        announce_cmdlet(in, &call);
    else if (in->machine->watched && !str_is(call.name, "&")) /* the shell tells of a program */
        announce(in, &call, has_receiver ? target : NULL);
    return has_receiver ? call_on(in, call, target) : call_value(in, target, &call);
}
