/* The threaded walk of folders. It leaves out what is excluded or ignored, follows no links, and
 * holds only the folders that are open, so its memory does not grow with the tree. */
#ifndef TAMA_INPUT_WALK_H
#define TAMA_INPUT_WALK_H

#include <fcntl.h>

#include "scanner/input/scan.h"

/* A file may have become a FIFO since it was listed, and opening that must not wait. */
#define WALK_OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

/* A regular file of a kind that the scan opens or suspects. Valid until the visit ends. */
typedef struct {
    int folder;       /* open, for openat() */
    const char *name; /* within that folder */
    Str path;
    FileKind kind;
} WalkFile;

typedef struct {
    StrList folders;
    size_t levels;   /* how many folders deep to go; 0 for no limit */
    bool everything; /* visit files of every kind, and symbolic links too */

    /* `worker` is below the scan's jobs, and is the same for one thread throughout. */
    void (*visit)(void *context, size_t worker, const WalkFile *file);
    void *context;
} WalkPlan;

/* A folder that cannot be read gets a NOTICE_ERROR. */
void walk(Scan *scan, const WalkPlan *plan);

#endif
