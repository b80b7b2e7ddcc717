/* Keeps a project's hook file out of its repository. Committed, it would name this machine's tama,
 * and so block every teammate who has none there. Outside a repository these do nothing. */
#ifndef TAMA_HOOKS_SETUP_UNCOMMITTED_H
#define TAMA_HOOKS_SETUP_UNCOMMITTED_H

#include "scanner/base/str.h"

/* In each, `path` lies below `folder`. */
bool uncommitted_is_tracked(Arena *arena, Str folder, Str path);

/* Lists the file in the repository's own info/exclude, unless git ignores it already. */
bool uncommitted_exclude(Arena *arena, Str folder, Str path, Error *error);

/* Takes that line out again. */
bool uncommitted_include(Arena *arena, Str folder, Str path, Error *error);

#endif
