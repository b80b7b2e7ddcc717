/* Weaker evidence: what the names that code gives to things say about them. The words are the
 * "evidence" of stores.json. A folder here is a clean path, known by its last component: the name
 * of a hole, or the text itself. */
#ifndef TAMA_MODEL_EVIDENCE_H
#define TAMA_MODEL_EVIDENCE_H

#include "scanner/base/name.h"
#include "scanner/model/catalog.h"
#include "scanner/model/source.h"

/* Whether the name has a word from one of the catalog's lists. */
bool evidence_says(const Catalog *catalog, Str name, Words words);

/* Whether some store keeps a token in a field of this name. */
bool evidence_is_token_field(const Catalog *catalog, Str name);
bool store_has_token_field(const Store *store, Str name);

/* Some user's home: ~, /root, /home/dev, {?userHome}. */
bool evidence_is_user_home(Str folder);

/* Whether a name in code, such as codexHome, calls a folder some harness's home. */
bool evidence_names_a_home(const Catalog *catalog, Str name);

/* Of two names for one unknown, the later, if it says more about whose home that is. */
Str locate_better_name(const Catalog *catalog, Str earlier, Str later);

/* Whether a file with the store's name is that store, in a `folder` that is not the `expected`
 * one: {?codexHome}, .codex-work, /mnt/codex-seed, {?agentDir}. */
bool evidence_holds_file(const Catalog *catalog, const Store *store, Str folder, Str expected);

/* Whether a whole folder is called a harness's home, or its mount; `claudeDir` is not enough,
 * being as often a project's own. If so, *name is what it is called. */
bool evidence_is_whole_home(const Catalog *catalog, Str folder, Str *name);

/* The weakest: a store's file name in an unknown folder that is called a home, a profile or the
 * like, where the `context`, a whole file, speaks of that store's harness. */
const Store *evidence_from_context(const Catalog *catalog, Str path, Str context);

#endif
