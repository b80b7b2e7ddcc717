#include "hooks/gates/declaration.h"

#include "scanner/base/embedded.h"

bool declaration_check_keys(const Json *json, const char *keys, Error *error)
{
    if (json_type(json) != JSON_OBJECT)
        return fail(error, "it must be a JSON object");
    if (json_number(json_get(json, "version"), 0) != 1)
        return fail(error, "\"version\" must be 1");
    const char *unknown = json_unknown_key(json, keys);
    return !unknown || fail(error, "\"%s\" is not a known key", unknown);
}

static bool read_fields(Arena *arena, const Json *json, Declaration *declaration, Error *error)
{
    if (!declaration_check_keys(json, "version gate summary reads cost", error))
        return false;
    StrList reads;
    bool is_list = json_strings(arena, json_get(json, "reads"), &reads);
    *declaration = (Declaration){
        .gate = gate_named(json_string(json_get(json, "gate")), error),
        .summary = json_string(json_get(json, "summary")),
        .reads_commands = str_list_has(reads, S("commands")),
        .reads_writes = str_list_has(reads, S("writes")),
        .cost = json_number(json_get(json, "cost"), -1),
    };
    if (!declaration->gate)
        return false;
    size_t known = (size_t)declaration->reads_commands + declaration->reads_writes;
    if (!is_list || known == 0 || known != reads.len)
        return fail(error, "\"reads\" must list \"commands\", \"writes\" or both");
    return (declaration->cost >= 0 && declaration->cost <= UINT32_MAX) ||
           fail(error, "\"cost\" must be a number from 0 to %u", UINT32_MAX);
}

bool declaration_read(Arena *arena, const Json *json, const char *origin, Declaration *declaration,
                      Error *error)
{
    return read_fields(arena, json, declaration, error) ||
           fail(error, "%s: %s", origin, error->text);
}

bool declaration_builtin(Arena *arena, Str name, Declaration *declaration, Error *error)
{
    const Gate *gate = gate_named(name, error);
    if (!gate)
        return false;
    /* Not str_format(): a call that passes would load printf's pages for this alone. */
    Str stem = str_concat(arena, S("hooks/gates/declarations/"), str_from(gate->name));
    const char *path = str_concat(arena, stem, S(".json")).ptr;
    const Json *json = json_parse(arena, embedded_file(path), path, error);
    return json && declaration_read(arena, json, path, declaration, error);
}

bool declaration_covers(const Declaration *declaration, const Call *call)
{
    bool writes = call->changes.len || call->elsewhere.len;
    return (call->runs && declaration->reads_commands) || (writes && declaration->reads_writes);
}

Json *declaration_json(Arena *arena, const Declaration *declaration)
{
    Json *json = json_new_object(arena);
    json_set_number(arena, json, "version", 1);
    json_set_string(arena, json, "gate", str_from(declaration->gate->name));
    json_set_string(arena, json, "summary", declaration->summary);
    Json *reads = json_set(arena, json, "reads", json_new_array(arena));
    if (declaration->reads_commands)
        json_append(reads, json_new_string(arena, S("commands")));
    if (declaration->reads_writes)
        json_append(reads, json_new_string(arena, S("writes")));
    json_set_number(arena, json, "cost", declaration->cost);
    return json;
}
