/* A machine wired to every evaluator, with the copy rule listening. */
#ifndef TAMA_RULE_EVALUATION_H
#define TAMA_RULE_EVALUATION_H

#include "scanner/rule/analyse.h"
#include "scanner/rule/copies.h"
#include "scanner/rule/journal.h"

typedef struct {
    Machine machine;
    SightingList sightings;
    Journal journal;
    Reading reading;
} Evaluation;

/* `host` is NULL for a file. */
Evaluation *evaluation_new(Arena *arena, const Catalog *catalog, const Host *host);

/* A source for a file's bytes. NULL, with any notice and warning that are due, when the file is
 * in no language that we read, or cannot be read. */
const Source *evaluation_source(Arena *arena, const Catalog *catalog, Str name, Str text,
                                Results *results);

Results evaluation_read_file(Evaluation *evaluation, const Source *source);
Reading evaluation_read_program(Evaluation *evaluation, const Program *program);

#endif
