#include "hooks/setup/declare.h"

#include <stdio.h>

#include "hooks/config/lock.h"
#include "hooks/gates/registry.h"

static bool declare(Arena *arena, Str gate, bool dry_run, Error *error)
{
    Registry registry;
    Declaration declaration;
    if (!registry_load(arena, &registry, error))
        return fail(error, "%s; fix or remove it", error->text);
    if (registry_find(&registry, gate)) {
        printf("%s: already declared\n", gate.ptr);
        return true;
    }
    if (str_list_has(registry.removed, gate)) {
        printf("%s: stays off, as you removed it; `tama hooks declare %s` turns it on\n", gate.ptr,
               gate.ptr);
        return true;
    }
    if (!declaration_builtin(arena, gate, &declaration, error))
        return false;
    registry_declare(arena, &registry, declaration);
    if (!dry_run && !registry_save(arena, &registry, error))
        return false;
    printf("%s: %s\n", gate.ptr, dry_run ? "would be declared" : "declared");
    return true;
}

bool declare_gate(Arena *arena, const char *gate, bool dry_run, Error *error)
{
    Lock lock = lock_settings(arena, !dry_run);
    bool ok = declare(arena, str_from(gate), dry_run, error);
    lock_release(lock);
    return ok;
}

void declare_postpone(Arena *arena, const char *gate)
{
    Registry registry;
    Error ignored;
    if (registry_load(arena, &registry, &ignored) && !registry_find(&registry, str_from(gate)) &&
        !str_list_has(registry.removed, str_from(gate)))
        printf("%s: not declared; fix the above, and run `tama install` again\n", gate);
}

/* Version 0.1 wrote a model's "kind", and never "ask". */
static bool has_old_judge(Arena *arena, Config *config)
{
    Error ignored;
    const Json *judge = json_get(config_open(arena, &ignored), "judge");
    Str kind = json_string(json_get(judge, "kind"));
    return kind.len && !str_is(kind, "builtin") && !json_get(judge, "ask") &&
           config_load(arena, config, &ignored);
}

void declare_note_removals(Arena *arena)
{
    Lock lock = lock_settings(arena, false);
    Registry registry;
    Config config;
    Error ignored;
    if (registry_load(arena, &registry, &ignored) && registry.exists &&
        has_old_judge(arena, &config)) {
        size_t before = registry.removed.len;
        if (!registry_find(&registry, S(GATE_KEYCHAIN)))
            registry_remove(arena, &registry, S(GATE_KEYCHAIN));
        if (!registry_find(&registry, S(GATE_EXTERNAL)) && config.account.len)
            registry_remove(arena, &registry, S(GATE_EXTERNAL));
        if (registry.removed.len > before)
            registry_save(arena, &registry, &ignored);
    }
    lock_release(lock);
}
