/* GitLab's code quality report. */
#include "scanner/report/json_stream.h"
#include "scanner/report/report.h"

static Json *issue_json(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    Json *issue = json_new_object(arena);
    json_set_string(arena, issue, "description", report_message(arena, reported));
    json_set_string(arena, issue, "check_name", str_from(report_rule(finding->kind)));
    json_set_string(arena, issue, "fingerprint", report_identity(arena, reported));
    json_set_string(arena, issue, "severity",
                    finding->kind == FINDING_COPY ? S("critical") : S("minor"));
    Json *location = json_set(arena, issue, "location", json_new_object(arena));
    json_set_string(arena, location, "path", finding->file);
    Json *lines = json_set(arena, location, "lines", json_new_object(arena));
    json_set_number(arena, lines, "begin", finding->line);
    json_set_number(arena, lines, "end", finding->end_line);
    return issue;
}

void write_gitlab(FILE *out, const Report *report)
{
    JsonStream stream = {.out = out};
    json_stream_open(&stream, NULL, '[');
    for (size_t i = 0; report_item(report, i); i++)
        json_stream_add(&stream, NULL, issue_json(&stream.arena, report_item(report, i)));
    json_stream_close(&stream, ']');
}
