/* The leads (source/linker.h) that the files of one family have offered, and which other files
 * are worth reading for them.
 *
 * A file is read for a lead if it spells the lead's name and could mean that one by it. A name of
 * several words is enough alone. A plain word such as `create` also needs its module or its class
 * to be named, and what a test or a private name offers is seen only by its neighbours. */
#ifndef TAMA_LINK_LEADS_H
#define TAMA_LINK_LEADS_H

#include "scanner/link/index.h"
#include "scanner/rule/prefilter.h"
#include "scanner/source/linker.h"

/* In a shell's family, a lead is a script's file name. Only a field keeps its value. */
typedef VEC(Lead) LeadList;

/* Set the first three, and leave the rest zeroed. */
typedef struct {
    Arena *arena;
    Index *index;
    Language family;

    Map names;   /* -> StrList: the files, other than tests, that offer it as a member */
    Map stores;  /* from a name at the top of a file to its Store, if it is plainly one */
    Map direct;  /* the set of the members that give something other than a record */
    Map fields;  /* of const Value * */
    Map offered; /* a set, by file and lead */

    Map sought; /* from a word to the offers that make it worth seeking in this round */
    const Prefilter *filter;
} Leads;

/* Adds what is new among a file's offers to what is sought. */
void leads_learn(Leads *leads, Str file, LeadList offers);

/* Readies leads_are_used(), and says whether anything is sought; then forgets what is. */
bool leads_begin_search(Leads *leads);
void leads_end_search(Leads *leads);

/* `was_just_read`: in the round that gave the offers. */
bool leads_are_used(const Leads *leads, Arena *scratch, Str path, Str text, bool was_just_read);

/* Whether a file is a test that other code does not use, unless it plainly imports it. */
bool leads_stay_among_tests(Str path);

/* The files that offer a method of this name, unless it is a plain word that most of its
 * definitions use for something else. */
StrList leads_implementers(const Leads *leads, Str name);

#endif
