/* Whether a store's bytes still hold their refresh token, on the path being evaluated.
 *
 * A sign-in without that token spends nothing, so handing one on is no copy. Code takes the token
 * out of a parsed store in place, or builds a record that leaves it out:
 *
 *     del login["tokens"]["refresh_token"]
 *     const safe = {...login.claudeAiOauth, refreshToken: undefined}
 *
 * A tag can also show that a value holds one store's bytes and not another's:
 *
 *     if login.origin == "keychain": ...
 *
 * Both are kept in machine->absent. After a branch, what is absent on every path is absent. */
#ifndef TAMA_SOURCE_EVAL_TOKEN_H
#define TAMA_SOURCE_EVAL_TOKEN_H

#include "scanner/source/eval/call.h"

void token_note_assignment(Interp *in, const Value *object, Str field, const Value *value);
void token_note_overrides(Interp *in, ArgumentList entries);      /* of a record being made */
void token_note_tags(Interp *in, ArgumentList entries);           /* of a record or a tuple */
void token_note_bind(Interp *in, Scope *scope, const Node *bind); /* once it is made */
void token_note_return(Interp *in);

/* pop("refresh_token") and its kin, which give the token that they take out; or NULL. */
const Value *token_take_out(Interp *in, const Invocation *call);

/* Says what the branch depends on. Call it before the first arm. */
void token_note_test(Interp *in, Scope *scope, const Node *test, Branch *branch);

/* Within an arm: that the test has this outcome, or that `subject` is or is not `constant`. */
void token_assume(Interp *in, Scope *scope, const Node *test, bool holds);
void token_assume_equal(Interp *in, const Value *subject, const Value *constant, bool equal);

#endif
