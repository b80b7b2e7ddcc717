/* Writing a store's bytes back to where they were read is a refresh, and no copy. That may show
 * only later, so a sighting of such a write can be withdrawn. */
#ifndef TAMA_RULE_REFRESH_H
#define TAMA_RULE_REFRESH_H

#include "scanner/rule/sighting.h"

bool refresh_returns_home(Machine *machine, Hole bytes, const Value *target);

/* After a write, whose own sightings are those from `first` on. */
void refresh_note_write(Machine *machine, const Effect *write, SightingList *sightings,
                        size_t first);

/* After a file that the text wrote is moved, or copied, over another. */
void refresh_note_draft(Machine *machine, const Effect *move, SightingList *sightings);

#endif
