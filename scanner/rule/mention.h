/* The prefilter's second look, at a text in which it found a name.
 *
 * Programs that work with harnesses say "claude" and ".codex/config.toml" everywhere, and neither
 * can become a store. A file with nothing more is not parsed, unless it uses a name from another
 * file that leads to a store (link/keys.h). */
#ifndef TAMA_RULE_MENTION_H
#define TAMA_RULE_MENTION_H

#include "scanner/model/catalog.h"
#include "scanner/model/source.h"
#include "scanner/rule/prefilter.h"

/* `names` finds the catalog's names. Shell and its carriers pass with any of them. */
bool mention_may_be_store(Arena *arena, const Catalog *catalog, const Prefilter *names,
                          Language language, Str text);

/* The same test, for any language. */
bool mention_spells_way_to_store(Arena *arena, const Catalog *catalog, const Prefilter *names,
                                 Str text);

/* Whether the offset lies on a line that is plainly a comment. */
bool mention_is_in_comment(Str text, size_t at);

#endif
