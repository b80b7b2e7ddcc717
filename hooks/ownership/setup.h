/* The account's part in `tama install` and `tama doctor`. Each function explains itself on
 * stdout, in whole lines, and says how to fix what is wrong. */
#ifndef TAMA_HOOKS_OWNERSHIP_SETUP_H
#define TAMA_HOOKS_OWNERSHIP_SETUP_H

#include "scanner/base/str.h"

typedef struct {
    const char *account; /* --account, or NULL */
    StrList trust;       /* each --trust */
    bool dry_run;        /* nothing is asked, sent or saved */
} OwnerChoice;

typedef enum { ACCOUNT_KNOWN, ACCOUNT_UNKNOWN, ACCOUNT_ERROR } Account;

/* Saves the choice in config.json, and says whose checkouts count as the user's and how to trust
 * an organisation. With no account known, a terminal is asked for one. */
Account ownership_set_up(Arena *arena, const OwnerChoice *choice);

/* Says the same, whether forks can be seen, and whose the checkout in the working folder is. */
Account ownership_check(Arena *arena);

#endif
