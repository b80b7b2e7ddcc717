/* Every language resolves imports in its own way, and each build tool adds aliases. Instead of
 * modelling them, we find the files that define the name, and take the one whose path agrees best
 * with what the import spells and lies nearest to the importer. */
#include "scanner/link/resolve.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/link/outline.h"
#include "scanner/model/evidence.h"

enum { WORD_SCORE = 64, EXACT_SCORE = 4096 };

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
    Arena *arena;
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
            folder = path_join(q->arena, folder, S(".."));
        module = str_replace(q->arena, module, S("."), S("/"));
    }
    return without_extension(path_clean(q->arena, path_join(q->arena, folder, module)));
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

/* The candidates that fit best: one, or the first few of those that tie. */
static StrList fittest(Query *q, StrList candidates)
{
    StrList best = {0};
    int best_score = 0;
    for (size_t i = 0; i < candidates.len; i++) {
        int score = fitness(q, candidates.items[i]);
        if (score > best_score) {
            best.len = 0;
            best_score = score;
        }
        if (score == best_score && best.len < LIMIT_NAMESAKES)
            VEC_PUSH(q->arena, &best, candidates.items[i]);
    }
    return best;
}

static Str first_of(StrList paths)
{
    return paths.len ? paths.items[0] : S("");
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
    return first_of(fittest(q, index_named(index, q->family, stem)));
}

static StrList find_import(Index *index, Query *q, Str name)
{
    Str named = named_file(index, q);
    bool is_sure = named.len && (fitness(q, named) == EXACT_SCORE || str_is(name, "default"));
    StrList found = is_sure ? (StrList){0} : fittest(q, index_defining(index, q->family, name));
    if (found.len == 0 && named.len)
        VEC_PUSH(q->arena, &found, named);
    return found;
}

/* Among the files that define a method, those that spell its class. With no class to go by, the
 * nearest will do, as long as the name is rare. */
static StrList find_method(Index *index, Query *q, Str class_name, Str name)
{
    StrList candidates = index_defining(index, q->family, name);
    if (class_name.len == 0)
        return fittest(q, candidates.len <= LIMIT_NAMESAKES ? candidates : (StrList){0});
    if (q->family == LANGUAGE_GO) /* whose methods lie anywhere in the package of their type */
        return fittest(q, candidates);
    StrList of_class = index_defining(index, q->family, class_name);
    StrList both = {0};
    for (size_t i = 0, j = 0; i < candidates.len && j < of_class.len;) {
        int order = str_compare(candidates.items[i], of_class.items[j]);
        if (order == 0)
            VEC_PUSH(q->arena, &both, candidates.items[i]);
        i += order <= 0;
        j += order >= 0;
    }
    return fittest(q, both);
}

StrList resolve_definition(Index *index, Arena *arena, const Source *from, Seek seek, Str module,
                           Str name)
{
    Query q = {.arena = arena, .from = from->name, .family = family_of(from->language)};
    if (seek == SEEK_METHOD) {
        q.anywhere = module.len == 0;
        return find_method(index, &q, module, name);
    }
    q.module = module;
    q.target = relative_target(&q);
    return find_import(index, &q, name);
}

Str resolve_script(Index *index, Arena *arena, const Source *from, Str path)
{
    while (from->host.source)
        from = from->host.source;
    Str name = path_base(path);
    if (hole_in(name))
        return S("");
    Query q = {.arena = arena,
               .from = from->name,
               .family = family_of(language_of_name(name)),
               .anywhere = true};
    StrList namesakes = index_named(index, q.family, path_stem(name));
    StrList candidates = {0};
    for (size_t i = 0; i < namesakes.len; i++)
        if (str_eq(path_base(namesakes.items[i]), name))
            VEC_PUSH(arena, &candidates, namesakes.items[i]);
    q.module = path;
    return first_of(fittest(&q, candidates));
}

static void add_nearest(Arena *arena, StrList *imports, Str from, StrList candidates)
{
    int nearest = 0;
    for (size_t i = 0; candidates.len > LIMIT_NAMESAKES && i < candidates.len; i++) {
        int shared = shared_folders(from, candidates.items[i]);
        nearest = shared > nearest ? shared : nearest;
    }
    for (size_t i = 0; i < candidates.len; i++)
        if (shared_folders(from, candidates.items[i]) >= nearest)
            VEC_PUSH(arena, imports, candidates.items[i]);
}

/* Of an import that quotes a path, only that path says which file is meant. */
static void add_imported(Index *index, Query *q, Arena *arena, Str import, StrList *imports)
{
    if (q->family == LANGUAGE_JAVASCRIPT || q->family == LANGUAGE_GO) {
        size_t start = import.len;
        while (start && import.ptr[start - 1] != '"' && import.ptr[start - 1] != '\'')
            start--;
        q->module = str_skip(import, start);
        q->target = relative_target(q);
        Str named = q->target.ptr ? named_file(index, q) : S("");
        if (named.len)
            VEC_PUSH(arena, imports, named);
        import = named.len ? S("") : without_extension(path_base(q->module));
        add_nearest(arena, imports, q->from, index_named(index, q->family, import));
        return;
    }
    for (size_t at = 0, end = 0; at < import.len; at = end + 1) {
        for (end = at; is_word(str_at(import, end)) || str_at(import, end) == '-';)
            end++;
        if (end > at)
            add_nearest(arena, imports, q->from,
                        index_named(index, q->family, str_slice(import, at, end)));
    }
}

StrList resolve_imports(Index *index, Arena *arena, Str from, Str text)
{
    Query q = {.arena = arena, .from = from, .family = family_of(language_of_file(from, text))};
    StrList imports = {0};
    StrList statements = outline_imports(arena, q.family, text);
    Map seen = {0};
    for (size_t i = 0; i < statements.len; i++)
        if (map_add(arena, &seen, statements.items[i]))
            add_imported(index, &q, arena, statements.items[i], &imports);
    return imports;
}

/* The first of the sorted paths that does not come before those that start with `prefix`; or, if
 * `past`, that comes after them. */
static size_t bound_of(StrList paths, Str prefix, bool past)
{
    size_t low = 0;
    for (size_t high = paths.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (str_compare(str_slice(paths.items[middle], 0, prefix.len), prefix) < past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static StrList paths_below(Arena *arena, StrList paths, Str folder)
{
    Str prefix = folder.len ? str_concat(arena, folder, S("/")) : folder;
    size_t first = bound_of(paths, prefix, false);
    return (StrList){paths.items + first, bound_of(paths, prefix, true) - first, 0};
}

StrList resolve_neighbours(Index *index, Arena *arena, Language family, Str folder)
{
    const Dialect *dialect = dialect_of(family);
    StrList all = dialect && dialect->shares_names ? index_family(index, family) : (StrList){0};
    if (all.len == 0)
        return all;
    StrList below = paths_below(arena, all, folder);
    StrList beside = {0};
    for (size_t i = 0; dialect->folder_is_module && i < below.len; i++)
        if (str_eq(path_parent(below.items[i]), folder))
            VEC_PUSH(arena, &beside, below.items[i]);
    while (folder.len && paths_below(arena, all, path_parent(folder)).len <= LIMIT_NEIGHBOURS)
        folder = path_parent(folder);
    return dialect->folder_is_module ? beside : paths_below(arena, all, folder);
}
