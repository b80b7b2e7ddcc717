/* What a project's .tama.json and the command line together set for its scan. */
#ifndef TAMA_CLI_SETTINGS_H
#define TAMA_CLI_SETTINGS_H

#include "scanner/cli/target.h"
#include "scanner/input/change.h"
#include "scanner/report/baseline.h"

typedef struct {
    Catalog *catalog;
    Patterns excludes;
    Patterns waived;   /* in an audit, the excludes of .tama.json, which then exclude nothing */
    Baseline baseline; /* that .tama.json names, unless the command line names one */
    StrList unstaged;  /* of those two files, any whose edits on disk were passed over */
} Settings;

/* `change` is NULL for a scan of the disk. A commit is judged by the settings that go into it, so
 * for the index its files come first. Otherwise the disk's do, being the auditor's own. */
bool settings_load(Arena *arena, const Request *request, const Target *target, const Change *change,
                   Settings *settings, Error *error);

#endif
