/* What the world's files share. */
#ifndef TAMA_MODEL_WORLD_STATE_H
#define TAMA_MODEL_WORLD_STATE_H

#include "scanner/model/loss.h"
#include "scanner/model/world.h"

/* A store's file, or a folder on the way to it, that really lies somewhere else. */
typedef struct {
    Str usual, real;
} Detour;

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
    bool knows_host, knows_detours;
    VEC(Detour) detours;
    bool only_shows; /* see world_only_show() */
};

/* The path that the text's own links lead to, from one text. */
const Value *world_through_links(Machine *machine, const Value *path);

/* The bytes of the store at one path. */
const Value *world_bytes_at(Machine *machine, const Store *store, const Value *path, Place place);

/* The stores at or below a path, by its text and by the folders that are known to be homes. */
LocationList world_locate_aliased(Machine *machine, Str path);

/* world_disk.c: the same for the real path of what a link in the home leads to, as when ~/.claude
 * lies in ~/dotfiles; and for a path in another letter case, on a disk that ignores it. */
LocationList world_locate_by_detour(Machine *machine, Str real);
LocationList world_locate_in_any_case(Machine *machine, Str path);
/* Adds the links below the folder that lead to a store. */
void world_links_on_disk(Machine *machine, Str folder, ValueList *links);

#endif
