/* OMP's "sloppy" mode up to 18.2 spells replacements as tagged blocks:
 *
 *     <SM:EDIT path="a.py">
 *     <SM:FIND>x = 1</SM:FIND>
 *     <SM:PUT>x = 2</SM:PUT>      or <SM:AFTER>, which keeps what was found */
#include "hooks/harness/lines.h"
#include "hooks/harness/sloppy.h"
#include "scanner/base/buf.h"

bool sloppy_has_tags(Str text)
{
    return str_starts(str_trim(text), S("<SM:"));
}

/* The lines up to the closing tag, each with its newline; or what stands between the two tags
 * of one line. */
static Str read_block(Arena *arena, Str *rest, Str opening)
{
    size_t name_end = str_find_byte(opening, '>');
    Str closing = str_format(arena, "</%.*s>", STR_ARG(str_slice(opening, 1, name_end)));
    if (str_strip_suffix(&opening, closing))
        return str_skip(opening, name_end + 1);
    Buf block = {.arena = arena};
    for (Str line; lines_next(rest, &line) && !str_eq(str_trim(line), closing);) {
        buf_add(&block, line);
        buf_add_byte(&block, '\n');
    }
    return buf_str(&block);
}

static void read_attributes(Str tag, FileEdit *file)
{
    size_t quote = str_find_byte(tag, '"');
    if (quote != NOT_FOUND) {
        Str value = str_skip(tag, quote + 1);
        file->path = str_slice(value, 0, str_find_byte(value, '"'));
    }
    file->edit.everywhere =
        str_contains(str_slice(tag, 0, quote), S(" all ")) || str_ends(tag, S(" all>"));
}

/* A match may be part of a line, unless whole lines are added beside it or deleted. */
void sloppy_set_texts(Arena *arena, Edit *edit, Str found, Str block, Placement placement)
{
    edit->kind = found.len ? EDIT_REPLACE : EDIT_OPAQUE;
    if (placement == PLACE_AFTER) {
        block = str_concat(arena, found, block);
    } else if (placement == PLACE_BEFORE) {
        block = str_format(arena, "\n%.*s%.*s", STR_ARG(block), STR_ARG(found));
        found = str_concat(arena, S("\n"), found);
    }
    if (placement != PLACE_AFTER && block.len) {
        str_strip_suffix(&found, S("\n"));
        str_strip_suffix(&block, S("\n"));
    }
    edit->old = found;
    edit->text = block;
}

bool sloppy_parse_tags(Arena *arena, Str text, FileEditList *edits, Error *error)
{
    FileEdit file = {.edit.forgiving = true};
    Str found = {0};
    for (Str line; lines_next(&text, &line);) {
        line = str_trim(line);
        bool is_after = str_starts(line, S("<SM:AFTER>"));
        if (str_starts(line, S("<SM:EDIT"))) {
            read_attributes(line, &file);
        } else if (str_starts(line, S("<SM:FIND>"))) {
            found = read_block(arena, &text, line);
        } else if (is_after || str_starts(line, S("<SM:PUT>"))) {
            if (file.path.len == 0)
                return fail(error, "the edit has no <SM:EDIT path=\"...\">");
            sloppy_set_texts(arena, &file.edit, found, read_block(arena, &text, line),
                             is_after ? PLACE_AFTER : PLACE_INSTEAD);
            VEC_PUSH(arena, edits, file);
            found = S("");
        } else if (line.len && !str_is(line, "</SM:EDIT>")) {
            return fail(error, "the edit has text outside its <SM:FIND> and <SM:PUT> blocks");
        }
    }
    return edits->len || fail(error, "the edit has no <SM:PUT> or <SM:AFTER> block");
}
