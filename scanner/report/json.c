/* The report for programs. tama-scan(1) gives its fields. */
#include "scanner/advice/advice.h"
#include "scanner/report/json_stream.h"
#include "scanner/report/report.h"
#include "scanner/report/show.h"

static Json *trace_json(Arena *arena, const Finding *finding)
{
    Json *trace = json_new_array(arena);
    for (size_t i = 0; i < finding->trace.len; i++) {
        const TraceStep *step = &finding->trace.items[i];
        Json *item = json_append(trace, json_new_object(arena));
        json_set_string(arena, item, "file", step->file);
        json_set_number(arena, item, "line", step->line);
        json_set_string(arena, item, "text", show_code(arena, step->text));
    }
    return trace;
}

/* What only some findings have. */
static void add_extras(Arena *arena, Json *json, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    if (finding->commit.len) {
        json_set_string(arena, json, "commit", finding->commit);
        json_set_string(arena, json, "date", report_date(arena, finding));
        json_set(arena, json, "at_tip", json_new_bool(arena, finding->at_tip));
    }
    if (reported->excuse.by) {
        Json *excuse = json_set(arena, json, "excused", json_new_object(arena));
        json_set_string(arena, excuse, "by", str_from(reported->excuse.by));
        json_set_string(arena, excuse, "reason", show_code(arena, reported->excuse.reason));
    }
    if (reported->fixable)
        json_set(arena, json, "fixable", json_new_bool(arena, true));
    if (reported->not_fixed.len)
        json_set_string(arena, json, "not_fixed", show_code(arena, reported->not_fixed));
}

static Json *finding_json(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    bool is_copy = finding->kind == FINDING_COPY;
    Json *json = json_new_object(arena);
    if (!is_copy)
        json_set_string(arena, json, "kind", str_from(finding_kind_name(finding->kind)));
    json_set_string(arena, json, "file", finding->file);
    json_set_number(arena, json, "line", finding->line);
    json_set_number(arena, json, "end_line", finding->end_line);
    json_set_number(arena, json, "column", finding->column);
    json_set_string(arena, json, "message", show_label(arena, finding));
    if (is_copy) {
        json_set_string(arena, json, "copy", show_code(arena, finding->copy));
        json_set_string(arena, json, "destination",
                        str_from(destination_name(finding->how.destination)));
    }
    json_set_string(arena, json, "store", finding->store->id);
    json_set_string(arena, json, "statement", show_code(arena, finding->statement));
    json_set(arena, json, "trace", trace_json(arena, finding));
    json_set_string(arena, json, "advice", show_advice(arena, finding));
    json_set_string(arena, json, "fingerprint", reported->fingerprint);
    add_extras(arena, json, reported);
    return json;
}

static void stream_findings(JsonStream *stream, const char *key, ReportedList list)
{
    json_stream_open(stream, key, '[');
    for (size_t i = 0; i < list.len; i++)
        json_stream_add(stream, NULL, finding_json(&stream->arena, &list.items[i]));
    json_stream_close(stream, ']');
}

static Json *notices_json(Arena *arena, const Report *report, NoticeKind kind)
{
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < report->rest.notices.len; i++) {
        const Notice *notice = &report->rest.notices.items[i];
        if (notice->kind != kind)
            continue;
        Json *item = json_append(list, json_new_object(arena));
        json_set_string(arena, item, "file", notice->file);
        json_set_string(arena, item, "message", notice->message);
    }
    return list;
}

static Json *stale_json(Arena *arena, const Report *report)
{
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < report->stale.len; i++) {
        Json *item = json_append(list, json_new_object(arena));
        json_set_string(arena, item, "file", report->stale.items[i].file);
        json_set_string(arena, item, "store", report->stale.items[i].store);
        json_set_string(arena, item, "fingerprint", report->stale.items[i].fingerprint);
    }
    return list;
}

static Json *markers_json(Arena *arena, const Report *report)
{
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < report->unused_markers.len; i++) {
        Json *item = json_append(list, json_new_object(arena));
        json_set_string(arena, item, "file", report->unused_markers.items[i].file);
        json_set_number(arena, item, "line", report->unused_markers.items[i].line);
    }
    return list;
}

static Json *languages_json(Arena *arena, const Results *results)
{
    Json *languages = json_new_object(arena);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        ParseCount count = results->parsed[language];
        if (count.statements == 0)
            continue;
        Json *item = json_set(arena, languages, language_name(language), json_new_object(arena));
        json_set_number(arena, item, "statements", (double)count.statements);
        json_set_number(arena, item, "recovered", (double)count.recovered);
    }
    return languages;
}

static Json *stats_json(Arena *arena, const Report *report)
{
    Json *stats = json_new_object(arena);
    json_set_number(arena, stats, "files", (double)report->files);
    json_set_number(arena, stats, "parsed", (double)report->rest.files_parsed);
    json_set_number(arena, stats, "ignored", (double)report->ignored);
    json_set_number(arena, stats, "excluded", (double)report->excluded);
    json_set_number(arena, stats, "findings", (double)report->findings.len);
    json_set_number(arena, stats, "warnings", (double)report->warnings.len);
    json_set_number(arena, stats, "fixed", (double)report->fixed);
    json_set_number(arena, stats, "allowed", (double)report->allowed);
    json_set_number(arena, stats, "known", (double)report->known);
    json_set(arena, stats, "stale", stale_json(arena, report));
    json_set(arena, stats, "unused_allows", markers_json(arena, report));
    json_set(arena, stats, "skipped", notices_json(arena, report, NOTICE_SKIPPED));
    json_set(arena, stats, "fallbacks", notices_json(arena, report, NOTICE_FALLBACK));
    json_set(arena, stats, "languages", languages_json(arena, &report->rest));
    return stats;
}

void write_json(FILE *out, const Report *report)
{
    JsonStream stream = {.out = out};
    Arena *arena = &stream.arena;
    json_stream_open(&stream, NULL, '{');
    json_stream_add(&stream, "version", json_new_number(arena, 1));
    stream_findings(&stream, "findings", report->findings);
    stream_findings(&stream, "warnings", report->warnings);
    json_stream_add(&stream, "errors", notices_json(arena, report, NOTICE_ERROR));
    json_stream_add(&stream, "stats", stats_json(arena, report));
    json_stream_close(&stream, '}');
}
