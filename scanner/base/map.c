#include "scanner/base/map.h"

enum { SMALL = 8 }; /* up to here, comparing every hash beats an index */

static inline MapEntry *find(const Map *map, Str key, uint32_t hash)
{
    MapEntry *entries = map->entries.items;
    if (!map->slots) {
        for (size_t i = 0; i < map->entries.len; i++)
            if (entries[i].hash == hash && str_eq(entries[i].key, key))
                return &entries[i];
        return NULL;
    }
    size_t mask = map->slot_count - 1;
    for (size_t i = hash & mask; map->slots[i]; i = (i + 1) & mask) {
        MapEntry *entry = &entries[map->slots[i] - 1];
        if (entry->hash == hash && str_eq(entry->key, key))
            return entry;
    }
    return NULL;
}

static void index_entry(Map *map, size_t entry)
{
    size_t mask = map->slot_count - 1;
    size_t i = map->entries.items[entry].hash & mask;
    while (map->slots[i])
        i = (i + 1) & mask;
    map->slots[i] = (uint32_t)entry + 1;
}

static void index_newest(Arena *arena, Map *map)
{
    size_t len = map->entries.len;
    if (len <= SMALL)
        return;
    if (2 * len <= map->slot_count) {
        index_entry(map, len - 1);
        return;
    }
    map->slot_count = map->slot_count ? 4 * map->slot_count : (size_t)8 * SMALL;
    map->slots = NEW_ARRAY(arena, uint32_t, map->slot_count);
    for (size_t i = 0; i < len; i++)
        index_entry(map, i);
}

void *map_get_hashed(const Map *map, Str key, uint64_t hash)
{
    MapEntry *entry = find(map, key, (uint32_t)hash);
    return entry ? entry->value : NULL;
}

void *map_get(const Map *map, Str key)
{
    return map->entries.len ? map_get_hashed(map, key, str_hash(key)) : NULL;
}

void **map_slot(Arena *arena, Map *map, Str key)
{
    uint32_t hash = (uint32_t)str_hash(key);
    MapEntry *entry = find(map, key, hash);
    if (entry)
        return &entry->value;
    VEC_PUSH(arena, &map->entries, (MapEntry){.key = key, .hash = hash});
    index_newest(arena, map);
    return &map->entries.items[map->entries.len - 1].value;
}

void map_put(Arena *arena, Map *map, Str key, const void *value)
{
    *map_slot(arena, map, key) = (void *)value;
}

bool map_add(Arena *arena, Map *map, Str key)
{
    static char present;
    void **slot = map_slot(arena, map, key);
    if (*slot)
        return false;
    *slot = &present;
    return true;
}
