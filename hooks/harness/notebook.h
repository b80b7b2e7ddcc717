/* Edits to the cells of a Jupyter notebook. */
#ifndef TAMA_HOOKS_HARNESS_NOTEBOOK_H
#define TAMA_HOOKS_HARNESS_NOTEBOOK_H

#include "hooks/harness/edit.h"

struct CellEdit {
    Str id;   /* a cell's own, or "cell-N" for the Nth from 0 */
    Str type; /* "code" or "markdown"; empty keeps the cell's */
    Str mode; /* "insert" after that cell, "delete", or else replace */
};

bool notebook_apply(Arena *arena, const Edit *edit, Draft *draft, Error *error);

#endif
