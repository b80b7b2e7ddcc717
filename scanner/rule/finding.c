#include "scanner/rule/finding.h"

#include <stdlib.h>

const char *finding_kind_name(FindingKind kind)
{
    static const char *const names[] = {
        [FINDING_COPY] = "copy",
        [WARNING_LOST] = "lost",
        [WARNING_UNREAD] = "unread",
        [WARNING_UNSAFE_LINK] = "unsafe-link",
        [WARNING_READ_ONLY_MOUNT] = "read-only-mount",
        [WARNING_SECRET_INTO_STORE] = "secret-into-store",
    };
    return names[kind];
}

static Finding finding_copy(Arena *arena, const Finding *from)
{
    Finding finding = *from;
    finding.file = str_copy(arena, from->file);
    finding.message = str_copy(arena, from->message);
    finding.copy = str_copy(arena, from->copy);
    finding.statement = str_copy(arena, from->statement);
    finding.allowed = str_copy(arena, from->allowed);
    finding.commit = str_copy(arena, from->commit);
    finding.trace.items = NEW_ARRAY(arena, TraceStep, from->trace.len);
    finding.trace.cap = from->trace.len;
    for (size_t i = 0; i < from->trace.len; i++) {
        TraceStep step = from->trace.items[i];
        finding.trace.items[i] =
            (TraceStep){str_copy(arena, step.file), step.line, str_copy(arena, step.text)};
    }
    return finding;
}

void results_add_notice(Arena *arena, Results *results, NoticeKind kind, Str file, Str message)
{
    VEC_PUSH(arena, &results->notices,
             (Notice){kind, str_copy(arena, file), str_copy(arena, message)});
}

void results_add(Arena *arena, Results *results, const Results *from)
{
    for (size_t i = 0; i < from->findings.len; i++)
        VEC_PUSH(arena, &results->findings, finding_copy(arena, &from->findings.items[i]));
    for (size_t i = 0; i < from->warnings.len; i++)
        VEC_PUSH(arena, &results->warnings, finding_copy(arena, &from->warnings.items[i]));
    for (size_t i = 0; i < from->notices.len; i++) {
        Notice notice = from->notices.items[i];
        results_add_notice(arena, results, notice.kind, notice.file, notice.message);
    }
    for (size_t i = 0; i < from->markers.len; i++) {
        TraceStep marker = from->markers.items[i];
        VEC_PUSH(
            arena, &results->markers,
            (TraceStep){str_copy(arena, marker.file), marker.line, str_copy(arena, marker.text)});
    }
    results->files_parsed += from->files_parsed;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        results->parsed[i].statements += from->parsed[i].statements;
        results->parsed[i].recovered += from->parsed[i].recovered;
    }
}

static int compare_numbers(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

int finding_compare(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    int order = str_compare(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : compare_numbers(a->column, b->column);
    order = order ? order : str_compare(a->store->id, b->store->id);
    order = order ? order : compare_numbers(a->kind, b->kind);
    return order ? order : str_compare(a->commit, b->commit);
}

/* What knows of an obstacle to a fix comes first, and then what knows more of where it goes. */
static int compare_circumstances(const Circumstances *a, const Circumstances *b)
{
    int order = compare_numbers(b->obstacle != NULL, a->obstacle != NULL);
    order = order ? order : compare_numbers(b->destination, a->destination);
    order = order ? order : compare_numbers(b->in_container, a->in_container);
    order = order ? order : compare_numbers(b->motive, a->motive);
    order = order ? order : compare_numbers(b->of_folder, a->of_folder);
    order = order ? order : compare_numbers(a->path, b->path);
    return order ? order : str_compare(str_from(a->obstacle), str_from(b->obstacle));
}

/* Several files can lead to one finding. The order is total, so that the one which is kept,
 * of equal circumstances that with the shortest trace, does not depend on which thread came first.
 */
static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    int order = finding_compare(a, b);
    order = order ? order : compare_circumstances(&a->how, &b->how);
    order = order ? order : compare_numbers(a->trace.len, b->trace.len);
    order = order ? order : str_compare(a->copy, b->copy);
    order = order ? order : str_compare(a->message, b->message);
    for (size_t i = 0; !order && i < a->trace.len; i++) {
        order = str_compare(a->trace.items[i].file, b->trace.items[i].file);
        order = order ? order : compare_numbers(a->trace.items[i].line, b->trace.items[i].line);
    }
    return order;
}

static int compare_notices(const void *left, const void *right)
{
    const Notice *a = left;
    const Notice *b = right;
    int order = str_compare(a->file, b->file);
    return order ? order : str_compare(a->message, b->message);
}

typedef int Comparison(const void *, const void *);

static size_t sort_unique(void *items, size_t len, size_t size, Comparison *order, Comparison *same)
{
    if (len < 2)
        return len;
    qsort(items, len, size, order);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < len; i++)
        if (same(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

void results_sort(Results *results)
{
    results->findings.len = sort_unique(results->findings.items, results->findings.len,
                                        sizeof(Finding), compare_findings, finding_compare);
    results->warnings.len = sort_unique(results->warnings.items, results->warnings.len,
                                        sizeof(Finding), compare_findings, finding_compare);
    results->notices.len = sort_unique(results->notices.items, results->notices.len, sizeof(Notice),
                                       compare_notices, compare_notices);
}
