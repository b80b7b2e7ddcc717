/* What a block defines before it runs: functions, classes and imports. A module's and a class's
 * own variables are noted too, to be evaluated when first used: most languages let them stand in
 * any order, and an imported module is never run whole. */
#include "scanner/source/eval/declare.h"

#include "scanner/base/limits.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/object.h"

const Value *function_value(Interp *in, Scope *scope, const Node *node)
{
    Function *function = NEW(in->arena, Function);
    *function = (Function){.node = node, .scope = scope};
    if (scope->module == in->entry && node->b)
        bodies_add(in, function);
    return object_new(in, (Object){.kind = OBJECT_FUNCTION, .function = function});
}

static bool is_enumeration(const Node *class)
{
    return (class->flags & NODE_ENUMERATES) || (class->a && str_ends(class->a->text, S("Enum")));
}

static void note_member(Interp *in, Class *class, const Node *member)
{
    if (member->kind == NODE_BIND && member->a->kind == NODE_NAME) {
        VEC_PUSH(in->arena, &class->fields, member);
        if (class->is_enumeration && member->b && member->b->kind == NODE_STRING)
            map_put(in->arena, &in->cases, member->b->text, class);
    } else if (member->kind == NODE_FUNCTION && member->b) {
        map_add(in->arena, &class->scope->module->methods, member->text);
    } else if (member->kind == NODE_BLOCK && (member->flags & NODE_DECLARES)) {
        NODE_EACH (part, member->a)
            note_member(in, class, part);
    } else if (member->kind == NODE_CALL && str_in(member->a->text, "include extend prepend")) {
        NODE_EACH (mixin, member->b)
            VEC_PUSH(in->arena, &class->bases, mixin);
    }
}

static Class *class_new(Interp *in, Scope *scope, Str name)
{
    Class *class = NEW(in->arena, Class);
    *class = (Class){.name = name, .scope = scope_new(in, scope, SCOPE_OF_CLASS)};
    class->scope->class = class;
    class->scope->self = NULL;
    if (!in->machine->frame || in->machine->frame->depth == 1)
        VEC_PUSH(in->arena, &scope->module->classes, class);
    return class;
}

/* A second impl, an extension or a reopened class adds to the first. */
const Value *class_value(Interp *in, Scope *scope, const Node *node)
{
    Binding *binding = node->text.len ? scope_binding(in, scope, node->text) : NULL;
    const Value *value = binding ? binding->value : NULL;
    if (!object_of(value, OBJECT_CLASS)) {
        Class *class = class_new(in, scope, node->text);
        class->declared_elsewhere = symbol_new(
            in, (Symbol){.name = node->text, .is_free = true, .scope = scope->module->scope});
        value = object_new(in, (Object){.kind = OBJECT_CLASS, .class = class});
    }
    if (binding)
        binding->value = value;
    /* A nested class is also known by its own name, as it is to code in other files. */
    if (binding && scope->kind == SCOPE_OF_CLASS &&
        !map_get(&scope->module->scope->names, node->text))
        scope_binding(in, scope->module->scope, node->text)->value = value;

    Class *class = object_of(value, OBJECT_CLASS)->class;
    if (node->flags & NODE_DECLARES)
        class->declared_elsewhere = NULL;
    NODE_EACH (base, node->a)
        VEC_PUSH(in->arena, &class->bases, base);
    class->is_enumeration |= is_enumeration(node);
    NODE_EACH (member, node->b)
        note_member(in, class, member);
    declare_all(in, class->scope, node->b);
    return value;
}

/* Rust's inline modules share their file's scope, so `use super::name` in one adds nothing. */
static bool imports_own_name(const Scope *scope, const Node *import)
{
    const Binding *own = map_get(&scope->names, import->b->text);
    return scope->module->tree->source->language == LANGUAGE_RUST &&
           str_is(import->text, "super") && own && (own->value || own->pending.len);
}

static void declare_import(Interp *in, Scope *scope, const Node *import)
{
    if (!import->b) {
        VEC_PUSH(in->arena, &scope->module->wildcards, import);
        return;
    }
    if (import->text.len == 0 && dialect_in(scope)->has_exports) { /* export {a as b} */
        if (import->a && !str_eq(import->a->text, import->b->text))
            VEC_PUSH(in->arena, &scope_binding(in, scope, import->b->text)->pending, import);
        return;
    }
    if (imports_own_name(scope, import))
        return;
    Symbol symbol = {
        .name = import->a ? import->a->text : S(""),
        .called = import->b->text,
        .module = str_skip(import->text, 0),
        .is_free = true,
        .scope = scope,
    };
    scope_binding(in, scope, import->b->text)->value = symbol_new(in, symbol);
}

Str exported_name(const Scope *scope, const Node *target)
{
    if (target->kind != NODE_MEMBER || !dialect_in(scope)->has_exports)
        return S("");
    if (str_is(target->text, "exports"))
        return S("default");
    return str_is(target->a->text, "exports") ? target->text : S("");
}

static void postpone(Interp *in, Scope *scope, const Node *pattern, const Node *bind, int depth)
{
    if (!pattern || depth > LIMIT_NESTING)
        return;
    Str name = pattern->kind == NODE_NAME ? pattern->text : exported_name(scope, pattern);
    if (name.len)
        VEC_PUSH(in->arena, &scope_binding(in, scope, name)->pending, bind);
    else if (pattern->kind == NODE_PAIR || pattern->kind == NODE_BIND)
        postpone(in, scope, pattern->kind == NODE_PAIR ? pattern->b : pattern->a, bind, depth + 1);
    else if (pattern->kind == NODE_LIST || pattern->kind == NODE_RECORD)
        NODE_EACH (part, pattern->a)
            postpone(in, scope, part, bind, depth + 1);
}

/* The class of `Name.prototype`. A function that is given one is a class's constructor. */
static Class *prototype_owner(Interp *in, Scope *scope, const Node *node)
{
    if (node->kind != NODE_MEMBER || !str_is(node->text, "prototype") ||
        !dialect_in(scope)->constructor)
        return NULL;
    Binding *binding = map_get(&scope->names, node->a->text);
    const Object *function = binding ? object_of(binding->value, OBJECT_FUNCTION) : NULL;
    if (function) {
        Class *class = class_new(in, scope, node->a->text);
        scope_binding(in, class->scope, constructor_name(scope))->value =
            function_value(in, class->scope, function->function->node);
        binding->value = object_new(in, (Object){.kind = OBJECT_CLASS, .class = class});
    }
    const Object *owner = binding ? object_of(binding->value, OBJECT_CLASS) : NULL;
    return owner ? owner->class : NULL;
}

static void declare_method(Interp *in, Class *class, Str name, const Node *node)
{
    if (!class || !node || node->kind != NODE_FUNCTION)
        return;
    scope_binding(in, class->scope, name)->value = function_value(in, class->scope, node);
    map_add(in->arena, &class->scope->module->methods, name);
}

/* Name.prototype.method = function ..., and Name.prototype = {method() ...} */
static void declare_prototype(Interp *in, Scope *scope, const Node *bind)
{
    if (bind->a->kind != NODE_MEMBER || !bind->b)
        return;
    declare_method(in, prototype_owner(in, scope, bind->a->a), bind->a->text, bind->b);
    Class *class = bind->b->kind == NODE_RECORD ? prototype_owner(in, scope, bind->a) : NULL;
    NODE_EACH (entry, class ? bind->b->a : NULL)
        declare_method(in, class, entry->text, entry->kind == NODE_PAIR ? entry->b : entry);
}

static void declare(Interp *in, Scope *scope, const Node *node, int guards)
{
    if (!node)
        return;
    bool is_lazy = scope->kind >= SCOPE_OF_CLASS;
    bool shares_scope = (node->flags & NODE_DECLARES) || !dialect_in(scope)->block_scopes;
    if (node->kind == NODE_FUNCTION && node->text.len && node->b) {
        /* Overloads, and one definition per platform, are alternatives. */
        Binding *binding = scope_binding(in, scope, node->text);
        const Value *others = is_lazy && binding->pending.len == 0 ? binding->value : NULL;
        binding->value = value_either(in->machine, others, function_value(in, scope, node));
    } else if (node->kind == NODE_CLASS) {
        class_value(in, scope, node);
    } else if (node->kind == NODE_IMPORT) {
        declare_import(in, scope, node);
    } else if (node->kind == NODE_BIND && is_lazy && node->text.len == 0) {
        postpone(in, scope, node->a, node, 0);
    } else if (node->kind == NODE_BLOCK &&
               ((node->flags & NODE_DECLARES) || (is_lazy && shares_scope && guards))) {
        NODE_EACH (statement, node->a)
            declare(in, scope, statement, guards);
    } else if ((node->kind == NODE_IF || node->kind == NODE_TRY) && is_lazy &&
               scope->module != in->entry && guards < LIMIT_NESTING) {
        declare(in, scope, node->kind == NODE_IF ? node->c : node->a, guards + 1);
        declare(in, scope, node->b, guards + 1);
    }
}

void declare_all(Interp *in, Scope *scope, const Node *statements)
{
    NODE_EACH (statement, statements)
        if (machine_spend(in->machine, 1))
            declare(in, scope, statement, 0);
    NODE_EACH (statement, statements)
        if (statement->kind == NODE_BIND)
            declare_prototype(in, scope, statement);
}

Module *module_of(Interp *in, const Tree *tree)
{
    for (size_t i = 0; i < in->modules.len; i++) {
        const Source *source = in->modules.items[i]->tree->source;
        if (str_eq(source->name, tree->source->name))
            return in->modules.items[i];
    }
    Module *module = NEW(in->arena, Module);
    *module = (Module){.tree = tree, .scope = NEW(in->arena, Scope)};
    *module->scope = (Scope){.kind = SCOPE_OF_MODULE, .module = module};
    VEC_PUSH(in->arena, &in->modules, module);
    if (!in->entry)
        in->entry = module;
    declare_all(in, module->scope, tree->statements);
    return module;
}
