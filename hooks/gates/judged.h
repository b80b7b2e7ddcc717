/* What the two judged gates share: when the built-in judge has the last word. */
#ifndef TAMA_HOOKS_GATES_JUDGED_H
#define TAMA_HOOKS_GATES_JUDGED_H

#include "hooks/gates/gate.h"
#include "hooks/judge/builtin/opinion.h"

/* Whether a command goes to the model, given what the built-in judge makes of it. */
bool judged_needs_model(const JudgeConfig *judge, Stance stance);

/* The built-in judge's own verdict. A refusal is its sentence between `before` and `after`. */
Verdict judged_verdict(Arena *arena, Opinion opinion, Str before, Str after);

#endif
