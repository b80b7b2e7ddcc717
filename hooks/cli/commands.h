/* The subcommands of `tama`. Each takes the words after its name, and returns the exit status. */
#ifndef TAMA_HOOKS_CLI_COMMANDS_H
#define TAMA_HOOKS_CLI_COMMANDS_H

#include "hooks/harness/harness.h"
#include "scanner/base/options.h"

enum { STATUS_OK = 0, STATUS_PROBLEM = 1, STATUS_ERROR = 2 };

int command_hook(Arena *arena, char **args);
int command_hooks(Arena *arena, char **args);
int command_explain(Arena *arena, char **args);
int command_install(Arena *arena, char **args);
int command_uninstall(Arena *arena, char **args);
int command_doctor(Arena *arena, char **args);
int command_log(Arena *arena, char **args);
int command_allow(Arena *arena, char **args);
int command_trust(Arena *arena, char **args);
int command_stores(Arena *arena, char **args);

/* Reads the command line. If that ends the command, with help or a mistake, returns false and sets
 * *status. With no `operands` to fill, an operand is a mistake. */
bool command_parse(Arena *arena, const Usage *usage, char **args, StrList *operands, int *status);

#define COMMAND_TARGETS "[claude|codex|omp|gemini|opencode|copilot|cursor|grok|git]..."

typedef struct {
    bool named;                    /* the user gave operands */
    bool harnesses[HARNESS_COUNT]; /* with no operands, all of them */
    bool git, only_git;
} TargetSet;

/* The same, for a command whose operands are COMMAND_TARGETS. */
bool command_parse_targets(Arena *arena, const Usage *usage, char **args, TargetSet *targets,
                           int *status);

/* Prints the error after the command's name, and returns STATUS_ERROR. */
int command_failed(Arena *arena, const Usage *usage, const Error *error);

#endif
