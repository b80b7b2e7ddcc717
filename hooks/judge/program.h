/* Within hooks/judge: what the judges that are programs share. `folder` is an empty one. */
#ifndef TAMA_HOOKS_JUDGE_PROGRAM_H
#define TAMA_HOOKS_JUDGE_PROGRAM_H

#include "hooks/judge/attempt.h"
#include "scanner/base/process.h"

typedef VEC(const char *) Words;

/* One run of the program. */
typedef struct {
    Words argv;
    Words environment; /* changes, as for process_run() */
    Str input;
    ProcessResult result;
} Launch;

void words_add(Arena *arena, Words *words, const char *const *more);

#define WORDS_ADD(arena, words, ...) words_add(arena, words, (const char *[]){__VA_ARGS__, NULL})

/* Starts from the configured command, which for a preset replaces only the program's name. */
Launch launch_new(Attempt *attempt, Str input);
bool launch_run(Attempt *attempt, Launch *launch, const char *folder);

/* Each ends an attempt. */
Outcome launch_failed(Attempt *attempt, const Launch *launch);
Outcome launch_answered(Attempt *attempt, Str text);

Outcome claude_ask(Attempt *attempt, const char *folder);
Outcome codex_ask(Attempt *attempt, const char *folder);

#endif
