#include "scanner/base/json.h"

#include <cJSON.h>
#include <errno.h>
#include <pthread.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/text.h"

/* cJSON's allocator takes no context, so each call into it first names the arena to use. */
static _Thread_local Arena *current_arena;

static void *allocate(size_t size)
{
    return arena_alloc(current_arena, 1, size);
}

static void keep(void *memory)
{
    (void)memory;
}

static void install_allocator(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = keep});
}

static void allocate_from(Arena *arena)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_allocator);
    current_arena = arena;
}

static size_t find_nul(Str text)
{
    size_t raw = str_find_byte(text, '\0');
    for (size_t at = 0, next; (next = str_find_byte(str_skip(text, at), '\\')) != NOT_FOUND;) {
        at += next;
        if (str_starts(str_skip(text, at), S("\\u0000")))
            return at < raw ? at : raw;
        at += 2;
    }
    return raw;
}

static Json *reject(Str text, size_t offset, const char *name, const char *why, Error *error)
{
    fail(error, "%s %s at line %u, column %u", name, why, text_line_at(text, offset),
         text_column_at(text, offset));
    return NULL;
}

Json *json_parse(Arena *arena, Str text, const char *name, Error *error)
{
    /* cJSON keeps its last error in a global. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;

    text = str_without_bom(text);
    if (text_is_utf16(text) || str_trim(text).len == 0) {
        fail(error, "%s is %s", name, text_is_utf16(text) ? "UTF-16; save it as UTF-8" : "empty");
        return NULL;
    }
    size_t nul = find_nul(text);
    if (nul != NOT_FOUND)
        return reject(text, nul, name, "holds a NUL", error);

    allocate_from(arena);
    const char *end = text.ptr;
    pthread_mutex_lock(&parsing);
    Json *json = cJSON_ParseWithLengthOpts(text.ptr, text.len, &end, false);
    pthread_mutex_unlock(&parsing);
    size_t parsed = (size_t)(end - text.ptr);
    if (!json || str_trim(str_skip(text, parsed)).len)
        return reject(text, parsed, name, "is not valid JSON", error);
    return json;
}

Json *json_read_file(Arena *arena, const char *path, Error *error)
{
    Str text;
    if (!file_read(arena, path, LIMIT_SETTINGS, &text, error))
        return NULL;
    Json *json = json_parse(arena, text, path, error);
    errno = json ? 0 : EINVAL;
    return json;
}

JsonType json_type(const Json *json)
{
    switch (json ? json->type & 0xff : cJSON_Invalid) {
    case cJSON_NULL:
        return JSON_NULL;
    case cJSON_False:
    case cJSON_True:
        return JSON_BOOL;
    case cJSON_Number:
        return JSON_NUMBER;
    case cJSON_String:
        return JSON_STRING;
    case cJSON_Array:
        return JSON_ARRAY;
    case cJSON_Object:
        return JSON_OBJECT;
    default:
        return JSON_ABSENT;
    }
}

Json *json_get(const Json *object, const char *key)
{
    return json_type(object) == JSON_OBJECT ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

Json *json_first(const Json *container)
{
    return container ? container->child : NULL;
}

Json *json_next(const Json *item)
{
    return item ? item->next : NULL;
}

Str json_key(const Json *member)
{
    return str_from(member ? member->string : NULL);
}

Str json_string(const Json *json)
{
    return str_from(json_type(json) == JSON_STRING ? json->valuestring : NULL);
}

double json_number(const Json *json, double otherwise)
{
    return json_type(json) == JSON_NUMBER ? json->valuedouble : otherwise;
}

bool json_is_true(const Json *json)
{
    return json && (json->type & 0xff) == cJSON_True;
}

bool json_equal(const Json *a, const Json *b)
{
    return cJSON_Compare(a, b, true);
}

bool json_strings(Arena *arena, const Json *array, StrList *strings)
{
    *strings = (StrList){0};
    if (array && json_type(array) != JSON_ARRAY)
        return false;
    JSON_EACH (item, array) {
        if (json_type(item) != JSON_STRING)
            return false;
        VEC_PUSH(arena, strings, json_string(item));
    }
    return true;
}

const char *json_unknown_key(const Json *object, const char *known)
{
    JSON_EACH (member, object)
        if (member->string && !str_in(json_key(member), known))
            return member->string;
    return NULL;
}

Json *json_new_object(Arena *arena)
{
    allocate_from(arena);
    return cJSON_CreateObject();
}

Json *json_new_array(Arena *arena)
{
    allocate_from(arena);
    return cJSON_CreateArray();
}

Json *json_new_string(Arena *arena, Str text)
{
    allocate_from(arena);
    return cJSON_CreateStringReference(text_valid_utf8(arena, text).ptr);
}

Json *json_new_number(Arena *arena, double number)
{
    allocate_from(arena);
    return cJSON_CreateNumber(number);
}

Json *json_new_bool(Arena *arena, bool truth)
{
    allocate_from(arena);
    return cJSON_CreateBool(truth);
}

Json *json_set(Arena *arena, Json *object, const char *key, Json *value)
{
    allocate_from(arena);
    if (json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
    return value;
}

Json *json_append(Json *array, Json *value)
{
    cJSON_AddItemToArray(array, value);
    return value;
}

void json_set_string(Arena *arena, Json *object, const char *key, Str text)
{
    json_set(arena, object, key, json_new_string(arena, text));
}

void json_set_number(Arena *arena, Json *object, const char *key, double number)
{
    json_set(arena, object, key, json_new_number(arena, number));
}

void json_remove(Json *container, Json *item)
{
    cJSON_DetachItemViaPointer(container, item);
}

/* cJSON escapes only the control characters below the space. */
static Str escape_steering(Arena *arena, Str text)
{
    Buf out = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0; at < text.len; at++) {
        uint32_t c = (unsigned char)text.ptr[at];
        size_t len = c < 0x7f ? 0 : text_decode(str_skip(text, at), &c);
        if (len == 0 || !text_steers_display(c))
            continue;
        buf_add(&out, str_slice(text, copied, at));
        buf_format(&out, "\\u%04x", (unsigned)c);
        copied = at + len;
    }
    if (copied == 0)
        return text;
    buf_add(&out, str_skip(text, copied));
    return buf_str(&out);
}

Str json_print(Arena *arena, const Json *json)
{
    allocate_from(arena);
    return escape_steering(arena, str_from(cJSON_PrintUnformatted(json)));
}

static void start_line(Buf *out, Str indent, size_t depth)
{
    buf_add_byte(out, '\n');
    while (depth-- > 0)
        buf_add(out, indent);
}

static void print_indented(Buf *out, const Json *json, Str indent, size_t depth)
{
    if (!json->child) {
        buf_add(out, json_print(out->arena, json));
        return;
    }
    bool is_object = json_type(json) == JSON_OBJECT;
    buf_add_byte(out, is_object ? '{' : '[');
    JSON_EACH (item, json) {
        start_line(out, indent, depth + 1);
        if (is_object) {
            buf_add(out, json_print(out->arena, json_new_string(out->arena, json_key(item))));
            buf_add(out, S(": "));
        }
        print_indented(out, item, indent, depth + 1);
        if (item->next)
            buf_add_byte(out, ',');
    }
    start_line(out, indent, depth);
    buf_add_byte(out, is_object ? '}' : ']');
}

Str json_print_indented(Arena *arena, const Json *json, Str indent)
{
    Buf out = {.arena = arena};
    print_indented(&out, json, indent, 0);
    buf_add_byte(&out, '\n');
    return buf_str(&out);
}
