/* tama-scan: the whole scanner. It is a program of its own so that a hook call never pays for
 * loading libgit2 and libarchive. */
#include <stddef.h>

#include "scanner/cli/program.h"

int main(int argc, char **argv)
{
    return program_run(argc, argv, NULL);
}
