#include "scanner/report/baseline.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "scanner/base/file.h"
#include "scanner/base/map.h"
#include "scanner/report/show.h"

enum { PRIVATE = 0600 };

static bool read_entries(Arena *arena, const Json *document, Baseline *baseline, Error *error)
{
    if (json_number(json_get(document, "version"), 0) != 1)
        return fail(error, "needs \"version\": 1");
    const Json *findings = json_get(document, "findings");
    if (json_type(findings) != JSON_ARRAY)
        return fail(error, "needs a list of \"findings\"");
    JSON_EACH (item, findings) {
        BaselineEntry entry = {.fingerprint = json_string(json_get(item, "fingerprint")),
                               .file = json_string(json_get(item, "file")),
                               .store = json_string(json_get(item, "store")),
                               .statement = json_string(json_get(item, "statement")),
                               .kind = json_string(json_get(item, "kind"))};
        if (entry.fingerprint.len == 0)
            return fail(error, "finding %zu has no \"fingerprint\"", baseline->entries.len + 1);
        VEC_PUSH(arena, &baseline->entries, entry);
    }
    return true;
}

bool baseline_from_json(Arena *arena, const Json *document, const char *name, Baseline *baseline,
                        Error *error)
{
    *baseline = (Baseline){.name = str_from(name)};
    return read_entries(arena, document, baseline, error) ||
           fail(error, "%s is not a baseline: %s", name, error->text);
}

bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Error *error)
{
    const Json *document = json_read_file(arena, path, error);
    return document && baseline_from_json(arena, document, path, baseline, error);
}

bool baseline_read_to_replace(Arena *arena, const char *path, Baseline *baseline, Error *error)
{
    *baseline = (Baseline){0};
    struct stat status;
    return stat(path, &status) != 0 || status.st_size == 0 ||
           baseline_read(arena, path, baseline, error) ||
           fail(error, "%s; to write a new baseline there, remove it first", error->text);
}

static BaselineEntry entry_of(Arena *arena, const Reported *reported)
{
    const Finding *finding = &reported->finding;
    const char *kind = finding->kind == FINDING_COPY ? NULL : finding_kind_name(finding->kind);
    return (BaselineEntry){.fingerprint = reported->fingerprint,
                           .kind = str_from(kind),
                           .file = finding->file,
                           .store = finding->store->id,
                           .statement = show_code(arena, finding->statement)};
}

typedef VEC(BaselineEntry *) Candidates;

static Str key_of(Arena *arena, const BaselineEntry *entry, bool moved)
{
    return moved ? str_format(arena, "%.*s %.*s %.*s", STR_ARG(entry->kind), STR_ARG(entry->store),
                              STR_ARG(entry->statement))
                 : entry->fingerprint;
}

/* Pairs findings that are not yet known with entries that have the same key. */
static void pair(Arena *arena, Baseline *baseline, ReportedList findings, bool *known, bool moved)
{
    Map by_key = {0};
    for (size_t i = 0; i < baseline->entries.len; i++) {
        BaselineEntry *entry = &baseline->entries.items[i];
        if (moved && !baseline_is_stale(entry))
            continue;
        void **slot = map_slot(arena, &by_key, key_of(arena, entry, moved));
        Candidates *candidates = *slot ? *slot : (*slot = NEW(arena, Candidates));
        VEC_PUSH(arena, candidates, entry);
    }
    for (size_t i = 0; by_key.entries.len && i < findings.len; i++) {
        if (known[i])
            continue;
        BaselineEntry sought = entry_of(arena, &findings.items[i]);
        Candidates *candidates = map_get(&by_key, key_of(arena, &sought, moved));
        known[i] = candidates && candidates->len;
        if (known[i])
            candidates->items[--candidates->len]->found = true;
    }
}

bool *baseline_match(Arena *arena, Baseline *baseline, ReportedList findings)
{
    bool *known = NEW_ARRAY(arena, bool, findings.len);
    pair(arena, baseline, findings, known, false);
    pair(arena, baseline, findings, known, true);
    return known;
}

void baseline_update(Arena *arena, Baseline *baseline, ReportedList findings)
{
    Map fresh = {0};
    Baseline updated = {0};
    for (size_t i = 0; i < findings.len; i++)
        if (map_add(arena, &fresh, findings.items[i].fingerprint))
            VEC_PUSH(arena, &updated.entries, entry_of(arena, &findings.items[i]));
    for (size_t i = 0; i < baseline->entries.len; i++) {
        const BaselineEntry *entry = &baseline->entries.items[i];
        if (!entry->covered && map_add(arena, &fresh, entry->fingerprint))
            VEC_PUSH(arena, &updated.entries, *entry);
    }
    *baseline = updated;
}

static int compare_entries(const void *left, const void *right)
{
    const BaselineEntry *a = left;
    const BaselineEntry *b = right;
    int order = str_compare(a->file, b->file);
    return order ? order : str_compare(a->fingerprint, b->fingerprint);
}

bool baseline_write(Arena *arena, const char *path, Baseline *baseline, Error *error)
{
    if (baseline->entries.len)
        qsort(baseline->entries.items, baseline->entries.len, sizeof(BaselineEntry),
              compare_entries);
    Json *document = json_new_object(arena);
    json_set_number(arena, document, "version", 1);
    Json *findings = json_set(arena, document, "findings", json_new_array(arena));
    for (size_t i = 0; i < baseline->entries.len; i++) {
        const BaselineEntry *entry = &baseline->entries.items[i];
        Json *item = json_append(findings, json_new_object(arena));
        if (entry->kind.len)
            json_set_string(arena, item, "kind", entry->kind);
        json_set_string(arena, item, "file", entry->file);
        json_set_string(arena, item, "store", entry->store);
        json_set_string(arena, item, "statement", entry->statement);
        json_set_string(arena, item, "fingerprint", entry->fingerprint);
    }
    return file_replace(arena, path, json_print_indented(arena, document, S("  ")), PRIVATE, error);
}
