/* Whether filling a harness's folder from some other folder, or from an archive, puts a sign-in
 * into it. Mostly it installs settings. */
#ifndef TAMA_RULE_RESTORE_H
#define TAMA_RULE_RESTORE_H

#include "scanner/model/world.h"

/* `source` is what the copy takes, and `at` is a store below the folder that it fills. With
 * `among_others`, that folder holds other harnesses' stores too, as the home does. */
bool restore_brings_store(Machine *machine, const Effect *copy, Str source, Location at,
                          bool among_others);

#endif
