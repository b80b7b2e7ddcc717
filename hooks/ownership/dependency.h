/* Folders of installed dependency source. */
#ifndef TAMA_HOOKS_OWNERSHIP_DEPENDENCY_H
#define TAMA_HOOKS_OWNERSHIP_DEPENDENCY_H

#include "scanner/base/str.h"

/* Each list has spaces between its items, and may be NULL. */
typedef struct {
    const char *name;
    const char *folders;   /* patterns for the last components of a path */
    const char *variables; /* NAME or NAME/below, where the variable holds absolute paths */
    /* Where a name alone proves nothing, one of these must exist too: a path from that folder or,
     * after ".../", from any folder above it. */
    const char *markers;
    const char *except;   /* tools' caches and work folders in it, as in .gitignore */
    const char *patching; /* the manager's own way to change a package; may be NULL */
} Manager;

/* These are in managers.c. */
extern const Manager managers[];
extern const size_t manager_count;
extern const char tool_checkouts[]; /* the folders of programs that are installed by cloning */

typedef struct Dependencies Dependencies;

const Dependencies *dependencies_load(Arena *arena);

/* Whose packages the folder holds, if it is the top of such a folder; otherwise NULL. The path is
 * absolute, with its links resolved. */
const Manager *dependencies_manager(Arena *arena, const Dependencies *dependencies, Str folder);

/* Whether a path below the top of the manager's folder is left to tools. */
bool manager_excepts(Arena *arena, const Manager *manager, Str relative);

#endif
