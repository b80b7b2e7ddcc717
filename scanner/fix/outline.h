/* A file as a fix needs it, the same for shell and for source: its calls and assignments, and the
 * names and strings that stand in them. */
#ifndef TAMA_FIX_OUTLINE_H
#define TAMA_FIX_OUTLINE_H

#include "scanner/model/source.h"

typedef enum { SITE_CALL, SITE_BINDING, SITE_RETURN } SiteKind;

/* How a shell command's exit status is used. */
typedef enum {
    STATUS_UNUSED,
    STATUS_TESTED,  /* a test can go in front of it, joined by && */
    STATUS_TANGLED, /* it is negated, piped, or follows || */
} StatusUse;

/* Every text but `name` is a slice of the source. */
typedef struct Site Site;
struct Site {
    SiteKind kind;
    Str text;
    Str name;   /* the callee's last word, the name that is bound, or the returning function */
    Str callee; /* as written */
    StrList arguments; /* as written, with their labels */
    Str function;      /* the innermost one that holds it; empty at the top */
    Str item;          /* the outermost function or class that holds it */
    const Site *outer; /* the one whose arguments, receiver or value it is part of */
    Str output;        /* shell: the word after its one redirection, if that is a > */
    StatusUse status;  /* shell */
    bool is_copy;      /* of the store, and so reported; set by fix.c */
};

typedef struct {
    Str text;
    bool is_name; /* otherwise a string's content */
    const char *at;
    const Site *site; /* the innermost; NULL if there is none */
} Mention;

typedef struct {
    VEC(Site *) sites; /* each before those that it holds */
    VEC(Mention) mentions;
    size_t syntax_errors;
} Outline;

Outline outline_shell(Arena *arena, const Source *source);
Outline outline_source(Arena *arena, const Source *source);

static inline bool slice_holds(Str slice, const char *at)
{
    return slice.len && at >= slice.ptr && at < slice.ptr + slice.len;
}

#endif
