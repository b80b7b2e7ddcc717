/* Which file of a project an import or a name means. */
#ifndef TAMA_LINK_RESOLVE_H
#define TAMA_LINK_RESOLVE_H

#include "scanner/link/index.h"
#include "scanner/source/linker.h"

/* As Linker.find; and the path for Machine.find_file, which is empty if there is no such file. */
StrList resolve_definition(Index *index, Arena *arena, const Source *from, Seek seek, Str module,
                           Str name);
Str resolve_script(Index *index, Arena *arena, const Source *from, Str path);

/* The files that `from` seems to import. */
StrList resolve_imports(Index *index, Arena *arena, Str from, Str text);

/* The files whose names those in a folder see without an import: Go's package; and for Swift and
 * its like, the largest folder around that has at most LIMIT_NEIGHBOURS. */
StrList resolve_neighbours(Index *index, Arena *arena, Language family, Str folder);

#endif
