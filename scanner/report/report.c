#include "scanner/report/report.h"

#include <time.h>

#include "scanner/base/buf.h"
#include "scanner/base/sha256.h"
#include "scanner/report/refusal.h"
#include "scanner/report/show.h"

enum { SHORT_COMMIT = 12, DAY_LENGTH = sizeof "2026-01-31" - 1, STALE_SHOWN = 10 };

static FindingList findings_of(Arena *arena, ReportedList reported)
{
    FindingList findings = {0};
    for (size_t i = 0; i < reported.len; i++)
        VEC_PUSH(arena, &findings, reported.items[i].finding);
    return findings;
}

static void write_refusal(FILE *out, const Report *report)
{
    Arena arena = {0};
    if (report->findings.len)
        fprintf(out, "%s\n", refusal_text(&arena, findings_of(&arena, report->findings)).ptr);
    if (report->warnings.len)
        fprintf(out, "%s\n", warnings_text(&arena, findings_of(&arena, report->warnings)).ptr);
    arena_release(&arena);
}

const Format *format_named(Str name)
{
    static const Format formats[] = {
        {"text", write_text, false},    {"json", write_json, false},
        {"sarif", write_sarif, true},   {"github", write_github, true},
        {"gitlab", write_gitlab, true}, {"refusal", write_refusal, false},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (str_is(name, formats[i].name))
            return &formats[i];
    return NULL;
}

const Reported *report_item(const Report *report, size_t index)
{
    if (index < report->findings.len)
        return &report->findings.items[index];
    index -= report->findings.len;
    return index < report->warnings.len ? &report->warnings.items[index] : NULL;
}

size_t report_errors(const Report *report)
{
    size_t errors = 0;
    for (size_t i = 0; i < report->rest.notices.len; i++)
        errors += report->rest.notices.items[i].kind == NOTICE_ERROR;
    return errors;
}

Str report_notice(Arena *arena, const Notice *notice)
{
    Buf line = {.arena = arena};
    if (notice->file.len)
        buf_format(&line, "%.*s: ", STR_ARG(notice->file));
    if (notice->kind == NOTICE_SKIPPED)
        buf_add(&line, S("skipped: "));
    buf_add(&line, notice->message);
    return show_text(arena, buf_str(&line));
}

Str report_date(Arena *arena, const Finding *finding)
{
    char text[64] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){finding->date}, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return str_copy(arena, str_from(text));
}

Str report_title(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    Buf title = {.arena = arena};
    buf_add(&title, show_label(arena, finding));
    if (finding->commit.len)
        buf_format(&title, ", in commit %.*s of %.*s (%s)",
                   STR_ARG(str_slice(finding->commit, 0, SHORT_COMMIT)), DAY_LENGTH,
                   report_date(arena, finding).ptr,
                   finding->at_tip ? "still at the tip" : "gone from the tip");
    if (reported->excuse.by)
        buf_format(&title, " (excused by %s: %s)", reported->excuse.by,
                   show_code(arena, reported->excuse.reason).ptr);
    return buf_str(&title);
}

Str report_message(Arena *arena, const Reported *reported)
{
    return str_format(arena, "%s: %s. %s", report_headline(reported->finding.kind),
                      report_title(arena, reported).ptr,
                      show_advice(arena, &reported->finding).ptr);
}

const char *report_rule(FindingKind kind)
{
    return kind == FINDING_COPY ? RULE_ID : finding_kind_name(kind);
}

const char *report_headline(FindingKind kind)
{
    static const char *const headlines[] = {
        [FINDING_COPY] = "This copies a credential store",
        [WARNING_LOST] = "This may copy a credential store",
        [WARNING_UNREAD] = "This code was not checked",
        [WARNING_UNSAFE_LINK] = "A refresh breaks this link",
        [WARNING_READ_ONLY_MOUNT] = "This mount cannot save a new token",
        [WARNING_SECRET_INTO_STORE] = "This restores a saved token",
    };
    return headlines[kind];
}

Str report_identity(Arena *arena, const Reported *reported)
{
    if (reported->project.len == 0)
        return reported->fingerprint;
    Str hash = sha256_hex(arena, str_concat(arena, reported->fingerprint, reported->project));
    return str_slice(hash, 0, reported->fingerprint.len);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Beside a warning or an error, nothing starts with "No findings". */
static void write_counts(FILE *out, const Report *report)
{
    size_t findings = report->findings.len, warnings = report->warnings.len;
    bool is_whole = report_errors(report) == 0;
    fputs(findings || is_whole ? "" : "Incomplete: ", out);
    if (findings)
        fprintf(out, "%zu finding%s%s", findings, plural(findings), warnings ? " and " : "");
    if (warnings)
        fprintf(out, "%zu warning%s", warnings, plural(warnings));
    if (!findings && !warnings)
        fputs(is_whole ? "No findings" : "no findings", out);
    fprintf(out, " in %zu file%s", report->files, plural(report->files));
}

void write_summary(FILE *out, const Report *report)
{
    size_t errors = report_errors(report), fixable = 0;
    for (size_t i = 0; i < report->findings.len; i++)
        fixable += report->findings.items[i].fixable;
    write_counts(out, report);
    if (report->fixed)
        fprintf(out, "; %zu fixed", report->fixed);
    if (fixable)
        fprintf(out, "; %zu fixable with --fix", fixable);
    if (report->allowed)
        fprintf(out, "; %zu allowed by tama:allow", report->allowed);
    if (report->known)
        fprintf(out, "; %zu in the baseline", report->known);
    if (report->excluded)
        fprintf(out, "; %zu file%s excluded", report->excluded, plural(report->excluded));
    if (report->files == 0 && report->ignored)
        fprintf(out, "; git ignores %zu path%s, which --no-ignore would read", report->ignored,
                plural(report->ignored));
    if (errors)
        fprintf(out, "; %zu input%s could not be read", errors, plural(errors));
    fputs(".\n", out);
}

void write_patches(FILE *out, const Report *report)
{
    for (size_t i = 0; i < report->patches.len; i++)
        fwrite(report->patches.items[i].ptr, 1, report->patches.items[i].len, out);
}

void write_not_fixed(FILE *out, const Report *report)
{
    Arena arena = {0};
    for (size_t i = 0; i < report->findings.len; i++) {
        const Reported *left = &report->findings.items[i];
        if (left->not_fixed.len)
            fprintf(out, "tama scan: %s:%u: not fixed: %s\n",
                    show_text(&arena, left->finding.file).ptr, left->finding.line,
                    show_code(&arena, left->not_fixed).ptr);
        arena_reset(&arena);
    }
    arena_release(&arena);
}

static void write_stale(FILE *out, Arena *arena, const Report *report)
{
    size_t stale = report->stale.len;
    if (stale)
        fprintf(out, "tama scan: %zu stale baseline %s; --write-baseline would drop %s:\n", stale,
                stale == 1 ? "entry" : "entries", stale == 1 ? "it" : "them");
    for (size_t i = 0; i < stale && i < STALE_SHOWN; i++)
        fprintf(out, "  %s (%s)\n", show_text(arena, report->stale.items[i].file).ptr,
                show_text(arena, report->stale.items[i].store).ptr);
    if (stale > STALE_SHOWN)
        fprintf(out, "  and %zu more\n", stale - STALE_SHOWN);
}

void write_notices(FILE *out, const Report *report)
{
    Arena arena = {0};
    for (size_t i = 0; i < report->rest.notices.len; i++)
        fprintf(out, "tama scan: %s\n", report_notice(&arena, &report->rest.notices.items[i]).ptr);
    for (size_t i = 0; i < report->unused_markers.len; i++) {
        const TraceStep *marker = &report->unused_markers.items[i];
        fprintf(out, "tama scan: %s:%u: this tama:allow excuses nothing\n",
                show_text(&arena, marker->file).ptr, marker->line);
    }
    if (report->baseline_written.len)
        fprintf(out, "tama scan: wrote %s\n", show_text(&arena, report->baseline_written).ptr);
    write_stale(out, &arena, report);
    arena_release(&arena);
}
