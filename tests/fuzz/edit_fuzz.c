/* An input is a file's text, a line of four equals signs, and an edit to apply to it. */
#include "hooks/harness/hashline.h"
#include "hooks/harness/notebook.h"
#include "hooks/harness/patch.h"
#include "hooks/harness/sloppy.h"
#include "tests/fuzz/support.h"

typedef enum {
    CODEX_PATCH,
    OMP_PATCH,
    OMP_CHUNKS,
    HASHLINE,
    SLOPPY,
    REPLACE,
    NOTEBOOK,
    FORMAT_COUNT,
} Format;

/* An edit whose parts are given as fields takes them from the text's first lines. */
static Edit edit_of_fields(Arena *arena, Format format, Str text)
{
    Str fields[3] = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        str_next(&text, '\n', &fields[i]);
    if (format == REPLACE)
        return (Edit){EDIT_REPLACE, text, str_replace(arena, fields[0], S("|"), S("\n")),
                      .everywhere = fields[1].len, .forgiving = fields[2].len};
    CellEdit *cell = NEW(arena, CellEdit);
    *cell = (CellEdit){fields[0], fields[1], fields[2]};
    return (Edit){EDIT_CELL, text, .cell = cell};
}

static bool parse(Arena *arena, Format format, Str text, FileEditList *edits, Error *error)
{
    if (format == CODEX_PATCH || format == OMP_PATCH)
        return patch_parse(arena, text, format == OMP_PATCH ? PATCH_OMP : PATCH_CODEX, edits,
                           error);
    if (format == HASHLINE)
        return hashline_parse(arena, text, edits, error);
    if (format == SLOPPY)
        return (sloppy_has_headers(text) ? sloppy_parse_headers : sloppy_parse_tags)(arena, text,
                                                                                     edits, error);
    VEC_PUSH(arena, edits, (FileEdit){0});
    if (format == OMP_CHUNKS)
        return patch_parse_chunks(arena, text, PATCH_OMP, &edits->items[0].edit, error);
    edits->items[0].edit = edit_of_fields(arena, format, text);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Str text = {(const char *)data, size};
    Format format = (Format)fuzz_choose(&text, FORMAT_COUNT);
    Str separator = S("====\n");
    Draft draft = {.exists = true, .text = str_slice(text, 0, str_find(text, separator))};
    text = str_skip(text, draft.text.len + separator.len);

    Arena arena = {0};
    Error error = {{0}};
    FileEditList edits = {0};
    bool applies = parse(&arena, format, text, &edits, &error);
    for (size_t i = 0; applies && i < edits.len; i++)
        applies = edit_apply(&arena, &edits.items[i].edit, &draft, &error);
    fuzz_require(applies || error.text[0], "an edit that fails names its cause");
    if (format == HASHLINE)
        hashline_strip_display(&arena, text);
    arena_release(&arena);
    return 0;
}
