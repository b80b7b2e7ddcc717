#include "hooks/config/cache.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"
#include "scanner/base/sha256.h"

enum { NAME_DIGITS = 3, ENTRIES_PER_FILE = 6, DRAFT_SECONDS = 60 };

CacheSlot cache_slot(Arena *arena, const char *table, const Str *parts, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sizeof parts[i].len + parts[i].len;
    Buf key = {.arena = arena};
    buf_reserve(&key, total);
    for (size_t i = 0; i < count; i++) {
        buf_add(&key, (Str){(const char *)&parts[i].len, sizeof parts[i].len});
        buf_add(&key, parts[i]);
    }
    Str digest = sha256_hex(arena, buf_str(&key));
    Str name = str_concat(arena, str_slice(digest, 0, NAME_DIGITS), S(".json"));
    Str path = places_user_file(arena, USER_CACHE, path_join(arena, str_from(table), name).ptr);
    return (CacheSlot){arena, path, digest};
}

static Json *read_entries(CacheSlot slot)
{
    /* Asked first because wording the error of a missing file is dear. */
    if (!file_exists(slot.path.ptr))
        return NULL;
    Error ignored;
    const Json *file = json_read_file(slot.arena, slot.path.ptr, &ignored);
    Json *entries = json_get(file, "entries");
    bool usable =
        json_number(json_get(file, "version"), 0) == 1 && json_type(entries) == JSON_OBJECT;
    return usable ? entries : NULL;
}

const Json *cache_get(CacheSlot slot)
{
    return json_get(read_entries(slot), slot.digest.ptr);
}

/* A writer that was killed leaves its draft behind. */
static void remove_old_drafts(Arena *arena, Str folder)
{
    StrList names = file_list(arena, str_c(arena, folder));
    for (size_t i = 0; i < names.len; i++) {
        if (!str_contains(names.items[i], S(".json.")))
            continue;
        Str draft = path_join(arena, folder, names.items[i]);
        struct stat status;
        if (lstat(draft.ptr, &status) == 0 && time(NULL) - status.st_mtime > DRAFT_SECONDS)
            unlink(draft.ptr);
    }
}

void cache_put(CacheSlot slot, Json *entry)
{
    if (slot.path.len == 0)
        return;
    Arena *arena = slot.arena;
    Json *file = json_new_object(arena);
    json_set_number(arena, file, "version", 1);
    Json *entries = json_set(arena, file, "entries", json_new_object(arena));
    json_set(arena, entries, slot.digest.ptr, entry);

    Json *older = read_entries(slot);
    for (size_t count = 1; count < ENTRIES_PER_FILE && json_first(older);) {
        Json *kept = json_first(older);
        json_remove(older, kept);
        if (!str_eq(json_key(kept), slot.digest)) {
            json_set(arena, entries, json_key(kept).ptr, kept);
            count++;
        }
    }
    Error ignored;
    file_replace(arena, slot.path.ptr, json_print(arena, file), 0600, &ignored);
    remove_old_drafts(arena, path_dir(slot.path));
}

void cache_set_lifetime(Arena *arena, Json *entry, int64_t seconds)
{
    json_set_number(arena, entry, "from", (double)time(NULL));
    json_set_number(arena, entry, "until", (double)(time(NULL) + seconds));
}

/* An entry from the future was made before the clock was set back. */
bool cache_is_fresh(const Json *entry)
{
    double now = (double)time(NULL);
    return json_number(json_get(entry, "from"), 0) <= now &&
           now < json_number(json_get(entry, "until"), 0);
}
