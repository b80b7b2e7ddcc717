/* --fix and --dry-run, over the findings of a scan of the disk. */
#ifndef TAMA_CLI_FIXING_H
#define TAMA_CLI_FIXING_H

#include "scanner/report/report.h"

typedef enum {
    FIXING_PLAN,  /* only says which findings are fixable */
    FIXING_PATCH, /* also leaves the patch in the report */
    FIXING_WRITE,
} Fixing;

/* The report's findings are sorted. With `explain`, each that is not fixable gets the reason.
 * Returns how many are fixable, or were fixed. What goes wrong is a NOTICE_ERROR. */
size_t fixing_run(Arena *arena, Report *report, Fixing what, bool explain);

#endif
