/* A trace is a graph. It forks where two parts of a path were joined, and also where a value had
 * alternatives, some of which lead to another store or to none. Listing every step would put a
 * second name after the read, so at each fork a branch stays only if it spells a part of the path
 * that the other does not:
 *
 *     HOME = home / ".codex"     the folder   -+
 *     NAME = "auth.json"         the file     -+- both stay
 *     ALT = home / ".claude"     neither      --- dropped
 */
#include "scanner/rule/trace.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/rule/nested.h"

enum { SPELLS_FOLDER = 1, SPELLS_FILE = 2, LONGEST_STATEMENT = 512 };

/* A step, with the branches that are worth telling. */
typedef struct Branch Branch;
struct Branch {
    Place place;
    Branch *first, *second;
    unsigned spells; /* it, or a step before it */
    size_t length;
    bool is_told;
};

typedef struct {
    Arena *arena;
    const Finding *finding;
    Map branches; /* from a step */
    Map in_file;  /* from a place in a nested text, which is costly to find in its file */
    PlaceList places;
} Teller;

static Place place_in_file(Teller *teller, Place place)
{
    if (!place.source->host.source)
        return place;
    uintptr_t key[] = {(uintptr_t)place.source, place.start, place.end};
    void **slot =
        map_slot(teller->arena, &teller->in_file, map_key(teller->arena, key, sizeof key));
    if (!*slot) {
        *slot = NEW(teller->arena, Place);
        *(Place *)*slot = nested_place_in_file(place);
    }
    return *(Place *)*slot;
}

static unsigned parts_spelled(const Finding *finding, Place place)
{
    const Store *store = finding->store;
    Str text = str_slice(place_text(place), 0, LONGEST_STATEMENT);
    if (finding->in_keychain)
        return str_contains(text, store->keychain) ? SPELLS_FOLDER | SPELLS_FILE : 0;
    unsigned parts = 0;
    for (size_t i = 0; i < store->paths.len; i++) {
        Str path = store->paths.items[i];
        parts |= str_contains(text, path_base(path)) ? SPELLS_FILE : 0;
        parts |=
            str_contains(text, str_slice(path, 0, str_find_byte(path, '/'))) ? SPELLS_FOLDER : 0;
    }
    for (size_t i = 0; i < store->variables.len; i++)
        parts |= str_contains(text, store->variables.items[i].name) ? SPELLS_FOLDER : 0;
    return parts;
}

static bool covers(unsigned parts, unsigned others)
{
    return (parts | others) == parts;
}

/* Of two that spell the same, the longer is the one that went on to the read. Of two that are both
 * needed, the shorter is told first, so that every name comes before it. */
static void choose(Branch *branch)
{
    Branch *a = branch->first, *b = branch->second;
    if (!a || !b) {
        *branch = (Branch){branch->place, .first = a ? a : b};
        return;
    }
    Branch *longer = b->length > a->length ? b : a, *shorter = longer == a ? b : a;
    if (covers(longer->spells, shorter->spells))
        *branch = (Branch){branch->place, .first = longer};
    else if (covers(shorter->spells, longer->spells))
        *branch = (Branch){branch->place, .first = shorter};
    else if (longer->length > shorter->length + 1)
        *branch = (Branch){branch->place, .first = shorter, .second = longer};
}

static Branch *branch_of(Teller *teller, const Step *step)
{
    if (!step)
        return NULL;
    Branch *known = map_get(&teller->branches, (Str){(const char *)&step, sizeof(void *)});
    if (known || teller->branches.entries.len >= LIMIT_TRACE_VISITS)
        return known;
    Branch *branch = NEW(teller->arena, Branch);
    map_put(teller->arena, &teller->branches, map_key(teller->arena, &step, sizeof(void *)),
            branch);
    branch->place = step->place;
    branch->first = branch_of(teller, step->earlier);
    branch->second = branch_of(teller, step->also);
    if (!teller->finding)
        return branch;

    choose(branch);
    unsigned before =
        (branch->first ? branch->first->spells : 0) | (branch->second ? branch->second->spells : 0);
    /* A text that is run inherits the trace of all that was put into it. */
    bool is_nested = step->place.source && step->place.source->host.source;
    unsigned own = !branch->first || is_nested ? parts_spelled(teller->finding, step->place) : 0;
    /* What such a text spells may have been filled in, and so be spelled elsewhere in the file. */
    if (is_nested && own)
        own = parts_spelled(teller->finding, place_in_file(teller, step->place));
    if (is_nested && own && covers(own, before) && !step->entered &&
        step->earlier == step->place.source->origin)
        branch->first = branch->second = NULL;
    branch->spells = before | own;
    branch->length = (branch->first ? branch->first->length : 0) +
                     (branch->second ? branch->second->length : 0) + (branch->place.source != NULL);
    return branch;
}

static bool holds(Place outer, Place inner)
{
    return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

/* A statement of several lines comes before the names that it holds. */
static void add_place(Teller *teller, Place place)
{
    PlaceList *places = &teller->places;
    for (size_t i = 0; i < places->len; i++)
        if (places->items[i].source == place.source && places->items[i].start == place.start)
            return;
    VEC_PUSH(teller->arena, places, place);
    for (size_t i = places->len - 1; i > 0 && holds(place, places->items[i - 1]); i--) {
        places->items[i] = places->items[i - 1];
        places->items[i - 1] = place;
    }
}

static void tell(Teller *teller, Branch *branch)
{
    if (!branch || branch->is_told)
        return;
    branch->is_told = true;
    tell(teller, branch->first);
    tell(teller, branch->second);
    if (branch->place.source)
        add_place(teller, place_in_file(teller, branch->place));
}

PlaceList trace_places(Arena *arena, const Step *trace, const Finding *finding)
{
    Teller teller = {arena, .finding = finding};
    tell(&teller, branch_of(&teller, trace));
    PlaceList places = teller.places;
    size_t excess = places.len > LIMIT_TRACE_STEPS ? places.len - LIMIT_TRACE_STEPS : 0;
    places.len -= excess;
    for (size_t i = places.len / 2; i < places.len; i++)
        places.items[i] = places.items[i + excess];
    return places;
}
