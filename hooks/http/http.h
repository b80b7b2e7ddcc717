/* One HTTP exchange, made by the helper tama-http so that a hook call never loads libcurl.
 * The request reaches the helper on its stdin, where no other process can see a key. */
#ifndef TAMA_HOOKS_HTTP_HTTP_H
#define TAMA_HOOKS_HTTP_HTTP_H

#include "scanner/base/json.h"

typedef struct {
    Str url;
    StrList headers;  /* each "Name: value" */
    const Json *body; /* posted if there is one */
    int64_t deadline; /* by clock_ms() */
    /* Past the deadline, the connection stays open in the background for up to this long. */
    int64_t linger_ms;
} HttpRequest;

typedef struct {
    int status;
    const Json *headers; /* by lower-case name */
    Str text;
    const Json *json; /* NULL unless the text is JSON */
} HttpReply;

/* True for a whole reply with any status. A redirect is a reply: it is never followed. */
bool http_send(Arena *arena, const HttpRequest *request, HttpReply *reply, Error *error);

Str http_header(const HttpReply *reply, const char *name);

/* The milliseconds that the reply asks its client to wait; 0 if it does not say. */
int64_t http_retry_after(const HttpReply *reply);

/* "HTTP 401: Bad credentials": the status, and the server's own words with `secret` left out. */
Str http_complaint(Arena *arena, const HttpReply *reply, Str secret);

#endif
