#include "scanner/base/str.h"

#include <stdarg.h>
#include <stdlib.h>

#include "scanner/base/buf.h"

enum { SHORT_TEXT = 256 };

bool str_eq_nocase(Str a, Str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (to_lower(a.ptr[i]) != to_lower(b.ptr[i]))
            return false;
    return true;
}

int str_compare(Str a, Str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

size_t str_find(Str s, Str needle)
{
    if (needle.len == 0)
        return 0;
    /* memmem() fills a table first, which takes longer than searching a short text. */
    for (size_t at = 0; s.len <= SHORT_TEXT; at++) {
        size_t first = str_find_byte(str_skip(s, at), needle.ptr[0]);
        if (first == NOT_FOUND)
            return NOT_FOUND;
        at += first;
        if (str_starts(str_skip(s, at), needle))
            return at;
    }
    const char *found = memmem(s.ptr, s.len, needle.ptr, needle.len);
    return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

size_t str_find_byte(Str s, char byte)
{
    const char *found = s.len ? memchr(s.ptr, byte, s.len) : NULL;
    return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

size_t str_find_last_byte(Str s, char byte)
{
    for (size_t i = s.len; i > 0; i--)
        if (s.ptr[i - 1] == byte)
            return i - 1;
    return NOT_FOUND;
}

bool str_contains(Str s, Str needle)
{
    return str_find(s, needle) != NOT_FOUND;
}

bool str_in(Str word, const char *words)
{
    if (word.len == 0 || word.ptr[0] == '\0')
        return false;
    for (const char *at = words; (at = strchr(at, word.ptr[0])); at++) {
        size_t same = 1;
        while (same < word.len && at[same] == word.ptr[same] && at[same] > ' ')
            same++;
        if (same == word.len && (at == words || at[-1] == ' ') && (at[same] == ' ' || !at[same]))
            return *at != ' ';
    }
    return false;
}

bool str_list_has(StrList list, Str s)
{
    for (size_t i = 0; i < list.len; i++)
        if (str_eq(list.items[i], s))
            return true;
    return false;
}

static int compare_items(const void *a, const void *b)
{
    return str_compare(*(const Str *)a, *(const Str *)b);
}

void str_list_sort(StrList *list)
{
    size_t sorted = 1;
    while (sorted < list->len && str_compare(list->items[sorted - 1], list->items[sorted]) <= 0)
        sorted++;
    if (sorted < list->len)
        qsort(list->items, list->len, sizeof(Str), compare_items);
}

bool str_strip_prefix(Str *s, Str prefix)
{
    if (!str_starts(*s, prefix))
        return false;
    *s = str_skip(*s, prefix.len);
    return true;
}

bool str_strip_suffix(Str *s, Str suffix)
{
    if (!str_ends(*s, suffix))
        return false;
    s->len -= suffix.len;
    return true;
}

Str str_trim(Str s)
{
    size_t start = 0;
    while (start < s.len && is_space(s.ptr[start]))
        start++;
    while (s.len > start && is_space(s.ptr[s.len - 1]))
        s.len--;
    return str_skip(s, start);
}

Str str_without_bom(Str s)
{
    str_strip_prefix(&s, S("\xef\xbb\xbf"));
    return s;
}

bool str_next(Str *rest, char separator, Str *piece)
{
    if (rest->len == 0)
        return false;
    *piece = str_slice(*rest, 0, str_find_byte(*rest, separator));
    *rest = str_skip(*rest, piece->len + 1);
    return true;
}

Str str_take_word(Str *rest)
{
    size_t len = 0;
    while (is_word(str_at(*rest, len)))
        len++;
    Str word = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, len);
    return word;
}

bool str_to_size(Str s, size_t *number)
{
    size_t value = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!is_digit(s.ptr[i]) || value > (SIZE_MAX - 9) / 10)
            return false;
        value = 10 * value + (size_t)(s.ptr[i] - '0');
    }
    if (s.len > 0)
        *number = value;
    return s.len > 0;
}

Str str_concat(Arena *arena, Str a, Str b)
{
    char *bytes = arena_bytes(arena, a.len + b.len + 1);
    if (a.len)
        memcpy(bytes, a.ptr, a.len);
    if (b.len)
        memcpy(bytes + a.len, b.ptr, b.len);
    bytes[a.len + b.len] = '\0';
    return (Str){bytes, a.len + b.len};
}

Str str_copy(Arena *arena, Str s)
{
    return str_concat(arena, s, S(""));
}

Str str_lower(Arena *arena, Str s)
{
    char *bytes = arena_alloc(arena, s.len + 1, 1);
    for (size_t i = 0; i < s.len; i++)
        bytes[i] = to_lower(s.ptr[i]);
    return (Str){bytes, s.len};
}

Str str_replace(Arena *arena, Str s, Str old, Str replacement)
{
    Buf out = {.arena = arena};
    for (size_t at; old.len && (at = str_find(s, old)) != NOT_FOUND;) {
        buf_add(&out, str_slice(s, 0, at));
        buf_add(&out, replacement);
        s = str_skip(s, at + old.len);
    }
    buf_add(&out, s);
    return buf_str(&out);
}

Str str_format(Arena *arena, const char *format, ...)
{
    Buf out = {.arena = arena};
    va_list args;
    va_start(args, format);
    buf_vformat(&out, format, args);
    va_end(args);
    return buf_str(&out);
}

const char *str_c(Arena *arena, Str s)
{
    return str_copy(arena, s).ptr;
}
