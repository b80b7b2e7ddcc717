/* The stores that this user's scans and hooks know. */
#ifndef TAMA_INPUT_STORES_H
#define TAMA_INPUT_STORES_H

#include "scanner/model/catalog.h"

/* The built-in stores, then those of $XDG_CONFIG_HOME/tama/stores.json if it exists, then those
 * of each of `files`. NULL if one cannot be read or is malformed. */
Catalog *stores_load(Arena *arena, StrList files, Error *error);

/* The same with no more files, for one thread only; see catalog_baked_deferred(). */
Catalog *stores_load_deferred(Arena *arena, Error *error);

#define SETTINGS_FILE ".tama.json"

/* The nearest such file at or above the absolute `folder`, or the empty slice. NUL-terminated. */
Str stores_project_file(Arena *arena, Str folder);

/* Adds the stores that it declares, if any, and reads nothing else of it. */
bool stores_add_project(Arena *arena, Catalog *catalog, Str path, Error *error);

#endif
