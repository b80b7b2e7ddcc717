/* `tama scan`, and `tama sweep` under the name "sweep", for the two programs that run them. */
#ifndef TAMA_CLI_PROGRAM_H
#define TAMA_CLI_PROGRAM_H

/* Gives the exit status. `hand_over`, unless it is NULL, is called for a scan that is sure to need
 * libgit2 or libarchive, and does not return. */
int program_run(int argc, char **argv, void (*hand_over)(void));

#endif
