/* Folders that still have work to give stand on one stack. A thread takes from the top either a
 * handful of files or one subfolder, which it lists and pushes in turn. So a huge flat folder is
 * shared as well as a deep tree is, few folders are open at once, and every file is opened by its
 * own name within an open folder, which spares the kernel the rest of the path. */
#include "scanner/input/walk.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scanner/base/buf.h"
#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/input/ignore.h"
#include "scanner/input/repository.h"
#include "scanner/input/unpack.h"

enum { HANDFUL = 32 };

typedef struct Folder Folder;
struct Folder {
    Arena arena; /* holds this, too */
    DIR *dir;
    Str path;
    size_t level;
    const Ignores *ignores;
    bool is_excluded; /* it is listed only to count its files, so nothing about it is reported */

    /* Under the walk's lock. Work is taken from the ends of the lists. */
    StrList files, folders;
    size_t users;
    Folder *below;
};

typedef struct {
    Scan *scan;
    const WalkPlan *plan;
    Map starts;
    Ignorer ignorer;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    StrList waiting; /* the plan's folders that are not yet begun */
    Folder *top;
    size_t busy;
} Walk;

typedef struct {
    Folder *folder; /* NULL for one of the plan's own */
    Str subfolder;
    const Str *files;
    size_t file_count;
} Task;

static bool has_work(const Folder *folder)
{
    return folder->files.len || folder->folders.len;
}

static void close_folder(Folder *folder)
{
    closedir(folder->dir);
    Arena arena = folder->arena;
    arena_release(&arena);
}

/* Some file systems do not say what an entry is. One that cannot be asked about is tried as a
 * folder, so that the failure is reported. */
static unsigned type_of(DIR *dir, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type;
    if (fstatat(dirfd(dir), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return DT_DIR;
    return IFTODT(status.st_mode);
}

static void list(Walk *walk, Folder *folder)
{
    Arena *arena = &folder->arena;
    bool has_git = false;
    bool has_gitignore = false;
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder->dir));) {
        Str name = str_from(entry->d_name);
        if (name.ptr[0] == '.') {
            has_git |= str_is(name, ".git");
            has_gitignore |= str_is(name, ".gitignore");
            if (str_in(name, ". .. .git"))
                continue;
        }
        unsigned type = type_of(folder->dir, entry);
        if (type == DT_REG || (type == DT_LNK && walk->plan->everything))
            VEC_PUSH(arena, &folder->files, str_copy(arena, name));
        else if (type == DT_DIR && folder->level != walk->plan->levels)
            VEC_PUSH(arena, &folder->folders, str_copy(arena, name));
    }
    if (errno && !folder->is_excluded)
        scan_notice(walk->scan, NOTICE_ERROR, folder->path, strerror(errno));
    folder->ignores =
        ignores_inside(&walk->ignorer, folder->ignores, folder->path, has_git, has_gitignore);
}

/* Or else a folder of mirrors would pass for clean. */
static void mention_if_bare(Scan *scan, Folder *folder)
{
    Arena *arena = &folder->arena;
    if (!folder->is_excluded && str_list_has(folder->folders, S("refs")) &&
        repository_is_bare(arena, path_join(arena, scan->root, folder->path)))
        scan_pass_over(scan, folder->path, "a bare repository; name it with --history");
}

/* Fills in the path and the rules of a folder that the task names; false if it is left out. */
static bool place_folder(Walk *walk, const Task *task, Folder *folder)
{
    Scan *scan = walk->scan;
    const Folder *parent = task->folder;
    folder->path = path_join(&folder->arena, parent ? parent->path : S(""), task->subfolder);
    folder->level = parent ? parent->level + 1 : 1;
    folder->ignores = parent ? parent->ignores : ignores_above(&walk->ignorer, folder->path);
    if (!parent)
        return true;
    folder->is_excluded = parent->is_excluded ||
                          patterns_verdict(&scan->excludes, folder->path, true) == PATTERNS_DROP;
    if (map_get(&walk->starts, folder->path) ||
        (folder->is_excluded && !scan->options.count_excluded))
        return false;
    bool ignored = ignores_folder(&walk->ignorer, &folder->ignores, folder->path);
    scan->ignored += ignored && !folder->is_excluded;
    return !ignored;
}

static DIR *open_dir(Walk *walk, const Task *task, Folder *folder)
{
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    int fd = task->folder
                 ? openat(dirfd(task->folder->dir), task->subfolder.ptr, flags | O_NOFOLLOW)
                 : open(path_join(&folder->arena, walk->scan->root, folder->path).ptr, flags);
    DIR *dir = fd < 0 ? NULL : fdopendir(fd);
    if (!dir && !folder->is_excluded)
        scan_notice(walk->scan, NOTICE_ERROR, folder->path, strerror(errno));
    if (!dir && fd >= 0)
        close(fd);
    return dir;
}

/* NULL if there is nothing to do in it. */
static Folder *open_folder(Walk *walk, const Task *task)
{
    Folder opened = {0};
    if (place_folder(walk, task, &opened))
        opened.dir = open_dir(walk, task, &opened);
    if (!opened.dir) {
        arena_release(&opened.arena);
        return NULL;
    }
    list(walk, &opened);
    mention_if_bare(walk->scan, &opened);
    if (!has_work(&opened)) {
        close_folder(&opened);
        return NULL;
    }
    Folder *folder = NEW(&opened.arena, Folder);
    *folder = opened;
    return folder;
}

static void visit_files(Walk *walk, const Task *task, size_t worker, Buf *path)
{
    Scan *scan = walk->scan;
    const Folder *folder = task->folder;
    bool has_blobs = archive_keeps_blobs(folder->path);
    for (size_t i = 0; i < task->file_count; i++) {
        Str name = task->files[i];
        path->len = 0;
        buf_add(path, folder->path);
        buf_add(path, folder->path.len ? S("/") : S(""));
        buf_add(path, name);
        FileKind kind = has_blobs ? KIND_ARCHIVE : file_kind(buf_str(path));
        if (!walk->plan->everything && !scan_opens(scan, kind) && !scan_suspects(scan, name, kind))
            continue;
        WalkFile file = {dirfd(folder->dir), name.ptr, buf_str(path), kind};
        if (folder->is_excluded ||
            patterns_verdict(&scan->excludes, file.path, false) == PATTERNS_DROP)
            scan->excluded += scan->options.count_excluded && scan_opens(scan, kind) &&
                              scan_shard_has(scan, file.path) &&
                              !ignores_file(&walk->ignorer, folder->ignores, file.path);
        else if (ignores_file(&walk->ignorer, folder->ignores, file.path))
            scan->ignored++;
        else
            walk->plan->visit(walk->plan->context, worker, &file);
    }
}

static Task take_from(Folder *folder)
{
    Task task = {.folder = folder};
    folder->users++;
    if (folder->files.len == 0) {
        task.subfolder = folder->folders.items[--folder->folders.len];
        return task;
    }
    task.file_count = folder->files.len < HANDFUL ? folder->files.len : HANDFUL;
    folder->files.len -= task.file_count;
    task.files = &folder->files.items[folder->files.len];
    return task;
}

/* Waits for work; false once no thread has any, or can make more. */
static bool take(Walk *walk, Task *task)
{
    pthread_mutex_lock(&walk->lock);
    while (!walk->top && !walk->waiting.len && walk->busy)
        pthread_cond_wait(&walk->changed, &walk->lock);
    bool found = walk->top || walk->waiting.len;
    if (walk->top) {
        *task = take_from(walk->top);
        if (!has_work(walk->top))
            walk->top = walk->top->below;
    } else if (found) {
        *task = (Task){.subfolder = walk->waiting.items[--walk->waiting.len]};
    }
    walk->busy += found;
    if (walk->top || walk->waiting.len || !walk->busy)
        pthread_cond_signal(&walk->changed); /* each thread that wakes, wakes the next */
    pthread_mutex_unlock(&walk->lock);
    return found;
}

static void finish(Walk *walk, const Task *task, Folder *opened)
{
    pthread_mutex_lock(&walk->lock);
    if (opened) {
        opened->below = walk->top;
        walk->top = opened;
    }
    walk->busy--;
    bool done = task->folder && --task->folder->users == 0 && !has_work(task->folder);
    pthread_mutex_unlock(&walk->lock);
    if (done)
        close_folder(task->folder);
}

static void work(void *context, size_t worker)
{
    Walk *walk = context;
    Arena arena = {0};
    Buf path = {.arena = &arena};
    for (Task task = {0}; take(walk, &task);) {
        if (task.file_count)
            visit_files(walk, &task, worker, &path);
        finish(walk, &task, task.file_count ? NULL : open_folder(walk, &task));
    }
    arena_release(&arena);
}

void walk(Scan *scan, const WalkPlan *plan)
{
    Arena arena = {0};
    Walk state = {.scan = scan,
                  .plan = plan,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .waiting = plan->folders};
    for (size_t i = 0; i < plan->folders.len; i++)
        map_add(&arena, &state.starts, plan->folders.items[i]);
    ignorer_open(&state.ignorer, scan);
    parallel_run(scan->options.jobs, work, &state);
    ignorer_close(&state.ignorer);
    arena_release(&arena);
}
