#include "scanner/rule/refresh.h"

#include "scanner/model/world.h"

enum { RECENT_WRITES = 16 };

bool refresh_returns_home(Machine *machine, Hole bytes, const Value *target)
{
    VALUE_EACH (path, machine->host ? world_follow(machine, target) : target)
        if (path->kind == VALUE_TEXT && str_eq(world_bytes_origin(machine, bytes), path->text))
            return true;
    return false;
}

static size_t first_recent(const SightingList *sightings)
{
    return sightings->len > RECENT_WRITES ? sightings->len - RECENT_WRITES : 0;
}

static bool is_of_this_run(const Machine *machine, const Sighting *sighting)
{
    return frame_entry(sighting->frame) == frame_entry(machine->frame);
}

/* A harness keeps its sign-in in its file or in the keychain. Code that writes it back to both
 * refreshes whichever it read, though we cannot tell which bytes take which branch. */
static void settle(const Machine *machine, SightingList *sightings, const Store *store)
{
    bool to_file = false, to_item = false;
    for (size_t i = first_recent(sightings); i < sightings->len; i++) {
        const Sighting *write = &sightings->items[i];
        bool counts = write->store == store && is_of_this_run(machine, write);
        to_file |= counts && write->homeward == HOMEWARD_FILE;
        to_item |= counts && write->homeward == HOMEWARD_ITEM;
    }
    for (size_t i = first_recent(sightings); to_file && to_item && i < sightings->len; i++) {
        Sighting *write = &sightings->items[i];
        write->withdrawn |= write->store == store && is_of_this_run(machine, write) &&
                            write->homeward != HOMEWARD_NOT && !write->is_target;
    }
}

static Homeward homeward(Machine *machine, const Store *store, const Value *bytes,
                         const Value *target)
{
    VALUE_EACH (path, target) {
        Str service = path->kind == VALUE_TEXT ? path->text : S("");
        if (str_strip_prefix(&service, S(KEYCHAIN_PATH)) &&
            (hole_is_whole(service, &(Hole){0}) || world_store_at(machine, path) == store))
            return HOMEWARD_ITEM;
    }
    for (Hole hole = {0}; hole_find(bytes->text, hole.end, &hole);)
        if (world_bytes_store(machine, hole) == store &&
            refresh_returns_home(machine, hole, target))
            return HOMEWARD_FILE;
    return HOMEWARD_NOT;
}

void refresh_note_write(Machine *machine, const Effect *write, SightingList *sightings,
                        size_t first)
{
    const Value *bytes = world_bytes_in(machine, write->source);
    Hole hole;
    if (!bytes || !hole_find(bytes->text, 0, &hole))
        return;
    /* A write that is no copy leaves a sighting too, for those around it to be judged by. */
    if (first == sightings->len)
        VEC_PUSH(machine->arena, sightings,
                 (Sighting){.place = write->place,
                            .store = world_bytes_store(machine, hole),
                            .frame = machine->frame,
                            .withdrawn = true});
    for (size_t i = first; i < sightings->len; i++) {
        Sighting *sighting = &sightings->items[i];
        sighting->homeward = homeward(machine, sighting->store, bytes, write->target);
        settle(machine, sightings, sighting->store);
    }
}

static bool may_be_same(const Value *a, const Value *b)
{
    VALUE_EACH (left, a)
        VALUE_EACH (right, b)
            if (left->kind == VALUE_TEXT && right->kind == VALUE_TEXT &&
                (str_eq(left->text, right->text) || value_is_unknown(left) ||
                 value_is_unknown(right)))
                return true;
    return false;
}

void refresh_note_draft(Machine *machine, const Effect *move, SightingList *sightings)
{
    const Value *content = world_written(machine, move->source);
    const Value *bytes = content ? world_bytes_in(machine, content) : NULL;
    for (size_t i = first_recent(sightings); i < sightings->len; i++) {
        Sighting *write = &sightings->items[i];
        if (!is_of_this_run(machine, write) || !may_be_same(write->written_to, move->source))
            continue;
        write->withdrawn = refresh_returns_home(machine, write->bytes, move->target);
        write->homeward =
            bytes ? homeward(machine, write->store, bytes, move->target) : HOMEWARD_NOT;
        write->written_to = NULL;
        settle(machine, sightings, write->store);
    }
}
