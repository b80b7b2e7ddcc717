/* A cell of a Jupyter notebook, as the Python that it runs. */
#ifndef TAMA_CARRIER_NOTEBOOK_H
#define TAMA_CARRIER_NOTEBOOK_H

#include "scanner/base/str.h"

/* Each "!command" line, and a "%%bash" cell, becomes a call of os.system(). */
Str notebook_cell_code(Arena *arena, Str cell);

#endif
