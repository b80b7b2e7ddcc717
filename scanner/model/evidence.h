/* Weaker evidence: what the names that code gives to things say about them. The words are the
 * "evidence" of stores.json. A folder here is a clean path, known by its last component: the name
 * of a hole, or the text itself. */
#ifndef TAMA_MODEL_EVIDENCE_H
#define TAMA_MODEL_EVIDENCE_H

#include "scanner/model/catalog.h"
#include "scanner/model/source.h"

/* Whether `word`, in lower case, is one of the words of a name in any style: copyFile, COPY_FILE.
 */
bool name_has_word(Str name, Str word);
bool name_has_any_word(Str name, StrList words);
bool name_has_word_of(Str name, const char *words); /* with spaces between */
bool name_begins_with_any(Str name, StrList words);
bool name_ends_with_any(Str name, StrList words);

/* Whether some store keeps a token in a field of this name. */
bool evidence_is_token_field(const Catalog *catalog, Str name);
bool store_has_token_field(const Store *store, Str name);

/* Whether a name has several words, as authPath and AUTH_FILE do. */
bool name_is_compound(Str name);

/* Whether a source file is a test, by its path. */
bool file_is_test(Str path);
bool place_is_test(Place place); /* also in the module of tests that ends a Rust file */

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
