/* The paths that a plan changes, runs code from, or hands to something that is not understood.
 * What is only read is left out. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_TOUCHES_H
#define TAMA_HOOKS_JUDGE_BUILTIN_TOUCHES_H

#include "hooks/judge/builtin/plan.h"

typedef enum {
    TOUCH_CHANGES,
    TOUCH_EDITS,   /* the same, if the word is meant as a path */
    TOUCH_CREATES, /* unless it exists */
    TOUCH_REMOVES, /* the name itself, be it a link */
    TOUCH_WORKS,   /* it changes something in that folder */
    TOUCH_BUILDS,  /* it runs that folder's code, and writes there */
    TOUCH_RUNS,    /* it runs that file */
    TOUCH_LOADS,   /* it runs the code there, if the word is meant as a path */
    TOUCH_HANDED,  /* to what may do anything with it */
    TOUCH_SHOWN,   /* to what probably only reads it */
    TOUCH_UNSEEN,  /* it changes files in that folder that only its input names */
} TouchKind;

typedef struct {
    TouchKind kind;
    Str verb;
    Str word;         /* may hold holes, as may the path */
    Str path;         /* absolute, or else it starts with a hole */
    bool has_default; /* the word has a known value too, as ${OUT:-out} has */
    const Effect *effect;
    const Job *job;     /* NULL for a redirection, and for a write that the engine saw in code */
    const Source *code; /* the inline code that does it, or NULL */
} Touch;

typedef VEC(Touch) TouchList;

TouchList touches_of(const Plan *plan);

/* Whether a touch of that kind is known to change its path. */
bool touch_changes(TouchKind kind);

/* Adds the touch to a set, and says whether none like it was there. */
bool touch_is_new(Arena *arena, Map *seen, const Touch *touch);

#endif
