#include "scanner/cli/triage.h"

#include "scanner/base/path.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/fingerprint.h"

typedef struct {
    Tally *tally;
    const Target *target;
    const Settings *settings;
    const Scan *scan;
} Triage;

/* The root itself is spelled as nothing where it is the working folder. */
Str triage_spell(const Tally *tally, const Target *target, Str path)
{
    Str spelled = tally->request->format->from_top ? target_spell_for_ci(tally->arena, target, path)
                                                   : target_spell(tally->arena, target, path);
    return str_is(spelled, ".") ? S("") : spelled;
}

static void report(const Triage *t, Reported reported)
{
    Tally *tally = t->tally;
    Finding *finding = &reported.finding;
    const Operand *operand = map_get(&t->target->by_path, finding->file);
    if (tally->request->mode == MODE_FILES && !(operand && operand->kind == OPERAND_STDIN))
        reported.on_disk = path_join(tally->arena, t->target->root, finding->file);
    finding->file = triage_spell(tally, t->target, finding->file);
    for (size_t i = 0; i < finding->trace.len; i++)
        finding->trace.items[i].file = triage_spell(tally, t->target, finding->trace.items[i].file);
    reported.project = t->target->project;
    ReportedList *list =
        finding->kind == FINDING_COPY ? &tally->report.findings : &tally->report.warnings;
    VEC_PUSH(tally->arena, list, reported);
}

/* Only an audit reports what is excused. `count` is NULL if nothing counts this kind. */
static void excuse(const Triage *t, Reported reported, Excuse why, size_t *count)
{
    reported.excuse = why;
    if (!scan_shard_has(t->scan, reported.finding.file))
        return;
    if (t->tally->request->audit)
        report(t, reported);
    else if (count)
        ++*count;
}

/* Keeps those that are neither excluded nor allowed, with paths from the root. */
static void add_standing(const Triage *t, FindingList findings, ReportedList *standing)
{
    Tally *tally = t->tally;
    StrList prints = fingerprints(tally->arena, findings);
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        Reported reported = {*finding, .fingerprint = prints.items[i]};
        const Pattern *waived = patterns_dropper(&t->settings->waived, finding->file, false);
        if (patterns_drop(&t->scan->excludes, finding->file, false))
            continue;
        if (waived)
            excuse(t, reported, (Excuse){"exclude", waived->glob}, NULL);
        else if (finding->allowed.len)
            excuse(t, reported, (Excuse){"tama:allow", finding->allowed}, &tally->report.allowed);
        else
            VEC_PUSH(tally->arena, standing, reported);
    }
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
static void report_findings(const Triage *t, Baseline *baseline)
{
    Tally *tally = t->tally;
    ReportedList standing = {0};
    add_standing(t, t->scan->results.findings, &standing);
    add_standing(t, t->scan->results.warnings, &standing);
    mark_covered(baseline, t->scan);
    mark_covered(&tally->replaced, t->scan);
    const bool *known = baseline_match(tally->arena, baseline, standing);
    for (size_t i = 0; i < standing.len; i++) {
        if (tally->request->write_baseline)
            VEC_PUSH(tally->arena, &tally->accepted, standing.items[i]);
        if (known[i])
            excuse(t, standing.items[i], (Excuse){"baseline", baseline->name},
                   &tally->report.known);
        else if (scan_shard_has(t->scan, standing.items[i].finding.file))
            report(t, standing.items[i]);
    }
}

static Str marker_key(Arena *arena, Str file, unsigned line)
{
    return str_format(arena, "%u %.*s", line, STR_ARG(file));
}

/* Of the markers within a statement's reach, the one that it heeded has its reason. */
static void strike_used(Arena *arena, Map *unused, FindingList findings)
{
    for (size_t i = 0; unused->entries.len && i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        unsigned line = finding->line > ALLOW_LINES_ABOVE ? finding->line - ALLOW_LINES_ABOVE : 1;
        for (; finding->allowed.len && line <= finding->end_line; line++) {
            Str key = marker_key(arena, finding->file, line);
            const TraceStep *marker = map_get(unused, key);
            if (marker && str_eq(marker->text, finding->allowed))
                map_put(arena, unused, key, NULL);
        }
    }
}

static void report_unused_markers(const Triage *t)
{
    Tally *tally = t->tally;
    const Results *results = &t->scan->results;
    Map unused = {0};
    for (size_t i = 0; i < results->markers.len; i++) {
        const TraceStep *marker = &results->markers.items[i];
        if (scan_covers(t->scan, marker->file) && scan_shard_has(t->scan, marker->file))
            map_put(tally->arena, &unused, marker_key(tally->arena, marker->file, marker->line),
                    marker);
    }
    strike_used(tally->arena, &unused, results->findings);
    strike_used(tally->arena, &unused, results->warnings);
    for (size_t i = 0; i < unused.entries.len; i++) {
        const TraceStep *marker = unused.entries.items[i].value;
        if (marker)
            VEC_PUSH(tally->arena, &tally->report.unused_markers,
                     (TraceStep){triage_spell(tally, t->target, marker->file), marker->line,
                                 marker->text});
    }
}

/* Every shard reports every error that it met: what it could not read may bear on its own files. */
static void report_rest(const Triage *t)
{
    Tally *tally = t->tally;
    const Scan *scan = t->scan;
    Results counts = {.files_parsed = scan->results.files_parsed};
    memcpy(counts.parsed, scan->results.parsed, sizeof counts.parsed);
    results_add(tally->arena, &tally->report.rest, &counts);
    for (size_t i = 0; i < scan->results.notices.len; i++) {
        Notice notice = scan->results.notices.items[i];
        bool is_for_all_shards = notice.kind == NOTICE_ERROR || notice.file.len == 0;
        if (is_for_all_shards || scan_shard_has(scan, notice.file))
            results_add_notice(tally->arena, &tally->report.rest, notice.kind,
                               triage_spell(tally, t->target, notice.file), notice.message);
    }
    tally->report.files += scan->files;
    tally->report.ignored += scan->ignored;
    tally->report.excluded += scan->excluded + scan->excluded_in_git.entries.len;
}

void triage_stale(Tally *tally, const Baseline *baseline)
{
    for (size_t i = 0; !tally->request->write_baseline && i < baseline->entries.len; i++) {
        const BaselineEntry *entry = &baseline->entries.items[i];
        if (baseline_is_stale(entry))
            VEC_PUSH(tally->arena, &tally->report.stale,
                     (StaleEntry){entry->file, entry->store, entry->fingerprint});
    }
}

void triage(Tally *tally, const Target *target, Settings *settings, const Scan *scan)
{
    Triage t = {tally, target, settings, scan};
    report_findings(&t, tally->request->baseline ? &tally->given : &settings->baseline);
    report_rest(&t);
    if (tally->request->mode == MODE_FILES)
        report_unused_markers(&t);
    triage_stale(tally, &settings->baseline);
}
