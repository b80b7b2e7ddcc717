#include "scanner/input/stream.h"

#include <errno.h>
#include <unistd.h>

enum { SMALLEST_BLOCK = 512, SMALLEST_MESSAGE = 4000 };

static ssize_t read_file(Stream *stream, char *into, size_t size, Error *error)
{
    ssize_t got = read(stream->fd, into, size);
    while (got < 0 && errno == EINTR)
        got = read(stream->fd, into, size);
    if (got < 0)
        fail(error, "%s", strerror(errno));
    return got;
}

static ssize_t read_nothing(Stream *stream, char *into, size_t size, Error *error)
{
    (void)stream, (void)into, (void)size, (void)error;
    return 0;
}

/* A regular file reads short at its end, at a block that cannot be read, and where a network file
 * system's message is full (9p, as under WSL). A read that can be neither of the last two has met
 * the end, which saves one of a small file's four system calls. */
static ssize_t read_regular_file(Stream *stream, char *into, size_t size, Error *error)
{
    ssize_t got = read_file(stream, into, size, error);
    bool is_short = got > 0 && (size_t)got < size;
    if (is_short && got % SMALLEST_BLOCK != 0 && got < SMALLEST_MESSAGE)
        stream->read = read_nothing;
    return got;
}

static ssize_t read_text(Stream *stream, char *into, size_t size, Error *error)
{
    (void)error;
    Str *rest = stream->context;
    Str piece = str_slice(*rest, 0, size);
    memcpy(into, piece.ptr, piece.len);
    *rest = str_skip(*rest, piece.len);
    return (ssize_t)piece.len;
}

Stream stream_of_text(Str *rest)
{
    return (Stream){.read = read_text, .fd = -1, .context = rest};
}

Stream stream_of_file(int fd)
{
    return (Stream){.read = read_file, .fd = fd};
}

Stream stream_of_regular_file(int fd)
{
    return (Stream){.read = read_regular_file, .fd = fd};
}

Filled stream_fill(Stream *stream, Buf *window, size_t size, Error *error)
{
    while (window->len < size) {
        size_t room = size - window->len < STREAM_PIECE ? size - window->len : STREAM_PIECE;
        ssize_t got = stream->read(stream, buf_reserve(window, room), room, error);
        if (got <= 0)
            return got ? FILL_FAILED : FILL_ENDED;
        window->len += (size_t)got;
    }
    return FILL_MORE;
}
