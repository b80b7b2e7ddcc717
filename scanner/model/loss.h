/* The places where evaluation gives up on something.
 *
 * Whatever drops a value or leaves code unevaluated says so with machine_lose(), and need not ask
 * whether it matters: a loss that concerns no store is forgotten. Of the others, the statement rule
 * reads the place (rule/floor.h), a scan warns, and the hook refuses. */
#ifndef TAMA_MODEL_LOSS_H
#define TAMA_MODEL_LOSS_H

#include "scanner/model/machine.h"

typedef enum {
    LOSS_SYNTAX,       /* the parser skipped the text */
    LOSS_STEPS,        /* a budget of steps was spent */
    LOSS_CALL_DEPTH,   /* too many calls were in progress */
    LOSS_ALTERNATIVES, /* a value had too many alternatives */
    LOSS_SIZE,         /* a list, a record or a text was too long or too deep */
    LOSS_LINKING,      /* a name went through too many files */
} LossCause;

typedef struct {
    LossCause cause;
    Place place;
    const Store *store; /* NULL for code that was not evaluated, which is yet to be searched */
    const Step *trace;
} Loss;

typedef VEC(Loss) LossList;

/* Records that the statement at `place` drops `value`, with all that it holds. With a NULL `value`,
 * it is the code at `place` that goes unevaluated. With no `place`, the loss is put at the last
 * statement that the store passed through. */
void machine_lose(Machine *machine, LossCause cause, const Value *value, Place place);

/* What machine_lose() has recorded, in order. */
LossList machine_losses(const Machine *machine);

/* The cause, and what the author can do about it, as one sentence without its full stop. */
const char *loss_explanation(LossCause cause);

#endif
