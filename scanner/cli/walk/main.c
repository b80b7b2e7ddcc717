/* tama-walk: the scanner without libgit2 and libarchive, which take longer to load than a small
 * repository takes to scan. `tama scan` starts here. Should either be needed after all, tama-scan
 * takes over and starts again: a scan prints and changes nothing until it has read everything. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "scanner/base/path.h"
#include "scanner/base/places.h"
#include "scanner/cli/program.h"
#include "scanner/cli/request.h"
#include "scanner/fix/fix.h"
#include "scanner/input/git_reader.h"
#include "scanner/input/unpack.h"

static char **arguments;

static _Noreturn void hand_over(void)
{
    Arena arena = {0};
    const char *scanner = path_join(&arena, path_dir(places_self(&arena)), S("tama-scan")).ptr;
    execv(scanner, arguments);
    fprintf(stderr, "tama: cannot run the scanner, %s: %s; install tama again\n", scanner,
            strerror(errno));
    _exit(EXIT_TROUBLE);
}

/* ---- In place of input/git_library.c, input/unpack.c and fix/patch.c */

const bool library_is_linked = false;

bool library_answer(Repository *repository, GitTopic topic, GitQuestion *question)
{
    (void)repository, (void)topic, (void)question;
    hand_over();
}

bool library_read(Repository *repository, const GitFile *file, BlobVisitor *visit, void *context)
{
    (void)repository, (void)file, (void)visit, (void)context;
    hand_over();
}

void library_close(Repository *repository)
{
    (void)repository;
}

bool unpack(Unpacker *unpacker, Str path, ArchiveInput input)
{
    (void)unpacker, (void)path, (void)input;
    hand_over();
}

Str fix_patch(Arena *arena, Str path, Str before, Str after)
{
    (void)arena, (void)path, (void)before, (void)after;
    hand_over();
}

int main(int argc, char **argv)
{
    arguments = argv;
    return program_run(argc, argv, hand_over);
}
