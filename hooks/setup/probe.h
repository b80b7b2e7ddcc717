/* Proves a guard alive: sends it a call that it must refuse. The call itself is never run. */
#ifndef TAMA_HOOKS_SETUP_PROBE_H
#define TAMA_HOOKS_SETUP_PROBE_H

#include "hooks/setup/entry.h"

/* Starts the installed hook as its harness would, on a copy of a store in that harness's words. */
bool probe_copy(Arena *arena, Harness harness, const Entry *entry, Error *error);

/* The same on `tama allow`, which a hook refuses whichever gates are declared. */
bool probe_users_only(Arena *arena, Harness harness, const Entry *entry, Error *error);

/* Runs this program's block-external-source-edits on a write into a scratch node_modules. */
bool probe_external_source(Arena *arena, Error *error);

/* Runs its block-keychain-prompt-commands, and so asks the judge, on a read of the keychain. */
bool probe_keychain(Arena *arena, Error *error);

#endif
