/* Which files a command's --exclude and --include options let it take. */
#ifndef TAMA_SHELL_PROGRAMS_SELECTION_H
#define TAMA_SHELL_PROGRAMS_SELECTION_H

#include "scanner/shell/programs/invocation.h"

typedef struct {
    Str pattern;
    bool keeps;
} SelectionRule;

typedef struct {
    Filter filter;
    const Invocation *invocation;
    VEC(SelectionRule) rules; /* the first that matches decides */
    StrList only;
    Str name; /* what the command calls the source at hand, which is what patterns see */
} Selection;

/* An option that is not given on every path, or whose pattern is not known, leaves nothing out. */
Selection selection_of(const Invocation *invocation);

/* Whether the source itself, called selection->name, is taken. */
bool selection_takes(const Selection *selection, bool is_folder);

/* Whether a path below the source `root` is taken. If so, it becomes the source at hand. */
bool selection_reaches(Selection *selection, const Value *root, const Value *path);

/* The names that the file of a ROLE_LIST option holds. */
Fields selection_listed(const Invocation *invocation, const Value *file);

#endif
