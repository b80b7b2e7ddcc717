/* Where a path with holes can lead, going by the commands whose output the holes stand for. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_ORIGIN_H
#define TAMA_HOOKS_JUDGE_BUILTIN_ORIGIN_H

#include "hooks/judge/builtin/plan.h"
#include "hooks/judge/builtin/search.h"

typedef struct {
    StrList paths;        /* it may be one of these, */
    VEC(Search) searches; /* or what one of these finds, */
    bool is_open;         /* or anything at all */
} Origins;

/* All three are empty for a path that is surely new, as a temporary file's is. */
Origins origins_of(const Plan *plan, Str path);

/* The shell evaluator loses a hole's source in arrays and in forms such as ${f##*.}. This gives the
 * origins of every output that the command takes in; they are open if it takes in any other text,
 * or no list of paths at all. */
Origins origins_of_any_output(const Plan *plan);

#endif
