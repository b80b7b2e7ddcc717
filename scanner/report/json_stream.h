/* One JSON document, written a part at a time and indented as json_print_indented() does.
 * A key is NULL in an array and at the top. No part can steer a terminal or a CI runner. */
#ifndef TAMA_REPORT_JSON_STREAM_H
#define TAMA_REPORT_JSON_STREAM_H

#include <stdio.h>

#include "scanner/base/json.h"

/* Set `out`, and leave the rest zeroed. */
typedef struct {
    FILE *out;
    Arena arena; /* for building the next part; emptied once that is written */
    int depth;
    bool has_members; /* the innermost open container does */
} JsonStream;

/* `bracket` is { or [, and then } or ]. Closing the outermost one ends the document. */
void json_stream_open(JsonStream *stream, const char *key, char bracket);
void json_stream_close(JsonStream *stream, char bracket);

void json_stream_add(JsonStream *stream, const char *key, const Json *part);
void json_stream_add_string(JsonStream *stream, const char *key, const char *text);

#endif
