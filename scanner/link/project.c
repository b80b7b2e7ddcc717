/* Files are read in rounds. The first reads those that mention a store, and each offers its leads
 * (source/linker.h). Every later round reads, or reads again, the files that use a lead which the
 * round before it found:
 *
 *     round 1   paths.py   AUTH = Path.home() / ".codex" / "auth.json"     offers AUTH
 *     round 2   store.py   def live_file(): return paths.AUTH              offers live_file
 *     round 3   seed.py    shutil.copy(live_file(), out)                   a finding
 *
 * Little but tests uses what tests offer. So they wait until the other files have nothing new, and
 * most of them are read just once. A file that cost much waits likewise before it is read again.
 *
 * The known leads only change between rounds, so no result depends on the order of threads. A tree
 * that offers no lead ends after one round, and is never even listed. */
#include "scanner/link/project.h"

#include <pthread.h>
#include <stdatomic.h>

#include "scanner/base/limits.h"
#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/link/connection.h"
#include "scanner/link/outline.h"
#include "scanner/link/resolve.h"
#include "scanner/rule/evaluation.h"
#include "scanner/rule/mention.h"

enum { COSTLY_STEPS = 16000, VERY_COSTLY_STEPS = 100000 };

/* What the latest reading of a file gave. */
typedef struct {
    Language family;
    unsigned reading; /* Project.readings, at the time */
    size_t steps;
    Results results;
    LeadList offers;
} FileRecord;

typedef struct {
    const ProjectPlan *plan;
    Index *index;
    Shelf *shelf;
    Map selected;    /* the set of the plan's paths */
    StrList related; /* those, and all that they import */
    Leads leads[LANGUAGE_COUNT];
    bool is_whole[LANGUAGE_COUNT]; /* by family: all of its files are searched */

    /* The round in progress */
    unsigned round;    /* from 1, and from 1 again when files have waited */
    unsigned readings; /* all the rounds before it */
    StrList paths;
    bool seeks_stores[LANGUAGE_COUNT];
    bool tests_wait;
    atomic_size_t next;

    pthread_mutex_t lock; /* on all below */
    Arena arena;
    Map files;    /* path -> FileRecord */
    StrList read; /* in this round */
    Map waiting;  /* the set of files that are due to be read */
} Project;

/* ---- One file */

static void keep(Project *project, Str path, Language family, const Results *results,
                 const Connection *connection)
{
    pthread_mutex_lock(&project->lock);
    FileRecord *file = NEW(&project->arena, FileRecord);
    file->family = family;
    file->reading = project->readings;
    results_add(&project->arena, &file->results, results);
    if (connection) {
        file->steps = connection->machine->steps_spent;
        file->offers = connection_offers(connection, &project->arena);
    }
    map_put(&project->arena, &project->files, path, file);
    VEC_PUSH(&project->arena, &project->read, path);
    pthread_mutex_unlock(&project->lock);
}

/* A script's variables and functions reach whoever sources it, and so do those that it sources. */
static bool script_is_a_lead(const Project *project, Arena *scratch, Str path, Str text)
{
    const ProjectPlan *plan = project->plan;
    if (!plan->names || mention_spells_way_to_store(scratch, plan->catalog, plan->names, text))
        return true;
    StrList sourced = outline_imports(scratch, LANGUAGE_SHELL, text);
    for (size_t i = 0; i < sourced.len; i++)
        if (leads_are_used(&project->leads[LANGUAGE_SHELL], scratch, path, sourced.items[i], false))
            return true;
    return false;
}

static void offer_script(Project *project, Str path)
{
    pthread_mutex_lock(&project->lock);
    FileRecord *file = map_get(&project->files, path);
    VEC_PUSH(&project->arena, &file->offers, (Lead){LEAD_NAME, .name = path_base(path)});
    VEC_PUSH(&project->arena, &project->read, path);
    pthread_mutex_unlock(&project->lock);
}

static void analyse(Project *project, Arena *scratch, Str path, Str text)
{
    const Catalog *catalog = project->plan->catalog;
    Results results = {0};
    const Source *source = evaluation_source(scratch, catalog, path, text, &results);
    if (!source) {
        keep(project, path, LANGUAGE_NONE, &results, NULL);
        return;
    }
    Language family = family_of(source->language);
    Evaluation *evaluation = evaluation_new(scratch, catalog, NULL);
    Connection connection = {.machine = &evaluation->machine,
                             .leads = &project->leads[family],
                             .shelf = project->shelf,
                             .is_last_round = project->round == LIMIT_LINK_ROUNDS};
    results =
        evaluation_read_file(evaluation, connection_open(&connection, path, str_skip(text, 0)));
    keep(project, path, family, &results, &connection);
    if (language_is_shell(source->language) && script_is_a_lead(project, scratch, path, text))
        offer_script(project, path);
    connection_close(&connection, connection.offers.len || project->round > 1);
}

static const FileRecord *record_of(Project *project, Str path)
{
    pthread_mutex_lock(&project->lock);
    const FileRecord *file = map_get(&project->files, path);
    pthread_mutex_unlock(&project->lock);
    return file;
}

static bool is_wanted(Project *project, Arena *scratch, Str path, Str text)
{
    const ProjectPlan *plan = project->plan;
    Language language = language_of_file(path, text);
    Language family = family_of(language);
    const FileRecord *earlier = record_of(project, path);
    /* A file in UTF-16 hides its names, and is due a notice. */
    if (text_is_utf16(text) || language == LANGUAGE_NONE)
        return !earlier && map_get(&project->selected, path);
    if (!earlier && project->seeks_stores[family] &&
        (!plan->names || mention_may_be_store(scratch, plan->catalog, plan->names, language, text)))
        return true;
    /* A script reads what it sources whether or not that is a lead, so once is enough. */
    if (earlier && family == LANGUAGE_SHELL) {
        if (language_is_shell(language) && !earlier->offers.len &&
            script_is_a_lead(project, scratch, path, text))
            offer_script(project, path);
        return false;
    }
    bool was_just_read = earlier && earlier->reading + 1 == project->readings;
    return leads_are_used(&project->leads[family], scratch, path, text, was_just_read);
}

/* ---- Rounds */

static bool waits_as_a_test(const Project *project, Str path)
{
    return project->tests_wait && dialect_of(language_of_name(path)) &&
           leads_stay_among_tests(path);
}

static bool must_wait(Project *project, Str path)
{
    const FileRecord *earlier = project->round > 1 ? record_of(project, path) : NULL;
    return (earlier && earlier->steps >= VERY_COSTLY_STEPS) || waits_as_a_test(project, path);
}

static void set_waiting(Project *project, Str path, bool waits)
{
    pthread_mutex_lock(&project->lock);
    map_put(&project->arena, &project->waiting, path, waits ? project : NULL);
    pthread_mutex_unlock(&project->lock);
}

static bool is_waiting(Project *project, Str path)
{
    pthread_mutex_lock(&project->lock);
    bool found = map_get(&project->waiting, path);
    pthread_mutex_unlock(&project->lock);
    return found;
}

static void visit(Project *project, Arena *scratch, Str path)
{
    Snapshot *snapshot = project->plan->snapshot;
    bool has_waited = is_waiting(project, path);
    if (has_waited && must_wait(project, path))
        return;
    if (has_waited)
        set_waiting(project, path, false);
    Str text;
    Error error;
    if (!snapshot->read(snapshot, scratch, path, &text, &error)) {
        Results failed = {0};
        results_add_notice(scratch, &failed, NOTICE_ERROR, path, str_from(error.text));
        if (map_get(&project->selected, path))
            keep(project, path, LANGUAGE_NONE, &failed, NULL);
    } else if (!has_waited && !is_wanted(project, scratch, path, text)) {
        return;
    } else if (must_wait(project, path)) {
        set_waiting(project, path, true);
    } else {
        analyse(project, scratch, path, text);
    }
}

static void work(void *context, size_t worker)
{
    (void)worker;
    Project *project = context;
    for (size_t i; (i = atomic_fetch_add(&project->next, 1)) < project->paths.len;) {
        Arena scratch = {0}; /* a new one, so that no file's memory limit depends on the last */
        visit(project, &scratch, project->paths.items[i]);
        arena_release(&scratch);
    }
}

/* So that a round does not end with one worker on a costly file and the others idle. */
static void put_costly_first(Project *project)
{
    Str *paths = project->paths.items;
    for (size_t i = 0, front = 0; i < project->paths.len; i++) {
        Str path = paths[i];
        const FileRecord *file = map_get(&project->files, path);
        if (file && file->steps >= COSTLY_STEPS) {
            paths[i] = paths[front];
            paths[front++] = path;
        }
    }
}

static void run_round(Project *project)
{
    size_t jobs = project->plan->jobs;
    put_costly_first(project);
    project->next = 0;
    project->read.len = 0;
    parallel_run(jobs < project->paths.len ? jobs : project->paths.len, work, project);
    project->readings++;
    for (Language family = 0; family < LANGUAGE_COUNT; family++) {
        leads_end_search(&project->leads[family]);
        project->seeks_stores[family] = false;
    }
}

/* Any file may use what a changed one offers, together with what it has from others. */
static void widen_to_family(Project *project, Language family)
{
    project->is_whole[family] = project->seeks_stores[family] = true;
    project->leads[family].offered = project->leads[family].fields = (Map){0};
    project->readings++; /* what is offered again is no longer of the last round */
    project->read.len = 0;
    for (size_t i = 0; i < project->files.entries.len; i++)
        VEC_PUSH(&project->arena, &project->read, project->files.entries.items[i].key);
}

static void learn_leads(Project *project)
{
    for (size_t i = 0; project->plan->extent == EXTENT_CHANGED && i < project->plan->paths.len;
         i++) {
        const FileRecord *file = map_get(&project->files, project->plan->paths.items[i]);
        if (file && file->offers.len && !project->is_whole[file->family])
            widen_to_family(project, file->family);
    }
    str_list_sort(&project->read);
    for (size_t i = 0; i < project->read.len; i++) {
        const FileRecord *file = map_get(&project->files, project->read.items[i]);
        leads_learn(&project->leads[file->family], project->read.items[i], file->offers);
    }
}

/* Adds the files that may be in a family whose leads are sought: a shebang can make any so. */
static void add_paths(Project *project, StrList paths, bool from_index)
{
    for (size_t i = 0; i < paths.len; i++) {
        Language language = language_of_name(paths.items[i]);
        bool is_sought = false;
        for (Language family = 0; family < LANGUAGE_COUNT && !is_sought; family++)
            is_sought = (language == LANGUAGE_NONE || family == family_of(language)) &&
                        project->leads[family].filter && project->is_whole[family] == from_index;
        if (is_sought)
            VEC_PUSH(&project->arena, &project->paths, paths.items[i]);
    }
}

/* The round that follows up what the last one found. It has no paths if that was nothing. */
static void plan_round(Project *project)
{
    learn_leads(project);
    bool needs_index = false;
    for (Language family = 0; family < LANGUAGE_COUNT; family++)
        needs_index |= leads_begin_search(&project->leads[family]) && project->is_whole[family];
    project->paths.len = 0;
    for (Language family = 0; needs_index && family < LANGUAGE_COUNT; family++)
        if (project->leads[family].filter || family == LANGUAGE_SHELL)
            add_paths(project, index_family(project->index, family), true);
    add_paths(project, project->related, false);
}

static void run_rounds(Project *project)
{
    for (project->round = 1; project->paths.len && project->round <= LIMIT_LINK_ROUNDS;
         project->round++) {
        run_round(project);
        plan_round(project);
    }
}

/* Plans a round of the files whose wait is over, and says whether there are any. */
static bool call_waiting(Project *project)
{
    project->paths.len = 0;
    for (size_t i = 0; i < project->waiting.entries.len; i++) {
        MapEntry file = project->waiting.entries.items[i];
        if (file.value && !waits_as_a_test(project, file.key))
            VEC_PUSH(&project->arena, &project->paths, file.key);
    }
    str_list_sort(&project->paths);
    return project->paths.len > 0;
}

static void read_all(Project *project)
{
    project->tests_wait = true;
    for (size_t i = 0; i < project->related.len; i++)
        VEC_PUSH(&project->arena, &project->paths, project->related.items[i]);
    run_rounds(project);
    while (call_waiting(project))
        run_rounds(project);
    project->tests_wait = false;
    while (call_waiting(project))
        run_rounds(project);
}

static void add_related(Project *project, Map *seen, StrList paths)
{
    for (size_t i = 0; i < paths.len; i++)
        if (map_add(&project->arena, seen, paths.items[i]))
            VEC_PUSH(&project->arena, &project->related, paths.items[i]);
}

static void add_imports(Project *project, Map *seen)
{
    Snapshot *snapshot = project->plan->snapshot;
    Arena scratch = {0};
    Map folders[LANGUAGE_COUNT] = {0};
    for (size_t at = 0; at < project->related.len; at++, arena_reset(&scratch)) {
        Str path = project->related.items[at];
        Str text;
        Error ignored; /* reported when the file is read for its own sake */
        if (!snapshot->read(snapshot, &scratch, path, &text, &ignored))
            continue;
        add_related(project, seen, resolve_imports(project->index, &scratch, path, text));
        Language family = family_of(language_of_file(path, text));
        if (map_add(&project->arena, &folders[family], path_parent(path)))
            add_related(project, seen,
                        resolve_neighbours(project->index, &scratch, family, path_parent(path)));
    }
    arena_release(&scratch);
}

/* ---- Results */

static void keep_concerning(const Project *project, FindingList *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->len; i++) {
        const Finding *finding = &findings->items[i];
        bool concerns = map_get(&project->selected, finding->file);
        for (size_t step = 0; step < finding->trace.len && !concerns; step++)
            concerns = map_get(&project->selected, finding->trace.items[step].file);
        if (concerns)
            findings->items[kept++] = *finding;
    }
    findings->len = kept;
}

static void report(Project *project, Arena *arena, Results *results)
{
    Extent extent = project->plan->extent;
    for (size_t i = 0; i < project->files.entries.len; i++) {
        MapEntry entry = project->files.entries.items[i];
        Results found = ((FileRecord *)entry.value)->results;
        if (extent != EXTENT_WHOLE) {
            if (!map_get(&project->selected, entry.key))
                found = extent == EXTENT_CHANGED
                            ? (Results){.findings = found.findings, .warnings = found.warnings}
                            : (Results){0};
            keep_concerning(project, &found.findings);
            keep_concerning(project, &found.warnings);
        }
        results_add(arena, results, &found);
    }
    results_sort(results);
}

void project_analyse(Arena *arena, const ProjectPlan *plan, Results *results)
{
    if (plan->paths.len == 0)
        return;
    Project project = {
        .plan = plan, .index = index_new(plan->snapshot), .shelf = shelf_new(plan->snapshot)};
    pthread_mutex_init(&project.lock, NULL);
    for (Language family = 0; family < LANGUAGE_COUNT; family++) {
        project.leads[family] =
            (Leads){.arena = &project.arena, .index = project.index, .family = family};
        project.is_whole[family] = plan->extent == EXTENT_WHOLE;
        project.seeks_stores[family] = true;
    }
    for (size_t i = 0; i < plan->paths.len; i++)
        map_add(&project.arena, &project.selected, plan->paths.items[i]);
    Map related = {0};
    add_related(&project, &related, plan->paths);
    if (plan->extent != EXTENT_WHOLE)
        add_imports(&project, &related);
    read_all(&project);
    report(&project, arena, results);
    pthread_mutex_destroy(&project.lock);
    shelf_free(project.shelf);
    index_free(project.index);
    arena_release(&project.arena);
}
