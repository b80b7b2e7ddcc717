/* The source files that a call's changes would leave. The only files opened are those whose old
 * text an edit needs, in a language that tama reads; a credential store never is. */
#ifndef TAMA_HOOKS_HARNESS_REBUILD_H
#define TAMA_HOOKS_HARNESS_REBUILD_H

#include "hooks/harness/call.h"

typedef struct {
    Str path;          /* behind any link that hides its language */
    Str origin;        /* the file on disk that it replaces, or that it is moved from */
    Str text;          /* a guess, if there is a doubt */
    const char *doubt; /* why the harness's own result cannot be known; or NULL */
    StrList sources;   /* the old text and the edits' own, of which any result is made */
} Rebuilt;

typedef VEC(Rebuilt) RebuiltList;

/* False, naming the file and the cause, if an edit does not apply. */
bool rebuild(Arena *arena, const Catalog *catalog, FileChanges changes, RebuiltList *files,
             Error *error);

/* Whether tama reads such a file: one in a language that it knows. */
bool rebuild_is_source(Str path, Str text);

/* Like file_read(), except that a credential store is an error. */
bool rebuild_read(Arena *arena, const Catalog *catalog, Str path, Str *text, Error *error);

#endif
