/* The stores that this machine's harnesses are using. They are known by their place on disk, so
 * that whatever looks for copies can pass them by without opening them. */
#ifndef TAMA_INPUT_LIVE_H
#define TAMA_INPUT_LIVE_H

#include <sys/stat.h>

#include "scanner/model/catalog.h"

typedef struct {
    const Store *store;
    Str path; /* with links resolved */
    dev_t device;
    ino_t inode;
    bool has_other_names;
} LiveStore;

typedef struct {
    const Catalog *catalog;
    VEC(LiveStore) stores;
    StrList endings; /* the name of each store's file; or of its folder, if the file's varies */
} LiveStores;

/* Those in the home, and wherever the environment's variables have moved them. */
LiveStores live_stores_find(Arena *arena, const Catalog *catalog);

/* Whether this file could be one, of any user. If not, it is safe to open without a stat(). */
bool live_may_be_at(const LiveStores *live, Str path);

/* The one that this file is, under whatever name; or NULL. */
const LiveStore *live_store_of(const LiveStores *live, const struct stat *status);

/* Whether a path, from the root and without its first slash, is a store in any user's home. */
bool live_in_some_home(const LiveStores *live, Str path);

#endif
