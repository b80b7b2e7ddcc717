#include "scanner/rule/hazards.h"

#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/model/mount.h"
#include "scanner/model/world.h"

enum { LONGEST_KEY = 32, NEARBY = 1024 };

typedef struct {
    Machine *machine;
    const Effect *effect;
    SightingList *sightings;
} Watch;

static Sighting *warn(const Watch *watch, FindingKind kind, const Store *store, const Value *path,
                      const char *message)
{
    Machine *machine = watch->machine;
    bool in_scratch =
        !machine->host && evidence_says(machine->catalog, path_dir(path->text), WORDS_SCRATCH);
    VEC_PUSH(machine->arena, watch->sightings,
             (Sighting){.kind = kind,
                        .message = str_format(machine->arena, "%.*s's sign-in %s",
                                              STR_ARG(store->name), message),
                        .place = watch->effect->place,
                        .verb = watch->effect->verb,
                        .store = store,
                        .trace = path->trace,
                        .frame = machine->frame,
                        .is_write = watch->effect->kind == EFFECT_WRITE,
                        .in_scratch = in_scratch});
    return &watch->sightings->items[watch->sightings->len - 1];
}

/* ---- Links and mounts */

static bool is_named_among(StrList paths, Str name)
{
    for (size_t i = 0; i < paths.len; i++)
        if (str_eq(path_base(paths.items[i]), name))
            return true;
    return false;
}

/* Why a tie to one of the store's own files does not last; NULL if it does. */
static const char *flaw_of_tie(const Watch *watch, const Store *store, Str name)
{
    Tie tie = watch->effect->tie;
    /* SQLite writes new rows to a second file, which it looks for beside the name that it opened.
     */
    bool has_log = is_named_among(store->paths, str_concat(watch->machine->arena, name, S("-wal")));
    bool needs_folder =
        store->link == LINK_FOLDER || (!has_log && is_named_among(store->rare_paths, name));
    if (tie == TIE_SYMBOLIC)
        return needs_folder ? "is linked as a single file, which a refresh does not keep shared"
                            : NULL;
    if (tie == TIE_HARD)
        return has_log
                   ? "is hard-linked, so each name gets its own write-ahead log and misses the "
                     "other's tokens"
                   : "is hard-linked, and the two names part as soon as either file is replaced";
    if (has_log)
        return "is mounted as a single file, without the write-ahead log that holds new tokens";
    return needs_folder ? "is mounted as a single file, which a refresh does not keep shared"
                        : NULL;
}

static bool holds_store(Machine *machine, Str path, const Store *store)
{
    /* An earlier mount at the same place would make any path the store. */
    const WorldFile *earlier = map_get(world_files(machine), path);
    LocationList found = earlier && earlier->link
                             ? locate_stores(machine->arena, machine->catalog, path)
                             : world_locate(machine, path);
    for (size_t i = 0; i < found.len; i++)
        if (found.items[i].store == store && !found.items[i].weak)
            return true;
    return false;
}

/* Whether the container's harness will sign in from the mount. Reading a store in place, as a
 * usage meter does from some other path, is safe. */
static bool is_mounted_for_use(const Watch *watch, const Store *store)
{
    VALUE_EACH (target, watch->effect->target)
        if (target->kind == VALUE_TEXT &&
            (holds_store(watch->machine, target->text, store) ||
             str_eq(path_base(target->text), path_base(path_dir(store->paths.items[0])))))
            return true;
    for (size_t i = 0; i < store->variables.len; i++)
        if (str_contains(place_text(watch->effect->place), store->variables.items[i].name))
            return true;
    return false;
}

static void consider_tie(const Watch *watch, const Value *source, Location at)
{
    const Effect *effect = watch->effect;
    if (effect_is_mount(effect) && !is_mounted_for_use(watch, at.store))
        return;
    /* cp -rs and cp -al make a folder of links, one for each file. */
    bool ties_the_file = at.rest.len == 0 || effect->recursive;
    const char *flaw = ties_the_file ? flaw_of_tie(watch, at.store,
                                                   path_base(at.rest.len ? at.rest : source->text))
                                     : NULL;
    if (effect->tie == TIE_READ_ONLY_MOUNT)
        warn(watch, WARNING_READ_ONLY_MOUNT, at.store, source,
             "is mounted read-only, so a refresh spends the token and cannot save the new one");
    else if (flaw)
        warn(watch, WARNING_UNSAFE_LINK, at.store, source, flaw);
}

static void consider_link(const Watch *watch)
{
    const Effect *effect = watch->effect;
    bool leads_to_store = false;
    VALUE_EACH (source, world_follow(watch->machine, effect->source)) {
        LocationList found = world_locate(watch->machine, source->text);
        leads_to_store |= found.len > 0;
        for (size_t i = 0; i < found.len; i++)
            if (!found.items[i].weak || found.items[i].rest.len == 0)
                consider_tie(watch, source, found.items[i]);
    }
    /* The harness takes whatever is tied to its own path for its store. */
    VALUE_EACH (target, leads_to_store ? NULL : world_follow(watch->machine, effect->target)) {
        const Store *store = world_store_at(watch->machine, target);
        if (store && !world_is_device(effect->source))
            consider_tie(watch, target, (Location){.store = store});
    }
}

/* ---- Secrets */

static bool is_secret(const Machine *machine, Hole hole)
{
    return hole.kind == HOLE_VARIABLE ||
           (hole.kind == HOLE_UNKNOWN && evidence_says(machine->catalog, hole.name, WORDS_SECRET));
}

/* Whether a secret is the whole text, or its refresh token. An API key is never spent. */
static bool holds_secret_sign_in(const Machine *machine, Str text)
{
    text = str_trim(text);
    for (Hole hole = {0}; hole_find(text, hole.end, &hole);) {
        Str before =
            str_slice(text, hole.start > LONGEST_KEY ? hole.start - LONGEST_KEY : 0, hole.start);
        Str key = str_skip(before, str_find_last_byte(before, ',') + 1);
        if (is_secret(machine, hole) &&
            (hole.end - hole.start == text.len || name_has_word(key, S("refresh"))))
            return true;
    }
    return false;
}

/* By a variable that is no folder, or by the name that source code gives the environment. */
static bool reads_environment(const Machine *machine, Str code)
{
    for (size_t at = 0; at < code.len; at++) {
        if (code.ptr[at] != '$' && code.ptr[at] != HOLE_VARIABLE)
            continue;
        Str name = str_skip(code, at + 1 + (str_at(code, at + 1) == '{'));
        size_t len = 0;
        while (is_word(str_at(name, len)))
            len++;
        if (is_upper(str_at(name, 0)) &&
            !evidence_says(machine->catalog, str_slice(name, 0, len), WORDS_HOME))
            return true;
    }
    return name_has_word_of(code, "env environ getenv printenv");
}

/* Evaluation does not keep what passes through a decoder or comes from a secret manager, so the
 * code's own words have to say. */
static bool code_fetches_secret(const Machine *machine, Str code)
{
    return evidence_says(machine->catalog, code, WORDS_SECRET) ||
           (reads_environment(machine, code) &&
            (name_has_word_of(code, "base64 b64decode atob decode decode64 refresh") ||
             str_contains(code, S("| jq ."))));
}

/* The statement with the rest of its pipeline. */
static Str whole_command(Place place)
{
    Str before =
        str_slice(place.source->text, place.start > NEARBY ? place.start - NEARBY : 0, place.start);
    size_t start = text_line_start(before, before.len);
    while (start > 1 && (before.ptr[start - 2] == '\\' || before.ptr[start - 2] == '|'))
        start = text_line_start(before, start - 1);
    return str_slice(place.source->text, place.start - (before.len - start), place.end);
}

/* The nearest assignment above that has the name: an unknown is called after its variable, or
 * after the call that gave it. */
static Str assignment_to(Place place, Str name)
{
    Str above =
        str_slice(place.source->text, place.start > NEARBY ? place.start - NEARBY : 0, place.start);
    Str found = S("");
    for (Str line; name.len && str_next(&above, '\n', &line);) {
        size_t equals = str_find_byte(line, '=');
        size_t at = str_find(line, name);
        if (equals != NOT_FOUND && at != NOT_FOUND && name_stands_at(line, at, name))
            found = str_skip(line, equals);
    }
    return found;
}

/* What writes to a keychain speaks of secrets whatever it is given. */
static bool writes_a_secret(const Watch *watch, Str target)
{
    const Machine *machine = watch->machine;
    Place place = watch->effect->place;
    VALUE_EACH (text, watch->effect->source) {
        Hole hole = {0};
        if (text->kind == VALUE_TEXT && holds_secret_sign_in(machine, text->text))
            return true;
        bool is_opaque = text->kind != VALUE_TEXT ||
                         (hole_is_whole(str_trim(text->text), &hole) && hole.kind == HOLE_UNKNOWN);
        if (is_opaque && place.source && !str_starts(target, S(KEYCHAIN_PATH)) &&
            (code_fetches_secret(machine, str_slice(whole_command(place), 0, NEARBY)) ||
             code_fetches_secret(machine, assignment_to(place, hole.name))))
            return true;
    }
    return false;
}

static void consider_write(const Watch *watch)
{
    VALUE_EACH (target, world_follow(watch->machine, watch->effect->target)) {
        const Store *store = target->trace ? world_store_at(watch->machine, target) : NULL;
        if (store && writes_a_secret(watch, target->text))
            warn(watch, WARNING_SECRET_INTO_STORE, store, target,
                 "is filled from a secret, whose token is spent once any run refreshes it")
                ->is_target = true;
    }
}

void hazards_consider(Machine *machine, const Effect *effect, SightingList *sightings)
{
    Watch watch = {machine, effect, sightings};
    if (effect->kind == EFFECT_LINK && effect->tie != TIE_BUILD_MOUNT)
        consider_link(&watch);
    else if (effect->kind == EFFECT_WRITE && effect->source)
        consider_write(&watch);
}
