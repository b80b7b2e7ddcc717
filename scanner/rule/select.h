/* Decides which sightings are reported, and at which statement. */
#ifndef TAMA_RULE_SELECT_H
#define TAMA_RULE_SELECT_H

#include "scanner/rule/sighting.h"

/* Adds one finding or warning for each kind, statement and store. */
void select_findings(Arena *arena, SightingList sightings, Results *results);

#endif
