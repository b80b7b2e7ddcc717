/* The report for a person:
 *
 *     seed.py:7:1: shutil.copy copies Codex's sign-in (~/.codex/auth.json) to another path
 *         paths.py:2 | AUTH = Path.home() / ".codex" / "auth.json"
 *       >  seed.py:7 | shutil.copy(AUTH, sandbox)
 *       Fix: Make a symbolic link to ...
 */
#include "scanner/report/report.h"
#include "scanner/report/show.h"

enum { LONGEST_LINE = 200 };

typedef struct {
    const char *place, *alarm, *caution, *faint, *plain;
} Palette;

typedef struct {
    Str label, code;
    bool is_statement;
} Row;

typedef VEC(Row) Rows;

/* The trace, in which the statement comes once: as its line, which shows what stands beside it, or
 * by itself if it has several lines or shares a long one. */
static Rows rows_of(Arena *arena, const Finding *finding)
{
    bool one_file = true;
    for (size_t i = 0; i < finding->trace.len; i++)
        one_file &= str_eq(finding->trace.items[i].file, finding->file);

    Rows rows = {0};
    bool stated = false;
    TraceStep statement = {finding->file, finding->line, finding->statement};
    for (size_t i = 0; i <= finding->trace.len; i++) {
        TraceStep step = i < finding->trace.len ? finding->trace.items[i] : statement;
        bool within = str_eq(step.file, finding->file) && step.line >= finding->line &&
                      step.line <= finding->end_line;
        if (within && stated)
            continue;
        if (within && (finding->end_line > finding->line || step.text.len > LONGEST_LINE))
            step = statement;
        stated |= within;
        Str label = one_file
                        ? str_format(arena, "%u", step.line)
                        : str_format(arena, "%s:%u", show_text(arena, step.file).ptr, step.line);
        VEC_PUSH(arena, &rows, (Row){label, show_code(arena, step.text), within});
    }
    return rows;
}

static void write_rows(FILE *out, Rows rows, const char *highlight, const Palette *paint)
{
    size_t width = 0;
    for (size_t i = 0; i < rows.len; i++)
        width = rows.items[i].label.len > width ? rows.items[i].label.len : width;
    for (size_t i = 0; i < rows.len; i++) {
        const Row *row = &rows.items[i];
        fprintf(out, "  %s%c %*s |%s %s\n", row->is_statement ? highlight : paint->faint,
                row->is_statement ? '>' : ' ', (int)width, row->label.ptr, paint->plain,
                row->code.ptr);
    }
}

/* `previous` may be NULL. */
static void write_finding(FILE *out, Arena *arena, const Reported *reported,
                          const Reported *previous, const Palette *paint)
{
    const Finding *finding = &reported->finding;
    bool is_copy = finding->kind == FINDING_COPY;
    const char *highlight = is_copy ? paint->alarm : paint->caution;
    fprintf(out, "%s%s:%u:%u:%s %s", paint->place, show_text(arena, finding->file).ptr,
            finding->line, finding->column, paint->plain, highlight);
    if (!is_copy)
        fprintf(out, "warning (%s): ", finding_kind_name(finding->kind));
    fprintf(out, "%s%s\n", report_title(arena, reported).ptr, paint->plain);
    write_rows(out, rows_of(arena, finding), highlight, paint);

    Str advice = show_advice(arena, finding);
    bool repeats = previous && str_eq(advice, show_advice(arena, &previous->finding));
    fprintf(out, "  %sFix:%s %s\n", paint->place, paint->plain, repeats ? "As above." : advice.ptr);
    if (reported->not_fixed.len)
        fprintf(out, "  Not fixed: %s.\n", show_code(arena, reported->not_fixed).ptr);
    fputc('\n', out);
}

void write_text(FILE *out, const Report *report)
{
    static const Palette coloured = {"\033[1m", "\033[31m", "\033[33m", "\033[2m", "\033[0m"};
    static const Palette plain = {"", "", "", "", ""};
    Arena scratch = {0};
    for (size_t i = 0; report_item(report, i); i++) {
        write_finding(out, &scratch, report_item(report, i), i ? report_item(report, i - 1) : NULL,
                      report->colour ? &coloured : &plain);
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    if (report->findings.len)
        fputs("A process that refreshes from a copy spends the original's token, and signs its "
              "accounts out.\nIf a copy is meant, say why in a comment beside it: tama:allow "
              "REASON\n",
              out);
    if (report->warnings.len && !report->strict)
        fputs("Warnings fail a scan only with --strict.\n", out);
    fputs(report_item(report, 0) ? "\n" : "", out);
    write_summary(out, report);
}
