/* `tama trust`, `tama allow` and `tama install --trust` lift refusals, which is for the user, so an
 * agent may not run them. This holds whichever gates are declared. */
#ifndef TAMA_HOOKS_GATES_USERS_ONLY_H
#define TAMA_HOOKS_GATES_USERS_ONLY_H

#include "hooks/gates/case.h"

#define USERS_ONLY_REFUSAL "tama: BLOCKED: "

/* The refusal of a call that would run one of them, at any depth; otherwise empty. */
Str users_only_refusal(Case *c);

#endif
