/* The words of a name in any style: copyFile, COPY_FILE. Those sought are in lower case. */
#ifndef TAMA_BASE_NAME_H
#define TAMA_BASE_NAME_H

#include "scanner/base/str.h"

bool name_is_compound(Str name); /* it has several words */
Str name_last_word(Str name);

bool name_has_word(Str name, Str word);
bool name_has_any_word(Str name, StrList words);
bool name_has_word_of(Str name, const char *words); /* with spaces between */
bool name_begins_with_any(Str name, StrList words);
bool name_ends_with_any(Str name, StrList words);

/* For each first letter of some words, the set of their second letters; both by their low bits. */
typedef struct {
    uint32_t second[32];
} WordStarts;

/* name_has_any_word() in two steps, for a list that is searched often. `starts` may be NULL. */
WordStarts words_starts(StrList words);
bool name_has_word_from(Str name, StrList words, const WordStarts *starts);

#endif
