/* Slices of bytes. A Str borrows its memory and has no trailing NUL; zeroed, it is empty. */
#ifndef TAMA_BASE_STR_H
#define TAMA_BASE_STR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "scanner/base/arena.h"
#include "scanner/base/error.h"

typedef struct {
    const char *ptr;
    size_t len;
} Str;

typedef VEC(Str) StrList;

#define S(literal) ((Str){"" literal, sizeof(literal) - 1})
#define STR_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : "" /* for "%.*s" */
#define NOT_FOUND SIZE_MAX

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool is_alnum(char c)
{
    return is_lower(c) || is_upper(c) || is_digit(c);
}

static inline bool is_word(char c)
{
    return is_alnum(c) || c == '_';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c)
{
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

/* NULL gives the empty slice. */
static inline Str str_from(const char *text)
{
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool str_eq(Str a, Str b)
{
    /* NOLINTNEXTLINE(*.NonNullParamChecker,*.NullDereference): only an empty slice has no .ptr */
    return a.len == b.len && (a.len == 0 || (*a.ptr == *b.ptr && memcmp(a.ptr, b.ptr, a.len) == 0));
}

static inline bool str_is(Str s, const char *text)
{
    return str_eq(s, str_from(text));
}

/* Bytes [start, end), both clamped to the slice. */
static inline Str str_slice(Str s, size_t start, size_t end)
{
    end = end < s.len ? end : s.len;
    return start < end ? (Str){s.ptr + start, end - start} : (Str){s.ptr ? s.ptr + end : "", 0};
}

static inline Str str_skip(Str s, size_t count)
{
    return str_slice(s, count, s.len);
}

/* The byte at `index`, or 0 past the end. */
static inline char str_at(Str s, size_t index)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an empty slice has no .ptr */
    return (char)(index < s.len ? s.ptr[index] : 0);
}

static inline bool str_starts(Str s, Str prefix)
{
    return s.len >= prefix.len && str_eq((Str){s.ptr, prefix.len}, prefix);
}

static inline bool str_ends(Str s, Str suffix)
{
    return s.len >= suffix.len && str_eq(str_skip(s, s.len - suffix.len), suffix);
}

bool str_eq_nocase(Str a, Str b);
int str_compare(Str a, Str b);

/* Offsets, or NOT_FOUND. */
size_t str_find(Str s, Str needle);
size_t str_find_byte(Str s, char byte);
size_t str_find_last_byte(Str s, char byte);
bool str_contains(Str s, Str needle);

/* Whether `word` is one of the space-separated `words`. */
bool str_in(Str word, const char *words);
bool str_list_has(StrList list, Str s);
void str_list_sort(StrList *list);

/* Drops the prefix or suffix from *s if it is there, and says whether it was. */
bool str_strip_prefix(Str *s, Str prefix);
bool str_strip_suffix(Str *s, Str suffix);
Str str_trim(Str s);
Str str_without_bom(Str s);

/* Moves the piece before the next `separator` from *rest to *piece; false once *rest is empty.
 *     for (Str line; str_next(&text, '\n', &line);) */
bool str_next(Str *rest, char separator, Str *piece);

/* Takes the letters, digits and underscores that *rest starts with; there may be none. */
Str str_take_word(Str *rest);

/* A whole decimal number. */
bool str_to_size(Str s, size_t *number);

/* These allocate, and their results are followed by a NUL that `len` does not count. */
Str str_copy(Arena *arena, Str s);
Str str_concat(Arena *arena, Str a, Str b);
Str str_lower(Arena *arena, Str s);
Str str_replace(Arena *arena, Str s, Str old, Str replacement);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *str_c(Arena *arena, Str s);

#endif
