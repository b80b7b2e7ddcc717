/* What the parts of a fix share. */
#ifndef TAMA_FIX_REWRITE_H
#define TAMA_FIX_REWRITE_H

#include "scanner/fix/outline.h"
#include "scanner/rule/finding.h"

/* `old` is a slice of the file, and may be empty. */
typedef struct {
    Str old, replacement;
} Splice;

typedef VEC(Splice) SpliceList;
typedef struct Recipe Recipe;

/* How one copy becomes a link. */
typedef struct {
    const Site *call;
    const Site *read;   /* if another call reads what this one writes */
    Str source, target; /* the operands, as written */
    SpliceList splices;
    const Recipe *recipe; /* in source code; see recipes.h */
    Str helper;           /* the name of the function that it then calls */
} Rewrite;

typedef VEC(Rewrite) RewriteList;

/* The file in hand. */
typedef struct {
    Arena *arena;
    const Source *source;
    Outline outline;
    StrList imports; /* in source code */
    size_t steps_left;
} Fixer;

/* Each fills in the rewrite of rewrite->call, or gives the reason why there is none. */
const char *rewrite_command(const Fixer *fixer, Rewrite *rewrite);
const char *rewrite_call(const Fixer *fixer, Rewrite *rewrite);

/* The file with the rewrites of its calls, the helpers that they need, and its imports set right.
 */
Str rewrite_source(const Fixer *fixer, RewriteList rewrites);

/* Whether an earlier fix has left the rewrite's helper where the call can reach it. */
bool rewrite_has_helper(const Fixer *fixer, const Rewrite *rewrite);

/* The first word of the callee, which an import may have bound. */
Str call_root(const Site *call);

static inline bool is_node(Language language)
{
    return language == LANGUAGE_JAVASCRIPT || language == LANGUAGE_TYPESCRIPT;
}

/* As in require("fs").copyFileSync(...). */
static inline bool call_requires_inline(const Site *call)
{
    return str_starts(call->callee, S("require("));
}

/* Why the rest of the file rules a link out; empty if nothing does. The first asks about the whole
 * file, and the second about what is done with one copy. */
Str uses_in_file(const Fixer *fixer);
Str uses_of_copy(Fixer *fixer, const Finding *finding, const Rewrite *rewrite);

/* The splices must not overlap. */
Str splices_apply(Arena *arena, Str text, SpliceList splices);

static inline Str slice_between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}

static inline const char *slice_end(Str slice)
{
    return slice.ptr + slice.len;
}

#endif
