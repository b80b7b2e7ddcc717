/* What evaluation asks of the library: the meaning of calls that the project does not define. */
#ifndef TAMA_SOURCE_LIBRARY_KNOWLEDGE_H
#define TAMA_SOURCE_LIBRARY_KNOWLEDGE_H

#include "scanner/model/calls.h"
#include "scanner/source/eval/call.h"

/* records.c and callables.c */
const Value *construct_shape(Interp *in, ValueList names, ArgumentList arguments);
const Value *call_partial(Interp *in, const Object *partial, const Invocation *call);

/* Each of these gives NULL if the call is not one that it knows. */
const Value *call_library(Interp *in, const Invocation *call, const Symbol *callee); /* library.c */
const Value *library_property(Interp *in, Scope *scope, const Value *object, Str name);
bool is_environment(Interp *in, const Value *value);
const Value *call_language_method(Interp *in, const Invocation *call); /* methods.c */

/* lists.c */
const Value *slice_of(Interp *in, const Value *whole, const Node *start, const Node *end);

/* texts.c */
const Value *text_slice(Interp *in, const Value *whole, const Node *start, const Node *end);

/* guess/: what nothing declares or defines */
const Value *call_unknown(Interp *in, const Invocation *call);
const Value *case_with_payload(Interp *in, const Invocation *call); /* .found(bytes); or NULL */
const Value *guess_lost_path(Interp *in, Str name, ArgumentList arguments, const Value *result);
const Value *guess_member(Interp *in, const Value *object, Str name);
/* An item, or a field, of which only the lineage may be known. */
const Value *unknown_part(Interp *in, const Value *whole, Str name);
/* Of `value` to the field `name` of the `object` that `holder` spells. */
void guess_assignment(Interp *in, Scope *scope, const Node *holder, const Value *object, Str name,
                      const Value *value);
void guess_two_instances(Interp *in, Invocation *call); /* may change its arguments */
void guess_delivery(Interp *in, ArgumentList fields);   /* of a record being made */
void guess_volumes(Interp *in, Scope *scope, const Node *record);
void run_shell_in_record(Interp *in, ArgumentList fields);
void run_shell_in_list(Interp *in, ValueList items);
void run_if_script(Interp *in, const Value *value);
void run_if_returned_script(Interp *in, const Value *value);

/* format.c */
const Value *format_percent(Interp *in, const Value *format, ArgumentList arguments);
const Value *format_braces(Interp *in, Scope *scope, const Value *format, ArgumentList arguments);

/* process.c */
const Value *environment_variable(Interp *in, const Value *name);

/* cmdlets.c: tells the gates of a cmdlet and its words, as the shell does of a program. */
void announce_cmdlet(Interp *in, const Invocation *call);

#endif
