/* How each language and tool spells what the advice recommends. */
#ifndef TAMA_ADVICE_IDIOMS_H
#define TAMA_ADVICE_IDIOMS_H

#include "scanner/rule/finding.h"

/* Code that makes a symbolic link to a store's file or folder. */
Str idiom_link(Arena *arena, Language language, Str path, bool is_folder);

/* The command or call that renames a file. */
const char *idiom_move(Language language);

/* How the finding's own command or call leaves out the files that have `name` in theirs, which
 * `glob` also matches: "with --exclude=GLOB". */
Str idiom_exclusion(Arena *arena, const Finding *finding, Str name, Str glob);

#endif
