/* The record of a judge that is not answering: $XDG_STATE_HOME/tama/judge.json.
 * `identity` tells judges apart, so that corrected settings are tried at once. */
#ifndef TAMA_HOOKS_JUDGE_STATE_H
#define TAMA_HOOKS_JUDGE_STATE_H

#include "scanner/base/str.h"

typedef struct {
    Str since;    /* the time of the first failure in a row; empty if the judge is answering */
    Str cause;    /* of the last */
    bool resting; /* it failed so lately that it is not to be waited for again yet */
} JudgeState;

JudgeState judge_state(Arena *arena, Str identity);

/* Both do their best: a record that cannot be kept changes no verdict. */
JudgeState judge_record_failure(Arena *arena, Str identity, Str cause, int64_t rest_seconds);
void judge_record_answer(Arena *arena, Str identity);

#endif
