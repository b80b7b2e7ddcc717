/* Guesses about code that nothing declares or defines. Names are most of the evidence, and their
 * words are the "evidence" of stores.json. tama-stores(5) lists each guess by the name that its
 * comment gives, and tests/cases/source/guesses.txt has a case that fails without it. */
#ifndef TAMA_SOURCE_GUESS_GUESS_H
#define TAMA_SOURCE_GUESS_GUESS_H

#include "scanner/model/lineage.h"
#include "scanner/source/library/library.h"

static inline bool name_says(const Interp *in, Str name, Words words)
{
    return evidence_says(in->machine->catalog, name, words);
}

/* results.c */
const Value *guess_result(Interp *in, const Invocation *call);
/* Whether the words are in how the callee is spelled, or in what made its receiver. */
bool receiver_says(Interp *in, const Invocation *call, Words words);
bool unknown_says(Interp *in, const Value *value, Words words);
const Value *bytes_among(Interp *in, ArgumentList arguments); /* or NULL */
const Value *item_named(Interp *in, const Invocation *call);  /* its path, or NULL */

/* commands.c */
bool runs_a_command(Interp *in, const Invocation *call, bool has_store);

/* mounts.c */
void guess_mounts(Interp *in, const Invocation *call);

/* documents.c */
Lineage lineage_of_value(Interp *in, const Value *value);
bool is_network_call(Interp *in, const Invocation *call);
bool is_given_sql(const Invocation *call, const char *verbs); /* a statement that starts so */
/* The unknown, or the parsed sign-in, that `holder` spells comes to hold the value as a field. */
void hold_in_field(Interp *in, Scope *scope, const Node *holder, const Value *object, Str name,
                   const Value *value);

#endif
