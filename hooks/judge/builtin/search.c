#include "hooks/judge/builtin/search.h"

#include <dirent.h>
#include <sys/stat.h>

#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"

enum { GIT_MS = 2000, FARTHEST_PRUNE = 256 };

/* Whether the test that starts `words`, `depth` brackets deep, leads to `-prune -o`. */
static bool is_pruned(ValueList words, size_t depth)
{
    for (size_t i = 1; i + 1 < words.len && i < FARTHEST_PRUNE; i++) {
        Str word = word_text(words.items[i]);
        depth += str_is(word, "(");
        depth -= depth && str_is(word, ")");
        if (str_is(word, "-prune"))
            return str_in(word_text(words.items[i + 1]), "-o -or )");
        if (str_in(word, "-exec -print -print0") || (!depth && str_in(word, "-o -or")))
            break;
    }
    return false;
}

static void read_test(Arena *arena, Str test, Str argument, bool is_excluded, Search *search)
{
    StrList *patterns = is_excluded ? &search->except : &search->only;
    if (hole_in(argument))
        return;
    if (str_is(test, "-maxdepth"))
        str_to_size(argument, &search->depth);
    else if (str_is(test, "-type") && !is_excluded)
        *(str_is(argument, "d") ? &search->skips_files : &search->skips_folders) = true;
    else if (str_in(test, "-name -iname"))
        VEC_PUSH(arena, patterns, argument);
    else if (str_in(test, "-path -ipath -wholename"))
        VEC_PUSH(arena, patterns, str_concat(arena, S("/"), argument));
}

/* A test that is not read here can only make find take less. */
static void read_expression(Arena *arena, ValueList words, Search *search)
{
    size_t depth = 0, negated_depth = 0; /* that of the bracket after a -not, until it closes */
    search->needs_all = true;
    for (size_t i = 1; i + 1 < words.len; i++) {
        Str word = word_text(words.items[i]);
        bool is_negated = str_in(word_text(words.items[i - 1]), "! -not");
        if (str_starts(word, S("-exec")))
            break;
        if (str_is(word, "(")) {
            depth++;
            negated_depth = is_negated && !negated_depth ? depth : negated_depth;
        } else if (str_is(word, ")") && depth) {
            negated_depth = depth-- == negated_depth ? 0 : negated_depth;
        } else if (str_in(word, "-o -or")) {
            search->needs_all &= search->only.len == 0;
        } else if (str_at(word, 0) == '-') {
            read_test(arena, word, word_text(words.items[i + 1]),
                      is_negated || negated_depth || is_pruned(words_from(words, i), depth),
                      search);
        }
    }
    if (search->skips_files && search->skips_folders)
        search->skips_files = search->skips_folders = false;
}

Search search_of(Arena *arena, const Job *job)
{
    unsigned habits = job->conduct.habits;
    Search search = {.depth = habits & HABIT_SHALLOW ? 1 : LIMIT_NESTING,
                     .skips_folders = habits & HABIT_FILES_ONLY,
                     .skips_submodules = habits & HABIT_UNTRACKED,
                     .skips_ignored = habits & HABIT_IGNORES && !(habits & HABIT_SEES_ALL)};
    for (Str rest = job->conduct.finds, pattern; str_next(&rest, ' ', &pattern);)
        VEC_PUSH(arena, &search.only, pattern);
    if (habits & HABIT_EXPRESSION)
        read_expression(arena, job->argv, &search);
    for (size_t i = 0; i < job->options.len; i++) {
        const JobOption *option = &job->options.items[i];
        Str pattern = word_text(option->value);
        bool excludes = str_strip_prefix(&pattern, S("!")) || option->use == OPTION_EXCEPT;
        str_strip_suffix(&pattern, S("/**"));
        bool is_plain = !hole_in(pattern) && !str_contains(pattern, S("{"));
        if ((option->use == OPTION_ONLY || option->use == OPTION_EXCEPT) && is_plain)
            VEC_PUSH(arena, excludes ? &search.except : &search.only, path_base(pattern));
    }
    return search;
}

typedef struct {
    Arena *arena;
    Survey *survey;
    const Search *search;
    size_t *budget;
    Spot *found;
} Walk;

static size_t count_matches(StrList patterns, Str path)
{
    size_t count = 0;
    for (size_t i = 0; i < patterns.len; i++) {
        Str pattern = patterns.items[i];
        count += str_strip_prefix(&pattern, S("/"))
                     ? glob_match(pattern, path, GLOB_NOCASE)
                     : glob_match(pattern, path_base(path), GLOB_NOCASE);
    }
    return count;
}

static bool is_taken(const Search *search, Str spelled, bool is_folder)
{
    size_t count = count_matches(search->only, spelled);
    return !(is_folder ? search->skips_folders : search->skips_files) &&
           (count == search->only.len || (count && !search->needs_all));
}

static bool git_ignores(const Walk *walk, Str path)
{
    ProcessSpec git = {
        .argv = (const char *[]){"git", "-c", "core.fsmonitor=false", "check-ignore", "-q",
                                 "--no-index", "--", path.ptr, NULL},
        .cwd = str_c(walk->arena, path_dir(path)),
        .deadline = clock_ms() + GIT_MS,
    };
    ProcessResult result;
    Error ignored;
    return process_run(walk->arena, &git, &result, &ignored) && result.status == 0;
}

static bool is_folder_entry(const struct dirent *entry, Str path)
{
    struct stat status;
    return entry->d_type == DT_DIR || (entry->d_type == DT_UNKNOWN &&
                                       lstat(path.ptr, &status) == 0 && S_ISDIR(status.st_mode));
}

/* A clone has a folder of that name. */
static bool is_submodule(Arena *arena, Str folder)
{
    struct stat status;
    return lstat(path_join(arena, folder, S(".git")).ptr, &status) == 0 && S_ISREG(status.st_mode);
}

static SearchResult walk_folder(const Walk *walk, Str folder, Str spelled, size_t depth);

static SearchResult walk_name(const Walk *walk, Str path, Str spelled, bool is_folder, size_t depth)
{
    const Search *search = walk->search;
    if (count_matches(search->except, spelled))
        return SEARCH_CLEAR;
    if (is_folder && search->skips_submodules && is_submodule(walk->arena, path))
        return SEARCH_CLEAR;
    if (is_folder && search->skips_ignored) {
        Spot spot = survey_locate(walk->survey, path);
        if (spot.external && str_eq(spot.existing, spot.external->folder) &&
            git_ignores(walk, path))
            return SEARCH_CLEAR;
    }
    if (is_taken(search, spelled, is_folder)) {
        *walk->found = survey_locate_name(walk->survey, path);
        if (search->removes && survey_is_whole_dependency(walk->found))
            return SEARCH_CLEAR;
        if (walk->found->external)
            return SEARCH_FOUND;
    }
    return is_folder && depth < search->depth && depth < LIMIT_NESTING
               ? walk_folder(walk, path, spelled, depth)
               : SEARCH_CLEAR;
}

static SearchResult walk_folder(const Walk *walk, Str folder, Str spelled, size_t depth)
{
    DIR *listing = opendir(folder.ptr);
    if (!listing)
        return SEARCH_CLEAR;
    SearchResult result = SEARCH_CLEAR;
    for (const struct dirent *entry; result == SEARCH_CLEAR && (entry = readdir(listing));) {
        Str name = str_from(entry->d_name);
        if (str_in(name, ". .. .git") || (name.ptr[0] == '.' && walk->search->skips_ignored))
            continue;
        Str path = path_join(walk->arena, folder, name);
        if (*walk->budget == 0) {
            result = SEARCH_TOO_LARGE;
            break;
        }
        --*walk->budget;
        result = walk_name(walk, path, path_join(walk->arena, spelled, name),
                           is_folder_entry(entry, path), depth + 1);
    }
    closedir(listing);
    return result;
}

SearchResult search_run(Arena *arena, Survey *survey, const Search *search, size_t *budget,
                        Spot *found)
{
    Walk walk = {arena, survey, search, budget, found};
    return walk_folder(&walk, str_copy(arena, search->root), search->spelled, 0);
}
