/* The copy rule: which effects copy a store. */
#ifndef TAMA_RULE_COPIES_H
#define TAMA_RULE_COPIES_H

#include "scanner/rule/sighting.h"

void copies_consider(Machine *machine, const Effect *effect, SightingList *sightings);

#endif
