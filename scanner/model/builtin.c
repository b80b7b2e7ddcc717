#include "scanner/model/builtin.h"

Catalog *catalog_builtin_deferred(Arena *arena)
{
    Catalog *catalog = NEW(arena, Catalog);
    *catalog = baked.catalog;
    catalog->commands = commands_deferred(arena, baked.commands, baked.command_count);
    catalog->calls = calls_deferred(arena, baked.calls);
    return catalog;
}

Catalog *catalog_builtin(Arena *arena)
{
    Catalog *catalog = catalog_builtin_deferred(arena);
    commands_read_all(catalog->commands);
    calls_read_all(catalog->calls);
    return catalog;
}
