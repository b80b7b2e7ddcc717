/* A snapshot's files, by name and by what they define. Everything is read on first use and then
 * kept. Any thread may ask; answers do not depend on who asked first. */
#ifndef TAMA_LINK_INDEX_H
#define TAMA_LINK_INDEX_H

#include "scanner/link/project.h"
#include "scanner/source/syntax/tree.h"

typedef struct Index Index;

/* Files whose names can reach one another are of one family, named after one of its languages.
 * Carriers, and scripts with no extension, are of the shell's. */
Language family_of(Language language);

Index *index_new(Snapshot *snapshot);
void index_free(Index *index);

/* Sorted paths: all; those of a family; those that an import would call `stem`, as a package's
 * files go by their folder; and those that seem to define a name. */
StrList index_paths(Index *index);
StrList index_family(Index *index, Language family);
StrList index_named(Index *index, Language family, Str stem);
StrList index_defining(Index *index, Language family, Str name);

/* NULL if the file cannot be read, or has no such tree. */
const Source *index_source(Index *index, Str path);
const Tree *index_tree(Index *index, Str path);

/* The tree if it has been parsed already, or NULL. */
const Tree *index_parsed(Index *index, Str path);

#endif
