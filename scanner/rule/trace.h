/* A value's trace, as one story from the store's name to its use. */
#ifndef TAMA_RULE_TRACE_H
#define TAMA_RULE_TRACE_H

#include "scanner/rule/finding.h"

/* The places in real files, in order. A long trace loses its middle. With a `finding`, the branches
 * that do not name its store are left out; with NULL, all are kept. */
PlaceList trace_places(Arena *arena, const Step *trace, const Finding *finding);

#endif
