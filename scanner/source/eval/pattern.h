/* Assignment, destructuring and matching. */
#ifndef TAMA_SOURCE_EVAL_PATTERN_H
#define TAMA_SOURCE_EVAL_PATTERN_H

#include "scanner/source/eval/object.h"

void bind_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *value, bool declares);
const Value *bind_field(Interp *in, Str name, const Value *value, Place place); /* what to keep */
const Value *evaluate_bind(Interp *in, Scope *scope, const Node *bind);
Truth match_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *subject);

#endif
