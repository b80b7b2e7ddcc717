#include <git2.h>

#include "scanner/base/text.h"
#include "scanner/fix/fix.h"

Str fix_patch(Arena *arena, Str path, Str before, Str after)
{
    const char *name = str_c(arena, path);
    git_diff_options options;
    git_patch *patch = NULL;
    git_buf printed = {0};
    git_libgit2_init();
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags |= GIT_DIFF_FORCE_TEXT;
    bool ok = git_patch_from_buffers(&patch, before.ptr, before.len, name, after.ptr, after.len,
                                     name, &options) == 0 &&
              git_patch_to_buf(&printed, patch) == 0;
    Str text = {0};
    if (ok) {
        /* The second line gives a mode, which is not the file's. */
        Str whole = {printed.ptr, printed.size};
        size_t second = text_line_end(whole, 0) + 1;
        text = str_concat(arena, str_slice(whole, 0, second),
                          str_skip(whole, text_line_end(whole, second) + 1));
    }
    git_buf_dispose(&printed);
    git_patch_free(patch);
    return text;
}
