/* Claude Code as the judge, on the user's subscription. */
#include "hooks/judge/frame.h"
#include "hooks/judge/program.h"

/* A key in the environment would win over the subscription. The server that was named for that key
 * goes with it, or it would be sent the subscription's token. */
static void leave_out_keys(Arena *arena, Launch *launch)
{
    if (config_variable("ANTHROPIC_API_KEY").len || config_variable("ANTHROPIC_AUTH_TOKEN").len)
        WORDS_ADD(arena, &launch->environment, "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
                  "ANTHROPIC_BASE_URL");
}

/* --safe-mode drops hooks and plugins; --bare would drop the sign-in too. */
Outcome claude_ask(Attempt *attempt, const char *folder)
{
    Arena *arena = attempt->arena;
    Launch launch = launch_new(attempt, attempt->data);
    leave_out_keys(arena, &launch);
    WORDS_ADD(arena, &launch.argv, "-p", "--safe-mode", "--tools", "", "--no-session-persistence",
              "--output-format", "json", "--system-prompt", attempt->instructions.ptr);
    WORDS_ADD(arena, &launch.argv, "--json-schema", VERDICT_SCHEMA);
    if (attempt->judge->model.len)
        WORDS_ADD(arena, &launch.argv, "--model", str_c(arena, attempt->judge->model));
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
