/* How much a value has to do with a store. Both evaluators ask this one question to decide where
 * to spend steps, and what may be dropped at a cap. */
#ifndef TAMA_MODEL_RELEVANCE_H
#define TAMA_MODEL_RELEVANCE_H

#include "scanner/model/value.h"

typedef enum {
    RELEVANCE_NONE,
    RELEVANCE_WORD,    /* it names a harness, or a file of the harness that is no store */
    RELEVANCE_MENTION, /* several words, one of them a store's path: a message or a command */
    RELEVANCE_STORE,   /* a store, a part of its path, its bytes, or a command that copies it */
} Relevance;

/* The highest of any alternative, and of anything that it holds at any depth. NULL has none. */
Relevance relevance_of(Machine *machine, const Value *value);

/* The one text among the alternatives that matters most: the most relevant, and of those the
 * longest. For where only one can be taken. An unknown if none is a text. */
const Value *relevance_foremost(Machine *machine, const Value *value);

/* For choice.c: `whole` is `start` and `added` more bytes, so a long start need not be read again.
 */
void relevance_note_append(Machine *machine, const Value *whole, const Value *start, size_t added);

/* Calls `visit` on each text with a trace that the value is or holds, until it returns false.
 * Lists and records may hold themselves. `visit` must not start another search.
 * Returns how many of them it met. */
typedef bool TextVisitor(const Value *text, void *context);
size_t relevance_search(Machine *machine, const Value *value, TextVisitor *visit, void *context);

/* Adds to the set `seen` each store that the value names or holds, and says whether one was new.
 * A store counts once for each command that is given it. */
bool relevance_adds_store(Machine *machine, const Value *value, Map *seen);

#endif
