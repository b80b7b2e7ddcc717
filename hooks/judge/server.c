/* A judge behind HTTP: an OpenAI-compatible server, or Anthropic's Messages API.
 *
 * Servers differ in the parameters that they take, and their models change faster than a table
 * here could. So a request starts with every parameter that helps; one that the server rejects by
 * name is left out, and stays out for that server and model. No cap on output is sent to an
 * OpenAI-compatible server: they disagree on its name, reasoning can use it up, and the deadline
 * bounds the answer anyway. */
#include "hooks/config/cache.h"
#include "hooks/http/http.h"
#include "hooks/judge/attempt.h"
#include "hooks/judge/frame.h"

enum {
    DIALECT_SECONDS = 7 * 24 * 3600,
    /* Ollama gives up loading a model when its client leaves, and else after this long. */
    MODEL_LOAD_MS = 5 * 60 * 1000,
    /* Ollama cuts a long prompt without a word. No real text has this many bytes to a token. */
    BYTES_PER_TOKEN_MOST = 10,
    SMALLEST_CONTEXT_TOKENS = 1024,
};

typedef struct {
    const char *name, *value;
    const char *hints[3]; /* what a server that rejects it says; none if it must be sent */
} Parameter;

typedef struct {
    const char *endpoint;
    const char *key_header, *other_header;
    bool system_is_message;
    Parameter parameters[3];
    bool (*read_text)(Attempt *attempt, const Json *reply, Str *text);
} Protocol;

static bool was_cut_short(Attempt *attempt, Str why)
{
    return fail(&attempt->error, "its answer is not complete (%s)",
                why.len ? frame_excerpt(attempt->arena, why).ptr
                        : "no reason for stopping is given");
}

static bool read_completion(Attempt *attempt, const Json *reply, Str *text)
{
    const Json *choice = json_first(json_get(reply, "choices"));
    const Json *message = json_get(choice, "message");
    Str declined = json_string(json_get(message, "refusal"));
    Str finish = json_string(json_get(choice, "finish_reason"));
    double tokens = json_number(json_get(json_get(reply, "usage"), "prompt_tokens"), 0);
    if (declined.len)
        return fail(&attempt->error, "it declined: %s",
                    frame_excerpt(attempt->arena, declined).ptr);
    if (!str_in(finish, "stop eos eos_token"))
        return was_cut_short(attempt, finish);
    if (tokens >= (double)SMALLEST_CONTEXT_TOKENS &&
        tokens * (double)BYTES_PER_TOKEN_MOST < (double)attempt->data.len)
        return fail(&attempt->error,
                    "it read only %.0f tokens of %zu bytes; give the model a longer context",
                    tokens, attempt->data.len);
    *text = json_string(json_get(message, "content"));
    return true;
}

static bool read_message(Attempt *attempt, const Json *reply, Str *text)
{
    Str stop = json_string(json_get(reply, "stop_reason"));
    if (!str_is(stop, "end_turn"))
        return was_cut_short(attempt, stop);
    JSON_EACH (block, json_get(reply, "content"))
        if (str_is(json_string(json_get(block, "type")), "text"))
            *text = str_concat(attempt->arena, *text, json_string(json_get(block, "text")));
    return true;
}

static const Protocol openai = {
    .endpoint = "/chat/completions",
    .key_header = "Authorization: Bearer ",
    .system_is_message = true,
    .parameters =
        {
            {"stream", "false", {0}},
            {"temperature", "0", {"temperature"}},
            {"response_format",
             "{\"type\":\"json_schema\",\"json_schema\":"
             "{\"name\":\"verdict\",\"strict\":true,\"schema\":" VERDICT_SCHEMA "}}",
             {"response_format", "json_schema", "structured output"}},
        },
    .read_text = read_completion,
};

/* No temperature, which newer models reject, and room for those that think unasked. */
static const Protocol anthropic = {
    .endpoint = "/messages",
    .key_header = "x-api-key: ",
    .other_header = "anthropic-version: 2023-06-01",
    .parameters =
        {
            {"stream", "false", {0}},
            {"max_tokens", "4096", {0}},
            {"output_config",
             "{\"format\":{\"type\":\"json_schema\",\"schema\":" VERDICT_SCHEMA "}}",
             {"output_config", "output format", "structured output"}},
        },
    .read_text = read_message,
};

static HttpRequest new_request(Arena *arena, const JudgeConfig *judge, const Protocol *protocol,
                               const char *endpoint, int64_t deadline)
{
    HttpRequest request = {.url = str_concat(arena, judge->url, str_from(endpoint)),
                           .deadline = deadline};
    if (judge->key.len)
        VEC_PUSH(arena, &request.headers,
                 str_concat(arena, str_from(protocol->key_header), judge->key));
    if (protocol->other_header)
        VEC_PUSH(arena, &request.headers, str_from(protocol->other_header));
    return request;
}

static void add_message(Arena *arena, Json *messages, Str role, Str content)
{
    Json *message = json_append(messages, json_new_object(arena));
    json_set_string(arena, message, "role", role);
    json_set_string(arena, message, "content", content);
}

static Json *new_body(Attempt *attempt, const Protocol *protocol, const Json *left_out)
{
    Arena *arena = attempt->arena;
    Json *body = json_new_object(arena);
    json_set_string(arena, body, "model", attempt->judge->model);
    Json *messages = json_set(arena, body, "messages", json_new_array(arena));
    if (protocol->system_is_message)
        add_message(arena, messages, S("system"), attempt->instructions);
    else
        json_set_string(arena, body, "system", attempt->instructions);
    add_message(arena, messages, S("user"), attempt->data);

    for (size_t i = 0; i < COUNT_OF(protocol->parameters); i++) {
        const Parameter *p = &protocol->parameters[i];
        if (!json_get(left_out, p->name))
            json_set(arena, body, p->name,
                     json_parse(arena, str_from(p->value), p->name, &attempt->error));
    }
    JSON_EACH (member, attempt->judge->parameters) {
        const char *name = json_key(member).ptr;
        Json *copy = json_set(arena, body, name,
                              json_parse(arena, json_print(arena, member), name, &attempt->error));
        if (json_type(copy) == JSON_NULL)
            json_remove(body, copy);
    }
    return body;
}

/* A parameter that the reply complains of and that is not left out yet, or NULL. */
static const char *rejected_parameter(Arena *arena, const Protocol *protocol,
                                      const HttpReply *reply, const Json *left_out)
{
    if (reply->status != 400 && reply->status != 422)
        return NULL;
    Str complaint = str_lower(arena, reply->text);
    for (size_t i = 0; i < COUNT_OF(protocol->parameters); i++) {
        const Parameter *p = &protocol->parameters[i];
        for (size_t j = 0; j < COUNT_OF(p->hints) && p->hints[j]; j++)
            if (!json_get(left_out, p->name) && str_contains(complaint, str_from(p->hints[j])))
                return p->name;
    }
    return NULL;
}

static bool send_in_dialect(Attempt *attempt, const Protocol *protocol, HttpReply *reply)
{
    Arena *arena = attempt->arena;
    const JudgeConfig *judge = attempt->judge;
    CacheSlot slot = CACHE_SLOT(arena, "dialects", judge->url, judge->model);
    const Json *known = cache_get(slot);
    Json *dialect = json_new_object(arena);
    Json *left_out = json_set(arena, dialect, "left_out", json_new_object(arena));
    JSON_EACH (name, cache_is_fresh(known) ? json_get(known, "left_out") : NULL)
        json_set(arena, left_out, str_c(arena, json_key(name)), json_new_bool(arena, true));

    HttpRequest request =
        new_request(arena, judge, protocol, protocol->endpoint, attempt->deadline);
    request.linger_ms = protocol == &openai ? MODEL_LOAD_MS : 0;
    for (bool learned = false;; learned = true) {
        request.body = new_body(attempt, protocol, left_out);
        if (!http_send(arena, &request, reply, &attempt->error))
            return false;
        if (learned && reply->status == 200) {
            cache_set_lifetime(arena, dialect, DIALECT_SECONDS);
            cache_put(slot, dialect);
        }
        const char *rejected = rejected_parameter(arena, protocol, reply, left_out);
        if (!rejected)
            return true;
        json_set(arena, left_out, rejected, json_new_bool(arena, true));
    }
}

static Outcome outcome_of_error(const HttpReply *reply)
{
    const Json *error = json_get(reply->json, "error");
    Str should_retry = http_header(reply, "x-should-retry");
    int status = reply->status;
    bool passing = status == 408 || status == 409 || status == 429 || status >= 500;
    /* llama.cpp says 500 for a question that is too long. */
    if (str_is(json_string(json_get(error, "type")), "exceed_context_size_error"))
        return ATTEMPT_FAILED;
    if (str_is(json_string(json_get(error, "code")), "insufficient_quota") ||
        (passing && str_is(should_retry, "false")))
        return ATTEMPT_DOWN;
    return passing || str_is(should_retry, "true") ? ATTEMPT_BUSY : ATTEMPT_FAILED;
}

static const char *advice_for(Attempt *attempt, const HttpReply *reply)
{
    const JudgeConfig *judge = attempt->judge;
    if (reply->status == 401 && judge->key.len == 0) {
        Str variable = judge->key_variable.len ? judge->key_variable : S("TAMA_JUDGE_KEY");
        return str_format(attempt->arena, " (%.*s is not set)", STR_ARG(variable)).ptr;
    }
    bool may_be_gone = reply->status == 400 || reply->status == 404 || reply->status == 410;
    const char *of_model = may_be_gone ? attempt_model_advice(attempt, reply->text) : "";
    if (*of_model)
        return of_model;
    return reply->status == 404 && !str_ends(judge->url, S("/v1"))
               ? " (the URL usually ends in /v1)"
               : "";
}

Outcome server_attempt(Attempt *attempt)
{
    const Protocol *protocol = attempt->judge->kind == JUDGE_ANTHROPIC ? &anthropic : &openai;
    HttpReply reply;
    if (!send_in_dialect(attempt, protocol, &reply))
        return ATTEMPT_BUSY;
    bool reports_error = json_type(json_get(reply.json, "error")) > JSON_NULL;
    if (reply.status != 200 || !reply.json || reports_error) {
        fail(&attempt->error, "%s%s",
             http_complaint(attempt->arena, &reply, attempt->judge->key).ptr,
             advice_for(attempt, &reply));
        attempt->wait_ms = http_retry_after(&reply);
        return outcome_of_error(&reply);
    }
    Str text = {0};
    bool answered = protocol->read_text(attempt, reply.json, &text) &&
                    frame_read_text(attempt->arena, text, &attempt->answer, &attempt->error);
    return answered ? ATTEMPT_ANSWERED : ATTEMPT_FAILED;
}

static bool list_models(Arena *arena, const JudgeConfig *judge, int64_t deadline, const Json **list,
                        Error *error)
{
    HttpRequest request = new_request(arena, judge, &openai, "/models", deadline);
    HttpReply reply;
    if (!http_send(arena, &request, &reply, error))
        return false;
    *list = json_get(reply.json, "data");
    return reply.status == 200 || fail(error, "%s", http_complaint(arena, &reply, judge->key).ptr);
}

bool server_models(Arena *arena, const JudgeConfig *judge, int64_t deadline, StrList *models,
                   Error *error)
{
    const Json *list = NULL;
    if (!list_models(arena, judge, deadline, &list, error))
        return false;
    JSON_EACH (model, list)
        if (json_string(json_get(model, "id")).len)
            VEC_PUSH(arena, models, json_string(json_get(model, "id")));
    return models->len || fail(error, "it has none");
}

Str server_shutdown_date(Arena *arena, const JudgeConfig *judge, int64_t deadline)
{
    const Json *list = NULL;
    Error ignored;
    list_models(arena, judge, deadline, &list, &ignored);
    JSON_EACH (model, list)
        if (str_eq(json_string(json_get(model, "id")), judge->model))
            return json_string(json_get(model, "shutdown_date"));
    return S("");
}
