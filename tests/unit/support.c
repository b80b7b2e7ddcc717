#include "tests/unit/support.h"

#include "scanner/base/buf.h"

Arena *test_arena(void)
{
    static Arena arena;
    return &arena;
}

const Catalog *test_catalog(void)
{
    static const Catalog *catalog;
    if (!catalog)
        catalog = catalog_baked(test_arena());
    return catalog;
}

const char *findings_in(const char *name, const char *text)
{
    Results results = analyse_file(test_arena(), test_catalog(), str_from(name), str_from(text));
    Buf out = {.arena = test_arena()};
    for (size_t i = 0; i < results.findings.len; i++) {
        const Finding *finding = &results.findings.items[i];
        buf_format(&out, "%s%u:%.*s", i ? " " : "", finding->line, STR_ARG(finding->store->id));
    }
    return buf_str(&out).ptr;
}

uint32_t test_random(uint64_t *state, uint32_t below)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % below;
}
