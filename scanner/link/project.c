/* Files are read in rounds. The first reads those that mention a store, and each offers its leads
 * (source/linker.h). Every later round reads, or reads again, the files that use a lead which the
 * round before it found:
 *
 *     round 1   paths.py   AUTH = Path.home() / ".codex" / "auth.json"     offers AUTH
 *     round 2   store.py   def live_file(): return paths.AUTH              offers live_file
 *     round 3   seed.py    shutil.copy(live_file(), out)                   a finding
 *
 * The known leads only change between rounds, so no result depends on the order of threads. A tree
 * that offers no lead ends after one round, and is never even listed. */
#include "scanner/link/project.h"

#include <pthread.h>
#include <stdatomic.h>

#include "scanner/base/parallel.h"
#include "scanner/base/text.h"
#include "scanner/link/leads.h"
#include "scanner/rule/evaluation.h"
#include "scanner/rule/prefilter.h"

enum { MOST_ROUNDS = 4, IMPORT_DEPTH = 2, MOST_IMPORTS = 4096 };

/* What the latest reading of a file gave. */
typedef struct {
    Language family;
    Results results;
    OfferList offers;
} FileRecord;

typedef struct {
    const Catalog *catalog;
    Snapshot *snapshot;
    Index *index;
    Extent extent;
    size_t jobs;
    Map selected;    /* a set of paths */
    StrList related; /* for EXTENT_SELECTED: those and what they import */
    Leads leads[LANGUAGE_COUNT];

    pthread_mutex_t lock; /* on the two below */
    Arena arena;
    Map files; /* path -> FileRecord */
} Project;

/* One round's work: the files among `paths` that hold one of the filter's names. */
typedef struct {
    Project *project;
    StrList paths;
    const Prefilter *filters[LANGUAGE_COUNT]; /* by family; NULL takes every file */

    atomic_size_t next;
} Round;

static void keep(Project *project, Str path, Language family, const Results *results,
                 const FileLinker *linker)
{
    pthread_mutex_lock(&project->lock);
    FileRecord *file = NEW(&project->arena, FileRecord);
    file->family = family;
    results_add(&project->arena, &file->results, results);
    if (linker)
        file->offers = leads_offered(&project->arena, linker);
    map_put(&project->arena, &project->files, path, file);
    pthread_mutex_unlock(&project->lock);
}

static void analyse(Project *project, Arena *scratch, Str path, Str text)
{
    Results results = {0};
    const Source *source = evaluation_source(scratch, project->catalog, path, text, &results);
    if (!source) {
        keep(project, path, LANGUAGE_NONE, &results, NULL);
        return;
    }
    Language family = family_of(source->language);
    Evaluation *evaluation = evaluation_new(scratch, project->catalog, NULL);
    const FileLinker *linker =
        leads_link(&evaluation->machine, project->index, &project->leads[family], source);
    const Tree *parsed = linker->linker.entry;
    results = evaluation_read_file(evaluation, parsed ? parsed->source : source);
    keep(project, path, family, &results, linker);
}

/* Whether the text holds one of the filter's names, other than those that the file offered. */
static bool uses_a_name(Project *project, Arena *scratch, const Prefilter *filter, Str path,
                        Str text)
{
    size_t at = prefilter_find(filter, text, 0);
    if (at == NOT_FOUND)
        return false;
    pthread_mutex_lock(&project->lock);
    const FileRecord *file = map_get(&project->files, path);
    pthread_mutex_unlock(&project->lock);
    StrList own = {0};
    for (size_t i = 0; file && i < file->offers.len; i++)
        if (!file->offers.items[i].value)
            VEC_PUSH(scratch, &own, file->offers.items[i].key);
    const Prefilter *own_filter = own.len ? prefilter_new(scratch, own) : NULL;
    while (at != NOT_FOUND && own_filter && prefilter_find(own_filter, text, at) == at)
        at = prefilter_find(filter, text, at + 1);
    return at != NOT_FOUND;
}

static bool is_wanted(const Round *round, Arena *scratch, Str path, Str text)
{
    const Prefilter *filter = round->filters[family_of(language_of_file(path, text))];
    /* A file in UTF-16 hides its names, and is due a notice. */
    return !filter || (text_is_utf16(text) && map_get(&round->project->selected, path)) ||
           uses_a_name(round->project, scratch, filter, path, text);
}

static void work(void *context, size_t worker)
{
    (void)worker;
    Round *round = context;
    Project *project = round->project;
    Arena scratch = {0};
    for (size_t i; (i = atomic_fetch_add(&round->next, 1)) < round->paths.len;
         arena_reset(&scratch)) {
        Str path = round->paths.items[i];
        Str text;
        Error error;
        if (project->snapshot->read(project->snapshot, &scratch, path, &text, &error)) {
            if (is_wanted(round, &scratch, path, text))
                analyse(project, &scratch, path, text);
        } else if (map_get(&project->selected, path)) {
            Results failed = {0};
            results_add_notice(&scratch, &failed, NOTICE_ERROR, path, str_from(error.text));
            keep(project, path, LANGUAGE_NONE, &failed, NULL);
        }
    }
    arena_release(&scratch);
}

static void run_round(Round *round)
{
    size_t jobs = round->project->jobs;
    if (round->paths.len)
        parallel_run(jobs < round->paths.len ? jobs : round->paths.len, work, round);
}

static StrList paths_read(Project *project)
{
    StrList paths = {0};
    for (size_t i = 0; i < project->files.entries.len; i++)
        VEC_PUSH(&project->arena, &paths, project->files.entries.items[i].key);
    str_list_sort(&paths);
    return paths;
}

static void learn_leads(Project *project)
{
    StrList read = paths_read(project);
    for (size_t i = 0; i < read.len; i++) {
        const FileRecord *file = map_get(&project->files, read.items[i]);
        leads_learn(&project->arena, &project->leads[file->family], read.items[i], file->offers);
    }
}

/* The round that follows up what the last one found. It has no paths if that was nothing. */
static void plan_round(Project *project, Round *round)
{
    Arena *arena = &project->arena;
    bool has_keys[LANGUAGE_COUNT] = {false};
    for (Language family = 0; family < LANGUAGE_COUNT; family++) {
        StrList keys = leads_take_keys(arena, &project->leads[family]);
        round->filters[family] = prefilter_new(arena, keys);
        has_keys[family] = keys.len > 0;
        has_keys[LANGUAGE_NONE] |= has_keys[family]; /* a shebang may make it any family's */
    }
    if (!has_keys[LANGUAGE_NONE])
        return;
    StrList paths =
        project->extent == EXTENT_WHOLE ? index_paths(project->index) : project->related;
    for (size_t i = 0; i < paths.len; i++) {
        Language language = language_of_name(paths.items[i]);
        if (has_keys[language == LANGUAGE_NONE ? language : family_of(language)])
            VEC_PUSH(arena, &round->paths, paths.items[i]);
    }
}

static void add_imports(Project *project)
{
    StrList *related = &project->related;
    Arena scratch = {0};
    Map seen = {0};
    for (size_t i = 0; i < related->len; i++)
        map_add(&project->arena, &seen, related->items[i]);
    size_t most = related->len + MOST_IMPORTS;
    for (size_t depth = 0, at = 0; depth < IMPORT_DEPTH; depth++) {
        for (size_t end = related->len; at < end && related->len < most;
             at++, arena_reset(&scratch)) {
            Str text;
            Error ignored; /* reported when the file is read for its own sake */
            if (!project->snapshot->read(project->snapshot, &scratch, related->items[at], &text,
                                         &ignored))
                continue;
            StrList imports = resolve_imports(project->index, &scratch, related->items[at], text);
            for (size_t i = 0; i < imports.len && related->len < most; i++)
                if (map_add(&project->arena, &seen, imports.items[i]))
                    VEC_PUSH(&project->arena, related, imports.items[i]);
        }
    }
    arena_release(&scratch);
}

static bool concerns_selection(const Project *project, const Finding *finding)
{
    bool concerns = map_get(&project->selected, finding->file);
    for (size_t i = 0; i < finding->trace.len && !concerns; i++)
        concerns = map_get(&project->selected, finding->trace.items[i].file);
    return concerns;
}

static void report(Project *project, Arena *arena, Results *results)
{
    for (size_t i = 0; i < project->files.entries.len; i++) {
        MapEntry entry = project->files.entries.items[i];
        Results found = ((FileRecord *)entry.value)->results;
        if (project->extent == EXTENT_SELECTED) {
            if (!map_get(&project->selected, entry.key))
                continue;
            size_t kept = 0;
            for (size_t j = 0; j < found.findings.len; j++)
                if (concerns_selection(project, &found.findings.items[j]))
                    found.findings.items[kept++] = found.findings.items[j];
            found.findings.len = kept;
        }
        results_add(arena, results, &found);
    }
    results_sort(results);
}

void project_analyse(Arena *arena, const Catalog *catalog, Snapshot *snapshot, Extent extent,
                     StrList paths, size_t jobs, Results *results)
{
    Project project = {.catalog = catalog,
                       .snapshot = snapshot,
                       .index = index_new(snapshot),
                       .extent = extent,
                       .jobs = jobs};
    pthread_mutex_init(&project.lock, NULL);
    for (size_t i = 0; i < paths.len; i++)
        if (map_add(&project.arena, &project.selected, paths.items[i]))
            VEC_PUSH(&project.arena, &project.related, paths.items[i]);

    Round first = {.project = &project};
    if (extent == EXTENT_SELECTED) {
        add_imports(&project);
        const Prefilter *filter = prefilter_new(&project.arena, catalog->names);
        for (Language family = 0; family < LANGUAGE_COUNT; family++)
            first.filters[family] = filter;
    }
    first.paths = project.related;
    run_round(&first);
    for (int number = 1; number < MOST_ROUNDS; number++) {
        Round round = {.project = &project};
        learn_leads(&project);
        plan_round(&project, &round);
        if (round.paths.len == 0)
            break;
        run_round(&round);
    }
    report(&project, arena, results);
    pthread_mutex_destroy(&project.lock);
    index_free(project.index);
    arena_release(&project.arena);
}
