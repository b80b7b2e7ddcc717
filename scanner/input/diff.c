#include "scanner/input/diff.h"

#include <stdlib.h>

#include "scanner/base/limits.h"
#include "scanner/base/text.h"
#include "scanner/input/archive.h"
#include "scanner/input/bundle.h"
#include "scanner/input/held.h"
#include "scanner/input/sift.h"
#include "scanner/rule/analyse.h"
#include "scanner/rule/unread.h"

enum { BLOBS_AT_ONCE = 256 };

/* The index, or a commit. Where blobs come from the git program, a process for each would be slow,
 * so they are read in batches, and the latest are kept. */
typedef struct {
    Snapshot snapshot;
    Scan *scan;
    Repository *repository;
    Str commit;
    GitFiles changed; /* sorted */

    pthread_mutex_t lock; /* over the rest */
    Arena arena;
    StrList selected;
    bool listed;
    GitFiles all; /* sorted, once listed */
    Error error;  /* of a listing or a read that the engine asked for, and may have passed over */
    size_t misses;
    Bundle kept;
} Version;

static void keep_text(Version *version, Str path, Str text)
{
    pthread_mutex_lock(&version->lock);
    if (version->kept.bytes > LIMIT_FILE)
        bundle_release(&version->kept);
    if (text.len <= LIMIT_FILE)
        bundle_add(&version->kept, path, text, false);
    pthread_mutex_unlock(&version->lock);
}

/* A file that is no source: an archive, or what may itself be a store. */
static void scan_other(Scan *scan, Str path, Str bytes)
{
    Arena arena = {0};
    Results results = {0};
    if (archive_named(path))
        archive_scan(&arena, scan, path, (ArchiveInput){bytes, -1}, 1, &results);
    else if (unread_is_code(path, bytes))
        results = analyse_file(&arena, scan->catalog, path, bytes);
    else
        held_in_text(&arena, scan, path, bytes, &results);
    scan_add(scan, &results);
    arena_release(&arena);
}

static void visit_changed(void *context, const GitFile *file, Str text, const char *failure)
{
    Version *version = context;
    Scan *scan = version->scan;
    if (failure) {
        scan_notice(scan, NOTICE_ERROR, file->path, failure);
    } else if (archive_named(file->path) || text_is_utf16(text) ||
               language_of_file(file->path, text) == LANGUAGE_NONE) {
        scan_other(scan, file->path, text);
    } else {
        scan_count(scan, file->path);
        keep_text(version, file->path, text);
        pthread_mutex_lock(&version->lock);
        VEC_PUSH(&version->arena, &version->selected, file->path);
        pthread_mutex_unlock(&version->lock);
    }
}

static void read_changed(void *context, size_t first, size_t end)
{
    Version *version = context;
    GitFiles piece = {version->changed.items + first, end - first, 0};
    repository_read(version->repository, piece, visit_changed, version);
}

static GitFiles all_files(Version *version)
{
    pthread_mutex_lock(&version->lock);
    if (!version->listed)
        repository_files(version->repository, &version->arena, version->commit, &version->all,
                         &version->error);
    version->listed = true;
    pthread_mutex_unlock(&version->lock);
    return version->all;
}

static bool is_readable(const Scan *scan, const GitFile *file)
{
    return file->kind == GIT_FILE_REGULAR && !patterns_drop(&scan->excludes, file->path, false);
}

static StrList list_version(Snapshot *snapshot, Arena *arena)
{
    Version *version = (Version *)snapshot;
    GitFiles files = all_files(version);
    StrList paths = {NEW_ARRAY(arena, Str, files.len), 0, files.len};
    for (size_t i = 0; i < files.len; i++)
        if (is_readable(version->scan, &files.items[i]))
            paths.items[paths.len++] = files.items[i].path;
    return paths;
}

static int compare_paths(const void *a, const void *b)
{
    return str_compare(((const GitFile *)a)->path, ((const GitFile *)b)->path);
}

/* The files from `path` on; none if it is not among them. */
static GitFiles starting_at(GitFiles files, Str path)
{
    GitFile sought = {.path = path};
    GitFile *found =
        files.len ? bsearch(&sought, files.items, files.len, sizeof sought, compare_paths) : NULL;
    return (GitFiles){found, found ? files.len - (size_t)(found - files.items) : 0, 0};
}

/* The engine reads either a few files, or all those of one language in order. So the more it has
 * read, the more of the next ones are fetched along with the one that it asks for. */
static GitFiles batch_from(Version *version, Arena *arena, GitFiles files, size_t misses)
{
    size_t most = repository_prefers_batches(version->repository) ? misses / 2 : 0;
    most = most < BLOBS_AT_ONCE ? most : BLOBS_AT_ONCE;
    if (most == 0)
        return (GitFiles){files.items, 1, 0};
    Language language = language_of_name(files.items[0].path);
    GitFiles batch = {0};
    for (size_t i = 0; i < files.len && i <= most * LANGUAGE_COUNT && batch.len <= most; i++)
        if (is_readable(version->scan, &files.items[i]) &&
            language_of_name(files.items[i].path) == language)
            VEC_PUSH(arena, &batch, files.items[i]);
    return batch;
}

typedef struct {
    Version *version;
    Arena *arena;
    Str path;
    Str *text;
    Error *error;
    bool ok;
} BlobRead;

static void visit_read(void *context, const GitFile *file, Str text, const char *failure)
{
    BlobRead *read = context;
    if (!str_eq(file->path, read->path)) {
        if (!failure)
            keep_text(read->version, file->path, text);
    } else if (failure) {
        fail(read->error, "%s", failure);
        pthread_mutex_lock(&read->version->lock);
        fail(&read->version->error, "%.*s: %s", STR_ARG(file->path), failure);
        pthread_mutex_unlock(&read->version->lock);
    } else {
        read->ok = text.len <= LIMIT_FILE ||
                   sift_text(read->version->scan, file->path, &text, read->error) != SIFT_FAILED;
        *read->text = str_copy(read->arena, text.len <= LIMIT_FILE ? text : S(""));
    }
}

static bool read_version(Snapshot *snapshot, Arena *arena, Str path, Str *text, Error *error)
{
    Version *version = (Version *)snapshot;
    pthread_mutex_lock(&version->lock);
    const Str *kept = map_get(&version->kept.texts, path);
    if (kept)
        *text = str_copy(arena, *kept);
    size_t misses = version->misses += !kept;
    pthread_mutex_unlock(&version->lock);
    if (kept)
        return true;

    GitFiles files = starting_at(version->changed, path);
    if (files.len == 0)
        files = starting_at(all_files(version), path);
    if (files.len == 0 || !is_readable(version->scan, files.items))
        return fail(error, "no such file");
    BlobRead read = {version, arena, path, text, error, false};
    repository_read(version->repository, batch_from(version, arena, files, misses), visit_read,
                    &read);
    return read.ok;
}

static void select_changed(Version *version, GitFiles changes)
{
    Scan *scan = version->scan;
    for (size_t i = 0; i < changes.len; i++) {
        const GitFile *file = &changes.items[i];
        bool is_for_another_shard = archive_named(file->path) && !scan_shard_has(scan, file->path);
        if (!scan_selects(scan, file->path) || is_for_another_shard)
            continue;
        scan_cover(scan, file->path);
        if (file->kind == GIT_FILE_UNMERGED)
            scan_notice(scan, NOTICE_ERROR, file->path,
                        "has a conflict; resolve it and git add it");
        else if (file->kind == GIT_FILE_REGULAR)
            VEC_PUSH(&version->arena, &version->changed, *file);
    }
    if (version->changed.len)
        qsort(version->changed.items, version->changed.len, sizeof(GitFile), compare_paths);
}

bool diff_scan(Scan *scan, const Change *change, Error *error)
{
    Version version = {.snapshot = {list_version, read_version},
                       .scan = scan,
                       .repository = change->repository,
                       .commit = change->to,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    select_changed(&version, change->files);
    scan_in_pieces(scan->options.jobs, version.changed.len, BLOBS_AT_ONCE, read_changed, &version);
    str_list_sort(&version.selected);
    ProjectPlan plan = scan_plan(scan, &version.snapshot, EXTENT_CHANGED, version.selected);
    project_analyse(scan->arena, &plan, &scan->results);
    bundle_release(&version.kept);
    arena_release(&version.arena);
    return !version.error.text[0] || fail(error, "%s", version.error.text);
}
