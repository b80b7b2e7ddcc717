/* Running the project's own functions and constructors. */
#ifndef TAMA_SOURCE_EVAL_FUNCTION_H
#define TAMA_SOURCE_EVAL_FUNCTION_H

#include "scanner/source/eval/object.h"

/* Runs the body, in a call that has been entered. Without a signature (follow.c), nothing is known
 * of the arguments. */
const Value *run_function(Interp *in, Function *function, const Value *self, ArgumentList arguments,
                          Str signature);

/* Gives the function its summary, unless it has one or is in progress. */
void summarise(Interp *in, Function *function);

/* A function that is handed on stands for the store that it gives, as an open file does for its
 * path. Any other value comes back as it is. */
const Value *with_what_it_gives(Interp *in, const Value *value);

const Value *construct(Interp *in, Class *class, ArgumentList arguments);
const Value *constructor_of(Interp *in, Class *class, const Value *self); /* or NULL */
Str constructor_name(const Scope *scope); /* empty in a language that has none */

#endif
