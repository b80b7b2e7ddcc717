/* Files read together, so that names resolve from one to another. */
#ifndef TAMA_LINK_PROJECT_H
#define TAMA_LINK_PROJECT_H

#include "scanner/rule/finding.h"
#include "scanner/rule/prefilter.h"

/* The files that names resolve in: a tree, the index, a commit. Paths are clean, and spelled as
 * findings will spell them. */
typedef struct Snapshot Snapshot;
struct Snapshot {
    /* Its files, or at least those that may be in a language we read. Called at most once, and only
     * if some file leads to a store, or imports one that might. */
    StrList (*list)(Snapshot *snapshot, Arena *arena);

    /* Called from several threads at once. */
    bool (*read)(Snapshot *snapshot, Arena *arena, Str path, Str *text, Error *error);
};

typedef enum {
    /* `paths` are the snapshot's files that passed the prefilter. Others that use their names
     * are found and read too. */
    EXTENT_WHOLE,
    /* `paths` are the only files to report on, and were not prefiltered. What they import is
     * read for its names. */
    EXTENT_SELECTED,
    /* The same, but a finding in any other file is reported too if its store is named in one of
     * `paths`: they are what a change touched. */
    EXTENT_CHANGED,
} Extent;

typedef struct {
    const Catalog *catalog;
    const Prefilter *names; /* of the catalog; NULL to parse every file among `paths` */
    Snapshot *snapshot;
    Extent extent;
    StrList paths;
    size_t jobs;
} ProjectPlan;

/* Adds to `results`, in `arena`, the same for any number of `jobs`. A file among `paths` that
 * cannot be read gets a NOTICE_ERROR. */
void project_analyse(Arena *arena, const ProjectPlan *plan, Results *results);

#endif
