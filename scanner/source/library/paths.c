/* The calls that build paths and take them apart. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/source/library/library.h"

enum { STEPS_PER_JOIN = 4 };

const Value *do_home(Interp *in, const Operands *op)
{
    const Value *home = machine_home(in->machine);
    Str folder = op->rule->folder;
    return folder.len ? value_join_path(in->machine, home, value_text(in->arena, folder, NULL))
                      : home;
}

const Value *do_variable(Interp *in, const Operands *op)
{
    return op->from ? value_either(in->machine, environment_variable(in, op->from),
                                   without_nil(in, op->with))
                    : NULL;
}

/* A leading ~, and $NAME and ${NAME}. */
static const Value *expand(Interp *in, const Value *path)
{
    Str rest = path->text;
    const Value *text = value_empty();
    if (str_is(rest, "~") || str_starts(rest, S("~/"))) {
        text = machine_home(in->machine);
        rest = str_skip(rest, 1);
    }
    for (Str literal; str_next(&rest, '$', &literal);) {
        text = concat(in, text, value_text(in->arena, literal, NULL));
        size_t braced = str_at(rest, 0) == '{';
        size_t end = braced;
        while (is_word(str_at(rest, end)))
            end++;
        if (end > braced)
            text = concat(in, text,
                          machine_variable(in->machine, str_slice(rest, braced, end), in->place));
        rest = str_skip(rest, end + braced);
    }
    return value_traced(in->arena, text, path->trace);
}

const Value *do_expand(Interp *in, const Operands *op)
{
    const Value *expanded = NULL;
    VALUE_EACH (path, op->from ? as_text(in, op->from) : NULL)
        expanded = value_either(in->machine, expanded, expand(in, path));
    return expanded && op->with ? value_join_path(in->machine, as_text(in, op->with), expanded)
                                : expanded;
}

const Value *do_chdir(Interp *in, const Operands *op)
{
    const Value *outer = in->cwd;
    if (op->from)
        in->cwd = value_through(in->arena, path_at(in, op->from), in->place, NULL);
    if (!callback_of(op->call))
        return value_unknown();
    const Value *result = call_back(in, op->call->scope, callback_of(op->call), NULL, NULL);
    in->cwd = outer;
    return result;
}

static Str without_root(Arena *arena, Str path)
{
    (void)arena;
    str_strip_prefix(&path, S("/"));
    return path;
}

const Value *do_join(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    bool restarts = has_trait(op, CALL_RESTARTS);
    if (op->rule->with.position || op->rule->with.labels.len)
        return op->from && op->with
                   ? value_join_path(in->machine, as_text(in, op->from), as_text(in, op->with))
                   : NULL;
    const Value *path = op->from ? as_text(in, op->from) : NULL;
    for (size_t i = 0; i < call->arguments.len; i++) {
        if (i && call->arguments.items[i].label.len) /* an option, such as isDirectory: */
            continue;
        const Value *part = as_text(in, call->arguments.items[i].value);
        machine_spend(in->machine,
                      part->kind == VALUE_CHOICE ? STEPS_PER_JOIN * part->choice.len : 1);
        path = path ? value_join_path(in->machine, path,
                                      restarts ? part : value_map(in->arena, part, without_root))
                    : part;
    }
    return path;
}

static Str parent_of(Arena *arena, Str path)
{
    Hole hole;
    Str last = path_base(path);
    return hole_is_whole(last, &hole) && last.len == path.len ? value_unknown()->text
                                                              : path_dir(path_clean(arena, path));
}

const Value *do_parent(Interp *in, const Operands *op)
{
    return op->from ? value_map(in->arena, as_text(in, op->from), parent_of) : NULL;
}

Str name_of(Arena *arena, Str path)
{
    (void)arena;
    return world_holds_bytes(path) ? value_unknown()->text : path_base(path);
}

const Value *do_name(Interp *in, const Operands *op)
{
    if (object_of(op->from, OBJECT_WRITER))
        return as_text(in, op->from);
    return op->from ? value_map(in->arena, as_text(in, op->from), name_of) : NULL;
}

const Value *do_sibling(Interp *in, const Operands *op)
{
    return op->with ? value_join_path(in->machine, do_parent(in, op), as_text(in, op->with)) : NULL;
}

const Value *do_relative(Interp *in, const Operands *op)
{
    const Value *found = NULL;
    VALUE_EACH (path, path_at(in, op->from)) {
        VALUE_EACH (base, path_at(in, op->with)) {
            Str relative;
            if (path_within(path->text, base->text, &relative))
                found =
                    value_either(in->machine, found, value_text(in->arena, relative, path->trace));
        }
    }
    return found ? found : value_unknown();
}

const Value *do_ancestors(Interp *in, const Operands *op)
{
    ValueList ancestors = {0};
    for (const Value *path = op->from; path && ancestors.len < LIMIT_ANCESTORS;) {
        path = value_map(in->arena, as_text(in, path), parent_of);
        VEC_PUSH(in->arena, &ancestors, path);
    }
    return op->from && op->from->trace ? value_list(in->arena, ancestors) : NULL;
}

const Value *do_separator(Interp *in, const Operands *op)
{
    (void)op;
    return value_text(in->arena, S("/"), NULL);
}

static Str bare_extension(Arena *arena, Str path)
{
    (void)arena;
    Str extension = path_extension(path);
    return hole_in(extension.len ? extension : path_base(path)) ? value_unknown()->text : extension;
}

static Str dotted_extension(Arena *arena, Str path)
{
    Str extension = bare_extension(arena, path);
    return extension.len && !hole_in(extension) ? str_concat(arena, S("."), extension) : extension;
}

static Str without_extension(Arena *arena, Str path)
{
    (void)arena;
    size_t length = path_extension(path).len;
    return str_slice(path, 0, path.len - (length ? length + 1 : 0));
}

const Value *do_extension(Interp *in, const Operands *op)
{
    return op->from ? value_map(in->arena, as_text(in, op->from),
                                has_trait(op, CALL_BARE) ? bare_extension : dotted_extension)
                    : NULL;
}

const Value *do_stem(Interp *in, const Operands *op)
{
    return op->from ? value_map(in->arena, do_name(in, op), without_extension) : NULL;
}

const Value *do_split_extension(Interp *in, const Operands *op)
{
    return op->from ? pair_of(in, value_map(in->arena, as_text(in, op->from), without_extension),
                              do_extension(in, op))
                    : NULL;
}

const Value *do_with_extension(Interp *in, const Operands *op)
{
    if (!op->from || !op->with)
        return NULL;
    const Value *path = as_text(in, op->from);
    if (!has_trait(op, CALL_ADDS))
        path = value_map(in->arena, path, without_extension);
    if (has_trait(op, CALL_BARE))
        path = concat(in, path, value_text(in->arena, S("."), NULL));
    return concat(in, path, op->with);
}
