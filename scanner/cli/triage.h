/* Sorts what one project's scan found into new, excused and known, and adds it to the report. */
#ifndef TAMA_CLI_TRIAGE_H
#define TAMA_CLI_TRIAGE_H

#include "scanner/cli/settings.h"

/* What lasts from one project to the next. */
typedef struct {
    Arena *arena;
    const Request *request;
    Report report;
    Baseline given;        /* by --baseline */
    Baseline replaced;     /* what the file of --write-baseline held */
    ReportedList accepted; /* for that file */
} Tally;

/* `scan` is finished. */
void triage(Tally *tally, const Target *target, Settings *settings, const Scan *scan);

/* Names the entries whose files were read and whose findings are gone. */
void triage_stale(Tally *tally, const Baseline *baseline);

/* A path from the target's root, as the report's format spells it. */
Str triage_spell(const Tally *tally, const Target *target, Str path);

#endif
