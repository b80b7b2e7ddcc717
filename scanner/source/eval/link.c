/* Names and fields that cross functions and files. See linker.h. */
#include "scanner/source/eval/link.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/scope.h"

/* The guess "field-by-name": a field called authPath or codexHome holds the same store in any
 * object, while one called `path` or `auth` does so only in its own class. */
static bool is_named_for_a_store(const Catalog *catalog, Str name)
{
    bool has_word = evidence_says(catalog, name, WORDS_STORE);
    for (size_t i = 0; i < catalog->stores.len && !has_word; i++)
        has_word = name_has_any_word(name, catalog->stores.items[i]->words);
    return has_word && name_is_compound(name);
}

static Str field_key(Interp *in, Str class_name, Str name)
{
    return class_name.len ? str_concat(in->arena, str_concat(in->arena, class_name, S(".")), name)
                          : name;
}

const Value *known_field(Interp *in, Str class_name, Str name)
{
    if (!map_get(&in->field_names, name) && !is_lead(in, name))
        return NULL;
    Str key = field_key(in, class_name, name);
    const Value *known = map_get(&in->fields, key);
    /* Copied, since other threads read the linker's values and relevance_of() writes to ours. */
    VALUE_EACH (path, in->linker ? in->linker->field(in->linker, key) : NULL)
        known = value_either(in->machine, known, value_text(in->arena, path->text, path->trace));
    return known;
}

/* Only paths: a store's bytes belong to the one evaluation that read them. */
static const Value *store_paths_in(Interp *in, const Value *value)
{
    const Value *paths = NULL;
    VALUE_EACH (item, value)
        if (item->kind == VALUE_TEXT && !world_holds_bytes(item->text) &&
            str_find_byte(item->text, ' ') == NOT_FOUND &&
            relevance_of(in->machine, item) == RELEVANCE_STORE)
            paths = value_either(in->machine, paths, item);
    return paths;
}

void remember_field(Interp *in, Str key, Str name, const Value *value)
{
    void **slot = map_slot(in->arena, &in->fields, key);
    *slot = (void *)value_either(in->machine, *slot, value);
    map_add(in->arena, &in->field_names, name);
}

void learn_field(Interp *in, Str class_name, Str name, const Value *value)
{
    const Value *paths = value->trace && name.len ? store_paths_in(in, value) : NULL;
    if (!paths || (in->place.source->tests && place_is_test(in->place)))
        return;
    if (class_name.len)
        remember_field(in, field_key(in, class_name, name), name, paths);
    if (is_named_for_a_store(in->machine->catalog, name))
        remember_field(in, name, name, paths);
}

static StrList find_files(Interp *in, const Scope *from, Seek seek, Str module, Str name)
{
    return in->linker ? in->linker->find(in->linker, from->module->tree->source, seek, module, name)
                      : (StrList){0};
}

/* NULL if the file cannot be read. Leads are few, and are followed whatever the limit. */
static Module *open_module(Interp *in, Str path, Str name)
{
    if (in->modules.len >= LIMIT_MODULES && !is_lead(in, name)) {
        machine_lose(in->machine, LOSS_LINKING, NULL, in->place);
        return NULL;
    }
    const Tree *tree = in->linker->open(in->linker, path);
    bool lends = tree && (tree->source->text.len <= LIMIT_IMPORTED_FILE || is_lead(in, name));
    return lends ? module_of(in, tree) : NULL;
}

static const Value *exported(Interp *in, const Module *module, Str name)
{
    Binding *binding = module ? map_get(&module->scope->names, name) : NULL;
    const Value *value = binding ? binding_value(in, binding) : NULL;
    const Object *symbol = object_of(value, OBJECT_SYMBOL);
    if (symbol && symbol->symbol->is_free && symbol->symbol->name.len)
        return symbol_resolve(in, symbol->symbol);
    if (value || !module || str_is(name, "default"))
        return value;
    const Value *exports = exported(in, module, S("default")); /* module.exports = {...} */
    value = exports ? method_of(in, exports, name, false) : NULL;
    /* As a name that the module itself does not define, it is sought in all that it passes on. */
    const Object *free_name =
        value ? NULL : object_of(scope_lookup(in, module->scope, name), OBJECT_SYMBOL);
    return free_name ? symbol_resolve(in, free_name->symbol) : value;
}

static const Value *import_from(Interp *in, const Scope *from, Str module, Str name)
{
    StrList files = find_files(in, from, SEEK_IMPORT, module, name);
    const Value *value = NULL;
    for (size_t i = 0; i < files.len; i++)
        value = value_either(in->machine, value,
                             exported(in, open_module(in, files.items[i], name), name));
    return value;
}

/* The module that a symbol would be, if it is one: `paths` in paths.auth_file(). */
static Str module_named_by(Interp *in, const Symbol *symbol)
{
    Str outer = symbol->parent ? module_named_by(in, symbol->parent) : symbol->module;
    if (symbol->name.len == 0 || str_is(symbol->name, "default") || outer.len == 0)
        return outer.len ? outer : symbol->name;
    outer = str_ends(outer, S(".")) ? outer : str_concat(in->arena, outer, S("."));
    return str_concat(in->arena, outer, symbol->name);
}

static const Value *resolve_member(Interp *in, Symbol *symbol)
{
    const Value *member = NULL;
    VALUE_EACH (owner, symbol_resolve(in, symbol->parent)) {
        const Object *module = object_of(owner, OBJECT_SYMBOL); /* export * as paths from ... */
        member = value_either(
            in->machine, member,
            module && module->symbol->module.ptr
                ? import_from(in, module->symbol->scope, module->symbol->module, symbol->name)
                : method_of(in, owner, symbol->name, true));
    }
    if (member || symbol->parent->resolved ||
        (!symbol->parent->module.ptr && !dialect_in(symbol->scope)->paths_name_modules))
        return member;
    return import_from(in, symbol->scope, module_named_by(in, symbol->parent), symbol->name);
}

static const Value *resolve_name(Interp *in, const Symbol *symbol)
{
    if (symbol->module.ptr)
        return symbol->name.len ? import_from(in, symbol->scope, symbol->module, symbol->name)
                                : NULL;
    const Module *module = symbol->scope->module;
    const Value *value = NULL;
    for (size_t i = 0; i < module->wildcards.len && !value; i++)
        value = import_from(in, symbol->scope, module->wildcards.items[i]->text, symbol->name);
    if (value || !module->tree->dialect->shares_names)
        return value;
    return import_from(in, symbol->scope, S(""), symbol->name);
}

const Value *symbol_resolve(Interp *in, Symbol *symbol)
{
    size_t chain = 0;
    for (const Symbol *outer = symbol; outer && chain <= LIMIT_MEMBER_CHAIN; outer = outer->parent)
        chain++;
    if (!symbol->was_sought && symbol->is_free && in->linker && chain <= LIMIT_MEMBER_CHAIN) {
        symbol->was_sought = true;
        symbol->resolved = symbol->parent ? resolve_member(in, symbol) : resolve_name(in, symbol);
    }
    return symbol->resolved;
}

/* With no class's name, that of any class; with no receiver either, not of the one that asks. */
static const Value *method_in(Interp *in, const Module *module, const Scope *from, Str class_name,
                              Str name, const Value *self)
{
    const Map *names = &module->scope->names;
    const Value *methods = NULL;
    size_t left = class_name.len ? 1 : is_lead(in, name) ? SIZE_MAX : LIMIT_NAMESAKES;
    for (size_t i = 0; i < names->entries.len && left && machine_spend(in->machine, 1); i++) {
        const Binding *binding = names->entries.items[i].value;
        const Object *object = object_of(binding->value, OBJECT_CLASS);
        Class *class = object ? object->class : NULL;
        if (!class ||
            (class_name.len ? !str_eq(class->name, class_name) : !self && class == from->class) ||
            !map_get(&class->scope->names, name))
            continue;
        const Value *receiver = self || class_name.len ? self : typical_instance(in, class);
        methods = value_either(in->machine, methods, class_member(in, class, name, receiver));
        left--;
    }
    return methods;
}

const Value *local_method(Interp *in, Scope *from, Str name, const Value *self)
{
    return map_get(&from->module->methods, name)
               ? method_in(in, from->module, from, S(""), name, self)
               : NULL;
}

/* The guess "injected-by-name": deps.writeLogin() is the function of that name, if no class has
 * such a method. One word, such as `write`, says too little. */
static const Value *injected_function(const Module *module, Str name)
{
    const Binding *binding = name_is_compound(name) ? map_get(&module->scope->names, name) : NULL;
    return binding && object_of(binding->value, OBJECT_FUNCTION) ? binding->value : NULL;
}

/* With no class's name, any class will do: the method's own name is then all we have. */
const Value *foreign_method(Interp *in, Scope *from, Str class_name, Str name, const Value *self)
{
    const Value *method = class_name.len ? NULL : local_method(in, from, name, self);
    bool seeks = !method || is_lead(in, name);
    StrList files = seeks ? find_files(in, from, SEEK_METHOD, class_name, name) : (StrList){0};
    for (size_t i = 0; i < files.len; i++) {
        const Module *module = open_module(in, files.items[i], name);
        if (!module || module == from->module)
            continue;
        const Value *found = method_in(in, module, from, class_name, name, self);
        found = found || class_name.len || self ? found : injected_function(module, name);
        method = value_either(in->machine, method, found);
    }
    return method;
}

/* Offers the name if its value, or what that returns, leads to a store. */
static void offer(Interp *in, LeadKind kind, Str owner, Str name, const Value *value)
{
    VALUE_EACH (item, value) {
        const Object *function = object_of(item, OBJECT_FUNCTION);
        const Value *given = function ? value_either(in->machine, function->function->result,
                                                     function->function->handed_back)
                                      : item;
        if ((function && function->function->fills_store && function->function->node->a) ||
            relevance_of(in->machine, given) == RELEVANCE_STORE) {
            in->linker->offer(in->linker, (Lead){kind, owner, name, .value = given});
            return;
        }
    }
}

/* A lead that is imported under another name is a lead by that name too. */
static const Value *passed_on(Interp *in, Str name, const Value *value)
{
    const Object *import = object_of(value, OBJECT_SYMBOL);
    if (!import || str_eq(import->symbol->name, name) || !is_lead(in, import->symbol->name))
        return value;
    const Value *resolved = symbol_resolve(in, import->symbol);
    return resolved ? resolved : value;
}

static void offer_members(Interp *in, const Scope *scope, Str owner)
{
    for (size_t i = 0; i < scope->names.entries.len; i++) {
        MapEntry entry = scope->names.entries.items[i];
        Binding *binding = entry.value;
        const Value *value = passed_on(in, entry.key, binding_value(in, binding));
        const Object *class = object_of(value, OBJECT_CLASS);
        if (class && class->class->scope->parent == scope)
            offer_members(in, class->class->scope, entry.key);
        if (str_starts(entry.key, S("__")))
            continue;
        offer(in, owner.len ? LEAD_MEMBER : LEAD_NAME, owner, entry.key, value);
        /* module.exports = {a, b}, and records of getters */
        const Map *fields = value->kind == VALUE_RECORD ? &value->record->fields : NULL;
        for (size_t j = 0; fields && j < fields->entries.len; j++) {
            MapEntry field = fields->entries.items[j];
            if (str_is(entry.key, "default"))
                offer(in, LEAD_NAME, S(""), field.key, field.value);
            else if (object_of(field.value, OBJECT_FUNCTION))
                offer(in, LEAD_MEMBER, entry.key, field.key, field.value);
        }
    }
}

void offer_leads(Interp *in)
{
    offer_members(in, in->entry->scope, S(""));
    /* What a test puts in a field says nothing of what the field holds elsewhere. */
    if (in->entry->tree->source->is_test)
        return;
    for (size_t i = 0; i < in->fields.entries.len; i++) {
        MapEntry field = in->fields.entries.items[i];
        size_t dot = str_find_byte(field.key, '.');
        Str owner = dot == NOT_FOUND ? S("") : str_slice(field.key, 0, dot);
        in->linker->offer(in->linker, (Lead){LEAD_FIELD, owner, str_skip(field.key, dot + 1),
                                             .value = field.value});
    }
}
