/* A source file's imports, read and changed as text so that no other byte moves. Only those that
 * start a line count, or in Rust, those of any module. */
#ifndef TAMA_FIX_IMPORTS_H
#define TAMA_FIX_IMPORTS_H

#include "scanner/model/source.h"

/* Each import statement, as a slice of whole lines. */
StrList imports_of(Arena *arena, Str text, Language language);

/* The one that has this word outside its strings; .ptr is NULL if none has. */
Str import_binding(StrList imports, Str name);

/* The text without the import of `name`, if nothing else in it has that word. */
Str imports_drop_unused(Arena *arena, Str text, Language language, Str name);

/* The text with Go's package imported, or no longer imported, as its uses require. */
Str imports_settle_package(Arena *arena, Str text, Str package, Str newline);

/* The offset of the next whole word `name` at or after `from`, or NOT_FOUND. */
size_t find_identifier(Str text, size_t from, Str name);

#endif
