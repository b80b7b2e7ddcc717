/* Bytes that are read once, in order: a file, a pipe, or a member of an archive. */
#ifndef TAMA_INPUT_STREAM_H
#define TAMA_INPUT_STREAM_H

#include <sys/types.h>

#include "scanner/base/buf.h"

/* Small enough to be still in the processor's cache when it is searched. */
enum { STREAM_PIECE = 64 << 10 };

typedef struct Stream Stream;
struct Stream {
    /* As read(2), but a failure fills *error with its cause. */
    ssize_t (*read)(Stream *stream, char *into, size_t size, Error *error);
    int fd;        /* for a file; otherwise -1 */
    void *context; /* for anything else */
};

Stream stream_of_file(int fd);
Stream stream_of_regular_file(int fd); /* from its start */
Stream stream_of_text(Str *rest);      /* which shrinks as it is read */

typedef enum { FILL_MORE, FILL_ENDED, FILL_FAILED } Filled;

/* Reads until the window holds `size` bytes. */
Filled stream_fill(Stream *stream, Buf *window, size_t size, Error *error);

#endif
