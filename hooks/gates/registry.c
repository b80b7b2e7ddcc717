#include "hooks/gates/registry.h"

#include <errno.h>

#include "hooks/config/lock.h"
#include "scanner/base/places.h"

bool registry_load(Arena *arena, Registry *registry, Error *error)
{
    *registry = (Registry){.path = places_user_file(arena, USER_CONFIG, "registry.json")};
    const char *path = registry->path.ptr;
    if (registry->path.len == 0)
        return fail(error, "cannot find the registry: neither HOME nor XDG_CONFIG_HOME is set");
    const Json *json = json_read_file(arena, path, error);
    if (!json)
        return errno == ENOENT;
    registry->exists = true;
    if (!declaration_check_keys(json, "version gates removed", error))
        return fail(error, "%s: %s", path, error->text);
    if (json_type(json_get(json, "gates")) != JSON_ARRAY)
        return fail(error, "%s: \"gates\" must be a list of declarations", path);
    if (!json_strings(arena, json_get(json, "removed"), &registry->removed))
        return fail(error, "%s: \"removed\" must be a list of names", path);
    JSON_EACH (entry, json_get(json, "gates")) {
        Declaration declaration;
        if (!declaration_read(arena, entry, path, &declaration, error))
            return false;
        registry_declare(arena, registry, declaration);
    }
    return true;
}

bool registry_save(Arena *arena, const Registry *registry, Error *error)
{
    Json *json = json_new_object(arena);
    json_set_number(arena, json, "version", 1);
    Json *gates = json_set(arena, json, "gates", json_new_array(arena));
    for (size_t i = 0; i < registry->declared.len; i++)
        json_append(gates, declaration_json(arena, &registry->declared.items[i]));
    Json *removed = json_new_array(arena);
    for (size_t i = 0; i < registry->removed.len; i++)
        if (!registry_find(registry, registry->removed.items[i]))
            json_append(removed, json_new_string(arena, registry->removed.items[i]));
    if (json_first(removed))
        json_set(arena, json, "removed", removed);
    return lock_replace(arena, registry->path, json_print_indented(arena, json, S("  ")), error);
}

bool registry_choose(Arena *arena, StrList names, Registry *registry, Error *error)
{
    if (names.len == 0) {
        if (!registry_load(arena, registry, error))
            return false;
        if (registry->exists)
            return true;
        if (!config_has_defaults())
            return fail(error,
                        "no gate is declared, as there is no %s; ask the user to run `tama "
                        "install`, or `tama uninstall --project` to remove a project's hook",
                        registry->path.ptr);
        for (size_t i = 0; gate_at(i); i++)
            VEC_PUSH(arena, &names, str_from(gate_at(i)->name));
    }
    *registry = (Registry){0};
    for (size_t i = 0; i < names.len; i++) {
        Declaration declaration;
        if (!declaration_builtin(arena, names.items[i], &declaration, error))
            return false;
        registry_declare(arena, registry, declaration);
    }
    return true;
}

const Declaration *registry_find(const Registry *registry, Str name)
{
    for (size_t i = 0; i < registry->declared.len; i++)
        if (str_is(name, registry->declared.items[i].gate->name))
            return &registry->declared.items[i];
    return NULL;
}

static void take_out(Registry *registry, Str name)
{
    const Declaration *found = registry_find(registry, name);
    if (!found)
        return;
    Declaration *items = registry->declared.items;
    registry->declared.len--;
    for (size_t at = (size_t)(found - items); at < registry->declared.len; at++)
        items[at] = items[at + 1];
}

void registry_declare(Arena *arena, Registry *registry, Declaration declaration)
{
    take_out(registry, str_from(declaration.gate->name));
    VEC_PUSH(arena, &registry->declared, declaration);
    Declaration *items = registry->declared.items;
    for (size_t at = registry->declared.len - 1; at && items[at - 1].cost > declaration.cost;
         at--) {
        items[at] = items[at - 1];
        items[at - 1] = declaration;
    }
}

void registry_remove(Arena *arena, Registry *registry, Str name)
{
    take_out(registry, name);
    if (!str_list_has(registry->removed, name))
        VEC_PUSH(arena, &registry->removed, name);
}
