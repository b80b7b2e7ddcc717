/* Checks the built-in judge's data and prints it as C: the baked table of knowledge.h. */
#include <stdio.h>

#include "hooks/judge/builtin/entry.h"
#include "scanner/base/buf.h"
#include "scanner/base/map.h"

/* Adds the text and a NUL, and says where it starts. */
static size_t add_text(Buf *text, Str more)
{
    size_t start = text->len;
    buf_add(text, more);
    buf_add_byte(text, '\0');
    return start;
}

static void print_table(Arena *arena, RowList rows)
{
    StrList names = {0};
    Map name_offsets = {0};
    for (size_t i = 0; i < rows.len; i++)
        if (map_add(arena, &name_offsets, rows.items[i].name))
            VEC_PUSH(arena, &names, rows.items[i].name);
    str_list_sort(&names);

    /* The names lie together, so that a search touches few pages. */
    Buf text = {.arena = arena};
    size_t *name_at = NEW_ARRAY(arena, size_t, names.len);
    size_t *key_at = NEW_ARRAY(arena, size_t, rows.len);
    for (size_t i = 0; i < names.len; i++)
        name_at[i] = add_text(&text, names.items[i]);
    for (size_t i = 0; i < rows.len; i++) {
        bool is_same = i && rows.items[i].entry == rows.items[i - 1].entry;
        key_at[i] = is_same ? key_at[i - 1] : add_text(&text, rows.items[i].key);
        if (!is_same)
            add_text(&text, json_print(arena, rows.items[i].entry));
    }

    puts("#include \"hooks/judge/builtin/knowledge.h\"\nconst BakedRow baked_rows[] = {");
    for (size_t name = 0; name < names.len; name++)
        for (size_t i = 0; i < rows.len; i++)
            if (str_eq(rows.items[i].name, names.items[name]))
                printf("{%zu, %zu},\n", name_at[name], key_at[i]);
    printf("};\nconst size_t baked_row_count = %zu;\nconst char baked_text[] = {\n", rows.len);
    for (size_t i = 0; i < text.len; i++)
        printf(text.bytes[i] ? "'\\%o'," : "%o,\n", (unsigned char)text.bytes[i]);
    puts("};");
}

int main(int argc, char **argv)
{
    static Arena arena;
    RowList rows = {0};
    Error error;
    for (int i = 1; i < argc; i++) {
        const Json *document = json_read_file(&arena, argv[i], &error);
        if (!document || !entry_read_document(&arena, document, argv[i], &rows, &error))
            die(error.text);
    }
    print_table(&arena, rows);
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the baked table");
    return 0;
}
