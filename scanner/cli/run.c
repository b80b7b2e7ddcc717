#include "scanner/cli/run.h"

#include <stdlib.h>

#include "scanner/cli/settings.h"
#include "scanner/input/diff.h"
#include "scanner/input/history.h"
#include "scanner/input/tree.h"
#include "scanner/report/baseline.h"
#include "scanner/rule/fingerprint.h"

/* A file in no project may lie in a home folder, too large to list for the sake of its imports. */
enum { LEVELS_OUTSIDE_A_PROJECT = 3 };

typedef struct {
    Arena *arena;
    const Request *request;
    Report report;
    Baseline given;        /* by --baseline */
    Baseline replaced;     /* what the file of --write-baseline held */
    ReportedList accepted; /* for that file */
} Runner;

static void add_error(Runner *run, const Error *error)
{
    results_add_notice(run->arena, &run->report.rest, NOTICE_ERROR, S(""), str_from(error->text));
}

static void read_disk(const Runner *run, const Target *target, Scan *scan)
{
    StrList folders = {0};
    StrList files = {0};
    for (size_t i = 0; i < target->operands.len; i++) {
        const Operand *operand = &target->operands.items[i];
        if (patterns_drop(&scan->excludes, operand->path, operand->kind == OPERAND_FOLDER))
            scan_pass_over(scan, operand->path, "excluded");
        else if (operand->kind == OPERAND_STDIN)
            tree_scan_stdin(scan, operand->path, run->request->stdin_name != NULL);
        else if (operand->kind == OPERAND_FOLDER)
            VEC_PUSH(run->arena, &folders, operand->path);
        else
            VEC_PUSH(run->arena, &files, operand->path);
    }
    tree_scan_folders(scan, folders);
    tree_scan_files(scan, files, target->kind == ROOT_FOLDER ? LEVELS_OUTSIDE_A_PROJECT : 0);
}

static void read_git(const Runner *run, const Target *target, const Change *change, Scan *scan)
{
    const Operand *operands = target->operands.items;
    atomic_bool *met = NEW_ARRAY(run->arena, atomic_bool, target->operands.len);
    for (size_t i = 0; i < target->operands.len; i++)
        map_put(run->arena, &scan->selection, operands[i].path, &met[i]);

    Error error;
    bool ok = run->request->mode == MODE_HISTORY
                  ? history_scan(scan, change->repository, run->request->range, &error)
                  : diff_scan(scan, change, &error);
    if (!ok)
        scan_notice(scan, NOTICE_ERROR, S(""), error.text);
    for (size_t i = 0; ok && i < target->operands.len; i++)
        if (operands[i].kind == OPERAND_ABSENT && !met[i])
            scan_notice(scan, NOTICE_ERROR, operands[i].path,
                        "no such file, on disk or in git (two revisions are written A..B)");
}

/* The root itself is spelled as nothing where it is the working folder. */
static Str spell(const Runner *run, const Target *target, Str path)
{
    Str spelled = run->request->format->from_top ? target_spell_for_ci(run->arena, target, path)
                                                 : target_spell(run->arena, target, path);
    return str_is(spelled, ".") ? S("") : spelled;
}

static void report_finding(Runner *run, const Target *target, Reported reported)
{
    Finding *finding = &reported.finding;
    finding->file = spell(run, target, finding->file);
    for (size_t i = 0; i < finding->trace.len; i++)
        finding->trace.items[i].file = spell(run, target, finding->trace.items[i].file);
    VEC_PUSH(run->arena, &run->report.findings, reported);
}

/* The findings that are neither excluded nor excused, with paths from the root. */
static ReportedList standing_findings(Runner *run, const Scan *scan)
{
    FindingList findings = scan->results.findings;
    StrList prints = fingerprints(run->arena, findings);
    ReportedList standing = {0};
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        if (patterns_drop(&scan->excludes, finding->file, false))
            continue;
        if (finding->allowed.len)
            run->report.allowed += scan_shard_has(scan, finding->file);
        else
            VEC_PUSH(run->arena, &standing, (Reported){*finding, prints.items[i]});
    }
    return standing;
}

static void mark_covered(Baseline *baseline, const Scan *scan)
{
    for (size_t i = 0; i < baseline->entries.len; i++) {
        BaselineEntry *entry = &baseline->entries.items[i];
        entry->covered |= entry->file.len && scan_covers(scan, entry->file);
    }
}

/* Findings are matched before the shard is picked from them, so that all shards agree on which
 * are known. */
static void report_findings_of(Runner *run, const Target *target, const Scan *scan,
                               Baseline *baseline)
{
    ReportedList standing = standing_findings(run, scan);
    mark_covered(baseline, scan);
    mark_covered(&run->replaced, scan);
    const bool *known = baseline_match(run->arena, baseline, standing);
    for (size_t i = 0; i < standing.len; i++) {
        if (run->request->write_baseline)
            VEC_PUSH(run->arena, &run->accepted, standing.items[i]);
        if (!scan_shard_has(scan, standing.items[i].finding.file))
            continue;
        if (known[i])
            run->report.known++;
        else
            report_finding(run, target, standing.items[i]);
    }
}

/* Every shard reports every error that it met: what it could not read may bear on its own files. */
static void report_rest(Runner *run, const Target *target, Scan *scan)
{
    Results rest = scan->results;
    rest.findings.len = 0;
    size_t kept = 0;
    for (size_t i = 0; i < rest.notices.len; i++) {
        Notice notice = rest.notices.items[i];
        bool is_for_all_shards = notice.kind == NOTICE_ERROR || notice.file.len == 0;
        if (is_for_all_shards || scan_shard_has(scan, notice.file))
            rest.notices.items[kept++] =
                (Notice){notice.kind, spell(run, target, notice.file), notice.message};
    }
    rest.notices.len = kept;
    results_add(run->arena, &run->report.rest, &rest);
    run->report.files += scan->files;
    run->report.ignored += scan->ignored;
}

static void report_stale(Runner *run, const Baseline *baseline)
{
    for (size_t i = 0; !run->request->write_baseline && i < baseline->entries.len; i++) {
        const BaselineEntry *entry = &baseline->entries.items[i];
        if (baseline_is_stale(entry))
            VEC_PUSH(run->arena, &run->report.stale,
                     (StaleEntry){entry->file, entry->store, entry->fingerprint});
    }
}

/* `change` is NULL for a scan of the disk. */
static bool scan_target(Runner *run, const Target *target, const Change *change, Error *error)
{
    Arena *arena = run->arena;
    const Request *request = run->request;
    Settings settings;
    if (!settings_load(arena, request, target, change, &settings, error))
        return false;

    StrList names = settings.catalog->names;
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
        read_git(run, target, change, &scan);
    else
        read_disk(run, target, &scan);
    scan_finish(&scan);
    report_findings_of(run, target, &scan, request->baseline ? &run->given : &settings.baseline);
    report_rest(run, target, &scan);
    report_stale(run, &settings.baseline);
    return true;
}

static bool find_change(const Runner *run, Repository *repository, Change *change, Error *error)
{
    if (run->request->mode == MODE_STAGED)
        return change_of_index(run->arena, repository, change, error);
    if (run->request->mode == MODE_DIFF)
        return change_of_range(run->arena, repository, run->request->range, change, error);
    return change_at_head(run->arena, repository, change, error);
}

static void scan_repository(Runner *run, const Target *target)
{
    Repository *repository = repository_open(run->arena, target->root, target->current);
    Change change;
    Error error;
    if (!find_change(run, repository, &change, &error))
        results_add_notice(run->arena, &run->report.rest, NOTICE_ERROR, spell(run, target, S("")),
                           str_from(error.text));
    else if (!scan_target(run, target, &change, &error))
        add_error(run, &error);
    repository_close(repository);
}

static bool write_baseline(Runner *run, Error *error)
{
    const char *path = run->request->write_baseline;
    if (report_errors(&run->report))
        return fail(error, "%s was not written, because the scan is incomplete", path);
    baseline_update(run->arena, &run->replaced, run->accepted);
    if (!baseline_write(run->arena, path, &run->replaced, error))
        return false;
    run->report.baseline_written = str_from(path);
    run->report.known += run->report.findings.len;
    run->report.findings.len = 0;
    return true;
}

Report run_request(Arena *arena, Request *request)
{
    Runner run = {.arena = arena, .request = request};
    Error error;
    if (request->baseline && !baseline_read(arena, request->baseline, &run.given, &error)) {
        add_error(&run, &error);
        run.given = (Baseline){0};
    }
    if (request->write_baseline &&
        !baseline_read_to_replace(arena, request->write_baseline, &run.replaced, &error)) {
        add_error(&run, &error);
        return run.report;
    }

    Targets targets = targets_find(arena, request, &run.report.rest);
    for (size_t i = 0; i < targets.len; i++) {
        if (request->mode != MODE_FILES)
            scan_repository(&run, targets.items[i]);
        else if (!scan_target(&run, targets.items[i], NULL, &error))
            add_error(&run, &error);
    }
    report_stale(&run, &run.given);
    if (request->write_baseline && !write_baseline(&run, &error))
        add_error(&run, &error);

    results_sort(&run.report.rest);
    if (run.report.findings.len)
        qsort(run.report.findings.items, run.report.findings.len, sizeof(Reported),
              finding_compare);
    return run.report;
}
