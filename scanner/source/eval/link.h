/* Names and fields that cross functions and files. See linker.h. */
#ifndef TAMA_SOURCE_EVAL_LINK_H
#define TAMA_SOURCE_EVAL_LINK_H

#include "scanner/source/eval/object.h"

const Value *symbol_resolve(Interp *in, Symbol *symbol); /* NULL if no file defines it */
const Value *local_method(Interp *in, Scope *from, Str name, const Value *self);
const Value *foreign_method(Interp *in, Scope *from, Str class_name, Str name, const Value *self);
const Value *known_field(Interp *in, Str class_name, Str name); /* or NULL */
void learn_field(Interp *in, Str class_name, Str name, const Value *value);
void remember_field(Interp *in, Str key, Str name, const Value *value);
static inline bool is_lead(const Interp *in, Str name)
{
    return in->linker && in->linker->is_lead(in->linker, name);
}

void offer_leads(Interp *in);

#endif
