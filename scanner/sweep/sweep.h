/* The search of a machine for copies that already exist, and for links that a refresh will break.
 * It opens no live store, keeps no token, and changes nothing. */
#ifndef TAMA_SWEEP_SWEEP_H
#define TAMA_SWEEP_SWEEP_H

#include <time.h>

#include "scanner/input/scan.h"

typedef enum {
    LEFTOVER_COPY,
    LEFTOVER_PACKED_COPY, /* in an archive or an image */
    LEFTOVER_SYMBOLIC_LINK,
    LEFTOVER_HARD_LINK,
} LeftoverKind;

typedef struct {
    LeftoverKind kind;
    Str file; /* below the path as it was given */
    const Store *store;
    time_t modified;
} Leftover;

typedef struct {
    VEC(Leftover) found; /* sorted by file */
    Results errors;      /* its notices alone */
    size_t files;
} Swept;

/* Each path is a folder, an archive, an image or any other file. */
Swept sweep(Arena *arena, const Catalog *catalog, StrList paths, ScanOptions options);

#endif
