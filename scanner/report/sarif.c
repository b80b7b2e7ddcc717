/* SARIF 2.1.0, within what GitHub's code scanning accepts. GitHub's own line hash is left out of
 * the fingerprints, because its upload action computes that and objects to any other value. */
#include "scanner/advice/advice.h"
#include "scanner/base/buf.h"
#include "scanner/report/json_stream.h"
#include "scanner/report/report.h"
#include "scanner/report/show.h"

/* GitHub rejects the whole of a run that has more. */
enum { MOST_RESULTS = 25000 };

#define ALLOW_HELP " If it is meant, say why in a comment beside it: tama:allow REASON"

/* A result's ruleIndex is its kind. */
static const struct {
    const char *name, *brief, *full, *help;
} rules[] = {
    [FINDING_COPY] =
        {"CredentialStoreCopy", "A coding agent's credential store is copied",
         "An OAuth refresh token is spent when it is used. A process that refreshes "
         "from a copy of the store voids the token that the original holds, and signs "
         "its accounts out.",
         "On one machine, link the store. For a container, mount its folder, writable. "
         "Give another machine its own sign-in or an API key, and leave the store out "
         "of backups." ALLOW_HELP},
    [WARNING_LOST] = {"CredentialStoreLost", "tama lost track of a credential store",
                      "The store reaches code that is too large, too deep or too unusual to "
                      "follow, so a copy could go unseen.",
                      "Check that the code does not copy the store." ALLOW_HELP},
    [WARNING_UNREAD] = {"CredentialStoreUnread", "Code that names a credential store was not read",
                        "The file is in a language or an encoding that tama does not read.",
                        "Check that the code does not copy the store." ALLOW_HELP},
    [WARNING_UNSAFE_LINK] = {"UnsafeCredentialStoreLink", "A refresh breaks a link to a store",
                             "A harness that saves by replacing its file turns a link or a mount "
                             "of that file into a copy.",
                             "Link or mount the store's whole folder." ALLOW_HELP},
    [WARNING_READ_ONLY_MOUNT] = {"ReadOnlyCredentialStoreMount", "A store is mounted read-only",
                                 "A refresh in the container spends the token, and cannot save "
                                 "the new one.",
                                 "Mount the store's folder, writable." ALLOW_HELP},
    [WARNING_SECRET_INTO_STORE] =
        {"SecretIntoCredentialStore", "A store is filled from a secret",
         "The first run that refreshes spends the token in the secret, "
         "and the sign-in that it was taken from.",
         "Keep an API key or a long-lived token in the secret." ALLOW_HELP},
};

static Str level_of(FindingKind kind)
{
    return kind == FINDING_COPY ? S("error") : S("warning");
}

static Json *add_object(Arena *arena, Json *object, const char *key)
{
    return json_set(arena, object, key, json_new_object(arena));
}

static Json *add_array(Arena *arena, Json *object, const char *key)
{
    return json_set(arena, object, key, json_new_array(arena));
}

static Json *append_object(Arena *arena, Json *array)
{
    return json_append(array, json_new_object(arena));
}

static void add_text(Arena *arena, Json *object, const char *key, Str text)
{
    json_set_string(arena, add_object(arena, object, key), "text", text);
}

/* In a message, square brackets make links and braces make placeholders. */
static void add_message(Arena *arena, Json *object, Str text)
{
    Buf literal = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '[' || c == ']' || c == '\\')
            buf_add_byte(&literal, '\\');
        else if (c == '{' || c == '}')
            buf_add_byte(&literal, c);
        buf_add_byte(&literal, c);
    }
    add_text(arena, object, "message", buf_str(&literal));
}

static Str uri_of(Arena *arena, Str path)
{
    Buf uri = {.arena = arena};
    for (size_t i = 0; i < path.len; i++) {
        if (is_word(path.ptr[i]) || str_find_byte(S("/.-~!"), path.ptr[i]) != NOT_FOUND)
            buf_add_byte(&uri, path.ptr[i]);
        else
            buf_format(&uri, "%%%02X", (unsigned char)path.ptr[i]);
    }
    return buf_str(&uri);
}

/* Gives the location's region, which starts at `line`. */
static Json *locate(Arena *arena, Json *location, Str file, unsigned line)
{
    Json *physical = add_object(arena, location, "physicalLocation");
    json_set_string(arena, add_object(arena, physical, "artifactLocation"), "uri",
                    uri_of(arena, file));
    Json *region = add_object(arena, physical, "region");
    json_set_number(arena, region, "startLine", line);
    return region;
}

static void add_code_flow(Arena *arena, Json *result, const Finding *finding)
{
    Json *flow = append_object(arena, add_array(arena, result, "codeFlows"));
    Json *thread = append_object(arena, add_array(arena, flow, "threadFlows"));
    Json *steps = add_array(arena, thread, "locations");
    for (size_t i = 0; i < finding->trace.len; i++) {
        const TraceStep *step = &finding->trace.items[i];
        Json *location = add_object(arena, append_object(arena, steps), "location");
        locate(arena, location, step->file, step->line);
        add_message(arena, location, show_code(arena, step->text));
    }
}

static void fill_properties(Arena *arena, Json *properties, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    json_set_string(arena, properties, "store", finding->store->id);
    if (finding->kind == FINDING_COPY)
        json_set_string(arena, properties, "destination",
                        str_from(destination_name(finding->how.destination)));
    json_set_string(arena, properties, "advice", show_advice(arena, finding));
    if (reported->project.len)
        json_set_string(arena, properties, "project", reported->project);
    if (finding->commit.len) {
        json_set_string(arena, properties, "commit", finding->commit);
        json_set_string(arena, properties, "date", report_date(arena, finding));
        json_set(arena, properties, "at_tip", json_new_bool(arena, finding->at_tip));
    }
}

static Json *result_json(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    Json *result = json_new_object(arena);
    json_set_string(arena, result, "ruleId", str_from(report_rule(finding->kind)));
    json_set_number(arena, result, "ruleIndex", (int)finding->kind);
    json_set_string(arena, result, "level", level_of(finding->kind));
    add_message(arena, result, report_message(arena, reported));

    Json *location = append_object(arena, add_array(arena, result, "locations"));
    Json *region = locate(arena, location, finding->file, finding->line);
    json_set_number(arena, region, "startColumn", finding->column);
    json_set_number(arena, region, "endLine", finding->end_line);
    json_set_number(arena, region, "endColumn", finding->end_column);
    add_text(arena, region, "snippet", show_code(arena, finding->statement));

    json_set_string(arena, add_object(arena, result, "partialFingerprints"), "tama/v1",
                    report_identity(arena, reported));
    if (finding->trace.len)
        add_code_flow(arena, result, finding);
    fill_properties(arena, add_object(arena, result, "properties"), reported);
    return result;
}

static void fill_rule(Arena *arena, Json *rule, FindingKind kind)
{
    bool is_copy = kind == FINDING_COPY;
    json_set_string(arena, rule, "id", str_from(report_rule(kind)));
    json_set_string(arena, rule, "name", str_from(rules[kind].name));
    add_text(arena, rule, "shortDescription", str_from(rules[kind].brief));
    add_text(arena, rule, "fullDescription", str_from(rules[kind].full));
    add_text(arena, rule, "help", str_from(rules[kind].help));
    json_set_string(arena, add_object(arena, rule, "defaultConfiguration"), "level",
                    level_of(kind));
    Json *properties = add_object(arena, rule, "properties");
    json_append(add_array(arena, properties, "tags"), json_new_string(arena, S("security")));
    json_set_string(arena, properties, "precision", is_copy ? S("high") : S("medium"));
    json_set_string(arena, properties, "security-severity", is_copy ? S("7.0") : S("3.0"));
}

static Json *tool_json(Arena *arena)
{
    Json *tool = json_new_object(arena);
    Json *driver = add_object(arena, tool, "driver");
    json_set_string(arena, driver, "name", S("tama"));
    json_set_string(arena, driver, "semanticVersion", S(TAMA_VERSION));
    Json *list = add_array(arena, driver, "rules");
    for (FindingKind kind = 0; kind < COUNT_OF(rules); kind++)
        fill_rule(arena, append_object(arena, list), kind);
    return tool;
}

static void add_notification(Arena *arena, Json *notifications, bool is_error, Str text)
{
    Json *notification = append_object(arena, notifications);
    json_set_string(arena, notification, "level", is_error ? S("error") : S("warning"));
    add_message(arena, notification, text);
}

static Json *invocations_json(Arena *arena, const Report *report)
{
    Json *invocations = json_new_array(arena);
    Json *invocation = append_object(arena, invocations);
    json_set(arena, invocation, "executionSuccessful",
             json_new_bool(arena, report_errors(report) == 0));
    Json *notifications = add_array(arena, invocation, "toolExecutionNotifications");
    for (size_t i = 0; i < report->rest.notices.len; i++) {
        const Notice *notice = &report->rest.notices.items[i];
        add_notification(arena, notifications, notice->kind == NOTICE_ERROR,
                         report_notice(arena, notice));
    }
    if (report_item(report, MOST_RESULTS))
        add_notification(arena, notifications, false,
                         str_format(arena, "Only the first %d of %zu findings are listed.",
                                    MOST_RESULTS, report->findings.len + report->warnings.len));
    return invocations;
}

static void stream_run(JsonStream *stream, const Report *report)
{
    Arena *arena = &stream->arena;
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "tool", tool_json(arena));
    json_stream_add(stream, "invocations", invocations_json(arena, report));
    json_stream_add_string(stream, "columnKind", "unicodeCodePoints");
    json_stream_open(stream, "results", '[');
    for (size_t i = 0; i < MOST_RESULTS && report_item(report, i); i++)
        json_stream_add(stream, NULL, result_json(arena, report_item(report, i)));
    json_stream_close(stream, ']');
    json_stream_close(stream, '}');
}

void write_sarif(FILE *out, const Report *report)
{
    JsonStream stream = {.out = out};
    json_stream_open(&stream, NULL, '{');
    json_stream_add_string(&stream, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_stream_add_string(&stream, "version", "2.1.0");
    json_stream_open(&stream, "runs", '[');
    stream_run(&stream, report);
    json_stream_close(&stream, ']');
    json_stream_close(&stream, '}');
}
