/* The names that a file defines, read off the starts of its lines without parsing it.
 * It errs towards too many: it only chooses which files are worth parsing for a name. */
#ifndef TAMA_LINK_DEFINITIONS_H
#define TAMA_LINK_DEFINITIONS_H

#include "scanner/model/source.h"

/* Slices of `text`. */
StrList definitions_in(Arena *arena, Language language, Str text);

/* The words of its import lines, among which are the names of the files and folders imported. */
StrList imported_words_in(Arena *arena, Language language, Str text);

#endif
