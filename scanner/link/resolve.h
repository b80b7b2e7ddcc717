/* Which file of a project an import or a name means. */
#ifndef TAMA_LINK_RESOLVE_H
#define TAMA_LINK_RESOLVE_H

#include "scanner/link/index.h"
#include "scanner/source/linker.h"

/* As Linker.find, and as Machine.find_file. */
const Tree *resolve_definition(Index *index, const Source *from, Seek seek, Str module, Str name);
const Source *resolve_script(Index *index, const Source *from, Str path);

/* The files that `from` seems to import, and those that share its names without an import. */
StrList resolve_imports(Index *index, Arena *arena, Str from, Str text);

#endif
