/* stores.json, as the build has checked it and turned it into C (bake/main.c). */
#ifndef TAMA_MODEL_BAKED_H
#define TAMA_MODEL_BAKED_H

#include "scanner/model/calls.h"
#include "scanner/model/commands.h"

typedef struct {
    Catalog catalog; /* without its commands and calls */
    const CommandText *commands;
    size_t command_count;
    CallTexts calls;
} Baked;

extern const Baked baked;

#endif
