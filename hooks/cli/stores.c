/* tama stores: what counts as a credential store, and how to share each. */
#include "scanner/input/stores.h"
#include "scanner/advice/advice.h"

#include <stdio.h>

#include "hooks/cli/commands.h"
#include "scanner/base/file.h"
#include "scanner/report/show.h"

static void print_row(Arena *arena, const char *label, Str text)
{
    printf("  %-9s %s\n", label, show_text(arena, text).ptr);
}

static void print_store(Arena *arena, const Store *store)
{
    printf("%s (%s)\n", show_text(arena, store->id).ptr, show_text(arena, store->name).ptr);
    for (size_t i = 0; i < store->paths.len; i++)
        print_row(arena, i ? "" : "files", str_concat(arena, S("~/"), store->paths.items[i]));
    for (size_t i = 0; i < store->variables.len; i++) {
        const StoreVariable *variable = &store->variables.items[i];
        print_row(arena, i ? "" : "moved by",
                  str_format(arena, "$%.*s, for ~/%.*s", STR_ARG(variable->name),
                             STR_ARG(variable->stands_for)));
    }
    if (store->keychain.len)
        print_row(arena, "keychain", store->keychain);
    print_row(arena, "to share", advice_for_store(arena, store));
    if (store->sign_in.len)
        print_row(arena, "sign in", store->sign_in);
}

static bool add_project(Arena *arena, Catalog *catalog, StrList added, Error *error)
{
    Str path = stores_project_file(arena, file_real_path(arena, "."));
    for (size_t i = 0; i < added.len; i++)
        if (str_eq(file_real_path(arena, added.items[i].ptr), file_real_path(arena, path.ptr)))
            return true;
    return path.len == 0 || stores_add_project(arena, catalog, path, error);
}

int command_stores(Arena *arena, char **args)
{
    StrList files = {0};
    const Option options[] = {
        {"stores", "FILE", "add the stores that this file declares", .values = &files},
    };
    const Usage usage = {
        "tama stores", "[--stores FILE]",
        "Lists the credential stores that tama knows here: the built-in ones, yours,\n"
        "and those of the nearest .tama.json.",
        options, COUNT_OF(options)};
    int status = 0;
    if (!command_parse(arena, &usage, args, NULL, &status))
        return status;
    Error error;
    Catalog *catalog = stores_load(arena, files, &error);
    if (!catalog || !add_project(arena, catalog, files, &error))
        return command_failed(arena, &usage, &error);
    for (size_t i = 0; i < catalog->stores.len; i++) {
        fputs(i ? "\n" : "", stdout);
        print_store(arena, catalog->stores.items[i]);
    }
    return STATUS_OK;
}
