/* The files that an evaluation believes in: the stores, wherever a path says they are; what the
 * text itself has written and linked; and, for a live command only, the names on disk.
 * No store is ever opened. Reading one gives a HOLE_BYTES that says which store, from where. */
#ifndef TAMA_MODEL_WORLD_H
#define TAMA_MODEL_WORLD_H

#include "scanner/model/locate.h"
#include "scanner/model/machine.h"

/* A file that the text wrote. */
typedef struct {
    Str path;
    ValueList pieces;   /* what was written, in order */
    Place place;        /* of the last write */
    bool appended;      /* the pieces follow whatever the file held before */
    const Value *link;  /* if it is a link instead: to this path */
    const Frame *entry; /* see frame_entry() */
    bool was_run;       /* set by whoever evaluates it */
} WorldFile;

typedef struct {
    const Value *path;
    bool is_folder;
} WorldEntry;

typedef VEC(WorldEntry) WorldEntries;

World *world_new(Machine *machine);

/* `path` as seen from `cwd`, cleaned. A NULL `cwd` is where the evaluation started. */
const Value *world_path(Machine *machine, const Value *cwd, const Value *path);

/* The path of the keychain's item for each of these services, named at `place`. */
const Value *world_keychain_item(Machine *machine, const Value *services, Place place);

/* The stores at or below one alternative of a path, seen through links and through the
 * variables that move them. */
LocationList world_locate(Machine *machine, Str path);

/* As locate_leads_to_store(), remembered. */
bool world_leads_to_store(Machine *machine, Str text);

/* Those alternatives of a path that could be a store, through the text's own links; or NULL. */
const Value *world_follow(Machine *machine, const Value *path);

/* The store that any alternative of the path is, or NULL. */
const Store *world_store_at(Machine *machine, const Value *path);

/* What the statement at `place` gets by reading the file: a store's bytes, what the text wrote
 * there, or else world_some_content(). */
const Value *world_read(Machine *machine, const Value *path, Place place);

/* Something that was saved: the whole of some other file, a keychain item, a database's record.
 * Writing that over a store is copying onto the store. */
const Value *world_some_content(void);
bool world_is_some_content(const Value *value);

/* /dev/zero and its kind: what they put over a store is no copy of anything. */
bool world_is_device(const Value *path);

/* A store's bytes, got by the statement at `place` from somewhere other than its file. */
const Value *world_bytes(Machine *machine, const Store *store, const Step *trace, Place place);

/* The bytes of the stores below a folder that `filter` (optional) keeps, as in an archive of it.
 * NULL if there are none. A path that is a store gives that store's. */
const Value *world_read_tree(Machine *machine, const Value *path, const Filter *filter,
                             Place place);

bool world_holds_bytes(Str text);

/* Only the stores' bytes that the value holds, however deep, as one text; NULL if none.
 * This is what is left of a value after compressing, encoding or reformatting it. */
const Value *world_bytes_in(Machine *machine, const Value *value);

/* A field of parsed bytes: the bytes again if that field holds a token, and otherwise NULL. */
const Value *world_field(Machine *machine, const Value *bytes, Str field);

/* Whether no token is left without the field. One provider's entry among several leaves some. */
bool world_holds_every_token(Machine *machine, const Value *bytes, Str field);

/* As world_bytes_in(), for a call that parses or encodes them: a token that is later taken out of
 * the result stays in the argument, and the other way round. */
const Value *world_bytes_anew(Machine *machine, const Value *value, Place place);

/* Takes the refresh token out of the bytes that the value holds, and gives it; NULL if it holds
 * none. The bytes join machine->absent, and no search finds them while they are there. */
const Value *world_strip(Machine *machine, const Value *value, Place place);

/* Makes absent all that came from the same files as `ruled_out`, unless `kept` did too. */
void world_rule_out(Machine *machine, const Value *ruled_out, const Value *kept);

/* Joins of machine->absent, for where two paths meet. NULL is the empty set. */
const Absence *absence_in_both(Arena *arena, const Absence *a, const Absence *b);
const Absence *absence_in_either(Arena *arena, const Absence *a, const Absence *b);

bool world_has_read_store(const Machine *machine);

/* The store whose bytes a hole stands for, and the path that they were read from. */
const Store *world_bytes_store(const Machine *machine, Hole hole);
Str world_bytes_origin(const Machine *machine, Hole hole);

/* What is known to be directly in a folder: a real folder holds more. Paths extend `folder`. */
WorldEntries world_list(Machine *machine, const Value *folder);

/* The known paths that a pattern (base/glob.h) matches from `cwd`, spelled as the pattern
 * spells them: relative if it is. `pattern` is one text. */
ValueList world_glob(Machine *machine, const Value *cwd, const Value *pattern, unsigned flags);

/* The file that the text wrote at this path, or NULL; and all that it holds. */
WorldFile *world_file(Machine *machine, Str path);
const Value *world_content(Machine *machine, const WorldFile *file);

/* What the text last wrote at any alternative of the path, or NULL. An unknown path is taken for
 * the last unknown that was written, as a temporary file's name is for its handle. */
const Value *world_written(Machine *machine, const Value *path);

/* What the file at one path holds, if the text wrote all of it from literals, variables of the
 * environment and stores' bytes; otherwise NULL. */
const Value *world_known_content(Machine *machine, const Value *path);

/* The links below a folder that lead to a store: the text's own, and for a live command those on
 * disk. A copy that follows links takes what they lead to. */
ValueList world_links_below(Machine *machine, const Value *folder);

/* While this is set, what is read goes only to the terminal. The disk is then not searched for the
 * other names of stores, which would slow down every cat and grep. */
void world_only_show(Machine *machine, bool only_shows);

/* Forgets a link, as when a mount ends. */
void world_unlink(Machine *machine, Str path);

bool world_has_links(const Machine *machine); /* of the text's own, to a store */

/* Whether the text has so far written nothing, linked nothing and moved no store. */
bool world_is_untouched(const Machine *machine);

/* Every file that the text wrote or linked, in order: entries of WorldFile. */
const Map *world_files(const Machine *machine);

/* For machine.c: learns from an effect, and from a name that the code gives to a value. */
void world_apply(Machine *machine, const Effect *effect);
const Value *world_name(Machine *machine, Str name, const Value *value);

#endif
