/* Folders of installed dependency source, as dependencies.json declares them.
 *
 * Each of an entry's `folders` is a pattern for the last components of a path, or starts with a
 * $VARIABLE that holds absolute paths. Where a name alone proves nothing, one of its `markers`
 * must exist too: a path from that folder or, after ".../", from any folder above it. A name
 * that fits one of its `except` is a tool's cache or work folder, and no source.
 *
 * `patching` has each manager's own way to change a package. `tools` names the folders of programs
 * that are installed as a checkout, as Homebrew is. */
#ifndef TAMA_HOOKS_OWNERSHIP_DEPENDENCY_H
#define TAMA_HOOKS_OWNERSHIP_DEPENDENCY_H

#include "scanner/base/json.h"

typedef struct Dependencies Dependencies;

const Dependencies *dependencies_load(Arena *arena);

typedef struct {
    Str name;     /* empty if there is none */
    Str patching; /* may be empty */
    const Json *except;
} Manager;

/* Whose packages the folder holds, if it is the top of such a folder. The path is absolute, with
 * its links resolved. */
Manager dependencies_manager(Arena *arena, const Dependencies *dependencies, Str folder);

/* Whether a path below the top of the manager's folder is left to tools. */
bool manager_excepts(const Manager *manager, Str relative);

bool dependencies_name_tool(const Dependencies *dependencies, Str checkout);

#endif
