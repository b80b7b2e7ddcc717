/* Which store a path is, or which stores lie below it. This is text matching alone.
 *
 *     {home}/.codex/auth.json        codex: the harness's folder and the file's name
 *     {$CODEX_HOME}/auth.json        codex: its variable stands for the folder
 *     /mnt/codex-home/auth.json      codex, by weaker evidence: the folder is called its home
 *     {?root}/auth.json              none: Composer has one too
 *     {home}/.claude                 a folder that holds claude's
 *     {?project}/.claude             none: a project's own folder
 *     keychain:Codex Auth            codex: its item in the keychain */
#ifndef TAMA_MODEL_LOCATE_H
#define TAMA_MODEL_LOCATE_H

#include "scanner/model/evidence.h"

typedef struct {
    const Store *store;
    Str rest;        /* from the path down to the store's file; empty if the path is that file */
    bool weak;       /* known only by what the code calls its folder */
    bool rare;       /* one of the store's rare_paths, in a folder that also holds a usual one */
    bool by_context; /* and by what else its file speaks of */
} Location;

typedef VEC(Location) LocationList;

/* A keychain item has a path too: this, and then its service. */
#define KEYCHAIN_PATH "keychain:"

/* The stores at or below a clean path. The first leaves out the locations that are `rare`, so
 * that a copy of ~/.codex without its auth.json is clean. */
LocationList locate_stores(Arena *arena, const Catalog *catalog, Str path);
LocationList locate_all_stores(Arena *arena, const Catalog *catalog, Str path);

/* Whether a path, or the part of one, is a store, a folder on the way to one, or its file's name.
 */
bool locate_leads_to_store(Arena *arena, const Catalog *catalog, Str path);
bool locate_is_file_name(const Catalog *catalog, Str name);

/* Whether a text mentions a store as a path does, and not only a harness by its name. */
bool locate_mentions_path(const Catalog *catalog, Str text);

#endif
