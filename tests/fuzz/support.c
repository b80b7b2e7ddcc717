#include "tests/fuzz/support.h"

#include <stdio.h>
#include <stdlib.h>

#include "scanner/base/limits.h"
#include "scanner/rule/evaluation.h"

/* Far less than a real file gets, so that inputs which spend it all do not take over the run. */
enum { STEPS = 3000 };

void fuzz_require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

size_t fuzz_choose(Str *input, size_t count)
{
    size_t choice = (uint8_t)(str_at(*input, 0) - '0') % count;
    *input = str_skip(*input, 1);
    return choice;
}

static const Catalog *catalog(void)
{
    static Arena arena;
    static const Catalog *loaded;
    if (!loaded)
        loaded = catalog_baked(&arena);
    return loaded;
}

static Results analyse(Arena *arena, Str name, Str text)
{
    Results unread = {0};
    const Source *source = evaluation_source(arena, catalog(), name, text, &unread);
    Evaluation *evaluation = evaluation_new(arena, catalog(), NULL);
    /* Reading a file adds an allowance for each of its bytes, which this takes back. */
    evaluation->machine.steps_left = STEPS - LIMIT_STEPS_PER_BYTE * (source ? source->text.len : 0);
    return source ? evaluation_read_file(evaluation, source) : unread;
}

void fuzz_analyse(Str input, const char *const *names, size_t count)
{
    static Arena arena; /* reused, since the sanitizer makes fresh memory dear */
    Str name = str_from(names[fuzz_choose(&input, count)]);
    Results results = analyse(&arena, name, input);
    unsigned most_lines = 1;
    for (size_t i = 0; i < input.len; i++)
        most_lines += input.ptr[i] == '\n' || input.ptr[i] == '\r';
    Str text = source_of_file(&arena, name, input, LANGUAGE_NONE)->text; /* lone CRs are mended */
    for (size_t i = 0; i < results.findings.len; i++) {
        const Finding *finding = &results.findings.items[i];
        fuzz_require(str_eq(finding->file, name), "a finding is in the file");
        fuzz_require(1 <= finding->line && finding->line <= finding->end_line &&
                         finding->end_line <= most_lines,
                     "a finding's lines are the file's");
        fuzz_require(str_contains(text, finding->statement), "a statement is the file's own text");
        fuzz_require(finding->store && finding->trace.len, "a finding has a store and a trace");
    }
    arena_reset(&arena);
}
