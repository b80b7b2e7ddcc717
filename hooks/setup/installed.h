/* Which of tama's hooks are in place. */
#ifndef TAMA_HOOKS_SETUP_INSTALLED_H
#define TAMA_HOOKS_SETUP_INSTALLED_H

#include "hooks/gates/registry.h"
#include "hooks/setup/site.h"

/* A harness's project hooks in that folder and in those above it, nearest first. */
SiteList installed_in_projects(Arena *arena, Harness harness, Str folder);

/* The most hooks that a harness may run for one tool call in that folder. */
size_t installed_count(Arena *arena, Harness harness, Str folder);

/* Whether any harness has the hook, for this user or in a project around the working folder. */
bool installed_anywhere(Arena *arena);

/* Whether such a project has a team's hook. */
bool installed_for_team(Arena *arena);

/* As registry_load(). But where there is none and a team's hook guards the working folder, this
 * process takes on that hook's defaults: all three gates, and the built-in judge. */
bool installed_gates(Arena *arena, Registry *registry, Error *error);

#endif
