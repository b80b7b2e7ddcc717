#include "scanner/link/shelf.h"

#include <pthread.h>

#include "scanner/base/limits.h"

enum { TREE_BYTES_PER_BYTE = 8 }; /* about, with the text itself */

typedef struct {
    Arena arena;
    Parsed parsed;
    bool is_loaded, is_wanted_again;
    size_t borrowers;
    pthread_mutex_t loading;
    const Source *lasting;
} Slot;

struct Shelf {
    Snapshot *snapshot;
    pthread_mutex_t lock; /* on all below, and on the slots but for what `loading` covers */
    Arena arena;
    Map slots;   /* by path */
    size_t kept; /* the bytes of the files that nobody has */
};

Shelf *shelf_new(Snapshot *snapshot)
{
    Arena arena = {0};
    Shelf *shelf = NEW(&arena, Shelf);
    shelf->arena = arena;
    shelf->snapshot = snapshot;
    pthread_mutex_init(&shelf->lock, NULL);
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    for (size_t i = 0; i < shelf->slots.entries.len; i++) {
        Slot *slot = shelf->slots.entries.items[i].value;
        pthread_mutex_destroy(&slot->loading);
        arena_release(&slot->arena);
    }
    pthread_mutex_destroy(&shelf->lock);
    Arena arena = shelf->arena;
    arena_release(&arena);
}

static Slot *slot_of(Shelf *shelf, Str path)
{
    Slot *slot = map_get(&shelf->slots, path);
    if (!slot) {
        slot = NEW(&shelf->arena, Slot);
        pthread_mutex_init(&slot->loading, NULL);
        map_put(&shelf->arena, &shelf->slots, str_copy(&shelf->arena, path), slot);
    }
    return slot;
}

static void load(Snapshot *snapshot, Slot *slot, Str path, Str text)
{
    Arena scratch = {0};
    Error ignored; /* a file that matters is reported when it is read for its own sake */
    slot->parsed = (Parsed){0};
    if (text.ptr ||
        (snapshot->read(snapshot, &scratch, path, &text, &ignored) && text.len <= LIMIT_FILE)) {
        Language language = language_of_file(path, text);
        size_t expected = text.len * (dialect_of(language) ? TREE_BYTES_PER_BYTE : 1);
        Arena *arena = &slot->arena;
        *arena = arena_sized(sizeof(Source) + 2 * path.len + expected);
        slot->parsed.source = source_of_file(arena, str_copy(arena, path), str_copy(arena, text),
                                             language == LANGUAGE_NONE ? LANGUAGE_SHELL : language);
        if (dialect_of(language))
            slot->parsed.tree = tree_parse(arena, &scratch, slot->parsed.source);
    }
    slot->is_loaded = true;
    arena_release(&scratch);
}

Parsed shelf_borrow(Shelf *shelf, Str path, Str text)
{
    pthread_mutex_lock(&shelf->lock);
    Slot *slot = slot_of(shelf, path);
    if (slot->borrowers++ == 0)
        shelf->kept -= arena_footprint(&slot->arena);
    pthread_mutex_unlock(&shelf->lock);

    pthread_mutex_lock(&slot->loading);
    if (!slot->is_loaded)
        load(shelf->snapshot, slot, path, text);
    pthread_mutex_unlock(&slot->loading);
    return slot->parsed;
}

void shelf_return(Shelf *shelf, Str path, bool is_wanted_again)
{
    Arena freed = {0};
    pthread_mutex_lock(&shelf->lock);
    Slot *slot = slot_of(shelf, path);
    slot->is_wanted_again |= is_wanted_again;
    if (--slot->borrowers == 0) {
        size_t size = arena_footprint(&slot->arena);
        if (slot->is_wanted_again && shelf->kept + size <= LIMIT_KEPT_TREES) {
            shelf->kept += size;
        } else {
            freed = slot->arena;
            slot->arena = (Arena){0};
            slot->is_loaded = false;
        }
    }
    pthread_mutex_unlock(&shelf->lock);
    arena_release(&freed);
}

const Source *shelf_lasting_source(Shelf *shelf, const Source *source)
{
    pthread_mutex_lock(&shelf->lock);
    Slot *slot = slot_of(shelf, source->name);
    if (!slot->lasting)
        slot->lasting = source_of_file(&shelf->arena, str_copy(&shelf->arena, source->name),
                                       str_copy(&shelf->arena, source->text), source->language);
    const Source *lasting = slot->lasting;
    pthread_mutex_unlock(&shelf->lock);
    return lasting;
}
