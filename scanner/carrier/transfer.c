#include "scanner/carrier/transfer.h"

#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/world.h"

typedef struct {
    Filter filter;
    StrList patterns;
} Exclusions;

/* A pattern leaves a file out if it matches any run of whole components of its path. */
static bool excludes(Str pattern, Str path)
{
    for (Str component; path.len; str_next(&path, '/', &component))
        for (size_t end = 1; end <= path.len; end++)
            if ((end == path.len || path.ptr[end] == '/') &&
                glob_match(pattern, str_slice(path, 0, end), GLOB_PATH))
                return true;
    return false;
}

static bool keeps(const Filter *filter, Str root, Str path)
{
    (void)root;
    const StrList *patterns = &((const Exclusions *)filter)->patterns;
    for (size_t i = 0; i < patterns->len && path.len <= LIMIT_SHELL_EDITED; i++)
        if (excludes(patterns->items[i], path))
            return false;
    return true;
}

static void copy_one(Machine *machine, const Transfer *transfer, const Value *source)
{
    Exclusions exclusions = {{keeps}, transfer->excluded};
    if (!machine_spend(machine, 1 + transfer->excluded.len) ||
        !keeps(&exclusions.filter, source->text, source->text))
        return;
    /* Nothing here sees the disk, so a name with an extension is taken for a file. */
    bool is_file = path_extension(source->text).len > 0 && transfer->taken_from != FROM_ARCHIVE;
    const Value *target = transfer->target;
    if (target && is_file && transfer->into_folder)
        target = value_join_path(machine, target,
                                 builder_part(machine, source, path_base(source->text)));
    Effect effect = {
        .kind = EFFECT_COPY,
        .place = transfer->place,
        .verb = transfer->verb,
        .source = source,
        .target = target,
        .recursive = !is_file,
        .taken_from = transfer->taken_from,
        .filter = transfer->excluded.len ? &exclusions.filter : NULL,
    };
    machine_emit(machine, &effect);
}

/* auth.json* and auth.jso[n] are how a Dockerfile copies a file that may be missing. */
static Str without_optional_mark(Arena *arena, Str pattern)
{
    if (pattern.len > 3 && str_ends(pattern, S("]")) && pattern.ptr[pattern.len - 3] == '[')
        return str_concat(arena, str_slice(pattern, 0, pattern.len - 3),
                          str_slice(pattern, pattern.len - 2, pattern.len - 1));
    while (str_strip_suffix(&pattern, S("*")))
        continue;
    return path_clean(arena, pattern);
}

void transfer_copy(Machine *machine, const Transfer *transfer, const Value *source)
{
    VALUE_EACH (path, source) {
        Str name = without_optional_mark(machine->arena, path->text);
        if (!glob_has_wildcard(name, 0)) {
            const Value *plain = builder_part(machine, path, name);
            copy_one(machine, transfer, builder_spelled(machine, plain, transfer->place));
            continue;
        }
        ValueList matches = world_glob(machine, NULL, path, GLOB_PATH);
        for (size_t i = 0; i < matches.len; i++)
            copy_one(machine, transfer, matches.items[i]);
    }
}

void transfer_mount(Machine *machine, ValueList *mounts, const Value *source, const Value *target,
                    Tie tie, Place place)
{
    Effect effect = {
        .kind = EFFECT_LINK,
        .tie = tie,
        .place = place,
        .verb = S("mount"),
        .source = source,
        .target = target,
    };
    machine_emit(machine, &effect);
    VALUE_EACH (path, target)
        VEC_PUSH(machine->arena, mounts, path);
}

void transfer_unmount(Machine *machine, ValueList mounts)
{
    for (size_t i = 0; i < mounts.len; i++)
        world_unlink(machine, mounts.items[i]->text);
}
