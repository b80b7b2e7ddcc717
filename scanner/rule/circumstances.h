/* Where a copy goes and why: what its advice and its fix depend on. None of this decides whether
 * a statement is a finding. */
#ifndef TAMA_RULE_CIRCUMSTANCES_H
#define TAMA_RULE_CIRCUMSTANCES_H

#include "scanner/rule/sighting.h"

/* `blamed` is the statement that is reported, in a real file. */
Circumstances circumstances_of(const Sighting *sighting, Place blamed);

#endif
