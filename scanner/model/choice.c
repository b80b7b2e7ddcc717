/* Joining values into choices, and the one way in which a choice is cut down to size. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/model/world.h"

enum { MOST_GATHERED = LIMIT_STORE_ALTERNATIVES + LIMIT_ALTERNATIVES, SHORTEST_GROWING = 256 };

/* Alternatives being gathered, before they become one value. */
typedef struct {
    const Value *items[MOST_GATHERED];
    size_t len;
} Gathered;

static bool same(const Value *a, const Value *b)
{
    if (a == b || a->kind != b->kind)
        return a == b;
    switch (a->kind) {
    case VALUE_TEXT:
        return str_eq(a->text, b->text);
    case VALUE_LIST:
        return a->list == b->list;
    case VALUE_RECORD:
        return a->record == b->record;
    default:
        return a->native == b->native;
    }
}

/* Says whether anything changed. There must be room for one more. */
static bool add(Gathered *all, const Value *value)
{
    for (size_t i = 0; i < all->len; i++) {
        if (!same(all->items[i], value))
            continue;
        bool gains_trace = value->trace && !all->items[i]->trace;
        all->items[i] = gains_trace ? value : all->items[i];
        return gains_trace;
    }
    all->items[all->len++] = value;
    return true;
}

/* ---- Trimming */

/* The order in which alternatives are kept, last first. */
typedef enum { RANK_PLAIN, RANK_MENTION, RANK_WORD, RANK_STORE, RANK_KEPT } Rank;

/* A harness's name or the home may yet become part of a store's path, as a message will not. */
static Rank rank_of(Machine *machine, const Value *item, Relevance relevance)
{
    if (relevance != RELEVANCE_NONE && relevance != RELEVANCE_WORD)
        return relevance == RELEVANCE_STORE ? RANK_STORE : RANK_MENTION;
    if (item->kind != VALUE_TEXT)
        return relevance ? RANK_WORD : RANK_PLAIN;
    if (hole_is_home(item->text) || (machine->host && str_eq(item->text, machine->host->home)))
        return RANK_WORD;
    if (hole_is_home(str_slice(item->text, 0, str_find_byte(item->text, '/'))))
        return RANK_MENTION;
    if (relevance == RELEVANCE_NONE || str_find_byte(item->text, ' ') != NOT_FOUND)
        return RANK_PLAIN;
    return str_find_byte(item->text, '/') == NOT_FOUND ? RANK_WORD : RANK_MENTION;
}

/* Keeps one alternative for each store, even if that takes more than the room there is. */
static size_t keep_each_store(Machine *machine, const Gathered *all, Rank *ranks)
{
    Map seen = {0};
    size_t kept = 0;
    for (Rank rank = RANK_STORE; rank > RANK_PLAIN; rank--) {
        for (size_t i = 0; i < all->len; i++) {
            if (ranks[i] != rank || !relevance_adds_store(machine, all->items[i], &seen))
                continue;
            if (kept + 1 < LIMIT_STORE_ALTERNATIVES) {
                ranks[i] = RANK_KEPT;
                kept++;
            } else {
                machine_lose(machine, LOSS_ALTERNATIVES, all->items[i], (Place){0});
            }
        }
    }
    return kept;
}

static void trim(Machine *machine, Gathered *all, size_t room, size_t plain_room)
{
    Rank ranks[MOST_GATHERED];
    size_t relevant = 0;
    bool names_stores = false;
    for (size_t i = 0; i < all->len; i++) {
        Relevance relevance = relevance_of(machine, all->items[i]);
        ranks[i] = rank_of(machine, all->items[i], relevance);
        relevant += ranks[i] > RANK_PLAIN;
        names_stores |= relevance >= RELEVANCE_MENTION;
    }
    size_t kept = names_stores && relevant > room ? keep_each_store(machine, all, ranks) : 0;
    for (int rank = RANK_STORE; rank >= RANK_PLAIN; rank--) {
        size_t most = rank == RANK_PLAIN && kept + plain_room < room ? kept + plain_room : room;
        for (size_t i = 0; i < all->len && kept < most; i++) {
            if (ranks[i] == (Rank)rank) {
                ranks[i] = RANK_KEPT;
                kept++;
            }
        }
    }
    size_t count = all->len;
    all->len = 0;
    for (size_t i = 0; i < count; i++)
        if (ranks[i] == RANK_KEPT)
            all->items[all->len++] = all->items[i];
    if (all->len < count)
        add(all, value_unknown());
}

static bool gather(Machine *machine, Gathered *all, const Value *value)
{
    if (all->len == MOST_GATHERED)
        trim(machine, all, LIMIT_ALTERNATIVES - 1, LIMIT_ALTERNATIVES);
    return add(all, value);
}

static const Value *gathered(Machine *machine, Gathered *all)
{
    if (all->len > LIMIT_ALTERNATIVES)
        trim(machine, all, LIMIT_ALTERNATIVES - 1, LIMIT_ALTERNATIVES);
    return value_choice(machine->arena, all->items, all->len);
}

static void start_with(Gathered *all, const Value *value)
{
    all->len = 0;
    VALUE_EACH (item, value)
        all->items[all->len++] = item;
}

const Value *value_thinned(Machine *machine, const Value *value, size_t plain_room)
{
    if (value->kind != VALUE_CHOICE || value->choice.len <= plain_room)
        return value;
    size_t lengthy = 0;
    VALUE_EACH (item, value)
        lengthy += item->kind == VALUE_LIST ||
                   (item->kind == VALUE_TEXT && item->text.len >= LIMIT_SHORT_TEXT);
    Gathered all;
    start_with(&all, value);
    trim(machine, &all, lengthy > plain_room ? plain_room : LIMIT_ALTERNATIVES, plain_room);
    return value_choice(machine->arena, all.items, all.len);
}

const Value *value_either_of_two(Machine *machine, const Value *a, const Value *b)
{
    Gathered all;
    start_with(&all, a);
    bool changed = false;
    VALUE_EACH (item, b)
        changed |= gather(machine, &all, item);
    return changed ? gathered(machine, &all) : a;
}

const Value *value_any_of(Machine *machine, ValueList values)
{
    Gathered all;
    all.len = 0;
    for (size_t i = 0; i < values.len; i++)
        VALUE_EACH (item, values.items[i])
            gather(machine, &all, item);
    return gathered(machine, &all);
}

const Value *value_union(Arena *arena, const Value *a, const Value *b)
{
    Gathered all;
    start_with(&all, a);
    VALUE_EACH (item, b)
        if (all.len < LIMIT_STORE_ALTERNATIVES)
            add(&all, item);
    return value_choice(arena, all.items, all.len);
}

static Str text_of(const Value *value)
{
    return (value->kind == VALUE_TEXT ? value : value_unknown())->text;
}

const Value *value_map(Arena *arena, const Value *value, Str (*change)(Arena *, Str))
{
    Gathered all;
    all.len = 0;
    VALUE_EACH (item, value)
        add(&all, value_text(arena, change(arena, text_of(item)), item->trace));
    return value_choice(arena, all.items, all.len);
}

/* ---- Joining texts */

typedef const Value *Join(Machine *machine, const Value *a, const Value *b);

static const Value *combine(Machine *machine, const Value *a, const Value *b, Join *join)
{
    if (a && b && a->kind != VALUE_CHOICE && b->kind != VALUE_CHOICE)
        return join(machine, a, b);
    Gathered all;
    all.len = 0;
    VALUE_EACH (left, a) {
        VALUE_EACH (right, b) {
            bool has_room = left->trace || right->trace || all.len < LIMIT_ALTERNATIVES;
            gather(machine, &all, has_room ? join(machine, left, right) : value_unknown());
        }
    }
    return gathered(machine, &all);
}

static const Value *made_of(Machine *machine, Str text, const Value *a, const Value *b)
{
    return value_text(machine->arena, text, trace_join(machine->arena, a->trace, b->trace));
}

/* Memory with room at its end, so that a text which is appended to again and again is not copied
 * each time. The shorter texts that start at the same address stay as they were. */
typedef struct {
    char *bytes;
    size_t used, size;
} Growing;

static Str address_of(const char *const *pointer)
{
    return (Str){(const char *)pointer, sizeof *pointer};
}

static Growing *growing_from(Machine *machine, Str text, size_t size)
{
    Growing *growing = NEW(machine->arena, Growing);
    *growing = (Growing){arena_bytes(machine->arena, size), text.len, size};
    memcpy(growing->bytes, text.ptr, text.len);
    map_put(machine->arena, &machine->growing, address_of((const char **)&growing->bytes), growing);
    machine->bytes_joined += size;
    machine_spend(machine, text.len / LIMIT_BYTES_PER_STEP);
    return growing;
}

/* A long text with a hole in place of its middle. */
static Str abridged(Machine *machine, const Value *value)
{
    Str text = text_of(value);
    if (text.len <= LIMIT_SHORT_TEXT)
        return text;
    size_t kept = LIMIT_SHORT_TEXT / 4;
    if (relevance_of(machine, value) >= RELEVANCE_MENTION)
        machine_lose(machine, LOSS_SIZE, value, (Place){0});
    Str start = str_concat(machine->arena, str_slice(text, 0, kept), value_unknown()->text);
    return str_concat(machine->arena, start, str_skip(text, text.len - kept));
}

static Str append(Machine *machine, const Value *first, const Value *second)
{
    Str a = text_of(first), b = text_of(second);
    if (a.len == 0 || b.len == 0)
        return a.len ? a : b;
    if (a.len + b.len < SHORTEST_GROWING)
        return str_concat(machine->arena, a, b);
    Growing *growing = map_get(&machine->growing, address_of(&a.ptr));
    bool is_at_end = growing && growing->used == a.len;
    if (!is_at_end || growing->size - growing->used < b.len) {
        if (machine->bytes_joined > LIMIT_BYTES_JOINED) {
            a = abridged(machine, first);
            return str_concat(machine->arena, a, abridged(machine, second));
        }
        growing = growing_from(machine, a, (is_at_end ? 2 * a.len : a.len) + b.len);
    }
    machine_spend(machine, b.len / LIMIT_BYTES_PER_STEP);
    memcpy(growing->bytes + growing->used, b.ptr, b.len);
    growing->used += b.len;
    return (Str){growing->bytes, growing->used};
}

static const Value *concat_one(Machine *machine, const Value *a, const Value *b)
{
    if (a->kind == VALUE_TEXT && b->kind == VALUE_TEXT && !(a->text.len && b->text.len) &&
        !(a->text.len ? b : a)->trace)
        return a->text.len ? a : b;
    const Value *whole = made_of(machine, append(machine, a, b), a, b);
    relevance_note_append(machine, whole, a, text_of(b).len);
    return whole;
}

const Value *value_concat(Machine *machine, const Value *a, const Value *b)
{
    return combine(machine, a, b, concat_one);
}

static const Value *join_path(Machine *machine, const Value *dir, const Value *name)
{
    Hole hole;
    if (hole_find(text_of(name), 0, &hole) && hole.start == 0 && hole.kind == HOLE_HOME)
        return made_of(machine, name->text, dir, name);
    Str folder = text_of(dir).len > LIMIT_PATH ? value_unknown()->text : text_of(dir);
    return made_of(machine, path_join(machine->arena, folder, text_of(name)), dir, name);
}

const Value *value_join_path(Machine *machine, const Value *dir, const Value *name)
{
    return combine(machine, dir, name, join_path);
}
