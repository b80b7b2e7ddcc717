/* The other names that this machine's disk gives to a store. Only a live command asks. */
#include <sys/stat.h>

#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/world_state.h"

static mode_t type_of(Arena *arena, Str path)
{
    struct stat status;
    return lstat(str_c(arena, path), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static void add_detour(Machine *machine, Str usual)
{
    Str real = file_real_path(machine->arena, str_c(machine->arena, usual));
    if (real.len)
        VEC_PUSH(machine->arena, &machine->world->detours, (Detour){usual, real});
}

/* Looks at each folder on the way from the home to a store's file, until one is missing. */
static void find_links_towards(Machine *machine, Str file, Map *exists)
{
    for (Str rest = file, name; str_next(&rest, '/', &name) && name.ptr[0] != '*';) {
        Str below = str_slice(file, 0, (size_t)(name.ptr - file.ptr) + name.len);
        if (map_add(machine->arena, exists, below)) {
            Str path = path_join(machine->arena, machine->host->home, below);
            mode_t type = type_of(machine->arena, path);
            map_put(machine->arena, exists, below, type ? exists : NULL);
            if (S_ISLNK(type))
                add_detour(machine, path);
        }
        if (!map_get(exists, below))
            return;
    }
}

static void learn_detours(Machine *machine)
{
    World *world = machine->world;
    if (world->knows_detours)
        return;
    world->knows_detours = true;
    /* The home, and the folders that variables have moved a store to. */
    for (size_t i = 0; i < world->aliases.entries.len; i++)
        add_detour(machine, world->aliases.entries.items[i].key);
    Map exists = {0};
    for (size_t i = 0; i < machine->catalog->stores.len && machine->host->home.len; i++) {
        StrList paths = machine->catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            find_links_towards(machine, paths.items[j], &exists);
    }
}

/* Most files that a command reads are ruled out by their extension, with no look at the disk. */
static bool may_hold_a_store(const Machine *machine, Str path)
{
    Str extension = path_extension(path);
    for (size_t i = 0; i < machine->catalog->stores.len; i++) {
        StrList paths = machine->catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            if (!extension.len || str_eq(extension, path_extension(paths.items[j])))
                return true;
    }
    return file_is_folder(str_c(machine->arena, path));
}

void world_only_show(Machine *machine, bool only_shows)
{
    machine->world->only_shows = only_shows;
}

LocationList world_locate_by_detour(Machine *machine, Str real)
{
    Arena *arena = machine->arena;
    LocationList all = {0};
    if (machine->world->only_shows || !may_hold_a_store(machine, real))
        return all;
    learn_detours(machine);
    for (size_t i = 0; i < machine->world->detours.len; i++) {
        Detour detour = machine->world->detours.items[i];
        Str below = S("");
        Str down = S("");
        bool is_below =
            !str_eq(detour.real, detour.usual) && path_within(real, detour.real, &below);
        if (!is_below && !path_within(detour.real, real, &down))
            continue;
        LocationList found = world_locate_aliased(
            machine, below.len ? path_join(arena, detour.usual, below) : detour.usual);
        for (size_t j = 0; j < found.len; j++) {
            Location at = found.items[j];
            at.rest = at.rest.len ? path_join(arena, down, at.rest) : down;
            VEC_PUSH(arena, &all, at);
        }
    }
    return all;
}

static bool is_same_file(Arena *arena, Str a, Str b)
{
    struct stat left;
    struct stat right;
    return stat(str_c(arena, a), &left) == 0 && stat(str_c(arena, b), &right) == 0 &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

/* Whether the disk finds this folder with the case of its last letter changed too. */
static bool ignores_case(Arena *arena, Str folder)
{
    char last = str_at(folder, folder.len - 1);
    if (!is_lower(last))
        return false;
    Str other = str_format(arena, "%.*s%c", (int)folder.len - 1, folder.ptr, last - 'a' + 'A');
    return is_same_file(arena, folder, other);
}

LocationList world_locate_in_any_case(Machine *machine, Str path)
{
    Arena *arena = machine->arena;
    Str home = machine->host->home;
    Str below = str_skip(path, home.len + 1);
    Str lower = str_lower(arena, below);
    Str folded = path_join(arena, home, lower);
    if (str_at(path, home.len) != '/' || !str_eq_nocase(str_slice(path, 0, home.len), home) ||
        str_eq(folded, path) || !catalog_mentions(machine->catalog, lower))
        return (LocationList){0};
    Str top = path_join(arena, home, str_slice(lower, 0, str_find_byte(lower, '/')));
    return ignores_case(arena, top) ? world_locate_aliased(machine, folded) : (LocationList){0};
}

/* Breadth first, so that the limit leaves out what lies deepest. */
void world_links_on_disk(Machine *machine, Str folder, ValueList *links)
{
    Arena *arena = machine->arena;
    StrList folders = {0};
    size_t names_left = LIMIT_LINK_SEARCH;
    VEC_PUSH(arena, &folders, folder);
    for (size_t i = 0; i < folders.len && names_left; i++) {
        StrList names = file_list(arena, str_c(arena, folders.items[i]));
        for (size_t j = 0; j < names.len && names_left; j++, names_left--) {
            Str path = path_join(arena, folders.items[i], names.items[j]);
            mode_t type = type_of(arena, path);
            if (S_ISDIR(type))
                VEC_PUSH(arena, &folders, path);
            else if (S_ISLNK(type) && world_locate(machine, path).len)
                VEC_PUSH(arena, links, value_text(arena, path, NULL));
        }
    }
}
