#include "hooks/git/repository.h"

#include <sys/stat.h>
#include <unistd.h>

#include "hooks/git/ask.h"
#include "hooks/git/script.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"

/* A merge without conflicts runs only the second. */
const char *const hook_names[HOOK_COUNT] = {"pre-commit", "pre-merge-commit"};

HookFile repository_file(const Repository *r, const char *name, const char *suffix)
{
    HookFile file = {.path = str_format(r->arena, "%s/%s%s", r->folder.ptr, name, suffix)};
    struct stat status;
    Error error;
    file.exists = lstat(file.path.ptr, &status) == 0;
    file.is_link = file.exists && S_ISLNK(status.st_mode);
    file.runs = access(file.path.ptr, X_OK) == 0;
    if (file.exists)
        file_read(r->arena, file.path.ptr, LIMIT_SETTINGS, &file.text, &error);
    return file;
}

/* Whether each hook that exists is a shell script that runs for that hook alone, and is not ours.
 */
static bool has_plain_scripts(const Repository *r)
{
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        HookFile file = repository_file(r, hook_names[i], "");
        if (file.exists && (file.is_link || !file.runs || !str_starts(file.text, S("#!")) ||
                            !manager_is_shell(file.text) || script_is_ours(file.text) ||
                            manager_is_framework(file.text)))
            return false;
    }
    return true;
}

bool repository_open(Arena *arena, bool dry_run, Repository *r, Error *error)
{
    *r = (Repository){arena, .dry_run = dry_run, .report = {.arena = arena}};
    if (!ASK_GIT(arena, NULL, &r->folder, error, "rev-parse", "--path-format=absolute",
                 "--git-path", "hooks"))
        return fail(error, "cannot find git's hooks: %s", error->text);
    if (!path_is_absolute(r->folder))
        return fail(error, "the git hook needs git 2.31 or newer");
    Error if_bare;
    ASK_GIT(arena, NULL, &r->top, &if_bare, "rev-parse", "--show-toplevel");
    r->manager = manager_find(arena, r->top, r->folder);
    if (r->manager.kind == MANAGER_NONE && has_plain_scripts(r))
        r->manager = manager_of_project(arena, r->top, r->folder);
    return true;
}

Hook repository_hook(const Repository *r, const char *name)
{
    Hook hook = {name, repository_file(r, name, ""), .kept = repository_file(r, name, KEPT_SUFFIX)};
    hook.file =
        manager_is_framework(hook.entry.text) ? repository_file(r, name, ".legacy") : hook.entry;
    hook.ours = script_is_ours(hook.file.text);
    hook.managed = !hook.ours && manager_runs(&r->manager, hook.entry.text);
    return hook;
}
