/* One try at a question, by whichever kind of judge. */
#ifndef TAMA_HOOKS_JUDGE_ATTEMPT_H
#define TAMA_HOOKS_JUDGE_ATTEMPT_H

#include "hooks/judge/judge.h"

/* Set for a judge that is a program, so that a hook which it triggers does not ask in turn. */
#define JUDGING_VARIABLE "TAMA_JUDGING"

typedef enum {
    ATTEMPT_ANSWERED,
    ATTEMPT_FAILED, /* this question got no verdict, and asking again would change nothing */
    ATTEMPT_DOWN,   /* nor would any other question, for now */
    ATTEMPT_BUSY,   /* the same, but another try may be in luck */
} Outcome;

typedef struct {
    Arena *arena;
    const JudgeConfig *judge;
    Str instructions, data;
    int64_t deadline;

    Answer answer;
    Error error;     /* if it did not answer */
    int64_t wait_ms; /* how long a busy judge asked to be left alone */
} Attempt;

Outcome server_attempt(Attempt *attempt);
Outcome program_attempt(Attempt *attempt);

/* What to add to a judge's complaint if that says that its model is gone; otherwise "". */
const char *attempt_model_advice(const Attempt *attempt, Str complaint);

/* The models that an OpenAI-compatible server has. */
bool server_models(Arena *arena, const JudgeConfig *judge, int64_t deadline, StrList *models,
                   Error *error);

/* The day on which such a server says that it will shut the judge's model down; or empty. */
Str server_shutdown_date(Arena *arena, const JudgeConfig *judge, int64_t deadline);

#endif
