/* One tool call, whichever harness sent it. */
#ifndef TAMA_HOOKS_HARNESS_CALL_H
#define TAMA_HOOKS_HARNESS_CALL_H

#include "hooks/harness/edit.h"
#include "hooks/harness/harness.h"
#include "scanner/rule/analyse.h"

/* One path that a tool writes, deletes or moves. Each end of a move is a change of its own. */
typedef struct {
    Str path;       /* absolute, as the harness will resolve it; links are not yet followed */
    bool uncertain; /* there is no such file, so OMP may take one whose path ends like it */
    Str moved_from; /* if not empty, the edit starts from that file's text */
    Edit edit;
} FileChange;

typedef VEC(FileChange) FileChanges;

typedef struct {
    Harness harness;
    Str tool;          /* as the harness spells it */
    Str id;            /* the harness's own for this call, if it gives one */
    const Json *input; /* the tool's arguments */
    Host host;         /* where it runs, and with what environment */

    bool runs; /* it runs `program` */
    Program program;
    Str command; /* the program as one shell command line; empty if it is not shell */

    FileChanges changes;   /* of a write, an edit or a patch; gates ask case_changes() */
    FileChanges elsewhere; /* writes to what is no file here: an archive's entry, a URL */
} Call;

/* Reads a hook's payload. A tool that neither runs nor writes gives a call that does neither. */
bool call_read(Arena *arena, const Json *payload, Call *call, Error *error);

/* This process's own environment, in the folder `cwd`; empty means our own. */
bool call_host(Arena *arena, Str cwd, Host *host, Error *error);

/* Adds the changes that a list of edits makes, with their paths taken from `cwd`. */
void call_add_edits(Arena *arena, FileChanges *changes, Str cwd, FileEditList edits);

#endif
