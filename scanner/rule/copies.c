#include "scanner/rule/copies.h"

#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/model/lineage.h"
#include "scanner/model/world.h"
#include "scanner/rule/refresh.h"
#include "scanner/rule/restore.h"

typedef struct {
    Machine *machine;
    const Effect *effect;
    SightingList *sightings;
    size_t first; /* of this effect's sightings */
} Rule;

/* A store in a throwaway folder: a test's fake, or else a real one that was copied there. */
static bool is_in_scratch(const Machine *machine, Str path)
{
    return !machine->host && evidence_says(machine->catalog, path_dir(path), WORDS_SCRATCH);
}

static Sighting *sight(Rule *rule, const Store *store, Str path, const Step *trace)
{
    SightingList *sightings = rule->sightings;
    Sighting seen = {
        .place = rule->effect->place,
        .verb = rule->effect->verb,
        .store = store,
        .trace = trace,
        .frame = rule->machine->frame,
        .is_write = rule->effect->kind == EFFECT_WRITE,
        .in_keychain = str_starts(path, S(KEYCHAIN_PATH)),
        .in_scratch = is_in_scratch(rule->machine, path),
    };
    for (size_t i = rule->first; i < sightings->len; i++) {
        if (sightings->items[i].store != store)
            continue;
        if (sightings->items[i].in_scratch)
            sightings->items[i] = seen;
        return &sightings->items[i];
    }
    VEC_PUSH(rule->machine->arena, sightings, seen);
    return &sightings->items[sightings->len - 1];
}

static bool is_kept(const Rule *rule, Str root, Str rest)
{
    const Filter *filter = rule->effect->filter;
    Str file = rest.len ? path_join(rule->machine->arena, root, rest) : root;
    return !filter || filter->keeps(filter, root, file);
}

static void copy_from(Rule *rule, const Value *source, bool weak)
{
    LocationList found = world_locate(rule->machine, source->text);
    for (size_t i = 0; i < found.len; i++) {
        Location at = found.items[i];
        if (at.weak == weak && (at.rest.len == 0 || rule->effect->recursive) &&
            is_kept(rule, source->text, at.rest))
            sight(rule, at.store, source->text, source->trace);
    }
}

static void copy_onto(Rule *rule, const Value *paths)
{
    VALUE_EACH (path, paths) {
        /* In a file, a link made to this place may belong to the other arm of a branch. */
        const Store *store =
            path->trace || rule->machine->host ? world_store_at(rule->machine, path) : NULL;
        if (store)
            sight(rule, store, path->text, path->trace)->is_target = true;
    }
}

static Str base_name(Arena *arena, Str path)
{
    (void)arena;
    return path_base(path);
}

/* The stores below `target` that get a sign-in from the folder `source`. With a `pattern`, only the
 * names that it matches are taken from that folder. */
static void restore_onto(Rule *rule, const Value *source, Str pattern, const Value *targets)
{
    Machine *machine = rule->machine;
    VALUE_EACH (target,
                world_follow(machine, value_traced(machine->arena, targets, source->trace))) {
        bool is_a_home = rule->effect->taken_from == FROM_ARCHIVE && !hole_in(target->text) &&
                         evidence_is_user_home(target->text);
        LocationList found =
            world_locate(machine, (is_a_home ? machine_home(machine) : target)->text);
        for (size_t i = 0; i < found.len; i++) {
            Location at = found.items[i];
            Str first = str_slice(at.rest, 0, str_find_byte(at.rest, '/'));
            bool among_others = found.items[0].store != found.items[found.len - 1].store;
            if (!at.weak && (!pattern.len || glob_match(pattern, first, GLOB_HIDE_DOTS)) &&
                is_kept(rule, source->text, at.rest) &&
                restore_brings_store(machine, rule->effect, source->text, at, among_others))
                sight(rule, at.store, target->text, target->trace)->is_target = true;
        }
    }
}

static void copy_onto_target(Rule *rule)
{
    Machine *machine = rule->machine;
    const Effect *effect = rule->effect;
    copy_onto(rule, effect->target);
    VALUE_EACH (source, effect->source) {
        const Value *name = value_map(machine->arena, source, base_name);
        const Value *inside = value_join_path(machine, effect->target, name);
        copy_onto(rule, inside);
        if (source->kind != VALUE_TEXT)
            continue;
        if (glob_has_wildcard(name->text, 0)) {
            restore_onto(rule, value_text(machine->arena, path_dir(source->text), source->trace),
                         name->text, effect->target);
        } else if (effect->recursive) {
            restore_onto(rule, source, S(""), effect->target);
            restore_onto(rule, source, S(""), inside);
        }
    }
}

/* Only a guess says that the content was saved, if it is not known to be. That is too little where
 * only its context says that the target is a store. */
static void fill_from(Rule *rule, const Value *content)
{
    Machine *machine = rule->machine;
    const Effect *effect = rule->effect;
    if (!effect->target || !(effect->target->trace || machine->host) ||
        !lineage_is_saved(machine, content, effect))
        return;
    bool is_known = lineage_of_text(machine, content) == LINEAGE_SAVED;
    VALUE_EACH (path, effect->target) {
        LocationList found =
            path->kind == VALUE_TEXT ? world_locate(machine, path->text) : (LocationList){0};
        if (found.len && (is_known || !found.items[0].by_context))
            copy_onto(rule, path);
    }
}

/* Writing a draft and renaming it over the store is how a store is refreshed in place,
 * unless the draft is some other file's content. */
static void consider_move(Rule *rule)
{
    fill_from(rule, world_written(rule->machine, rule->effect->source));
    refresh_note_draft(rule->machine, rule->effect, rule->sightings);
}

/* Where renaming fails, as it may on Windows, the draft is copied over the store instead. */
static bool copies_a_draft(const Rule *rule)
{
    const Value *source = rule->effect->source;
    const WorldFile *file =
        source && source->kind == VALUE_TEXT ? world_file(rule->machine, source->text) : NULL;
    return file && file->pieces.len && !language_is_shell(file->place.source->language) &&
           !world_store_at(rule->machine, source) &&
           world_store_at(rule->machine, rule->effect->target);
}

static bool has_sighted(const Rule *rule)
{
    return rule->sightings->len > rule->first;
}

/* A file that the text has filled with a fake, or from the environment, is no sign-in, whatever it
 * is called and wherever it goes. */
static bool copies_no_sign_in(const Rule *rule)
{
    VALUE_EACH (source, rule->effect->source) {
        const Value *content = world_known_content(rule->machine, source);
        if (!content || world_bytes_in(rule->machine, content))
            return false;
    }
    return rule->effect->source != NULL;
}

/* Weaker evidence and the target are heard only if nothing surer has been. A folder that may be a
 * harness's says less than one that surely is and gets filled from it. */
static void consider_copy(Rule *rule)
{
    if (copies_no_sign_in(rule))
        return;
    const Value *sources = world_follow(rule->machine, rule->effect->source);
    VALUE_EACH (source, sources)
        copy_from(rule, source, false);
    bool may_fill = rule->effect->target && !world_is_device(rule->effect->source);
    if (!has_sighted(rule) && may_fill && rule->effect->recursive)
        copy_onto_target(rule);
    VALUE_EACH (source, has_sighted(rule) ? NULL : sources)
        copy_from(rule, source, true);
    if (!has_sighted(rule) && may_fill && !rule->effect->recursive)
        copy_onto_target(rule);
}

static void write_bytes(Rule *rule, const Value *bytes)
{
    Machine *machine = rule->machine;
    for (Hole hole = {0}; bytes && hole_find(bytes->text, hole.end, &hole);) {
        if (refresh_returns_home(machine, hole, rule->effect->target))
            continue;
        Sighting *sighting = sight(rule, world_bytes_store(machine, hole),
                                   world_bytes_origin(machine, hole), bytes->trace);
        sighting->written_to = rule->effect->target;
        sighting->bytes = hole;
    }
}

static void consider_write(Rule *rule)
{
    VALUE_EACH (text, rule->effect->source)
        write_bytes(rule, world_bytes_in(rule->machine, text));
    fill_from(rule, rule->effect->source);
    refresh_note_write(rule->machine, rule->effect, rule->sightings, rule->first);
}

/* A store that is made a link to a copy is filled from that copy. */
static void consider_link(Rule *rule)
{
    const Effect *link = rule->effect;
    VALUE_EACH (source, link->tie == TIE_SYMBOLIC || link->tie == TIE_HARD ? link->source : NULL) {
        const WorldFile *file =
            source->kind == VALUE_TEXT ? world_file(rule->machine, source->text) : NULL;
        if (file && file->pieces.len)
            fill_from(rule, file->pieces.items[0]);
    }
}

void copies_consider(Machine *machine, const Effect *effect, SightingList *sightings)
{
    Rule rule = {machine, effect, sightings, sightings->len};
    if (effect->kind == EFFECT_MOVE || (effect->kind == EFFECT_COPY && copies_a_draft(&rule)))
        consider_move(&rule);
    else if (effect->kind == EFFECT_COPY)
        consider_copy(&rule);
    else if (effect->kind == EFFECT_WRITE && effect->source)
        consider_write(&rule);
    else if (effect->kind == EFFECT_LINK)
        consider_link(&rule);
}
