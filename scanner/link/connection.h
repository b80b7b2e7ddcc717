/* Connects the evaluation of one file to the rest of its project. */
#ifndef TAMA_LINK_CONNECTION_H
#define TAMA_LINK_CONNECTION_H

#include "scanner/link/leads.h"
#include "scanner/link/shelf.h"

/* Set the first four, and leave the rest zeroed. */
typedef struct {
    Machine *machine;
    const Leads *leads;
    Shelf *shelf;
    bool is_last_round; /* so a new lead will not be followed */

    Linker linker;
    const Source *source;
    Map borrowed; /* path -> Parsed */
    LeadList offers;
} Connection;

/* Gives the source to evaluate, from the shelf. */
const Source *connection_open(Connection *connection, Str path, Str text);

/* A copy in `arena` of what the file offered, which outlives its evaluation. */
LeadList connection_offers(const Connection *connection, Arena *arena);

/* Returns the files to the shelf. Nothing that the evaluation made may be used after this. */
void connection_close(Connection *connection, bool is_wanted_again);

#endif
