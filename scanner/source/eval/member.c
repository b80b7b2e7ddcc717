/* Members and indexes of records, classes, lists, parsed bytes and unknowns. */
#include "scanner/source/eval/member.h"

#include "scanner/base/limits.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/call.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/follow.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/library/knowledge.h"

static Class *class_of(const Value *value)
{
    const void *type = value->kind == VALUE_RECORD ? value->record->type : NULL;
    return type == &tuple_type || type == &command_type ? NULL : (Class *)type;
}

const Value *typical_instance(Interp *in, Class *class)
{
    if (class->typical)
        return class->typical;
    class->typical = value_record(in->arena, class);
    VALUE_EACH (constructor, constructor_of(in, class, NULL))
        if (object_of(constructor, OBJECT_FUNCTION))
            summarise(in, object_of(constructor, OBJECT_FUNCTION)->function);
    return class->typical;
}

const Value *typed_unknown(Interp *in, Scope *scope, Str name, const Node *type)
{
    if (type && type->kind == NODE_LIST && type->a && !(type->flags & NODE_KEYS) &&
        type->a->kind != NODE_LIST) {
        ValueList items = {0};
        VEC_PUSH(in->arena, &items, typed_unknown(in, scope, name, type->a));
        return value_list(in->arena, items);
    }
    type = type && type->kind == NODE_LIST ? NULL : type;
    return symbol_new(in, (Symbol){.name = name, .type = type, .scope = scope});
}

static const Value *bound_to(Interp *in, const Value *member, const Value *self)
{
    const Value *bound = NULL;
    VALUE_EACH (item, member) {
        const Object *method = object_of(item, OBJECT_FUNCTION);
        if (method && self && !method->value)
            item = object_new(
                in, (Object){.kind = OBJECT_FUNCTION, .function = method->function, .value = self});
        bound = value_either(in->machine, bound, item);
    }
    return bound;
}

const Value *inherited_member(Interp *in, Class *class, Str name, const Value *self)
{
    const Value *member = NULL;
    for (size_t i = 0; i < class->bases.len && !member; i++) {
        const Value *base = evaluate(in, class->scope->parent, class->bases.items[i]);
        const Object *symbol = object_of(base, OBJECT_SYMBOL);
        if (symbol && is_lead(in, name))
            base = symbol_resolve(in, symbol->symbol);
        if (object_of(base, OBJECT_CLASS))
            member = class_member(in, object_of(base, OBJECT_CLASS)->class, name, self);
    }
    return member;
}

const Value *class_member(Interp *in, Class *class, Str name, const Value *self)
{
    const Value *member = NULL;
    if (class->typical && self != class->typical)
        member = map_get(&class->typical->record->fields, name);
    Binding *binding = map_get(&class->scope->names, name);
    if (binding && !member)
        member = bound_to(in, binding_value(in, binding), self);
    if (!member && !class->seeking) {
        class->seeking = true;
        member = inherited_member(in, class, name, self);
        class->seeking = false;
    }
    return value_either(in->machine, known_field(in, class->name, name), member);
}

/* Of a struct that Go's embeds: a field with no type but its name. */
static const Value *promoted_field(const Value *record, const Class *class, Str name)
{
    for (size_t i = 0; i < class->fields.len; i++) {
        const Node *field = class->fields.items[i];
        const Value *inner = field->c ? NULL : map_get(&record->record->fields, field->a->text);
        const Value *promoted =
            inner && inner->kind == VALUE_RECORD ? map_get(&inner->record->fields, name) : NULL;
        if (promoted)
            return promoted;
    }
    return NULL;
}

static const Value *field_of(Interp *in, const Value *record, Str name)
{
    const Value *field = map_get(&record->record->fields, name);
    Class *class = class_of(record);
    if (!class)
        return field;
    if (field)
        return record == class->typical
                   ? value_either(in->machine, known_field(in, class->name, name), field)
                   : field;
    field = class_member(in, class, name, record);
    if (!field && dialect_in(class->scope)->embeds_structs)
        field = promoted_field(record, class, name);
    return field || !is_lead(in, name)
               ? field
               : foreign_method(in, class->scope, class->name, name, record);
}

static const Value *read_one(Interp *in, const Value *value)
{
    const Object *symbol = object_of(value, OBJECT_SYMBOL);
    const Value *resolved = symbol && symbol->symbol->is_free && is_lead(in, symbol->symbol->name)
                                ? symbol_resolve(in, symbol->symbol)
                                : NULL;
    value = resolved ? resolved : value;
    const Object *getter = object_of(value, OBJECT_FUNCTION);
    return getter && (getter->function->node->flags & NODE_GETTER)
               ? call_function(in, getter->function, getter->value, (ArgumentList){0})
               : value;
}

const Value *read_through(Interp *in, const Value *value)
{
    if (value->kind != VALUE_CHOICE)
        return value->kind == VALUE_NATIVE ? read_one(in, value) : value;
    const Value *items[LIMIT_STORE_ALTERNATIVES];
    bool differs = false;
    for (size_t i = 0; i < value->choice.len; i++) {
        items[i] = read_one(in, value->choice.items[i]);
        differs |= items[i] != value->choice.items[i];
    }
    return differs ? value_any_of(in->machine, (ValueList){items, value->choice.len, 0}) : value;
}

/* The instance that an unknown of a declared type stands for. Another file is read for the type
 * only if `eager`. */
static const Value *instance_for(Interp *in, const Symbol *symbol, bool eager)
{
    if (!symbol->type)
        return NULL;
    /* Not in the symbol's own scope, where `config *config.Config` would name itself. */
    Scope *scope =
        str_is(symbol->type->text, "Self") ? symbol->scope : symbol->scope->module->scope;
    const Value *type = symbol->type->kind == NODE_NAME
                            ? scope_lookup(in, scope, symbol->type->text)
                            : evaluate(in, scope, symbol->type);
    if (eager && object_of(type, OBJECT_SYMBOL))
        type = symbol_resolve(in, object_of(type, OBJECT_SYMBOL)->symbol);
    return object_of(type, OBJECT_CLASS)
               ? typical_instance(in, object_of(type, OBJECT_CLASS)->class)
               : NULL;
}

Class *declared_class(Interp *in, const Value *value)
{
    const Object *symbol = object_of(value, OBJECT_SYMBOL);
    const Value *instance = symbol ? instance_for(in, symbol->symbol, false) : value;
    return instance ? class_of(instance) : NULL;
}

static const Value *declared_member(Interp *in, const Value *object, Str name, bool eager)
{
    if (object->kind == VALUE_RECORD)
        return bound_to(in, field_of(in, object, name), class_of(object) ? NULL : object);
    const Object *class = object_of(object, OBJECT_CLASS);
    /* A Rust struct with no fields is its own instance. */
    bool is_unit = class && dialect_in(class->class->scope)->unit_structs &&
                   !class->class->fields.len && class->class->bases.len;
    if (class)
        return class_member(in, class->class, name,
                            is_unit ? typical_instance(in, class->class) : NULL);
    Class *enumeration = object->kind == VALUE_TEXT ? map_get(&in->cases, object->text) : NULL;
    if (enumeration)
        return class_member(in, enumeration, name, object);
    const Object *symbol = object_of(object, OBJECT_SYMBOL);
    const Value *instance = symbol ? instance_for(in, symbol->symbol, eager) : NULL;
    return instance ? field_of(in, instance, name) : NULL;
}

const Value *method_of(Interp *in, const Value *object, Str name, bool eager)
{
    const Value *method = declared_member(in, object, name, eager);
    const Object *type = object_of(object, OBJECT_CLASS);
    Class *class = type ? type->class : class_of(object);
    if (method || !eager || !class)
        return method;
    return foreign_method(in, class->scope, class->name, name, type ? NULL : object);
}

/* An unknown such as s.config.paths, with the type that other files declare for it; or NULL. */
static const Value *with_foreign_type(Interp *in, const Value *value, unsigned depth)
{
    const Object *object = object_of(value, OBJECT_SYMBOL);
    const Symbol *symbol = object ? object->symbol : NULL;
    if (!symbol || symbol->type)
        return value;
    const Value *whole = symbol->whole && depth < LIMIT_MEMBER_CHAIN
                             ? with_foreign_type(in, symbol->whole, depth + 1)
                             : NULL;
    if (!whole || symbol->is_item)
        return whole && whole->kind == VALUE_LIST ? any_item(in, whole) : NULL;
    /* A file may hold a type's methods, and another its fields. */
    const Class *class = class_of(whole);
    const Object *elsewhere = class ? object_of(class->declared_elsewhere, OBJECT_SYMBOL) : NULL;
    const Object *type =
        elsewhere ? object_of(symbol_resolve(in, elsewhere->symbol), OBJECT_CLASS) : NULL;
    return declared_member(in, type ? typical_instance(in, type->class) : whole, symbol->name,
                           true);
}

static const Value *member_of_symbol(Interp *in, const Value *object, Str name)
{
    Symbol *symbol = object_of(object, OBJECT_SYMBOL)->symbol;
    const Object *typed =
        is_lead(in, name) ? object_of(with_foreign_type(in, object, 0), OBJECT_SYMBOL) : NULL;
    const Node *type = typed ? typed->symbol->type : symbol->type;
    const Value *field = type ? known_field(in, type->text, name) : NULL;
    /* What an import holds is for its own module to say, whatever its fields are called.
     * sys.argv alone is set from outside. */
    bool is_import = symbol->is_free && symbol->module.len && !str_is(name, "argv");
    field = field || is_import ? field : known_field(in, S(""), name);
    Symbol member = {.name = name,
                     .parent = symbol,
                     .whole = object,
                     .is_free = symbol->is_free,
                     .scope = symbol->scope};
    /* In opts.codex.dir, the owner's name says more than the field's. */
    if (evidence_says(in->machine->catalog, name, WORDS_HOME) || str_in(name, "path Path"))
        member.called = str_concat(in->arena, str_concat(in->arena, symbol->name, S("_")), name);
    return value_either(in->machine, field, symbol_new(in, member));
}

static const Value *member_of_one(Interp *in, Scope *scope, const Value *object, Str name)
{
    size_t index = 0;
    if (object->kind == VALUE_LIST && str_to_size(name, &index))
        return index < object->list->len ? object->list->items[index] : value_unknown();
    if (is_environment(in, object))
        return machine_variable(in->machine, name, in->place);
    const Value *member = declared_member(in, object, name, is_lead(in, name));
    /* A field that nothing is seen to set is as unknown as its owner. */
    if (object_of(object, OBJECT_SYMBOL) && member == nil_value())
        return member_of_symbol(in, object, name);
    if (member)
        return member;
    const Object *class = object_of(object, OBJECT_CLASS);
    if (class && class->class->declared_elsewhere)
        return member_of_one(in, scope, class->class->declared_elsewhere, name);
    member = object->kind == VALUE_TEXT ? world_field(in->machine, object, name) : NULL;
    member = member ? member : library_property(in, scope, object, name);
    if (!member && dialect_in(scope)->methods_as_properties)
        member =
            call_language_method(in, &(Invocation){.scope = scope, .name = name, .self = object});
    if (member)
        return member;
    if (object_of(object, OBJECT_SYMBOL))
        return member_of_symbol(in, object, name);
    return value_either(in->machine, known_field(in, S(""), name), guess_member(in, object, name));
}

const Value *member_of(Interp *in, Scope *scope, const Value *object, Str name)
{
    /* Ruby calls a method by naming it. */
    if (dialect_in(scope)->naming_calls && str_is(name, "new"))
        return call_value(in, object, &(Invocation){.scope = scope, .name = name});
    const Value *member = NULL;
    VALUE_EACH (item, object)
        if (!object_of(item, OBJECT_NIL) && machine_spend(in->machine, 1))
            member = value_either(in->machine, member, member_of_one(in, scope, item, name));
    return member ? read_through(in, member) : unknown_called(in, name);
}

static const Value *any_value(Interp *in, const Value *object)
{
    ValueList values = {0};
    for (size_t i = 0; i < value_part_count(object) && machine_spend(in->machine, 1); i++)
        VEC_PUSH(in->arena, &values, value_part(object, i));
    const Value *any = value_any_of(in->machine, values);
    /* In a table of flags, the key may well be absent. */
    return any && truth_of(any) == TRUTH_MAYBE ? any : value_unknown();
}

static const Value *index_one(Interp *in, Scope *scope, const Value *object, const Value *key)
{
    Str name;
    size_t index = 0;
    if (is_environment(in, object))
        return environment_variable(in, key);
    bool known = value_is_known(key, &name);
    if (known && object->kind == VALUE_LIST && object->list->len && str_is(name, "-1"))
        return object->list->items[object->list->len - 1];
    if (known && str_is(name, "0") && object->trace && value_is_known(object, NULL))
        return value_text(in->arena, str_slice(object->text, 0, 1), object->trace);
    if (known && !(object->kind == VALUE_LIST && !str_to_size(name, &index)))
        return member_of_one(in, scope, object, name);
    if (object->kind == VALUE_RECORD)
        return any_value(in, object);
    if (object->kind == VALUE_LIST || enumeration_of(object))
        return any_item(in, object);
    return object_of(object, OBJECT_CLASS) ? object : unknown_part(in, object, S(""));
}

const Value *index_of(Interp *in, Scope *scope, const Value *object, const Value *key)
{
    const Value *found = NULL;
    VALUE_EACH (item, object)
        VALUE_EACH (each_key, key)
            if (machine_spend(in->machine, 1))
                found = value_either(in->machine, found, index_one(in, scope, item, each_key));
    return found ? found : value_unknown();
}

/* Records are shared by the arms of a branch and by every caller, so a store only adds. */
void store_member(Interp *in, const Value *object, Str name, const Value *value)
{
    VALUE_EACH (item, object) {
        const Object *type = object_of(item, OBJECT_CLASS);
        const Object *symbol = object_of(item, OBJECT_SYMBOL);
        item = type ? typical_instance(in, type->class) : item;
        if (item->kind == VALUE_LIST &&
            (item->list->len == 0 || item->list->items[item->list->len - 1] != value))
            VEC_PUSH(in->arena, item->list, value);
        in->counts.handed += symbol && value->trace;
        if (symbol && !is_environment(in, item))
            learn_field(in, symbol->symbol->type ? symbol->symbol->type->text : S(""), name, value);
        if (item->kind != VALUE_RECORD)
            continue;
        void **slot = map_slot(in->arena, &item->record->fields, name);
        *slot = (void *)value_either(in->machine, without_nil(in, *slot), value);
        Class *class = class_of(item);
        learn_field(in, class ? class->name : S(""), name, value);
        if (class && class->typical && item != class->typical &&
            object_of(value, OBJECT_FUNCTION) && value->held)
            store_method(in, class, name, value);
    }
}

void store_method(Interp *in, Class *class, Str name, const Value *function)
{
    store_member(in, class->typical, name, function);
    bodies_note_method(in, name);
}
