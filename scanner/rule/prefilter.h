/* Finds any of a list of names in a text, as whole words (name_stands_at), at about the speed
 * of memory. A built prefilter never changes, so threads share it. */
#ifndef TAMA_RULE_PREFILTER_H
#define TAMA_RULE_PREFILTER_H

#include "scanner/base/str.h"

typedef struct Prefilter Prefilter;

/* For any number of names, of any length; empty ones are left out. The names are borrowed. */
const Prefilter *prefilter_new(Arena *arena, StrList names);

/* The same without vector instructions, as on a processor that has none. */
const Prefilter *prefilter_new_portable(Arena *arena, StrList names);

/* The first offset at or after `start` where a name stands, or NOT_FOUND. */
size_t prefilter_find(const Prefilter *filter, Str text, size_t start);

/* The longest name that stands at the offset; empty if none does. */
Str prefilter_name_at(const Prefilter *filter, Str text, size_t at);

static inline bool prefilter_matches(const Prefilter *filter, Str text)
{
    return prefilter_find(filter, text, 0) != NOT_FOUND;
}

/* The length of the longest name, for a caller that searches a text in overlapping pieces. */
size_t prefilter_longest(const Prefilter *filter);

#endif
