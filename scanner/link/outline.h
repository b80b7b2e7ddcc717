/* What a file defines and imports, found by patterns as a tags program would, without parsing it.
 * This errs towards too much: it only chooses which files are worth parsing for a name. */
#ifndef TAMA_LINK_OUTLINE_H
#define TAMA_LINK_OUTLINE_H

#include "scanner/model/source.h"

/* Both give slices of `text`. `family` is as family_of() gives it. */
StrList outline_definitions(Arena *arena, Language family, Str text);

/* The import statements, or the parts of them that name modules and what is taken from those. */
StrList outline_imports(Arena *arena, Language family, Str text);

#endif
