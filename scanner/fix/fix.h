/* Rewrites copies of a store into symbolic links, where that is certainly right.
 *
 * Evaluation has already ruled out most copies (Circumstances.obstacle). What is left is checked
 * against the file's own text: the call must be one whose meaning is known, and nothing else in
 * the file may use the copy in a way that a link would change. */
#ifndef TAMA_FIX_FIX_H
#define TAMA_FIX_FIX_H

#include "scanner/rule/finding.h"

typedef struct {
    Str text;     /* the whole file, with every fix made */
    Str *reasons; /* for each finding, why it was left; empty if it was fixed */
    size_t count; /* of those that were */
} FixedFile;

/* `bytes` is the file as it is on disk, and `findings` are all of its copies, in order. */
FixedFile fix_file(Arena *arena, Str name, Str bytes, FindingList findings);

/* A unified diff that git apply and patch -p1 take; .ptr is NULL if none could be made. */
Str fix_patch(Arena *arena, Str path, Str before, Str after);

#endif
