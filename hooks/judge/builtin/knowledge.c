#include "hooks/judge/builtin/knowledge.h"

#include <errno.h>

#include "scanner/base/file.h"
#include "scanner/base/places.h"

bool knowledge_load(Arena *arena, Knowledge *knowledge, Error *error)
{
    *knowledge = (Knowledge){arena, .looked_up = NEW_ARRAY(arena, Map, SECTION_COUNT)};
    Str path = places_user_file(arena, USER_CONFIG, "programs.json");
    if (!file_exists(path.ptr) && (errno == ENOENT || errno == ENOTDIR))
        return true;
    const Json *document = json_read_file(arena, path.ptr, error);
    return document && entry_read_document(arena, document, path.ptr, &knowledge->own, error);
}

static Str baked_name(size_t index)
{
    return str_from(baked_text + baked_rows[index].name);
}

static RowList find_rows(const Knowledge *knowledge, size_t section, Str name)
{
    Arena *arena = knowledge->arena;
    name = str_concat(arena, str_from(entry_sections[section].prefix), name);
    size_t low = 0;
    for (size_t high = baked_row_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (str_compare(baked_name(middle), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    RowList rows = {0};
    for (; low < baked_row_count && str_eq(baked_name(low), name); low++)
        VEC_PUSH(arena, &rows, (Row){name, .key = str_from(baked_text + baked_rows[low].key)});
    for (size_t i = 0; i < knowledge->own.len; i++)
        if (str_eq(knowledge->own.items[i].name, name))
            VEC_PUSH(arena, &rows, knowledge->own.items[i]);
    return rows;
}

RowList knowledge_rows(const Knowledge *knowledge, size_t section, Str name)
{
    void **slot = map_slot(knowledge->arena, &knowledge->looked_up[section], name);
    if (!*slot) {
        RowList *rows = *slot = NEW(knowledge->arena, RowList);
        *rows = find_rows(knowledge, section, name);
    }
    return *(RowList *)*slot;
}

const Json *knowledge_entry(const Knowledge *knowledge, Row *row)
{
    Error error;
    if (!row->entry)
        row->entry = json_parse(knowledge->arena, str_from(row->key.ptr + row->key.len + 1),
                                "a built-in entry", &error);
    if (!row->entry)
        die(error.text);
    return row->entry;
}

bool knowledge_of_name(const Knowledge *knowledge, size_t section, Str name, Conduct *conduct)
{
    *conduct = (Conduct){0};
    RowList rows = knowledge_rows(knowledge, section, name);
    for (size_t i = 0; i < rows.len; i++)
        if (!str_contains(rows.items[i].key, S(" ")))
            entry_apply(knowledge->arena, knowledge_entry(knowledge, &rows.items[i]), conduct);
    return rows.len;
}
