/* Where each harness looks for hooks, and what it expects to find there. */
#ifndef TAMA_HOOKS_SETUP_SITE_H
#define TAMA_HOOKS_SETUP_SITE_H

#include "hooks/harness/harness.h"

/* Either an entry in a JSON settings file, or else a module of ours that the harness loads. */
typedef struct {
    const char *event;       /* the list, within "hooks", that the entry joins */
    const char *matcher;     /* if set, the list holds groups of handlers, each with a matcher */
    const char *handler;     /* as JSON, with an empty command */
    const char *command_key; /* where in the handler the command goes */
    const char *blank;       /* the file with no hooks in it */
    bool has_version;        /* the file is to say "version": 1 */
    bool has_comments;       /* the harness allows them in its JSON */
    const char *bridge;      /* the module's own part, among the embedded files */
} HookForm;

/* One file that can hold a harness's hook. */
typedef struct {
    Harness harness;
    const HookForm *form;
    bool in_project;
    bool for_team; /* in a project, and to be committed */
    Str folder;    /* the harness's own, or the project */
    Str path;      /* NUL-terminated */
} Site;

typedef VEC(Site) SiteList;

/* The harness's folder for this user, wherever its variable moves it. Empty with no HOME. */
Str site_user_folder(Arena *arena, Harness harness);

/* Whether the user has that folder, or the harness's program is on PATH. */
bool site_harness_present(Arena *arena, Harness harness);

/* The user's file, then one for each of OMP's profiles. */
SiteList sites_of_user(Arena *arena, Harness harness);

/* The file for the project in `folder`. Only Claude Code has one for the team and another for
 * each person. */
Site site_of_project(Arena *arena, Harness harness, Str folder, bool for_team);

/* Whether a project's file is in fact the user's own, as when the project is the home. */
bool site_is_users(Arena *arena, const Site *site);

/* Where hooks are to find this program: by its name on PATH if that leads here, since a package
 * manager keeps that link across upgrades. */
Str site_program(Arena *arena);

/* A path for a person to read, with ~ for the home. */
const char *site_show(Arena *arena, Str path);

#endif
