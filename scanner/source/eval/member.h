/* Members and indexes. */
#ifndef TAMA_SOURCE_EVAL_MEMBER_H
#define TAMA_SOURCE_EVAL_MEMBER_H

#include "scanner/source/eval/object.h"

const Value *member_of(Interp *in, Scope *scope, const Value *object, Str name);
const Value *method_of(Interp *in, const Value *object, Str name, bool eager); /* or NULL */
const Value *index_of(Interp *in, Scope *scope, const Value *object, const Value *key);
void store_member(Interp *in, const Value *object, Str name, const Value *value);

/* For a function in a field of one instance, which is a method of its class in all but name. */
void store_method(Interp *in, Class *class, Str name, const Value *function);
const Value *class_member(Interp *in, Class *class, Str name, const Value *self); /* or NULL */
Class *declared_class(Interp *in, const Value *value);                            /* or NULL */
const Value *typical_instance(Interp *in, Class *class);
const Value *inherited_member(Interp *in, Class *class, Str name, const Value *self); /* or NULL */
const Value *typed_unknown(Interp *in, Scope *scope, Str name, const Node *type);
const Value *read_through(Interp *in, const Value *value); /* calls a getter, follows a lead */

#endif
