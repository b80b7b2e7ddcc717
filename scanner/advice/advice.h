/* What a finding is called, and what to do about it. The facts about each harness come from
 * stores.json. Texts here hold scanned text as it was: report/show.h makes them fit to show. */
#ifndef TAMA_ADVICE_ADVICE_H
#define TAMA_ADVICE_ADVICE_H

#include "scanner/rule/finding.h"

/* As reports spell it: "local", "container". */
const char *destination_name(Destination destination);

/* The command or call that copies, in words where it is only a mark. */
Str advice_subject(const Finding *finding);

/* A sentence without its full stop: cp copies Codex's sign-in (~/.codex/auth.json) to ... */
Str advice_label(Arena *arena, const Finding *finding);

/* What to do instead, for a copy or a warning, in a few sentences. */
Str advice_for(Arena *arena, const Finding *finding);

/* How processes on one machine can share the store safely. */
Str advice_for_store(Arena *arena, const Store *store);

/* Where the sign-in is kept: its file, from ~, or its keychain item. */
Str advice_store_place(Arena *arena, const Finding *finding);

#endif
