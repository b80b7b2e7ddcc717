#include "hooks/setup/projects.h"

#include <unistd.h>

#include "hooks/config/lock.h"
#include "hooks/gates/refusal_log.h"
#include "hooks/setup/entry.h"
#include "scanner/base/file.h"
#include "scanner/base/map.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"

static Str record_path(Arena *arena)
{
    return places_user_file(arena, USER_CONFIG, "projects.json");
}

/* A set. An agent may work below its project's top, so each folder comes with those above it. */
static Map candidates(Arena *arena)
{
    Error ignored;
    StrList known = {0};
    json_strings(arena,
                 json_get(json_read_file(arena, record_path(arena).ptr, &ignored), "folders"),
                 &known);
    VEC_PUSH(arena, &known, file_real_path(arena, "."));
    LogEntries log = {0};
    refusal_log_read(arena, &log, &ignored);
    for (size_t i = 0; i < log.len; i++)
        VEC_PUSH(arena, &known, json_string(json_get(log.items[i], "cwd")));

    Map folders = {0};
    for (size_t i = 0; i < known.len; i++) {
        Str folder = file_real_path(arena, str_c(arena, known.items[i]));
        while (folder.len > 1 && map_add(arena, &folders, folder))
            folder = path_dir(folder);
    }
    return folders;
}

SiteList projects_hooks(Arena *arena)
{
    SiteList found = {0};
    Map folders = candidates(arena);
    for (size_t i = 0; i < folders.entries.len; i++)
        for (Harness harness = 0; harness < HARNESS_COUNT; harness++) {
            Site site = site_of_project(arena, harness, folders.entries.items[i].key, false);
            Str text;
            Entry entry;
            Error ignored;
            if (entry_load(arena, &site, &text, &entry, &ignored) && entry.program.len &&
                !entry.for_team && !site_is_users(arena, &site))
                VEC_PUSH(arena, &found, site);
        }
    return found;
}

bool projects_record(Arena *arena, Error *error)
{
    SiteList hooks = projects_hooks(arena);
    if (hooks.len == 0) {
        unlink(record_path(arena).ptr);
        return true;
    }
    Json *record = json_new_object(arena);
    json_set_number(arena, record, "version", 1);
    Json *folders = json_set(arena, record, "folders", json_new_array(arena));
    for (size_t i = 0; i < hooks.len; i++)
        if (i == 0 || !str_eq(hooks.items[i].folder, hooks.items[i - 1].folder))
            json_append(folders, json_new_string(arena, hooks.items[i].folder));
    return lock_replace(arena, record_path(arena), json_print_indented(arena, record, S("  ")),
                        error);
}
