/* Where the evaluation of a script spends its steps.
 *
 * A large script calls its helpers along exponentially many paths, and nearly none has to do with
 * a store. So once a file or a function has cost much, a call is skipped if it would repeat one
 * that was made already, as far as stores go:
 *
 *     the same telling values in its arguments, its input and the shell's variables,
 *     and last time it printed none and assigned none.
 *
 * A value is telling if it could be, or become, a store's path or bytes. A live command is always
 * read in full. */
#ifndef TAMA_SHELL_EFFORT_H
#define TAMA_SHELL_EFFORT_H

#include "scanner/shell/state.h"

bool effort_is_hurried(const Shell *shell);

/* A hash of the telling texts that a value is or holds; 0 if there are none, or for NULL. */
uint64_t effort_print(Shell *shell, const Value *value);

/* Whether the code names a store, or a variable whose value is telling. */
bool effort_is_telling_code(Shell *shell, Str code);

/* Whether a function's body, run with unknown arguments, could neither meet a store nor change what
 * other code does: it names no harness, no file, no other function and no variable that is set, it
 * assigns only its own variables, and no plain path has been made to lead to a store. */
bool effort_is_idle_code(const Shell *shell, Str code);

/* All that is telling about a call from the statement at hand, as a key of Function.fruitless. */
Str effort_call_key(Shell *shell, const Value *arguments);

/* Skips the call if it may be, and says whether it was. What the function assigns is then unknown.
 */
bool effort_skips(Shell *shell, const Function *function, Str key);

/* Remembers a call that began when the journal had the length `mark`. */
void effort_note_call(Shell *shell, Function *function, Str key, size_t mark, const Value *printed);

#endif
