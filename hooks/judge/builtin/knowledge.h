/* What the built-in judge knows of programs, calls and modules: data/, and then the user's own. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_KNOWLEDGE_H
#define TAMA_HOOKS_JUDGE_BUILTIN_KNOWLEDGE_H

#include "hooks/judge/builtin/entry.h"
#include "scanner/base/map.h"

/* The build turns data/ into these. They hold offsets, not pointers, so that the loader has
 * nothing to relocate and a call touches only the pages that it looks at. */
typedef struct {
    uint32_t name, key; /* in baked_text; the entry's JSON follows the key's NUL */
} BakedRow;

extern const char baked_text[];
extern const BakedRow baked_rows[]; /* sorted by name, and then in the order of the data */
extern const size_t baked_row_count;

typedef struct {
    Arena *arena;
    RowList own;    /* the user's */
    Map *looked_up; /* of RowList *, by name, for each section */
} Knowledge;

/* False if the user's programs.json is malformed. */
bool knowledge_load(Arena *arena, Knowledge *knowledge, Error *error);

/* The rows of one name in a section, in order. Ask knowledge_entry() for a row's entry. */
RowList knowledge_rows(const Knowledge *knowledge, size_t section, Str name);
const Json *knowledge_entry(const Knowledge *knowledge, Row *row);

/* What the entries that are keyed by that name alone say; false if there are none. */
bool knowledge_of_name(const Knowledge *knowledge, size_t section, Str name, Conduct *conduct);

#endif
