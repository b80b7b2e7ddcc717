/* What keeps a harness from running a hook that is installed. Harnesses do not mention these. */
#ifndef TAMA_HOOKS_SETUP_OBSTACLES_H
#define TAMA_HOOKS_SETUP_OBSTACLES_H

#include "hooks/setup/entry.h"

/* In the user's settings and those of the working folder. Each is one NUL-terminated line that
 * also says how to fix it. */
StrList obstacles_find(Arena *arena, const Site *site, const Entry *entry);

#endif
