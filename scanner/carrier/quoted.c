#include "scanner/carrier/quoted.h"

#include <stdlib.h>

#include "scanner/base/buf.h"

Str quoted_take(Str *rest, bool escapes)
{
    bool is_triple = str_at(*rest, 1) == rest->ptr[0] && str_at(*rest, 2) == rest->ptr[0];
    Str quote = str_slice(*rest, 0, is_triple ? 3 : 1);
    Str text = str_skip(*rest, quote.len);
    size_t end = 0;
    while (end < text.len && !str_starts(str_skip(text, end), quote))
        end += escapes && text.ptr[end] == '\\' ? 2 : 1;
    /* In """a "b"""", the last three quotes are the ones that close it. */
    while (is_triple && str_starts(str_skip(text, end + 1), quote))
        end++;
    *rest = str_skip(text, end + quote.len);
    return str_slice(text, 0, end);
}

/* Takes what follows a backslash from *rest. */
static void add_escaped(Buf *out, Str *rest)
{
    enum { DIGITS = 4, HEXADECIMAL = 16 };
    if (str_strip_prefix(rest, S("\n")) || str_strip_prefix(rest, S("\r\n")))
        return;
    if (str_strip_prefix(rest, S("u"))) {
        const char *digits = str_c(out->arena, str_slice(*rest, 0, DIGITS));
        buf_add_utf8(out, (uint16_t)strtoul(digits, NULL, HEXADECIMAL));
        *rest = str_skip(*rest, DIGITS);
        return;
    }
    size_t control = str_find_byte(S("nrt"), str_at(*rest, 0));
    buf_add(out, control == NOT_FOUND ? str_slice(*rest, 0, 1)
                                      : str_slice(S("\n\r\t"), control, control + 1));
    *rest = str_skip(*rest, 1);
}

Str quoted_decode(Arena *arena, Str inside)
{
    if (str_find_byte(inside, '\\') == NOT_FOUND)
        return inside;
    Buf out = {.arena = arena};
    for (Str plain; str_next(&inside, '\\', &plain);) {
        buf_add(&out, plain);
        add_escaped(&out, &inside);
    }
    return buf_str(&out);
}
