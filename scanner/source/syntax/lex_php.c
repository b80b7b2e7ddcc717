/* PHP: its tags, namespaces, strings and here-documents. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/lexer.h"

void lex_php_page(Lexer *lx)
{
    for (size_t tag; (tag = str_find(lex_rest(lx), S("<?"))) != NOT_FOUND;) {
        lx->at += tag + 2;
        bool is_long = str_eq_nocase(str_slice(lex_rest(lx), 0, 3), S("php"));
        if (is_long || lex_peek(lx, 0) == '=' || is_space(lex_peek(lx, 0))) {
            lx->at += is_long ? 3 : 1;
            lx->new_line = true;
            return;
        }
    }
    lx->at = lx->text.len;
}

static size_t word_end(const Lexer *lx, size_t from)
{
    while (is_name_byte(lex_peek(lx, from)) && lex_peek(lx, from) != '$')
        from++;
    return from;
}

/* Keywords and constants may be in capitals. */
static Str plain_spelling(Str name)
{
    static const Str constants[] = {{"true", 4}, {"false", 5}, {"null", 4}, {"as", 2},
                                    {"and", 3},  {"or", 2},    {"array", 5}};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (str_eq_nocase(name, constants[i]))
            return constants[i];
    return str_is(name, "$this") ? S("this") : name;
}

/* A variable keeps its $, since a function may have the same name. Of \A\B\C, only C is kept. */
static void lex_name(Lexer *lx)
{
    size_t start = lx->at;
    if (str_starts(lex_rest(lx), S("${"))) { /* a variable with a computed name */
        lx->at += 2;
        lex_emit(lx, TOKEN_NAME, S("$_"), start);
        lex_embedded(lx, '}');
        return;
    }
    while (lex_peek(lx, 0) == '$' && lex_peek(lx, 1) == '$')
        lx->at++;
    while (lex_peek(lx, word_end(lx, 0)) == '\\')
        lx->at += word_end(lx, 0) + 1;
    Str name = str_slice(lex_rest(lx), 0, word_end(lx, lex_peek(lx, 0) == '$'));
    lx->at += name.len;
    if (str_in(name, "DIRECTORY_SEPARATOR PHP_EOL"))
        lex_emit(lx, TOKEN_STRING, name.ptr[0] == 'D' ? S("/") : S("\n"), start);
    else
        lex_emit(lx, TOKEN_NAME, name.len ? plain_spelling(name) : S("_"), start);
}

/* $name, $name->field and $name[key] */
void lex_php_variable(Lexer *lx)
{
    lex_emit(lx, TOKEN_OPEN, S("("), lx->at);
    size_t start = lx->at;
    lx->at += word_end(lx, 1);
    lex_emit(lx, TOKEN_NAME, plain_spelling(str_slice(lx->text, start, lx->at)), start);
    size_t key_end = word_end(lx, lex_peek(lx, 1) == '$' ? 2 : 1);
    if (str_starts(lex_rest(lx), S("->")) && is_word(lex_peek(lx, 2))) {
        lex_take(lx, TOKEN_PUNCT, 2);
        lex_take(lx, TOKEN_NAME, word_end(lx, 0));
    } else if (lex_peek(lx, 0) == '[' && key_end > 1 && lex_peek(lx, key_end) == ']') {
        lex_take(lx, TOKEN_OPEN, 1);
        lex_take(lx, lex_peek(lx, 0) == '$' ? TOKEN_NAME : TOKEN_STRING, key_end - 1);
        lex_take(lx, TOKEN_CLOSE, 1);
    }
    lex_emit(lx, TOKEN_CLOSE, S(")"), lx->at - 1);
}

static Quoting quoting_of(Quoting q, char quote)
{
    q.multiline = true;
    q.has_variables = quote != '\'';
    q.escapes = q.has_variables ? ESCAPES_ALL : ESCAPES_QUOTES;
    q.hole = q.has_variables ? S("{") : S("");
    q.runs = quote == '`';
    return q;
}

/* Where the first line from `at` on starts whose first word is `name`. */
static size_t find_terminator(Lexer *lx, size_t at, Str name)
{
    Str rest = str_skip(lx->text, at);
    for (Str line; lx->lost_searches < MOST_LOST_SEARCHES && str_next(&rest, '\n', &line);) {
        line = str_trim(line);
        if (str_starts(line, name) && !is_word(str_at(line, name.len)))
            return (size_t)(line.ptr - lx->text.ptr);
    }
    lx->lost_searches++;
    return NOT_FOUND;
}

static bool lex_heredoc(Lexer *lx)
{
    size_t at = strlen("<<<") + (lex_peek(lx, strlen("<<<")) == ' ');
    char quote = lex_peek(lx, at);
    at += is_quote(quote);
    Str name = str_slice(lex_rest(lx), at, word_end(lx, at));
    if (name.len == 0 || lx->lost_searches >= MOST_LOST_SEARCHES)
        return false;
    size_t start = lx->at, body = text_line_end(lx->text, lx->at) + 1;
    size_t terminator = find_terminator(lx, body, name);
    if (terminator == NOT_FOUND)
        return false;
    Quoting q = quoting_of((Quoting){0}, quote);
    q.escapes = q.has_variables ? q.escapes : ESCAPES_NONE;
    Str text = lx->text;
    lx->text.len = terminator;
    lx->at = body;
    lex_string_body(lx, &q, start);
    lx->text = text;
    lx->at = terminator + name.len;
    lx->tokens.items[lx->tokens.len - 1].end = (uint32_t)lx->at;
    return true;
}

bool lex_php_token(Lexer *lx)
{
    char c = lex_peek(lx, 0);
    if (is_name_byte(c) || c == '\\') {
        lex_name(lx);
    } else if (is_quote(c) || c == '`') {
        lex_string_as(lx, quoting_of(lex_quoted(lx, 0, false), c));
    } else if (c == '?' && lex_peek(lx, 1) == '>' && lx->depth == 0) {
        lex_emit(lx, TOKEN_PUNCT, S(";"), lx->at);
        lex_php_page(lx);
    } else {
        return str_starts(lex_rest(lx), S("<<<")) && lex_heredoc(lx);
    }
    return true;
}
