/* Blocks, branches, loops and jumps. */
#ifndef TAMA_SOURCE_EVAL_STATEMENT_H
#define TAMA_SOURCE_EVAL_STATEMENT_H

#include "scanner/source/eval/scope.h"

const Value *execute(Interp *in, Scope *scope, const Node *statement);
void execute_class_body(Interp *in, const Value *value, const Node *node); /* once declared */
const Value *evaluate_control(Interp *in, Scope *scope, const Node *node);

#endif
