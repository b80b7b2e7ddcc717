#include "hooks/ownership/setup.h"

#include "hooks/config/lock.h"
#include "hooks/config/terminal.h"
#include "hooks/ownership/gh_hosts.h"
#include "hooks/ownership/remote.h"
#include "hooks/ownership/survey.h"
#include "hooks/ownership/trust.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/process.h"

static Account report(Arena *arena, const Error *error)
{
    terminal_say(arena, "account: %s", error->text);
    return ACCOUNT_ERROR;
}

static Inquiry new_inquiry(Arena *arena, const Config *config, GitHubUse use)
{
    return (Inquiry){arena, config, use,
                     .deadline = clock_ms() + (int64_t)LIMIT_HOOK_SECONDS * 1000};
}

static bool describe_account(Arena *arena, const Config *config, const GitHub *github)
{
    if (github->account.len == 0) {
        terminal_say(
            arena,
            "account: none is known, so tama cannot tell your checkouts from other people's.");
        if (config->judge.ask != ASK_ALL || config->judge.kind == JUDGE_NONE)
            terminal_say(arena, "  Until one is, it guards installed dependencies alone.");
        if (github->trouble.len)
            terminal_say(arena, "  %s", github->trouble.ptr);
        terminal_say(arena, "  Name yours with `tama install --account LOGIN`, or set GH_TOKEN.");
        terminal_say(arena,
                     "  Its repositories then count as yours. To add an employer: tama trust ORG");
        return false;
    }
    terminal_say(arena, "account: %.*s, from %s. Checkouts of its repositories count as yours.",
                 STR_ARG(github->account), github->account_source.ptr);
    terminal_say(arena, "  Other owners' do not%s. To add an employer: tama trust ORG",
                 github->token.len && !github->trouble.len ? ", nor do your forks" : "");
    if (github->token.len == 0)
        terminal_say(arena,
                     "  With no token in GH_TOKEN, GitHub is not asked, and forks go unseen.");
    else if (github->trouble.len)
        terminal_say(arena, "  GitHub did not answer for %s, so forks go unseen: %s",
                     github->token_source.ptr, github->trouble.ptr);
    return true;
}

static void describe_working_folder(Inquiry *inquiry, const GitHub *github)
{
    Arena *arena = inquiry->arena;
    Str before = github->trouble;
    const External *external =
        survey_locate(survey_new(inquiry), file_real_path(arena, ".")).external;
    if (!external && !str_eq(github->trouble, before))
        terminal_say(arena, "  GitHub did not answer for this checkout, so forks go unseen: %s",
                     github->trouble.ptr);
    if (!external)
        return;
    terminal_say(arena, "  %s is external source: %s", external->folder.ptr,
                 external->provenance.reason.ptr);
    if (!external->is_dependency)
        terminal_say(arena, "  If it is yours to change, run `tama trust` here.");
}

static Account describe(Arena *arena, const Config *config, GitHubUse use)
{
    Inquiry inquiry = new_inquiry(arena, config, use);
    const GitHub *github = provenance_github(&inquiry, S(GITHUB_COM));
    if (!describe_account(arena, config, github))
        return ACCOUNT_UNKNOWN;
    if (config->account.len && !str_eq_nocase(config->account, github->account))
        terminal_say(arena, "  %.*s, from config.json, is used only where there is no token.",
                     STR_ARG(config->account));
    for (size_t i = 0; i < config->trusted.len; i++)
        terminal_say(arena, "  trusted: %s", config->trusted.items[i].ptr);
    describe_working_folder(&inquiry, github);
    return ACCOUNT_KNOWN;
}

/* An agent may start without the token, so its account is saved unless gh knows one too. */
static Str account_to_save(Arena *arena, const Config *config)
{
    Inquiry inquiry = new_inquiry(arena, config, GITHUB_AFRESH);
    const GitHub *github = provenance_github(&inquiry, S(GITHUB_COM));
    if (github->account.len == 0)
        return terminal_ask(arena,
                            "Your GitHub login, or nothing to guard installed dependencies alone:");
    GhHost gh;
    Error ignored;
    gh_host_read(arena, github->host, &gh, &ignored);
    return gh.user.len || config->account.len ? S("") : github->account;
}

static bool save(Arena *arena, Str account, Error *error)
{
    Lock lock = lock_settings(arena, true);
    Json *document = config_open(arena, error);
    if (document)
        json_set_string(arena, config_section(arena, document, "github"), "account", account);
    bool ok = document && config_save(arena, document, error);
    lock_release(lock);
    return ok;
}

static bool take_account(Arena *arena, const OwnerChoice *choice, Config *config, Error *error)
{
    Str account = str_from(choice->account);
    if (account.len == 0 && !choice->dry_run)
        account = account_to_save(arena, config);
    str_strip_prefix(&account, S("@"));
    if (account.len == 0)
        return true;
    if (!remote_is_repository(str_concat(arena, account, S("/x"))))
        return fail(error, "\"%.*s\" is not a GitHub login", STR_ARG(account));
    config->account = account;
    return choice->dry_run || save(arena, account, error);
}

/* Here a whole path stands for every checkout that is, or will be, below it. */
static bool take_trust(Arena *arena, const OwnerChoice *choice, Error *error)
{
    for (size_t i = 0; i < choice->trust.len; i++) {
        Str subject = choice->trust.items[i];
        bool is_whole_path = provenance_entry_folder(arena, subject).len;
        if (!(is_whole_path ? trust_add_entry : trust_add)(arena, subject, choice->dry_run, error))
            return false;
    }
    return true;
}

Account ownership_set_up(Arena *arena, const OwnerChoice *choice)
{
    Config config, saved;
    Error error;
    if (!config_load(arena, &config, &error) || !take_account(arena, choice, &config, &error) ||
        !take_trust(arena, choice, &error) || !config_load(arena, &saved, &error))
        return report(arena, &error);
    config.trusted = saved.trusted;
    if (choice->dry_run) {
        Inquiry inquiry = new_inquiry(arena, &config, GITHUB_OFFLINE);
        const GitHub *github = provenance_github(&inquiry, S(GITHUB_COM));
        if (github->account.len == 0 && github->token.len) {
            terminal_say(arena, "account: would ask GitHub whose the token in %s is",
                         github->token_source.ptr);
            return ACCOUNT_KNOWN;
        }
    }
    return describe(arena, &config, choice->dry_run ? GITHUB_OFFLINE : GITHUB_CACHED);
}

Account ownership_check(Arena *arena)
{
    Config config;
    Error error;
    return config_load(arena, &config, &error) ? describe(arena, &config, GITHUB_AFRESH)
                                               : report(arena, &error);
}
