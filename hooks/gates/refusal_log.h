/* Recent refusals, one JSON object to a line, in $XDG_STATE_HOME/tama/refusals.jsonl. */
#ifndef TAMA_HOOKS_GATES_REFUSAL_LOG_H
#define TAMA_HOOKS_GATES_REFUSAL_LOG_H

#include "hooks/harness/call.h"

/* Set in the environment, it keeps a refusal out of the log. */
#define NO_LOG_VARIABLE "TAMA_NO_LOG"

/* Masks and shortens what it keeps. A log that cannot be written never changes a verdict, so
 * nothing is reported. `call` may be only partly read; `id` is its allowance_id(), or empty if it
 * cannot be allowed. */
void refusal_log_add(Arena *arena, const Call *call, Str id, const char *gate, Str refusal);

typedef VEC(const Json *) LogEntries;

/* Oldest first. Each has "time" (seconds since 1970), "gate", "harness", "tool", "cwd", "subject"
 * (the command or the path) and "refusal", and most have "id". A damaged line is passed over. */
bool refusal_log_read(Arena *arena, LogEntries *entries, Error *error);

#endif
