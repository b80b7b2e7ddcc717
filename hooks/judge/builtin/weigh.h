/* Weighing what a command touches against external source. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_WEIGH_H
#define TAMA_HOOKS_JUDGE_BUILTIN_WEIGH_H

#include "hooks/judge/builtin/opinion.h"
#include "hooks/judge/builtin/search.h"
#include "hooks/judge/builtin/touches.h"

typedef struct {
    const Plan *plan;
    Arena *arena;
    Survey *survey;
    size_t names_left; /* to look at on disk */
    Map links;         /* of const Effect *, by the name that each gives a new link */
    ChangeOpinion result;
} Scales;

/* Takes the touch to be of this path, or of whatever the search finds. */
void weigh_path(Scales *scales, const Touch *touch, Str path);
void weigh_search(Scales *scales, const Touch *touch, Search search);

/* Records what speaks for a refusal: an external path, or why the touch's word is not known. */
void weigh_against(Scales *scales, Stance stance, const Touch *touch, Spot spot);
void weigh_against_word(Scales *scales, const Touch *touch, Str cause);
void weigh_as_unsure(Scales *scales);

/* unknown.c: weighs those of the touches whose paths hold holes. */
void weigh_unknown_paths(Scales *scales, TouchList touches);

#endif
