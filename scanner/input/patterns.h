/* Patterns for paths, in the syntax of gitignore(5). Exclusions and ignore files share it. */
#ifndef TAMA_INPUT_PATTERNS_H
#define TAMA_INPUT_PATTERNS_H

#include "scanner/base/str.h"

typedef struct {
    Str glob;
    Str head, tail; /* its literal start and end, which rule out most paths at a glance */
    bool negated, folders_only;
    bool anchored; /* it is matched against the whole path, not the last name */
} Pattern;

/* Zeroed, it matches nothing. */
typedef VEC(Pattern) Patterns;

typedef enum { PATTERNS_SILENT, PATTERNS_DROP, PATTERNS_KEEP } PatternsVerdict;

/* Both borrow their text. */
void patterns_add(Arena *arena, Patterns *patterns, Str glob);
void patterns_add_file(Arena *arena, Patterns *patterns, Str lines);

/* What the last pattern that matches `path` itself says. */
PatternsVerdict patterns_verdict(const Patterns *patterns, Str path, bool is_folder);

/* The pattern that drops the path, or a folder above it; NULL if none does. */
const Pattern *patterns_dropper(const Patterns *patterns, Str path, bool is_folder);

static inline bool patterns_drop(const Patterns *patterns, Str path, bool is_folder)
{
    return patterns_dropper(patterns, path, is_folder) != NULL;
}

#endif
