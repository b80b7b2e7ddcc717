/* What block-credential-copies says, in a live hook and in git's. Texts are masked and escaped,
 * and NUL-terminated with no final newline. A finding with no file is "the shell command". */
#ifndef TAMA_REPORT_REFUSAL_H
#define TAMA_REPORT_REFUSAL_H

#include "scanner/rule/finding.h"

/* The gate's fixed wording with a line per finding, then the advice and the line numbers. */
Str refusal_text(Arena *arena, FindingList findings);

/* For a call or a commit that passes: a line for each warning, and then the advice. */
Str warnings_text(Arena *arena, FindingList warnings);

#endif
