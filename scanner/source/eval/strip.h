/* Taking the refresh token out of a parsed store. */
#ifndef TAMA_SOURCE_EVAL_STRIP_H
#define TAMA_SOURCE_EVAL_STRIP_H

#include "scanner/source/eval/object.h"

void strip_on_assignment(Interp *in, const Value *object, Str field, const Value *value);
void strip_overridden(Interp *in, ArgumentList entries); /* of a record being made */

#endif
