/* The one loop that reads every kind of string literal, given its Quoting. */
#include "scanner/base/buf.h"
#include "scanner/source/syntax/lexer.h"

static uint32_t hex_digits(Lexer *lx, size_t most)
{
    uint32_t value = 0;
    for (size_t digit; most-- && (digit = str_find_byte(S("0123456789abcdef"),
                                                        to_lower(lex_peek(lx, 0)))) != NOT_FOUND;
         lx->at++)
        value = value * 16 + (uint32_t)digit;
    return value <= 0x10ffff ? value : 0xfffd;
}

static void decode_escape(Lexer *lx, Buf *out)
{
    char c = lex_peek(lx, 1);
    lx->at += c == '\r' && lex_peek(lx, 2) == '\n' ? 3 : 2;
    size_t control = str_find_byte(S("ntr"), c);
    if (control != NOT_FOUND) {
        buf_add_byte(out, "\n\t\r"[control]);
    } else if (c == 'x' || c == 'u') {
        bool braced = lex_peek(lx, 0) == '{';
        lx->at += braced;
        buf_add_utf8(out, hex_digits(lx, braced ? 6 : c == 'x' ? 2 : 4));
        lx->at += braced && lex_peek(lx, 0) == '}';
    } else if (c == 'N' && lexes(lx, PY) && lex_peek(lx, 0) == '{') { /* a character by its name */
        while (lx->at < lx->text.len &&
               (is_alnum(lex_peek(lx, 0)) || str_find_byte(S("{ -"), lex_peek(lx, 0)) != NOT_FOUND))
            lx->at++;
        lx->at += lex_peek(lx, 0) == '}';
    } else if (c == '\n' || c == '\r') {
        while (lexes(lx, RS) && is_space(lex_peek(lx, 0)))
            lx->at++;
    } else {
        if (lx->dialect->keeps_odd_escapes && c != '\\' && c != '$' && !is_quote(c))
            buf_add_byte(out, '\\');
        buf_add_byte(out, c);
    }
}

static void read_backslash(Lexer *lx, const Quoting *q, Buf *out)
{
    char next = lex_peek(lx, 1);
    bool protects = next == '\\' || next == str_at(q->close, 0) || (next && next == q->nests) ||
                    (next == '\n' && q->escapes == ESCAPES_KEPT);
    if (q->escapes == ESCAPES_ALL) {
        decode_escape(lx, out);
        return;
    }
    size_t length = protects && q->escapes != ESCAPES_NONE ? 2 : 1;
    buf_add(out, str_slice(lex_rest(lx), q->escapes == ESCAPES_QUOTES ? length - 1 : 0, length));
    lx->at += length;
}

static bool is_plain(const Quoting *q, char c)
{
    if (byte_kinds[(uint8_t)c] & BYTE_PLAIN)
        return true;
    return c != '\\' && c != '\n' && c != '\r' && c != '}' && c != str_at(q->close, 0) &&
           c != str_at(q->hole, 0) && c != q->nests && c != '$';
}

/* Whether embedded code starts here. Its mark, if it has one apart from the code, is taken. */
static bool accept_hole(Lexer *lx, const Quoting *q)
{
    Str rest = lex_rest(lx);
    char next = str_at(rest, 1);
    if (q->has_variables && str_at(rest, 0) == '$' && is_word(next) && !is_digit(next))
        return true;
    if (q->hole.len == 0 || !str_starts(rest, q->hole))
        return false;
    /* PHP's brace needs a variable after it. Of more braces than a hole takes, the first is text.
     */
    if (q->hole.ptr[0] == '{' &&
        (q->has_variables ? next != '$' : q->hole.len > 1 && str_at(rest, q->hole.len) == '{'))
        return false;
    lx->at += q->hole.len;
    return true;
}

static bool is_doubled(const Quoting *q, Str rest)
{
    char c = str_at(rest, 0);
    bool is_brace = (c == '{' || c == '}') && str_is(q->hole, "{") && !q->has_variables;
    return str_at(rest, 1) == c && (is_brace || (q->doubles_close && c == q->close.ptr[0]));
}

/* Reads up to the close or to embedded code, and says whether it was code. */
static bool read_piece(Lexer *lx, const Quoting *q, size_t *open, Str *piece)
{
    Buf out = {.arena = lx->arena};
    for (;;) {
        size_t start = lx->at, end = start;
        while (end < lx->text.len && is_plain(q, lx->text.ptr[end]))
            end++;
        lx->at = end;
        Str plain = str_slice(lx->text, start, lx->at);
        Str rest = lex_rest(lx);
        char c = str_at(rest, 0);
        bool doubled = is_doubled(q, rest);
        bool closed = q->close.len && !doubled && str_starts(rest, q->close) && *open == 0;
        bool hole = !doubled && !closed && accept_hole(lx, q);
        if (hole || closed || rest.len == 0 || (c == '\n' && !q->multiline)) {
            if (out.len)
                buf_add(&out, plain);
            *piece = out.len ? buf_str(&out) : plain;
            lx->at += closed ? q->close.len : 0;
            return hole;
        }
        buf_add(&out, plain);
        if (c == '\\') {
            read_backslash(lx, q, &out);
            continue;
        }
        *open += q->nests && c == q->nests;
        *open -= q->nests && *open && c == q->close.ptr[0];
        if (c != '\r')
            buf_add_byte(&out, c);
        lx->at += doubled ? 2 : 1;
    }
}

static void read_hole(Lexer *lx, const Quoting *q)
{
    if (q->has_variables && lex_peek(lx, (size_t)-1) != q->hole.ptr[q->hole.len - 1]) {
        lex_php_variable(lx);
        return;
    }
    lex_embedded(lx, q->hole.ptr[q->hole.len - 1] == '(' ? ')' : '}');
    for (size_t i = 1; q->hole.ptr[0] == '{' && i < q->hole.len && lex_peek(lx, 0) == '}'; i++)
        lx->at++;
}

void lex_string_body(Lexer *lx, const Quoting *q, size_t start)
{
    if (q->runs) {
        lex_emit(lx, TOKEN_NAME, S("`"), start);
        lex_emit(lx, TOKEN_OPEN, S("("), start);
    }
    size_t open = 0;
    Str piece;
    bool has_holes = read_piece(lx, q, &open, &piece);
    if (has_holes)
        lex_emit(lx, TOKEN_TEMPLATE, S("\""), start);
    lex_emit(lx, TOKEN_STRING, piece, start);
    for (bool more = has_holes; more;) {
        read_hole(lx, q);
        start = lx->at;
        more = read_piece(lx, q, &open, &piece);
        lex_emit(lx, TOKEN_STRING, piece, start);
    }
    if (has_holes)
        lex_emit(lx, TOKEN_CLOSE, S("\""), start);
    if (q->runs)
        lex_emit(lx, TOKEN_CLOSE, S(")"), start);
}

Quoting lex_quoted(const Lexer *lx, size_t prefix, bool may_triple)
{
    Str rest = str_skip(lex_rest(lx), prefix);
    bool triple = may_triple && str_at(rest, 1) == rest.ptr[0] && str_at(rest, 2) == rest.ptr[0];
    Str close = str_slice(rest, 0, triple ? 3 : 1);
    return (Quoting){.opening = prefix + close.len, .close = close, .multiline = triple};
}

bool lex_finds_close(Lexer *lx, Str close)
{
    bool found = lx->lost_searches < MOST_LOST_SEARCHES && str_contains(lex_rest(lx), close);
    lx->lost_searches += !found;
    return found;
}

void lex_string_as(Lexer *lx, Quoting q)
{
    size_t start = lx->at;
    lx->at += q.opening;
    /* A string that is never closed ends with its line, and so hides nothing. */
    q.multiline = q.multiline && lex_finds_close(lx, q.close);
    lex_string_body(lx, &q, start);
}
