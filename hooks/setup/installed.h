/* Which of tama's hooks are in place. */
#ifndef TAMA_HOOKS_SETUP_INSTALLED_H
#define TAMA_HOOKS_SETUP_INSTALLED_H

#include "hooks/setup/site.h"

/* Whether any harness has the hook, for this user or in the project around the working folder. */
bool installed_anywhere(Arena *arena);

/* The most hooks that a harness may run for one tool call in that folder. */
size_t installed_count(Arena *arena, Harness harness, Str folder);

#endif
