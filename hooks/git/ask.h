/* Questions for the git program. */
#ifndef TAMA_GIT_ASK_H
#define TAMA_GIT_ASK_H

#include "scanner/base/str.h"

/* Runs git in `folder`, or with NULL in the working folder. False, with its complaint, unless it
 * exits 0. *answer (optional) is what it printed, without the last newline. */
bool ask_git(Arena *arena, const char *folder, const char *const *argv, Str *answer, Error *error);

#define ASK_GIT(arena, folder, answer, error, ...)                                                 \
    ask_git(arena, folder, (const char *[]){"git", __VA_ARGS__, NULL}, answer, error)

#endif
