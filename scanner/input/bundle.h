/* Files that exist only in memory, analysed together. A zeroed Bundle is empty. */
#ifndef TAMA_INPUT_BUNDLE_H
#define TAMA_INPUT_BUNDLE_H

#include "scanner/base/map.h"
#include "scanner/input/scan.h"

typedef struct {
    Snapshot snapshot;
    Arena arena;
    Map texts;      /* from a path to a Str */
    StrList wanted; /* those that passed the prefilter */
    size_t bytes;
} Bundle;

/* Copies both the path and the text. */
void bundle_add(Bundle *bundle, Str path, Str text, bool wanted);

/* Adds what the files hold to `results`, in `arena`, and empties the bundle. */
void bundle_analyse(Bundle *bundle, Arena *arena, const Scan *scan, size_t jobs, Results *results);

void bundle_release(Bundle *bundle);

#endif
