/* What copies no store and still signs its owner out: a link or a mount that a refresh breaks,
 * and a store that is filled from a secret. Each is a warning. */
#ifndef TAMA_RULE_HAZARDS_H
#define TAMA_RULE_HAZARDS_H

#include "scanner/rule/sighting.h"

void hazards_consider(Machine *machine, const Effect *effect, SightingList *sightings);

#endif
