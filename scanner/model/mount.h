/* A mount as Docker, Podman, Compose and dev containers spell it in one word. */
#ifndef TAMA_MODEL_MOUNT_H
#define TAMA_MODEL_MOUNT_H

#include "scanner/model/effect.h"

typedef struct {
    Str outside, inside; /* slices of the word; empty where it gives none */
    Tie tie;
} Mount;

/* OUTSIDE:INSIDE[:MODE,...], or fields: type=bind,source=OUTSIDE,target=INSIDE,readonly */
Mount mount_read(Str word);

static inline bool effect_is_mount(const Effect *effect)
{
    return effect->kind == EFFECT_LINK && effect->tie != TIE_SYMBOLIC && effect->tie != TIE_HARD;
}

#endif
