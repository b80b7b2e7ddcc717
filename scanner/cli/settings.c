#include "scanner/cli/settings.h"

#include <errno.h>

#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/input/stores.h"

typedef struct {
    Arena *arena;
    const Request *request;
    const Target *target;
    const Change *change;
    Settings *settings;
} Loader;

/* One of the project's JSON files. */
typedef struct {
    const char *place;
    Json *json; /* NULL if there is no such file */
} Document;

/* `path` is from the root. */
static bool read_document(const Loader *loader, Str path, Document *document, Error *error)
{
    Arena *arena = loader->arena;
    document->place = path_join(arena, loader->target->root, path).ptr;
    bool on_disk = file_exists(document->place) || errno != ENOENT;
    bool git_has_a_say = loader->change && (loader->request->mode == MODE_STAGED || !on_disk);
    Str in_git = {0};
    if (git_has_a_say && !change_read(arena, loader->change, path, &in_git, error))
        return false;
    document->json = on_disk ? json_read_file(arena, document->place, error) : NULL;
    if (!in_git.ptr)
        return document->json || !on_disk;

    const Json *edited = document->json;
    document->place = str_format(arena, "%s (as git has it)", document->place).ptr;
    document->json = json_parse(arena, in_git, document->place, error);
    if (on_disk && !json_equal(edited, document->json))
        VEC_PUSH(arena, &loader->settings->unstaged, path);
    return document->json != NULL;
}

static bool read_excludes(const Loader *loader, Document file, Error *error)
{
    StrList excludes;
    if (!json_strings(loader->arena, json_get(file.json, "exclude"), &excludes))
        return fail(error, "%s: \"exclude\" must be a list of strings", file.place);
    Settings *settings = loader->settings;
    for (size_t i = 0; i < excludes.len; i++)
        patterns_add(loader->arena,
                     loader->request->audit ? &settings->waived : &settings->excludes,
                     excludes.items[i]);
    return true;
}

static bool read_baseline(const Loader *loader, Document file, Error *error)
{
    Arena *arena = loader->arena;
    const Json *name = json_get(file.json, "baseline");
    if (!name)
        return true;
    Str root = loader->target->root;
    Str path = path_clean(arena, path_join(arena, root, json_string(name)));
    if (!path_within(path, root, &path) || path.len == 0)
        return fail(error, "%s: \"baseline\" must name a file in the project", file.place);
    if (loader->request->baseline || loader->request->write_baseline)
        return true;

    Document baseline;
    if (!read_document(loader, path, &baseline, error))
        return false;
    if (!baseline.json)
        return fail(error, "%s: its baseline %.*s is missing; --write-baseline makes one",
                    file.place, STR_ARG(path));
    if (!baseline_from_json(arena, baseline.json, baseline.place, &loader->settings->baseline,
                            error))
        return false;
    loader->settings->baseline.name = path;
    return true;
}

/* Without its other keys, the file is a file of stores. */
static bool read_stores(const Loader *loader, Document file, Error *error)
{
    json_remove(file.json, json_get(file.json, "exclude"));
    json_remove(file.json, json_get(file.json, "baseline"));
    return catalog_add(loader->arena, loader->settings->catalog, file.json, file.place, error);
}

static bool read_settings(const Loader *loader, Error *error)
{
    Document file;
    if (!read_document(loader, S(SETTINGS_FILE), &file, error))
        return false;
    if (!file.json)
        return true;
    const char *unknown = json_unknown_key(file.json, "version stores exclude baseline");
    if (unknown)
        return fail(error, "%s: unknown key \"%s\"; it may have stores, exclude and baseline",
                    file.place, unknown);
    return read_excludes(loader, file, error) && read_baseline(loader, file, error) &&
           read_stores(loader, file, error);
}

/* A pattern with a slash in it is meant from the root, or from where the user stands. */
static void add_typed_exclude(Arena *arena, const Target *target, Str glob, Patterns *excludes)
{
    patterns_add(arena, excludes, glob);
    Pattern added = excludes->items[excludes->len - 1];
    str_strip_prefix(&glob, S("!"));
    Str place = path_clean(arena, path_join(arena, target->working_folder, glob));
    if (added.anchored && path_within(place, target->root, &place))
        patterns_add(arena, excludes,
                     str_format(arena, "%s/%.*s%s", added.negated ? "!" : "", STR_ARG(place),
                                added.folders_only ? "/" : ""));
}

bool settings_load(Arena *arena, const Request *request, const Target *target, const Change *change,
                   Settings *settings, Error *error)
{
    *settings = (Settings){.catalog = stores_load(arena, request->stores, error)};
    Loader loader = {arena, request, target, change, settings};
    if (!settings->catalog || !read_settings(&loader, error))
        return false;
    for (size_t i = 0; i < request->excludes.len; i++)
        add_typed_exclude(arena, target, request->excludes.items[i], &settings->excludes);
    return true;
}
