/* Which of a file's functions run on their own, and when.
 *
 * Every body that could meet a store is evaluated at least once. A body could meet one if it
 * spells a store's name, or uses a *live name*: a variable or a field that holds a store, a
 * function that gives one, or a lead from another file. Finding that out takes a walk of its tree,
 * which costs far less than evaluating it. */
#ifndef TAMA_SOURCE_EVAL_BODIES_H
#define TAMA_SOURCE_EVAL_BODIES_H

#include "scanner/source/eval/object.h"

/* Notes a function of the entry file, to be run on its own later. */
void bodies_add(Interp *in, Function *function);

/* Notes that a field has been given a function, or that a folder has been made a harness's home.
 * Bodies that have run without knowing it run again. */
void bodies_note_method(Interp *in, Str field);
void bodies_note_home(Interp *in);

/* Has a function run on its own, although it has run before. */
void bodies_run_again(Interp *in, Function *function);

/* Whether a module's variable holds a store that a function above the current statement may read.
 */
bool bodies_may_have_read(Interp *in, const Binding *variable, Str name);

/* Whether running a closure could matter even if nothing uses its result. */
bool body_may_matter(Interp *in, const Function *function);

/* The same, for a function that is asked about again and again. */
bool body_may_give_a_store(Interp *in, Function *function);

/* Runs the entry file: its statements, and then its functions. Offers its leads. */
void bodies_run(Interp *in, const Tree *tree);

#endif
