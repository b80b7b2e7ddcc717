#include "hooks/config/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/base/places.h"

Lock lock_folder(const char *folder)
{
    Lock lock = {open(folder, O_RDONLY | O_CLOEXEC)};
    while (lock.fd >= 0 && flock(lock.fd, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return lock;
}

Lock lock_settings(Arena *arena, bool make_folder)
{
    Str folder = places_user_file(arena, USER_CONFIG, "");
    Error ignored;
    if (make_folder && folder.len)
        file_make_folders(arena, folder, 0700, &ignored);
    return lock_folder(folder.ptr);
}

void lock_release(Lock lock)
{
    if (lock.fd >= 0)
        close(lock.fd);
}

bool lock_replace(Arena *arena, Str path, Str text, Error *error)
{
    if (path.len == 0)
        return fail(error, "cannot save the settings: HOME is not set");
    file_remove_drafts(arena, path.ptr);
    return file_replace(arena, path.ptr, text, 0600, error);
}
