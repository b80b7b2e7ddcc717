/* What the command line and the environment ask of a scan. */
#ifndef TAMA_CLI_REQUEST_H
#define TAMA_CLI_REQUEST_H

#include "scanner/base/options.h"
#include "scanner/input/scan.h"
#include "scanner/report/report.h"

enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE };

typedef enum { MODE_FILES, MODE_STAGED, MODE_DIFF, MODE_HISTORY } Mode;

typedef struct {
    Mode mode;
    Str range;
    StrList paths;          /* "-" is standard input */
    const char *stdin_name; /* this and the three files are NULL unless given */
    const char *output, *baseline, *write_baseline;
    const Format *format;
    StrList excludes, stores;
    ScanOptions options;
    bool audit, fix, dry_run;
    bool portable_prefilter;
} Request;

/* `args` ends in NULL. */
OptionsStatus request_parse(Arena *arena, char **args, Request *request);

/* The value of --jobs; NULL gives one for each processor. */
bool request_read_jobs(const char *typed, ScanOptions *options, Error *error);

#endif
