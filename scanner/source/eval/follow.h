/* Whether a call of the project's own function is followed, or answered by the function's summary.
 *
 * Following every call would cost time exponential in their depth, so each function is first run
 * once with unknown arguments, and that summary answers for most calls. A call is followed when
 *
 *   - it is handed a store;
 *   - the function is small, as getters and wrappers of path joins are;
 *   - it fills a store with what it is given, or puts a store into what it is given;
 *   - it gives a store, since the arguments may say which; or
 *   - it touches a store and is handed a harness's name.
 *
 * A call that did nothing to a store is remembered, and is not followed again with equal arguments.
 * A call that is handed a store and cannot be followed is a loss (model/loss.h).
 */
#ifndef TAMA_SOURCE_EVAL_FOLLOW_H
#define TAMA_SOURCE_EVAL_FOLLOW_H

#include "scanner/source/eval/object.h"

const Value *call_function(Interp *in, Function *function, const Value *self,
                           ArgumentList arguments);

/* Starts the budget of one entry: a statement at the top of the file, or a function on its own. */
void allow_following(Interp *in);

/* Whether that budget still allows work that is not about a store. */
bool has_spare_steps(const Interp *in);

#endif
