/* tama-http: one HTTP exchange through libcurl, for http.c.
 *
 *     stdin   {"url": ..., "headers": [...], "body": ..., "timeout_ms": ..., "linger_ms": ...}
 *     stdout  {"status": ..., "headers": {...}, "body": ...}
 *
 * Without a whole reply it exits 1, and stderr says why. */
#include <curl/curl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/json.h"
#include "scanner/base/limits.h"
#include "scanner/base/process.h"

#define LIMIT_REPLY (4 * MIB)

typedef struct {
    Arena *arena;
    Json *headers;
    Buf body;
    char problem[CURL_ERROR_SIZE];
} Reply;

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    Reply *reply = context;
    buf_add(&reply->body, (Str){bytes, size * count});
    return reply->body.len > LIMIT_REPLY ? 0 : size * count;
}

/* Retry-After may be a date, which only libcurl can read. */
static Str as_seconds(Arena *arena, Str wait)
{
    time_t date = str_contains(wait, S(":")) ? curl_getdate(str_c(arena, wait), NULL) : -1;
    return date < 0 ? wait : str_format(arena, "%lld", (long long)(date - time(NULL)));
}

static size_t take_header(char *bytes, size_t size, size_t count, void *context)
{
    Reply *reply = context;
    Str value = {bytes, size * count}, name;
    if (str_contains(value, S(":")) && str_next(&value, ':', &name)) {
        name = str_lower(reply->arena, name);
        value = str_trim(value);
        json_set_string(reply->arena, reply->headers, name.ptr,
                        str_is(name, "retry-after") ? as_seconds(reply->arena, value) : value);
    }
    return size * count;
}

static bool list_headers(const Json *request, struct curl_slist **list, Error *error)
{
    *list = curl_slist_append(NULL, "Expect:");
    JSON_EACH (header, json_get(request, "headers")) {
        Str line = json_string(header);
        if (line.len == 0 || strpbrk(line.ptr, "\r\n"))
            return fail(error, "a key or token holds a line break");
        *list = curl_slist_append(*list, line.ptr);
    }
    return true;
}

/* A judge on this machine must not be reached through a proxy that is not. */
static bool is_loopback(const char *address)
{
    CURLU *url = curl_url();
    char *host = NULL;
    bool parsed = url && curl_url_set(url, CURLUPART_URL, address, 0) == CURLUE_OK &&
                  curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK;
    bool loopback = parsed && str_in(str_from(host), "localhost 127.0.0.1 [::1] 0.0.0.0");
    curl_free(host);
    curl_url_cleanup(url);
    return loopback;
}

/* libcurl verifies the peer and its name by default, and nothing here can turn that off. */
static void prepare(CURL *curl, const Json *request, Reply *reply)
{
    const char *url = json_string(json_get(request, "url")).ptr;
    const char *body = json_string(json_get(request, "body")).ptr;
    const char *authorities = getenv("SSL_CERT_FILE");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tama/" TAMA_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS,
                     (long)json_number(json_get(request, "timeout_ms"), 1));
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reply->problem);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, reply);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    if (authorities && *authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (is_loopback(url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
}

/* Whether the transfer ends by the deadline. */
static bool transfer(CURLM *multi, int64_t deadline)
{
    for (int running = 1; curl_multi_perform(multi, &running) == CURLM_OK && running;) {
        int64_t left = deadline - clock_ms();
        if (left <= 0)
            return false;
        curl_multi_poll(multi, NULL, 0, (int)left, NULL);
    }
    return true;
}

/* Leaves the rest of a transfer to a process that nobody waits for, and ends this one without
 * closing the connection. */
static void linger(CURLM *multi, int64_t milliseconds, const Error *error)
{
    fprintf(stderr, "%s\n", error->text);
    if (fork() == 0) {
        setsid();
        int nothing = open("/dev/null", O_RDWR);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            dup2(nothing, fd);
        transfer(multi, clock_ms() + milliseconds);
    }
    _exit(1);
}

static bool await_reply(CURL *curl, const Json *request, CURLcode *code, Error *error)
{
    double timeout = json_number(json_get(request, "timeout_ms"), 1);
    double lingering = json_number(json_get(request, "linger_ms"), 0);
    CURLM *multi = curl_multi_init();
    curl_multi_add_handle(multi, curl);
    bool in_time = transfer(multi, clock_ms() + (int64_t)timeout) ||
                   fail(error, "it timed out after %.1f s", timeout / 1000);
    curl_off_t sent = 0;
    curl_easy_getinfo(curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (!in_time && lingering > 0 && sent > 0)
        linger(multi, (int64_t)lingering, error);
    int queued = 0;
    const CURLMsg *message = curl_multi_info_read(multi, &queued);
    *code = message ? message->data.result : CURLE_FAILED_INIT;
    curl_multi_remove_handle(multi, curl);
    curl_multi_cleanup(multi);
    return in_time;
}

static bool perform(CURL *curl, const Json *request, Reply *reply, Error *error)
{
    CURLcode code = CURLE_OK;
    if (!await_reply(curl, request, &code, error))
        return false;
    if (reply->body.len > LIMIT_REPLY)
        return fail(error, "the reply is over the limit of %zu MiB", LIMIT_REPLY / MIB);
    if (code != CURLE_OK)
        return fail(error, "%s", *reply->problem ? reply->problem : curl_easy_strerror(code));
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    Json *message = json_new_object(reply->arena);
    json_set_number(reply->arena, message, "status", (double)status);
    json_set(reply->arena, message, "headers", reply->headers);
    json_set_string(reply->arena, message, "body", buf_str(&reply->body));
    return file_write_fd(STDOUT_FILENO, "stdout", json_print(reply->arena, message), error);
}

static bool exchange(Arena *arena, const Json *request, Error *error)
{
    Str url = json_string(json_get(request, "url"));
    if (!str_starts(url, S("https://")) && !str_starts(url, S("http://")))
        return fail(error, "the URL does not start with https:// or http://");
    CURL *curl = curl_easy_init();
    if (!curl)
        return fail(error, "cannot start libcurl");
    Reply reply = {.arena = arena, .headers = json_new_object(arena), .body = {.arena = arena}};
    struct curl_slist *headers = NULL;
    bool ok = list_headers(request, &headers, error);
    if (ok) {
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        prepare(curl, request, &reply);
        ok = perform(curl, request, &reply, error);
    }
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return ok;
}

int main(void)
{
    Arena arena = {0};
    Error error;
    Str input;
    const Json *request = NULL;
    if (file_read_fd(&arena, STDIN_FILENO, "the request", LIMIT_PAYLOAD, &input, &error))
        request = json_parse(&arena, input, "the request", &error);
    bool ok = request && exchange(&arena, request, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    arena_release(&arena);
    return ok ? 0 : 1;
}
