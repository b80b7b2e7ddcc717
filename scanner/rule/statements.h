/* A text as the statement rule sees it: flat statements of names and literal texts.
 *
 * A statement runs to its `;`, or to the end of a line that no `.` or `?` continues, with
 * parentheses and brackets kept together. Comments are left out. */
#ifndef TAMA_RULE_STATEMENTS_H
#define TAMA_RULE_STATEMENTS_H

#include "scanner/model/source.h"

typedef struct {
    Str text;
    bool is_name; /* of a variable, a function or a member; otherwise a string or a shell word */
} Term;

typedef struct {
    Place place;
    Str binds;       /* the name that it assigns to, if any */
    VEC(Term) terms; /* in order, without that name */
} Statement;

/* The statement and its texts last only for the call. */
typedef void StatementVisitor(void *context, const Statement *statement);

/* For a language that has a dialect, and for shell and its carriers. */
void statements_of_source(const Source *source, StatementVisitor *visit, void *context);
void statements_of_shell(const Source *source, StatementVisitor *visit, void *context);

#endif
