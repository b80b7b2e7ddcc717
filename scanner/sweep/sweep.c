#include "scanner/sweep/sweep.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/input/unpack.h"
#include "scanner/input/walk.h"

/* One thread's share of the work. */
typedef struct {
    Unpacker unpacker;
    struct Sweeper *sweeper;
    Arena arena;
    Buf window;
    char apart[CACHE_LINE];
} Worker;

/* The scan's root is "/", and its lock covers all that is found. */
typedef struct Sweeper {
    Scan scan;
    Worker *workers;
    Str typed, real; /* the path in hand: as it was given, and from the root */
    bool opens_archives;
    Map reported; /* from the root, since two paths may overlap */
    Swept swept;
} Sweeper;

static Str spell(Sweeper *sweeper, Str path)
{
    Arena *arena = sweeper->scan.arena;
    Str rest = str_skip(path, sweeper->real.len);
    if (str_at(rest, 0) == '!')
        return str_concat(arena, sweeper->typed, rest);
    return path_clean(arena, str_format(arena, "%s/%.*s", sweeper->typed.ptr, STR_ARG(rest)));
}

static void add(Sweeper *sweeper, Leftover leftover)
{
    Scan *scan = &sweeper->scan;
    pthread_mutex_lock(&scan->lock);
    if (map_add(scan->arena, &sweeper->reported, str_copy(scan->arena, leftover.file))) {
        leftover.file = spell(sweeper, leftover.file);
        VEC_PUSH(scan->arena, &sweeper->swept.found, leftover);
    }
    pthread_mutex_unlock(&scan->lock);
}

/* ---- Archives and images */

static void report_damage(Unpacker *unpacker, Str path, const char *cause)
{
    scan_notice(&((Worker *)unpacker)->sweeper->scan, NOTICE_ERROR, path, cause);
}

static const Store *store_held(Worker *worker, Str path, Stream *stream)
{
    Scan *scan = &worker->sweeper->scan;
    SignIn found;
    Error error;
    worker->window.len = 0;
    if (signin_find(scan->recogniser, path, stream, &worker->window, &found, &error))
        scan_count(scan, path);
    else
        scan_notice(scan, NOTICE_ERROR, path, error.text);
    return found.store;
}

static void visit_member(Unpacker *unpacker, const Member *member)
{
    Worker *worker = (Worker *)unpacker;
    const Store *store = store_held(worker, member->path, member->stream);
    if (store)
        add(worker->sweeper,
            (Leftover){LEFTOVER_PACKED_COPY, member->path, store, member->modified});
}

/* ---- Files */

/* A link to a folder is always safe. One to a file is not, if the store is replaced by rename:
 * whether it leads to the live store, or stands in a store's place and leads to a saved one. */
static void check_link(Sweeper *sweeper, const WalkFile *file)
{
    struct stat target;
    struct stat link;
    if (fstatat(file->folder, file->name, &target, 0) != 0 || !S_ISREG(target.st_mode))
        return;
    const LiveStore *live = live_store_of(&sweeper->scan.live, &target);
    if (live && live->store->link != LINK_FILE &&
        fstatat(file->folder, file->name, &link, AT_SYMLINK_NOFOLLOW) == 0)
        add(sweeper, (Leftover){LEFTOVER_SYMBOLIC_LINK, file->path, live->store, link.st_mtime});
}

/* Whether the file is a live store, under its own name or as a hard link. */
static bool check_live(Sweeper *sweeper, const WalkFile *file)
{
    const LiveStores *stores = &sweeper->scan.live;
    struct stat status;
    if (!live_may_be_at(stores, file->path) ||
        fstatat(file->folder, file->name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    const LiveStore *live = live_store_of(stores, &status);
    if (live && live->has_other_names && !str_eq_nocase(str_skip(live->path, 1), file->path))
        add(sweeper, (Leftover){LEFTOVER_HARD_LINK, file->path, live->store, status.st_mtime});
    return live || live_in_some_home(stores, file->path);
}

static void read_file(Worker *worker, const WalkFile *file, int fd)
{
    Sweeper *sweeper = worker->sweeper;
    if (file->kind == KIND_ARCHIVE && sweeper->opens_archives &&
        (unpack(&worker->unpacker, file->path, (ArchiveInput){.fd = fd}) ||
         lseek(fd, 0, SEEK_SET) != 0))
        return;
    Stream stream = stream_of_regular_file(fd);
    const Store *store = store_held(worker, file->path, &stream);
    struct stat status;
    if (store)
        add(sweeper, (Leftover){LEFTOVER_COPY, file->path, store,
                                fstat(fd, &status) == 0 ? status.st_mtime : 0});
}

static void visit_file(void *context, size_t worker, const WalkFile *file)
{
    Sweeper *sweeper = context;
    if (check_live(sweeper, file))
        return;
    int fd = openat(file->folder, file->name, WALK_OPEN_FLAGS | O_NOFOLLOW);
    if (fd >= 0) {
        read_file(&sweeper->workers[worker], file, fd);
        close(fd);
    } else if (errno == ELOOP) {
        check_link(sweeper, file);
    } else if (errno != ENOENT) { /* files come and go in a home that is in use */
        scan_notice(&sweeper->scan, NOTICE_ERROR, file->path, strerror(errno));
    }
}

/* ---- Paths */

/* An image that has been unpacked: the OCI layout, or that of `docker save`. */
static bool is_image(Arena *arena, Str folder)
{
    return file_exists(path_join(arena, folder, S("oci-layout")).ptr) ||
           file_exists(path_join(arena, folder, S("repositories")).ptr);
}

/* A link that is named is judged as a link, and then followed. */
static void sweep_path(Sweeper *sweeper, Str typed)
{
    Scan *scan = &sweeper->scan;
    Results *errors = &sweeper->swept.errors;
    struct stat status;
    Str real = file_real_path(scan->arena, typed.ptr);
    if (real.len == 0 || stat(real.ptr, &status) != 0) {
        results_add_notice(scan->arena, errors, NOTICE_ERROR, typed, str_from(strerror(errno)));
        return;
    }
    sweeper->typed = typed;
    sweeper->real = str_skip(real, 1);
    sweeper->opens_archives =
        scan->options.archives || !S_ISDIR(status.st_mode) || is_image(scan->arena, real);
    if (S_ISDIR(status.st_mode)) {
        StrList folders = {&sweeper->real, 1, 1};
        walk(scan,
             &(WalkPlan){folders, .everything = true, .visit = visit_file, .context = sweeper});
    } else if (!S_ISREG(status.st_mode)) {
        scan_notice(scan, NOTICE_ERROR, sweeper->real, "neither a folder nor a regular file");
    } else {
        struct stat link;
        if (lstat(typed.ptr, &link) == 0 && S_ISLNK(link.st_mode))
            check_link(sweeper, &(WalkFile){AT_FDCWD, typed.ptr, sweeper->real, KIND_OTHER});
        visit_file(sweeper, 0, &(WalkFile){AT_FDCWD, real.ptr, sweeper->real, KIND_ARCHIVE});
    }
    for (size_t i = 0; i < scan->results.notices.len; i++) {
        Notice notice = scan->results.notices.items[i];
        results_add_notice(scan->arena, errors, notice.kind, spell(sweeper, notice.file),
                           notice.message);
    }
    scan->results.notices.len = 0;
}

static int compare_files(const void *left, const void *right)
{
    return str_compare(((const Leftover *)left)->file, ((const Leftover *)right)->file);
}

Swept sweep(Arena *arena, const Catalog *catalog, StrList paths, ScanOptions options)
{
    options.no_ignore = true;
    options.shard_count = 1;
    Sweeper sweeper = {.scan = {.options = options,
                                .root = S("/"),
                                .catalog = catalog,
                                .recogniser = recogniser_new(arena, catalog),
                                .live = live_stores_find(arena, catalog),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .arena = arena},
                       .workers = NEW_ARRAY(arena, Worker, options.jobs)};
    /* The kernel's own folders hold no copy, and reading some of their files has effects. */
    patterns_add_file(arena, &sweeper.scan.excludes, S("/proc\n/sys\n"));
    const Patterns no_excludes = {0};
    for (size_t i = 0; i < options.jobs; i++)
        sweeper.workers[i] = (Worker){{&no_excludes, visit_member, NULL, report_damage},
                                      &sweeper,
                                      .window.arena = &sweeper.workers[i].arena};

    for (size_t i = 0; i < paths.len; i++)
        sweep_path(&sweeper, paths.items[i]);

    for (size_t i = 0; i < options.jobs; i++)
        arena_release(&sweeper.workers[i].arena);
    Swept swept = sweeper.swept;
    swept.files = sweeper.scan.files;
    results_sort(&swept.errors);
    if (swept.found.len)
        qsort(swept.found.items, swept.found.len, sizeof(Leftover), compare_files);
    return swept;
}
