/* Decides which texts the engine must see, holding no more of each than it has to.
 * A text is wanted if it names a store, or is UTF-16, for the engine to say so. */
#ifndef TAMA_INPUT_SIFT_H
#define TAMA_INPUT_SIFT_H

#include "scanner/input/scan.h"
#include "scanner/input/stream.h"

typedef enum {
    SIFT_OTHER, /* it is in no language that we read */
    SIFT_CLEAN,
    SIFT_WANTED,
    SIFT_UNREAD, /* wanted only for a warning (rule/unread.h), so it does not count as read */
    SIFT_FAILED, /* it could not be read, or is wanted and over LIMIT_FILE */
} Sifted;

static inline bool sift_counts(Sifted sifted)
{
    return sifted == SIFT_CLEAN || sifted == SIFT_WANTED;
}

static inline bool sift_wants(Sifted sifted)
{
    return sifted == SIFT_WANTED || sifted == SIFT_UNREAD;
}

/* For a text in memory. *text becomes empty if it is clean and too large to hand on. */
Sifted sift_text(const Scan *scan, Str name, Str *text, Error *error);

/* The same for a stream, which is left in `window`. */
Sifted sift_keeping(const Scan *scan, Str name, FileKind kind, Stream *stream, Buf *window,
                    Error *error);

/* Reads a piece at a time through `window`, and no further than the first name. */
Sifted sift_passing(const Scan *scan, Str name, FileKind kind, Stream *stream, Buf *window,
                    Error *error);

/* Fills *error for a wanted text that is over LIMIT_FILE. */
Sifted sift_too_large(Error *error);

#endif
