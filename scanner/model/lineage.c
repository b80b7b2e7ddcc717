#include "scanner/model/lineage.h"

#include "scanner/base/path.h"
#include "scanner/model/world.h"

/* The guess "saved-by-name". An account's id is no account, and a refresh token is not refreshed.
 */
Lineage lineage_of_name(const Catalog *catalog, Str name)
{
    if (evidence_says(catalog, name, WORDS_FRESH) && !evidence_is_token_field(catalog, name))
        return LINEAGE_FRESH;
    return evidence_says(catalog, name, WORDS_RECORD) &&
                   !name_ends_with_any(name, catalog->evidence[WORDS_DIGEST])
               ? LINEAGE_RECORD
               : LINEAGE_UNKNOWN;
}

/* Whether the text before a hole is `"refresh_token": "`, or the like. */
static bool opens_token_field(const Catalog *catalog, Str before)
{
    size_t end = before.len;
    while (end && str_find_byte(S("\"'\\: "), str_at(before, end - 1)) != NOT_FOUND)
        end--;
    size_t start = end;
    while (start && is_word(str_at(before, start - 1)))
        start--;
    return str_contains(str_skip(before, end), S(":")) &&
           evidence_is_token_field(catalog, str_slice(before, start, end));
}

static Lineage lineage_of_hole(const Catalog *catalog, Str text, Hole hole)
{
    if (hole.kind != HOLE_UNKNOWN)
        return hole.kind == HOLE_VARIABLE ? LINEAGE_SECRET : LINEAGE_NONE;
    if (str_eq(str_slice(text, hole.start, hole.end), world_some_content()->text))
        return LINEAGE_SAVED;
    if (evidence_says(catalog, hole.name, WORDS_SECRET))
        return LINEAGE_SECRET;
    return str_is(hole.name, "_given") ? LINEAGE_GIVEN : lineage_of_name(catalog, hole.name);
}

static Lineage lineage_of_one(const Catalog *catalog, Str text)
{
    text = str_trim(text);
    Lineage lineage = LINEAGE_NONE;
    for (Hole hole = {0}; hole_find(text, hole.end, &hole);) {
        Str after = str_skip(text, hole.end);
        bool is_whole = hole.start == 0 && (after.len == 0 || str_at(after, 1) == HOLE_BYTES);
        if (is_whole || opens_token_field(catalog, str_slice(text, 0, hole.start)))
            lineage = lineage_higher(lineage, lineage_of_hole(catalog, text, hole));
    }
    return lineage;
}

/* What may be a store's own bytes or another file's was perhaps read from one of several places,
 * and goes back to the same one. So beside those, another file's is only an unknown. */
Lineage lineage_of_text(Machine *machine, const Value *text)
{
    bool may_be_own = false;
    VALUE_EACH (item, text)
        may_be_own |= item->kind == VALUE_TEXT && world_holds_bytes(item->text);
    Lineage lineage = LINEAGE_NONE;
    VALUE_EACH (item, text) {
        Lineage one =
            item->kind == VALUE_TEXT ? lineage_of_one(machine->catalog, item->text) : LINEAGE_NONE;
        if (may_be_own && one != LINEAGE_NONE && !world_holds_bytes(item->text))
            one = one == LINEAGE_SAVED ? LINEAGE_UNKNOWN : LINEAGE_NONE;
        lineage = lineage_higher(lineage, one);
    }
    return lineage;
}

const Value *lineage_text(Arena *arena, Lineage lineage)
{
    switch (lineage) {
    case LINEAGE_NONE:
        return value_text(arena, S("{}"), NULL);
    case LINEAGE_GIVEN:
        return value_hole(arena, HOLE_UNKNOWN, S("_given"));
    case LINEAGE_SECRET:
        return value_hole(arena, HOLE_VARIABLE, S("SECRET"));
    case LINEAGE_FRESH:
        return value_hole(arena, HOLE_UNKNOWN, S("fresh"));
    case LINEAGE_RECORD:
        return value_hole(arena, HOLE_UNKNOWN, S("saved"));
    case LINEAGE_SAVED:
        return world_some_content();
    default:
        return value_hole(arena, HOLE_UNKNOWN, S("_made"));
    }
}

/* The guess "switching-function": what the innermost call that says anything is for. Failing that,
 * the file's name may say. A text that may be the store's own needs a word for switching, since
 * fetch_snapshot() may as well refresh it. */
static Lineage purpose_of_calls(const Machine *machine, Place place, bool is_given, bool may_be_own)
{
    const Catalog *catalog = machine->catalog;
    for (const Frame *frame = machine->frame; frame; frame = frame->caller) {
        Lineage lineage = lineage_of_name(catalog, frame->name);
        /* activate(text), read for its own sake, may only ever be given a fake. */
        bool is_bare = is_given && !frame->site.source;
        if (evidence_says(catalog, frame->name, WORDS_SWITCH) && !is_bare &&
            !name_has_word(frame->name, S("key")))
            return LINEAGE_RECORD;
        if (lineage != LINEAGE_UNKNOWN && !(lineage == LINEAGE_RECORD && may_be_own))
            return lineage;
    }
    return place.source && evidence_says(catalog, path_base(place.source->name), WORDS_SWITCH)
               ? LINEAGE_RECORD
               : LINEAGE_UNKNOWN;
}

static bool is_run_by_a_test(const Machine *machine, Place place)
{
    for (const Frame *frame = machine->frame; frame && !place_is_test(place); frame = frame->caller)
        place = frame->site;
    return place_is_test(place);
}

/* What a program prints straight into a store is as likely built from a key, or decoded. */
static bool is_program_output(const Value *text, Place place)
{
    return place.source && language_is_shell(place.source->language) && text->kind == VALUE_TEXT &&
           str_eq(str_trim(text->text), value_unknown()->text);
}

/* The guess "seeded-guest": nobody signs in by writing a value into a container's store. */
static bool seeds_a_guest(const Value *text, const Effect *effect)
{
    Hole hole;
    VALUE_EACH (item, effect->remote ? text : NULL)
        if (item->kind == VALUE_TEXT && hole_is_whole(str_trim(item->text), &hole) && hole.name.len)
            return true;
    return false;
}

/* A test's accounts are fakes, whatever they are called. */
bool lineage_is_saved(Machine *machine, const Value *text, const Effect *effect)
{
    Lineage lineage = lineage_of_text(machine, text);
    if (!lineage_is_open(lineage) || machine->defers_guesses)
        return lineage == LINEAGE_SAVED;
    Lineage purpose = purpose_of_calls(machine, effect->place, lineage == LINEAGE_GIVEN,
                                       world_bytes_in(machine, text) != NULL);
    if (purpose == LINEAGE_UNKNOWN)
        purpose =
            lineage == LINEAGE_UNKNOWN && seeds_a_guest(text, effect) ? LINEAGE_RECORD : lineage;
    return purpose == LINEAGE_RECORD && !is_program_output(text, effect->place) &&
           !is_run_by_a_test(machine, effect->place);
}
