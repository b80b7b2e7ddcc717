#include "hooks/setup/installed.h"

#include "hooks/setup/entry.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

static bool has_hook(Arena *arena, const Site *site)
{
    Str text;
    Entry entry;
    Error ignored;
    return entry_load(arena, site, &text, &entry, &ignored) && entry.program.len;
}

/* In the folder and those above it, since an agent may work below its project's top. */
static size_t count_in_projects(Arena *arena, Harness harness, Str folder)
{
    size_t count = 0;
    for (; folder.len > 1; folder = path_dir(folder)) {
        Site own = site_of_project(arena, harness, folder, false);
        Site teams = site_of_project(arena, harness, folder, true);
        count += has_hook(arena, &own) && !site_is_users(arena, &own);
        count += !str_eq(teams.path, own.path) && has_hook(arena, &teams) &&
                 !site_is_users(arena, &teams);
    }
    return count;
}

size_t installed_count(Arena *arena, Harness harness, Str folder)
{
    SiteList users = sites_of_user(arena, harness);
    folder = file_real_path(arena, str_c(arena, folder));
    size_t count = count_in_projects(arena, harness, folder);
    for (size_t i = 0; i < users.len; i++)
        count += has_hook(arena, &users.items[i]);
    if (harness == HARNESS_COPILOT)
        count += count_in_projects(arena, HARNESS_CLAUDE, folder);
    return count;
}

bool installed_anywhere(Arena *arena)
{
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++)
        if (installed_count(arena, harness, S(".")))
            return true;
    return false;
}
