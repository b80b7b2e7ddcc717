#include "hooks/setup/uncommitted.h"

#include <errno.h>

#include "hooks/git/ask.h"
#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"

typedef struct {
    Str path, text; /* of info/exclude; the path is empty outside a repository */
    Str lines;      /* ours for this file */
} Exclusions;

static const char *relative_path(Arena *arena, Str folder, Str path)
{
    Str relative = path;
    path_within(path, folder, &relative);
    return str_c(arena, relative);
}

bool uncommitted_is_tracked(Arena *arena, Str folder, Str path)
{
    Error no;
    return ASK_GIT(arena, str_c(arena, folder), NULL, &no, "ls-files", "--error-unmatch",
                   relative_path(arena, folder, path));
}

static bool read_exclusions(Arena *arena, Str folder, Str path, Exclusions *exclusions,
                            Error *error)
{
    *exclusions = (Exclusions){0};
    Str prefix;
    Error outside;
    const char *in = str_c(arena, folder);
    if (!ASK_GIT(arena, in, &prefix, &outside, "rev-parse", "--show-prefix") ||
        !ASK_GIT(arena, in, &exclusions->path, &outside, "rev-parse", "--git-path", "info/exclude"))
        return true;
    exclusions->path = path_join(arena, folder, exclusions->path);
    Buf lines = {.arena = arena};
    buf_add(&lines, S("# Added by tama install:\n/"));
    for (size_t i = 0; i < prefix.len; i++) {
        buf_add(&lines, strchr("*?[\\", prefix.ptr[i]) ? S("\\") : S(""));
        buf_add_byte(&lines, prefix.ptr[i]);
    }
    buf_format(&lines, "%s\n", relative_path(arena, folder, path));
    exclusions->lines = buf_str(&lines);
    return file_read(arena, exclusions->path.ptr, LIMIT_SETTINGS, &exclusions->text, error) ||
           errno == ENOENT;
}

bool uncommitted_exclude(Arena *arena, Str folder, Str path, Error *error)
{
    Exclusions old;
    if (!read_exclusions(arena, folder, path, &old, error))
        return false;
    Error no;
    if (old.path.len == 0 || str_contains(old.text, old.lines) ||
        ASK_GIT(arena, str_c(arena, folder), NULL, &no, "check-ignore", "-q",
                relative_path(arena, folder, path)))
        return true;
    if (old.text.len && !str_ends(old.text, S("\n")))
        old.text = str_concat(arena, old.text, S("\n"));
    return file_replace(arena, old.path.ptr, str_concat(arena, old.text, old.lines), 0644, error);
}

bool uncommitted_include(Arena *arena, Str folder, Str path, Error *error)
{
    Exclusions old;
    if (!read_exclusions(arena, folder, path, &old, error))
        return false;
    if (old.path.len == 0 || !str_contains(old.text, old.lines))
        return true;
    return file_replace(arena, old.path.ptr, str_replace(arena, old.text, old.lines, S("")), 0644,
                        error);
}
