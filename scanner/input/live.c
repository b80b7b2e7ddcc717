#include "scanner/input/live.h"

#include <stdlib.h>

#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"

/* Adds the files that `rest`, which may hold a `*`, names below `place`. */
static void add_matches(Arena *arena, LiveStores *live, const Store *store, Str place, Str rest)
{
    Str name;
    struct stat status;
    if (!str_next(&rest, '/', &name)) {
        if (stat(place.ptr, &status) == 0 && S_ISREG(status.st_mode))
            VEC_PUSH(arena, &live->stores,
                     (LiveStore){store, file_real_path(arena, place.ptr), status.st_dev,
                                 status.st_ino, status.st_nlink > 1});
    } else if (glob_has_wildcard(name, 0)) {
        StrList names = file_list(arena, place.ptr);
        for (size_t i = 0; i < names.len; i++)
            if (glob_match(name, names.items[i], 0))
                add_matches(arena, live, store, path_join(arena, place, names.items[i]), rest);
    } else {
        add_matches(arena, live, store, path_join(arena, place, name), rest);
    }
}

static void add_path(Arena *arena, LiveStores *live, const Store *store, Str path)
{
    Str home = str_from(getenv("HOME"));
    if (home.len)
        add_matches(arena, live, store, home, path);
    for (size_t i = 0; i < store->variables.len; i++) {
        StoreVariable variable = store->variables.items[i];
        Str moved = str_from(getenv(str_c(arena, variable.name)));
        Str rest = path;
        if (moved.len &&
            (!variable.stands_for.len || path_within(path, variable.stands_for, &rest)))
            add_matches(arena, live, store, path_join(arena, home, moved), rest);
    }
}

LiveStores live_stores_find(Arena *arena, const Catalog *catalog)
{
    LiveStores live = {.catalog = catalog};
    for (size_t i = 0; i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        for (size_t j = 0; j < store->paths.len; j++) {
            Str path = store->paths.items[j];
            add_path(arena, &live, store, path);
            Str name = path_base(path);
            Str ending = glob_has_wildcard(name, 0) ? path_base(path_dir(path)) : name;
            if (!str_list_has(live.endings, ending))
                VEC_PUSH(arena, &live.endings, ending);
        }
    }
    return live;
}

bool live_may_be_at(const LiveStores *live, Str path)
{
    Str name = path_base(path);
    for (size_t i = 0; i < live->stores.len; i++) {
        const LiveStore *store = &live->stores.items[i];
        if (store->has_other_names || str_eq_nocase(name, path_base(store->path)))
            return true;
    }
    return str_list_has(live->endings, name) ||
           str_list_has(live->endings, path_base(path_dir(path)));
}

const LiveStore *live_store_of(const LiveStores *live, const struct stat *status)
{
    for (size_t i = 0; i < live->stores.len; i++) {
        const LiveStore *store = &live->stores.items[i];
        if (store->inode == status->st_ino && store->device == status->st_dev)
            return store;
    }
    return NULL;
}

/* Looking a user up could wait on a directory server, so a home is known by where it is. */
bool live_in_some_home(const LiveStores *live, Str path)
{
    Str top;
    bool has_top = str_next(&path, '/', &top);
    if (!has_top ||
        !(str_is(top, "root") || (str_in(top, "home Users") && str_next(&path, '/', &top))))
        return false;
    for (size_t i = 0; i < live->catalog->stores.len; i++) {
        StrList paths = live->catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            if (glob_match(paths.items[j], path, GLOB_PATH))
                return true;
    }
    return false;
}
