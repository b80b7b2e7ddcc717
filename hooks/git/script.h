/* The shell script that tama installs as a git hook. */
#ifndef TAMA_GIT_SCRIPT_H
#define TAMA_GIT_SCRIPT_H

#include "scanner/base/str.h"

/* What is added to the name of a hook that ours displaces. */
#define KEPT_SUFFIX ".before-tama"

/* For the hook of that name. It runs a displaced hook first, which may change what is staged. */
Str script_for(Arena *arena, const char *hook);

bool script_is_ours(Str text);

/* Whether a script of ours is an older one, which runs a displaced hook under its new name
 * although that hook may go by its name. */
bool script_misnames(Str text, Str kept_text, bool kept_is_link);

#endif
