#include "hooks/harness/notebook.h"

#include "scanner/base/json.h"

static Json *new_cell(Arena *arena, Str type, Str source)
{
    Json *cell = json_new_object(arena);
    json_set_string(arena, cell, "cell_type", type.len ? type : S("code"));
    json_set_string(arena, cell, "source", source);
    return cell;
}

static Json *find_cell(const Json *cells, Str id)
{
    JSON_EACH (cell, cells)
        if (id.len && str_eq(json_string(json_get(cell, "id")), id))
            return cell;
    size_t index = 0;
    if (!str_strip_prefix(&id, S("cell-")) || !str_to_size(id, &index))
        return NULL;
    Json *cell = json_first(cells);
    for (; cell && index > 0; index--)
        cell = json_next(cell);
    return cell;
}

/* Puts `cell` after `previous`, or first if that is NULL, by moving the later cells behind it. */
static void insert_cell(Json *cells, const Json *previous, Json *cell)
{
    Json *later = previous ? json_next(previous) : json_first(cells);
    json_append(cells, cell);
    while (later && later != cell) {
        Json *next = json_next(later);
        json_remove(cells, later);
        json_append(cells, later);
        later = next;
    }
}

bool notebook_apply(Arena *arena, const Edit *edit, Draft *draft, Error *error)
{
    const CellEdit *how = edit->cell;
    Json *notebook = json_parse(arena, draft->text, "the notebook", error);
    if (!notebook)
        return false;
    Json *cells = json_get(notebook, "cells");
    if (json_type(cells) != JSON_ARRAY)
        return fail(error, "the notebook has no \"cells\"");
    Json *cell = find_cell(cells, how->id);
    bool inserts = str_is(how->mode, "insert");
    if (!cell && (how->id.len || !inserts))
        return edit_mismatch(arena, edit, draft, "the notebook has no such cell", how->id, error);

    Str type = how->type.len || inserts ? how->type : json_string(json_get(cell, "cell_type"));
    if (!str_is(how->mode, "delete"))
        insert_cell(cells, cell, new_cell(arena, type, edit->text));
    if (!inserts)
        json_remove(cells, cell);
    draft->text = json_print(arena, notebook);
    return true;
}
