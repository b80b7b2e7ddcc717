/* What the rules note during an evaluation. select.h makes findings and warnings of it. */
#ifndef TAMA_RULE_SIGHTING_H
#define TAMA_RULE_SIGHTING_H

#include "scanner/rule/finding.h"

typedef struct Deed Deed; /* journal.h */

/* Whether a write goes back to the store's own file, or to what may be its keychain item. */
typedef enum { HOMEWARD_NOT, HOMEWARD_FILE, HOMEWARD_ITEM } Homeward;

/* A copy of one store, or the cause of a warning about it, as the evaluation met it. */
typedef struct {
    FindingKind kind;
    Str message; /* of a warning */
    Place place; /* of the copy itself */
    Str verb;
    const Store *store;
    const Step *trace;
    const Frame *frame;
    const Deed *deed; /* NULL if no effect caused it */
    bool is_write;    /* the bytes were read first, and then written */
    bool is_target;   /* the store is copied onto */
    bool in_keychain; /* it is the keychain's item, and not the file */
    bool in_scratch;  /* it lies in a throwaway folder */

    /* See refresh.h. */
    const Value *written_to;
    Hole bytes;
    Homeward homeward;
    bool withdrawn;
} Sighting;

typedef VEC(Sighting) SightingList;

#endif
