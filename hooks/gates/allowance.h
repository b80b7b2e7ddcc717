/* The calls that the user has let through with `tama allow`: $XDG_CONFIG_HOME/tama/allowed.json. */
#ifndef TAMA_HOOKS_GATES_ALLOWANCE_H
#define TAMA_HOOKS_GATES_ALLOWANCE_H

#include "hooks/harness/call.h"

/* Names a call by its folder and its exact command or change. A hash, of which a person needs only
 * the first ALLOWANCE_ID_SHOWN digits. */
Str allowance_id(Arena *arena, const Call *call);

enum { ALLOWANCE_ID_SHOWN = 8 };

/* Whether the call with that id is allowed. With `spend`, this uses up an allowance for once. */
bool allowance_covers(Arena *arena, const Call *call, Str id, bool spend);

/* A gate's refusal, followed by a line that tells the agent of `tama allow`. */
Str allowance_offered(Arena *arena, Str refusal);

typedef VEC(const Json *) Allowances;

/* Oldest first. Each has "id", "once", "time", "cwd" and "subject". */
bool allowance_list(Arena *arena, Allowances *list, Error *error);

/* `refused` is an entry of the log. It takes the place of an earlier allowance of that call. */
bool allowance_add(Arena *arena, const Json *refused, bool once, Error *error);
bool allowance_remove(Arena *arena, Str id, Error *error);

#endif
