/* Everything that a tool call runs, worked out once for both gates from the engine's effects. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_PLAN_H
#define TAMA_HOOKS_JUDGE_BUILTIN_PLAN_H

#include "hooks/judge/builtin/job.h"

/* A program in one of the languages that the engine reads, other than shell. */
typedef struct {
    const Source *source;
    const Value *folder;
    bool is_remote;
    bool has_unknown_call;
} InlineCode;

typedef struct Plan {
    JobContext context;
    const Catalog *catalog;
    const Reading *reading;
    Str unread; /* the whole text, if a parser skipped any of it */
    VEC(Job *) jobs;
    VEC(InlineCode *) code;
    Map outputs; /* of Job *, by the hole that stands for what it prints */
} Plan;

/* NULL if the user's programs.json is malformed. */
const Plan *plan_new(Arena *arena, const Catalog *catalog, const Host *host, Str text,
                     const Reading *reading, Error *error);

/* The files whose text a command is given: after <, or by a `cat` just before it, as in a pipe or
 * a substitution. The paths may hold holes. */
StrList plan_input_files(const Plan *plan, const Effect *command);

#endif
