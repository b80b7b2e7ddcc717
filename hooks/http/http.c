#include "hooks/http/http.h"

#include <stdlib.h>

#include "scanner/base/mask.h"
#include "scanner/base/places.h"
#include "scanner/base/process.h"
#include "scanner/base/text.h"

enum {
    GRACE_MS = 150, /* the helper gives up first, since it can say what it was waiting for */
    LONGEST_WAIT_MS = 3600 * 1000,
    LONGEST_COMPLAINT = 300,
};

static Str encode(Arena *arena, const HttpRequest *request, int64_t timeout)
{
    Json *message = json_new_object(arena);
    json_set_string(arena, message, "url", request->url);
    json_set_number(arena, message, "timeout_ms", (double)timeout);
    json_set_number(arena, message, "linger_ms", (double)request->linger_ms);
    Json *headers = json_set(arena, message, "headers", json_new_array(arena));
    for (size_t i = 0; i < request->headers.len; i++)
        json_append(headers, json_new_string(arena, request->headers.items[i]));
    if (request->body) {
        json_append(headers, json_new_string(arena, S("Content-Type: application/json")));
        json_set_string(arena, message, "body", json_print(arena, request->body));
    }
    return json_print(arena, message);
}

bool http_send(Arena *arena, const HttpRequest *request, HttpReply *reply, Error *error)
{
    int64_t timeout = request->deadline - clock_ms() - GRACE_MS;
    if (timeout <= 0)
        return fail(error, "no time was left to ask");
    ProcessSpec helper = {
        .argv = (const char *[]){places_helper(arena, "tama-http").ptr, NULL},
        .input = encode(arena, request, timeout),
        .deadline = request->deadline,
    };
    ProcessResult result;
    if (!process_run(arena, &helper, &result, error))
        return false;
    if (result.status != 0 && result.err.len)
        return fail(error, "%.*s", STR_ARG(text_one_line(arena, result.err)));
    const Json *message = json_parse(arena, result.out, "the output of tama-http", error);
    if (!message)
        return false;

    Error not_json;
    Str text = json_string(json_get(message, "body"));
    *reply = (HttpReply){
        .status = (int)json_number(json_get(message, "status"), 0),
        .headers = json_get(message, "headers"),
        .text = text,
        .json = json_parse(arena, text, "the reply", &not_json),
    };
    return true;
}

Str http_header(const HttpReply *reply, const char *name)
{
    return json_string(json_get(reply->headers, name));
}

int64_t http_retry_after(const HttpReply *reply)
{
    Str milliseconds = http_header(reply, "retry-after-ms");
    Str seconds = http_header(reply, "retry-after");
    double wait = 0;
    if (milliseconds.len)
        wait = strtod(milliseconds.ptr, NULL);
    else if (seconds.len)
        wait = strtod(seconds.ptr, NULL) * 1000;
    if (wait > (double)LONGEST_WAIT_MS)
        return LONGEST_WAIT_MS;
    return wait > 0 ? (int64_t)wait : 0;
}

Str http_complaint(Arena *arena, const HttpReply *reply, Str secret)
{
    const Json *error = json_get(reply->json, "error");
    const Str places[] = {
        json_string(json_get(error, "message")),
        json_string(error),
        json_string(json_get(reply->json, "message")),
        reply->text,
    };
    Str words = {0};
    for (size_t i = 0; i < COUNT_OF(places) && words.len == 0; i++)
        words = places[i];
    if (secret.len)
        words = str_replace(arena, words, secret, S("[masked]"));
    words =
        text_printable(arena, mask_secrets(arena, text_one_line(arena, words)), LONGEST_COMPLAINT);
    return str_format(arena, "HTTP %d%s%s", reply->status, words.len ? ": " : "", words.ptr);
}
