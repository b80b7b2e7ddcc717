/* Literals, names and operators. */
#ifndef TAMA_SOURCE_EVAL_EXPRESSION_H
#define TAMA_SOURCE_EVAL_EXPRESSION_H

#include "scanner/source/eval/object.h"

const Value *evaluate(Interp *in, Scope *scope, const Node *node); /* NULL gives an unknown */
bool descend_once(Interp *in); /* takes a step and a level; pair a true with in->depth-- */
ArgumentList evaluate_arguments(Interp *in, Scope *scope, const Node *list);

#endif
