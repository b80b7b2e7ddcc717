/* Regular expressions, through PCRE2. Patterns match bytes, and live in their arena. */
#ifndef TAMA_BASE_REGEX_H
#define TAMA_BASE_REGEX_H

#include "scanner/base/str.h"

enum { REGEX_GROUPS = 8 };

typedef struct Regex Regex;

/* Slices of the subject: group 0 is the whole match; an unused group has a NULL .ptr. */
typedef struct {
    Str groups[REGEX_GROUPS];
} RegexMatch;

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_GAVE_UP } RegexResult;

/* NULL if the pattern is malformed. A Regex serves one thread. */
Regex *regex_compile(Arena *arena, Str pattern, Error *error);

/* Compiles a pattern further, to machine code where that can be done. That code is never freed, so
 * this is for the few patterns that last as long as the program. */
void regex_accelerate(Regex *regex);

/* The same pattern, for another thread. */
Regex *regex_share(Arena *arena, const Regex *regex);

/* The first match at or after `start`; `match` is optional. Backtracking is bounded. */
RegexResult regex_search(Regex *regex, Str subject, size_t start, RegexMatch *match);

#endif
