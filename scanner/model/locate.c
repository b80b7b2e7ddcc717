#include "scanner/model/locate.h"

#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/hole.h"

typedef enum { MATCH_NONE, MATCH_WEAK, MATCH_SURE } Match;

static bool stands_for(const Store *store, Str component, Str place)
{
    Hole hole;
    if (!hole_is_whole(component, &hole) || hole.kind != HOLE_VARIABLE)
        return false;
    for (size_t i = 0; i < store->variables.len; i++) {
        const StoreVariable *variable = &store->variables.items[i];
        if (str_eq(variable->name, hole.name) && str_eq(variable->stands_for, place))
            return true;
    }
    return false;
}

static bool component_matches(Str pattern, Str component)
{
    if (str_eq(pattern, component))
        return true;
    if (str_at(pattern, 0) != '*')
        return false;
    Str end = str_skip(pattern, 1);
    return glob_has_wildcard(end, 0) ? glob_match(pattern, component, 0) : str_ends(component, end);
}

/* Walks up `path` and `place`, a part of a store's path below the home, for as long as they
 * agree. A file is a store under any folder; a folder holds one only under a home. */
static Match match(const Catalog *catalog, const Store *store, Str path, Str place, bool is_file)
{
    for (size_t agreed = 0;; agreed++) {
        Str component = path_base(path);
        if (stands_for(store, component, place))
            return MATCH_SURE;
        if (place.len == 0)
            return is_file || (agreed ? evidence_is_user_home(path) : hole_is_home(path))
                       ? MATCH_SURE
                       : MATCH_NONE;
        if (!component_matches(path_base(place), component))
            return is_file && agreed && evidence_holds_file(catalog, store, path, path_base(place))
                       ? MATCH_WEAK
                       : MATCH_NONE;
        path = path_parent(path);
        place = path_parent(place);
    }
}

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Str path, last;                      /* and its last component */
    bool ends_in_home, ends_in_variable; /* one that moves a store */
    LocationList found;
} Search;

static bool try_place(Search *search, const Store *store, Str file, size_t length)
{
    Match how =
        match(search->catalog, store, search->path, str_slice(file, 0, length), length == file.len);
    if (how != MATCH_NONE)
        VEC_PUSH(
            search->arena, &search->found,
            (Location){store, str_skip(file, length + (length > 0)), .weak = how == MATCH_WEAK});
    return how != MATCH_NONE;
}

/* Tries each beginning of the store's file, longest first, whose last component could be the
 * path's. A variable could stand for any of them, and the home for the empty one. */
static void locate_file(Search *search, const Store *store, Str file)
{
    bool stands_in = search->ends_in_variable && store->variables.len;
    for (size_t end = file.len, start = end; start > 0; end = start - 1) {
        for (start = end; start && file.ptr[start - 1] != '/';)
            start--;
        bool could_be = stands_in || file.ptr[start] == '*' ||
                        str_eq(str_slice(file, start, end), search->last);
        if (could_be && try_place(search, store, file, end))
            return;
    }
    if (stands_in || search->ends_in_home)
        try_place(search, store, file, 0);
}

static void locate_store(Search *search, const Store *store, bool with_rare)
{
    bool holds_usual = false;
    for (size_t i = 0; i < store->paths.len; i++) {
        size_t before = search->found.len;
        locate_file(search, store, store->paths.items[i]);
        if (search->found.len == before)
            continue;
        if (!str_list_has(store->rare_paths, store->paths.items[i]))
            holds_usual = true;
        else if (holds_usual && with_rare)
            search->found.items[before].rare = true;
        else if (holds_usual)
            search->found.len = before;
    }
}

/* Most paths are some file that has nothing of a store's name, nor a variable that stands for one.
 */
static bool is_other_file(const Catalog *catalog, Str path)
{
    for (Hole hole = {0}; hole_find(path, hole.end, &hole);)
        if (hole.kind != HOLE_HOME)
            return false;
    return path_extension(path).len && !catalog_mentions(catalog, path);
}

static LocationList locate(Arena *arena, const Catalog *catalog, Str path, bool with_rare)
{
    if (is_other_file(catalog, path))
        return (LocationList){0};
    Search search = {.arena = arena, .catalog = catalog, .path = path, .last = path_base(path)};
    Hole hole;
    search.ends_in_home = hole_is_home(search.last);
    search.ends_in_variable =
        hole_is_whole(search.last, &hole) && catalog_has_variable(catalog, hole.name);
    Str name;
    bool is_some_home = evidence_is_whole_home(catalog, path, &name);
    for (size_t i = 0; i < catalog->stores.len && path.len <= LIMIT_PATH; i++) {
        const Store *store = catalog->stores.items[i];
        size_t before = search.found.len;
        locate_store(&search, store, with_rare);
        if (search.found.len == before && is_some_home && name_has_any_word(name, store->words))
            VEC_PUSH(arena, &search.found,
                     (Location){store, path_base(store->paths.items[0]), .weak = true});
    }
    return search.found;
}

/* A second profile's item has the same service with a suffix. */
static const Store *store_of_item(const Catalog *catalog, Str service)
{
    for (size_t i = 0; i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        if (store->keychain.len && str_starts(service, store->keychain))
            return store;
    }
    return NULL;
}

LocationList locate_stores(Arena *arena, const Catalog *catalog, Str path)
{
    if (str_strip_prefix(&path, S(KEYCHAIN_PATH))) {
        LocationList found = {0};
        Location item = {.store = store_of_item(catalog, path)};
        if (item.store)
            VEC_PUSH(arena, &found, item);
        return found;
    }
    return locate(arena, catalog, path, false);
}

LocationList locate_all_stores(Arena *arena, const Catalog *catalog, Str path)
{
    return str_starts(path, S(KEYCHAIN_PATH)) ? locate_stores(arena, catalog, path)
                                              : locate(arena, catalog, path, true);
}

bool locate_is_file_name(const Catalog *catalog, Str name)
{
    for (size_t i = 0; name.len && i < catalog->stores.len; i++) {
        StrList paths = catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            if (str_ends(paths.items[j], name) && path_ends(paths.items[j], name, NULL))
                return true;
    }
    return false;
}

/* Whether `path` is the folders that lead from the home towards a store. */
static bool is_own_folder(const Catalog *catalog, Str path)
{
    for (size_t i = 0; i < catalog->stores.len && str_at(path, 0) == '.'; i++) {
        StrList paths = catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            if (path_within(paths.items[j], path, NULL))
                return true;
    }
    return false;
}

bool locate_leads_to_store(Arena *arena, const Catalog *catalog, Str path)
{
    if (path.len > LIMIT_PATH || str_find_byte(path, '\n') != NOT_FOUND)
        return false;
    path = path_clean(arena, path);
    return store_of_item(catalog, path) || locate_is_file_name(catalog, path_base(path)) ||
           is_own_folder(catalog, path) || locate_stores(arena, catalog, path).len;
}

bool locate_mentions_path(const Catalog *catalog, Str text)
{
    for (size_t i = 0; i < catalog->names.len; i++) {
        Str name = catalog->names.items[i];
        bool is_bare = is_lower(name.ptr[0]) && str_find_byte(name, '.') == NOT_FOUND;
        for (size_t from = 0, at; (at = str_find(str_skip(text, from), name)) != NOT_FOUND;
             from += at + 1) {
            char before = str_at(text, from + at - 1);
            if (name_stands_at(text, from + at, name) &&
                (!is_bare || before == '.' || before == '/'))
                return true;
        }
    }
    return false;
}
