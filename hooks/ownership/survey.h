/* Whose source a path is. A survey remembers each name that it has looked at, so a long command
 * costs one look for each distinct path, and one inquiry for each checkout. */
#ifndef TAMA_HOOKS_OWNERSHIP_SURVEY_H
#define TAMA_HOOKS_OWNERSHIP_SURVEY_H

#include "hooks/ownership/dependency.h"
#include "hooks/ownership/provenance.h"

typedef struct Survey Survey;

/* A folder that someone else owns, with all that is below it. */
typedef struct {
    Str folder;
    bool is_dependency; /* otherwise a checkout */
    Provenance provenance;
    const Manager *manager; /* of a dependency */
    bool is_tool;           /* a checkout that is an installed program, as Homebrew's is */
} External;

/* Where a path leads. */
typedef struct {
    Str existing;             /* the path's nearest existing ancestor, with links resolved */
    Str missing;              /* the rest, if any */
    const External *external; /* NULL if it is the user's own */
} Spot;

Survey *survey_new(Inquiry *inquiry);

/* `path` is absolute, and need not be clean: ".." is followed as the kernel would. */
Spot survey_locate(Survey *survey, Str path);

/* The same, but a link that the path ends in is not followed, as rm and mv do not. */
Spot survey_locate_name(Survey *survey, Str path);

/* Whether it is the very top of a folder of dependencies. */
bool survey_is_whole_dependency(const Spot *spot);

#endif
