/* tama install and tama uninstall. */
#include "hooks/git/install.h"

#include <signal.h>
#include <stdio.h>

#include "hooks/cli/commands.h"
#include "hooks/config/lock.h"
#include "hooks/git/ask.h"
#include "hooks/judge/setup.h"
#include "hooks/ownership/setup.h"
#include "hooks/setup/declare.h"
#include "hooks/setup/install.h"
#include "hooks/setup/installed.h"
#include "hooks/setup/projects.h"
#include "scanner/base/file.h"

typedef struct {
    Arena *arena;
    const Usage *usage;
    TargetSet targets;
    bool project, team, dry_run;
    int status;
} Job;

/* One target's failure does not hold up the others. */
static bool check(Job *job, bool ok, const Error *error)
{
    if (!ok)
        job->status = command_failed(job->arena, job->usage, error);
    return ok;
}

static bool start(Job *job, char **args)
{
    /* A reader that has gone, or a cap on file size, must not stop the work half done. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!command_parse_targets(job->arena, job->usage, args, &job->targets, &job->status))
        return false;
    if (job->project && job->team)
        job->status = options_misuse(job->usage, "choose --project or --team");
    return job->status == STATUS_OK;
}

static bool is_for_user(const Job *job)
{
    return !job->project && !job->team;
}

static SiteList sites_of(Job *job, Harness harness)
{
    Arena *arena = job->arena;
    SiteList sites = {0};
    if (is_for_user(job))
        sites = sites_of_user(arena, harness);
    else
        VEC_PUSH(arena, &sites,
                 site_of_project(arena, harness, file_real_path(arena, "."), job->team));
    Error error;
    if (sites.len == 0)
        check(job,
              fail(&error, "cannot find %s's settings: HOME is not set", harness_name(harness)),
              &error);
    return sites;
}

static void change_git(Job *job, bool (*change)(Arena *, bool, Str *, Error *))
{
    if (!job->targets.git)
        return;
    Str report;
    Error error;
    bool ok = change(job->arena, job->dry_run, &report, &error);
    printf("%.*s", STR_ARG(report));
    check(job, ok, &error);
}

static bool declare(Job *job, const char *gate)
{
    Error error;
    return check(job, declare_gate(job->arena, gate, job->dry_run, &error), &error);
}

/* A model that is asked about every command must answer, or its gates would refuse them all. It
 * also needs an account, since without one it takes every checkout for someone else's. */
static void declare_judged_gates(Job *job, const JudgeChoice *judge, const OwnerChoice *owner)
{
    JudgeReadiness ready = judge_set_up(job->arena, judge);
    Account account = ownership_set_up(job->arena, owner);
    bool has_judge = ready.answers || !ready.asks_all;
    if (has_judge && (account == ACCOUNT_KNOWN || !ready.asks_all))
        declare(job, GATE_EXTERNAL);
    else
        declare_postpone(job->arena, GATE_EXTERNAL);
    if (has_judge)
        declare(job, GATE_KEYCHAIN);
    else
        declare_postpone(job->arena, GATE_KEYCHAIN);
    if (((judge->judge || judge->model) && !ready.answers) || account == ACCOUNT_ERROR)
        job->status = STATUS_ERROR;
}

static void record_projects(Job *job)
{
    Error error;
    if (!is_for_user(job) && !job->dry_run)
        check(job, projects_record(job->arena, &error), &error);
}

static size_t install_harnesses(Job *job)
{
    size_t count = 0;
    Lock lock = lock_settings(job->arena, false);
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++) {
        bool wanted = job->targets.named ? job->targets.harnesses[harness]
                                         : site_harness_present(job->arena, harness);
        if (!wanted)
            continue;
        count++;
        SiteList sites = sites_of(job, harness);
        Error error;
        for (size_t i = 0; i < sites.len; i++)
            check(job, install_hook(job->arena, &sites.items[i], job->dry_run, &error), &error);
    }
    record_projects(job);
    lock_release(lock);
    return count;
}

static void warn_of_subfolder(Arena *arena)
{
    Str prefix;
    Error outside;
    if (ASK_GIT(arena, NULL, &prefix, &outside, "rev-parse", "--show-prefix") && prefix.len)
        puts(
            "This is a subfolder of the repository: an agent that starts above it is not guarded.");
}

static void install(Job *job, const JudgeChoice *judge, const OwnerChoice *owner)
{
    change_git(job, git_hook_install);

    /* The gate comes first: a hook that finds no registry refuses everything. */
    if (job->targets.only_git || !declare(job, GATE_COPIES))
        return;
    size_t guarded = install_harnesses(job);
    if (guarded && !is_for_user(job))
        warn_of_subfolder(job->arena);
    putchar('\n');
    declare_judged_gates(job, judge, owner);
    Error error;
    if (guarded == 0)
        check(job, fail(&error, "found no harness to guard; name one, as in `tama install claude`"),
              &error);
    else if (!job->dry_run)
        printf("\n%sRestart any agent that is running. `tama doctor` tries each guard.\n",
               job->team ? "Commit those files. " : "");
}

int command_install(Arena *arena, char **args)
{
    Job job = {.arena = arena};
    JudgeChoice judge = {0};
    OwnerChoice owner = {0};
    const Option options[] = {
        {"project", NULL, "guard only the project in this folder", .flag = &job.project},
        {"team", NULL, "the same, in files to commit; blocks nobody without tama",
         .flag = &job.team},
        {"dry-run", NULL, "show what would change, and change nothing", .flag = &job.dry_run},
        {"judge", "NAME", "builtin, claude, codex, anthropic, openai, ollama or a URL",
         .value = &judge.judge},
        {"judge-model", "MODEL", "the model that the judge asks", .value = &judge.model},
        {"account", "LOGIN", "the GitHub account whose source is yours", .value = &owner.account},
        {"trust", "OWNER", "treat this owner's source as yours too", .values = &owner.trust},
    };
    const Usage usage = {
        "tama install", COMMAND_TARGETS " [OPTION...]",
        "Turns on the three gates, and adds the hook to the named harnesses, or else to\n"
        "each one found. No model is needed. `git` adds the hook to this repository's\n"
        "commits.",
        options, COUNT_OF(options)};
    job.usage = &usage;
    if (!start(&job, args))
        return job.status;
    judge.dry_run = owner.dry_run = job.dry_run;
    bool sets_gates_up = judge.judge || judge.model || owner.account;
    bool has_settings = sets_gates_up || owner.trust.len;
    if (has_settings && job.targets.only_git)
        return options_misuse(&usage, "git's hook uses no judge and no account");
    if (!job.targets.only_git && !job.dry_run)
        declare_note_removals(arena);

    /* tama itself advises `tama install --judge NAME` and its like, so those must not add a hook
     * that the user has left out. */
    bool keeps_hooks =
        has_settings && !job.targets.named && is_for_user(&job) && installed_anywhere(arena);
    if (!keeps_hooks)
        install(&job, &judge, &owner);
    else if (sets_gates_up)
        declare_judged_gates(&job, &judge, &owner);
    else if (ownership_set_up(arena, &owner) == ACCOUNT_ERROR)
        job.status = STATUS_ERROR;
    return job.status;
}

static bool uninstall_harnesses(Job *job)
{
    bool found = false;
    Lock lock = lock_settings(job->arena, false);
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++) {
        SiteList sites = job->targets.harnesses[harness] ? sites_of(job, harness) : (SiteList){0};
        Error error;
        for (size_t i = 0; i < sites.len; i++)
            check(job, uninstall_hook(job->arena, &sites.items[i], job->dry_run, &found, &error),
                  &error);
    }
    if (found)
        record_projects(job);
    lock_release(lock);
    return found;
}

static void name_project_hooks(Job *job)
{
    SiteList hooks = projects_hooks(job->arena);
    size_t named = 0;
    for (size_t i = 0; i < hooks.len; i++) {
        if (!job->targets.harnesses[hooks.items[i].harness])
            continue;
        if (named++ == 0)
            puts("These projects have a hook of their own, which refuses every call once tama or "
                 "its\nsettings are gone. Run `tama uninstall --project` in each:");
        printf("  %s (%s)\n", site_show(job->arena, hooks.items[i].folder),
               site_show(job->arena, hooks.items[i].path));
    }
}

/* For a user who is in a subfolder, or who has taken --project for --team. */
static void name_nearby_hooks(Job *job)
{
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++) {
        SiteList sites = installed_in_projects(job->arena, harness, S("."));
        for (size_t i = 0; job->targets.harnesses[harness] && i < sites.len; i++)
            printf("%s has one: run `tama uninstall %s` in %s\n",
                   site_show(job->arena, sites.items[i].path),
                   sites.items[i].for_team ? "--team" : "--project",
                   site_show(job->arena, sites.items[i].folder));
    }
}

int command_uninstall(Arena *arena, char **args)
{
    Job job = {.arena = arena};
    const Option options[] = {
        {"project", NULL, "undo `tama install --project` in this folder", .flag = &job.project},
        {"team", NULL, "undo `tama install --team` in this folder", .flag = &job.team},
        {"dry-run", NULL, "show what would change, and change nothing", .flag = &job.dry_run},
    };
    const Usage usage = {"tama uninstall", COMMAND_TARGETS " [OPTION...]",
                         "Removes the hook from the named harnesses, or else from all of them.",
                         options, COUNT_OF(options)};
    job.usage = &usage;
    if (!start(&job, args))
        return job.status;
    change_git(&job, git_hook_uninstall);

    bool found = uninstall_harnesses(&job);
    if (found && !job.targets.named && is_for_user(&job))
        puts("The gates stay declared, for agents that are still running.");
    else if (!found && !job.targets.only_git && job.status == STATUS_OK)
        printf("There is no hook to remove from %s settings.\n",
               is_for_user(&job) ? "your" : "this project's");
    if (is_for_user(&job))
        name_project_hooks(&job);
    else if (!found)
        name_nearby_hooks(&job);
    return job.status;
}
