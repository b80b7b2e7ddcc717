/* Which file of a project an import or a name means. */
#ifndef TAMA_LINK_RESOLVE_H
#define TAMA_LINK_RESOLVE_H

#include "scanner/link/index.h"
#include "scanner/source/linker.h"

/* As Linker.find; and the path for Machine.find_file, which is empty if there is no such file. */
StrList resolve_definition(Index *index, Arena *arena, const Source *from, Seek seek, Str module,
                           Str name);
Str resolve_script(Index *index, Arena *arena, const Source *from, Str path);

/* The files that `from` seems to import, and those that share its names without an import. */
StrList resolve_imports(Index *index, Arena *arena, Str from, Str text);

#endif
