/* What a text does with the paths around a copy: which it fills, and which it carries on.
 * A copy is described only when the evaluation ends, so this can say what became of it. */
#ifndef TAMA_RULE_JOURNAL_H
#define TAMA_RULE_JOURNAL_H

#include "scanner/rule/sighting.h"

/* Set `machine`, and leave the rest zeroed. */
typedef struct {
    Machine *machine;
    size_t deeds; /* how many there are */
    Map changed;  /* path -> the statements that write, link or move it */
    Map carried;  /* path -> the last Deed that mounts it, or copies it on */
    Map runs;     /* statement -> its Runs */
    Map themes;   /* source -> what circumstances.c has learnt of the whole file */
} Journal;

/* The effect behind a sighting. It has no filter. */
struct Deed {
    Effect effect;
    Journal *journal;
    size_t order;
};

/* Takes in an effect, and gives its Deed to the sightings from `first` on, which it caused. */
void journal_note(Journal *journal, const Effect *effect, SightingList *sightings, size_t first);

/* Whether any statement but `own` writes, links or moves the file. */
bool journal_is_changed(const Journal *journal, Str path, Place own);

/* What mounts the file or a folder above it, or copies that on after the deed that made it; NULL
 * if nothing does. */
const Effect *journal_carrier(const Deed *made, Str path);

/* Each time that one statement copied a store. */
typedef struct {
    VEC(const Deed *) deeds;
    bool has_others; /* it also copied what is no store, or ran too often to list */
} Runs;

Runs journal_runs(const Journal *journal, Place place);

#endif
