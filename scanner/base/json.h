/* JSON, through cJSON. Every document lives in the arena it was parsed or built in.
 * The readers accept NULL and the wrong type, and answer "absent", so that they chain. */
#ifndef TAMA_BASE_JSON_H
#define TAMA_BASE_JSON_H

#include "scanner/base/str.h"

typedef struct cJSON Json;

typedef enum {
    JSON_ABSENT,
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

/* One whole document; a leading BOM is allowed. A NUL, raw or as \u0000, is an error, because it
 * would hide the rest of its string. On failure gives NULL, and the error starts with `name`. */
Json *json_parse(Arena *arena, Str text, const char *name, Error *error);

/* Reads and parses a file. errno is ENOENT exactly when the file is missing. */
Json *json_read_file(Arena *arena, const char *path, Error *error);

JsonType json_type(const Json *json);
Json *json_get(const Json *object, const char *key);
Json *json_first(const Json *container);
Json *json_next(const Json *item);
Str json_key(const Json *member);
Str json_string(const Json *json); /* NUL-terminated; .ptr is NULL unless it is a string */
double json_number(const Json *json, double otherwise);
bool json_is_true(const Json *json);
bool json_equal(const Json *a, const Json *b);

#define JSON_EACH(item, container)                                                                 \
    for (Json * (item) = json_first(container); item; (item) = json_next(item))

/* An absent list is empty; false if it is anything but an array of strings. */
bool json_strings(Arena *arena, const Json *array, StrList *strings);

/* The first key of `object` that is not among the space-separated `known`, or NULL. */
const char *json_unknown_key(const Json *object, const char *known);

Json *json_new_object(Arena *arena);
Json *json_new_array(Arena *arena);
Json *json_new_string(Arena *arena, Str text); /* bad UTF-8 and NUL become U+FFFD */
Json *json_new_number(Arena *arena, double number);
Json *json_new_bool(Arena *arena, bool truth);

/* Both return `value`. Setting an existing key keeps its position. */
Json *json_set(Arena *arena, Json *object, const char *key, Json *value);
Json *json_append(Json *array, Json *value);
void json_set_string(Arena *arena, Json *object, const char *key, Str text);
void json_set_number(Arena *arena, Json *object, const char *key, double number);
void json_remove(Json *container, Json *item);

/* On one line, with no newline. Whatever could steer a terminal is escaped. */
Str json_print(Arena *arena, const Json *json);

/* One member to a line, each level behind one more `indent`, with a final newline. */
Str json_print_indented(Arena *arena, const Json *json, Str indent);

#endif
