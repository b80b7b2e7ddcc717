#include "scanner/link/index.h"

#include <pthread.h>

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/link/definitions.h"

typedef struct {
    Arena arena;
    const Source *source;
    const Tree *tree;
} Loaded;

typedef struct {
    StrList paths;
    Map by_stem;     /* of StrList; a package's files are also under their folder's name */
    Map definitions; /* name -> StrList of paths */
    bool has_stems, has_definitions;
} Family;

struct Index {
    Snapshot *snapshot;
    pthread_mutex_t lock; /* on all below; what has been built never changes */
    Arena arena;
    bool is_listed;
    StrList paths;
    Family families[LANGUAGE_COUNT];
    Map loaded; /* path -> Loaded */
};

Language family_of(Language language)
{
    if (language == LANGUAGE_TYPESCRIPT)
        return LANGUAGE_JAVASCRIPT;
    return dialect_of(language) ? language : LANGUAGE_SHELL;
}

Index *index_new(Snapshot *snapshot)
{
    Arena arena = {0};
    Index *index = NEW(&arena, Index);
    index->arena = arena;
    index->snapshot = snapshot;
    pthread_mutex_init(&index->lock, NULL);
    return index;
}

void index_free(Index *index)
{
    for (size_t i = 0; i < index->loaded.entries.len; i++)
        arena_release(&((Loaded *)index->loaded.entries.items[i].value)->arena);
    pthread_mutex_destroy(&index->lock);
    Arena arena = index->arena;
    arena_release(&arena);
}

static void file_under(Index *index, Map *map, Str key, Str path)
{
    StrList *paths = map_get(map, key);
    if (!paths) {
        paths = NEW(&index->arena, StrList);
        map_put(&index->arena, map, str_copy(&index->arena, key), paths);
    }
    if (paths->len == 0 || paths->items[paths->len - 1].ptr != path.ptr)
        VEC_PUSH(&index->arena, paths, path);
}

static StrList filed_under(const Map *map, Str key)
{
    const StrList *paths = map_get(map, key);
    return paths ? *paths : (StrList){0};
}

static bool stands_for_folder(Language family, Str path)
{
    return family == LANGUAGE_GO || str_in(path_stem(path), "index mod lib __init__");
}

static void list_files(Index *index)
{
    StrList paths = index->snapshot->list(index->snapshot, &index->arena);
    str_list_sort(&paths);
    index->paths = paths;
    for (size_t i = 0; i < paths.len; i++) {
        Family *family = &index->families[family_of(language_of_name(paths.items[i]))];
        VEC_PUSH(&index->arena, &family->paths, paths.items[i]);
    }
}

static void list_stems(Index *index, Language language, Family *family)
{
    for (size_t i = 0; i < family->paths.len; i++) {
        Str path = family->paths.items[i];
        if (stands_for_folder(language, path))
            file_under(index, &family->by_stem, path_base(path_dir(path)), path);
        if (language != LANGUAGE_GO)
            file_under(index, &family->by_stem, path_stem(path), path);
    }
}

static void list_definitions(Index *index, Family *family)
{
    Arena scratch = {0};
    for (size_t i = 0; i < family->paths.len; i++) {
        Str path = family->paths.items[i];
        Str text;
        Error ignored; /* a file that matters is reported when it is read for its own sake */
        if (index->snapshot->read(index->snapshot, &scratch, path, &text, &ignored) &&
            text.len <= LIMIT_IMPORTED_FILE) {
            StrList names = definitions_in(&scratch, language_of_name(path), str_without_bom(text));
            for (size_t j = 0; j < names.len; j++)
                file_under(index, &family->definitions, names.items[j], path);
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
}

typedef enum { NEED_PATHS, NEED_STEMS, NEED_DEFINITIONS } Need;

static const Family *family_with(Index *index, Language language, Need need)
{
    Family *family = &index->families[language];
    pthread_mutex_lock(&index->lock);
    if (!index->is_listed)
        list_files(index);
    if (need == NEED_STEMS && !family->has_stems)
        list_stems(index, language, family);
    if (need == NEED_DEFINITIONS && !family->has_definitions)
        list_definitions(index, family);
    index->is_listed = true;
    family->has_stems |= need == NEED_STEMS;
    family->has_definitions |= need == NEED_DEFINITIONS;
    pthread_mutex_unlock(&index->lock);
    return family;
}

StrList index_paths(Index *index)
{
    family_with(index, LANGUAGE_NONE, NEED_PATHS);
    return index->paths;
}

StrList index_family(Index *index, Language family)
{
    return family_with(index, family, NEED_PATHS)->paths;
}

static const Loaded *already_loaded(Index *index, Str path)
{
    pthread_mutex_lock(&index->lock);
    const Loaded *loaded = map_get(&index->loaded, path);
    pthread_mutex_unlock(&index->lock);
    return loaded;
}

static Loaded read_and_parse(Snapshot *snapshot, Str path)
{
    Loaded loaded = {0};
    Str text;
    Error ignored;
    if (!snapshot->read(snapshot, &loaded.arena, path, &text, &ignored) || text.len > LIMIT_FILE)
        return loaded;
    Language language = language_of_file(path, text);
    loaded.source = source_of_file(&loaded.arena, str_copy(&loaded.arena, path), text,
                                   language == LANGUAGE_NONE ? LANGUAGE_SHELL : language);
    Arena scratch = {0};
    loaded.tree = dialect_of(language) && text.len <= LIMIT_IMPORTED_FILE
                      ? tree_parse(&loaded.arena, &scratch, loaded.source)
                      : NULL;
    arena_release(&scratch);
    return loaded;
}

/* Parsing is done outside the lock. If two threads both do it, the second's is thrown away. */
static const Loaded *load(Index *index, Str path)
{
    const Loaded *known = already_loaded(index, path);
    if (known)
        return known;
    Loaded fresh = read_and_parse(index->snapshot, path);
    pthread_mutex_lock(&index->lock);
    void **slot = map_slot(&index->arena, &index->loaded, str_copy(&index->arena, path));
    if (*slot) {
        arena_release(&fresh.arena);
    } else {
        *slot = NEW(&index->arena, Loaded);
        *(Loaded *)*slot = fresh;
    }
    known = *slot;
    pthread_mutex_unlock(&index->lock);
    return known;
}

const Source *index_source(Index *index, Str path)
{
    return load(index, path)->source;
}

const Tree *index_parsed(Index *index, Str path)
{
    const Loaded *loaded = already_loaded(index, path);
    return loaded ? loaded->tree : NULL;
}

const Tree *index_tree(Index *index, Str path)
{
    return load(index, path)->tree;
}

StrList index_named(Index *index, Language family, Str stem)
{
    return filed_under(&family_with(index, family, NEED_STEMS)->by_stem, stem);
}

StrList index_defining(Index *index, Language family, Str name)
{
    return filed_under(&family_with(index, family, NEED_DEFINITIONS)->definitions, name);
}
