#include "scanner/input/scan.h"

#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/input/unpack.h"
#include "scanner/rule/unread.h"

enum { FILES_PER_PROGRESS = 64 };

FileKind file_kind(Str name)
{
    if (archive_named(name))
        return KIND_ARCHIVE;
    if (language_of_name(name) != LANGUAGE_NONE)
        return KIND_SOURCE;
    if (unread_by_name(name))
        return KIND_UNREAD;
    return language_may_have_shebang(name) ? KIND_UNSURE : KIND_OTHER;
}

bool scan_opens(const Scan *scan, FileKind kind)
{
    return kind == KIND_ARCHIVE ? scan->options.archives : kind != KIND_OTHER;
}

bool scan_suspects(const Scan *scan, Str path, FileKind kind)
{
    return scan->recogniser && (kind == KIND_OTHER || kind == KIND_UNSURE) &&
           signin_suits_name(scan->recogniser, path_base(path));
}

static Str outermost(Str path)
{
    return str_slice(path, 0, str_find_byte(path, '!'));
}

bool scan_shard_has(const Scan *scan, Str path)
{
    const ScanOptions *options = &scan->options;
    return options->shard_count == 1 ||
           str_hash(outermost(path)) % options->shard_count == options->shard;
}

bool paths_hold(const Map *paths, Str path, Str *found)
{
    while (!map_get(paths, path)) {
        if (path.len == 0)
            return false;
        path = path_parent(path);
    }
    if (found)
        *found = path;
    return true;
}

bool scan_selects(Scan *scan, Str path)
{
    Str selected;
    if (!paths_hold(&scan->selection, path, &selected))
        return false;
    *(atomic_bool *)map_get(&scan->selection, selected) = true;
    FileKind kind = file_kind(path);
    if (!scan_opens(scan, kind) && !scan_suspects(scan, path, kind))
        return false;
    if (!patterns_drop(&scan->excludes, path, false))
        return true;
    pthread_mutex_lock(&scan->lock);
    if (scan_opens(scan, kind) && scan_shard_has(scan, path) &&
        !map_get(&scan->excluded_in_git, path))
        map_add(scan->arena, &scan->excluded_in_git, str_copy(scan->arena, path));
    pthread_mutex_unlock(&scan->lock);
    return false;
}

void scan_finish(Scan *scan)
{
    results_sort(&scan->results);
    for (size_t i = 0; i < scan->results.notices.len; i++) {
        const Notice *notice = &scan->results.notices.items[i];
        if (notice->kind == NOTICE_ERROR)
            scan->covered = (Map){0};
        else
            map_add(scan->arena, &scan->skipped, notice->file);
    }
}

bool scan_covers(const Scan *scan, Str path)
{
    Str file = outermost(path);
    if (map_get(&scan->skipped, path) || patterns_drop(&scan->excludes, path, false))
        return false;
    if (file.len < path.len && archive_named(file))
        return map_get(&scan->covered, file) != NULL;
    return paths_hold(&scan->covered, path, NULL);
}

ProjectPlan scan_plan(const Scan *scan, Snapshot *snapshot, Extent extent, StrList paths)
{
    return (ProjectPlan){.catalog = scan->catalog,
                         .names = scan->options.unfiltered ? NULL : scan->prefilter,
                         .snapshot = snapshot,
                         .extent = extent,
                         .paths = paths,
                         .jobs = scan->options.jobs};
}

void scan_count(Scan *scan, Str path)
{
    atomic_bool *counted = map_get(&scan->named, path);
    if ((counted && atomic_exchange(counted, true)) || !scan_shard_has(scan, path))
        return;
    size_t files = atomic_fetch_add_explicit(&scan->files, 1, memory_order_relaxed) + 1;
    if (files % FILES_PER_PROGRESS == 0 && scan->options.progress)
        scan->options.progress(files);
}

void scan_cover(Scan *scan, Str path)
{
    pthread_mutex_lock(&scan->lock);
    map_add(scan->arena, &scan->covered, str_copy(scan->arena, path));
    pthread_mutex_unlock(&scan->lock);
}

void scan_add(Scan *scan, const Results *results)
{
    pthread_mutex_lock(&scan->lock);
    results_add(scan->arena, &scan->results, results);
    pthread_mutex_unlock(&scan->lock);
}

void scan_notice(Scan *scan, NoticeKind kind, Str path, const char *cause)
{
    pthread_mutex_lock(&scan->lock);
    results_add_notice(scan->arena, &scan->results, kind, path, str_from(cause));
    pthread_mutex_unlock(&scan->lock);
}

void scan_pass_over(Scan *scan, Str path, const char *cause)
{
    if (scan->options.name_passed_over)
        scan_notice(scan, NOTICE_SKIPPED, path, cause);
}

typedef struct {
    atomic_size_t next;
    size_t count, piece;
    void (*work)(void *context, size_t first, size_t end);
    void *context;
} Pieces;

static void take_pieces(void *context, size_t worker)
{
    (void)worker;
    Pieces *pieces = context;
    for (size_t first; (first = atomic_fetch_add(&pieces->next, pieces->piece)) < pieces->count;) {
        size_t end = first + pieces->piece;
        pieces->work(pieces->context, first, end < pieces->count ? end : pieces->count);
    }
}

void scan_in_pieces(size_t jobs, size_t count, size_t piece,
                    void (*work)(void *context, size_t first, size_t end), void *context)
{
    Pieces pieces = {.count = count, .piece = piece, .work = work, .context = context};
    size_t needed = (count + piece - 1) / piece;
    parallel_run(needed < jobs ? needed : jobs, take_pieces, &pieces);
}
