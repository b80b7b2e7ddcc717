/* tama doctor: tries each guard, and says how to fix the ones that are dead. */
#include <stdarg.h>
#include <stdio.h>

#include "hooks/cli/commands.h"
#include "hooks/config/terminal.h"
#include "hooks/gates/allowance.h"
#include "hooks/gates/registry.h"
#include "hooks/git/install.h"
#include "hooks/judge/builtin/knowledge.h"
#include "hooks/judge/setup.h"
#include "hooks/ownership/setup.h"
#include "hooks/setup/installed.h"
#include "hooks/setup/obstacles.h"
#include "hooks/setup/probe.h"
#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/places.h"
#include "scanner/base/process.h"

typedef enum { FINE, NOTE, PROBLEM } Health;

typedef struct {
    Arena *arena;
    unsigned problems, guards;
    bool allows_copies; /* the user has removed that gate */
} Checkup;

PRINTF_LIKE(4, 5)
static void report(Checkup *c, Health health, const char *subject, const char *format, ...)
{
    static const char *const labels[] = {[FINE] = "ok", [NOTE] = "note", [PROBLEM] = "PROBLEM"};
    Buf text = {.arena = c->arena};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    terminal_say(c->arena, "%-8s %s: %s", labels[health], subject, buf_str(&text).ptr);
    c->problems += health == PROBLEM;
}

/* False if it is not declared, which is a problem unless the user chose so or it has to wait. */
static bool is_declared(Checkup *c, const Registry *registry, const char *gate)
{
    if (registry_find(registry, str_from(gate)))
        return true;
    if (str_list_has(registry->removed, str_from(gate)))
        report(c, NOTE, gate, "off, as you removed it; `tama hooks declare %s` turns it on", gate);
    else
        report(c, strcmp(gate, GATE_COPIES) == 0 ? PROBLEM : NOTE, gate,
               "not declared; run `tama install`");
    return false;
}

static void check_external_gate(Checkup *c, JudgeReadiness judge)
{
    Error error;
    if (probe_external_source(c->arena, &error))
        report(c, FINE, GATE_EXTERNAL, "refused a write into node_modules");
    else
        report(c, PROBLEM, GATE_EXTERNAL, "%s; run `tama hooks declare " GATE_EXTERNAL "`",
               error.text);
    if (ownership_check(c->arena) != ACCOUNT_KNOWN && judge.asks_all)
        report(c, PROBLEM, "account",
               "until one is known, every checkout with a remote is refused");
}

/* A model that answers keeps this gate alive; how well it answers is for its score to say. */
static void check_keychain_gate(Checkup *c, JudgeReadiness judge)
{
    Error error;
    if (judge.asks_all && !judge.answers)
        report(c, NOTE, GATE_KEYCHAIN, "declared, but it cannot be tried without its judge");
    else if (probe_keychain(c->arena, &error))
        report(c, FINE, GATE_KEYCHAIN, "refused a read of the keychain");
    else if (judge.asks_all)
        report(c, NOTE, GATE_KEYCHAIN, "%s; score the judge with `tama doctor --judge`",
               error.text);
    else
        report(c, PROBLEM, GATE_KEYCHAIN, "%s", error.text);
}

static void check_gates(Checkup *c)
{
    Registry registry;
    Error error;
    if (!registry_load(c->arena, &registry, &error)) {
        report(c, PROBLEM, "gates", "%s; remove it and run `tama install`", error.text);
        return;
    }
    if (!registry.exists && installed_for_team(c->arena)) {
        report(c, NOTE, "gates", "the team's hook runs all three; `tama install` sets up your own");
        return;
    }
    if (is_declared(c, &registry, GATE_COPIES))
        report(c, FINE, GATE_COPIES, "declared");
    else
        c->allows_copies = str_list_has(registry.removed, S(GATE_COPIES));
    bool external = is_declared(c, &registry, GATE_EXTERNAL);
    bool keychain = is_declared(c, &registry, GATE_KEYCHAIN);
    if (!external && !keychain)
        return;
    JudgeReadiness judge = judge_check(c->arena);
    if (!judge.answers)
        report(c, PROBLEM, "judge", "until it answers, the gates refuse what they would ask it");
    Knowledge knowledge;
    if (!judge.asks_all && !knowledge_load(c->arena, &knowledge, &error))
        report(c, PROBLEM, "judge", "%s; until that is fixed, commands are refused", error.text);
    if (keychain)
        check_keychain_gate(c, judge);
    if (external)
        check_external_gate(c, judge);
}

static void check_allowances(Checkup *c)
{
    Allowances allowed = {0};
    Error error;
    if (!allowance_list(c->arena, &allowed, &error))
        report(c, PROBLEM, "allowed calls", "%s; none is let through until it is fixed or removed",
               error.text);
    else if (allowed.len)
        report(c, NOTE, "allowed calls", "%zu; see `tama allow --list`", allowed.len);
}

/* False, with what is wrong, unless installing again would change nothing that matters. */
static bool check_entry(const Checkup *c, const Site *site, Str text, const Entry *entry,
                        Error *error)
{
    Arena *arena = c->arena;
    const char *file = site_show(arena, site->path), *program = entry->program.ptr;
    Str found = process_find(arena, program);
    if (found.len == 0 && entry->for_team)
        return fail(error, "the team's hook in %s does nothing, as tama is not on PATH", file);
    if (found.len == 0)
        return fail(error,
                    "the hook in %s runs %s, which has moved or gone, so every call is blocked",
                    file, program);
    /* A project's files may have come from anyone, so they do not choose what doctor runs. */
    if (site->in_project && !str_eq(file_real_path(arena, found.ptr), places_self(arena)))
        return fail(error, "the hook in %s runs %s, which is not this tama", file, program);
    Str intact = text;
    if (!entry_add(arena, site, entry->program, &intact, error) || !str_eq(intact, text))
        return fail(error, "the hook in %s is not as tama writes it", file);
    return (c->allows_copies ? probe_users_only : probe_copy)(arena, site->harness, entry, error) ||
           fail(error, "the hook in %s is dead: %s", file, error->text);
}

/* Whether there was anything to report: a hook, or a file that cannot be read. `hindered` is how
 * much it matters if the harness does not run that hook. */
static bool check_site(Checkup *c, Site *site, Health hindered)
{
    const char *name = harness_name(site->harness), *id = harness_id(site->harness);
    Str text;
    Entry entry;
    Error error;
    if (!entry_load(c->arena, site, &text, &entry, &error)) {
        report(c, PROBLEM, name, "%s; fix it, then run `tama install %s`", error.text, id);
        return true;
    }
    if (entry.program.len == 0)
        return false;
    c->guards++;
    site->for_team = entry.for_team;
    const char *scope = site->for_team ? " --team" : site->in_project ? " --project" : "";
    StrList obstacles = obstacles_find(c->arena, site, &entry);
    if (!check_entry(c, site, text, &entry, &error))
        report(c, PROBLEM, name, "%s; run `tama install %s%s`", error.text, id, scope);
    else if (obstacles.len == 0)
        report(c, FINE, name, "the hook in %s refused %s", site_show(c->arena, site->path),
               c->allows_copies ? "`tama allow`" : "a copy");
    for (size_t i = 0; i < obstacles.len; i++)
        report(c, hindered, name, "%s", obstacles.items[i].ptr);
    return true;
}

static void check_harness(Checkup *c, Harness harness, bool named)
{
    bool expected = named || site_harness_present(c->arena, harness);
    SiteList sites = sites_of_user(c->arena, harness);
    SiteList bare = {0};
    for (size_t i = 0; i < sites.len; i++)
        if (!check_site(c, &sites.items[i], PROBLEM))
            VEC_PUSH(c->arena, &bare, sites.items[i]);

    Str here = file_real_path(c->arena, ".");
    Site own = site_of_project(c->arena, harness, here, false);
    Site teams = site_of_project(c->arena, harness, here, true);
    Health hindered = bare.len ? PROBLEM : NOTE; /* the user's own hook guards this project too */
    bool guarded_here = !site_is_users(c->arena, &own) && check_site(c, &own, hindered);
    if (!str_eq(teams.path, own.path) && !site_is_users(c->arena, &teams))
        guarded_here = check_site(c, &teams, hindered) || guarded_here;
    for (size_t i = 0; expected && !guarded_here && i < bare.len; i++)
        report(c, PROBLEM, harness_name(harness),
               "not guarded, as %s has no hook; run `tama install %s`",
               site_show(c->arena, bare.items[i].path), harness_id(harness));
    SiteList above = guarded_here ? (SiteList){0} : installed_in_projects(c->arena, harness, here);
    if (above.len)
        report(c, NOTE, harness_name(harness), "%s has a hook of its own; run `tama doctor` there",
               site_show(c->arena, above.items[0].folder));
}

static void check_git(Checkup *c, bool named)
{
    Str said;
    GitHookStatus status = git_hook_status(c->arena, &said);
    Health health = named || status == GIT_HOOK_BROKEN ? PROBLEM : NOTE;
    if (status == GIT_HOOK_WORKING)
        health = FINE;
    if (named || status != GIT_HOOK_NO_REPOSITORY)
        report(c, health, "git", "%.*s", STR_ARG(said));
    c->guards += status == GIT_HOOK_WORKING;
}

int command_doctor(Arena *arena, char **args)
{
    bool score = false;
    const Option options[] = {
        {"judge", NULL, "instead, score the model on the built-in cases", .flag = &score},
    };
    const Usage usage = {
        "tama doctor", COMMAND_TARGETS " [--judge]",
        "Sends each installed hook a call that it must refuse, and says how to fix\n"
        "what is wrong. Exits 1 if anything is.",
        options, COUNT_OF(options)};
    TargetSet targets;
    int status = 0;
    if (!command_parse_targets(arena, &usage, args, &targets, &status))
        return status;
    if (score)
        return judge_score(arena) ? STATUS_OK : STATUS_PROBLEM;

    Checkup c = {.arena = arena};
    if (!targets.only_git) {
        check_gates(&c);
        check_allowances(&c);
    }
    for (Harness harness = 0; harness < HARNESS_COUNT; harness++)
        if (targets.harnesses[harness])
            check_harness(&c, harness, targets.named);
    if (targets.git || !targets.named)
        check_git(&c, targets.named);
    if (c.guards == 0 && c.problems == 0)
        report(&c, PROBLEM, "harnesses", "none is guarded; name one, as in `tama install claude`");
    if (c.problems)
        printf("\n%u problem%s.\n", c.problems, c.problems == 1 ? "" : "s");
    return c.problems ? STATUS_PROBLEM : STATUS_OK;
}
