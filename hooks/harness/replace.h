/* Edits that replace one text by another: Claude Code's Edit, and its forgiving relatives. */
#ifndef TAMA_HOOKS_HARNESS_REPLACE_H
#define TAMA_HOOKS_HARNESS_REPLACE_H

#include "hooks/harness/edit.h"

bool replace_apply(Arena *arena, const Edit *edit, Draft *draft, Error *error);

#endif
