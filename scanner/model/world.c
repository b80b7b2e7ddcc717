/* Which store a path is, once links, variables and the names that the code gave are seen through.
 */
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/evidence.h"
#include "scanner/model/world_state.h"

enum { CONTEXT_BYTES_PER_STEP = 64 };

World *world_new(Machine *machine)
{
    return NEW(machine->arena, World);
}

static void add_alias(Machine *machine, Str folder, HoleKind kind, Str name)
{
    Str *hole = NEW(machine->arena, Str);
    *hole = hole_text(machine->arena, kind, name);
    map_put(machine->arena, &machine->world->aliases, path_clean(machine->arena, folder), hole);
}

static void learn_host(Machine *machine)
{
    const Host *host = machine->host;
    if (!host || machine->world->knows_host)
        return;
    machine->world->knows_host = true;
    for (size_t i = 0; i < host->environment.len; i++) {
        Str name;
        Str value = host->environment.items[i];
        if (str_next(&value, '=', &name) && value.len &&
            catalog_has_variable(machine->catalog, name))
            add_alias(machine, value, HOLE_VARIABLE, name);
    }
    if (host->home.len)
        add_alias(machine, host->home, HOLE_HOME, S(""));
}

/* An unknown takes the name that says most about it. */
static const Value *renamed(Machine *machine, const Value *value, Str name)
{
    Hole hole;
    if (value->kind != VALUE_TEXT || !hole_is_whole(value->text, &hole) ||
        hole.kind != HOLE_UNKNOWN || world_is_some_content(value))
        return value;
    Str better = hole.name.len ? locate_better_name(machine->catalog, hole.name, name) : name;
    if (better.ptr == hole.name.ptr)
        return value;
    return value_text(machine->arena, hole_text(machine->arena, HOLE_UNKNOWN, better),
                      value->trace);
}

/* A folder that is made a harness's home, by its variable or by a name such as codexHome, is one
 * whatever its path. */
const Value *world_name(Machine *machine, Str name, const Value *value)
{
    value = renamed(machine, value, name);
    bool is_variable = catalog_has_variable(machine->catalog, name);
    if (!is_variable && (machine->host || !evidence_names_a_home(machine->catalog, name)))
        return value;
    VALUE_EACH (folder, value) {
        bool is_somewhere = folder->kind == VALUE_TEXT && folder->text.len > 1 &&
                            !str_eq(folder->text, value_unknown()->text);
        if (is_somewhere && (is_variable || !value_is_unknown(folder)))
            add_alias(machine, folder->text, is_variable ? HOLE_VARIABLE : HOLE_UNKNOWN, name);
    }
    return value;
}

const Value *world_path(Machine *machine, const Value *cwd, const Value *path)
{
    if (!cwd && machine->host)
        cwd = value_text(machine->arena, machine->host->cwd, NULL);
    const Value *joined = NULL;
    VALUE_EACH (item, path) {
        bool may_be_absolute = item->kind != VALUE_TEXT || str_at(item->text, 0) == HOLE_OPEN ||
                               path_is_absolute(item->text);
        if (cwd && !may_be_absolute)
            item = value_join_path(machine, cwd, item);
        joined = value_either(machine, joined, item);
    }
    return value_map(machine->arena, joined, path_clean);
}

/* The value of the longest key that is `path` or one of its folders. */
static void *longest_prefix(const Map *map, Str path, Str *rest)
{
    for (size_t len = path.len; map->entries.len && len != NOT_FOUND && len > 0;) {
        Str prefix = str_slice(path, 0, len);
        void *value = map_get(map, prefix);
        if (value) {
            *rest = str_skip(path, len);
            return value;
        }
        len = str_find_last_byte(prefix, '/');
    }
    return NULL;
}

const Value *world_through_links(Machine *machine, const Value *path)
{
    for (int hop = 0; machine->world->has_links && hop < LIMIT_LINK_HOPS; hop++) {
        Str rest;
        const WorldFile *file = longest_prefix(&machine->world->files, path->text, &rest);
        if (!file || !file->link)
            break;
        path = value_text(machine->arena, str_concat(machine->arena, file->link->text, rest),
                          trace_join(machine->arena, file->link->trace, path->trace));
    }
    return path;
}

/* In a file, only a path that came from a store's name counts, which keeps the prefilter exact. */
const Value *world_follow(Machine *machine, const Value *path)
{
    const Value *followed = NULL;
    VALUE_EACH (item, path) {
        const Value *real = item->kind == VALUE_TEXT ? world_through_links(machine, item) : NULL;
        if (real && (machine->host || real->trace))
            followed = value_either(machine, followed, real);
    }
    return followed;
}

/* A file meets the same few paths again and again. What a live command finds is changed later. */
static LocationList locate_once(Machine *machine, Str path)
{
    if (machine->host)
        return locate_all_stores(machine->arena, machine->catalog, path);
    void **slot = map_slot(machine->arena, &machine->world->located, path);
    if (!*slot) {
        LocationList *found = NEW(machine->arena, LocationList);
        *found = locate_stores(machine->arena, machine->catalog, path);
        *slot = found;
    }
    return *(LocationList *)*slot;
}

bool world_leads_to_store(Machine *machine, Str text)
{
    static bool answers[] = {false, true};
    void **slot = map_slot(machine->arena, &machine->world->leading, text);
    if (!*slot)
        *slot = &answers[locate_leads_to_store(machine->arena, machine->catalog, text)];
    return *(bool *)*slot;
}

LocationList world_locate_aliased(Machine *machine, Str path)
{
    Arena *arena = machine->arena;
    LocationList found = locate_once(machine, path);
    Str rest;
    bool is_sure = found.len && !(found.items[0].weak && machine->host);
    const Str *alias = is_sure ? NULL : longest_prefix(&machine->world->aliases, path, &rest);
    LocationList known =
        alias ? locate_once(machine, str_concat(arena, *alias, rest)) : (LocationList){0};
    return known.len ? known : found;
}

/* Remembered, because the search reads the whole file. */
static LocationList locate_in_context(Machine *machine, Str path)
{
    if (!locate_is_file_name(machine->catalog, path_base(path)))
        return (LocationList){0};
    LocationList *found = map_get(&machine->world->in_context, path);
    if (!found) {
        const Store *store = machine_spend(machine, machine->subject.len / CONTEXT_BYTES_PER_STEP)
                                 ? evidence_from_context(machine->catalog, path, machine->subject)
                                 : NULL;
        found = NEW(machine->arena, LocationList);
        if (store)
            VEC_PUSH(machine->arena, found,
                     (Location){.store = store, .weak = true, .by_context = true});
        map_put(machine->arena, &machine->world->in_context, path, found);
    }
    return *found;
}

/* A folder above the home holds all that the home does. */
static LocationList locate_above_home(Machine *machine, Str folder)
{
    Str down;
    if (!path_within(machine->host->home, folder, &down))
        return (LocationList){0};
    LocationList found = world_locate_aliased(machine, machine->host->home);
    for (size_t i = 0; i < found.len; i++)
        found.items[i].rest = path_join(machine->arena, down, found.items[i].rest);
    return found;
}

static LocationList locate_on_host(Machine *machine, Str path)
{
    LocationList found = world_locate_aliased(machine, path);
    if (found.len)
        return found;
    Str real = file_real_path(machine->arena, str_c(machine->arena, path));
    found = real.len && !str_eq(real, path) ? world_locate_aliased(machine, real) : found;
    found = found.len ? found : locate_above_home(machine, path);
    found = found.len ? found : world_locate_in_any_case(machine, path);
    return found.len ? found : world_locate_by_detour(machine, real.len ? real : path);
}

/* A harness's own folder is taken to hold its store. Any other, such as ~/.config, holds only
 * the stores that this machine has; so does the home, once it is seen to have some. */
static LocationList without_absent(Machine *machine, Str folder, LocationList found)
{
    Str below_home = folder;
    path_within(folder, machine->host->home, &below_home);
    bool holds_home = path_within(machine->host->home, folder, NULL);
    bool is_own = !holds_home && (catalog_mentions(machine->catalog, below_home) ||
                                  map_get(&machine->world->aliases, folder));

    size_t kept = 0;
    for (size_t i = 0; i < found.len; i++) {
        Location at = found.items[i];
        Str spelled = str_slice(at.rest, 0, str_find_byte(at.rest, '*'));
        if (at.rest.len == 0 || (is_own && !at.weak && !at.rare) ||
            file_exists(path_join(machine->arena, folder, spelled).ptr))
            found.items[kept++] = at;
    }
    found.len = kept || !holds_home ? kept : found.len;
    return found;
}

/* For a folder that cannot be looked at. */
static LocationList without_rare(LocationList found)
{
    size_t kept = 0;
    for (size_t i = 0; i < found.len; i++)
        if (!found.items[i].rare)
            found.items[kept++] = found.items[i];
    found.len = kept;
    return found;
}

LocationList world_locate(Machine *machine, Str path)
{
    if (path.len > LIMIT_PATH)
        return (LocationList){0};
    learn_host(machine);
    path = world_through_links(machine, value_text(machine->arena, path, NULL))->text;
    if (machine->host && path_is_absolute(path) && !hole_in(path))
        return without_absent(machine, path, locate_on_host(machine, path));
    LocationList found = world_locate_aliased(machine, path);
    if (machine->host)
        return without_rare(found);
    return found.len ? found : locate_in_context(machine, path);
}

const Store *world_store_at(Machine *machine, const Value *path)
{
    VALUE_EACH (item, path) {
        LocationList found =
            item->kind == VALUE_TEXT ? world_locate(machine, item->text) : (LocationList){0};
        for (size_t i = 0; i < found.len; i++)
            if (found.items[i].rest.len == 0)
                return found.items[i].store;
    }
    return NULL;
}
