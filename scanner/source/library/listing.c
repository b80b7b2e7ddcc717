/* The calls that list folders. */
#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/source/library/library.h"

static WorldEntries entries_of(Interp *in, const Value *folder)
{
    const Value *known = world_follow(in->machine, path_at(in, folder));
    return known ? world_list(in->machine, known) : (WorldEntries){0};
}

/* A real folder holds more than we know of. */
static const Value *listing(Interp *in, const Operands *op, ValueList items, const Value *other)
{
    VEC_PUSH(in->arena, &items, other);
    const Value *callback = callback_of(op->call);
    for (size_t i = 0; callback && i < items.len; i++)
        call_back(in, op->call->scope, callback, items.items[i],
                  has_trait(op, CALL_ENTRIES)
                      ? value_map(in->arena, as_text(in, items.items[i]), name_of)
                      : NULL);
    return value_list(in->arena, items);
}

static const Value *something_in(Interp *in, const Value *folder)
{
    return value_join_path(in->machine, as_text(in, folder), value_unknown());
}

/* Whether one of the call's options, however it is passed, has this word in its name. */
static bool has_option(const Invocation *call, Str word)
{
    const Argument *last =
        call->arguments.len > 1 ? &call->arguments.items[call->arguments.len - 1] : NULL;
    return last && last->node &&
           (name_has_word(last->label, word) ||
            name_has_word(place_text(place_of(call->scope, last->node)), word));
}

static bool glob_sees_dots(const Operands *op)
{
    return has_trait(op, CALL_HIDDEN) || has_option(op->call, S("dot")) ||
           has_option(op->call, S("dotmatch")) || has_option(op->call, S("hidden"));
}

const Value *do_list(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    bool names_only = op->rule->does == DOES_LIST_NAMES;
    WorldEntries entries = entries_of(in, op->from);
    ValueList items = {0};
    for (size_t i = 0; i < entries.len; i++) {
        if (str_at(path_base(entries.items[i].path->text), 0) == '.' &&
            has_option(op->call, S("skips")))
            continue;
        const Value *path = value_through(in->arena, entries.items[i].path, in->place, NULL);
        VEC_PUSH(in->arena, &items, names_only ? value_map(in->arena, path, name_of) : path);
    }
    return listing(in, op, items, names_only ? value_unknown() : something_in(in, op->from));
}

/* Every path; or, as os.walk gives them, a (folder, folders, files) for each folder. */
static void walk(Interp *in, const Value *folder, bool by_level, int depth, ValueList *items)
{
    WorldEntries entries = depth < LIMIT_WALK_DEPTH ? entries_of(in, folder) : (WorldEntries){0};
    ValueList files = {0};
    for (size_t i = 0; i < entries.len; i++) {
        const Value *path = entries.items[i].path;
        if (entries.items[i].is_folder)
            walk(in, path, by_level, depth + 1, items);
        else
            VEC_PUSH(in->arena, by_level ? &files : items,
                     by_level ? value_map(in->arena, path, name_of) : path);
    }
    if (files.len) {
        const Value *level = pair_of(in, path_at(in, folder), value_unknown());
        VEC_PUSH(in->arena, level->list, value_list(in->arena, files));
        VEC_PUSH(in->arena, items, level);
    }
}

const Value *do_walk(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    ValueList items = {0};
    bool by_level = op->rule->does == DOES_WALK_LEVELS;
    walk(in, value_through(in->arena, as_text(in, op->from), in->place, NULL), by_level, 0, &items);
    return listing(in, op, items, by_level ? value_unknown() : something_in(in, op->from));
}

const Value *do_glob(Interp *in, const Operands *op)
{
    if (!op->with)
        return NULL;
    const Value *patterns =
        as_text(in, op->with->kind == VALUE_LIST ? any_item(in, op->with) : op->with);
    if (op->rule->does == DOES_GLOB_TREE)
        patterns = concat(in, value_text(in->arena, S("**/"), NULL), patterns);
    if (op->from)
        patterns = value_join_path(in->machine, as_text(in, op->from), patterns);
    unsigned flags = glob_sees_dots(op) ? 0 : GLOB_HIDE_DOTS;
    ValueList items = {0};
    VALUE_EACH (pattern, patterns) {
        ValueList matches = pattern->trace || in->machine->host || (in->cwd && in->cwd->trace)
                                ? world_glob(in->machine, in->cwd, pattern, flags)
                                : (ValueList){0};
        for (size_t i = 0; i < matches.len; i++)
            VEC_PUSH(in->arena, &items, matches.items[i]);
    }
    return listing(in, op, items, value_unknown());
}
