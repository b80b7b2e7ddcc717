/* Whole files. A failure names the path and the cause, and leaves errno at that cause. */
#ifndef TAMA_BASE_FILE_H
#define TAMA_BASE_FILE_H

#include <sys/types.h>

#include "scanner/base/str.h"

/* Reads to the end of `fd`; more than `limit` bytes is an error (EFBIG). NUL-terminated. */
bool file_read_fd(Arena *arena, int fd, const char *name, size_t limit, Str *text, Error *error);

/* The same for a regular file. A FIFO or a device is an error, never a wait. */
bool file_read(Arena *arena, const char *path, size_t limit, Str *text, Error *error);

bool file_write_fd(int fd, const char *name, Str text, Error *error);

/* Puts `text` at `path` in one step: a reader sees the old file or the new one, and a failure
 * leaves the old. A link is written through, an existing file keeps its mode, and a new one
 * gets `mode`. Missing folders are made, private when the file is. */
bool file_replace(Arena *arena, const char *path, Str text, mode_t mode, Error *error);

/* The same, for content that is written a piece at a time. */
typedef struct {
    bool (*write)(int fd, const char *name, const void *context, Error *error);
    const void *context;
} FileContent;

bool file_replace_with(Arena *arena, const char *path, FileContent content, mode_t mode,
                       Error *error);

/* Removes what a file_replace() of `path` left if it was killed. The caller must know that no
 * other is under way. */
void file_remove_drafts(Arena *arena, const char *path);

bool file_make_folders(Arena *arena, Str path, mode_t mode, Error *error);

bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* The absolute path with every link resolved, or the empty slice. NUL-terminated. */
Str file_real_path(Arena *arena, const char *path);

/* The sorted names in a folder, without "." and "..". Empty if it cannot be read. */
StrList file_list(Arena *arena, const char *folder);

#endif
