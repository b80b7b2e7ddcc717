/* A store's bytes, as holes that remember which store and which path they came from. */
#include "scanner/base/buf.h"
#include "scanner/model/relevance.h"
#include "scanner/model/world_state.h"

typedef struct {
    const Store *store;
    Str path;
    bool is_stripped;      /* of its token, since it was last read */
    const Frame *stripper; /* see frame_entry() */
} Origin;

/* Equal bytes have equal names. `variant` tells a token from what it was taken out of. */
static const Value *bytes_from(Machine *machine, const Store *store, Str path, unsigned variant,
                               const Step *trace, Place place)
{
    Arena *arena = machine->arena;
    Origin *origin = NEW(arena, Origin);
    *origin = (Origin){.store = store, .path = path};
    uint64_t hash = (str_hash(path) ^ str_hash(store->id)) + variant;
    Str name = str_format(arena, "%llx", (unsigned long long)hash);
    map_put(arena, &machine->world->origins, name, origin);
    Step *step = NEW(arena, Step);
    *step = (Step){.place = place, .earlier = trace};
    return value_text(arena, hole_text(arena, HOLE_BYTES, name), step);
}

const Value *world_bytes_at(Machine *machine, const Store *store, const Value *path, Place place)
{
    return bytes_from(machine, store, path->text, 0, path->trace, place);
}

const Value *world_bytes(Machine *machine, const Store *store, const Step *trace, Place place)
{
    return world_bytes_at(machine, store, value_text(machine->arena, S(""), trace), place);
}

static bool next_bytes(Str text, size_t from, Hole *hole)
{
    for (; hole_find(text, from, hole); from = hole->end)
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

/* RefreshToken, refreshToken and refresh_token are one field, as decoders map them. */
static bool same_field(Str a, Str b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        i += str_at(a, i) == '_';
        j += str_at(b, j) == '_';
        if (i >= a.len || j >= b.len || to_lower(a.ptr[i]) != to_lower(b.ptr[j]))
            return i >= a.len && j >= b.len;
    }
}

static bool holds_token(const Store *store, Str field)
{
    for (size_t i = 0; i < store->token_fields.len; i++)
        if (same_field(store->token_fields.items[i], field))
            return true;
    return false;
}

static bool collect_holes(const Value *value, void *context)
{
    BytesSearch *search = context;
    for (Hole hole = {0}; next_bytes(value->text, hole.end, &hole);) {
        Str text = str_slice(value->text, hole.start, hole.end);
        const Origin *origin = map_get(&search->machine->world->origins, hole.name);
        if (!origin ||
            (origin->is_stripped && origin->stripper == frame_entry(search->machine->frame)) ||
            (search->field.ptr && !holds_token(origin->store, search->field)) ||
            str_contains(buf_str(&search->holes), text))
            continue;
        buf_add(&search->holes, text);
        search->trace = trace_join(search->machine->arena, search->trace, value->trace);
    }
    return true;
}

static const Value *find_bytes(Machine *machine, const Value *value, Str field)
{
    if (machine->world->origins.entries.len == 0)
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
    /* Two fields are the token and what holds it. More are the entries of several providers. */
    bool has_one_holder = world_bytes_store(machine, hole)->token_fields.len <= 2;
    return has_one_holder || name_has_word(field, S("refresh"));
}

const Value *world_strip(Machine *machine, const Value *value, Place place)
{
    const Value *bytes = world_bytes_in(machine, value);
    const Value *token = NULL;
    for (Hole hole = {0}; bytes && next_bytes(bytes->text, hole.end, &hole);) {
        Origin *origin = map_get(&machine->world->origins, hole.name);
        origin->is_stripped = true;
        origin->stripper = frame_entry(machine->frame);
        token =
            value_either(machine, token,
                         bytes_from(machine, origin->store, origin->path, 1, bytes->trace, place));
    }
    return token;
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
