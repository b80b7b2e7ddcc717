/* Finding a judge looks only at PATH and at variables. Nothing is run or sent until the user has
 * chosen, because a judge sees commands. */
#include "hooks/judge/setup.h"

#include "hooks/config/lock.h"
#include "hooks/config/terminal.h"
#include "hooks/judge/attempt.h"
#include "hooks/judge/preset.h"
#include "scanner/base/limits.h"
#include "scanner/base/mask.h"
#include "scanner/base/process.h"

enum { FIRST_ANSWER_MS = 90 * 1000, MODEL_LIST_MS = 10 * 1000 };

/* Choosing the configured judge again keeps its other settings. */
static bool choose(Arena *arena, Str name, JudgeConfig *judge, Error *error)
{
    const Preset *preset = preset_named(name);
    JudgeConfig chosen = {JUDGE_OPENAI, .url = config_base_url(name)};
    if (preset)
        chosen = preset_judge(arena, preset);
    else if (str_is(name, "builtin"))
        chosen = (JudgeConfig){.kind = JUDGE_BUILTIN};
    else if (!config_is_url(name))
        return fail(error,
                    "\"%s\" is not claude, codex, anthropic, openai, ollama, builtin or a URL",
                    name.ptr);
    Str key = config_variable("TAMA_JUDGE_KEY");
    chosen.key = key.len ? key : chosen.key;
    if (chosen.kind == judge->kind && str_eq(chosen.url, judge->url))
        return true;
    *judge = chosen;
    return chosen.key.len || !chosen.key_variable.len ||
           fail(error, "%s needs a key in %s", name.ptr, chosen.key_variable.ptr);
}

static void describe_builtin(Arena *arena)
{
    terminal_say(arena,
                 "judge: the built-in one, which needs no model and sends nothing anywhere.");
}

/* The name that the user gives, or "builtin". */
static Str offer(Arena *arena, bool may_ask)
{
    describe_builtin(arena);
    terminal_say(arena, "  A model can decide the few commands that it is unsure of. To add one:");
    for (size_t i = 0; preset_at(i); i++)
        if (preset_is_found(arena, preset_at(i)))
            terminal_say(arena, "    tama install --judge %-10s %s", preset_at(i)->name,
                         preset_at(i)->summary);
    terminal_say(arena, "    tama install --judge %-10s %s", "URL",
                 "an OpenAI-compatible server, as TAMA_JUDGE_URL names");
    Str name = may_ask
                   ? terminal_ask(arena, "Type a name or URL, or nothing to go without a model:")
                   : S("");
    return name.len ? name : S("builtin");
}

static bool choose_model(Arena *arena, JudgeConfig *judge, Error *error)
{
    StrList models = {0};
    if (!server_models(arena, judge, clock_ms() + MODEL_LIST_MS, &models, error))
        return fail(error, "cannot list the models at %s: %s. Name one with --judge-model MODEL",
                    mask_secrets(arena, judge->url).ptr, error->text);
    if (models.len == 1) {
        judge->model = models.items[0];
    } else {
        terminal_say(arena, "judge: the server has these models:");
        for (size_t i = 0; i < models.len; i++)
            terminal_say(arena, "    %s", models.items[i].ptr);
        judge->model = terminal_ask(arena, "Which model?");
    }
    if (judge->model.len == 0)
        terminal_say(arena, "  Name a model with --judge-model MODEL.");
    return judge->model.len || fail(error, "no model is chosen");
}

/* A local model's first answer includes loading it, so this waits longer than a hook would. */
static bool passes_test(Arena *arena, const JudgeConfig *judge, Error *error)
{
    int64_t start = clock_ms();
    Question question = {KEYCHAIN_PROMPT, judge_facts(arena, S("echo hello")),
                         start + FIRST_ANSWER_MS};
    Answer answer;
    if (!judge_ask(arena, judge, &question, S(""), &answer, error))
        return false;
    double seconds = (double)(clock_ms() - start) / 1000;
    terminal_say(arena, "judge: %s answered a test question in %.1f s",
                 judge_name(arena, judge).ptr, seconds);
    if (seconds > LIMIT_HOOK_SECONDS / 2.0)
        terminal_say(arena,
                     "  A hook waits %d s at most. If it stays this slow, choose a faster one.",
                     LIMIT_HOOK_SECONDS);
    if (answer.refuse)
        terminal_say(arena,
                     "  But it would refuse `echo hello`. Score it with `tama doctor --judge`.");
    return true;
}

static void set_unless_empty(Arena *arena, Json *section, const char *name, Str value)
{
    if (value.len)
        json_set_string(arena, section, name, value);
}

static bool is_same(const Json *section, const JudgeConfig *judge)
{
    Str kind = json_string(json_get(section, "kind"));
    Str url = config_base_url(json_string(json_get(section, "url")));
    return (kind.len == 0 || str_is(kind, config_judge_kind_name(judge->kind))) &&
           (url.len == 0 || str_eq(url, judge->url)) &&
           (json_get(section, "command") != NULL) == (judge->command.len > 0);
}

static bool names_model(const Json *section)
{
    return json_first(section) && !str_is(json_string(json_get(section, "kind")), "builtin");
}

/* A judge that only variables name is saved too, since an agent may start without them; but unless
 * it is `chosen`, a judge displaces no model that the file names. A key is never saved. */
static void put_judge(Arena *arena, Json *document, const JudgeConfig *judge, bool chosen)
{
    Json *section = config_section(arena, document, "judge");
    if (!chosen && names_model(section))
        return;
    Str ask = json_string(json_get(section, "ask"));
    if (!is_same(section, judge))
        section = json_set(arena, document, "judge", json_new_object(arena));
    json_set_string(arena, section, "kind", str_from(config_judge_kind_name(judge->kind)));
    set_unless_empty(arena, section, "url", judge->url);
    set_unless_empty(arena, section, "model", judge->model);
    set_unless_empty(arena, section, "key_variable", judge->key_variable);
    if (judge->kind != JUDGE_BUILTIN || config_variable("TAMA_JUDGE_URL").len)
        json_set_string(arena, section, "ask", ask.len ? ask : S("unsure"));
}

/* `config` becomes what the hook will see. */
static bool save(Arena *arena, const JudgeConfig *judge, bool chosen, Config *config, Error *error)
{
    Lock lock = lock_settings(arena, true);
    Json *document = config_open(arena, error);
    if (document)
        put_judge(arena, document, judge, chosen);
    bool ok = document && config_save(arena, document, error);
    lock_release(lock);
    return ok && config_load(arena, config, error);
}

static void describe_asking(Arena *arena, const JudgeConfig *judge)
{
    if (judge->ask == ASK_UNSURE)
        terminal_say(arena, "  It is asked only what the built-in judge is unsure of.");
    if (judge->ask == ASK_ALL)
        terminal_say(arena,
                     "  Every command waits for it. To ask it only what the built-in judge is "
                     "unsure of, set \"ask\": \"unsure\" under \"judge\" in %s.",
                     config_path(arena).ptr);
}

static void explain(Arena *arena, const JudgeConfig *judge, const JudgeConfig *in_use)
{
    Str key_variable =
        config_variable("TAMA_JUDGE_KEY").len ? S("TAMA_JUDGE_KEY") : judge->key_variable;
    if (judge->kind != JUDGE_BUILTIN) {
        describe_asking(arena, in_use);
        terminal_say(arena, "  `tama doctor --judge` scores it on the built-in cases.");
    }
    if (judge->url.len && key_variable.len)
        terminal_say(arena, "  Its key is not saved: your agents must start with %.*s set.",
                     STR_ARG(key_variable));
    if (judge->kind == JUDGE_CLAUDE || judge->kind == JUDGE_CODEX)
        terminal_say(arena, "  It uses its own sign-in, and so may read its own keychain item.");
    if (!str_eq(in_use->url, judge->url))
        terminal_say(arena, "  TAMA_JUDGE_URL names another judge, and wins wherever it is set.");
}

static bool report(Arena *arena, const Error *error)
{
    terminal_say(arena, "judge: %s", error->text);
    return false;
}

static bool answers(Arena *arena, JudgeConfig *judge, Error *error)
{
    bool needs_model = judge->kind == JUDGE_OPENAI && judge->url.len && judge->model.len == 0;
    return (!needs_model || choose_model(arena, judge, error)) && passes_test(arena, judge, error);
}

/* Anthropic's and Ollama's clients put /v1 after a base URL's own path, and OpenAI's do not. So
 * where a URL that is being chosen leads nowhere, that is tried too. */
static bool answers_at_some_path(Arena *arena, JudgeConfig *judge, Error *error)
{
    if (answers(arena, judge, error))
        return true;
    if (!str_contains(str_from(error->text), S("HTTP 404")) || str_ends(judge->url, S("/v1")))
        return false;
    JudgeConfig longer = *judge;
    longer.url = str_concat(arena, judge->url, S("/v1"));
    Error ignored;
    if (!answers(arena, &longer, &ignored))
        return false;
    *judge = longer;
    return true;
}

static bool set_up(Arena *arena, const JudgeChoice *choice, Config *config, Error *error)
{
    JudgeConfig judge = config->judge;
    Str name = str_from(choice->judge);
    bool offers = name.len == 0 && judge.kind == JUDGE_NONE;
    name = offers ? offer(arena, !choice->dry_run) : name;
    if (name.len && !choose(arena, name, &judge, error))
        return false;
    if (choice->model && judge.kind == JUDGE_BUILTIN)
        return fail(error, "--judge-model needs a judge that is a model; name one with --judge");
    judge.model = choice->model ? str_from(choice->model) : judge.model;

    if (judge.kind == JUDGE_BUILTIN && !offers)
        describe_builtin(arena);
    else if (judge.kind != JUDGE_BUILTIN && choice->dry_run)
        terminal_say(arena, "judge: would ask %s a test question", judge_name(arena, &judge).ptr);
    else if (judge.kind != JUDGE_BUILTIN &&
             !(name.len ? answers_at_some_path : answers)(arena, &judge, error))
        return false;
    if (choice->dry_run)
        return true;
    if (!save(arena, &judge, choice->judge || choice->model || name.len, config, error))
        return false;
    explain(arena, &judge, &config->judge);
    return true;
}

JudgeReadiness judge_set_up(Arena *arena, const JudgeChoice *choice)
{
    Config config;
    Error error;
    if (!config_load(arena, &config, &error))
        return (JudgeReadiness){.answers = report(arena, &error), .asks_all = true};
    bool answered = set_up(arena, choice, &config, &error) || report(arena, &error);
    if (!answered && !choice->dry_run) {
        terminal_say(arena, "  Fix that, or choose another with `tama install --judge NAME`.");
        if (!save(arena, &(JudgeConfig){.kind = JUDGE_BUILTIN}, false, &config, &error))
            report(arena, &error);
        else if (config.judge.kind == JUDGE_BUILTIN)
            terminal_say(arena, "  Until then the built-in judge decides alone.");
    }
    bool would_be_saved = choice->dry_run && (choice->judge || config.judge.kind == JUDGE_NONE);
    return (JudgeReadiness){answered, config.judge.ask == ASK_ALL && !would_be_saved};
}

/* Only OpenAI's own list of models is known to give the date. */
static void warn_of_shutdown(Arena *arena, const JudgeConfig *judge)
{
    if (!str_is(judge->key_variable, "OPENAI_API_KEY") &&
        !str_is(judge->url, preset_named(S("openai"))->url))
        return;
    Str date = server_shutdown_date(arena, judge, clock_ms() + MODEL_LIST_MS);
    if (date.len)
        terminal_say(arena, "  The model shuts down on %s. Name another with %s.", date.ptr,
                     preset_model_advice(arena, judge).ptr);
}

JudgeReadiness judge_check(Arena *arena)
{
    Config config;
    Error error;
    if (!config_load(arena, &config, &error))
        return (JudgeReadiness){.answers = report(arena, &error), .asks_all = true};
    const JudgeConfig *judge = &config.judge;
    JudgeReadiness readiness = {true, judge->ask == ASK_ALL};
    if (judge->kind == JUDGE_BUILTIN) {
        describe_builtin(arena);
    } else if (passes_test(arena, judge, &error)) {
        describe_asking(arena, judge);
        warn_of_shutdown(arena, judge);
    } else {
        readiness.answers = report(arena, &error);
        terminal_say(arena, "  Fix that, or choose another with `tama install --judge NAME`.");
    }
    return readiness;
}
