/* The statement rule, for a file whose evaluation spent its budget.
 *
 * A statement copies a store when it names both a store and a declared copy, or a copy and a name
 * that an earlier statement bound to a store. It runs to its `;`, or to the end of a line that no
 * `.` or `?` continues, with parentheses and brackets kept together. This takes one pass, and
 * knows no scopes. */
#ifndef TAMA_RULE_FLOOR_H
#define TAMA_RULE_FLOOR_H

#include "scanner/rule/sighting.h"

void floor_read(Arena *arena, const Catalog *catalog, const Source *source,
                SightingList *sightings);

#endif
