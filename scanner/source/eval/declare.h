/* What a block defines before it runs. */
#ifndef TAMA_SOURCE_EVAL_DECLARE_H
#define TAMA_SOURCE_EVAL_DECLARE_H

#include "scanner/source/eval/scope.h"

Module *module_of(Interp *in, const Tree *tree);
void declare_all(Interp *in, Scope *scope, const Node *statements);
const Value *function_value(Interp *in, Scope *scope, const Node *node);
const Value *class_value(Interp *in, Scope *scope, const Node *node);
Str exported_name(const Scope *scope, const Node *target); /* of module.exports[.name]; or empty */

#endif
