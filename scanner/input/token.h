/* Tells a token that a server issued from one that somebody made up for a test. */
#ifndef TAMA_INPUT_TOKEN_H
#define TAMA_INPUT_TOKEN_H

#include "scanner/base/str.h"

/* The token that a field's name introduces, given the text after that name. It reads JSON, also
 * where that is quoted inside other JSON, and YAML, TOML and shell. Empty if there is none. */
Str token_after_field(Str rest);

/* Whether it is as long and as random as an issued one. */
bool token_looks_issued(Str token);

#endif
