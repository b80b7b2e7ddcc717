/* Annotations for GitHub Actions: a workflow command on each line. */
#include "scanner/base/buf.h"
#include "scanner/report/report.h"
#include "scanner/report/show.h"

static void add_escaped(Buf *out, Str text, Str special)
{
    for (size_t i = 0; i < text.len; i++) {
        if (str_find_byte(special, text.ptr[i]) != NOT_FOUND)
            buf_format(out, "%%%02X", (unsigned char)text.ptr[i]);
        else
            buf_add_byte(out, text.ptr[i]);
    }
}

static void add_message(Buf *out, Str message)
{
    buf_add(out, S("::"));
    add_escaped(out, message, S("%\n"));
    buf_add_byte(out, '\n');
}

/* The runner restores line breaks in a name, so those keep their place; it has no escape for any
 * other control character. */
static void add_file(Buf *out, Str file)
{
    for (size_t start = 0, at = 0; at <= file.len; at++) {
        if (at < file.len && str_find_byte(S("\r\n:,%"), file.ptr[at]) == NOT_FOUND)
            continue;
        buf_add(out, show_text(out->arena, str_slice(file, start, at)));
        if (at < file.len)
            buf_format(out, "%%%02X", (unsigned)file.ptr[at]);
        start = at + 1;
    }
}

/* The log shows the message alone, and only a step's first ten become annotations, so it repeats
 * the place. */
static Str describe(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    Buf text = {.arena = arena};
    buf_format(&text, "%s:%u: %s: %s", show_text(arena, finding->file).ptr, finding->line,
               report_title(arena, reported).ptr, show_code(arena, finding->statement).ptr);
    for (size_t i = 0; finding->trace.len > 1 && i < finding->trace.len; i++) {
        const TraceStep *step = &finding->trace.items[i];
        buf_format(&text, "\n  | %s:%u: %s", show_text(arena, step->file).ptr, step->line,
                   show_code(arena, step->text).ptr);
    }
    buf_format(&text, "\n%s", show_advice(arena, finding).ptr);
    return buf_str(&text);
}

static void annotate(Buf *out, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    buf_format(out, "::%s file=", finding->kind == FINDING_COPY ? "error" : "warning");
    add_file(out, finding->file);
    buf_format(out, ",line=%u,endLine=%u", finding->line, finding->end_line);
    /* GitHub takes columns only for an annotation of one line. */
    if (finding->line == finding->end_line)
        buf_format(out, ",col=%u,endColumn=%u", finding->column, finding->end_column);
    buf_format(out, ",title=%s", report_headline(finding->kind));
    add_message(out, describe(out->arena, reported));
}

static void send_line(FILE *out, Buf *line)
{
    fputs(buf_str(line).ptr, out);
    arena_reset(line->arena);
}

void write_github(FILE *out, const Report *report)
{
    Arena scratch = {0};
    for (size_t i = 0; report_item(report, i); i++) {
        Buf line = {.arena = &scratch};
        annotate(&line, report_item(report, i));
        send_line(out, &line);
    }
    for (size_t i = 0; i < report->rest.notices.len; i++) {
        const Notice *notice = &report->rest.notices.items[i];
        Buf line = {.arena = &scratch};
        buf_format(&line, "::%s title=tama scan",
                   notice->kind == NOTICE_ERROR ? "error" : "warning");
        add_message(&line, report_notice(&scratch, notice));
        send_line(out, &line);
    }
    arena_release(&scratch);
}
