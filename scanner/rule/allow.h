/* The tama:allow marker. */
#ifndef TAMA_RULE_ALLOW_H
#define TAMA_RULE_ALLOW_H

#include "scanner/rule/finding.h"

#define ALLOW_MARKER "tama:allow"

/* How far above its statement a marker may stand. */
enum { ALLOW_LINES_ABOVE = 8 };

typedef struct {
    Str reason;    /* empty if nothing is excused */
    Str complaint; /* why a marker that is there excuses nothing */
} Allowance;

/* What the comments on the lines of a statement say, and the lines of comment just above it.
 * `lines` holds the statement's whole lines, and both it and `statement` are slices of `text`. */
Allowance allow_statement(Str text, Str lines, Str statement);

/* What a line says by itself. A marker counts only at the start of a comment. */
Allowance allow_line(Str line);

/* Adds each marker of a file that gives a reason. */
void allow_list_markers(Arena *arena, const Source *source, Results *results);

/* Whether a line holds nothing but a comment, by the marks of any language. */
bool line_is_comment(Str line);

#endif
