/* A store's bytes, as holes that remember which store and which path they came from. */
#include "scanner/base/buf.h"
#include "scanner/model/relevance.h"
#include "scanner/model/world_state.h"

typedef struct {
    const Store *store;
    Str path;
    uint64_t reading; /* the same for all bytes from that path */
    uint64_t id;      /* the same as `reading`, unless they were parsed or encoded since */
} Origin;

struct Absence {
    uint64_t id; /* of some bytes; or the complement of a `reading`, for all that came from it */
    const Absence *next;
};

static bool is_listed(const Absence *list, uint64_t id)
{
    while (list && list->id != id)
        list = list->next;
    return list != NULL;
}

static const Absence *with_id(Arena *arena, const Absence *list, uint64_t id)
{
    if (is_listed(list, id))
        return list;
    Absence *longer = NEW(arena, Absence);
    *longer = (Absence){id, list};
    return longer;
}

static const Absence *without_id(Arena *arena, const Absence *list, uint64_t id)
{
    if (!is_listed(list, id))
        return list;
    const Absence *rest = NULL;
    for (; list; list = list->next)
        rest = list->id == id ? rest : with_id(arena, rest, list->id);
    return rest;
}

const Absence *absence_in_either(Arena *arena, const Absence *a, const Absence *b)
{
    for (const Absence *one = b; one && one != a; one = one->next)
        a = with_id(arena, a, one->id);
    return a;
}

const Absence *absence_in_both(Arena *arena, const Absence *a, const Absence *b)
{
    const Absence *both = a;
    for (; a && a != b; a = a->next)
        both = is_listed(b, a->id) ? both : without_id(arena, both, a->id);
    return both;
}

/* Equal bytes have equal names. Whatever was known of earlier ones by this name is forgotten. */
static Str hole_for(Machine *machine, Origin origin)
{
    Arena *arena = machine->arena;
    Str name = str_format(arena, "%llx", (unsigned long long)origin.id);
    void **slot = map_slot(arena, &machine->world->origins, name);
    *slot = *slot ? *slot : memcpy(NEW(arena, Origin), &origin, sizeof origin);
    machine->absent = without_id(arena, machine->absent, origin.id);
    return hole_text(arena, HOLE_BYTES, name);
}

static const Value *bytes_from(Machine *machine, Origin origin, const Step *trace, Place place)
{
    Step *step = NEW(machine->arena, Step);
    *step = (Step){.place = place, .earlier = trace};
    return value_text(machine->arena, hole_for(machine, origin), step);
}

const Value *world_bytes_at(Machine *machine, const Store *store, const Value *path, Place place)
{
    uint64_t id = str_hash(path->text) ^ str_hash(store->id);
    machine->absent = without_id(machine->arena, machine->absent, ~id);
    return bytes_from(machine, (Origin){store, path->text, id, id}, path->trace, place);
}

bool world_has_read_store(const Machine *machine)
{
    return machine->world->origins.entries.len > 0;
}

const Value *world_bytes(Machine *machine, const Store *store, const Step *trace, Place place)
{
    return world_bytes_at(machine, store, value_text(machine->arena, S(""), trace), place);
}

static bool next_bytes(Str text, size_t from, Hole *hole)
{
    size_t kind = str_find_byte(str_skip(text, from), HOLE_BYTES);
    if (kind == NOT_FOUND)
        return false;
    for (from += kind - (kind > 0); hole_find(text, from, hole); from = hole->end)
        if (hole->kind == HOLE_BYTES)
            return true;
    return false;
}

bool world_holds_bytes(Str text)
{
    Hole hole;
    return next_bytes(text, 0, &hole);
}

typedef struct {
    Machine *machine;
    Str field; /* if set, only the stores that keep a token in this field */
    Buf holes;
    const Step *trace;
} BytesSearch;

static bool collect_holes(const Value *value, void *context)
{
    BytesSearch *search = context;
    for (Hole hole = {0}; next_bytes(value->text, hole.end, &hole);) {
        Str text = str_slice(value->text, hole.start, hole.end);
        const Origin *origin = map_get(&search->machine->world->origins, hole.name);
        if (!origin || is_listed(search->machine->absent, origin->id) ||
            is_listed(search->machine->absent, ~origin->reading) ||
            (search->field.ptr && !store_has_token_field(origin->store, search->field)) ||
            str_contains(buf_str(&search->holes), text))
            continue;
        buf_add(&search->holes, text);
        search->trace = trace_join(search->machine->arena, search->trace, value->trace);
    }
    return true;
}

static const Value *find_bytes(Machine *machine, const Value *value, Str field)
{
    if (!world_has_read_store(machine))
        return NULL;
    BytesSearch search = {.machine = machine, .field = field, .holes = {.arena = machine->arena}};
    relevance_search(machine, value, collect_holes, &search);
    return search.holes.len ? value_text(machine->arena, buf_str(&search.holes), search.trace)
                            : NULL;
}

const Value *world_bytes_in(Machine *machine, const Value *value)
{
    return find_bytes(machine, value, (Str){0});
}

const Value *world_field(Machine *machine, const Value *bytes, Str field)
{
    return find_bytes(machine, bytes, str_skip(field, 0));
}

bool world_holds_every_token(Machine *machine, const Value *bytes, Str field)
{
    const Value *held = world_field(machine, bytes, field);
    Hole hole;
    if (!held || !next_bytes(held->text, 0, &hole))
        return false;
    /* A store with several holders of a token keeps one for each provider. */
    StrList fields = world_bytes_store(machine, hole)->token_fields;
    size_t holders = 0;
    for (size_t i = 0; i < fields.len; i++)
        holders += !name_has_word(fields.items[i], S("refresh"));
    return holders <= 1 || name_has_word(field, S("refresh"));
}

static Origin origin_of(const Machine *machine, Hole hole)
{
    return *(const Origin *)map_get(&machine->world->origins, hole.name);
}

const Value *world_bytes_anew(Machine *machine, const Value *value, Place place)
{
    const Value *bytes = world_bytes_in(machine, value);
    Buf holes = {.arena = machine->arena};
    for (Hole hole = {0}; bytes && next_bytes(bytes->text, hole.end, &hole);) {
        Origin origin = origin_of(machine, hole);
        origin.id = origin.reading + 2 + place.start;
        Str name = hole_for(machine, origin);
        buf_add(&holes, str_contains(buf_str(&holes), name) ? S("") : name);
    }
    return bytes ? value_text(machine->arena, buf_str(&holes), bytes->trace) : NULL;
}

const Value *world_strip(Machine *machine, const Value *value, Place place)
{
    const Value *bytes = world_bytes_in(machine, value);
    const Value *token = NULL;
    for (Hole hole = {0}; bytes && next_bytes(bytes->text, hole.end, &hole);) {
        Origin origin = origin_of(machine, hole);
        machine->absent = with_id(machine->arena, machine->absent, origin.id);
        origin.id = origin.reading + 1;
        token = value_either(machine, token, bytes_from(machine, origin, bytes->trace, place));
    }
    return token;
}

static const Absence *readings_in(Machine *machine, const Value *value)
{
    const Value *bytes = world_bytes_in(machine, value);
    const Absence *readings = NULL;
    for (Hole hole = {0}; bytes && next_bytes(bytes->text, hole.end, &hole);)
        readings = with_id(machine->arena, readings, ~origin_of(machine, hole).reading);
    return readings;
}

void world_rule_out(Machine *machine, const Value *ruled_out, const Value *kept)
{
    const Absence *staying = readings_in(machine, kept);
    for (const Absence *one = readings_in(machine, ruled_out); one; one = one->next)
        if (!is_listed(staying, one->id))
            machine->absent = with_id(machine->arena, machine->absent, one->id);
}

const Store *world_bytes_store(const Machine *machine, Hole hole)
{
    const Origin *origin = map_get(&machine->world->origins, hole.name);
    return hole.kind == HOLE_BYTES && origin ? origin->store : NULL;
}

Str world_bytes_origin(const Machine *machine, Hole hole)
{
    const Origin *origin = map_get(&machine->world->origins, hole.name);
    return origin ? origin->path : S("");
}
