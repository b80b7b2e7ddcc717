/* What inline code shows in its words and not in its effects. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_CODE_H
#define TAMA_HOOKS_JUDGE_BUILTIN_CODE_H

#include "hooks/judge/builtin/plan.h"

typedef struct {
    StrList packages; /* that it imports by name; its own files are left out */
    StrList strings;
} CodeWords;

CodeWords code_words(const Plan *plan, const Source *source);

/* What the code asks a dependency's place with, such as requests.__file__; or the empty slice. */
Str code_locator(const Plan *plan, const Source *source);

#endif
