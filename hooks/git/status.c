/* Whether the commit hooks are in place, and work. */
#include "hooks/git/ask.h"
#include "hooks/git/install.h"
#include "hooks/git/repository.h"
#include "hooks/git/script.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"
#include "scanner/base/text.h"

enum { PROBE_MS = 10000 };

/* Away from the project, so that nothing it excludes bears on the answer. */
static bool refuses_a_copy(Arena *arena, const char *const *argv, Error *error)
{
    ProcessSpec probe = {.argv = argv,
                         .cwd = "/",
                         .input = S("#!/bin/sh\ncp ~/.codex/auth.json copy.json\n"),
                         .deadline = clock_ms() + PROBE_MS};
    ProcessResult result;
    if (!process_run(arena, &probe, &result, error))
        return fail(error, "does not run (%s)", error->text);
    return (result.status == 1 && str_contains(result.out, S("BLOCKED"))) ||
           fail(error, "did not refuse a copy (%s)", text_one_line(arena, result.err).ptr);
}

/* Only tama is tried: a manager would run the project's other checks too. */
static bool check_manager(const Repository *r, const Hook *hook, Error *error)
{
    if (manager_check_file(r->arena, &r->manager, hook->name).len == 0)
        return fail(error, "is %s's, which does not run tama", r->manager.name);
    Str program = S("tama");
    Error if_unset;
    ASK_GIT(r->arena, NULL, &program, &if_unset, "config", PROGRAM_SETTING);
    return refuses_a_copy(r->arena,
                          (const char *[]){program.ptr, "scan", "--format", "refusal", "-", NULL},
                          error) ||
           fail(error, "is %s's, and its tama %s", r->manager.name, error->text);
}

static bool check_hook(const Repository *r, const Hook *hook, Error *error)
{
    if (!hook->ours && !hook->managed)
        return fail(error, "is missing, or another program has replaced it");
    if (!hook->entry.runs || !hook->file.runs)
        return fail(error, "is not executable, so git skips it");
    if (hook->managed)
        return check_manager(r, hook, error);
    if (r->manager.kind != MANAGER_NONE &&
        !manager_check_file(r->arena, &r->manager, hook->name).len)
        return fail(error, "will be replaced when %s next runs", r->manager.name);
    if (hook->kept.exists && script_misnames(hook->file.text, hook->kept.text, hook->kept.is_link))
        return fail(error, "runs the earlier hook under another name, which may switch that off");
    return refuses_a_copy(r->arena, (const char *[]){hook->file.path.ptr, "--probe", NULL}, error);
}

/* With no hook of ours at all. */
static GitHookStatus status_without(const Repository *r, const Hook *first, Str *report)
{
    Str config = {0};
    Error ignored;
    if (manager_is_framework(first->entry.text))
        file_read(r->arena, path_join(r->arena, r->top, S(".pre-commit-config.yaml")).ptr,
                  LIMIT_SETTINGS, &config, &ignored);
    for (Str line; str_next(&config, '\n', &line);)
        if (!str_contains(line, S("#")) && str_ends(str_trim(line), S("id: tama"))) {
            *report = S("the pre-commit framework runs tama, from .pre-commit-config.yaml");
            return GIT_HOOK_WORKING;
        }
    *report = S("commits here are not checked; `tama install git` adds the hook");
    return GIT_HOOK_ABSENT;
}

GitHookStatus git_hook_status(Arena *arena, Str *report)
{
    Repository r;
    Error error;
    if (!repository_open(arena, true, &r, &error)) {
        *report = S("there is no git repository here");
        return GIT_HOOK_NO_REPOSITORY;
    }
    Hook hooks[HOOK_COUNT];
    bool is_installed = false;
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        hooks[i] = repository_hook(&r, hook_names[i]);
        is_installed = is_installed || hooks[i].ours || hooks[i].kept.exists ||
                       manager_check_file(arena, &r.manager, hook_names[i]).len;
    }
    if (!is_installed)
        return status_without(&r, hooks, report);
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        if (check_hook(&r, &hooks[i], &error))
            continue;
        *report =
            str_format(arena, "%s %s; run `tama install git`", hooks[i].file.path.ptr, error.text);
        return GIT_HOOK_BROKEN;
    }
    *report = hooks[0].managed
                  ? str_format(arena, "%s runs tama from %s, and it refused a copy", r.manager.name,
                               manager_check_file(arena, &r.manager, hooks[0].name).ptr)
                  : str_format(arena, "%s refused a copy", hooks[0].file.path.ptr);
    return GIT_HOOK_WORKING;
}
