/* OMP's "sloppy" edits: a text to find, and then what to put there. They have two spellings. */
#ifndef TAMA_HOOKS_HARNESS_SLOPPY_H
#define TAMA_HOOKS_HARNESS_SLOPPY_H

#include "hooks/harness/edit.h"

/* <SM:FIND> blocks, each followed by <SM:PUT> or <SM:AFTER>. */
bool sloppy_has_tags(Str text);
bool sloppy_parse_tags(Arena *arena, Str text, FileEditList *edits, Error *error);

/* *** Find, followed by *** Replace or *** Insert. */
bool sloppy_has_headers(Str text);
bool sloppy_parse_headers(Arena *arena, Str text, FileEditList *edits, Error *error);

typedef enum { PLACE_INSTEAD, PLACE_AFTER, PLACE_BEFORE } Placement;

/* Makes `edit` put the lines of `block` at those that are `found`. */
void sloppy_set_texts(Arena *arena, Edit *edit, Str found, Str block, Placement placement);

#endif
