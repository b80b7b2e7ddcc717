#include "scanner/input/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/input/archive.h"
#include "scanner/input/held.h"
#include "scanner/input/sift.h"
#include "scanner/input/walk.h"
#include "scanner/link/project.h"

/* What one thread gathers. */
typedef struct {
    Arena arena;
    Buf window;
    StrList paths, archives;
    char apart[CACHE_LINE];
} Gatherer;

typedef struct {
    Scan *scan;
    Gatherer *gatherers;
} Gathering;

typedef struct {
    Snapshot snapshot;
    Scan *scan;
    StrList folders;
    size_t levels;
    Str piped_path, piped_text; /* standard input, which stands in for the file that it names */
} Tree;

static Sifted sift_at(const Scan *scan, const WalkFile *file, int flags, Buf *window, Error *error)
{
    int fd = openat(file->folder, file->name, WALK_OPEN_FLAGS | flags);
    if (fd < 0) {
        fail(error, "%s", strerror(errno));
        return SIFT_FAILED;
    }
    Stream stream = stream_of_regular_file(fd);
    Sifted sifted = sift_passing(scan, file->path, file->kind, &stream, window, error);
    close(fd);
    return sifted;
}

/* Counts a file that was read, and reports one that could not be. */
static Sifted record(Scan *scan, Str path, Sifted sifted, const Error *error)
{
    if (sifted == SIFT_FAILED)
        scan_notice(scan, NOTICE_ERROR, path, error->text);
    else if (sift_counts(sifted))
        scan_count(scan, path);
    return sifted;
}

static void keep_path(Gatherer *own, StrList *list, Str path)
{
    VEC_PUSH(&own->arena, list, str_copy(&own->arena, path));
}

static bool is_live(const Scan *scan, const WalkFile *file)
{
    struct stat status;
    return live_may_be_at(&scan->live, file->path) &&
           fstatat(file->folder, file->name, &status, 0) == 0 &&
           live_store_of(&scan->live, &status);
}

static void gather_wanted(void *context, size_t worker, const WalkFile *file)
{
    Gathering *gathering = context;
    Gatherer *own = &gathering->gatherers[worker];
    if (file->kind == KIND_ARCHIVE) {
        keep_path(own, &own->archives, file->path);
        return;
    }
    if (file->kind != KIND_SOURCE && is_live(gathering->scan, file))
        return;
    bool is_settled = scan_suspects(gathering->scan, file->path, file->kind) &&
                      held_in_file(gathering->scan, file, &own->window);
    if (is_settled || !scan_opens(gathering->scan, file->kind))
        return;
    Error error;
    Sifted sifted = sift_at(gathering->scan, file, O_NOFOLLOW, &own->window, &error);
    if (sift_wants(record(gathering->scan, file->path, sifted, &error)))
        keep_path(own, &own->paths, file->path);
}

static void gather_all(void *context, size_t worker, const WalkFile *file)
{
    Gatherer *own = &((Gathering *)context)->gatherers[worker];
    if (file->kind != KIND_UNREAD)
        keep_path(own, &own->paths, file->path);
}

static void add_copies(Arena *arena, StrList *list, StrList more)
{
    for (size_t i = 0; i < more.len; i++)
        VEC_PUSH(arena, list, str_copy(arena, more.items[i]));
}

/* Walks, and gives the sorted paths that the visits kept; the archives go to *archives. */
static StrList gather(Arena *arena, Scan *scan, WalkPlan plan, StrList *archives)
{
    size_t jobs = scan->options.jobs;
    Gathering gathering = {scan, NEW_ARRAY(arena, Gatherer, jobs)};
    for (size_t i = 0; i < jobs; i++)
        gathering.gatherers[i].window.arena = &gathering.gatherers[i].arena;
    plan.context = &gathering;
    walk(scan, &plan);

    StrList paths = {0};
    for (size_t i = 0; i < jobs; i++) {
        add_copies(arena, &paths, gathering.gatherers[i].paths);
        add_copies(arena, archives, gathering.gatherers[i].archives);
        arena_release(&gathering.gatherers[i].arena);
    }
    str_list_sort(&paths);
    return paths;
}

/* This walk is on the side: what it cannot read has been reported already, or was not asked for. */
static StrList list_tree(Snapshot *snapshot, Arena *arena)
{
    const Tree *tree = (const Tree *)snapshot;
    Scan aside = {
        .options = {.jobs = tree->scan->options.jobs, .no_ignore = tree->scan->options.no_ignore},
        .root = tree->scan->root,
        .excludes = tree->scan->excludes,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .arena = arena};
    WalkPlan plan = {.folders = tree->folders, .levels = tree->levels, .visit = gather_all};
    return gather(arena, &aside, plan, &(StrList){0});
}

static bool read_text(const Scan *scan, Arena *arena, Str path, Str *text, Error *error)
{
    const char *place = path_join(arena, scan->root, path).ptr;
    if (file_read(arena, place, LIMIT_FILE, text, error))
        return true;
    if (errno != EFBIG)
        return fail(error, "%s", strerror(errno));

    /* Too large to parse, but that matters only if it names a store. */
    *text = S("");
    WalkFile file = {AT_FDCWD, place, path, KIND_UNSURE};
    Sifted sifted = sift_at(scan, &file, 0, &(Buf){.arena = arena}, error);
    return (sifted == SIFT_WANTED ? sift_too_large(error) : sifted) != SIFT_FAILED;
}

/* The engine passes over a file that it wanted only for its names, but those may make a copy. */
static bool read_tree(Snapshot *snapshot, Arena *arena, Str path, Str *text, Error *error)
{
    const Tree *tree = (const Tree *)snapshot;
    if (tree->piped_text.ptr && str_eq(path, tree->piped_path)) {
        *text = tree->piped_text;
        return true;
    }
    bool ok = read_text(tree->scan, arena, path, text, error);
    if (!ok)
        scan_notice(tree->scan, NOTICE_ERROR, path, error->text);
    return ok;
}

static void analyse(Tree tree, Extent extent, StrList paths)
{
    tree.snapshot = (Snapshot){list_tree, read_tree};
    ProjectPlan plan = scan_plan(tree.scan, &tree.snapshot, extent, paths);
    project_analyse(tree.scan->arena, &plan, &tree.scan->results);
}

static StrList only(Arena *arena, Str path)
{
    StrList paths = {0};
    VEC_PUSH(arena, &paths, path);
    return paths;
}

typedef struct {
    Scan *scan;
    StrList paths;
    size_t jobs_each;
} Archives;

static void scan_archive(void *context, size_t index, size_t end)
{
    (void)end;
    const Archives *archives = context;
    Scan *scan = archives->scan;
    Str path = archives->paths.items[index];
    if (!scan_shard_has(scan, path))
        return;
    Arena arena = {0};
    int fd = open(path_join(&arena, scan->root, path).ptr, WALK_OPEN_FLAGS);
    if (fd < 0) {
        scan_notice(scan, NOTICE_ERROR, path, strerror(errno));
    } else {
        Results results = {0};
        if (!archive_scan(&arena, scan, path, (ArchiveInput){.fd = fd}, archives->jobs_each,
                          &results) &&
            !archive_keeps_blobs(path_dir(path)))
            scan_pass_over(scan, path, OTHER_LANGUAGE);
        scan_add(scan, &results);
        scan_cover(scan, path);
        close(fd);
    }
    arena_release(&arena);
}

static void scan_archives(Scan *scan, StrList paths)
{
    Archives archives = {scan, paths, paths.len == 1 ? scan->options.jobs : 1};
    scan_in_pieces(scan->options.jobs, paths.len, 1, scan_archive, &archives);
}

static void scan_folders(Scan *scan, StrList folders)
{
    if (folders.len == 0)
        return;
    for (size_t i = 0; i < folders.len; i++)
        scan_cover(scan, folders.items[i]);
    StrList archives = {0};
    WalkPlan plan = {.folders = folders, .visit = gather_wanted};
    analyse((Tree){.scan = scan, .folders = folders}, EXTENT_WHOLE,
            gather(scan->arena, scan, plan, &archives));
    scan_archives(scan, archives);
}

/* What is no source may still be an archive, whatever it is called. */
static void scan_files(Scan *scan, StrList files, size_t levels)
{
    Arena *arena = scan->arena;
    StrList sources = {0};
    StrList archives = {0};
    Buf window = {.arena = arena};
    for (size_t i = 0; i < files.len; i++) {
        Str path = files.items[i];
        WalkFile file = {AT_FDCWD, path_join(arena, scan->root, path).ptr, path, file_kind(path)};
        struct stat status;
        if (stat(file.name, &status) == 0 && live_store_of(&scan->live, &status)) {
            scan_pass_over(scan, path, "a live store, which tama never opens");
            continue;
        }
        if (scan_suspects(scan, path, file.kind) && held_in_file(scan, &file, &window)) {
            scan_cover(scan, path);
            continue;
        }
        Error error;
        Sifted sifted =
            file.kind == KIND_ARCHIVE ? SIFT_OTHER : sift_at(scan, &file, 0, &window, &error);
        if (record(scan, path, sifted, &error) == SIFT_OTHER) {
            VEC_PUSH(arena, &archives, path);
        } else if (sifted != SIFT_FAILED) {
            if (sifted == SIFT_UNREAD && file.kind != KIND_SOURCE)
                scan_pass_over(scan, path, OTHER_LANGUAGE);
            VEC_PUSH(arena, &sources, path);
            scan_cover(scan, path);
        }
    }
    str_list_sort(&sources);
    analyse((Tree){.scan = scan, .folders = only(arena, S("")), .levels = levels}, EXTENT_SELECTED,
            sources);
    scan_archives(scan, archives);
}

/* A named file is read with its imports, unless a walk of the whole project has done as much. */
void tree_scan(Scan *scan, StrList folders, StrList files, size_t levels)
{
    atomic_bool *counted = NEW_ARRAY(scan->arena, atomic_bool, files.len);
    for (size_t i = 0; i < files.len; i++)
        map_put(scan->arena, &scan->named, files.items[i], &counted[i]);
    scan_folders(scan, folders);
    StrList left = {0};
    for (size_t i = 0; i < files.len; i++)
        if (!counted[i] || !str_list_has(folders, S("")))
            VEC_PUSH(scan->arena, &left, files.items[i]);
    scan_files(scan, left, levels);
}

void tree_scan_stdin(Scan *scan, Str path, bool named, size_t levels)
{
    FileKind kind = file_kind(path);
    Stream stream = stream_of_file(STDIN_FILENO);
    Buf window = {.arena = scan->arena};
    Error error;
    Sifted sifted = kind == KIND_ARCHIVE ? SIFT_OTHER
                                         : sift_keeping(scan, path, kind, &stream, &window, &error);
    record(scan, path, sifted, &error);
    /* With a name, even a text that names no store may import one. */
    if (sift_wants(sifted) || (named && sifted == SIFT_CLEAN)) {
        Tree tree = {
            .scan = scan, .levels = levels, .piped_path = path, .piped_text = buf_str(&window)};
        tree.folders = named ? only(scan->arena, S("")) : (StrList){0};
        analyse(tree, EXTENT_SELECTED, only(scan->arena, path));
    }
    ArchiveInput input = {buf_str(&window), STDIN_FILENO};
    if (sifted != SIFT_OTHER ||
        archive_scan(scan->arena, scan, path, input, scan->options.jobs, &scan->results))
        return;
    if (named)
        scan_pass_over(scan, path, OTHER_LANGUAGE);
    else
        scan_notice(scan, NOTICE_ERROR, path,
                    "its language is not known; give it a name, as in --stdin-name script.py");
}
