/* A judge that is a program: `claude -p`, `codex exec`, or the user's own command.
 * It runs in an empty folder, so that no project's settings or instructions reach it, and on the
 * user's own sign-in, never a copy. */
#include "hooks/judge/program.h"

#include "hooks/config/scratch.h"
#include "hooks/judge/frame.h"
#include "scanner/base/limits.h"

void words_add(Arena *arena, Words *words, const char *const *more)
{
    for (; *more; more++)
        VEC_PUSH(arena, words, *more);
}

Launch launch_new(Attempt *attempt, Str input)
{
    Launch launch = {.input = input};
    StrList command = attempt->judge->command;
    for (size_t i = 0; i < command.len; i++)
        VEC_PUSH(attempt->arena, &launch.argv, command.items[i].ptr);
    if (command.len == 0)
        VEC_PUSH(attempt->arena, &launch.argv, config_judge_kind_name(attempt->judge->kind));
    /* Claude Code will not start where CLAUDECODE says that it already runs. */
    WORDS_ADD(attempt->arena, &launch.environment, JUDGING_VARIABLE "=1", "CLAUDECODE");
    return launch;
}

bool launch_run(Attempt *attempt, Launch *launch, const char *folder)
{
    VEC_PUSH(attempt->arena, &launch->argv, NULL);
    VEC_PUSH(attempt->arena, &launch->environment, NULL);
    ProcessSpec spec = {
        .argv = launch->argv.items,
        .cwd = folder,
        .environment = launch->environment.items,
        .input = launch->input,
        .deadline = attempt->deadline,
        .output_limit = 4 * MIB,
    };
    return process_run(attempt->arena, &spec, &launch->result, &attempt->error);
}

/* A program's complaint is its last line: Codex first repeats the whole prompt. */
Outcome launch_failed(Attempt *attempt, const Launch *launch)
{
    const ProcessResult *result = &launch->result;
    Str said = str_trim(result->err.len ? result->err : result->out);
    size_t newline = str_find_last_byte(said, '\n');
    said = newline == NOT_FOUND ? said : str_skip(said, newline);
    fail(&attempt->error, "it exited with status %d%s%s%s", result->status, said.len ? ": " : "",
         frame_excerpt(attempt->arena, said).ptr, attempt_model_advice(attempt, said));
    return ATTEMPT_DOWN;
}

Outcome launch_answered(Attempt *attempt, Str text)
{
    bool answered = frame_read_text(attempt->arena, text, &attempt->answer, &attempt->error);
    return answered ? ATTEMPT_ANSWERED : ATTEMPT_FAILED;
}

static Outcome command_ask(Attempt *attempt, const char *folder)
{
    Launch launch =
        launch_new(attempt, str_format(attempt->arena, "%.*s\n%.*s\n",
                                       STR_ARG(attempt->instructions), STR_ARG(attempt->data)));
    if (!launch_run(attempt, &launch, folder))
        return ATTEMPT_DOWN;
    return launch.result.status == 0 ? launch_answered(attempt, launch.result.out)
                                     : launch_failed(attempt, &launch);
}

static Outcome ask_in(Attempt *attempt, const char *folder)
{
    if (attempt->judge->kind == JUDGE_CLAUDE)
        return claude_ask(attempt, folder);
    if (attempt->judge->kind == JUDGE_CODEX)
        return codex_ask(attempt, folder);
    return command_ask(attempt, folder);
}

Outcome program_attempt(Attempt *attempt)
{
    Str folder;
    if (!scratch_make(attempt->arena, &folder, &attempt->error))
        return ATTEMPT_FAILED;
    Outcome outcome = ask_in(attempt, folder.ptr);
    scratch_remove(attempt->arena, folder);
    return outcome;
}
