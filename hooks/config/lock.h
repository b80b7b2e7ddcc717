/* One lock for all the settings that tama changes, its own and the harnesses'. It is held from
 * reading a file to replacing it, and never while waiting for a person or a server. Readers need
 * none, since files are replaced in one step. */
#ifndef TAMA_HOOKS_CONFIG_LOCK_H
#define TAMA_HOOKS_CONFIG_LOCK_H

#include "scanner/base/str.h"

typedef struct {
    int fd;
} Lock;

/* Waits for it. With no such folder, or on a file system that has no locks, nothing is held. */
Lock lock_folder(const char *folder);

/* On tama's own folder of settings, which is made first if `make_folder`. */
Lock lock_settings(Arena *arena, bool make_folder);
void lock_release(Lock lock);

/* Replaces a settings file, under the lock, and clears away what a killed tama left beside it.
 * A new file is private. */
bool lock_replace(Arena *arena, Str path, Str text, Error *error);

#endif
