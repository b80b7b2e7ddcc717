/* `tama sweep`. */
#ifndef TAMA_CLI_SWEEP_H
#define TAMA_CLI_SWEEP_H

#include "scanner/base/arena.h"

/* `args` ends in NULL. Gives the exit status. */
int sweep_command(Arena *arena, char **args);

#endif
