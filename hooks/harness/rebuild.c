/* Changes are first gathered into a history for each file, which a move carries along. Only then
 * is it clear which files end up as source, and so which need to be opened at all. */
#include "hooks/harness/rebuild.h"

#include <errno.h>
#include <sys/stat.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/model/locate.h"

typedef struct {
    Str origin;
    VEC(const Edit *) edits;
} History;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Map histories; /* by path */
    size_t paths_listed, bytes_rebuilt;
    Error *error;
} Rebuilding;

static bool is_named_as_source(Str path)
{
    return language_of_name(path) != LANGUAGE_NONE;
}

bool rebuild_is_source(Str path, Str text)
{
    return language_of_file(path, text) != LANGUAGE_NONE;
}

static bool may_be_source(Str path)
{
    return is_named_as_source(path) || language_may_have_shebang(path);
}

/* The type bits of the path itself, which may be a link's; 0 if there is nothing there. */
static mode_t type_of(Arena *arena, Str path)
{
    struct stat status;
    return lstat(str_c(arena, path), &status) == 0 ? status.st_mode : 0;
}

/* A write to notes.txt that is a link to a.py leaves Python. */
static Str telling_path(Arena *arena, Str path)
{
    if (is_named_as_source(path) || !S_ISLNK(type_of(arena, path)))
        return path;
    Str real = file_real_path(arena, str_c(arena, path));
    return real.len && may_be_source(real) ? real : path;
}

static bool is_store(Arena *arena, const Catalog *catalog, Str path)
{
    LocationList found = locate_stores(arena, catalog, path);
    for (size_t i = 0; i < found.len; i++)
        if (found.items[i].rest.len == 0)
            return true;
    return false;
}

bool rebuild_read(Arena *arena, const Catalog *catalog, Str path, Str *text, Error *error)
{
    const char *name = str_c(arena, path);
    if (!is_store(arena, catalog, path) && !is_store(arena, catalog, file_real_path(arena, name)))
        return file_read(arena, name, LIMIT_FILE, text, error);
    fail(error, "%s is a credential store, which tama never opens", name);
    errno = EPERM;
    return false;
}

static History *history_of(Rebuilding *r, Str path)
{
    path = telling_path(r->arena, path);
    History *history = map_get(&r->histories, path);
    if (!history) {
        history = NEW(r->arena, History);
        history->origin = path;
        map_put(r->arena, &r->histories, path, history);
    }
    return history;
}

static void record(Rebuilding *r, Str path, Str moved_from, const Edit *edit)
{
    History *history = history_of(r, path);
    if (moved_from.len) {
        History *source = history_of(r, moved_from);
        *history = *source;
        source->edits.items = NULL;
        source->edits.len = source->edits.cap = 0;
    }
    if (edit->kind == EDIT_WRITE || edit->kind == EDIT_DELETE)
        history->edits.len = 0;
    VEC_PUSH(r->arena, &history->edits, edit);
}

/* A structural edit of a folder may touch any source file that a search there would find. */
static bool record_folder(Rebuilding *r, Str folder, const Edit *edit)
{
    StrList names = file_list(r->arena, str_c(r->arena, folder));
    r->paths_listed += names.len;
    if (r->paths_listed > LIMIT_PATHS_EDITED)
        return fail(r->error, "the edit covers more than %zu paths; name fewer",
                    LIMIT_PATHS_EDITED);
    for (size_t i = 0; i < names.len; i++) {
        if (str_in(names.items[i], ".git node_modules"))
            continue;
        Str path = path_join(r->arena, folder, names.items[i]);
        mode_t type = type_of(r->arena, path);
        if (S_ISREG(type) && is_named_as_source(path))
            record(r, path, S(""), edit);
        else if (S_ISDIR(type) && !record_folder(r, path, edit))
            return false;
    }
    return true;
}

/* Each of a call's many replacements makes a new text, and only the last is wanted. */
static bool apply(Rebuilding *r, const Edit *edit, Draft *draft, Buf *kept)
{
    if (edit->kind != EDIT_REPLACE && edit->kind != EDIT_APPEND && edit->kind != EDIT_CHUNKS)
        return edit_apply(r->arena, edit, draft, r->error);
    Arena scratch = {0};
    draft->text = str_copy(&scratch, draft->text);
    bool applies = edit_apply(&scratch, edit, draft, r->error);
    kept->len = 0;
    buf_add(kept, draft->text);
    draft->text = buf_str(kept);
    arena_release(&scratch);
    return applies;
}

static bool replay(Rebuilding *r, const History *history, Draft *draft, StrList *sources)
{
    EditKind first = history->edits.len ? history->edits.items[0]->kind : EDIT_DELETE;
    if (first != EDIT_WRITE && first != EDIT_DELETE) {
        draft->exists = rebuild_read(r->arena, r->catalog, history->origin, &draft->text, r->error);
        if (!draft->exists && errno != ENOENT)
            return false;
    }
    /* Source is never decoded, but without its NULs UTF-16 still shows the names in it. */
    bool is_utf16 = text_is_utf16(draft->text);
    if (is_utf16) {
        draft->text = str_replace(r->arena, str_skip(draft->text, 2), (Str){"", 1}, S(""));
        draft->doubt = "the file is UTF-16, which tama does not decode";
    }
    VEC_PUSH(r->arena, sources, draft->text);
    Buf kept = {.arena = r->arena};
    for (size_t i = 0; i < history->edits.len; i++) {
        const Edit *edit = history->edits.items[i];
        VEC_PUSH(r->arena, sources, edit->text);
        r->bytes_rebuilt += draft->text.len;
        if (r->bytes_rebuilt > LIMIT_REBUILT)
            return fail(r->error, "the edits would rewrite more than %zu MiB; make fewer at once",
                        LIMIT_REBUILT / MIB);
        if (!apply(r, edit, draft, &kept) && !is_utf16)
            return false;
    }
    return true;
}

static bool rebuild_file(Rebuilding *r, Str path, const History *history, RebuiltList *files)
{
    Draft draft = {0};
    Rebuilt file = {path, .origin = history->origin};
    bool rebuilt = replay(r, history, &draft, &file.sources);
    if (!rebuild_is_source(path, draft.text))
        return true;
    if (!rebuilt)
        return fail(r->error, "cannot rebuild %s: %s",
                    str_c(r->arena, hole_display(r->arena, path)), r->error->text);
    file.text = draft.text;
    file.doubt = draft.doubt;
    if (draft.exists)
        VEC_PUSH(r->arena, files, file);
    return true;
}

bool rebuild(Arena *arena, const Catalog *catalog, FileChanges changes, RebuiltList *files,
             Error *error)
{
    Rebuilding r = {arena, catalog, .error = error};
    for (size_t i = 0; i < changes.len; i++) {
        const FileChange *change = &changes.items[i];
        if (change->edit.kind != EDIT_OPAQUE || !file_is_folder(str_c(arena, change->path)))
            record(&r, change->path, change->moved_from, &change->edit);
        else if (!record_folder(&r, change->path, &change->edit))
            return false;
    }
    for (size_t i = 0; i < r.histories.entries.len; i++) {
        const MapEntry *entry = &r.histories.entries.items[i];
        if (may_be_source(entry->key) && !rebuild_file(&r, entry->key, entry->value, files))
            return false;
    }
    return true;
}
