/* Every language resolves imports in its own way, and each build tool adds aliases. Instead of
 * modelling them, we find the files that define the name, and take the one whose path agrees best
 * with what the import spells and lies nearest to the importer. */
#include "scanner/link/resolve.h"

#include "scanner/base/path.h"
#include "scanner/link/definitions.h"
#include "scanner/model/evidence.h"

enum {
    MOST_NAMESAKES = 4,
    MOST_PARTS_OF_A_CLASS = 64,
    SHORTEST_METHOD = 5,
    WORD_SCORE = 64,
    EXACT_SCORE = 4096
};

static int shared_folders(Str a, Str b)
{
    int count = 0;
    for (size_t i = 0; i < a.len && i < b.len && a.ptr[i] == b.ptr[i]; i++)
        count += a.ptr[i] == '/';
    return count;
}

static bool has_component(Str path, Str word)
{
    for (Str part; str_next(&path, '/', &part);)
        if (str_eq(path.len ? part : path_stem(part), word) ||
            (str_starts(part, word) && str_at(part, word.len) == '-'))
            return true;
    return false;
}

typedef struct {
    Arena scratch;
    Str from;
    Language family;
    Str module;
    Str target;    /* of a relative import: the file without its extension, or the folder */
    bool anywhere; /* no import says where to look */
} Query;

static Str without_extension(Str path)
{
    Str extension = path_extension(path);
    return language_of_name(path) == LANGUAGE_NONE
               ? path
               : str_slice(path, 0, path.len - extension.len - 1);
}

/* "./a/b.js", and Python's "..a.b" */
static Str relative_target(Query *q)
{
    Str folder = path_dir(q->from);
    Str module = q->module;
    if (!str_starts(module, S(".")))
        return (Str){0};
    if (q->family == LANGUAGE_PYTHON) {
        for (module = str_skip(module, 1); str_strip_prefix(&module, S("."));)
            folder = path_join(&q->scratch, folder, S(".."));
        module = str_replace(&q->scratch, module, S("."), S("/"));
    }
    return without_extension(path_clean(&q->scratch, path_join(&q->scratch, folder, module)));
}

static int agreeing_words(Str module, Str path)
{
    int count = 0;
    for (size_t at = 0, end = 0; at < module.len; at = end + 1) {
        for (end = at; is_word(str_at(module, end)) || str_at(module, end) == '-';)
            end++;
        count += end > at && has_component(path, str_slice(module, at, end));
    }
    return count;
}

/* How well a file fits an import. Below zero, it cannot be the one meant. */
static int fitness(Query *q, Str path)
{
    int nearness = 2 * shared_folders(q->from, path) + !file_is_test(path);
    if (str_eq(path, q->from))
        return -1;
    if (q->anywhere)
        return agreeing_words(q->module, path) * WORD_SCORE + nearness;
    if (q->target.ptr) {
        if (str_eq(without_extension(path), q->target))
            return EXACT_SCORE;
        Str folder = str_is(path_base(q->target), "index") ? path_dir(q->target) : q->target;
        return str_is(folder, ".") || path_within(path, folder, NULL) ? nearness : -1;
    }
    if (q->family == LANGUAGE_GO && q->module.len == 0)
        return str_eq(path_dir(path), path_dir(q->from)) ? nearness : -1;
    if (q->family == LANGUAGE_GO && !str_eq(path_base(path_dir(path)), path_base(q->module)))
        return -1;
    int words = agreeing_words(q->module, path);
    bool is_own_crate =
        q->family == LANGUAGE_RUST &&
        !str_in(str_slice(q->module, 0, str_find_byte(q->module, '.')), "std core tokio");
    return words || q->module.len == 0 || is_own_crate ? words * WORD_SCORE + nearness : -1;
}

static Str fittest(Query *q, StrList candidates)
{
    Str best = {0};
    int best_score = -1;
    for (size_t i = 0; i < candidates.len; i++) {
        int score = fitness(q, candidates.items[i]);
        best = score > best_score ? candidates.items[i] : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

/* The file that the import itself names, which may pass the name on from another. */
static Str named_file(Index *index, Query *q)
{
    Str module = q->target.ptr ? q->target : q->module;
    if (q->family == LANGUAGE_PYTHON && !q->target.ptr)
        module = str_skip(module, str_find_last_byte(module, '.') + 1);
    else if (q->family != LANGUAGE_JAVASCRIPT && q->family != LANGUAGE_PYTHON)
        return (Str){0};
    module = without_extension(module);
    Str stem = path_base(str_is(path_base(module), "index") ? path_dir(module) : module);
    return fittest(q, index_named(index, q->family, stem));
}

static Str find_import(Index *index, Query *q, Str name)
{
    Str named = named_file(index, q);
    if (named.len && (fitness(q, named) == EXACT_SCORE || str_is(name, "default")))
        return named;
    Str defined = fittest(q, index_defining(index, q->family, name));
    return defined.len ? defined : named;
}

/* Among the files that define a method, those that spell its class; with no class to go by, any,
 * as long as the name is rare. */
static Str find_method(Index *index, Query *q, Str class_name, Str name)
{
    StrList candidates = index_defining(index, q->family, name);
    if (class_name.len == 0)
        return candidates.len <= MOST_NAMESAKES && name.len >= SHORTEST_METHOD
                   ? fittest(q, candidates)
                   : (Str){0};
    if (q->family == LANGUAGE_GO)
        return fittest(q, candidates);
    StrList of_class = index_defining(index, q->family, class_name);
    StrList both = {0};
    for (size_t i = 0; i < of_class.len && of_class.len <= MOST_PARTS_OF_A_CLASS; i++)
        if (str_list_has(candidates, of_class.items[i]))
            VEC_PUSH(&q->scratch, &both, of_class.items[i]);
    return fittest(q, both);
}

const Tree *resolve_definition(Index *index, const Source *from, Seek seek, Str module, Str name)
{
    Query q = {.from = from->name, .family = family_of(from->language)};
    Str path;
    if (seek == SEEK_IMPORT) {
        q.module = module;
        q.target = relative_target(&q);
        path = find_import(index, &q, name);
    } else {

        q.anywhere = module.len == 0;
        path = find_method(index, &q, module, name);
    }
    arena_release(&q.scratch);
    return path.len ? index_tree(index, path) : NULL;
}

const Source *resolve_script(Index *index, const Source *from, Str path)
{
    while (from->host.source)
        from = from->host.source;
    Str name = path_base(path);
    if (hole_in(name))
        return NULL;
    Query q = {.from = from->name, .family = family_of(language_of_name(name)), .anywhere = true};
    StrList namesakes = index_named(index, q.family, path_stem(name));
    StrList candidates = {0};
    for (size_t i = 0; i < namesakes.len; i++)
        if (str_eq(path_base(namesakes.items[i]), name))
            VEC_PUSH(&q.scratch, &candidates, namesakes.items[i]);
    q.module = path;
    Str found = fittest(&q, candidates);
    arena_release(&q.scratch);
    return found.len ? index_source(index, found) : NULL;
}

static void add_nearest(Arena *arena, StrList *imports, Str from, StrList candidates)
{
    int nearest = 0;
    for (size_t i = 0; candidates.len > MOST_NAMESAKES && i < candidates.len; i++) {
        int shared = shared_folders(from, candidates.items[i]);
        nearest = shared > nearest ? shared : nearest;
    }
    for (size_t i = 0; i < candidates.len; i++)
        if (shared_folders(from, candidates.items[i]) >= nearest)
            VEC_PUSH(arena, imports, candidates.items[i]);
}

StrList resolve_imports(Index *index, Arena *arena, Str from, Str text)
{
    Language language = language_of_file(from, text);
    StrList words = imported_words_in(arena, language, text);
    if (language == LANGUAGE_SWIFT)
        return index_family(index, language);
    if (language == LANGUAGE_GO)
        VEC_PUSH(arena, &words, path_base(path_dir(from)));
    StrList imports = {0};
    Map seen = {0};
    for (size_t i = 0; i < words.len; i++) {
        if (!map_add(arena, &seen, words.items[i]))
            continue;
        add_nearest(arena, &imports, from, index_named(index, family_of(language), words.items[i]));
    }
    return imports;
}
