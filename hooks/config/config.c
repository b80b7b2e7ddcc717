#include "hooks/config/config.h"

#include <errno.h>
#include <stdlib.h>

#include "hooks/config/lock.h"
#include "scanner/base/places.h"

static const char *const kind_names[JUDGE_KIND_COUNT] = {
    [JUDGE_NONE] = "",           [JUDGE_OPENAI] = "openai", [JUDGE_ANTHROPIC] = "anthropic",
    [JUDGE_CLAUDE] = "claude",   [JUDGE_CODEX] = "codex",   [JUDGE_COMMAND] = "command",
    [JUDGE_BUILTIN] = "builtin",
};

typedef enum {
    SHAPE_TEXT,
    SHAPE_URL,
    SHAPE_ASK,
    SHAPE_TEXTS,
    SHAPE_URLS,
    SHAPE_OBJECT,
    SHAPE_SECTION,
    SHAPE_ONE
} Shape;

static const char *const shape_names[] = {
    [SHAPE_TEXT] = "a string",
    [SHAPE_URL] = "a URL that starts with https:// or http://",
    [SHAPE_ASK] = "\"all\" or \"unsure\"",
    [SHAPE_TEXTS] = "a list of strings",
    [SHAPE_URLS] = "an object whose values are URLs",
    [SHAPE_OBJECT] = "an object",
    [SHAPE_SECTION] = "an object",
    [SHAPE_ONE] = "the number 1, the only version that this tama reads",
};

static const struct {
    const char *name;
    Shape shape;
} settings[] = {
    {"version", SHAPE_ONE},
    {"judge", SHAPE_SECTION},
    {"judge.kind", SHAPE_TEXT},
    {"judge.ask", SHAPE_ASK},
    {"judge.url", SHAPE_URL},
    {"judge.model", SHAPE_TEXT},
    {"judge.key", SHAPE_TEXT},
    {"judge.key_variable", SHAPE_TEXT},
    {"judge.parameters", SHAPE_OBJECT},
    {"judge.command", SHAPE_TEXTS},
    {"github", SHAPE_SECTION},
    {"github.account", SHAPE_TEXT},
    {"github.api", SHAPE_URL},
    {"github.enterprise", SHAPE_URLS},
    {"trusted", SHAPE_TEXTS},
};

const char *config_judge_kind_name(JudgeKind kind)
{
    return kind_names[kind];
}

Str config_path(Arena *arena)
{
    return places_user_file(arena, USER_CONFIG, "config.json");
}

Str config_variable(const char *name)
{
    return str_trim(str_from(getenv(name)));
}

bool config_has_defaults(void)
{
    return config_variable(DEFAULTS_VARIABLE).len;
}

Str config_base_url(Str url)
{
    while (str_strip_suffix(&url, S("/")))
        continue;
    return url;
}

bool config_is_url(Str text)
{
    return str_starts(text, S("https://")) || str_starts(text, S("http://"));
}

static bool has_shape(const Json *value, Shape shape)
{
    switch (shape) {
    case SHAPE_TEXT:
        return json_type(value) == JSON_STRING;
    case SHAPE_URL:
        return config_is_url(str_trim(json_string(value)));
    case SHAPE_ASK:
        return str_in(json_string(value), "all unsure");
    case SHAPE_ONE:
        return json_number(value, 0) == 1;
    case SHAPE_TEXTS:
    case SHAPE_URLS:
        JSON_EACH (item, value)
            if (!has_shape(item, shape == SHAPE_TEXTS ? SHAPE_TEXT : SHAPE_URL))
                return false;
        break;
    case SHAPE_OBJECT:
    case SHAPE_SECTION:
        break;
    }
    return json_type(value) == (shape == SHAPE_TEXTS ? JSON_ARRAY : JSON_OBJECT);
}

/* A misspelt setting is an error: ignoring it would leave the user sure of what is not so. */
static bool check_section(Arena *arena, const Json *section, Str prefix, Error *error)
{
    JSON_EACH (member, section) {
        Str name = str_concat(arena, prefix, json_key(member));
        size_t i = 0;
        while (i < COUNT_OF(settings) && !str_is(name, settings[i].name))
            i++;
        if (i == COUNT_OF(settings) || str_contains(json_key(member), S(".")))
            return fail(error, "\"%s\" is not a setting; see tama-config(5)", name.ptr);
        if (json_get(section, json_key(member).ptr) != member)
            return fail(error, "\"%s\" is set twice", name.ptr);
        if (!has_shape(member, settings[i].shape))
            return fail(error, "\"%s\" must be %s", name.ptr, shape_names[settings[i].shape]);
        if (settings[i].shape == SHAPE_SECTION &&
            !check_section(arena, member, str_concat(arena, name, S(".")), error))
            return false;
    }
    return true;
}

Json *config_open(Arena *arena, Error *error)
{
    Str path = config_path(arena);
    Json *document = json_read_file(arena, path.ptr, error);
    if (!document && errno == ENOENT) {
        document = json_new_object(arena);
        json_set_number(arena, document, "version", 1);
        return document;
    }
    if (!document)
        return NULL;
    if (json_type(document) != JSON_OBJECT)
        fail(error, "the settings must be one object");
    else if (check_section(arena, document, S(""), error))
        return document;
    fail(error, "%s: %s", path.ptr, error->text);
    return NULL;
}

bool config_save(Arena *arena, const Json *document, Error *error)
{
    return lock_replace(arena, config_path(arena), json_print_indented(arena, document, S("  ")),
                        error);
}

Json *config_section(Arena *arena, Json *document, const char *name)
{
    Json *section = json_get(document, name);
    return section ? section : json_set(arena, document, name, json_new_object(arena));
}

static Str text_of(const Json *section, const char *name)
{
    return str_trim(json_string(json_get(section, name)));
}

static Str first_set(Str preferred, Str otherwise)
{
    return preferred.len ? preferred : otherwise;
}

static bool read_judge(Arena *arena, const Json *section, JudgeConfig *judge, Error *error)
{
    *judge = (JudgeConfig){
        .ask = str_is(text_of(section, "ask"), "unsure") ? ASK_UNSURE : ASK_ALL,
        .model = text_of(section, "model"),
        .url = config_base_url(text_of(section, "url")),
        .key = text_of(section, "key"),
        .key_variable = text_of(section, "key_variable"),
        .parameters = json_get(section, "parameters"),
    };
    json_strings(arena, json_get(section, "command"), &judge->command);
    if (judge->key_variable.len)
        judge->key = first_set(config_variable(str_c(arena, judge->key_variable)), judge->key);

    Str kind = text_of(section, "kind");
    while (!str_eq_nocase(kind, str_from(kind_names[judge->kind])))
        if (++judge->kind == JUDGE_KIND_COUNT)
            return fail(
                error,
                "%s: \"judge.kind\" must be builtin, openai, anthropic, claude, codex or command",
                config_path(arena).ptr);
    if (judge->kind == JUDGE_NONE && (judge->url.len || judge->command.len))
        judge->kind = judge->url.len ? JUDGE_OPENAI : JUDGE_COMMAND;
    return true;
}

static bool override_judge(JudgeConfig *judge, Error *error)
{
    Str url = config_base_url(config_variable("TAMA_JUDGE_URL"));
    if (url.len && !config_is_url(url))
        return fail(error, "TAMA_JUDGE_URL must be %s", shape_names[SHAPE_URL]);
    if (url.len && judge->url.len && !str_eq(url, judge->url))
        judge->key = judge->key_variable = S(""); /* one server's key is not for another */
    if (url.len) {
        judge->kind = judge->kind == JUDGE_ANTHROPIC ? JUDGE_ANTHROPIC : JUDGE_OPENAI;
        judge->url = url;
    }
    if (judge->kind == JUDGE_NONE && config_has_defaults())
        judge->kind = JUDGE_BUILTIN;
    if (judge->kind == JUDGE_BUILTIN)
        judge->ask = ASK_NOTHING;
    judge->model = first_set(config_variable("TAMA_JUDGE_MODEL"), judge->model);
    judge->key = first_set(config_variable("TAMA_JUDGE_KEY"), judge->key);
    return true;
}

bool config_load(Arena *arena, Config *config, Error *error)
{
    const Json *document = config_open(arena, error);
    if (!document)
        return false;
    const Json *github = json_get(document, "github");
    Str api = first_set(config_variable("TAMA_GITHUB_API"), text_of(github, "api"));
    *config = (Config){
        .account = text_of(github, "account"),
        .github_api = config_base_url(first_set(api, S("https://api.github.com"))),
        .enterprise = json_get(github, "enterprise"),
    };
    json_strings(arena, json_get(document, "trusted"), &config->trusted);
    return read_judge(arena, json_get(document, "judge"), &config->judge, error) &&
           override_judge(&config->judge, error);
}
