/* The scan of an archive, or of a container image. */
#ifndef TAMA_INPUT_ARCHIVE_H
#define TAMA_INPUT_ARCHIVE_H

#include "scanner/input/scan.h"
#include "scanner/input/unpack.h"

/* Adds to `results`, in `arena`, what the archive `path` and those inside it hold. Damage, and a
 * limit that was reached, are NOTICE_ERRORs. False, with nothing added, if neither the name nor
 * the content is an archive's. May be called from any thread. */
bool archive_scan(Arena *arena, Scan *scan, Str path, ArchiveInput input, size_t jobs,
                  Results *results);

#endif
