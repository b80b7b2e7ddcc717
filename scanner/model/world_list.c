/* The names in a folder, and the paths that a pattern matches. */
#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/world.h"

static void add_entry(Machine *machine, WorldEntries *entries, Map *seen, const Value *folder,
                      Str name, bool is_folder)
{
    Str path = path_join(machine->arena, folder->text, name);
    if (machine_spend(machine, 1) && map_add(machine->arena, seen, path))
        VEC_PUSH(machine->arena, entries,
                 (WorldEntry){value_text(machine->arena, path, folder->trace), is_folder});
}

WorldEntries world_list(Machine *machine, const Value *folder)
{
    Arena *arena = machine->arena;
    WorldEntries entries = {0};
    Map seen = {0};
    VALUE_EACH (item, folder) {
        if (item->kind != VALUE_TEXT)
            continue;
        Str clean = path_clean(arena, item->text);
        LocationList found = world_locate(machine, clean);
        for (size_t i = 0; i < found.len; i++) {
            Str name;
            Str rest = found.items[i].rest;
            if (str_next(&rest, '/', &name))
                add_entry(machine, &entries, &seen, item,
                          str_replace(arena, name, S("*"), value_unknown()->text), rest.len > 0);
        }
        if (!machine->host || !path_is_absolute(clean) || hole_in(clean))
            continue;
        StrList names = file_list(arena, clean.ptr);
        for (size_t i = 0; i < names.len; i++)
            add_entry(machine, &entries, &seen, item, names.items[i],
                      file_is_folder(path_join(arena, clean, names.items[i]).ptr));
    }
    return entries;
}

typedef struct {
    Machine *machine;
    const Value *cwd;
    const Step *trace;
    unsigned flags;
    ValueList matches;
} Globbing;

static Str without_backslashes(Arena *arena, Str pattern)
{
    Buf out = {.arena = arena};
    for (size_t i = 0; i < pattern.len; i++) {
        i += pattern.ptr[i] == '\\' && i + 1 < pattern.len;
        buf_add_byte(&out, pattern.ptr[i]);
    }
    return buf_str(&out);
}

static bool is_known_path(Machine *machine, const Value *path)
{
    VALUE_EACH (item, path)
        if (world_locate(machine, item->text).len ||
            (machine->host && file_exists(str_c(machine->arena, item->text))))
            return true;
    return false;
}

/* A folder is not taken to hold a store's rare files, unless a pattern asks for them and for none
 * of its usual ones, as opencode.db* does. */
static WorldEntries rare_matches(Globbing *g, const Value *folder, Str part)
{
    Machine *machine = g->machine;
    WorldEntries entries = {0};
    Map seen = {0};
    bool is_broad = machine->host || str_contains(part, S("(")) || str_contains(part, S("["));
    VALUE_EACH (item, is_broad || !folder->trace ? NULL : folder) {
        LocationList found = locate_all_stores(machine->arena, machine->catalog, item->text);
        for (size_t i = 0; i < found.len; i++) {
            Str name;
            Str rest = found.items[i].rest;
            if (!str_next(&rest, '/', &name) || !glob_match(part, name, g->flags))
                continue;
            if (!found.items[i].rare)
                return (WorldEntries){0};
            add_entry(machine, &entries, &seen, item, name, rest.len > 0);
        }
    }
    return entries;
}

/* `spelled` has matched so far; `pattern` is what is left. */
static void glob_from(Globbing *g, Str spelled, Str pattern, int depth)
{
    Machine *machine = g->machine;
    Arena *arena = machine->arena;
    Str part = S("");
    Str rest = pattern;
    bool literal_tail = false;
    while (str_next(&rest, '/', &part) && !glob_has_wildcard(part, g->flags)) {
        spelled = path_join(arena, spelled, without_backslashes(arena, part));
        pattern = rest;
        literal_tail = true;
    }
    const Value *here = value_text(arena, spelled, g->trace);
    const Value *folder = world_path(machine, g->cwd, here);
    if (pattern.len == 0) {
        if (!literal_tail || is_known_path(machine, folder))
            VEC_PUSH(arena, &g->matches, value_traced(arena, here, folder->trace));
        return;
    }
    bool descends = str_is(part, "**");
    if (descends)
        glob_from(g, spelled, rest.len ? rest : S("*"), depth);
    WorldEntries entries = rare_matches(g, folder, part);
    if (!entries.len && depth < LIMIT_GLOB_DEPTH)
        entries = world_list(machine, folder);
    for (size_t i = 0; i < entries.len; i++) {
        Str name = path_base(entries.items[i].path->text);
        bool needs_folder = descends || rest.len;
        if ((entries.items[i].is_folder || !needs_folder) && glob_match(part, name, g->flags))
            glob_from(g, path_join(arena, spelled, name), descends ? pattern : rest, depth + 1);
    }
}

ValueList world_glob(Machine *machine, const Value *cwd, const Value *pattern, unsigned flags)
{
    Globbing g = {.machine = machine, .cwd = cwd, .trace = pattern->trace, .flags = flags};
    glob_from(&g, path_is_absolute(pattern->text) ? S("/") : S(""), pattern->text, 0);
    return g.matches;
}
