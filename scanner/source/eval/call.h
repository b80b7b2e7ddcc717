/* A call, and finding what it is a call of. */
#ifndef TAMA_SOURCE_EVAL_CALL_H
#define TAMA_SOURCE_EVAL_CALL_H

#include "scanner/source/eval/object.h"

typedef struct Invocation {
    Scope *scope;
    const Node *callee; /* may be NULL */
    Str name;
    const Value *self;      /* one alternative of the receiver, or NULL */
    const Value *receivers; /* all of them; may be NULL even so */
    ArgumentList arguments;
    bool is_resolved; /* the callee has been sought in other files: what is unknown stays so */
    bool *changes_receiver; /* see change_receiver(); may be NULL */
} Invocation;

/* Says that the call's value replaces its receiver, in the variable or field that held it. */
static inline void change_receiver(const Invocation *call)
{
    if (call && call->changes_receiver)
        *call->changes_receiver = true;
}

const Value *evaluate_call(Interp *in, Scope *scope, const Node *node);
const Value *call_value(Interp *in, const Value *callee, const Invocation *call);
const Value *call_back(Interp *in, Scope *scope, const Value *callee, const Value *first,
                       const Value *second);
const Value *argument_at(const Invocation *call, size_t index);    /* or NULL */
const Value *argument_labelled(const Invocation *call, Str label); /* also in a record of options */
const Value *callback_of(const Invocation *call); /* the last that is a function, or NULL */
bool is_handed_a_store(Interp *in, const Invocation *call);
Str verb_of(const Invocation *call);
ArgumentList arguments_after(ArgumentList arguments, size_t count);
const Value *call_on(Interp *in, Invocation call, const Value *receivers);

#endif
