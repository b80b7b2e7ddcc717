/* git's pre-commit and pre-merge-commit hooks, in the repository of the working folder.
 * Each *report says what was done or found, in whole lines for a person, also on failure. */
#ifndef TAMA_GIT_INSTALL_H
#define TAMA_GIT_INSTALL_H

#include "scanner/base/str.h"

/* Makes both hooks run this program, as well as all that they ran before. Twice is the same as
 * once. With `dry_run` nothing changes, and the report says what would. */
bool git_hook_install(Arena *arena, bool dry_run, Str *report, Error *error);

/* Removes our hooks and puts back the ones they had displaced. */
bool git_hook_uninstall(Arena *arena, bool dry_run, Str *report, Error *error);

typedef enum {
    GIT_HOOK_NO_REPOSITORY,
    GIT_HOOK_ABSENT,
    GIT_HOOK_WORKING, /* it was run on a copy, and refused it */
    GIT_HOOK_BROKEN,  /* the report says how to fix it */
} GitHookStatus;

/* Here the report is one sentence, with no newline. */
GitHookStatus git_hook_status(Arena *arena, Str *report);

#endif
