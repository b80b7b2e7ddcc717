/* The statement rule, which reads the places where evaluation lost something (model/loss.h).
 *
 * A statement copies a store when it names both a store and a declared copy, or a copy and a name
 * that an earlier statement bound to a store. This takes one pass over a text, and knows no scopes.
 */
#ifndef TAMA_RULE_FLOOR_H
#define TAMA_RULE_FLOOR_H

#include "scanner/model/loss.h"
#include "scanner/rule/sighting.h"
#include "scanner/source/linker.h"

/* Adds the copies at those places, and a `lost` warning for each loss that concerns a store.
 * `linker` may be NULL. */
void floor_read(Arena *arena, const Catalog *catalog, Linker *linker, LossList losses,
                SightingList *sightings);

#endif
