/* OMP's "sloppy" mode from 18.3 on. Each body runs up to the next header:
 *
 *     *** Edit File: a.py
 *     *** Find
 *     x = 1
 *     *** Replace            or Insert Before, or Insert After
 *     x = 2
 *
 * Its last releases before that spelled the headers *** SM:EDIT, SM:FIND, SM:PUT and SM:AFTER. */
#include "hooks/harness/lines.h"
#include "hooks/harness/sloppy.h"
#include "scanner/base/buf.h"
#include "scanner/base/json.h"

typedef enum { NO_HEADER, OPENS_FILE, FINDS, ACTS, WRAPS, UNFOLLOWED } HeaderKind;

typedef struct {
    const char *words;
    HeaderKind kind;
    Placement placement;
    bool has_more; /* other words may follow */
} Header;

/* The first that fits. Those that tama does not follow work on syntax blocks, or cut and paste. */
static const Header headers[] = {
    {"Edit File:", OPENS_FILE, .has_more = true},
    {"SM:EDIT", OPENS_FILE, .has_more = true},
    {"Find", .kind = FINDS},
    {"SM:FIND", .kind = FINDS},
    {"Replace", ACTS, .placement = PLACE_INSTEAD},
    {"SM:PUT", ACTS, .placement = PLACE_INSTEAD},
    {"Insert After", ACTS, .placement = PLACE_AFTER},
    {"SM:AFTER", ACTS, .placement = PLACE_AFTER},
    {"Insert Before", ACTS, .placement = PLACE_BEFORE},
    {"Begin Patch", .kind = WRAPS},
    {"End Patch", .kind = WRAPS},
    {"Find all", .kind = UNFOLLOWED},
    {"Replace Block:", UNFOLLOWED, .has_more = true},
    {"Delete Block:", UNFOLLOWED, .has_more = true},
    {"Cut", UNFOLLOWED, .has_more = true},
    {"Paste ", UNFOLLOWED, .has_more = true},
};

/* *more is what follows the header's own words. */
static Header header_of(Str line, Str *more)
{
    line = str_trim(line);
    for (size_t i = 0; str_starts(line, S("*** ")) && i < COUNT_OF(headers); i++) {
        Str words = str_from(headers[i].words), rest = str_trim(str_skip(line, strlen("***")));
        *more = str_trim(str_skip(rest, words.len));
        if (str_eq_nocase(str_slice(rest, 0, words.len), words) &&
            (headers[i].has_more || more->len == 0))
            return headers[i];
    }
    return (Header){.kind = NO_HEADER};
}

bool sloppy_has_headers(Str text)
{
    HeaderKind kind = WRAPS;
    for (Str line, more; kind == WRAPS && lines_next(&text, &line);)
        kind = str_trim(line).len ? header_of(line, &more).kind : WRAPS;
    return kind == OPENS_FILE;
}

/* Its lines, each with its newline. */
static Str read_body(Arena *arena, Str *text)
{
    Buf body = {.arena = arena};
    Str rest = *text;
    for (Str line, more; lines_next(&rest, &line) && header_of(line, &more).kind == NO_HEADER;) {
        buf_add(&body, line);
        buf_add_byte(&body, '\n');
        *text = rest;
    }
    return buf_str(&body);
}

/* A header with no path goes on with the file before it. */
static void open_file(Arena *arena, Str words, FileEdit *file)
{
    size_t blank = str_find_last_byte(words, ' '), last = blank == NOT_FOUND ? 0 : blank + 1;
    file->edit.everywhere = str_eq_nocase(str_skip(words, last), S("all"));
    Str path = file->edit.everywhere ? str_trim(str_slice(words, 0, last)) : words;
    Error ignored;
    Str unquoted = json_string(json_parse(arena, path, "", &ignored));
    if (path.len)
        file->path = unquoted.len ? unquoted : path;
}

bool sloppy_parse_headers(Arena *arena, Str text, FileEditList *edits, Error *error)
{
    FileEdit file = {.edit.forgiving = true};
    Str found = {0};
    for (Str line, more; lines_next(&text, &line);) {
        Header header = header_of(line, &more);
        Str body = read_body(arena, &text);
        if (header.kind == OPENS_FILE)
            open_file(arena, more, &file);
        if (header.kind == ACTS)
            sloppy_set_texts(arena, &file.edit, found, body, header.placement);
        if (header.kind == UNFOLLOWED)
            file.edit = (Edit){EDIT_OPAQUE, body, .forgiving = true};
        if (header.kind == ACTS || header.kind == UNFOLLOWED) {
            if (file.path.len == 0)
                return fail(error, "the edit has no path after *** Edit File:");
            VEC_PUSH(arena, edits, file);
        }
        found = header.kind == FINDS ? body : S("");
    }
    return edits->len || fail(error, "the edit has no *** Replace or *** Insert");
}
