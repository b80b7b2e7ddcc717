/* tama hooks: shows and changes the registry. */
#include <stdio.h>

#include "hooks/cli/commands.h"
#include "hooks/config/lock.h"
#include "hooks/gates/registry.h"
#include "hooks/setup/installed.h"
#include "scanner/report/show.h"

static const char *calls_read(const Declaration *declaration)
{
    if (declaration->reads_commands && declaration->reads_writes)
        return "commands, writes";
    return declaration->reads_commands ? "commands" : "writes";
}

static void list(Arena *arena, const Registry *registry)
{
    if (registry->declared.len == 0)
        fprintf(stderr, "No gate is declared. Run `tama install`.\n");
    for (size_t i = 0; i < registry->declared.len; i++) {
        const Declaration *declaration = &registry->declared.items[i];
        printf("%-31s %-17s %s\n", declaration->gate->name, calls_read(declaration),
               show_text(arena, declaration->summary).ptr);
    }
}

static bool declare(Arena *arena, Registry *registry, StrList files, StrList names, Error *error)
{
    VEC(const char *) declared = {0};
    for (size_t i = 0; i < files.len + names.len; i++) {
        Declaration declaration;
        if (i < files.len) {
            const char *path = files.items[i].ptr;
            const Json *json = json_read_file(arena, path, error);
            if (!json || !declaration_read(arena, json, path, &declaration, error))
                return false;
        } else if (!declaration_builtin(arena, names.items[i - files.len], &declaration, error)) {
            return false;
        }
        registry_declare(arena, registry, declaration);
        VEC_PUSH(arena, &declared, declaration.gate->name);
    }
    if (!registry_save(arena, registry, error))
        return false;
    for (size_t i = 0; i < declared.len; i++)
        printf("Declared %s.\n", declared.items[i]);
    return true;
}

static bool withdraw(Arena *arena, Registry *registry, StrList names, Error *error)
{
    for (size_t i = 0; i < names.len; i++) {
        if (!registry_find(registry, names.items[i]))
            return fail(error, "%s is not declared; see `tama hooks list`", names.items[i].ptr);
        registry_remove(arena, registry, names.items[i]);
    }
    if (!registry_save(arena, registry, error))
        return false;
    for (size_t i = 0; i < names.len; i++)
        printf("Removed %s.\n", names.items[i].ptr);
    return true;
}

int command_hooks(Arena *arena, char **args)
{
    StrList files = {0}, operands = {0};
    const Option options[] = {
        {"file", "FILE", "declare the gate that this file describes", .values = &files},
    };
    const Usage usage = {"tama hooks", "declare (--file FILE | GATE)... | list | remove GATE...",
                         "Shows and changes which gates a bare `tama hook` runs.", options,
                         COUNT_OF(options)};
    int status = 0;
    if (!command_parse(arena, &usage, args, &operands, &status))
        return status;
    Str action = operands.len ? operands.items[0] : S("list");
    StrList names = operands.len ? (StrList){operands.items + 1, operands.len - 1, 0} : operands;
    bool declares = str_is(action, "declare") && files.len + names.len > 0;
    bool removes = str_is(action, "remove") && names.len > 0 && files.len == 0;
    bool lists = str_is(action, "list") && files.len + names.len == 0;
    if (!declares && !removes && !lists)
        return options_misuse(&usage, "expected %s", usage.synopsis);

    Registry registry;
    Error error;
    Lock lock = lock_settings(arena, declares);
    bool ok = installed_gates(arena, &registry, &error);
    if (ok && lists)
        list(arena, &registry);
    else if (ok)
        ok = declares ? declare(arena, &registry, files, names, &error)
                      : withdraw(arena, &registry, names, &error);
    lock_release(lock);
    return ok ? STATUS_OK : command_failed(arena, &usage, &error);
}
