/* Whether a search, or a change that descends, comes upon external source. The disk is walked, so
 * this is asked only about what a command goes on to change. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_SEARCH_H
#define TAMA_HOOKS_JUDGE_BUILTIN_SEARCH_H

#include "hooks/judge/builtin/job.h"
#include "hooks/ownership/survey.h"

typedef struct {
    Str root;    /* absolute */
    Str spelled; /* the root as the patterns see it */
    size_t depth;
    StrList only, except; /* for a name; or after a slash, for a whole path */
    bool needs_all;       /* of `only`, and not just one */
    bool skips_files, skips_folders, skips_submodules;
    bool skips_ignored; /* hidden names, and what git ignores */
    bool removes;       /* so a whole dependency folder may go */
} Search;

/* The search that the job's options describe; the caller sets its root. */
Search search_of(Arena *arena, const Job *job);

typedef enum { SEARCH_CLEAR, SEARCH_FOUND, SEARCH_TOO_LARGE } SearchResult;

/* *budget is how many more names may be looked at. */
SearchResult search_run(Arena *arena, Survey *survey, const Search *search, size_t *budget,
                        Spot *found);

#endif
