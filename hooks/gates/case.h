/* What the gates share about one call, worked out when the first of them asks. */
#ifndef TAMA_HOOKS_GATES_CASE_H
#define TAMA_HOOKS_GATES_CASE_H

#include "hooks/config/config.h"
#include "hooks/harness/call.h"

typedef struct Plan Plan; /* hooks/judge/builtin/plan.h */

typedef struct {
    Arena *arena;
    const Call *call;
    int64_t deadline;       /* by clock_ms(): a gate has answered by then */
    const Catalog *catalog; /* the user's stores, loaded by case_reading() unless it is set */
    const Reading *reading; /* see case_reading() */
    const Plan *plan;       /* see case_plan() */
    const Config *config;   /* see case_config() */
    Str warning;            /* set by a gate: what the agent should hear if the call passes */
} Case;

/* Starts the time that the gates have for one call. */
Case case_open(Arena *arena, const Call *call);

/* What the call's program would do. Evaluated on first use, once for all gates. NULL, with the
 * cause, if the stores are malformed or a limit stopped that. */
const Reading *case_reading(Case *c, Error *error);

/* That reading as the built-in judge sees it, and the user's settings. Each is made once too. */
const Plan *case_plan(Case *c, Error *error);
const Config *case_config(Case *c, Error *error);

/* Every path that the call changes by a write, an edit or a patch, whether the patch is the tool's
 * own or is given to apply_patch in a command. What else a command does is in its reading. */
bool case_changes(Case *c, FileChanges *changes, Error *error);

/* Those changes after the files that a command writes, and with what is written elsewhere than
 * to a file: all that there is to rebuild. */
bool case_writes(Case *c, FileChanges *writes, Error *error);

#endif
