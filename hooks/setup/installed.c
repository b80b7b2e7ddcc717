#include "hooks/setup/installed.h"

#include <stdlib.h>

#include "hooks/setup/entry.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

static void add_if_hooked(Arena *arena, Site site, SiteList *found)
{
    Str text;
    Entry entry;
    Error ignored;
    if (!entry_load(arena, &site, &text, &entry, &ignored) || entry.program.len == 0 ||
        (site.in_project && site_is_users(arena, &site)))
        return;
    site.for_team = entry.for_team;
    VEC_PUSH(arena, found, site);
}

SiteList installed_in_projects(Arena *arena, Harness harness, Str folder)
{
    SiteList found = {0};
    for (folder = file_real_path(arena, str_c(arena, folder)); folder.len > 1;
         folder = path_dir(folder)) {
        Site own = site_of_project(arena, harness, folder, false);
        Site teams = site_of_project(arena, harness, folder, true);
        add_if_hooked(arena, own, &found);
        if (!str_eq(teams.path, own.path))
            add_if_hooked(arena, teams, &found);
    }
    return found;
}

size_t installed_count(Arena *arena, Harness harness, Str folder)
{
    SiteList found = installed_in_projects(arena, harness, folder);
    SiteList users = sites_of_user(arena, harness);
    for (size_t i = 0; i < users.len; i++)
        add_if_hooked(arena, users.items[i], &found);
    if (harness != HARNESS_COPILOT)
        return found.len;
    return found.len + installed_in_projects(arena, HARNESS_CLAUDE, folder).len;
}

bool installed_anywhere(Arena *arena)
{
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++)
        if (installed_count(arena, harness, S(".")))
            return true;
    return false;
}

bool installed_for_team(Arena *arena)
{
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++) {
        SiteList sites = installed_in_projects(arena, harness, S("."));
        for (size_t i = 0; i < sites.len; i++)
            if (sites.items[i].for_team)
                return true;
    }
    return false;
}

bool installed_gates(Arena *arena, Registry *registry, Error *error)
{
    if (!registry_load(arena, registry, error))
        return false;
    if (registry->exists || !installed_for_team(arena))
        return true;
    Str path = registry->path;
    setenv(DEFAULTS_VARIABLE, "1", true);
    bool ok = registry_choose(arena, (StrList){0}, registry, error);
    registry->path = path;
    return ok;
}
