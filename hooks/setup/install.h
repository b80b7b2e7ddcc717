/* Puts the hook into one site's file, or takes it out, and says so on stdout. A file is replaced in
 * one step or not at all, and one that cannot be understood is left alone. The caller holds
 * lock_settings(). */
#ifndef TAMA_HOOKS_SETUP_INSTALL_H
#define TAMA_HOOKS_SETUP_INSTALL_H

#include "hooks/setup/site.h"

bool install_hook(Arena *arena, const Site *site, bool dry_run, Error *error);

/* Says nothing if the hook is not there; otherwise sets *found. */
bool uninstall_hook(Arena *arena, const Site *site, bool dry_run, bool *found, Error *error);

#endif
