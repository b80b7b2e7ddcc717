/* The findings that a project has accepted for now, so that only new ones fail a scan. */
#ifndef TAMA_REPORT_BASELINE_H
#define TAMA_REPORT_BASELINE_H

#include "scanner/base/json.h"
#include "scanner/report/report.h"

typedef struct {
    Str fingerprint;
    Str file, store, statement; /* for whoever reviews the file, and to know a moved statement */
    Str kind;                   /* of a warning; empty for a copy */
    bool covered;               /* this run read its file; set by the caller */
    bool found;
} BaselineEntry;

/* Zeroed, it is empty. */
typedef struct {
    Str name; /* its file */
    VEC(BaselineEntry) entries;
} Baseline;

bool baseline_from_json(Arena *arena, const Json *document, const char *name, Baseline *baseline,
                        Error *error);
bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Error *error);

/* The same, but the file may be missing or empty. Any other is not ours to write over. */
bool baseline_read_to_replace(Arena *arena, const char *path, Baseline *baseline, Error *error);

/* Says for each finding whether the baseline knows it: by its fingerprint, or else as a statement
 * that has left a file which this run read. One entry never excuses two findings. */
bool *baseline_match(Arena *arena, Baseline *baseline, ReportedList findings);

static inline bool baseline_is_stale(const BaselineEntry *entry)
{
    return entry->covered && !entry->found;
}

/* Adds the findings, and drops the entries that they replace or that are stale. Entries for files
 * that this run did not read stay. */
void baseline_update(Arena *arena, Baseline *baseline, ReportedList findings);

/* Sorted, and in one step: a failure leaves the old file. */
bool baseline_write(Arena *arena, const char *path, Baseline *baseline, Error *error);

#endif
