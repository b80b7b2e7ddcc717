#include "hooks/ownership/dependency.h"

#include "hooks/config/config.h"
#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/input/patterns.h"

typedef struct {
    Str pattern; /* if it is absolute, no pattern but the folder itself */
    const Manager *manager;
} Rule;

struct Dependencies {
    VEC(Rule) rules;
};

/* NAME/rest, for each folder of a list such as GOPATH that exists. */
static void add_moved(Arena *arena, Dependencies *dependencies, Str rest, const Manager *manager)
{
    Str name;
    str_next(&rest, '/', &name);
    for (Str bases = config_variable(str_c(arena, name)), base; str_next(&bases, ':', &base);) {
        Str folder = path_is_absolute(base)
                         ? file_real_path(arena, path_join(arena, base, rest).ptr)
                         : S("");
        if (folder.len)
            VEC_PUSH(arena, &dependencies->rules, (Rule){folder, manager});
    }
}

const Dependencies *dependencies_load(Arena *arena)
{
    Dependencies *dependencies = NEW(arena, Dependencies);
    for (const Manager *manager = managers; manager < managers + manager_count; manager++) {
        for (Str rest = str_from(manager->folders), pattern; str_next(&rest, ' ', &pattern);)
            VEC_PUSH(arena, &dependencies->rules, (Rule){pattern, manager});
        for (Str rest = str_from(manager->variables), variable; str_next(&rest, ' ', &variable);)
            add_moved(arena, dependencies, variable, manager);
    }
    return dependencies;
}

static bool matches(Str pattern, Str folder)
{
    char last = pattern.ptr[pattern.len - 1];
    if (last != '*' && last != str_at(folder, folder.len - 1))
        return false;
    if (path_is_absolute(pattern))
        return str_eq(pattern, folder);
    for (; glob_match(path_base(pattern), path_base(folder), 0);
         pattern = path_dir(pattern), folder = path_dir(folder))
        if (!str_contains(pattern, S("/")))
            return true;
    return false;
}

static bool has_marker(Arena *arena, Str folder, Str marker)
{
    if (!str_strip_prefix(&marker, S(".../")))
        return file_exists(path_join(arena, folder, marker).ptr);
    while (folder.len > 1) {
        folder = path_dir(folder);
        if (has_marker(arena, folder, marker))
            return true;
    }
    return false;
}

static bool is_proven(Arena *arena, const Manager *manager, Str folder)
{
    for (Str rest = str_from(manager->markers), marker; str_next(&rest, ' ', &marker);)
        if (has_marker(arena, folder, marker))
            return true;
    return !manager->markers;
}

const Manager *dependencies_manager(Arena *arena, const Dependencies *dependencies, Str folder)
{
    for (size_t i = 0; i < dependencies->rules.len; i++) {
        const Rule *rule = &dependencies->rules.items[i];
        if (matches(rule->pattern, folder) && is_proven(arena, rule->manager, folder))
            return rule->manager;
    }
    return NULL;
}

bool manager_excepts(Arena *arena, const Manager *manager, Str relative)
{
    Patterns patterns = {0};
    patterns_add(arena, &patterns, S(".DS_Store"));
    for (Str rest = str_from(manager->except), pattern; str_next(&rest, ' ', &pattern);)
        patterns_add(arena, &patterns, pattern);
    return relative.len && patterns_drop(&patterns, relative, true);
}
