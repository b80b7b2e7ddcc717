/* A snapshot's files, by name and by what they define. Everything is read on first use.
 * Any thread may ask; answers do not depend on who asked first. */
#ifndef TAMA_LINK_INDEX_H
#define TAMA_LINK_INDEX_H

#include "scanner/link/project.h"

typedef struct Index Index;

/* Files whose names can reach one another are of one family, named after one of its languages.
 * Carriers, and scripts with no extension, are of the shell's. */
Language family_of(Language language);

/* What an import calls a file: its stem, or its folder's name if it stands for the folder. */
Str module_word(Language family, Str path);

Index *index_new(Snapshot *snapshot);
void index_free(Index *index);

/* Sorted paths: those of the family of that language; those that an import would call `word`; and
 * those that seem to define a name. */
StrList index_family(Index *index, Language language);
StrList index_named(Index *index, Language language, Str word);
StrList index_defining(Index *index, Language language, Str name);

#endif
