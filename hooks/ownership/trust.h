/* Changing the `trusted` list. A subject is a checkout, a folder of checkouts, an owner, a
 * repository or a host. Each function says on stdout what it did. */
#ifndef TAMA_HOOKS_OWNERSHIP_TRUST_H
#define TAMA_HOOKS_OWNERSHIP_TRUST_H

#include "scanner/base/str.h"

/* Stores the narrowest entry that makes the subject the user's. The empty subject is the checkout
 * in the working folder. */
bool trust_add(Arena *arena, Str subject, bool dry_run, Error *error);

/* Stores an entry as it is written. */
bool trust_add_entry(Arena *arena, Str entry, bool dry_run, Error *error);

/* Removes the entries that name the subject. It is an error if there are none. */
bool trust_remove(Arena *arena, Str subject, Error *error);

#endif
