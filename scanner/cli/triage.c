#include "scanner/cli/triage.h"

#include "scanner/base/path.h"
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
    triage_stale(tally, &settings->baseline);
}
