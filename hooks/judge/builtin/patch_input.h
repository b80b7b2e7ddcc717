/* The files that patch and git apply would change, read from the patch that they are given. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_PATCH_INPUT_H
#define TAMA_HOOKS_JUDGE_BUILTIN_PATCH_INPUT_H

#include "hooks/judge/builtin/plan.h"

/* The paths are relative to the job's folder. False if some of the patch cannot be read. */
bool patch_input_paths(const Plan *plan, const Job *job, StrList *paths);

#endif
