#include "hooks/ownership/dependency.h"

#include "hooks/config/config.h"
#include "scanner/base/embedded.h"
#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"

#define DECLARATIONS "hooks/ownership/dependencies.json"

typedef struct {
    Str pattern; /* if it is absolute, no pattern but the folder itself */
    const Json *entry;
} Rule;

struct Dependencies {
    const Json *document;
    VEC(Rule) rules;
};

/* $NAME/rest, for each folder of a list such as GOPATH that exists. */
static void add_moved(Arena *arena, Dependencies *dependencies, Str rest, const Json *entry)
{
    Str name;
    str_next(&rest, '/', &name);
    for (Str bases = config_variable(str_c(arena, name)), base; str_next(&bases, ':', &base);) {
        Str folder = path_is_absolute(base)
                         ? file_real_path(arena, path_join(arena, base, rest).ptr)
                         : S("");
        if (folder.len)
            VEC_PUSH(arena, &dependencies->rules, (Rule){folder, entry});
    }
}

const Dependencies *dependencies_load(Arena *arena)
{
    Error error;
    const Json *document = json_parse(arena, embedded_file(DECLARATIONS), DECLARATIONS, &error);
    if (!document)
        die(error.text);
    Dependencies *dependencies = NEW(arena, Dependencies);
    dependencies->document = document;
    JSON_EACH (entry, json_get(document, "dependencies")) {
        JSON_EACH (folder, json_get(entry, "folders")) {
            Str pattern = json_string(folder);
            if (str_strip_prefix(&pattern, S("$")))
                add_moved(arena, dependencies, pattern, entry);
            else
                VEC_PUSH(arena, &dependencies->rules, (Rule){pattern, entry});
        }
    }
    return dependencies;
}

static bool matches(Str pattern, Str folder)
{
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

static bool is_proven(Arena *arena, const Json *entry, Str folder)
{
    const Json *markers = json_get(entry, "markers");
    JSON_EACH (marker, markers)
        if (has_marker(arena, folder, json_string(marker)))
            return true;
    return !markers;
}

Manager dependencies_manager(Arena *arena, const Dependencies *dependencies, Str folder)
{
    for (size_t i = 0; i < dependencies->rules.len; i++) {
        const Rule *rule = &dependencies->rules.items[i];
        if (!matches(rule->pattern, folder) || !is_proven(arena, rule->entry, folder))
            continue;
        Str name = json_string(json_get(rule->entry, "of"));
        const Json *patching = json_get(dependencies->document, "patching");
        return (Manager){name, json_string(json_get(patching, name.ptr)),
                         json_get(rule->entry, "except")};
    }
    return (Manager){0};
}

bool manager_excepts(const Manager *manager, Str relative)
{
    for (Str name; str_next(&relative, '/', &name);) {
        if (str_is(name, ".DS_Store"))
            return true;
        JSON_EACH (pattern, manager->except)
            if (glob_match(json_string(pattern), name, 0))
                return true;
    }
    return false;
}

bool dependencies_name_tool(const Dependencies *dependencies, Str checkout)
{
    return str_in(path_base(checkout), json_string(json_get(dependencies->document, "tools")).ptr);
}
