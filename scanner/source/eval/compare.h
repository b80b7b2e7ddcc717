/* Tests on texts, decided only where a store's name is involved. */
#ifndef TAMA_SOURCE_EVAL_COMPARE_H
#define TAMA_SOURCE_EVAL_COMPARE_H

#include "scanner/source/eval/object.h"

typedef enum { TEST_EQUALS, TEST_STARTS, TEST_ENDS, TEST_CONTAINS, TEST_GLOB, TEST_REGEX } TextTest;
Truth test_text(Interp *in, TextTest test, const Value *text, const Value *against);
Truth test_membership(Interp *in, const Value *collection, const Value *item);

#endif
