#include "scanner/source/syntax/lexer.h"

#include <pthread.h>

#include "scanner/base/limits.h"
#include "scanner/model/hole.h"

uint8_t byte_kinds[UINT8_MAX + 1];
static uint8_t token_kinds[UINT8_MAX + 1]; /* that each byte starts, or TOKEN_END if that depends */

/* A text that another runs may hold holes (hole.h), and they pass for names. */
static void sort_bytes(void)
{
    for (unsigned byte = 1; byte <= UINT8_MAX; byte++) {
        char c = (char)byte;
        bool in_name =
            is_word(c) || c == '$' || byte > INT8_MAX || (c >= HOLE_OPEN && c <= HOLE_BYTES);
        bool is_only_text = (in_name && c != '$') || c == ' ' || c == '.';
        byte_kinds[byte] = (uint8_t)((in_name ? BYTE_NAME : 0) | (is_only_text ? BYTE_PLAIN : 0));
        token_kinds[byte] = is_digit(c)           ? TOKEN_NUMBER
                            : in_name && c != '$' ? TOKEN_NAME
                                                  : TOKEN_END;
    }
    for (const char *pair = "()[]{}"; *pair; pair += 2) {
        token_kinds[(uint8_t)pair[0]] = TOKEN_OPEN;
        token_kinds[(uint8_t)pair[1]] = TOKEN_CLOSE;
    }
    for (const char *mark = ",;.=:+-*&|!>"; *mark; mark++)
        token_kinds[(uint8_t)*mark] = TOKEN_PUNCT;
}

/* Whether the last token closes the short header of an if or a loop. */
static bool ends_header(const Lexer *lx)
{
    enum { LONGEST_HEADER = 32 };
    size_t open = 0;
    for (size_t i = lx->tokens.len - 1; i && lx->tokens.len - i < LONGEST_HEADER; i--) {
        const Token *token = &lx->tokens.items[i];
        open += (size_t)(token->kind == TOKEN_CLOSE) -
                (token->kind == TOKEN_OPEN || token->kind == TOKEN_TEMPLATE);
        if (open == 0)
            return token[-1].kind == TOKEN_NAME && str_in(token[-1].text, "if for while");
    }
    return false;
}

bool lex_expects_operand(const Lexer *lx)
{
    if (lx->tokens.len == 0 || (lx->new_line && lexes(lx, RB)))
        return true;
    const Token *last = &lx->tokens.items[lx->tokens.len - 1];
    if (last->kind == TOKEN_PUNCT)
        return !str_in(last->text, "++ --") &&
               !(token_is(last, S("!")) && !last->after_space && lx->tokens.len > 1 &&
                 ((last[-1].kind == TOKEN_NAME && !token_is(last - 1, S("return"))) ||
                  last[-1].kind == TOKEN_CLOSE));
    if (token_is(last, S(")")) && lexes(lx, JS))
        return ends_header(lx);
    if (last->kind != TOKEN_NAME)
        return last->kind == TOKEN_OPEN;
    if (str_in(last->text, "return typeof case in of else yield await void throw default if elsif "
                           "unless while until when and or not then do") &&
        !(lx->tokens.len > 1 && token_is(last - 1, S("."))))
        return true;
    /* Ruby's `puts /x/` is a call, and `count / 2` is not. */
    return lexes(lx, RB) && lx->space && !is_space(lex_peek(lx, 1)) && lex_peek(lx, 1) != '=';
}

/* A comment, or a backslash that joins two lines. */
static bool skip_other_space(Lexer *lx, char c)
{
    if (c != '\\')
        return (c == '#' || c == '/' || c == '@' || (lexes(lx, RB) && (c == '=' || c == '_'))) &&
               lex_comment(lx);
    size_t length = 1 + (lex_peek(lx, 1) == '\r');
    bool joins = lex_peek(lx, length) == '\n';
    lx->at += joins ? length + 1 : 0;
    return joins;
}

__attribute__((always_inline)) static inline void skip_space(Lexer *lx)
{
    for (; lx->at < lx->text.len; lx->space = true) {
        char c = lx->text.ptr[lx->at];
        if (token_kinds[(uint8_t)c] != TOKEN_END && !lexes(lx, RB))
            return;
        if (c == '\n') {
            lx->new_line = true;
            lx->at = lx->after_heredocs > lx->at ? lx->after_heredocs : lx->at + 1;
        } else if (is_space(c)) {
            size_t at = lx->at + 1;
            while (at < lx->text.len && lx->text.ptr[at] == c)
                at++;
            lx->at = at;
        } else if (!skip_other_space(lx, c)) {
            return;
        }
    }
}

static inline size_t name_length(const Lexer *lx, size_t from)
{
    Str text = lx->text;
    size_t end = lx->at + from;
    while (end < text.len && is_name_byte(text.ptr[end]))
        end++;
    if (lexes(lx, RB) && (str_at(text, end) == '?' || str_at(text, end) == '!'))
        end += str_at(text, end + 1) != '=';
    return end - lx->at;
}

static size_t number_length(const Lexer *lx)
{
    size_t length = 0;
    while (is_word(lex_peek(lx, length)) ||
           (lex_peek(lx, length) == '.' && is_digit(lex_peek(lx, length + 1))))
        length++;
    /* "1." is a number where no method could follow it. */
    return length + (lex_peek(lx, length) == '.' && lex_peek(lx, length + 1) != '.' &&
                     !is_name_byte(lex_peek(lx, length + 1)));
}

/* Swift lets a program define operators: any run of marks with blanks on both sides is one. */
static size_t custom_operator_length(const Lexer *lx)
{
    enum { LONGEST_OPERATOR = 4 };
    size_t length = 0;
    while (length < LONGEST_OPERATOR &&
           str_find_byte(S("=-+!*%<>&|^~"), lex_peek(lx, length)) != NOT_FOUND)
        length++;
    return lx->space && lex_peek(lx, 0) != '>' && is_space(lex_peek(lx, length)) ? length : 0;
}

static inline bool ends_mark(char next)
{
    return next <= ' ' || is_word(next) || is_quote(next);
}

/* A `>` always stands alone, since it may close a list of types; the parser joins it up. */
static size_t punct_length(const Lexer *lx)
{
    char next = lex_peek(lx, 1);
    if (ends_mark(next))
        return 1;
    if (lx->dialect->custom_operators && custom_operator_length(lx))
        return custom_operator_length(lx);
    if (next == '.' && lex_peek(lx, 0) == '?' &&
        (lex_peek(lx, 2) == '.' || is_digit(lex_peek(lx, 2))))
        return 1; /* the type T?... and the choice a?.5:1 */
    for (size_t length = 3; length > 1; length--) {
        Str text = str_slice(lex_rest(lx), 0, length);
        if (text.len == length &&
            (word_set_has(&lx->shared_marks, text) || word_set_has(&lx->marks, text)))
            return length;
    }
    return 1;
}

/* Swift's `class`, and `a whole sentence`. */
static bool lex_quoted_name(Lexer *lx)
{
    size_t length = 1;
    while (lex_peek(lx, length) != '`' && lex_peek(lx, length) != '\n' && lex_peek(lx, length))
        length++;
    if (lex_peek(lx, length) != '`' || length == 1)
        return false;
    size_t start = lx->at;
    lx->at += length + 1;
    lex_emit(lx, TOKEN_NAME, str_slice(lx->text, start + 1, lx->at - 1), start);
    return true;
}

/* Names that start with a mark: @field, $stdout, #private, 'a. */
static bool lex_marked_name(Lexer *lx)
{
    char c = lex_peek(lx, 0);
    char next = lex_peek(lx, 1);
    if ((c == '@' && lexes(lx, RB | CS)) || (c == '#' && lexes(lx, JS | SW) && is_word(next)))
        lex_take(lx, TOKEN_NAME, name_length(lx, next == '@' ? 2 : 1));
    else if (c == '$' && lexes(lx, RB) && next && !is_word(next))
        lex_take(lx, TOKEN_NAME, next == '-' ? 3 : 2);
    else if (c == 'r' && next == '#' && lexes(lx, RS)) /* r#type */
        lex_take(lx, TOKEN_NAME, name_length(lx, 2));
    else if (c == '\'' && lexes(lx, RS))
        lex_take(lx, TOKEN_LIFETIME, name_length(lx, 1));
    else
        return c == '`' && lexes(lx, SW) && lex_quoted_name(lx);
    return true;
}

static bool lex_regex_or_markup(Lexer *lx, char c)
{
    if (c == '/' || c == '#')
        return lx->dialect->regex_literals && lex_regex(lx);
    return c == '<' && lx->jsx && lex_expects_operand(lx) && lex_markup(lx);
}

static void lex_literal_or_other(Lexer *lx, char c)
{
    if ((lexes(lx, PHP) && lex_php_token(lx)) || lex_string(lx) || lex_marked_name(lx) ||
        lex_regex_or_markup(lx, c))
        return;
    if (is_name_byte(c))
        lex_take(lx, TOKEN_NAME, name_length(lx, 0));
    else
        lex_take(lx, c > ' ' ? TOKEN_PUNCT : TOKEN_JUNK, punct_length(lx));
}

/* The length of a token whose first byte tells its kind; 0 for any other. */
static inline size_t plain_length(const Lexer *lx, TokenKind kind, char c)
{
    if (kind == TOKEN_NAME) {
        size_t length = name_length(lx, 1);
        char next = lex_peek(lx, length); /* a name's letters may open a string: r"...", r#type */
        return is_quote(next) || next == '#' || lexes(lx, PHP) ? 0 : length;
    }
    if (kind == TOKEN_PUNCT && c != ',' && c != ';')
        return c == ':' && lexes(lx, RB) ? 0 : punct_length(lx);
    return kind == TOKEN_NUMBER ? number_length(lx) : kind != TOKEN_END;
}

__attribute__((always_inline)) static inline void lex_token(Lexer *lx)
{
    Str text = {lx->text.ptr + lx->at, 0};
    TokenKind kind = token_kinds[(uint8_t)*text.ptr];
    text.len = plain_length(lx, kind, *text.ptr);
    lx->at += text.len;
    if (text.len)
        lex_emit(lx, kind, text, lx->at - text.len);
    else
        lex_literal_or_other(lx, *text.ptr);
}

/* Most tokens are names, brackets and single marks, with a space or nothing between them. This
 * takes a run of those, and keeps its state in registers; it stops at anything else. */
static void lex_common_run(Lexer *lx)
{
    const char *text = lx->text.ptr;
    size_t at = lx->at, len = lx->text.len;
    Token *token = lx->tokens.items + lx->tokens.len, *full = lx->tokens.items + lx->tokens.cap;
    Token model = {.starts_line = lx->new_line,
                   .after_space = lx->space | lx->new_line,
                   .section = lx->section};
    while (at + 2 < len && token < full) {
        char c = text[at];
        model.kind = token_kinds[(uint8_t)c];
        size_t end = at + 1;
        if (model.kind == TOKEN_NAME) {
            while (end + 1 < len && is_name_byte(text[end]))
                end++;
            if (end + 1 == len || is_quote(text[end]) || text[end] == '#')
                break;
        } else if (c == ' ' || c == '\t' || c == '\n') {
            model.after_space = true;
            model.starts_line |= c == '\n';
            at++;
            continue;
        } else if (model.kind == TOKEN_END || model.kind == TOKEN_NUMBER ||
                   (model.kind == TOKEN_PUNCT && c != ',' && c != ';' && !ends_mark(text[end]))) {
            break;
        }
        *token = model;
        token->text = (Str){text + at, end - at};
        token->start = (uint32_t)at;
        token++->end = (uint32_t)end;
        model.starts_line = model.after_space = false;
        at = end;
    }
    lx->at = at;
    lx->tokens.len = (size_t)(token - lx->tokens.items);
    lx->new_line = model.starts_line;
    lx->space = model.after_space;
}

/* In Python's {value!r:>10} and C#'s {value,10:F}, what follows the value is not code. */
static void skip_format(Lexer *lx)
{
    for (size_t open = 0; lex_peek(lx, 0) && lex_peek(lx, 0) != '\n'; lx->at++) {
        open += lex_peek(lx, 0) == '{';
        if (lex_peek(lx, 0) == '}' && open-- == 0)
            return;
    }
}

static bool starts_format(const Lexer *lx)
{
    char c = lex_peek(lx, 0);
    char next = lex_peek(lx, 1);
    if (lexes(lx, CS))
        return c == ',' || (c == ':' && next != ':' && lex_peek(lx, (size_t)-1) != ':');
    return lexes(lx, PY) &&
           (c == ':' || (c == '!' && next != '=') || (c == '=' && (next == '}' || next == '!')));
}

bool lex_descend(Lexer *lx)
{
    if (lx->depth >= LIMIT_NESTING) {
        lx->tokens.too_deep = true;
        lx->at = lx->text.len;
        return false;
    }
    lx->depth++;
    return true;
}

void lex_embedded(Lexer *lx, char close)
{
    if (!lex_descend(lx))
        return;
    lex_emit(lx, TOKEN_OPEN, S("("), lx->at);
    size_t open = 0;
    for (skip_space(lx); lx->at < lx->text.len; skip_space(lx)) {
        if (open == 0 && starts_format(lx))
            skip_format(lx);
        char c = lex_peek(lx, 0);
        if (open == 0 && c == close) {
            lx->at++;
            break;
        }
        open += c == '(' || c == '[' || c == '{';
        open -= open && (c == ')' || c == ']' || c == '}');
        if (lx->at < lx->text.len)
            lex_token(lx);
    }
    lex_emit(lx, TOKEN_CLOSE, S(")"), lx->at - 1);
    lx->depth--;
}

Tokens tokenize(Arena *arena, Arena *scratch, const Source *source)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sort_bytes);
    Lexer lx = {
        .arena = arena,
        .scratch = scratch,
        .dialect = dialect_of(source->language),
        .shared_marks = word_set("== != <= => -> && || += -= *= /= %= |= &= ^= << <<= ... .."),
        .marks = word_set(dialect_of(source->language)->marks),
        .text = source->text,
        .new_line = true,
        .jsx = source->language == LANGUAGE_JAVASCRIPT ||
               (source->language == LANGUAGE_TYPESCRIPT &&
                to_lower(str_at(source->name, source->name.len - 1)) == 'x'),
    };
    /* Room for dense code, so that the array seldom moves. Untouched memory costs nothing. */
    lx.tokens.cap = source->text.len / 2 + 16;
    arena_reserve(scratch, lx.tokens.cap *
                               (sizeof(Token) + sizeof(uint32_t))); /* see tokens_pair_brackets() */
    lx.tokens.items = (Token *)(void *)arena_bytes(scratch, lx.tokens.cap * sizeof(Token));
    if (lexes(&lx, PHP) && (source->name.len || str_contains(source->text, S("<?php"))))
        lex_php_page(&lx); /* the text of php -r has no tags */
    if (lexes(&lx, PS))
        lex_powershell(&lx);
    for (skip_space(&lx); lx.at < lx.text.len; skip_space(&lx)) {
        lex_token(&lx);
        if (!lexes(&lx, RB | PHP)) /* whose names and line ends have rules of their own */
            lex_common_run(&lx);
    }
    lx.at = lx.text.len;
    lx.new_line = true;
    lex_emit(&lx, TOKEN_END, S(""), lx.at);
    tokens_pair_brackets(scratch, &lx.tokens);
    if (lx.dialect->blocks == BLOCKS_INDENT || lx.dialect->needs_semicolons)
        tokens_join_lines(&lx.tokens, lx.dialect);
    return lx.tokens;
}
