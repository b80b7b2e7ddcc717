/* The outcome of a whole run, and the formats that it is written in. */
#ifndef TAMA_REPORT_REPORT_H
#define TAMA_REPORT_REPORT_H

#include <stdio.h>

#include "scanner/rule/finding.h"

#define RULE_ID "block-credential-copies"

/* What would keep a finding out of the report, were it not an audit. */
typedef struct {
    const char *by; /* "tama:allow", "baseline" or "exclude"; NULL if nothing does */
    Str reason;     /* the marker's words, the baseline's file, or the pattern */
} Excuse;

/* A finding or a warning. */
typedef struct {
    Finding finding; /* first, so that finding_compare() orders these too */
    Str fingerprint;
    Str project; /* among several in a report for CI, the folder that its paths start with */
    Excuse excuse;
    Str on_disk;   /* the file's absolute path, if the scan read it there */
    bool fixable;  /* --fix would rewrite it */
    Str not_fixed; /* after --fix, why it was left */
} Reported;

typedef VEC(Reported) ReportedList;

/* An entry of a baseline whose finding is gone. */
typedef struct {
    Str file, store, fingerprint;
} StaleEntry;

typedef struct {
    ReportedList findings, warnings; /* sorted; neither excused nor in the baseline */
    Results rest;                    /* the notices and the parsers' counts */
    VEC(StaleEntry) stale;
    VEC(TraceStep) unused_markers; /* each tama:allow that excuses nothing */
    size_t files, ignored, excluded;
    size_t allowed;       /* findings and warnings that a tama:allow excused */
    size_t known;         /* those that the baseline holds */
    size_t fixed;         /* findings that --fix rewrote */
    StrList patches;      /* for --dry-run, one for each file */
    Str baseline_written; /* the file, if one was */
    bool strict;          /* warnings fail the scan */
    bool colour;          /* for the text format */
} Report;

/* Writes one finding at a time, so that memory does not grow with the report. The caller checks
 * the stream for errors. */
typedef void ReportWriter(FILE *out, const Report *report);

typedef struct {
    const char *name;
    ReportWriter *write;
    bool from_top; /* its readers want paths from the repository's top, not as they were typed */
} Format;

/* NULL if there is none of that name. */
const Format *format_named(Str name);

ReportWriter write_text, write_json, write_sarif, write_github, write_gitlab;

/* What --dry-run prints in place of a report: the patches, and on standard error what they leave.
 */
ReportWriter write_patches, write_not_fixed;

/* The closing count, as one line. */
ReportWriter write_summary;

/* What a person must hear whatever the format: the notices, unused markers and stale entries. */
ReportWriter write_notices;

/* The findings and then the warnings; NULL past the last. */
const Reported *report_item(const Report *report, size_t index);
size_t report_errors(const Report *report);

/* For the formats. Each text is fit to show. */
Str report_notice(Arena *arena, const Notice *notice);      /* FILE: skipped: CAUSE */
Str report_title(Arena *arena, const Reported *reported);   /* the label, commit and excuse */
Str report_message(Arena *arena, const Reported *reported); /* that, and the advice */
Str report_date(Arena *arena, const Finding *finding);      /* 2026-01-31T12:00:00Z */
const char *report_rule(FindingKind kind);                  /* RULE_ID, or a warning's kind */
const char *report_headline(FindingKind kind);

/* The fingerprint, made distinct from that of the same finding in another project. */
Str report_identity(Arena *arena, const Reported *reported);

#endif
