/* The leads (source/linker.h) that a project's files have offered, and the Linker through which
 * one file's evaluation asks about them and offers its own. */
#ifndef TAMA_LINK_LEADS_H
#define TAMA_LINK_LEADS_H

#include "scanner/link/resolve.h"

typedef struct {
    Str name, key;
    const Value *value; /* of a field; otherwise NULL */
} Offer;

typedef VEC(Offer) OfferList;

/* Of one family of files. Zeroed, there are none. */
typedef struct {
    Map names;    /* -> Str: the first file that offered it */
    Map fields;   /* of const Value * */
    Map keys;     /* a set */
    Map new_keys; /* those that have gained a lead since leads_take_keys() */
} Leads;

void leads_learn(Arena *arena, Leads *leads, Str file, OfferList offers);
StrList leads_take_keys(Arena *arena, Leads *leads);

typedef struct {
    Linker linker;
    Index *index;
    const Leads *leads;
    Arena *arena;
    OfferList offers;
} FileLinker;

/* Connects a machine that is about to read `source` to the rest of its project. */
FileLinker *leads_link(Machine *machine, Index *index, const Leads *leads, const Source *source);

/* A copy in `arena` of what the file offered, which outlives its evaluation. */
OfferList leads_offered(Arena *arena, const FileLinker *file);

#endif
