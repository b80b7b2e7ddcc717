#include "hooks/judge/preset.h"

#include "scanner/base/process.h"

static const Preset presets[] = {
    {.name = "claude",
     .summary = "Claude Code, on your subscription",
     .kind = JUDGE_CLAUDE,
     .program = "claude",
     .model = "haiku"},
    {.name = "codex",
     .summary = "Codex, on your subscription",
     .kind = JUDGE_CODEX,
     .program = "codex"},
    {.name = "anthropic",
     .summary = "Anthropic's API, with the key in ANTHROPIC_API_KEY",
     .kind = JUDGE_ANTHROPIC,
     .key_variable = "ANTHROPIC_API_KEY",
     .url_variable = "ANTHROPIC_BASE_URL",
     .url = "https://api.anthropic.com/v1",
     .model = "claude-haiku-4-5"},
    {.name = "openai",
     .summary = "OpenAI's API, with the key in OPENAI_API_KEY",
     .kind = JUDGE_OPENAI,
     .key_variable = "OPENAI_API_KEY",
     .url_variable = "OPENAI_BASE_URL",
     .url = "https://api.openai.com/v1",
     .model = OPENAI_MODEL},
    {.name = "ollama",
     .summary = "a model of your own in Ollama",
     .kind = JUDGE_OPENAI,
     .program = "ollama",
     .url_variable = "OLLAMA_HOST",
     .url = "http://localhost:11434/v1"},
};

const Preset *preset_at(size_t index)
{
    return index < COUNT_OF(presets) ? &presets[index] : NULL;
}

const Preset *preset_named(Str name)
{
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        if (str_is(name, presets[i].name))
            return &presets[i];
    return NULL;
}

static Str variable(const char *name)
{
    return name ? config_variable(name) : S("");
}

bool preset_is_found(Arena *arena, const Preset *preset)
{
    return variable(preset->key_variable ? preset->key_variable : preset->url_variable).len ||
           (preset->program && process_find(arena, preset->program).len);
}

/* OLLAMA_HOST may be a bare host. A URL with a path of its own is taken as it is. */
static Str preset_url(Arena *arena, const Preset *preset)
{
    Str url = config_base_url(variable(preset->url_variable));
    if (url.len == 0)
        return str_from(preset->url);
    if (!config_is_url(url))
        url = str_format(arena, "http://%.*s%s", STR_ARG(url),
                         strpbrk(str_c(arena, url), ":/") ? "" : ":11434");
    bool has_path = str_contains(str_skip(url, strlen("https://")), S("/"));
    return has_path ? url : str_concat(arena, url, S("/v1"));
}

JudgeConfig preset_judge(Arena *arena, const Preset *preset)
{
    return (JudgeConfig){
        .kind = preset->kind,
        .model = str_from(preset->model),
        .url = preset_url(arena, preset),
        .key = variable(preset->key_variable),
        .key_variable = str_from(preset->key_variable),
    };
}

Str preset_model_advice(Arena *arena, const JudgeConfig *judge)
{
    const char *model = "MODEL";
    for (const Preset *p = presets; p < presets + COUNT_OF(presets); p++) {
        bool is_its = (p->url && str_is(judge->url, p->url)) ||
                      (p->key_variable && str_is(judge->key_variable, p->key_variable));
        if (is_its && p->model && !str_is(judge->model, p->model))
            model = p->model;
    }
    return str_format(arena, "`tama install --judge-model %s`", model);
}
