/* Work spread over threads. */
#ifndef TAMA_BASE_PARALLEL_H
#define TAMA_BASE_PARALLEL_H

#include <stddef.h>

/* Padding of this size keeps what two threads write out of one cache line. */
enum { CACHE_LINE = 128 };

/* Runs work(context, 0) ... work(context, jobs - 1) at once, each on a thread with a stack deep
 * enough for the parsers, and waits for all of them. */
void parallel_run(size_t jobs, void (*work)(void *context, size_t worker), void *context);

#endif
