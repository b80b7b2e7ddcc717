#include "scanner/link/index.h"

#include <pthread.h>

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/link/outline.h"
#include "scanner/source/syntax/dialect.h"

typedef struct {
    StrList paths;
    Map by_word; /* of StrList */
    bool has_words;

    /* Every thread that needs the definitions helps to gather them, a file at a time. */
    Map definitions; /* name -> StrList */
    size_t begun, surveyed;
} Family;

struct Index {
    Snapshot *snapshot;
    pthread_mutex_t lock; /* on all below; what has been built never changes */
    pthread_cond_t surveyed;
    Arena arena;
    bool is_listed;
    Family families[LANGUAGE_COUNT];
};

Language family_of(Language language)
{
    if (language == LANGUAGE_TYPESCRIPT)
        return LANGUAGE_JAVASCRIPT;
    return dialect_of(language) ? language : LANGUAGE_SHELL;
}

Str module_word(Language family, Str path)
{
    Str stem = path_stem(path);
    if (family != LANGUAGE_GO &&
        (family == LANGUAGE_SHELL || !str_in(stem, "index mod lib __init__")))
        return stem;
    Str folder = path_dir(path);
    bool is_package = family != LANGUAGE_GO && str_is(path_base(folder), "src");
    return path_base(is_package ? path_dir(folder) : folder);
}

Index *index_new(Snapshot *snapshot)
{
    Arena arena = {0};
    Index *index = NEW(&arena, Index);
    index->arena = arena;
    index->snapshot = snapshot;
    pthread_mutex_init(&index->lock, NULL);
    pthread_cond_init(&index->surveyed, NULL);
    return index;
}

void index_free(Index *index)
{
    pthread_cond_destroy(&index->surveyed);
    pthread_mutex_destroy(&index->lock);
    Arena arena = index->arena;
    arena_release(&arena);
}

/* Keeps the paths under a key sorted. They come nearly in order. */
static void file_under(Index *index, Map *map, Str key, Str path)
{
    StrList *paths = map_get(map, key);
    if (!paths) {
        paths = NEW(&index->arena, StrList);
        *paths = (StrList){NEW(&index->arena, Str), 0, 1};
        map_put(&index->arena, map, str_copy(&index->arena, key), paths);
    }
    size_t at = paths->len;
    while (at && str_compare(paths->items[at - 1], path) > 0)
        at--;
    if (at && paths->items[at - 1].ptr == path.ptr)
        return;
    VEC_PUSH(&index->arena, paths, path);
    memmove(paths->items + at + 1, paths->items + at, (paths->len - 1 - at) * sizeof(Str));
    paths->items[at] = path;
}

static StrList filed_under(const Map *map, Str key)
{
    const StrList *paths = map_get(map, key);
    return paths ? *paths : (StrList){0};
}

/* Returns with the lock held. */
static Family *lock_family(Index *index, Language language)
{
    pthread_mutex_lock(&index->lock);
    if (!index->is_listed) {
        StrList paths = index->snapshot->list(index->snapshot, &index->arena);
        str_list_sort(&paths);
        for (size_t i = 0; i < paths.len; i++) {
            Language named = language_of_name(paths.items[i]);
            if (named != LANGUAGE_NONE || language_may_have_shebang(paths.items[i]))
                VEC_PUSH(&index->arena, &index->families[family_of(named)].paths, paths.items[i]);
        }
        index->is_listed = true;
    }
    return &index->families[language];
}

StrList index_family(Index *index, Language language)
{
    StrList paths = lock_family(index, language)->paths;
    pthread_mutex_unlock(&index->lock);
    return paths;
}

StrList index_named(Index *index, Language language, Str word)
{
    Family *family = lock_family(index, language);
    for (size_t i = 0; !family->has_words && i < family->paths.len; i++) {
        Str path = family->paths.items[i];
        file_under(index, &family->by_word, module_word(language, path), path);
        if (language == LANGUAGE_GO)
            continue;
        file_under(index, &family->by_word, path_stem(path), path);
        if (!str_eq(module_word(language, path), path_stem(path)))
            file_under(index, &family->by_word, path_base(path_dir(path)), path);
    }
    family->has_words = true;
    pthread_mutex_unlock(&index->lock);
    return filed_under(&family->by_word, word);
}

static StrList definitions_of(Snapshot *snapshot, Arena *arena, Language family, Str path)
{
    Str text;
    Error ignored; /* a file that matters is reported when it is read for its own sake */
    if (!snapshot->read(snapshot, arena, path, &text, &ignored) || text.len > LIMIT_IMPORTED_FILE)
        return (StrList){0};
    return outline_definitions(arena, family, text);
}

StrList index_defining(Index *index, Language language, Str name)
{
    Arena scratch = {0};
    Family *family = lock_family(index, language);
    while (family->begun < family->paths.len) {
        Str path = family->paths.items[family->begun++];
        pthread_mutex_unlock(&index->lock);
        arena_reset(&scratch);
        StrList names = definitions_of(index->snapshot, &scratch, language, path);
        pthread_mutex_lock(&index->lock);
        for (size_t i = 0; i < names.len; i++)
            file_under(index, &family->definitions, names.items[i], path);
        if (++family->surveyed == family->paths.len)
            pthread_cond_broadcast(&index->surveyed);
    }
    while (family->surveyed < family->paths.len)
        pthread_cond_wait(&index->surveyed, &index->lock);
    pthread_mutex_unlock(&index->lock);
    arena_release(&scratch);
    return filed_under(&family->definitions, name);
}
