/* Code that tama cannot read: in another language, or in UTF-16. Prose and data are not code. */
#ifndef TAMA_RULE_UNREAD_H
#define TAMA_RULE_UNREAD_H

#include "scanner/rule/finding.h"

/* Whether a file's name says that it is code in a language that we do not read. */
bool unread_by_name(Str path);

/* By the name, the shebang or the encoding. `text` need only be the file's start. */
bool unread_is_code(Str path, Str text);

/* Adds an `unread` warning for each store that the file names, where it first does. */
void unread_warn(Arena *arena, const Catalog *catalog, Str path, Str text, Results *results);

#endif
