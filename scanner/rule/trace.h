/* A value's trace, as one story from the store's name to its use. */
#ifndef TAMA_RULE_TRACE_H
#define TAMA_RULE_TRACE_H

#include "scanner/model/machine.h"

/* The places in real files, in order. A long trace loses its middle. With a `store`, the branches
 * that add nothing to its path are left out; with NULL, all are kept. */
PlaceList trace_places(Arena *arena, const Step *trace, const Store *store);

#endif
