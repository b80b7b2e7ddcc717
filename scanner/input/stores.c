#include "scanner/input/stores.h"

#include <errno.h>

#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"

static bool add_users_own(Arena *arena, Catalog *catalog, Error *error)
{
    Str path = places_user_file(arena, USER_CONFIG, "stores.json");
    /* Asked first because wording the error of a missing file loads more of libc than all else. */
    if (!file_exists(path.ptr) && (errno == ENOENT || errno == ENOTDIR))
        return true;
    const Json *document = json_read_file(arena, path.ptr, error);
    return document && catalog_add(arena, catalog, document, path.ptr, error);
}

Catalog *stores_load(Arena *arena, StrList files, Error *error)
{
    Catalog *catalog = catalog_baked(arena);
    bool ok = add_users_own(arena, catalog, error);
    for (size_t i = 0; ok && i < files.len; i++)
        ok = catalog_add_file(arena, catalog, str_c(arena, files.items[i]), error);
    return ok ? catalog : NULL;
}

Catalog *stores_load_deferred(Arena *arena, Error *error)
{
    Catalog *catalog = catalog_baked_deferred(arena);
    return add_users_own(arena, catalog, error) ? catalog : NULL;
}

Str stores_project_file(Arena *arena, Str folder)
{
    Str path = path_join(arena, folder, S(SETTINGS_FILE));
    if (file_exists(path.ptr))
        return path;
    return folder.len > 1 ? stores_project_file(arena, path_dir(folder)) : S("");
}

bool stores_add_project(Arena *arena, Catalog *catalog, Str path, Error *error)
{
    Json *settings = json_read_file(arena, path.ptr, error), *stores = json_get(settings, "stores");
    if (!stores)
        return settings;
    json_remove(settings, stores);
    Json *document = json_new_object(arena);
    json_set(arena, document, "stores", stores);
    json_set_number(arena, document, "version", 1);
    return catalog_add(arena, catalog, document, path.ptr, error);
}
