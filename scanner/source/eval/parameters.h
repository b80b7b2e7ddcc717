/* Giving a function's parameters the arguments of a call. */
#ifndef TAMA_SOURCE_EVAL_PARAMETERS_H
#define TAMA_SOURCE_EVAL_PARAMETERS_H

#include "scanner/source/eval/object.h"

/* `alone`: the function runs for its summary, with nothing known of its arguments. */
void bind_parameters(Interp *in, Scope *scope, const Node *function, ArgumentList arguments,
                     bool alone);

/* Whether `callee`, one of several by the same name, is an overload for some other call. */
bool is_other_overload(const Value *callee, ArgumentList arguments);

/* The argument, as the call just entered receives it. See machine_pass(). */
const Value *pass_argument(Interp *in, const Value *value);

#endif
