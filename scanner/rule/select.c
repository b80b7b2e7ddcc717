#include "scanner/rule/select.h"

#include "scanner/base/limits.h"
#include "scanner/model/evidence.h"
#include "scanner/rule/describe.h"
#include "scanner/rule/nested.h"

/* Whether all that made this a store came into the call as arguments. */
static bool came_through(const Step *step, const Frame *frame, size_t *visits_left)
{
    for (; step && *visits_left; step = step->earlier) {
        --*visits_left;
        if (step->entered == frame)
            return true;
        if (step->also && !came_through(step->also, frame, visits_left))
            return false;
    }
    return false;
}

/* Where the store meets the copy: a helper that copies whatever it is given is not to blame. */
static Place meeting_place(const Sighting *sighting)
{
    Place place = sighting->place;
    for (const Frame *frame = sighting->frame; frame; frame = frame->caller) {
        size_t visits_left = LIMIT_TRACE_VISITS;
        if (frame->site.source && came_through(sighting->trace, frame, &visits_left))
            place = frame->site;
    }
    return place;
}

static const Source *source_of_name(const Step *trace)
{
    while (trace && trace->earlier)
        trace = trace->earlier;
    return trace && trace->place.source && trace->place.source->name.len ? trace->place.source
                                                                         : NULL;
}

/* A test works on its own fake when it copies from a store in a scratch folder, writes into one,
 * hands one to the code under test, or fills a store whose path only that code knows. A test's own
 * copy onto a store that it spells out counts: a fixture and a saved sign-in look alike. */
static bool is_fixture(const Sighting *sighting, Place met)
{
    const Source *namer = sighting->is_target ? source_of_name(sighting->trace) : NULL;
    if (!sighting->in_scratch && (!namer || namer == met.source))
        return false;
    const Source *file = nested_place_in_file(met).source;
    bool is_own_copy = nested_place_in_file(sighting->place).source == file &&
                       (!namer || namer == file) &&
                       !(sighting->is_write && met.start == sighting->place.start);
    return place_is_test(nested_place_in_file(met)) && !(sighting->is_target && is_own_copy);
}

/* A store that is seen to be copied at a statement is not also lost there. */
static bool is_new(Arena *arena, Map *seen, const Sighting *sighting, Place place)
{
    FindingKind kind = sighting->kind == WARNING_LOST ? FINDING_COPY : sighting->kind;
    uintptr_t key[] = {kind, (uintptr_t)sighting->store, (uintptr_t)place.source, place.start};
    return map_add(arena, seen, map_key(arena, key, sizeof key));
}

static void select_one(Describer *describer, Map *seen, const Sighting *sighting, Results *results)
{
    Arena *arena = describer->arena;
    Place met = meeting_place(sighting);
    if (sighting->withdrawn || !met.source || is_fixture(sighting, met) ||
        !is_new(arena, seen, sighting, met))
        return;
    Place place = nested_place_in_file(met);
    if (place.source == met.source || is_new(arena, seen, sighting, place))
        VEC_PUSH(arena, results_list(results, sighting->kind),
                 describe_sighting(describer, sighting, place));
}

void select_findings(Arena *arena, SightingList sightings, Results *results)
{
    Describer describer = {.arena = arena};
    Map seen = {0};
    for (size_t i = 0; i < sightings.len; i++)
        if (sightings.items[i].kind == FINDING_COPY)
            select_one(&describer, &seen, &sightings.items[i], results);
    for (size_t i = 0; i < sightings.len; i++)
        if (sightings.items[i].kind != FINDING_COPY)
            select_one(&describer, &seen, &sightings.items[i], results);
}
