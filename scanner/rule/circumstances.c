#include "scanner/rule/circumstances.h"

#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/model/mount.h"
#include "scanner/model/world.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/journal.h"

enum { LONGEST_STATEMENT = 512, MOST_CALLERS = 3, LINES_OF_A_THEME = 10 };

typedef struct {
    Machine *machine;
    Journal *journal;
    const Sighting *sighting;
    const Deed *deed;
    const Effect *effect; /* that deed's */
    Place blamed;
    size_t path; /* as in Circumstances */
} Copy;

static bool says(const Copy *copy, Str text, Words words)
{
    return evidence_says(copy->machine->catalog, str_slice(text, 0, LONGEST_STATEMENT), words);
}

/* The first that fits wins: "kubectl create secret" makes a secret, and "upload-artifact" an
 * archive. */
static Destination destination_named(const Copy *copy, Str text)
{
    return says(copy, text, WORDS_SECRET)      ? DESTINATION_SECRET
           : says(copy, text, WORDS_CONTAINER) ? DESTINATION_CONTAINER
           : says(copy, text, WORDS_ARCHIVE)   ? DESTINATION_ARCHIVE
           : says(copy, text, WORDS_REMOTE)    ? DESTINATION_REMOTE
                                               : DESTINATION_UNKNOWN;
}

/* The statement, or one that runs it. */
static bool statements_say(const Copy *copy, Place place, Words words)
{
    for (; place.source; place = place.source->host)
        if (says(copy, place_text(place), words))
            return true;
    return false;
}

/* For an effect that is not on this machine. Compose and Kubernetes run commands in a container
 * without naming one, and so does a script that another file starts in one. */
static Destination far_end_of(const Copy *copy, const Effect *effect)
{
    if (statements_say(copy, effect->place, WORDS_CONTAINER))
        return DESTINATION_CONTAINER;
    Language language = copy->blamed.source->language;
    bool names_a_host =
        statements_say(copy, effect->place, WORDS_REMOTE) || str_is(effect->verb, "rsync");
    bool is_whole_file = effect->place.source && !effect->place.source->host.source;
    bool runs_unnamed =
        language == LANGUAGE_YAML ||
        (is_whole_file && language_is_shell(language) && str_in(effect->verb, "cp install >"));
    return language == LANGUAGE_DOCKERFILE || (runs_unnamed && !names_a_host)
               ? DESTINATION_CONTAINER
               : DESTINATION_REMOTE;
}

/* By the effect alone. */
static Destination destination_of(const Copy *copy, const Effect *effect)
{
    Language language = effect->place.source ? effect->place.source->language : LANGUAGE_NONE;
    Destination named = destination_named(copy, effect->verb);
    if (effect_is_mount(effect) || language == LANGUAGE_DOCKERFILE)
        return DESTINATION_CONTAINER;
    if (effect->remote && named != DESTINATION_SECRET)
        return far_end_of(copy, effect);
    if (named != DESTINATION_UNKNOWN)
        return named;
    /* A YAML file's own steps deploy a file to a host, or keep it for another job. */
    if (language == LANGUAGE_YAML)
        return effect->target ? DESTINATION_REMOTE : DESTINATION_ARCHIVE;
    /* Of the declared calls, only those that add to an archive have no target. */
    if (!effect->target && effect->kind == EFFECT_COPY && !language_is_shell(language) &&
        !says(copy, effect->verb, WORDS_COPY) && !says(copy, effect->verb, WORDS_SEND))
        return DESTINATION_ARCHIVE;
    if (!effect->target) {
        named = destination_named(copy, place_text(effect->place));
        return named != DESTINATION_UNKNOWN ? named
                                            : destination_named(copy, copy->blamed.source->name);
    }
    if (language == LANGUAGE_POWERSHELL &&
        str_contains(str_lower(copy->machine->arena, place_text(effect->place)), S("-tosession")))
        return DESTINATION_REMOTE;
    VALUE_EACH (path, effect->target)
        if (path->kind == VALUE_TEXT && says(copy, path_extension(path->text), WORDS_ARCHIVE))
            return DESTINATION_ARCHIVE;
    return DESTINATION_LOCAL;
}

/* What a whole file is about. */
typedef struct {
    bool runs_containers;
    size_t account_lines;
} Theme;

static bool starts_a_container(const Copy *copy, Str line)
{
    line = str_slice(line, 0, LONGEST_STATEMENT);
    return says(copy, line, WORDS_CONTAINER) &&
           name_has_word_of(line, "run exec build up image volume volumes mount mounts") &&
           !name_has_word_of(line, "echo print printf println console log error");
}

static const Theme *theme_of(const Copy *copy)
{
    Arena *arena = copy->machine->arena;
    const Source *file = copy->blamed.source;
    void **slot = map_slot(arena, &copy->journal->themes, map_key(arena, &file, sizeof(void *)));
    if (*slot)
        return *slot;
    Theme *theme = *slot = NEW(arena, Theme);
    for (Str rest = file->text, line; str_next(&rest, '\n', &line);) {
        if (line_is_comment(line))
            continue;
        theme->runs_containers = theme->runs_containers || starts_a_container(copy, line);
        theme->account_lines +=
            theme->account_lines < LINES_OF_A_THEME && says(copy, line, WORDS_ACCOUNT);
    }
    return theme;
}

/* An entry point runs inside a container, and a file that starts one prepares what it mounts. */
static bool serves_a_container(const Copy *copy)
{
    const Source *file = copy->blamed.source;
    return says(copy, file->name, WORDS_CONTAINER) || file->language == LANGUAGE_DOCKERFILE ||
           theme_of(copy)->runs_containers;
}

/* A copy into a local folder may be a stop on the way. */
static Destination final_destination(const Copy *copy)
{
    Destination destination = destination_of(copy, copy->effect);
    if (destination != DESTINATION_LOCAL)
        return destination;
    VALUE_EACH (path, copy->effect->target) {
        const Effect *carrier =
            path->kind == VALUE_TEXT ? journal_carrier(copy->deed, path->text) : NULL;
        destination = carrier ? destination_of(copy, carrier) : DESTINATION_UNKNOWN;
        if (destination != DESTINATION_UNKNOWN)
            return destination;
    }
    return name_has_word_of(copy->blamed.source->name, "cloud remote ssh") ? DESTINATION_REMOTE
                                                                           : DESTINATION_LOCAL;
}

static bool paths_say(const Copy *copy, const Value *paths, Words words)
{
    VALUE_EACH (path, paths)
        if (path->kind == VALUE_TEXT && says(copy, path->text, words))
            return true;
    return false;
}

/* The copy's own paths and statement. SQLite calls every copy a backup. */
static bool copy_says(const Copy *copy, Words words)
{
    const Effect *effect = copy->effect;
    Str statement = str_slice(place_text(copy->blamed), 0, LONGEST_STATEMENT);
    statement = str_replace(copy->machine->arena, statement, S(".backup "), S(" "));
    statement = str_replace(copy->machine->arena, statement, S(".backup("), S("("));
    /* OMP's own folders are called profiles. */
    if (!copy->sighting->is_target &&
        says(copy, copy->sighting->store->paths.items[copy->path], words))
        return paths_say(copy, effect->target, words);
    return paths_say(copy, effect->target, words) ||
           (effect->kind != EFFECT_WRITE && paths_say(copy, effect->source, words)) ||
           says(copy, statement, words);
}

/* The calls that led to it, and its file's name. */
static bool surroundings_say(const Copy *copy, Words words)
{
    const Frame *frame = copy->sighting->frame;
    for (int i = 0; frame && i < MOST_CALLERS; i++, frame = frame->caller)
        if (says(copy, place_text(frame->site), words))
            return true;
    return says(copy, copy->blamed.source->name, words);
}

static Motive motive_of(const Copy *copy)
{
    if (copy_says(copy, WORDS_BACKUP))
        return MOTIVE_BACKUP;
    if (copy_says(copy, WORDS_ACCOUNT) || surroundings_say(copy, WORDS_ACCOUNT))
        return MOTIVE_ACCOUNTS;
    if (surroundings_say(copy, WORDS_BACKUP))
        return MOTIVE_BACKUP;
    bool is_switcher =
        !serves_a_container(copy) && theme_of(copy)->account_lines >= LINES_OF_A_THEME;
    return is_switcher ? MOTIVE_ACCOUNTS : MOTIVE_SHARING;
}

/* The path that each alternative of the source is, or that its bytes were read from. NULL if one
 * is anything else, as bytes with more around them are. */
static const Value *origins_of(const Copy *copy)
{
    if (copy->effect->kind != EFFECT_WRITE)
        return copy->effect->source;
    Arena *arena = copy->machine->arena;
    const Value *paths = NULL;
    VALUE_EACH (text, copy->effect->source) {
        Hole hole;
        if (text->kind != VALUE_TEXT || !hole_is_whole(text->text, &hole) ||
            hole.kind != HOLE_BYTES)
            return NULL;
        paths = value_either(copy->machine, paths,
                             value_text(arena, world_bytes_origin(copy->machine, hole), NULL));
    }
    return paths;
}

/* Where a path holds this copy's store; a zeroed location if it does not. */
static Location location_in(const Copy *copy, const Value *path)
{
    LocationList found =
        path->kind == VALUE_TEXT ? world_locate(copy->machine, path->text) : (LocationList){0};
    for (size_t i = 0; i < found.len; i++)
        if (found.items[i].store == copy->sighting->store)
            return found.items[i];
    return (Location){0};
}

static bool ends_like(Str path, Str pattern)
{
    for (Str name; path.len; str_next(&path, '/', &name))
        if (glob_match(pattern, path, GLOB_PATH))
            return true;
    return false;
}

/* A write-ahead log stands for its database, and a rare file for the usual one. */
static size_t path_meant(const Copy *copy)
{
    const Store *store = copy->sighting->store;
    VALUE_EACH (path, copy->sighting->is_target ? copy->effect->target : origins_of(copy)) {
        Str text = path->kind == VALUE_TEXT ? path->text : S("");
        str_strip_suffix(&text, S("-wal"));
        for (size_t i = 0; i < store->paths.len; i++)
            if (ends_like(text, store->paths.items[i]) &&
                !str_list_has(store->rare_paths, store->paths.items[i]))
                return i;
    }
    return 0;
}

static bool takes_a_folder(const Copy *copy)
{
    const Effect *effect = copy->effect;
    if (effect->kind == EFFECT_WRITE)
        return says(copy, effect->verb, WORDS_ARCHIVE) &&
               !str_contains(place_text(effect->place),
                             path_base(copy->sighting->store->paths.items[0]));
    VALUE_EACH (path, effect->recursive ? effect->source : NULL)
        if (location_in(copy, path).rest.len)
            return true;
    return false;
}

/* From the root, the home or a variable that moves a store. */
static bool is_anchored(const Copy *copy, Str path)
{
    Hole hole;
    if (!hole_find(path, 0, &hole) || hole.start > 0)
        return path_is_absolute(path);
    return hole.kind == HOLE_HOME ||
           (hole.kind == HOLE_VARIABLE && catalog_has_variable(copy->machine->catalog, hole.name));
}

static const char *obstacle_in_source(const Copy *copy)
{
    const Value *origins = origins_of(copy);
    if (!origins)
        return "it writes something other than the whole file";
    VALUE_EACH (path, origins) {
        Location at = location_in(copy, path);
        if (!at.store || at.rest.len)
            return "the statement also copies other files";
        if (!at.weak && !str_eq(path_base(path->text), path_base(at.store->paths.items[0])))
            return "only a link to the store's main file is known to be safe";
        if (at.weak || copy->sighting->in_scratch)
            return "its source may not be the live store";
        if (language_is_shell(copy->blamed.source->language) && !is_anchored(copy, path->text))
            return "its source may be a relative path, which a link would read differently";
        if (journal_is_changed(copy->journal, path->text, copy->effect->place))
            return "the same file also changes the store, so the copy may be a backup";
    }
    return NULL;
}

static const char *obstacle_in_target(const Copy *copy)
{
    Str name = path_base(copy->sighting->store->paths.items[0]);
    VALUE_EACH (path, copy->effect->target) {
        if (path->kind != VALUE_TEXT)
            return "its target is not a path";
        if (name_has_word_of(path->text, "mnt media volumes nfs shared dropbox onedrive icloud"))
            return "its target may be on a disk that other machines read";
        Str inside = path_join(copy->machine->arena, path->text, name);
        if (journal_is_changed(copy->journal, path->text, copy->effect->place) ||
            journal_is_changed(copy->journal, inside, copy->effect->place))
            return "another statement writes, links or moves the copy";
        /* Some systems' ln -f would remove the store; the other languages' fixes check. */
        if (language_is_shell(copy->blamed.source->language) && is_anchored(copy, path->text) &&
            location_in(copy, path).store && hole_in(path->text) &&
            str_at(path->text, 1) == HOLE_VARIABLE)
            return "its target may be the store itself";
    }
    return NULL;
}

/* A loop or a function may give one statement other operands each time. */
static const char *obstacle_in_run(Copy copy, const Deed *deed)
{
    copy.deed = deed;
    copy.effect = &deed->effect;
    if (final_destination(&copy) != DESTINATION_LOCAL || motive_of(&copy) != MOTIVE_SHARING)
        return "a link would not serve every target that the statement is given";
    const char *obstacle = obstacle_in_source(&copy);
    return obstacle ? obstacle : obstacle_in_target(&copy);
}

static const char *obstacle_of(const Copy *copy, const Circumstances *known)
{
    if (known->destination == DESTINATION_STORE)
        return "it copies onto the store";
    if (known->destination != DESTINATION_LOCAL)
        return "a link works only for a copy that stays on this machine";
    if (known->motive != MOTIVE_SHARING)
        return known->motive == MOTIVE_BACKUP ? "a link is no backup"
                                              : "a link would not keep the accounts apart";
    if (known->of_folder)
        return "it copies a whole folder";
    if (copy->sighting->store->link != LINK_FILE)
        return "a link to this store's file is not safe";
    if (copy->effect->place.source != copy->blamed.source ||
        copy->effect->place.start != copy->blamed.start)
        return copy->effect->place.source && copy->effect->place.source->host.source
                   ? "the copy is inside a text that other code runs"
                   : "the copy is made by a function that may copy other files";
    Runs runs = journal_runs(copy->journal, copy->effect->place);
    const char *obstacle = runs.has_others ? "the statement also copies other files" : NULL;
    for (size_t i = 0; !obstacle && i < runs.deeds.len; i++)
        obstacle = obstacle_in_run(*copy, runs.deeds.items[i]);
    return obstacle;
}

Circumstances circumstances_of(const Sighting *sighting, Place blamed)
{
    const Source *source = sighting->place.source ? sighting->place.source : blamed.source;
    Circumstances known = {.language = source->language,
                           .obstacle = "tama could not work out what it copies"};
    if (!sighting->deed)
        return known;
    Journal *journal = sighting->deed->journal;
    Copy copy = {journal->machine,        journal,         sighting, sighting->deed,
                 &sighting->deed->effect, .blamed = blamed};
    known.path = copy.path = path_meant(&copy);
    Destination destination = final_destination(&copy);
    known.motive = motive_of(&copy);
    bool may_be_a_stop = destination == DESTINATION_LOCAL || destination == DESTINATION_ARCHIVE;
    known.in_container =
        destination == DESTINATION_CONTAINER ||
        (may_be_a_stop && known.motive == MOTIVE_SHARING && serves_a_container(&copy));
    if (sighting->kind != FINDING_COPY)
        return known;
    if (destination == DESTINATION_LOCAL && known.in_container)
        destination = DESTINATION_CONTAINER;
    known.destination = sighting->is_target ? DESTINATION_STORE : destination;
    known.of_folder = takes_a_folder(&copy);
    known.obstacle = obstacle_of(&copy, &known);
    return known;
}
