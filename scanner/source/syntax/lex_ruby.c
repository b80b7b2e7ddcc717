/* Ruby's literals: quotes, percent forms, here-documents and symbols. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/lexer.h"

static void set_ruby_kind(Quoting *q, char quote)
{
    q->multiline = true;
    q->escapes = quote == '\'' ? ESCAPES_QUOTES : ESCAPES_ALL;
    q->hole = quote == '\'' ? S("") : S("#{");
    q->runs = quote == '`';
}

static bool open_ruby_percent(const Lexer *lx, Quoting *q)
{
    char letter = lex_peek(lx, 1);
    size_t prefix = is_alnum(letter) ? 2 : 1;
    char mark = lex_peek(lx, prefix);
    size_t bracket = str_find_byte(S("([{<"), mark);
    if (mark <= ' ' || mark == '=' || (byte_kinds[(uint8_t)mark] & BYTE_PLAIN) ||
        !lex_expects_operand(lx) ||
        (prefix == 2 && str_find_byte(S("qQwWiIrxs"), letter) == NOT_FOUND))
        return false;
    *q = lex_quoted(lx, prefix, false);
    if (bracket != NOT_FOUND) {
        q->close = str_slice(S(")]}>"), bracket, bracket + 1);
        q->nests = mark;
    }
    bool literal = str_find_byte(S("qwis"), letter) != NOT_FOUND;
    int quote = literal ? '\'' : '"';
    set_ruby_kind(q, (char)(letter == 'x' ? '`' : quote));
    return true;
}

static bool open_ruby(const Lexer *lx, Quoting *q)
{
    size_t prefix = lex_peek(lx, 0) == ':' && lex_expects_operand(lx);
    char c = lex_peek(lx, prefix);
    if (c == '%')
        return !prefix && open_ruby_percent(lx, q);
    if (!is_quote(c) && (c != '`' || prefix))
        return false;
    *q = lex_quoted(lx, prefix, false);
    set_ruby_kind(q, c);
    return true;
}

/* Where the line that is only `name` starts, from `at` on. */
static size_t find_terminator(Lexer *lx, size_t at, Str name)
{
    Str rest = str_skip(lx->text, at);
    for (Str line; lx->lost_searches < MOST_LOST_SEARCHES && str_next(&rest, '\n', &line);)
        if (str_eq(str_trim(line), name))
            return (size_t)(line.ptr - lx->text.ptr);
    lx->lost_searches++;
    return NOT_FOUND;
}

/* The body is read at once, out of turn; the line's end then jumps over it. */
static bool lex_heredoc(Lexer *lx)
{
    size_t at = lex_peek(lx, 2) == '~' || lex_peek(lx, 2) == '-' ? 3 : 2;
    char quote = lex_peek(lx, at);
    size_t quotes = is_quote(quote) || quote == '`';
    size_t end = at + quotes;
    while (quotes ? lex_peek(lx, end) != quote && lex_peek(lx, end) >= ' '
                  : is_word(lex_peek(lx, end)))
        end++;
    Str name = str_slice(lex_rest(lx), at + quotes, end);
    if (name.len == 0 ||
        (at == 2 && !(lex_expects_operand(lx) && (quotes || is_upper(name.ptr[0])))))
        return false;
    size_t body =
        lx->after_heredocs > lx->at ? lx->after_heredocs : text_line_end(lx->text, lx->at) + 1;
    size_t terminator = find_terminator(lx, body, name);
    if (terminator == NOT_FOUND)
        return false;

    Quoting q = {0};
    set_ruby_kind(&q, quote);
    Str text = lx->text;
    size_t start = lx->at;
    lx->text.len = terminator;
    lx->at = body;
    lex_string_body(lx, &q, start);
    lx->text = text;
    lx->at = start + end + quotes;
    lx->tokens.items[lx->tokens.len - 1].end = (uint32_t)lx->at;
    lx->after_heredocs = str_slice(text, 0, text_line_end(text, terminator) + 1).len;
    return true;
}

/* Ruby's :symbol and ?c are strings without a close. */
static bool lex_symbol(Lexer *lx)
{
    char next = lex_peek(lx, 1);
    size_t length = 1;
    if (lex_peek(lx, 0) == '?') {
        length = next == '\\' ? 3 : 2;
        if (!next || is_space(next) || is_word(lex_peek(lx, length)) || !lex_expects_operand(lx))
            return false;
    } else if (next == '$' && !is_word(lex_peek(lx, 2))) {
        length = 3;
    } else if (is_word(next) || next == '@' || next == '$') {
        for (length = 2; is_word(lex_peek(lx, length));)
            length++;
        length += lex_peek(lx, length) == '?' || lex_peek(lx, length) == '!' ||
                  (lex_peek(lx, length) == '=' &&
                   str_find_byte(S(">~="), lex_peek(lx, length + 1)) == NOT_FOUND);
    } else if (str_starts(lex_rest(lx), S(":[]"))) {
        length = lex_peek(lx, 3) == '=' ? 4 : 3;
    } else {
        while (str_find_byte(S("+-*/<=>!~%&|^"), lex_peek(lx, length)) != NOT_FOUND)
            length++;
        length += length == 2 && lex_peek(lx, length) == '@';
    }
    char before = str_at(lx->text, lx->at - 1);
    if (length == 1 || is_word(before) || is_quote(before) || before == ':')
        return false;
    size_t start = lx->at;
    lx->at += length;
    lex_emit(lx, TOKEN_STRING, str_slice(lx->text, start + 1, lx->at), start);
    return true;
}

/* Ruby's %w[a b], as the list [ "a" , "b" ]. */
static void split_words(Lexer *lx)
{
    Token whole = lx->tokens.items[lx->tokens.len - 1];
    lx->tokens.items[lx->tokens.len - 1].kind = TOKEN_OPEN;
    lx->tokens.items[lx->tokens.len - 1].text = S("[");
    for (Str rest = str_trim(whole.text); rest.len;) {
        size_t length = 0;
        while (length < rest.len && !is_space(rest.ptr[length]))
            length++;
        lex_emit(lx, TOKEN_STRING, str_slice(rest, 0, length), whole.start);
        lex_emit(lx, TOKEN_PUNCT, S(","), whole.start);
        rest = str_trim(str_skip(rest, length));
    }
    lex_emit(lx, TOKEN_CLOSE, S("]"), whole.start);
}

bool lex_ruby_literal(Lexer *lx)
{
    char c = lex_peek(lx, 0);
    char letter = to_lower(lex_peek(lx, 1));
    Quoting q;
    if (!open_ruby(lx, &q))
        return c == ':' || c == '?' ? lex_symbol(lx)
                                    : str_starts(lex_rest(lx), S("<<")) && lex_heredoc(lx);
    lex_string_as(lx, q);
    if (c == '%' && (letter == 'w' || letter == 'i') &&
        lx->tokens.items[lx->tokens.len - 1].kind == TOKEN_STRING)
        split_words(lx);
    while (c == '%' && letter == 'r' && is_lower(lex_peek(lx, 0)))
        lx->at++;
    return true;
}
