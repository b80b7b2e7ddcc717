/* Our hook within the text of a site's file. An empty text stands for no file.
 * Each fails, naming the file, if the text is not what the harness or tama would have written. */
#ifndef TAMA_HOOKS_SETUP_ENTRY_H
#define TAMA_HOOKS_SETUP_ENTRY_H

#include "hooks/setup/json_text.h"
#include "hooks/setup/site.h"

typedef struct {
    Str program;   /* the tama that it runs; empty if there is no entry */
    bool for_team; /* it runs the tama on PATH, and passes every call if there is none */
    Str command;   /* for a shell; empty if a module starts the program itself */

    /* In a settings file only: */
    JsonText settings;
    const Json *group, *handler;
    size_t group_index, handler_index;
} Entry;

/* "tama" and "tama-1.0", or whatever this program has been renamed to; but not "tamarin". */
bool entry_names_tama(Arena *arena, Str name);

bool entry_find(Arena *arena, const Site *site, Str text, Entry *entry, Error *error);

/* The same, reading the text from the site's file, which may be missing. */
bool entry_load(Arena *arena, const Site *site, Str *text, Entry *entry, Error *error);

/* An entry that is there keeps its place, because Codex approves hooks by their position. */
bool entry_add(Arena *arena, const Site *site, Str program, Str *text, Error *error);

/* Also removes whatever held only the entry, and empties a file that tama may have made. */
bool entry_remove(Arena *arena, const Site *site, Str *text, Error *error);

#endif
