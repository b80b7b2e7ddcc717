/* Each entry is one write to a file opened for appending, so parallel hooks never mix their lines.
 * A full log is renamed over the one before it, which caps the two at twice ROTATION_BYTES. */
#include "hooks/gates/refusal_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/mask.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"

enum { ROTATION_BYTES = 256 << 10, FIELD_BYTES = 2000 };

static Str log_path(Arena *arena, bool older)
{
    return places_user_file(arena, USER_STATE, older ? "refusals.1.jsonl" : "refusals.jsonl");
}

/* Masking comes first, and sees well past the cut, so that half a secret is never kept. */
static void set_field(Arena *arena, Json *entry, const char *key, Str text)
{
    text = mask_secrets(arena, str_slice(text, 0, 4 * (size_t)FIELD_BYTES));
    if (text.len > FIELD_BYTES)
        text = str_concat(arena, str_slice(text, 0, FIELD_BYTES), S("..."));
    json_set_string(arena, entry, key, text);
}

static Str subject_of(const Call *call)
{
    if (call->runs)
        return call->command.len ? call->command : call->program.text;
    return call->changes.len ? call->changes.items[0].path : S("");
}

static Str entry_line(Arena *arena, const Call *call, Str id, const char *gate, Str refusal)
{
    Json *entry = json_new_object(arena);
    json_set_number(arena, entry, "version", 1);
    json_set_number(arena, entry, "time", (double)time(NULL));
    if (id.len)
        json_set_string(arena, entry, "id", id);
    json_set_string(arena, entry, "gate", str_from(gate));
    json_set_string(arena, entry, "harness", str_from(harness_id(call->harness)));
    set_field(arena, entry, "tool", call->tool);
    set_field(arena, entry, "cwd", call->host.cwd);
    set_field(arena, entry, "subject", subject_of(call));
    set_field(arena, entry, "refusal", refusal);
    return str_concat(arena, json_print(arena, entry), S("\n"));
}

static int open_log(Arena *arena, Str path)
{
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK;
    int fd = open(path.ptr, flags, 0600);
    Error ignored;
    if (fd < 0 && errno == ENOENT && file_make_folders(arena, path_dir(path), 0700, &ignored))
        fd = open(path.ptr, flags, 0600);
    return fd;
}

/* Of the hooks that find the log full, only one may rename it, or the new log would follow. */
static void rotate_if_full(Arena *arena, int fd, Str path)
{
    struct stat ours, named;
    if (fstat(fd, &ours) == 0 && ours.st_size >= ROTATION_BYTES &&
        flock(fd, LOCK_EX | LOCK_NB) == 0 && stat(path.ptr, &named) == 0 &&
        named.st_ino == ours.st_ino)
        rename(path.ptr, log_path(arena, true).ptr);
}

void refusal_log_add(Arena *arena, const Call *call, Str id, const char *gate, Str refusal)
{
    Str path = log_path(arena, false);
    int fd = path.len && !getenv(NO_LOG_VARIABLE) ? open_log(arena, path) : -1;
    if (fd < 0)
        return;
    Error ignored;
    file_write_fd(fd, path.ptr, entry_line(arena, call, id, gate, refusal), &ignored);
    rotate_if_full(arena, fd, path);
    close(fd);
}

static bool read_entries(Arena *arena, Str path, LogEntries *entries, Error *error)
{
    Str text = {0};
    if (!file_read(arena, path.ptr, LIMIT_SETTINGS, &text, error))
        return errno == ENOENT;
    for (Str line; str_next(&text, '\n', &line);) {
        Error ignored;
        const Json *entry = json_parse(arena, line, path.ptr, &ignored);
        if (json_number(json_get(entry, "version"), 0) == 1)
            VEC_PUSH(arena, entries, entry);
    }
    return true;
}

bool refusal_log_read(Arena *arena, LogEntries *entries, Error *error)
{
    return read_entries(arena, log_path(arena, true), entries, error) &&
           read_entries(arena, log_path(arena, false), entries, error);
}
