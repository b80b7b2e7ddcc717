/* JSX. An element's tags and text say nothing about files, so it becomes a list of the code
 * embedded in it:  <a href={x}>it's {y}</a>  is  [ (x) , (y) , ]. */
#include "scanner/source/syntax/lexer.h"

static void embedded(Lexer *lx)
{
    lx->at++;
    lex_embedded(lx, '}');
    lex_emit(lx, TOKEN_PUNCT, S(","), lx->at - 1);
}

/* Reads a tag after its `<`, and says whether it closed itself. */
static bool read_tag(Lexer *lx)
{
    for (size_t angles = 1; lx->at < lx->text.len;) {
        char c = lex_peek(lx, 0);
        if (c == '{') {
            embedded(lx);
            continue;
        }
        lx->at++;
        size_t end = 0;
        if (c == '"' || c == '\'')
            end = str_find_byte(lex_rest(lx), c);
        else if (c == '/' && lex_peek(lx, 0) == '/')
            end = str_find_byte(lex_rest(lx), '\n');
        lx->at += (c == '"' || c == '\'' || end) && end != NOT_FOUND ? end + 1 : 0;
        angles += c == '<';
        if (c == '>' && --angles == 0)
            return lx->text.ptr[lx->at - 2] == '/';
    }
    return true;
}

static bool is_closed_soon(const Lexer *lx, Str name)
{
    enum { SOON = 512 };
    return str_contains(str_slice(lex_rest(lx), 0, SOON), str_concat(lx->scratch, S("</"), name));
}

/* TypeScript's <T,>(x) and <T extends U>(x) start a function, and <T>(x: T) a function's type. */
static bool starts_element(const Lexer *lx)
{
    size_t length = 1;
    while (is_word(lex_peek(lx, length)))
        length++;
    Str after = str_skip(lex_rest(lx), length);
    if (length == 1)
        return str_starts(after, S(">"));
    return !is_digit(lex_peek(lx, 1)) && !str_starts(after, S(",")) &&
           !str_starts(after, S(" extends ")) && !str_starts(after, S(" = ")) &&
           !(is_upper(lex_peek(lx, 1)) && str_starts(after, S(">(")) &&
             !is_closed_soon(lx, str_slice(lex_rest(lx), 1, length)));
}

bool lex_markup(Lexer *lx)
{
    if (!starts_element(lx))
        return false;
    size_t start = lx->at;
    size_t first_token = lx->tokens.len;
    lex_emit(lx, TOKEN_OPEN, S("["), start);
    size_t open = 0;
    do {
        char c = lex_peek(lx, 0);
        if (c == '{') {
            embedded(lx);
            continue;
        }
        lx->at++;
        if (c != '<')
            continue;
        bool closing = lex_peek(lx, 0) == '/';
        bool alone = read_tag(lx);
        open = closing ? open - 1 : open + !alone;
    } while (open && lx->at < lx->text.len);

    if (open && !lx->tokens.too_deep) {
        /* It never closed, so it was not markup, and this file is not the kind that has any. */
        lx->jsx = false;
        lx->at = start;
        lx->tokens.len = first_token;
        return false;
    }
    lex_emit(lx, TOKEN_CLOSE, S("]"), lx->at - 1);
    return true;
}
