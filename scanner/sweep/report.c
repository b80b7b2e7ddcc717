#include "scanner/sweep/report.h"

#include "scanner/base/path.h"
#include "scanner/report/show.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* Reproducible builds date every file in 1970 or 1980, which is before any harness. */
#define EARLIEST_DATE ((time_t)1000000000)

static const struct {
    const char *name;  /* in JSON */
    const char *label; /* what stands before the harness's name */
    const char *step;  /* the first thing to do */
} kinds[] = {
    [LEFTOVER_COPY] = {"copy", "a copy of",
                       "Delete each copy, unless it is a home that was signed in on its own."},
    [LEFTOVER_PACKED_COPY] = {"copy", "a packed copy of",
                              "Delete the archive or image, or build it again without the file: "
                              "a later layer does not remove it from an earlier one. If it was "
                              "shared, sign out and in again."},
    [LEFTOVER_SYMBOLIC_LINK] = {"unsafe-link", "a link that a refresh will break, to",
                                "Remove the link to the file."},
    [LEFTOVER_HARD_LINK] = {"unsafe-link", "a hard link to", "Remove the hard link."},
};

static bool is_link(const Leftover *leftover)
{
    return leftover->kind == LEFTOVER_SYMBOLIC_LINK || leftover->kind == LEFTOVER_HARD_LINK;
}

static bool is_dated(const Leftover *leftover)
{
    return leftover->modified >= EARLIEST_DATE;
}

static size_t age_of(const Leftover *leftover, time_t now)
{
    return now > leftover->modified ? (size_t)(now - leftover->modified) : 0;
}

static void add_count(Buf *out, size_t count, const char *one, const char *many)
{
    buf_format(out, "%zu %s", count, count == 1 ? one : many);
}

static void add_age(Buf *out, size_t seconds)
{
    if (seconds >= DAY)
        add_count(out, seconds / DAY, "day", "days");
    else if (seconds >= HOUR)
        add_count(out, seconds / HOUR, "hour", "hours");
    else
        add_count(out, seconds / MINUTE, "minute", "minutes");
    buf_add(out, S(" old"));
}

static Str advice_for(Arena *arena, const Leftover *leftover)
{
    const Store *store = leftover->store;
    Str path = store->paths.items[0];
    Buf out = {.arena = arena};
    buf_add(&out, str_from(kinds[leftover->kind].step));
    if (leftover->kind == LEFTOVER_PACKED_COPY)
        buf_format(&out, " A container can mount ~/%.*s, writable.", STR_ARG(path_dir(path)));
    else if (store->link == LINK_FILE)
        buf_format(&out, " What needs the sign-in can use a symbolic link to ~/%.*s.",
                   STR_ARG(path));
    else if (store->link == LINK_FOLDER)
        buf_format(&out, " What needs the sign-in can use a symbolic link to the folder ~/%.*s.",
                   STR_ARG(path_dir(path)));
    else if (store->key.len)
        buf_format(&out, " What needs the sign-in can use %.*s.", STR_ARG(store->key));
    return buf_str(&out);
}

static void add_summary(Buf *out, const Swept *swept)
{
    size_t links = 0;
    for (size_t i = 0; i < swept->found.len; i++)
        links += is_link(&swept->found.items[i]);
    size_t errors = swept->errors.notices.len;
    if (swept->found.len || errors)
        add_count(out, swept->found.len - links, "copy", "copies");
    else
        buf_add(out, S("No copies"));
    if (links) {
        buf_add(out, S(" and "));
        add_count(out, links, "unsafe link", "unsafe links");
    }
    buf_add(out, S(" in "));
    add_count(out, swept->files, "file", "files");
    if (errors) {
        buf_add(out, S("; "));
        add_count(out, errors, "input", "inputs");
        buf_add(out, S(" could not be read"));
    }
    buf_add(out, S(".\n"));
}

void sweep_write_text(Buf *out, const Swept *swept, time_t now)
{
    Arena *arena = out->arena;
    Map advice = {0};
    for (size_t i = 0; i < swept->found.len; i++) {
        const Leftover *leftover = &swept->found.items[i];
        const char *harness = show_text(arena, leftover->store->name).ptr;
        buf_format(out, "%s: %s %s's sign-in", show_text(arena, leftover->file).ptr,
                   kinds[leftover->kind].label, harness);
        if (is_dated(leftover)) {
            buf_add(out, S(", "));
            add_age(out, age_of(leftover, now));
        }
        buf_add_byte(out, '\n');
        Str sentences = show_text(arena, advice_for(arena, leftover));
        map_add(arena, &advice, str_format(arena, "%s: %s", harness, sentences.ptr));
    }
    for (size_t i = 0; i < advice.entries.len; i++)
        buf_format(out, "\n%s\n", advice.entries.items[i].key.ptr);
    buf_add(out, advice.entries.len ? S("\n") : S(""));
    add_summary(out, swept);
}

static Json *leftover_json(Arena *arena, const Leftover *leftover, time_t now)
{
    Json *json = json_new_object(arena);
    json_set_string(arena, json, "file", leftover->file);
    json_set_string(arena, json, "store", leftover->store->id);
    json_set_string(arena, json, "kind", str_from(kinds[leftover->kind].name));
    size_t days = age_of(leftover, now) / DAY;
    if (is_dated(leftover))
        json_set_number(arena, json, "age_days", (double)days);
    json_set_string(arena, json, "advice", advice_for(arena, leftover));
    return json;
}

void sweep_write_json(Buf *out, const Swept *swept, time_t now)
{
    Arena *arena = out->arena;
    Json *document = json_new_object(arena);
    json_set_number(arena, document, "version", 1);
    Json *copies = json_set(arena, document, "copies", json_new_array(arena));
    for (size_t i = 0; i < swept->found.len; i++)
        json_append(copies, leftover_json(arena, &swept->found.items[i], now));
    Json *errors = json_set(arena, document, "errors", json_new_array(arena));
    for (size_t i = 0; i < swept->errors.notices.len; i++) {
        Json *error = json_append(errors, json_new_object(arena));
        json_set_string(arena, error, "file", swept->errors.notices.items[i].file);
        json_set_string(arena, error, "message", swept->errors.notices.items[i].message);
    }
    Json *stats = json_set(arena, document, "stats", json_new_object(arena));
    json_set_number(arena, stats, "files", (double)swept->files);
    buf_add(out, json_print_indented(arena, document, S("  ")));
}
