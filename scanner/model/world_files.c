/* Reading files, and remembering those that the text writes and links. */
#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/model/lineage.h"
#include "scanner/model/world_state.h"

const Value *world_some_content(void)
{
    static const char hole[] = {HOLE_OPEN, HOLE_UNKNOWN, '_', 'f', 'i', 'l', 'e', HOLE_CLOSE};
    static const Value content = {.kind = VALUE_TEXT, .text = {hole, sizeof hole}};
    return &content;
}

bool world_is_some_content(const Value *value)
{
    VALUE_EACH (item, value)
        if (item->kind == VALUE_TEXT && str_eq(str_trim(item->text), world_some_content()->text))
            return true;
    return false;
}

const Value *world_keychain_item(Machine *machine, const Value *services, Place place)
{
    const Value *items = NULL;
    VALUE_EACH (service, services) {
        /* A service has a blank in it, so it may have been spelled in pieces. */
        Str path = str_concat(machine->arena, S(KEYCHAIN_PATH), service->text);
        items = value_either(machine, items,
                             service->trace ? value_text(machine->arena, path, service->trace)
                                            : machine_literal(machine, path, place));
    }
    return items;
}

bool world_is_device(const Value *path)
{
    Str text;
    return value_is_known(path, &text) &&
           str_in(text, "/dev/null /dev/zero /dev/random /dev/urandom");
}

WorldFile *world_file(Machine *machine, Str path)
{
    WorldFile *file = map_get(&machine->world->files, path);
    /* Two functions that each write "{?tmp}" do not mean one file. */
    bool is_anothers = file && file->entry && file->entry != frame_entry(machine->frame);
    return file && !file->link && !is_anothers ? file : NULL;
}

/* A fake that the text has written hides a store, but never the user's own: that write may be in
 * a branch that is not taken. */
static bool is_users_own(const Machine *machine, Str path)
{
    Hole hole;
    if (str_starts(path, S(KEYCHAIN_PATH)))
        return true;
    if (machine->host)
        return file_exists(str_c(machine->arena, path));
    return hole_find(path, 0, &hole) && hole.start == 0 && hole.kind != HOLE_UNKNOWN;
}

static const Value *read_one(Machine *machine, const Value *written, Place place)
{
    if (written->kind != VALUE_TEXT || world_is_device(written))
        return value_unknown();
    const Value *path = world_through_links(machine, written);
    const WorldFile *file = world_file(machine, path->text);
    const Store *store = world_store_at(machine, world_follow(machine, path));
    if (store && (!file || is_users_own(machine, path->text)))
        return world_bytes_at(machine, store, path, place);
    return file ? world_content(machine, file) : world_some_content();
}

const Value *world_read(Machine *machine, const Value *path, Place place)
{
    const Value *content = NULL;
    VALUE_EACH (item, path)
        content = value_either(machine, content, read_one(machine, item, place));
    return content;
}

const Value *world_read_tree(Machine *machine, const Value *path, const Filter *filter, Place place)
{
    Arena *arena = machine->arena;
    const Value *all = NULL;
    VALUE_EACH (item, path) {
        const Value *root = world_follow(machine, item);
        LocationList found = root ? world_locate(machine, root->text) : (LocationList){0};
        for (size_t i = 0; i < found.len; i++) {
            Str rest = found.items[i].rest;
            Str file = rest.len ? path_join(arena, item->text, rest) : item->text;
            if (filter && !filter->keeps(filter, item->text, file))
                continue;
            const Value *bytes = world_bytes_at(machine, found.items[i].store,
                                                value_text(arena, file, root->trace), place);
            all = all ? value_concat(machine, all, bytes) : bytes;
        }
    }
    return all;
}

const Value *world_content(Machine *machine, const WorldFile *file)
{
    if (file->pieces.len == 1)
        return file->pieces.items[0];
    Buf text = {.arena = machine->arena};
    const Step *trace = NULL;
    for (size_t i = 0; i < file->pieces.len && machine_spend(machine, 1); i++) {
        /* Of a piece's alternatives, the one that names a store. */
        const Value *piece = value_alternative(file->pieces.items[i], 0);
        VALUE_EACH (item, file->pieces.items[i])
            piece = item->trace && !piece->trace ? item : piece;
        buf_add(&text, (piece->kind == VALUE_TEXT ? piece : value_unknown())->text);
        trace = trace_join(machine->arena, trace, piece->trace);
    }
    return value_text(machine->arena, buf_str(&text), trace);
}

const Map *world_files(const Machine *machine)
{
    return &machine->world->files;
}

const Value *world_written(Machine *machine, const Value *path)
{
    const Value *content = NULL;
    VALUE_EACH (item, path) {
        const WorldFile *file = item->kind == VALUE_TEXT ? world_file(machine, item->text) : NULL;
        const WorldFile *draft = machine->world->draft;
        if (!file && draft && value_is_unknown(item) && draft->entry == frame_entry(machine->frame))
            file = draft;
        if (file && file->pieces.len)
            content = value_either(machine, content, file->pieces.items[file->pieces.len - 1]);
    }
    return content;
}

static bool is_nameless(const Value *path)
{
    return str_eq(path->text, value_unknown()->text);
}

static bool holds_unknown(const Value *value)
{
    VALUE_EACH (item, value) {
        if (item->kind != VALUE_TEXT)
            return true;
        for (Hole hole = {0}; hole_find(item->text, hole.end, &hole);)
            if (hole.kind == HOLE_UNKNOWN)
                return true;
    }
    return false;
}

const Value *world_known_content(Machine *machine, const Value *path)
{
    if (path->kind != VALUE_TEXT ||
        (is_users_own(machine, path->text) && world_store_at(machine, path)))
        return NULL;
    const WorldFile *file =
        is_nameless(path) ? machine->world->draft : world_file(machine, path->text);
    if (!file || file->entry != frame_entry(machine->frame) || file->pieces.len == 0 ||
        (file->appended && !value_is_unknown(path)))
        return NULL;
    for (size_t i = 0; i < file->pieces.len; i++)
        if (!machine_spend(machine, 1) || holds_unknown(file->pieces.items[i]))
            return NULL;
    return world_content(machine, file);
}

static WorldFile *file_at(Machine *machine, Str path, bool keep_content)
{
    void **slot = map_slot(machine->arena, &machine->world->files, path);
    WorldFile *file = *slot;
    if (!file || !keep_content || file->link) {
        file = NEW(machine->arena, WorldFile);
        *file = (WorldFile){.path = path, .appended = keep_content};
        *slot = file;
    }
    return file;
}

ValueList world_links_below(Machine *machine, const Value *folder)
{
    ValueList links = {0};
    const Map *files = &machine->world->files;
    VALUE_EACH (root, folder) {
        for (size_t i = 0;
             machine->world->has_links && i < files->entries.len && machine_spend(machine, 1);
             i++) {
            const WorldFile *file = files->entries.items[i].value;
            Str below;
            if (file->link && path_within(file->path, root->text, &below) && below.len)
                VEC_PUSH(machine->arena, &links, value_text(machine->arena, file->path, NULL));
        }
        if (machine->host && !hole_in(root->text))
            world_links_on_disk(machine, root->text, &links);
    }
    return links;
}

void world_unlink(Machine *machine, Str path)
{
    const WorldFile *file = map_get(&machine->world->files, path);
    if (file && file->link)
        file_at(machine, path, true);
}

static void record_write(Machine *machine, const Value *target, const Value *text,
                         const Effect *effect)
{
    /* A newline after a document of unknown text would only hide what the file holds. */
    Str more;
    if (effect->append && value_is_known(text, &more) && str_trim(more).len == 0 &&
        lineage_of_text(machine, world_written(machine, target)) != LINEAGE_NONE)
        return;
    WorldFile *file =
        is_nameless(target)
            ? NEW(machine->arena, WorldFile)
            : file_at(machine, world_through_links(machine, target)->text, effect->append);
    if (value_is_unknown(target))
        machine->world->draft = file;
    file->place = effect->place;
    file->entry = frame_entry(machine->frame);
    VEC_PUSH(machine->arena, &file->pieces, text);
}

/* Only a link that leads to a store is worth following later. */
static void record_link(Machine *machine, const Value *target, const Effect *effect)
{
    VALUE_EACH (source, world_follow(machine, effect->source)) {
        if (world_locate(machine, source->text).len == 0 || str_eq(source->text, target->text))
            continue;
        file_at(machine, target->text, false)->link =
            value_through(machine->arena, source, effect->place, NULL);
        machine->world->has_links = true;
    }
}

/* A copy between two files that are no stores may fill a draft, to be renamed over one. */
static bool fills_a_draft(Machine *machine, const Effect *effect)
{
    return effect->kind == EFFECT_COPY && !effect->recursive &&
           !world_store_at(machine, world_follow(machine, effect->source)) &&
           !world_store_at(machine, world_follow(machine, effect->target));
}

static bool fills_blindly(Machine *machine, const Effect *effect)
{
    if (!effect->target || !effect->target->trace ||
        (effect->kind != EFFECT_WRITE && effect->kind != EFFECT_MOVE))
        return false;
    Lineage lineage = lineage_of_text(machine, effect->kind == EFFECT_WRITE
                                                   ? effect->source
                                                   : world_written(machine, effect->source));
    return lineage_is_open(lineage) && world_store_at(machine, effect->target);
}

void world_apply(Machine *machine, const Effect *effect)
{
    machine->blind_fills += fills_blindly(machine, effect);
    /* A store that is moved is the store still. */
    bool is_alias = effect->kind == EFFECT_LINK || effect->kind == EFFECT_MOVE;
    VALUE_EACH (target, effect->source ? effect->target : NULL) {
        if (target->kind != VALUE_TEXT || (is_alias && is_nameless(target)))
            continue;
        if (is_alias)
            record_link(machine, target, effect);
        else if (effect->kind == EFFECT_WRITE)
            record_write(machine, target, effect->source, effect);
        else if (fills_a_draft(machine, effect))
            record_write(machine, target, world_some_content(), effect);
    }
}

bool world_is_untouched(const Machine *machine)
{
    return machine->world->files.entries.len == 0 && machine->world->aliases.entries.len == 0;
}

bool world_has_links(const Machine *machine)
{
    return machine->world->has_links;
}
