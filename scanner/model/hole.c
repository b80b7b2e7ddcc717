#include "scanner/model/hole.h"

#include "scanner/base/buf.h"

enum { LONGEST_NAME = 80 };

Str hole_text(Arena *arena, HoleKind kind, Str name)
{
    name = str_slice(name, 0, LONGEST_NAME);
    char *bytes = arena_bytes(arena, name.len + 3);
    bytes[0] = HOLE_OPEN;
    bytes[1] = (char)kind;
    for (size_t i = 0; i < name.len; i++)
        bytes[i + 2] = (char)(is_word(name.ptr[i]) ? name.ptr[i] : '_');
    bytes[name.len + 2] = HOLE_CLOSE;
    return (Str){bytes, name.len + 3};
}

bool hole_find(Str text, size_t from, Hole *hole)
{
    for (size_t at; (at = str_find_byte(str_skip(text, from), HOLE_OPEN)) != NOT_FOUND;) {
        size_t start = from + at;
        from = start + 1;
        if (str_at(text, from) < HOLE_UNKNOWN || str_at(text, from) > HOLE_BYTES)
            continue;
        do
            from++;
        while (is_word(str_at(text, from)));
        if (str_at(text, from) == HOLE_CLOSE) {
            *hole = (Hole){(HoleKind)text.ptr[start + 1], str_slice(text, start + 2, from), start,
                           from + 1};
            return true;
        }
    }
    return false;
}

bool hole_is_whole(Str text, Hole *hole)
{
    return str_at(text, 0) == HOLE_OPEN && hole_find(text, 0, hole) && hole->start == 0 &&
           hole->end == text.len;
}

bool hole_is_home(Str text)
{
    Hole hole;
    return str_at(text, 1) == HOLE_HOME && hole_is_whole(text, &hole);
}

bool hole_in(Str text)
{
    Hole hole;
    return hole_find(text, 0, &hole);
}

Str hole_display(Arena *arena, Str text)
{
    Buf out = {.arena = arena};
    for (Hole hole; hole_find(text, 0, &hole); text = str_skip(text, hole.end)) {
        buf_add(&out, str_slice(text, 0, hole.start));
        if (hole.kind == HOLE_HOME)
            buf_add_byte(&out, '~');
        else if (hole.kind == HOLE_VARIABLE)
            buf_format(&out, "$%.*s", STR_ARG(hole.name));
        else if (hole.kind == HOLE_BYTES)
            buf_add(&out, S("{a store's bytes}"));
        else
            buf_format(&out, "{%.*s}", STR_ARG(hole.name.len ? hole.name : S("?")));
    }
    buf_add(&out, text);
    return buf_str(&out);
}
