/* Quoted strings, as JSON, TOML, Groovy and just all write them. */
#ifndef TAMA_CARRIER_QUOTED_H
#define TAMA_CARRIER_QUOTED_H

#include "scanner/base/str.h"

/* Takes the string that starts *rest, in one or three of its first byte, and gives its inside as
 * written. With `escapes`, a quote behind a backslash does not end it. */
Str quoted_take(Str *rest, bool escapes);

/* The inside of a string with its backslash escapes decoded. */
Str quoted_decode(Arena *arena, Str inside);

#endif
