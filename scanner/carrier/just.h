/* A justfile's variables, and the expressions that give them their values. */
#ifndef TAMA_CARRIER_JUST_H
#define TAMA_CARRIER_JUST_H

#include "scanner/carrier/setting.h"

/* A variable is worked out when it is first used, as it may be assigned below that use. */
typedef struct {
    Str expression;
    Place place;
    const Value *value;
} JustVariable;

typedef struct {
    Setting setting;
    Map variables;  /* of JustVariable */
    Map parameters; /* of the recipe being run: const Value * */
    unsigned depth;
} Just;

/* Takes a name, which may hold dashes, and any blanks before it; empty if there is none. */
Str just_name(Str *rest);

/* Takes a symbol and any blanks before it, if it is there. */
bool just_accept(Str *rest, const char *symbol);

/* Each takes one from *rest, which is a part of the statement at `place`. */
const Value *just_expression(Just *just, Str *rest, Place place);
const Value *just_operand(Just *just, Str *rest, Place place);

const Value *just_lookup(Just *just, Str name);

#endif
