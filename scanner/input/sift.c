#include "scanner/input/sift.h"

#include "scanner/base/limits.h"
#include "scanner/base/text.h"
#include "scanner/rule/unread.h"

enum { FIRST_LINE = 512 };

Sifted sift_too_large(Error *error)
{
    fail(error, "names a store, and is over the limit of %zu MiB for a file that needs parsing",
         LIMIT_FILE / MIB);
    return SIFT_FAILED;
}

typedef enum { CONTENT_OTHER, CONTENT_SOURCE, CONTENT_UNREAD } Content;

static Content content_of(Str name, FileKind kind, Str start)
{
    if (kind == KIND_SOURCE || language_of_file(name, start) != LANGUAGE_NONE)
        return CONTENT_SOURCE;
    return unread_is_code(name, start) ? CONTENT_UNREAD : CONTENT_OTHER;
}

/* Fills the window afresh, but stops after a line if that shows the file to be no code. */
static Filled begin(Str name, FileKind kind, Stream *stream, Buf *window, size_t size,
                    Content *content, Error *error)
{
    window->len = 0;
    size_t first = kind == KIND_SOURCE || kind == KIND_UNREAD ? 0 : FIRST_LINE;
    Filled filled = stream_fill(stream, window, first, error);
    *content = content_of(name, kind, buf_str(window));
    bool goes_on = *content != CONTENT_OTHER && filled == FILL_MORE;
    return goes_on ? stream_fill(stream, window, size, error) : filled;
}

/* Pieces overlap by a name and the byte on either side of it, so that a name at the edge of one
 * is judged in the next, where its neighbours can be seen. */
static Sifted search(const Scan *scan, Stream *stream, Buf *window, Filled filled, Error *error)
{
    size_t overlap = prefilter_longest(scan->prefilter) + 1;
    for (size_t start = 0; filled != FILL_FAILED; start = 1) {
        size_t at = prefilter_find(scan->prefilter, buf_str(window), start);
        if (filled == FILL_ENDED)
            return at == NOT_FOUND ? SIFT_CLEAN : SIFT_WANTED;
        if (at != NOT_FOUND && at + overlap <= window->len)
            return SIFT_WANTED;
        size_t kept = window->len < overlap ? window->len : overlap;
        memmove(window->bytes, window->bytes + window->len - kept, kept);
        window->len = kept;
        filled = stream_fill(stream, window, kept + STREAM_PIECE, error);
    }
    return SIFT_FAILED;
}

/* What a search for names means for a file that is not read. */
static Sifted for_content(Content content, Sifted found)
{
    if (content == CONTENT_SOURCE || found == SIFT_FAILED)
        return found;
    return found == SIFT_WANTED ? SIFT_UNREAD : SIFT_OTHER;
}

Sifted sift_text(const Scan *scan, Str name, Str *text, Error *error)
{
    Content content = content_of(name, KIND_UNSURE, *text);
    if (content == CONTENT_OTHER)
        return SIFT_OTHER;
    bool is_utf16 = text_is_utf16(*text);
    bool wanted = is_utf16 || scan->options.unfiltered || prefilter_matches(scan->prefilter, *text);
    if (text->len > LIMIT_FILE) {
        *text = S("");
        if (wanted && content == CONTENT_SOURCE)
            return sift_too_large(error);
    }
    return is_utf16 ? SIFT_UNREAD : for_content(content, wanted ? SIFT_WANTED : SIFT_CLEAN);
}

Sifted sift_keeping(const Scan *scan, Str name, FileKind kind, Stream *stream, Buf *window,
                    Error *error)
{
    Content content;
    Filled filled = begin(name, kind, stream, window, LIMIT_FILE + 1, &content, error);
    if (filled == FILL_FAILED || content == CONTENT_OTHER)
        return filled == FILL_FAILED ? SIFT_FAILED : SIFT_OTHER;
    Str text = buf_str(window);
    if (filled == FILL_ENDED)
        return sift_text(scan, name, &text, error);
    Sifted sifted = for_content(content, search(scan, stream, window, filled, error));
    window->len = 0;
    return sifted == SIFT_WANTED ? sift_too_large(error) : sifted;
}

Sifted sift_passing(const Scan *scan, Str name, FileKind kind, Stream *stream, Buf *window,
                    Error *error)
{
    Content content;
    Filled filled = begin(name, kind, stream, window, STREAM_PIECE, &content, error);
    if (filled == FILL_FAILED || content == CONTENT_OTHER)
        return filled == FILL_FAILED ? SIFT_FAILED : SIFT_OTHER;
    if (text_is_utf16(buf_str(window)))
        return SIFT_UNREAD;
    return for_content(content, scan->options.unfiltered
                                    ? SIFT_WANTED
                                    : search(scan, stream, window, filled, error));
}
