#include "hooks/setup/install.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hooks/setup/entry.h"
#include "hooks/setup/obstacles.h"
#include "hooks/setup/uncommitted.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/report/show.h"

static void say(Arena *arena, const Site *site, const char *what)
{
    printf("%s: %s %s\n", harness_name(site->harness), what, site_show(arena, site->path));
}

/* A rename could replace a file that its owner has made read-only. */
static bool may_change(const Site *site, Error *error)
{
    return access(site->path.ptr, W_OK) == 0 || errno == ENOENT ||
           fail(error, "cannot write %s: %s", site->path.ptr, strerror(errno));
}

static void show_entry(Arena *arena, const Entry *entry)
{
    const Json *item = entry->group ? entry->group : entry->handler;
    if (!item)
        printf("  a module that runs %s hook on each tool call\n",
               show_text(arena, entry->program).ptr);
    Str text = item ? json_print_indented(arena, item, S("  ")) : S("");
    for (Str line; str_next(&text, '\n', &line);)
        printf("  %s\n", show_text(arena, line).ptr);
}

static bool may_go_in_project(Arena *arena, const Site *site, Error *error)
{
    if (site->for_team)
        return !site_is_users(arena, site) ||
               fail(error, "%s is your own file, not a project's", site->path.ptr);
    return !site->in_project || !uncommitted_is_tracked(arena, site->folder, site->path) ||
           fail(error,
                "%s is committed, and a hook there would block teammates who have no tama; "
                "run `tama install %s` with --team, or without --project",
                site->path.ptr, harness_id(site->harness));
}

static bool read_site(Arena *arena, const Site *site, bool dry_run, Str *text, Entry *entry,
                      Error *error)
{
    if (!dry_run)
        file_remove_drafts(arena, site->path.ptr);
    return entry_load(arena, site, text, entry, error) ||
           fail(error, "%s; it is left as it was", error->text);
}

static bool save(Arena *arena, const Site *site, Str text, Error *error)
{
    if (site->for_team)
        return uncommitted_include(arena, site->folder, site->path, error) &&
               file_replace(arena, site->path.ptr, text, 0644, error);
    return (!site->in_project || uncommitted_exclude(arena, site->folder, site->path, error)) &&
           file_replace(arena, site->path.ptr, text, 0600, error);
}

bool install_hook(Arena *arena, const Site *site, bool dry_run, Error *error)
{
    Str before;
    Entry old, new;
    if (!read_site(arena, site, dry_run, &before, &old, error))
        return false;
    if (site->in_project && old.for_team && !site->for_team) {
        say(arena, site, "the team's hook is already in");
        return true;
    }
    Str after = before, program = site->for_team ? S("tama") : site_program(arena);
    if (!may_go_in_project(arena, site, error) || !entry_add(arena, site, program, &after, error) ||
        !entry_find(arena, site, after, &new, error))
        return false;

    bool updates = old.program.len;
    if (str_eq(before, after)) {
        say(arena, site, "the hook is already in");
    } else if (!may_change(site, error)) {
        return false;
    } else if (dry_run) {
        say(arena, site, updates ? "would update the hook in" : "would add the hook to");
        show_entry(arena, &new);
    } else {
        if (!save(arena, site, after, error))
            return false;
        say(arena, site, updates ? "updated the hook in" : "added the hook to");
    }
    StrList obstacles = obstacles_find(arena, site, &new);
    for (size_t i = 0; i < obstacles.len; i++)
        printf("  Not guarded yet: %s.\n", obstacles.items[i].ptr);
    return true;
}

/* A link is the user's own doing, so the file behind it is emptied instead. */
static bool remove_file(Arena *arena, const Site *site, Error *error)
{
    struct stat status;
    if (lstat(site->path.ptr, &status) == 0 && S_ISLNK(status.st_mode) && !site->form->bridge)
        return file_replace(arena, site->path.ptr, str_from(site->form->blank), 0600, error);
    if (unlink(site->path.ptr) != 0)
        return fail(error, "cannot remove %s: %s", site->path.ptr, strerror(errno));
    Str folder = path_dir(site->path);
    while (folder.len > site->folder.len && rmdir(str_c(arena, folder)) == 0)
        folder = path_dir(folder);
    return true;
}

static bool save_rest(Arena *arena, const Site *site, Str text, Error *error)
{
    return text.len ? file_replace(arena, site->path.ptr, text, 0600, error)
                    : remove_file(arena, site, error);
}

bool uninstall_hook(Arena *arena, const Site *site, bool dry_run, bool *found, Error *error)
{
    Str text;
    Entry old;
    if (!read_site(arena, site, dry_run, &text, &old, error))
        return false;
    if (old.program.len == 0 || (site->in_project && old.for_team != site->for_team))
        return true;
    *found = true;
    if (!entry_remove(arena, site, &text, error) || !may_change(site, error))
        return false;
    if (!dry_run && !save_rest(arena, site, text, error))
        return false;
    say(arena, site, dry_run ? "would remove the hook from" : "removed the hook from");
    if (site->harness == HARNESS_CODEX && json_next(old.group))
        puts("  Codex approves hooks by position: run /hooks in it to approve those that came "
             "after.");
    return dry_run || !site->in_project ||
           uncommitted_include(arena, site->folder, site->path, error);
}
