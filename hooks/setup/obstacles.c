#include "hooks/setup/obstacles.h"

#include <stdlib.h>

#include "hooks/setup/toml.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/sha256.h"

enum { CODEX_DEFAULT_TIMEOUT = 600 };

/* Settings that turn hooks off. A file's name starts with "./" if it is the project's. */
static const struct {
    Harness harness;
    const char *files;
    const char *table, *key, *value;
} switches[] = {
    {HARNESS_CLAUDE, "settings.json ./.claude/settings.json ./.claude/settings.local.json", NULL,
     "disableAllHooks", "true"},
    {HARNESS_CODEX, "config.toml ./.codex/config.toml", "features", "hooks", "false"},
    {HARNESS_GEMINI, "settings.json ./.gemini/settings.json", "hooksConfig", "enabled", "false"},
    {HARNESS_GEMINI, "settings.json ./.gemini/settings.json", "hooksConfig", "disabled",
     "\"tama\""},
    {HARNESS_COPILOT, "settings.json ./.github/copilot/settings.json", NULL, "disableAllHooks",
     "true"},
};

static Str read_or_empty(Arena *arena, Str path)
{
    Str text = {0};
    Error ignored;
    file_read(arena, path.ptr, LIMIT_SETTINGS, &text, &ignored);
    return text;
}

/* The setting as it would be written. */
static Str setting(Arena *arena, Str path, const char *table, const char *key)
{
    Str text = read_or_empty(arena, path);
    if (str_is(path_extension(path), "toml"))
        return toml_get(arena, text, (const char *[]){table, key, NULL});
    Error ignored;
    JsonText json;
    json_text_parse(arena, text, true, path.ptr, &json, &ignored);
    const Json *value = json_get(table ? json_get(json.root, table) : json.root, key);
    return value ? json_print(arena, value) : S("");
}

static void find_switches(Arena *arena, Harness harness, StrList *found)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        Str files = str_from(switches[i].harness == harness ? switches[i].files : "");
        for (Str file; str_next(&files, ' ', &file);) {
            Str folder = str_strip_prefix(&file, S("./")) ? file_real_path(arena, ".")
                                                          : site_user_folder(arena, harness);
            Str path = path_join(arena, folder, file);
            const char *table = switches[i].table;
            if (!str_contains(setting(arena, path, table, switches[i].key),
                              str_from(switches[i].value)))
                continue;
            Str line = str_format(arena, "hooks are switched off: %s%s%s has %s in %s; remove that",
                                  table ? table : "", table ? "." : "", switches[i].key,
                                  switches[i].value, site_show(arena, path));
            if (!str_list_has(*found, line))
                VEC_PUSH(arena, found, line);
        }
    }
}

static void copy_member(Arena *arena, Json *to, const Json *from, const char *key)
{
    Str text = json_string(json_get(from, key));
    if (text.ptr)
        json_set_string(arena, to, key, text);
}

/* Codex approves a hook by the hash of its definition, as compact JSON with sorted keys. */
static Str codex_hash(Arena *arena, const Entry *entry)
{
    Json *definition = json_new_object(arena), *handler = json_new_object(arena);
    json_set_string(arena, definition, "event_name", S("pre_tool_use"));
    json_append(json_set(arena, definition, "hooks", json_new_array(arena)), handler);
    copy_member(arena, definition, entry->group, "matcher");
    json_set(arena, handler, "async",
             json_new_bool(arena, json_is_true(json_get(entry->handler, "async"))));
    copy_member(arena, handler, entry->handler, "command");
    copy_member(arena, handler, entry->handler, "onFailure");
    json_set_number(arena, handler, "timeout",
                    json_number(json_get(entry->handler, "timeout"), CODEX_DEFAULT_TIMEOUT));
    copy_member(arena, handler, entry->handler, "type");
    return str_concat(arena, S("sha256:"), sha256_hex(arena, json_print(arena, definition)));
}

/* A field of Codex's record of the hook. Codex may have spelled the folder through its links. */
static Str codex_record(Arena *arena, Str config, const Site *site, const Entry *entry,
                        const char *field)
{
    Str folder = path_dir(site->path), value = {0};
    Str spellings[] = {folder, file_real_path(arena, str_c(arena, folder))};
    for (size_t i = 0; value.len == 0 && i < COUNT_OF(spellings); i++) {
        Str key = str_format(arena, "%.*s/hooks.json:pre_tool_use:%zu:%zu", STR_ARG(spellings[i]),
                             entry->group_index, entry->handler_index);
        value = toml_get(arena, config, (const char *[]){"hooks", "state", key.ptr, field, NULL});
    }
    return value;
}

/* TABLE."FOLDER".KEY in a TOML text, for the folder or else the nearest above it that has one. */
static Str nearest_setting(Arena *arena, Str text, const char *table, Str folder, const char *key)
{
    Str value = {0};
    for (; folder.len > 1 && value.len == 0; folder = path_dir(folder))
        value = toml_get(arena, text, (const char *[]){table, str_c(arena, folder), key, NULL});
    return value;
}

static Str codex_config(Arena *arena)
{
    return read_or_empty(
        arena, path_join(arena, site_user_folder(arena, HARNESS_CODEX), S("config.toml")));
}

static bool codex_trusts(Arena *arena, Str folder)
{
    return str_is(nearest_setting(arena, codex_config(arena), "projects", folder, "trust_level"),
                  "trusted");
}

static void find_codex_obstacles(Arena *arena, const Site *site, const Entry *entry, StrList *found)
{
    const char *unknown = json_unknown_key(entry->settings.root, "hooks description");
    if (unknown)
        VEC_PUSH(arena, found,
                 str_format(arena, "Codex ignores all of %s because of its key \"%s\"; remove that",
                            site_show(arena, site->path), site_show(arena, str_from(unknown))));

    Str config = codex_config(arena);
    if (!str_eq(codex_record(arena, config, site, entry, "trusted_hash"), codex_hash(arena, entry)))
        VEC_PUSH(arena, found,
                 S("Codex skips the hook until you approve it: start codex, run /hooks, and trust "
                   "tama's hook"));
    else if (str_is(codex_record(arena, config, site, entry, "enabled"), "false"))
        VEC_PUSH(arena, found,
                 S("the hook is switched off: start codex, run /hooks, and turn tama's hook on"));
}

static const Json *read_settings(Arena *arena, Harness harness, const char *name)
{
    Str path = path_join(arena, site_user_folder(arena, harness), str_from(name));
    Error ignored;
    JsonText json = {0};
    json_text_parse(arena, read_or_empty(arena, path), true, name, &json, &ignored);
    return json.root;
}

static bool is_within(Arena *arena, Str folder, Str trusted)
{
    Str real = file_real_path(arena, str_c(arena, trusted));
    return real.len && path_within(folder, real, NULL);
}

static bool copilot_trusts(Arena *arena, Str folder)
{
    const Json *config = read_settings(arena, HARNESS_COPILOT, "config.json");
    const Json *list = json_get(config, "trustedFolders");
    JSON_EACH (entry, list ? list : json_get(config, "trusted_folders"))
        if (is_within(arena, folder, json_string(entry)))
            return true;
    return false;
}

/* The longest path that holds the folder decides. */
static bool gemini_trusts(Arena *arena, Str folder)
{
    const Json *security =
        json_get(read_settings(arena, HARNESS_GEMINI, "settings.json"), "security");
    const Json *enabled = json_get(json_get(security, "folderTrust"), "enabled");
    if ((enabled && !json_is_true(enabled)) ||
        str_is(str_from(getenv("GEMINI_CLI_TRUST_WORKSPACE")), "true"))
        return true;
    const Json *nearest = NULL;
    JSON_EACH (rule, read_settings(arena, HARNESS_GEMINI, "trustedFolders.json")) {
        Str path = json_key(rule);
        if (is_within(arena, folder,
                      str_is(json_string(rule), "TRUST_PARENT") ? path_dir(path) : path) &&
            (!nearest || path.len > json_key(nearest).len))
            nearest = rule;
    }
    return str_starts(json_string(nearest), S("TRUST_"));
}

static bool grok_trusts(Arena *arena, Str folder)
{
    Str file = path_join(arena, site_user_folder(arena, HARNESS_GROK), S("trusted_folders.toml"));
    return str_is(nearest_setting(arena, read_or_empty(arena, file), "folders", folder, "trusted"),
                  "true");
}

/* These harnesses skip a project's hooks, in silence, until the user trusts its folder. */
static const struct {
    bool (*trusts)(Arena *arena, Str folder);
    const char *how;
} folder_trust[HARNESS_COUNT] = {
    [HARNESS_CODEX] = {codex_trusts, "start codex here, and say so when it asks"},
    [HARNESS_GEMINI] = {gemini_trusts, "start gemini here, and say so when it asks"},
    [HARNESS_COPILOT] = {copilot_trusts,
                         "start copilot here, and trust it for future sessions too"},
    [HARNESS_GROK] = {grok_trusts, "start grok here, and run /hooks-trust"},
};

StrList obstacles_find(Arena *arena, const Site *site, const Entry *entry)
{
    StrList found = {0};
    Harness harness = site->harness;
    find_switches(arena, harness, &found);
    if (site->in_project && folder_trust[harness].trusts &&
        !folder_trust[harness].trusts(arena, site->folder))
        VEC_PUSH(arena, &found,
                 str_format(arena, "%s skips this project's hooks until you trust it: %s",
                            harness_name(harness), folder_trust[harness].how));
    if (harness == HARNESS_CODEX)
        find_codex_obstacles(arena, site, entry, &found);
    if (harness == HARNESS_OPENCODE && str_in(str_from(getenv("OPENCODE_PURE")), "1 true"))
        VEC_PUSH(arena, &found, S("plugins are switched off by OPENCODE_PURE; unset it"));
    return found;
}
