#include "scanner/rule/journal.h"

#include "scanner/base/path.h"
#include "scanner/model/mount.h"
#include "scanner/model/world.h"

enum { MOST_RUNS = 16 };

typedef struct {
    Place first;
    bool by_several;
} Changers;

static bool is_same_statement(Place a, Place b)
{
    return a.source == b.source && a.start == b.start;
}

static Str place_key(Arena *arena, Place place)
{
    uintptr_t key[] = {(uintptr_t)place.source, place.start};
    return map_key(arena, key, sizeof key);
}

/* Two unknowns with no name need not be the same path. */
static bool is_named(const Value *path)
{
    return path->kind == VALUE_TEXT && !str_eq(path->text, value_unknown()->text);
}

static void note_change(Journal *journal, Str path, Place place)
{
    Arena *arena = journal->machine->arena;
    void **slot = map_slot(arena, &journal->changed, path);
    if (!*slot) {
        *slot = NEW(arena, Changers);
        ((Changers *)*slot)->first = place;
    }
    Changers *changers = *slot;
    changers->by_several |= !is_same_statement(changers->first, place);
}

/* A copy's target may be a folder, which is not itself changed. */
static void note_target(Journal *journal, const Effect *effect, Str target)
{
    const Value *source = value_alternative(effect->source, 0);
    if (effect->kind != EFFECT_COPY || path_extension(target).len)
        note_change(journal, target, effect->place);
    else if (source && is_named(source))
        note_change(journal, path_join(journal->machine->arena, target, path_base(source->text)),
                    effect->place);
}

static bool carries(const Effect *effect)
{
    return effect_is_mount(effect) ||
           (effect->kind == EFFECT_COPY && (effect->remote || !effect->target));
}

static const Deed *deed_of(Journal *journal, const Effect *effect)
{
    Deed *deed = NEW(journal->machine->arena, Deed);
    *deed = (Deed){*effect, journal, journal->deeds++};
    deed->effect.filter = NULL;
    return deed;
}

static void note_run(Journal *journal, Place place, const Deed *deed)
{
    Arena *arena = journal->machine->arena;
    void **slot = map_slot(arena, &journal->runs, place_key(arena, place));
    Runs *runs = *slot ? *slot : (*slot = NEW(arena, Runs));
    if (deed && runs->deeds.len < MOST_RUNS)
        VEC_PUSH(arena, &runs->deeds, deed);
    else
        runs->has_others = true;
}

void journal_note(Journal *journal, const Effect *effect, SightingList *sightings, size_t first)
{
    Arena *arena = journal->machine->arena;
    if (effect->kind == EFFECT_REACH || effect->kind == EFFECT_COMMAND)
        return;
    bool is_sighted = first < sightings->len;
    const Deed *deed = is_sighted || carries(effect) ? deed_of(journal, effect) : NULL;
    for (size_t i = first; i < sightings->len; i++)
        sightings->items[i].deed = deed;
    if (is_sighted || effect->kind == EFFECT_COPY ||
        (effect->kind == EFFECT_WRITE && world_is_some_content(effect->source)))
        note_run(journal, effect->place, is_sighted ? deed : NULL);

    VALUE_EACH (target, effect->target)
        if (is_named(target))
            note_target(journal, effect, target->text);
    VALUE_EACH (source, effect->source) {
        if (is_named(source) && effect->kind == EFFECT_MOVE)
            note_change(journal, source->text, effect->place);
        else if (is_named(source) && deed && carries(effect))
            map_put(arena, &journal->carried, source->text, deed);
    }
}

bool journal_is_changed(const Journal *journal, Str path, Place own)
{
    const Changers *changers = map_get(&journal->changed, path);
    return changers && (changers->by_several || !is_same_statement(changers->first, own));
}

const Effect *journal_carrier(const Deed *made, Str path)
{
    for (; path.len; path = path_parent(path)) {
        const Deed *deed = map_get(&made->journal->carried, path);
        if (deed && (deed->order > made->order || effect_is_mount(&deed->effect)))
            return &deed->effect;
    }
    return NULL;
}

Runs journal_runs(const Journal *journal, Place place)
{
    const Runs *runs = map_get(&journal->runs, place_key(journal->machine->arena, place));
    return runs ? *runs : (Runs){0};
}
