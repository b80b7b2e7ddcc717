/* The parsed files of a project, shared by the threads that evaluate them.
 *
 * A file is parsed when it is first borrowed. Once nobody has it, it is kept for the next borrower
 * if that is likely to come and if LIMIT_KEPT_TREES allows. */
#ifndef TAMA_LINK_SHELF_H
#define TAMA_LINK_SHELF_H

#include "scanner/link/project.h"
#include "scanner/source/syntax/tree.h"

typedef struct Shelf Shelf;

typedef struct {
    const Source *source;
    const Tree *tree; /* NULL for shell and its carriers */
} Parsed;

Shelf *shelf_new(Snapshot *snapshot);
void shelf_free(Shelf *shelf);

/* `text` spares reading the file, unless its .ptr is NULL. The source is NULL if the file cannot be
 * read. Pair each call with shelf_return(). */
Parsed shelf_borrow(Shelf *shelf, Str path, Str text);
void shelf_return(Shelf *shelf, Str path, bool is_wanted_again);

/* A copy of a file's source that lasts as long as the shelf. */
const Source *shelf_lasting_source(Shelf *shelf, const Source *source);

#endif
