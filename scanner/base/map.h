/* A hash table from Str to pointer, in an arena. Zeroed, it is empty. Keys are borrowed. */
#ifndef TAMA_BASE_MAP_H
#define TAMA_BASE_MAP_H

#include "scanner/base/hash.h"

typedef struct {
    Str key;
    void *value;
    uint32_t hash;
} MapEntry;

typedef struct {
    VEC(MapEntry) entries; /* in the order they were added; iterate over these */
    uint32_t *slots;       /* 1 + an index into entries; absent while the table is small */
    size_t slot_count;
} Map;

/* A key that holds a copy of some pointers or numbers. */
static inline Str map_key(Arena *arena, const void *bytes, size_t size)
{
    return str_copy(arena, (Str){bytes, size});
}

/* NULL when the key is absent. */
void *map_get(const Map *map, Str key);

/* The same, for a key that is sought in many tables. `hash` is its str_hash(). */
void *map_get_hashed(const Map *map, Str key, uint64_t hash);

/* Where the key's value is kept, NULL-filled if the key is new. Valid until the next addition. */
void **map_slot(Arena *arena, Map *map, Str key);

void map_put(Arena *arena, Map *map, Str key, const void *value);

/* For a table used as a set: adds the key, and says whether it was new. */
bool map_add(Arena *arena, Map *map, Str key);

#endif
