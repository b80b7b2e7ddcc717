#include "hooks/git/ask.h"

#include "scanner/base/process.h"
#include "scanner/base/text.h"

bool ask_git(Arena *arena, const char *folder, const char *const *argv, Str *answer, Error *error)
{
    ProcessResult git;
    if (!process_run(arena, &(ProcessSpec){.argv = argv, .cwd = folder}, &git, error))
        return false;
    if (git.status != 0)
        return fail(error, "%s", text_one_line(arena, git.err).ptr);
    str_strip_suffix(&git.out, S("\n"));
    if (answer)
        *answer = str_copy(arena, git.out);
    return true;
}
