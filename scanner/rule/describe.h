/* Describes a sighting for a reader: its statement, and the steps that led to it. */
#ifndef TAMA_RULE_DESCRIBE_H
#define TAMA_RULE_DESCRIBE_H

#include "scanner/rule/sighting.h"

/* Set `arena`, and leave the rest zeroed. */
typedef struct {
    Arena *arena;
    Map positions; /* for each source, the line and column at regular offsets */
} Describer;

/* `place` is the statement to blame, in a real file. */
Finding describe_sighting(Describer *d, const Sighting *sighting, Place place);

#endif
