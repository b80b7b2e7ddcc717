/* Fitting entries to a command's words. Entries are tried in order. Each that fits may declare more
 * options, so the words are sorted into options and operands afresh after it. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_FIT_H
#define TAMA_HOOKS_JUDGE_BUILTIN_FIT_H

#include "hooks/judge/builtin/job.h"

typedef struct {
    const JobContext *context;
    Job job;            /* its operands still include the subcommands */
    bool is_call;       /* so no word is an option */
    size_t subcommands; /* how many of the operands are */
    size_t next;        /* the word to read */
} Fitting;

void fit_rows(Fitting *f, RowList rows);
void fit_sort_words(Fitting *f);

/* Takes -o, -o=PATTERN or $VARIABLE. Gives the option or the variable if the job has it, and
 * otherwise the empty slice. */
Str fit_option(const Fitting *f, Str condition);

/* Whether the text fits any of the patterns, which have `separator` between them. */
bool fit_any(Str patterns, char separator, Str text);

#endif
