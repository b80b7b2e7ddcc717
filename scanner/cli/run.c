#include "scanner/cli/run.h"

#include <stdlib.h>

#include "scanner/cli/fixing.h"
#include "scanner/cli/triage.h"
#include "scanner/input/diff.h"
#include "scanner/input/history.h"
#include "scanner/input/tree.h"
#include "scanner/rule/allow.h"

/* A file in no project may lie in a home folder, too large to list for the sake of its imports. */
enum { LEVELS_OUTSIDE_A_PROJECT = 3 };

static void add_error(Tally *tally, const Error *error)
{
    results_add_notice(tally->arena, &tally->report.rest, NOTICE_ERROR, S(""),
                       str_from(error->text));
}

static void read_disk(const Tally *tally, const Target *target, Scan *scan)
{
    StrList folders = {0};
    StrList files = {0};
    size_t levels = target->kind == ROOT_FOLDER ? LEVELS_OUTSIDE_A_PROJECT : 0;
    for (size_t i = 0; i < target->operands.len; i++) {
        const Operand *operand = &target->operands.items[i];
        if (patterns_drop(&scan->excludes, operand->path, operand->kind == OPERAND_FOLDER)) {
            scan_pass_over(scan, operand->path, "excluded");
            scan->excluded +=
                operand->kind != OPERAND_FOLDER && scan_shard_has(scan, operand->path);
        } else if (operand->kind == OPERAND_STDIN)
            tree_scan_stdin(scan, operand->path, tally->request->stdin_name != NULL, levels);
        else if (operand->kind == OPERAND_FOLDER)
            VEC_PUSH(tally->arena, &folders, operand->path);
        else
            VEC_PUSH(tally->arena, &files, operand->path);
    }
    tree_scan(scan, folders, files, levels);
}

static void read_git(const Tally *tally, const Target *target, const Change *change, Scan *scan)
{
    const Operand *operands = target->operands.items;
    atomic_bool *met = NEW_ARRAY(tally->arena, atomic_bool, target->operands.len);
    for (size_t i = 0; i < target->operands.len; i++)
        map_put(tally->arena, &scan->selection, operands[i].path, &met[i]);

    Error error;
    bool ok = tally->request->mode == MODE_HISTORY
                  ? history_scan(scan, change->repository, tally->request->range, &error)
                  : diff_scan(scan, change, &error);
    if (!ok)
        scan_notice(scan, NOTICE_ERROR, S(""), error.text);
    for (size_t i = 0; ok && i < target->operands.len; i++)
        if (operands[i].kind == OPERAND_ABSENT && !met[i])
            scan_notice(scan, NOTICE_ERROR, operands[i].path,
                        "no such file, on disk or in git (two revisions are written A..B)");
}

/* `change` is NULL for a scan of the disk. */
static bool scan_target(Tally *tally, const Target *target, const Change *change, Error *error)
{
    Arena *arena = tally->arena;
    const Request *request = tally->request;
    Settings settings;
    if (!settings_load(arena, request, target, change, &settings, error))
        return false;

    /* A marker is worth reporting even where the copy that it excused is gone, store and all. */
    StrList names = settings.catalog->names;
    names.cap = 0;
    if (!change)
        VEC_PUSH(arena, &names, S(ALLOW_MARKER));
    Scan scan = {.options = request->options,
                 .root = target->root,
                 .catalog = settings.catalog,
                 .prefilter = request->portable_prefilter ? prefilter_new_portable(arena, names)
                                                          : prefilter_new(arena, names),
                 .recogniser = recogniser_new(arena, settings.catalog),
                 .live = live_stores_find(arena, settings.catalog),
                 .excludes = settings.excludes,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .arena = arena};
    for (size_t i = 0; i < settings.unstaged.len; i++)
        scan_notice(&scan, NOTICE_SKIPPED, settings.unstaged.items[i],
                    "its edits count once they are staged");
    if (change)
        read_git(tally, target, change, &scan);
    else
        read_disk(tally, target, &scan);
    scan_finish(&scan);
    triage(tally, target, &settings, &scan);
    return true;
}

static bool find_change(const Tally *tally, Repository *repository, Change *change, Error *error)
{
    if (tally->request->mode == MODE_STAGED)
        return change_of_index(tally->arena, repository, change, error);
    if (tally->request->mode == MODE_DIFF)
        return change_of_range(tally->arena, repository, tally->request->range, change, error);
    return change_at_head(tally->arena, repository, change, error);
}

static void scan_repository(Tally *tally, const Target *target)
{
    Repository *repository = repository_open(tally->arena, target->root, target->current);
    Change change;
    Error error;
    if (!find_change(tally, repository, &change, &error))
        results_add_notice(tally->arena, &tally->report.rest, NOTICE_ERROR,
                           triage_spell(tally, target, S("")), str_from(error.text));
    else if (!scan_target(tally, target, &change, &error))
        add_error(tally, &error);
    repository_close(repository);
}

static bool write_baseline(Tally *tally, Error *error)
{
    const char *path = tally->request->write_baseline;
    if (report_errors(&tally->report))
        return fail(error, "%s was not written, because the scan is incomplete", path);
    baseline_update(tally->arena, &tally->replaced, tally->accepted);
    if (!baseline_write(tally->arena, path, &tally->replaced, error))
        return false;
    tally->report.baseline_written = str_from(path);
    tally->report.known += tally->report.findings.len + tally->report.warnings.len;
    tally->report.findings.len = tally->report.warnings.len = 0;
    return true;
}

static void sort(ReportedList *list)
{
    if (list->len)
        qsort(list->items, list->len, sizeof(Reported), finding_compare);
}

static int compare_markers(const void *left, const void *right)
{
    const TraceStep *a = left, *b = right;
    int order = str_compare(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static Report scan_all(Arena *arena, Request *request)
{
    Tally tally = {.arena = arena, .request = request, .report.strict = request->options.strict};
    Error error;
    if (request->baseline && !baseline_read(arena, request->baseline, &tally.given, &error)) {
        add_error(&tally, &error);
        tally.given = (Baseline){0};
    }
    if (request->write_baseline &&
        !baseline_read_to_replace(arena, request->write_baseline, &tally.replaced, &error)) {
        add_error(&tally, &error);
        return tally.report;
    }

    Targets targets = targets_find(arena, request, &tally.report.rest);
    for (size_t i = 0; i < targets.len; i++) {
        if (request->mode != MODE_FILES)
            scan_repository(&tally, targets.items[i]);
        else if (!scan_target(&tally, targets.items[i], NULL, &error))
            add_error(&tally, &error);
    }
    triage_stale(&tally, &tally.given);
    if (request->write_baseline && !write_baseline(&tally, &error))
        add_error(&tally, &error);

    results_sort(&tally.report.rest);
    sort(&tally.report.findings);
    sort(&tally.report.warnings);
    if (tally.report.unused_markers.len)
        qsort(tally.report.unused_markers.items, tally.report.unused_markers.len, sizeof(TraceStep),
              compare_markers);
    return tally.report;
}

/* After a fix the files are scanned again, so that the report is of them as they now are. */
Report run_request(Arena *arena, Request *request)
{
    Report report = scan_all(arena, request);
    if (!request->fix || request->dry_run) {
        if (!request->audit)
            fixing_run(arena, &report, request->dry_run ? FIXING_PATCH : FIXING_PLAN, request->fix);
        return report;
    }
    size_t notices = report.rest.notices.len;
    size_t fixed = fixing_run(arena, &report, FIXING_WRITE, true);
    if (fixed == 0)
        return report;
    Report after = scan_all(arena, request);
    fixing_run(arena, &after, FIXING_PLAN, true);
    after.fixed = fixed;
    for (size_t i = notices; i < report.rest.notices.len; i++)
        VEC_PUSH(arena, &after.rest.notices, report.rest.notices.items[i]);
    return after;
}
