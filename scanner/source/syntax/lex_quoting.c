/* How each language opens a string. Ruby's and PHP's forms are in files of their own. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/lexer.h"

enum { MOST_HASHES = 8 };

static bool open_python(const Lexer *lx, Quoting *q)
{
    size_t prefix = 0;
    while (prefix < 2 && str_find_byte(S("rbfut"), to_lower(lex_peek(lx, prefix))) != NOT_FOUND)
        prefix++;
    if (!is_quote(lex_peek(lx, prefix)))
        return false;
    *q = lex_quoted(lx, prefix, true);
    while (prefix--) {
        char letter = to_lower(lex_peek(lx, prefix));
        q->escapes = letter == 'r' ? ESCAPES_KEPT : q->escapes;
        q->hole = letter == 'f' || letter == 't' ? S("{") : q->hole;
    }
    return true;
}

/* Rust's r#"..."# and Swift's #"..."#, from `prefix` on. */
static bool open_hashed(const Lexer *lx, size_t prefix, Quoting *q)
{
    size_t hashes = 0;
    while (hashes < MOST_HASHES && lex_peek(lx, prefix + hashes) == '#')
        hashes++;
    if (lex_peek(lx, prefix + hashes) != '"')
        return false;
    *q = lex_quoted(lx, prefix + hashes, lexes(lx, SW));
    Str marks = str_slice(lex_rest(lx), prefix, prefix + hashes);
    q->close = hashes ? str_concat(lx->arena, q->close, marks) : q->close;
    q->escapes = hashes || prefix ? ESCAPES_NONE : ESCAPES_ALL;
    if (lexes(lx, SW))
        q->hole = hashes ? str_format(lx->arena, "\\%.*s(", STR_ARG(marks)) : S("\\(");
    return true;
}

static bool open_rust(const Lexer *lx, Quoting *q)
{
    size_t prefix = lex_peek(lx, 0) == 'b' || lex_peek(lx, 0) == 'c';
    char c = lex_peek(lx, prefix);
    if (c == '\'') { /* a character, unless it is a lifetime */
        uint32_t ignored = 0;
        size_t width = text_decode(str_skip(lex_rest(lx), prefix + 1), &ignored);
        *q = lex_quoted(lx, prefix, false);
        return lex_peek(lx, prefix + 1) == '\\' || lex_peek(lx, prefix + 1 + width) == '\'';
    }
    if (c == '"')
        *q = lex_quoted(lx, prefix, false);
    else if (c != 'r' || !open_hashed(lx, prefix + 1, q))
        return false;
    q->multiline = true;
    return true;
}

static bool open_c_like(const Lexer *lx, Quoting *q)
{
    char c = lex_peek(lx, 0);
    if (!is_quote(c) && c != '`')
        return false;
    *q = lex_quoted(lx, 0, false);
    q->multiline = c == '`';
    if (c == '`' && lexes(lx, GO))
        q->escapes = ESCAPES_NONE;
    else if (c == '`')
        q->hole = S("${");
    return true;
}

/* C#'s "..." and '.', after any of $ and @; or a raw string in three quotes or more. */
static bool open_csharp(const Lexer *lx, Quoting *q)
{
    size_t prefix = 0, dollars = 0, quotes = 0;
    for (; prefix < MOST_HASHES && (lex_peek(lx, prefix) == '$' || lex_peek(lx, prefix) == '@');
         prefix++)
        dollars += lex_peek(lx, prefix) == '$';
    if (!is_quote(lex_peek(lx, prefix)))
        return false;
    while (quotes < MOST_HASHES && lex_peek(lx, prefix + quotes) == '"')
        quotes++;
    *q = lex_quoted(lx, prefix, false);
    q->hole = str_slice(S("{{{{{{{{"), 0, dollars);
    q->doubles_close = prefix > dollars;
    if (!q->doubles_close && quotes >= 3) {
        q->close = str_slice(lex_rest(lx), prefix, prefix + quotes);
        q->opening = prefix + quotes;
    }
    q->multiline = q->doubles_close || quotes >= 3;
    q->escapes = q->multiline ? ESCAPES_NONE : ESCAPES_ALL;
    return true;
}

static bool open_string(const Lexer *lx, Quoting *q)
{
    switch (lx->dialect->bit) {
    case PY:
        return open_python(lx, q);
    case RS:
        return open_rust(lx, q);
    case SW:
        return open_hashed(lx, 0, q);
    case CS:
        return open_csharp(lx, q);
    default:
        return open_c_like(lx, q);
    }
}

bool lex_string(Lexer *lx)
{
    Quoting q;
    if (lexes(lx, RB))
        return lex_ruby_literal(lx);
    if (!open_string(lx, &q))
        return false;
    lex_string_as(lx, q);
    if (lexes(lx, CS) && str_starts(lex_rest(lx), S("u8")))
        lx->at += 2;
    return true;
}
