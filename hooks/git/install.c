/* Each of the two hooks is guarded in one of three ways:
 *
 *   - where husky or lefthook runs it, or the project commits it, by a line in their own file;
 *   - where the pre-commit framework does, by our script as NAME.legacy, which that runs first;
 *   - otherwise by our script in its place. A hook that was there is kept, and runs first. */
#include "hooks/git/install.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "hooks/config/lock.h"
#include "hooks/git/ask.h"
#include "hooks/git/repository.h"
#include "hooks/git/script.h"
#include "hooks/setup/site.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

enum { EXECUTABLE = 0755 };

static bool move(Str from, Str to, Error *error)
{
    return rename(from.ptr, to.ptr) == 0 ||
           fail(error, "cannot rename %s to %s: %s", from.ptr, to.ptr, strerror(errno));
}

static bool remove_file(Str path, Error *error)
{
    return unlink(path.ptr) == 0 || fail(error, "cannot remove %s: %s", path.ptr, strerror(errno));
}

/* Version 0.1 displaced a manager's hook like any other. It goes back, unless the manager has
 * written a new one since. */
static bool give_back(Repository *r, Hook *hook, Error *error)
{
    bool displaced = script_is_ours(hook->entry.text);
    bool is_managers =
        manager_is_framework(hook->kept.text) || manager_runs(&r->manager, hook->kept.text);
    if (r->dry_run || !is_managers)
        return true;
    bool ok = true;
    if (displaced && hook->kept.exists)
        ok = move(hook->kept.path, hook->entry.path, error);
    else if (displaced)
        ok = remove_file(hook->entry.path, error);
    else if (hook->kept.exists && !r->manager.owns_folder) /* there, the user wrote it */
        ok = remove_file(hook->kept.path, error);
    *hook = repository_hook(r, hook->name);
    return ok;
}

/* The script is complete before anything moves, so a full disk changes nothing. */
static bool put_in_place(Arena *arena, const Hook *hook, Str script, Error *error)
{
    Str draft = str_concat(arena, hook->file.path, S(".tama-draft"));
    bool displaces = hook->file.exists && !hook->ours;
    file_remove_drafts(arena, draft.ptr);
    bool ok = file_replace(arena, draft.ptr, script, EXECUTABLE, error) &&
              (!displaces || move(hook->file.path, hook->kept.path, error)) &&
              move(draft, hook->file.path, error);
    if (!ok)
        unlink(draft.ptr);
    return ok;
}

static bool install_script(Repository *r, const Hook *hook, Error *error)
{
    const char *path = hook->file.path.ptr;
    Str script = script_for(r->arena, hook->name);
    if (str_eq(hook->file.text, script) && hook->file.runs) {
        buf_format(&r->report, "git: %s is already in place\n", path);
        return true;
    }
    if (!r->dry_run && !put_in_place(r->arena, hook, script, error))
        return false;
    buf_format(&r->report, "git: %s %s\n", r->dry_run ? "would write" : "wrote", path);
    if (hook->file.exists && !hook->ours)
        buf_format(&r->report, "git: the hook that was there %s first, and is kept as %s\n",
                   r->dry_run ? "would run" : "runs", hook->kept.path.ptr);
    const char *other = manager_other(hook->file.text);
    if (other)
        buf_format(&r->report,
                   "git: %s will write over it; add this command to its %s hook too:\n    %s\n",
                   other, hook->name, CHECK_LINE);
    return true;
}

/* Another program may have written its hook over ours. Only if it is the same as the one that we
 * kept can that be given up. */
static bool has_room(const Hook *hook, Error *error)
{
    if (hook->ours || hook->managed || !hook->file.exists || !hook->kept.exists ||
        (hook->file.text.len && str_eq(hook->file.text, hook->kept.text)))
        return true;
    return fail(error, "cannot keep both %s and %s; merge them, or remove one", hook->file.path.ptr,
                hook->kept.path.ptr);
}

static bool name_program(Repository *r, Error *error)
{
    return r->dry_run || r->manager.kind == MANAGER_NONE ||
           ASK_GIT(r->arena, NULL, NULL, error, "config", "--local", PROGRAM_SETTING,
                   str_c(r->arena, site_program(r->arena)));
}

/* Until a manager has written its own file for a hook, our script guards that one. */
static bool install(Repository *r, Error *error)
{
    if (file_exists(r->folder.ptr) && !file_is_folder(r->folder.ptr))
        return fail(error, "git's hooks are switched off, as core.hooksPath is %s", r->folder.ptr);
    Hook hooks[HOOK_COUNT];
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        hooks[i] = repository_hook(r, hook_names[i]);
        if (!give_back(r, &hooks[i], error) || !has_room(&hooks[i], error))
            return false;
    }
    bool ok = name_program(r, error);
    for (size_t i = 0; ok && i < HOOK_COUNT; i++)
        ok = hooks[i].managed || install_script(r, &hooks[i], error);
    if (ok && r->manager.kind == MANAGER_NONE &&
        manager_of_project(r->arena, r->top, r->folder).kind)
        buf_format(
            &r->report,
            "git: that folder is committed, but these hooks name this machine's tama. "
            "To share the check, add this command to the project's own hooks instead:\n    %s\n",
            CHECK_LINE);
    for (size_t i = 0; ok && r->manager.kind != MANAGER_NONE && i < HOOK_COUNT; i++)
        ok = manager_join(&r->report, &r->manager, hook_names[i], r->dry_run, error);
    return ok;
}

static bool uninstall_script(Repository *r, const Hook *hook, Error *error)
{
    /* lefthook sets aside the hook that it finds, and puts it back when it is uninstalled. */
    HookFile aside = repository_file(r, hook->name, ".old");
    if (!r->dry_run && script_is_ours(aside.text) &&
        !(hook->kept.exists ? move(hook->kept.path, aside.path, error)
                            : remove_file(aside.path, error)))
        return false;
    Str path = hook->file.path;
    bool restores = repository_file(r, hook->name, KEPT_SUFFIX).exists;
    bool was_interrupted = restores && !hook->file.exists;
    if (!hook->ours && !was_interrupted)
        return true;
    if (!r->dry_run && !(restores ? move(hook->kept.path, path, error) : remove_file(path, error)))
        return false;
    if (restores)
        buf_format(&r->report, "git: %s back the earlier %s\n", r->dry_run ? "would put" : "put",
                   path.ptr);
    else
        buf_format(&r->report, "git: %s %s\n", r->dry_run ? "would remove" : "removed", path.ptr);
    return true;
}

static bool uninstall(Repository *r, Error *error)
{
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        Hook hook = repository_hook(r, hook_names[i]);
        bool is_stale = !script_is_ours(hook.entry.text);
        if ((is_stale && !give_back(r, &hook, error)) || !uninstall_script(r, &hook, error) ||
            !manager_leave(&r->report, &r->manager, hook.name, r->dry_run, error))
            return false;
    }
    Error if_unset;
    if (!r->dry_run)
        ASK_GIT(r->arena, NULL, NULL, &if_unset, "config", "--local", "--unset", PROGRAM_SETTING);
    if (r->report.len == 0)
        buf_add(&r->report, S("git: this repository has no hook of tama's\n"));
    return true;
}

/* Under a lock, or a second install could set our own script aside over the user's hook. It is on
 * the folder above the hooks', since theirs may not exist yet. */
static bool change(Arena *arena, bool (*work)(Repository *, Error *), bool dry_run, Str *report,
                   Error *error)
{
    Repository r;
    bool ok = repository_open(arena, dry_run, &r, error);
    if (ok) {
        Lock lock = lock_folder(str_c(arena, path_dir(r.folder)));
        ok = work(&r, error);
        lock_release(lock);
    }
    *report = buf_str(&r.report);
    return ok;
}

bool git_hook_install(Arena *arena, bool dry_run, Str *report, Error *error)
{
    return change(arena, install, dry_run, report, error);
}

bool git_hook_uninstall(Arena *arena, bool dry_run, Str *report, Error *error)
{
    return change(arena, uninstall, dry_run, report, error);
}
