#include "scanner/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"

#define DRAFT_MARK ".tama-"

enum { FIRST_READ = 2048, LINK_HOPS = 40 };

static bool failed(Error *error, const char *action, const char *name, int cause)
{
    fail(error, "cannot %s %s: %s", action, name, strerror(cause));
    errno = cause;
    return false;
}

static bool too_large(Error *error, const char *name, size_t limit)
{
    fail(error, "%s is over the limit of %zu MiB", name, limit / MIB);
    errno = EFBIG;
    return false;
}

static bool read_rest(Buf *out, int fd, const char *name, size_t limit, Error *error)
{
    while (out->len <= limit) {
        char *room = buf_reserve(out, 1);
        ssize_t got = read(fd, room, out->cap - out->len - 1);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return failed(error, "read", name, errno);
        out->len += got > 0 ? (size_t)got : 0;
    }
    return too_large(error, name, limit);
}

static bool read_expecting(Arena *arena, int fd, size_t expected, const char *name, size_t limit,
                           Str *text, Error *error)
{
    Buf out = {.arena = arena};
    buf_reserve(&out, expected + 1);
    if (!read_rest(&out, fd, name, limit, error))
        return false;
    *text = buf_str(&out);
    return true;
}

bool file_read_fd(Arena *arena, int fd, const char *name, size_t limit, Str *text, Error *error)
{
    return read_expecting(arena, fd, FIRST_READ, name, limit, text, error);
}

static bool read_regular(Arena *arena, int fd, const char *path, size_t limit, Str *text,
                         Error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return failed(error, "read", path, errno);
    if (S_ISDIR(status.st_mode))
        return failed(error, "read", path, EISDIR);
    if (!S_ISREG(status.st_mode)) {
        fail(error, "cannot read %s: not a regular file", path);
        errno = EINVAL;
        return false;
    }
    if ((uint64_t)status.st_size > limit)
        return too_large(error, path, limit);
    return read_expecting(arena, fd, (size_t)status.st_size, path, limit, text, error);
}

bool file_read(Arena *arena, const char *path, size_t limit, Str *text, Error *error)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return failed(error, "read", path, errno);
    bool ok = read_regular(arena, fd, path, limit, text, error);
    int cause = errno;
    close(fd);
    errno = cause;
    return ok;
}

bool file_write_fd(int fd, const char *name, Str text, Error *error)
{
    while (text.len) {
        ssize_t written = write(fd, text.ptr, text.len);
        if (written < 0 && errno != EINTR)
            return failed(error, "write", name, errno);
        text = str_skip(text, written > 0 ? (size_t)written : 0);
    }
    return true;
}

bool file_make_folders(Arena *arena, Str path, mode_t mode, Error *error)
{
    const char *name = str_c(arena, path);
    if (file_is_folder(name))
        return true;
    Str parent = path_dir(path);
    if (parent.len < path.len && !file_make_folders(arena, parent, mode, error))
        return false;
    if (mkdir(name, mode) == 0)
        return true;
    int cause = errno;
    return file_is_folder(name) || failed(error, "make the folder", name, cause);
}

/* Unlike realpath(), this also follows a link whose target does not exist yet. */
static Str link_target(Arena *arena, Str path)
{
    char target[PATH_MAX];
    for (int hop = 0; hop < LINK_HOPS; hop++) {
        ssize_t len = readlink(path.ptr, target, sizeof target);
        if (len < 0)
            break;
        path = path_join(arena, path_dir(path), (Str){target, (size_t)len});
    }
    return path;
}

/* Where the system can, the draft has no name until it is whole, so that a killed writer leaves
 * nothing behind. */
static bool write_draft(Arena *arena, Str draft, const char *path, FileContent content, mode_t mode,
                        Error *error)
{
    int fd = -1;
#ifdef O_TMPFILE
    fd = open(str_c(arena, path_dir(draft)), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
#endif
    bool has_name = fd < 0;
    if (has_name && (fd = open(draft.ptr, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)) < 0)
        return failed(error, "write", path, errno);
    const char *unnamed = str_format(arena, "/proc/self/fd/%d", fd).ptr;
    bool ok = content.write(fd, path, content.context, error);
    if (ok && (fchmod(fd, mode) != 0 || fsync(fd) != 0 ||
               (!has_name && linkat(AT_FDCWD, unnamed, AT_FDCWD, draft.ptr, AT_SYMLINK_FOLLOW))))
        ok = failed(error, "write", path, errno);
    int cause = errno;
    close(fd);
    errno = cause;
    return ok;
}

bool file_replace_with(Arena *arena, const char *path, FileContent content, mode_t mode,
                       Error *error)
{
    Str target = link_target(arena, str_from(path));
    struct stat status;
    if (stat(target.ptr, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return fail(error, "cannot replace %s: not a regular file", path);
        mode = status.st_mode & 07777;
    } else if (!file_make_folders(arena, path_dir(target), mode & 077 ? 0777 : 0700, error)) {
        return false;
    }

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    Str draft =
        str_format(arena, "%s" DRAFT_MARK "%ld%09ld", target.ptr, (long)getpid(), now.tv_nsec);
    bool ok = write_draft(arena, draft, path, content, mode, error) &&
              (rename(draft.ptr, target.ptr) == 0 || failed(error, "write", path, errno));
    int cause = errno;
    if (!ok)
        unlink(draft.ptr);
    errno = cause;
    return ok;
}

static bool write_text(int fd, const char *name, const void *text, Error *error)
{
    return file_write_fd(fd, name, *(const Str *)text, error);
}

bool file_replace(Arena *arena, const char *path, Str text, mode_t mode, Error *error)
{
    return file_replace_with(arena, path, (FileContent){write_text, &text}, mode, error);
}

void file_remove_drafts(Arena *arena, const char *path)
{
    Str target = link_target(arena, str_from(path)), folder = path_dir(target);
    Str prefix = str_concat(arena, path_base(target), S(DRAFT_MARK));
    StrList names = file_list(arena, str_c(arena, folder));
    for (size_t i = 0; i < names.len; i++) {
        Str rest = names.items[i];
        size_t number;
        if (str_strip_prefix(&rest, prefix) && str_to_size(rest, &number))
            unlink(path_join(arena, folder, names.items[i]).ptr);
    }
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Str file_real_path(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? str_copy(arena, str_from(resolved)) : S("");
}

StrList file_list(Arena *arena, const char *folder)
{
    StrList names = {0};
    DIR *dir = opendir(folder);
    if (!dir)
        return names;
    for (const struct dirent *entry; (entry = readdir(dir));) {
        Str name = str_from(entry->d_name);
        if (!str_in(name, ". .."))
            VEC_PUSH(arena, &names, str_copy(arena, name));
    }
    closedir(dir);
    str_list_sort(&names);
    return names;
}
