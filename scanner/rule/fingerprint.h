/* What makes a finding the same one from run to run. */
#ifndef TAMA_RULE_FINGERPRINT_H
#define TAMA_RULE_FINGERPRINT_H

#include "scanner/rule/finding.h"

/* 32 hex digits for each of the sorted findings, all different. They stand for its kind, file
 * and store, for its statement without white space, and for how many of just the same come before
 * it. Moving, indenting or rewrapping a statement changes nothing. */
StrList fingerprints(Arena *arena, FindingList findings);

#endif
