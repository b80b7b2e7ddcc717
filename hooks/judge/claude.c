/* Claude Code as the judge, on the user's subscription. */
#include "hooks/judge/frame.h"
#include "hooks/judge/program.h"
#include "hooks/setup/site.h"
#include "scanner/base/path.h"

#define SERVER_VARIABLE "ANTHROPIC_BASE_URL"

static const char *const key_variables[] = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"};

/* A key would win over the subscription, whether the environment or Claude Code's own settings give
 * it. The server that was named for that key goes with it, or it would be sent the subscription's
 * token. The other settings stay, since a proxy may be among them. False if there is no key. */
static bool leave_out_keys(Arena *arena, Launch *launch)
{
    Str path = path_join(arena, site_user_folder(arena, HARNESS_CLAUDE), S("settings.json"));
    Error ignored;
    const Json *settings = json_read_file(arena, path.ptr, &ignored);
    const Json *theirs = json_get(settings, "env");
    bool has_key = json_string(json_get(settings, "apiKeyHelper")).len;
    for (size_t i = 0; i < COUNT_OF(key_variables); i++)
        has_key = has_key || config_variable(key_variables[i]).len ||
                  json_string(json_get(theirs, key_variables[i])).len;
    if (!has_key)
        return false;

    Json *overrides = json_new_object(arena);
    json_set_string(arena, overrides, "apiKeyHelper", S(""));
    Json *ours = json_set(arena, overrides, "env", json_new_object(arena));
    for (size_t i = 0; i < COUNT_OF(key_variables); i++) {
        json_set_string(arena, ours, key_variables[i], S(""));
        WORDS_ADD(arena, &launch->environment, key_variables[i]);
    }
    if (json_get(theirs, SERVER_VARIABLE))
        json_set_string(arena, ours, SERVER_VARIABLE, S("https://api.anthropic.com"));
    WORDS_ADD(arena, &launch->environment, SERVER_VARIABLE);
    WORDS_ADD(arena, &launch->argv, "--settings", json_print(arena, overrides).ptr);
    return true;
}

/* --safe-mode drops hooks and plugins; --bare would drop the sign-in too. */
static Launch new_launch(Attempt *attempt)
{
    Arena *arena = attempt->arena;
    Launch launch = launch_new(attempt, attempt->data);
    WORDS_ADD(arena, &launch.argv, "-p", "--safe-mode", "--tools", "", "--no-session-persistence",
              "--output-format", "json", "--system-prompt", attempt->instructions.ptr);
    WORDS_ADD(arena, &launch.argv, "--json-schema", VERDICT_SCHEMA);
    if (attempt->judge->model.len)
        WORDS_ADD(arena, &launch.argv, "--model", str_c(arena, attempt->judge->model));
    return launch;
}

static Outcome run(Attempt *attempt, Launch launch, const char *folder)
{
    Arena *arena = attempt->arena;
    if (!launch_run(attempt, &launch, folder))
        return ATTEMPT_DOWN;

    const Json *report = json_parse(arena, launch.result.out, "its output", &attempt->error);
    Str said = json_string(json_get(report, "result"));
    Str subtype = json_string(json_get(report, "subtype"));
    if (json_is_true(json_get(report, "is_error")) || str_starts(subtype, S("error"))) {
        fail(&attempt->error, "it failed: %s%s",
             frame_excerpt(arena, said.len ? said : subtype).ptr,
             attempt_model_advice(attempt, said));
        return ATTEMPT_DOWN;
    }
    if (launch.result.status != 0)
        return launch_failed(attempt, &launch);
    const Json *verdict = json_get(report, "structured_output");
    if (verdict)
        return launch_answered(attempt, json_print(arena, verdict));
    return launch_answered(attempt, said.len ? said : launch.result.out);
}

/* A key that is the only sign-in is used after all. Only Claude Code can say whether it is, since a
 * subscription may be in the keychain. */
Outcome claude_ask(Attempt *attempt, const char *folder)
{
    Launch launch = new_launch(attempt);
    bool has_key = leave_out_keys(attempt->arena, &launch);
    Outcome outcome = run(attempt, launch, folder);
    bool is_signed_out =
        outcome == ATTEMPT_DOWN && str_contains(str_from(attempt->error.text), S("Not logged in"));
    return has_key && is_signed_out ? run(attempt, new_launch(attempt), folder) : outcome;
}
