#include "scanner/input/bundle.h"

void bundle_add(Bundle *bundle, Str path, Str text, bool wanted)
{
    Arena *arena = &bundle->arena;
    Str *kept = NEW(arena, Str);
    *kept = str_copy(arena, text);
    path = str_copy(arena, path);
    map_put(arena, &bundle->texts, path, kept);
    if (wanted)
        VEC_PUSH(arena, &bundle->wanted, path);
    bundle->bytes += sizeof(MapEntry) + path.len + text.len;
}

static StrList list_bundle(Snapshot *snapshot, Arena *arena)
{
    const Map *texts = &((const Bundle *)snapshot)->texts;
    StrList paths = {0};
    for (size_t i = 0; i < texts->entries.len; i++)
        VEC_PUSH(arena, &paths, texts->entries.items[i].key);
    str_list_sort(&paths);
    return paths;
}

static bool read_bundle(Snapshot *snapshot, Arena *arena, Str path, Str *text, Error *error)
{
    (void)arena;
    const Str *kept = map_get(&((const Bundle *)snapshot)->texts, path);
    if (kept)
        *text = *kept;
    return kept || fail(error, "no such file");
}

void bundle_analyse(Bundle *bundle, Arena *arena, const Scan *scan, size_t jobs, Results *results)
{
    bundle->snapshot = (Snapshot){list_bundle, read_bundle};
    str_list_sort(&bundle->wanted);
    ProjectPlan plan = scan_plan(scan, &bundle->snapshot, EXTENT_WHOLE, bundle->wanted);
    plan.jobs = jobs;
    project_analyse(arena, &plan, results);
    bundle_release(bundle);
}

void bundle_release(Bundle *bundle)
{
    arena_release(&bundle->arena);
    *bundle = (Bundle){0};
}
