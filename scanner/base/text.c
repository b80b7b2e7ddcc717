#include "scanner/base/text.h"

#include "scanner/base/buf.h"

unsigned text_line_at(Str text, size_t offset)
{
    unsigned line = 1;
    text = str_slice(text, 0, offset);
    for (size_t at; (at = str_find_byte(text, '\n')) != NOT_FOUND; text = str_skip(text, at + 1))
        line++;
    return line;
}

unsigned text_column_at(Str text, size_t offset)
{
    unsigned column = 1;
    for (size_t i = text_line_start(text, offset); i < offset && i < text.len; i++)
        column += (text.ptr[i] & 0xc0) != 0x80;
    return column;
}

size_t text_line_start(Str text, size_t offset)
{
    size_t newline = str_find_last_byte(str_slice(text, 0, offset), '\n');
    return newline == NOT_FOUND ? 0 : newline + 1;
}

size_t text_line_end(Str text, size_t offset)
{
    size_t newline = str_find_byte(str_skip(text, offset), '\n');
    return newline == NOT_FOUND ? text.len : offset + newline;
}

bool text_is_utf16(Str text)
{
    return str_starts(text, S("\xff\xfe")) || str_starts(text, S("\xfe\xff"));
}

size_t text_decode(Str text, uint32_t *code_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t c = (unsigned char)str_at(text, 0);
    size_t len = c < 0x80 ? 1 : c < 0xc0 ? 0 : c < 0xe0 ? 2 : c < 0xf0 ? 3 : c < 0xf8 ? 4 : 0;
    if (len == 0 || len > text.len)
        return 0;
    if (len > 1)
        c &= 0x7fU >> len;
    for (size_t i = 1; i < len; i++) {
        if ((text.ptr[i] & 0xc0) != 0x80)
            return 0;
        c = c << 6 | ((unsigned char)text.ptr[i] & 0x3fU);
    }
    if (c < least[len] || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff))
        return 0;
    *code_point = c;
    return len;
}

Str text_valid_utf8(Arena *arena, Str text)
{
    Buf out = {.arena = arena};
    buf_reserve(&out, text.len);
    size_t copied = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t c = (unsigned char)text.ptr[at];
        size_t len = c < 0x80 ? c != 0 : text_decode(str_skip(text, at), &c);
        if (len == 0) {
            buf_add(&out, str_slice(text, copied, at));
            buf_add(&out, S("\xef\xbf\xbd"));
            copied = at + 1;
        }
        at += len ? len : 1;
    }
    buf_add(&out, str_skip(text, copied));
    return buf_str(&out);
}

bool text_steers_display(uint32_t c)
{
    return (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

Str text_printable(Arena *arena, Str text, size_t most)
{
    Buf out = {.arena = arena};
    for (size_t shown = 0; text.len && shown < most; shown++) {
        uint32_t c = 0;
        size_t len = text_decode(text, &c);
        if (c == '\n' || c == '\t' || c == '\r')
            buf_add(&out, c == '\n' ? S("\\n") : c == '\t' ? S("\\t") : S("\\r"));
        else if (c < 0x20 || c == 0x7f)
            buf_format(&out, "\\x%02x", (unsigned char)text.ptr[0]);
        else if (text_steers_display(c))
            buf_format(&out, "\\u%04x", (unsigned)c);
        else
            buf_add(&out, str_slice(text, 0, len));
        text = str_skip(text, len ? len : 1);
    }
    if (text.len)
        buf_add(&out, S("..."));
    return buf_str(&out);
}

Str text_one_line(Arena *arena, Str text)
{
    Buf out = {.arena = arena};
    for (Str line; str_next(&text, '\n', &line);) {
        line = str_trim(line);
        if (out.len && line.len)
            buf_add_byte(&out, ' ');
        buf_add(&out, line);
    }
    return buf_str(&out);
}
