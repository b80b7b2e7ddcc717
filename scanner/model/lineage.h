/* Where a text that is put into a store came from. A sign-in that was saved makes that a copy, as
 * in every account switcher; a fresh one, a fake and a value from the environment do not.
 *
 * A lineage travels as the name of a hole. The hole stands alone, or before the bytes of a store
 * whose token it has replaced. */
#ifndef TAMA_MODEL_LINEAGE_H
#define TAMA_MODEL_LINEAGE_H

#include "scanner/model/machine.h"

/* Of several alternatives, the last in this order counts. */
typedef enum {
    LINEAGE_NONE,  /* a literal, or the store's own bytes */
    LINEAGE_GIVEN, /* a parameter, as it is: the callers know more */
    LINEAGE_UNKNOWN,
    LINEAGE_SECRET, /* a variable of the environment, which earns a warning instead */
    LINEAGE_FRESH,  /* a server has just issued it */
    LINEAGE_RECORD, /* names say that it was saved: account.tokens, db.get(name) */
    LINEAGE_SAVED,  /* it was read from another file, a database or a keychain item */
} Lineage;

static inline Lineage lineage_higher(Lineage a, Lineage b)
{
    return a > b ? a : b;
}

/* Whether only a guess can say if it was saved. */
static inline bool lineage_is_open(Lineage lineage)
{
    return lineage == LINEAGE_GIVEN || lineage == LINEAGE_UNKNOWN || lineage == LINEAGE_RECORD;
}

Lineage lineage_of_name(const Catalog *catalog, Str name);
Lineage lineage_of_text(Machine *machine, const Value *text);

/* A text of that lineage. */
const Value *lineage_text(Arena *arena, Lineage lineage);

/* Whether the effect, in the calls in progress, makes a copy by putting the text into a store. */
bool lineage_is_saved(Machine *machine, const Value *text, const Effect *effect);

#endif
