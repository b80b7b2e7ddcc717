/* The registry's part in `tama install`. */
#ifndef TAMA_HOOKS_SETUP_DECLARE_H
#define TAMA_HOOKS_SETUP_DECLARE_H

#include "hooks/gates/gate.h"

/* Declares the gate unless the user has removed it, and says so on stdout. A declaration that is
 * there already may be the user's own, and is kept. */
bool declare_gate(Arena *arena, const char *gate, bool dry_run, Error *error);

/* Says that a gate has to wait, unless it is on already or the user has removed it. */
void declare_postpone(Arena *arena, const char *gate);

/* Version 0.1 kept no record of removed gates. It declared a gate as soon as it had what that
 * needs, so one that has it and is missing was removed. Call this before changing any setting. */
void declare_note_removals(Arena *arena);

#endif
