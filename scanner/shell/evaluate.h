/* Running the syntax tree. Each function names the file that holds it. */
#ifndef TAMA_SHELL_EVALUATE_H
#define TAMA_SHELL_EVALUATE_H

#include "scanner/model/commands.h"
#include "scanner/shell/expand.h"

/* evaluate.c: statements in turn; and the same in a subshell, giving what they print. */
Status evaluate_list(Shell *shell, const Node *list);
const Value *evaluate_captured(Shell *shell, const Node *list);

/* shell.c: parses a text and runs it in this very shell, as `source` and `eval` do. */
Status evaluate_source(Shell *shell, const Source *source);
Status evaluate_text(Shell *shell, const Value *text);

/* simple.c */
Status evaluate_simple(Shell *shell, const Node *node);

/* redirect.c: between these two, a command runs with its redirections in place. */
typedef struct {
    Input *input;
    const Piece *output;
    const Value *cwd;
    bool captures;
    Field file; /* where the output goes; with no value, nowhere */
    Effect write;
} Redirection;

Redirection redirect_begin(Shell *shell, const Redirect *redirects);
void redirect_end(Shell *shell, const Redirection *redirection);

/* Instead of redirect_end(): leaves the redirections in place, as a bare `exec` does. */
void redirect_keep(Shell *shell, const Redirection *redirection);

/* function.c */
Function *function_of(Shell *shell, const Node *node);
void function_define(Shell *shell, const Node *node);
/* machine_enter() at the statement at hand, with the loss recorded if that fails. */
bool function_enter(Shell *shell, Str name, const Value *arguments);
/* Calls, with unknown arguments, each of the file's functions that has not run, or that has run
 * with arguments which kept it from a store. */
void function_call_the_rest(Shell *shell, const Source *file);
Status function_call(Shell *shell, Function *function, const Value *arguments);

/* condition.c: [[ ]], (( )), the arguments of test, and whether a text matches a pattern. */
Status condition_arithmetic(Shell *shell, const Value *expression);
Status condition_extended(Shell *shell, const Word *words);
Status condition_test(Shell *shell, Fields arguments);
Status condition_matches(Shell *shell, const Value *text, const Value *pattern);

/* builtin.c, stream_builtin.c and path_utility.c: commands that the evaluator knows by heart.
 * argv holds the name too. */
typedef Status Builtin(Shell *shell, Fields argv);

Builtin *builtin_named(Str name);
Builtin builtin_echo, builtin_printf, builtin_read, builtin_mapfile;
Builtin utility_pwd, utility_dirname, utility_basename, utility_realpath, utility_ls, utility_mkdir,
    utility_rm, utility_getent;

/* Moves the leading options out of *arguments, and gives their letters. The value of an option
 * among `valued` goes, by its index there, to `values`, which starts as NULLs. */
Str builtin_options(Shell *shell, Fields *arguments, const char *valued, const Value **values);

/* command.c: runs a function, a builtin or a program; and the same, passing over functions. */
Status command_run(Shell *shell, Fields argv);
Status command_run_program(Shell *shell, Fields argv);
/* The entry of stores.json for a command, or NULL; and running it. *used is as for commands_find().
 */
const Command *command_declared(const Shell *shell, Fields argv, size_t *used);
Status command_run_declared(Shell *shell, const Command *command, Fields argv, size_t used);
/* Whether each of these stages of a pipeline is a filter, with no redirection. */
bool command_only_filters(const Shell *shell, const Node *stages);

/* guess.c: runs a program that is none of those. */
Status guess_run(Shell *shell, Fields argv);

#endif
