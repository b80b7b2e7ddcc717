/* What the world's files share. */
#ifndef TAMA_MODEL_WORLD_STATE_H
#define TAMA_MODEL_WORLD_STATE_H

#include "scanner/model/loss.h"
#include "scanner/model/world.h"

struct World {
    Map files;        /* path -> WorldFile */
    Map aliases;      /* folder -> Str: the hole that it is known to equal */
    Map origins;      /* the name of a HOLE_BYTES -> where it was read */
    Map in_context;   /* path -> LocationList */
    Map located;      /* the same, by the path alone */
    Map leading;      /* text -> bool */
    WorldFile *draft; /* the file last written under a name that is wholly unknown */
    LossList losses;
    bool has_links;
    bool knows_host;
};

/* The path that the text's own links lead to, from one text. */
const Value *world_through_links(Machine *machine, const Value *path);

/* The bytes of the store at one path. */
const Value *world_bytes_at(Machine *machine, const Store *store, const Value *path, Place place);

#endif
