/* Programs that own a repository's hook files, and write them afresh whenever they run. A hook of
 * ours in their place would not last, so the check goes into their configuration. */
#ifndef TAMA_GIT_MANAGER_H
#define TAMA_GIT_MANAGER_H

#include "scanner/base/buf.h"

/* The git setting that names this machine's tama, since a shared file cannot. */
#define PROGRAM_SETTING "tama.program"

/* One line of shell that checks a commit, and blocks nobody who has no tama. */
#define CHECK_LINE                                                                                 \
    "if tama=$(git config " PROGRAM_SETTING " || command -v tama); then "                          \
    "\"$tama\" scan --staged --format refusal || exit; fi"

/* MANAGER_SCRIPTS is a committed folder with a script for each hook: husky's, or the project's. */
typedef enum { MANAGER_NONE, MANAGER_SCRIPTS, MANAGER_LEFTHOOK } ManagerKind;

typedef struct {
    ManagerKind kind;
    const char *name;
    Str top;           /* of the work tree */
    Str config;        /* the folder of scripts, or lefthook's personal file */
    Str shared_config; /* lefthook's committed file */
    bool owns_folder;  /* git runs the scripts themselves, as with husky up to its version 8 */
} Manager;

/* `top` is empty in a bare repository. */
Manager manager_find(Arena *arena, Str top, Str hooks_folder);

/* The project itself, if it commits the folder that git takes its hooks from. */
Manager manager_of_project(Arena *arena, Str top, Str hooks_folder);

/* Whether a hook file with this text can take a line of shell. */
bool manager_is_shell(Str text);

/* Whether a hook file with this text runs the manager's configuration. */
bool manager_runs(const Manager *manager, Str hook_text);

/* Whether the pre-commit framework wrote it. That has no configuration for tama to join. */
bool manager_is_framework(Str hook_text);

/* The file in which the manager has the check for that hook; empty if it has none. */
Str manager_check_file(Arena *arena, const Manager *manager, const char *hook);

/* Each adds to the report what it did. Where joining is not safe, the error says what to add. */
bool manager_join(Buf *report, const Manager *manager, const char *hook, bool dry_run,
                  Error *error);
bool manager_leave(Buf *report, const Manager *manager, const char *hook, bool dry_run,
                   Error *error);

/* The name of a manager that wrote this hook file, and that tama cannot join; or NULL. */
const char *manager_other(Str hook_text);

#endif
