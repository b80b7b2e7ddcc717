#include "scanner/input/held.h"

#include <errno.h>
#include <unistd.h>

/* The statement is the field's name alone, so that no report and no fingerprint has the token. */
static Finding describe(Arena *arena, Str path, SignIn sign_in)
{
    Str statement = sign_in.field.len
                        ? str_format(arena, "(an issued token in %.*s)", STR_ARG(sign_in.field))
                        : S("(an encrypted sign-in)");
    Finding finding = {.file = str_copy(arena, path),
                       .line = sign_in.line,
                       .column = 1,
                       .end_line = sign_in.line,
                       .end_column = 1,
                       .copy = S("a copy"),
                       .store = sign_in.store,
                       .statement = statement,
                       .how = {.destination = DESTINATION_ARCHIVE,
                               .is_the_file = true,
                               .obstacle = "the file is itself a copy"}};
    VEC_PUSH(arena, &finding.trace, (TraceStep){finding.file, finding.line, statement});
    return finding;
}

bool held_in_stream(Arena *arena, Scan *scan, Str path, Stream *stream, Buf *window,
                    Results *results)
{
    SignIn sign_in;
    Error error;
    if (!signin_find(scan->recogniser, path, stream, window, &sign_in, &error)) {
        results_add_notice(arena, results, NOTICE_ERROR, path, str_from(error.text));
        return true;
    }
    if (sign_in.store) {
        Finding finding = describe(arena, path, sign_in);
        VEC_PUSH(arena, &results->findings, finding);
        scan_count(scan, path);
    }
    return sign_in.store != NULL;
}

bool held_in_text(Arena *arena, Scan *scan, Str path, Str text, Results *results)
{
    Stream stream = stream_of_text(&text);
    return held_in_stream(arena, scan, path, &stream, &(Buf){.arena = arena}, results);
}

bool held_in_file(Scan *scan, const WalkFile *file, Buf *window)
{
    int fd = openat(file->folder, file->name, WALK_OPEN_FLAGS);
    if (fd < 0) {
        scan_notice(scan, NOTICE_ERROR, file->path, strerror(errno));
        return true;
    }
    Arena arena = {0};
    Results results = {0};
    Stream stream = stream_of_regular_file(fd);
    window->len = 0;
    bool added = held_in_stream(&arena, scan, file->path, &stream, window, &results);
    if (added)
        scan_add(scan, &results);
    arena_release(&arena);
    close(fd);
    return added;
}
