/* The files in an archive or a container image, through libarchive. They are read in memory, and
 * never unpacked to disk. */
#ifndef TAMA_INPUT_UNPACK_H
#define TAMA_INPUT_UNPACK_H

#include <time.h>

#include "scanner/input/archive_name.h"
#include "scanner/input/patterns.h"
#include "scanner/input/stream.h"

/* `bytes`, and then what `fd` gives, unless that is -1. */
typedef struct {
    Str bytes;
    int fd;
} ArchiveInput;

/* A regular file in an archive. Valid until the visit ends. */
typedef struct {
    Str name;       /* within its own archive */
    Str path;       /* outer.tar!inner.zip!name */
    unsigned depth; /* of its archive, from 1 */
    time_t modified;
    Stream *stream;
} Member;

typedef struct Unpacker Unpacker;
struct Unpacker {
    const Patterns *excludes;
    void (*visit)(Unpacker *unpacker, const Member *member);
    void (*leave)(Unpacker *unpacker, Str archive, unsigned depth);  /* optional */
    void (*report)(Unpacker *unpacker, Str path, const char *cause); /* damage, or a limit */
};

/* Visits the members of the archive `path`, and of those inside it. False, with nothing visited or
 * reported, if neither the name nor the content is an archive's. May be called from any thread. */
bool unpack(Unpacker *unpacker, Str path, ArchiveInput input);

#endif
