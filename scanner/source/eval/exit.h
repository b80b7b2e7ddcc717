/* What a function does on each of its ways out: it runs what it has deferred, and leaves values in
 * the variables that it was given by reference. */
#ifndef TAMA_SOURCE_EVAL_EXIT_H
#define TAMA_SOURCE_EVAL_EXIT_H

#include "scanner/source/eval/object.h"

/* The statement has just run where it stands. It runs again if a store is assigned before an exit.
 */
void exit_note_deferred(Interp *in, Scope *scope, const Node *statement);

/* A parameter, already bound, that stands for its caller's variable. `argument` may be NULL. */
void exit_note_reference(Interp *in, Binding *parameter, const Argument *argument);

/* Of an assignment's target, which may point such a parameter somewhere else. */
void exit_note_assignment(Interp *in, const Scope *scope, const Node *target);

/* At the end of a block. `before` is what had been deferred at its start. */
void exit_block(Interp *in, const Scope *scope, Deferred *before);

/* At a return, and at the end of the body. */
void exit_function(Interp *in);

/* Back in the caller: assigns its variables. Gives what they got that bears on a store, or NULL. */
const Value *exit_hand_back(Interp *in, const Activation *finished);

#endif
