/* Within hooks/git: the hook files of the repository around the working folder. */
#ifndef TAMA_GIT_REPOSITORY_H
#define TAMA_GIT_REPOSITORY_H

#include "hooks/git/manager.h"

enum { HOOK_COUNT = 2 };

extern const char *const hook_names[HOOK_COUNT];

typedef struct {
    bool exists, is_link;
    bool runs; /* it is executable */
    Str path;
    Str text; /* empty if it cannot be read */
} HookFile;

typedef struct {
    const char *name;
    HookFile entry; /* the one that git runs */
    HookFile file;  /* where our script belongs */
    HookFile kept;  /* the one that our script displaced */
    bool ours;      /* `file` is our script */
    bool managed;   /* `entry` runs the manager */
} Hook;

typedef struct {
    Arena *arena;
    Str folder, top;
    Manager manager;
    bool dry_run;
    Buf report;
} Repository;

bool repository_open(Arena *arena, bool dry_run, Repository *r, Error *error);

HookFile repository_file(const Repository *r, const char *name, const char *suffix);
Hook repository_hook(const Repository *r, const char *name);

#endif
