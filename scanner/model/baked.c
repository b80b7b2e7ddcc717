#include "scanner/model/baked.h"

Catalog *catalog_baked_deferred(Arena *arena)
{
    Catalog *catalog = NEW(arena, Catalog);
    *catalog = baked.catalog;
    catalog->commands = commands_deferred(arena, baked.commands, baked.command_count);
    catalog->calls = calls_deferred(arena, baked.calls);
    return catalog;
}

Catalog *catalog_baked(Arena *arena)
{
    Catalog *catalog = catalog_baked_deferred(arena);
    commands_read_all(catalog->commands);
    calls_read_all(catalog->calls);
    return catalog;
}
