#include "hooks/ownership/reach.h"

#include <limits.h>

#include "scanner/base/path.h"

typedef struct {
    Arena *arena;
    const Host *host;
    const Value *folder; /* of the latest command */
    ReachList reaches;
} Reader;

static void add(Reader *reader, ReachHow how, Str word, Str path)
{
    if (path_is_absolute(path) || how == REACHES_UNKNOWN)
        VEC_PUSH(reader->arena, &reader->reaches, (Reach){how, word, path});
}

/* Whatever $? or $$ comes to, it moves no path into another folder. */
static Str with_numbers(Arena *arena, Str text)
{
    return hole_in(text)
               ? str_replace(arena, text, hole_text(arena, HOLE_UNKNOWN, S("number")), S("0"))
               : text;
}

static bool is_unknown(Arena *arena, const Value *word, bool unmatched)
{
    VALUE_EACH (item, word) {
        if (item->kind != VALUE_TEXT || hole_in(with_numbers(arena, item->text)))
            return true;
        if (unmatched && (str_contains(item->text, S("*")) || str_contains(item->text, S("?"))))
            return true;
    }
    return false;
}

/* The folder that the path is in before its first hole. */
static Str known_part(Str path)
{
    Hole hole;
    if (!hole_find(path, 0, &hole))
        return path;
    path = str_slice(path, 0, hole.start);
    return path_is_absolute(path) ? str_slice(path, 0, str_find_last_byte(path, '/') + 1) : S("");
}

static void add_each(Reader *reader, ReachHow how, Str word, const Value *paths)
{
    VALUE_EACH (item, paths) {
        Str path = item->kind == VALUE_TEXT ? with_numbers(reader->arena, item->text) : S("");
        add(reader, how, word, known_part(path));
    }
}

/* An effect's path is cleaned as text, but link/.. is the parent of the link's target. So where a
 * word with ".." is seen to have given the path, it is handed on as it was spelled. */
static const Value *as_spelled(Reader *reader, const Value *target, Str word)
{
    Str path;
    if (!str_contains(word, S("..")) || !value_is_known(target, &path))
        return target;
    VALUE_EACH (folder, reader->folder) {
        Str spelled = path_join(reader->arena, folder->text, word);
        if (str_eq(path_clean(reader->arena, spelled), path))
            return value_text(reader->arena, spelled, NULL);
    }
    return target;
}

static void read_word(Reader *reader, const Effect *effect)
{
    bool is_folder = effect->reach == REACH_FOLDER;
    if (is_folder)
        reader->folder = effect->target;
    Str word = {0};
    value_is_known(effect->source, &word);
    /* The cd that led to an unknown folder has been reported, so its commands need not be. */
    bool is_cwd = is_folder && str_is(effect->written, ".");
    if (!is_cwd && is_unknown(reader->arena, effect->source, effect->unmatched))
        add_each(reader, REACHES_UNKNOWN, effect->written, effect->target);
    else if (is_folder)
        add_each(reader, REACHES_FOLDER, effect->written, effect->target);
    else
        add_each(reader, REACHES_WORD, effect->written, as_spelled(reader, effect->target, word));
}

/* With several known places to go, as after `cd a && make && cd ..`, the grammar alone cannot say
 * that any one of them is written. */
static void read_redirection(Reader *reader, const Effect *effect)
{
    const Value *target = as_spelled(reader, effect->target, effect->written);
    size_t known = 0;
    VALUE_EACH (path, target)
        known += !is_unknown(reader->arena, path, effect->unmatched);
    ReachHow if_known = known == 1 ? REACHES_WRITTEN : REACHES_WORD;
    VALUE_EACH (path, target) {
        bool unknown = is_unknown(reader->arena, path, effect->unmatched);
        add_each(reader, unknown ? REACHES_UNKNOWN : if_known, effect->written, path);
    }
}

/* The PATH of --option=PATH, of=PATH or -oPATH. */
static Str attached_value(Str word)
{
    size_t equals = str_find_byte(word, '=');
    if (equals != NOT_FOUND && !str_contains(str_slice(word, 0, equals), S(" ")))
        return str_skip(word, equals + 1);
    bool is_short_option = str_at(word, 0) == '-' && is_alnum(str_at(word, 1));
    return is_short_option && str_contains(word, S("/")) ? str_skip(word, 2) : S("");
}

static void add_named(Reader *reader, Str folder, Str name)
{
    add(reader, REACHES_WORD, S(""), known_part(path_join(reader->arena, folder, name)));
}

/* Any known text that code gives a call first may be a path: os.remove('PATH'). */
static void read_call(Reader *reader, const Effect *call)
{
    Str folder = reader->host->cwd, name;
    value_is_known(call->target, &folder);
    VALUE_EACH (item, call->argv.len ? call->argv.items[0] : NULL)
        if (value_is_known(item, &name) && name.len < PATH_MAX)
            add_named(reader, folder, name);
}

static void read_attached(Reader *reader, Str folder, Str word)
{
    Str value = attached_value(word);
    if (str_strip_prefix(&value, S("~/")))
        folder = reader->host->home;
    if (value.len)
        add_named(reader, folder, value);
}

/* What a word's own REACH cannot show: a path that is attached to an option, or that is taken
 * from an earlier -C. */
static void read_arguments(Reader *reader, ValueList argv, Str folder)
{
    bool moved = false;
    Str option = {0};
    for (size_t i = 1; i < argv.len; i++) {
        VALUE_EACH (item, argv.items[i]) {
            Str word = item->kind == VALUE_TEXT ? item->text : S("");
            read_attached(reader, folder, word);
            if (moved)
                add_named(reader, folder, word);
        }
        Str word = {0};
        bool is_folder = value_is_known(argv.items[i], &word) && str_is(option, "-C");
        if (is_folder && folder.len + word.len < PATH_MAX) {
            folder = path_join(reader->arena, folder, word);
            moved = true;
        }
        option = word;
    }
}

/* The paths that no one word spells: those within words, and those that inline code changes. */
static void read_the_rest(Reader *reader, const Effect *effect)
{
    if (effect->kind == EFFECT_COMMAND) {
        VALUE_EACH (folder, effect->target)
            if (folder->kind == VALUE_TEXT)
                read_arguments(reader, effect->argv, folder->text);
    } else if (effect->kind == EFFECT_CALL) {
        read_call(reader, effect);
    } else if (effect->kind != EFFECT_REACH && !effect->redirection) {
        add_each(reader, REACHES_WORD, S(""), effect->target);
        if (effect->kind == EFFECT_MOVE || effect->kind == EFFECT_LINK)
            add_each(reader, REACHES_WORD, S(""), effect->source);
    }
}

ReachList reach_of(Arena *arena, const Host *host, const Reading *reading)
{
    Reader reader = {arena, host, .folder = value_text(arena, host->cwd, NULL)};
    add(&reader, REACHES_FOLDER, S("."), host->cwd);
    for (size_t i = 0; i < reading->effects.len; i++) {
        const Effect *effect = &reading->effects.items[i];
        if (!effect->remote && effect->kind == EFFECT_REACH)
            read_word(&reader, effect);
        else if (!effect->remote && effect->redirection)
            read_redirection(&reader, effect);
    }
    for (size_t i = 0; i < reading->effects.len; i++)
        if (!reading->effects.items[i].remote)
            read_the_rest(&reader, &reading->effects.items[i]);
    return reader.reaches;
}
