/* The projects that have a hook of their own: $XDG_CONFIG_HOME/tama/projects.json. Such a hook
 * outlives `tama uninstall`, and refuses every call once tama or its settings are gone. */
#ifndef TAMA_HOOKS_SETUP_PROJECTS_H
#define TAMA_HOOKS_SETUP_PROJECTS_H

#include "hooks/setup/site.h"

/* Those hooks, in the projects on record, in the working folder, and wherever the log shows that
 * an agent worked. A team's hook blocks nobody, and is left out. */
SiteList projects_hooks(Arena *arena);

/* Brings the record up to date, under lock_settings(). */
bool projects_record(Arena *arena, Error *error);

#endif
