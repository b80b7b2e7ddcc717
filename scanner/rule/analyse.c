#include "scanner/rule/analyse.h"

#include "scanner/rule/evaluation.h"

Results analyse_file(Arena *arena, const Catalog *catalog, Str name, Str text)
{
    Results unread = {0};
    const Source *source = evaluation_source(arena, catalog, name, text, &unread);
    return source ? evaluation_read_file(evaluation_new(arena, catalog, NULL), source) : unread;
}

Reading analyse_program(Arena *arena, const Catalog *catalog, const Host *host,
                        const Program *program)
{
    return evaluation_read_program(evaluation_new(arena, catalog, host), program);
}
