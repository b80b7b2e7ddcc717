/* Regular expressions between slashes. */
#include "scanner/source/syntax/lexer.h"

/* How far to look for the closing slash, once many searches have failed. */
enum { SHORT_SEARCH = 256 };

/* Ruby's extended one may span lines, but a slash after a variable is too often a division to risk
 * that. */
static bool may_span_lines(const Lexer *lx)
{
    const Token *last = lx->tokens.len ? &lx->tokens.items[lx->tokens.len - 1] : NULL;
    return lexes(lx, RB) && (!last || lx->new_line || last->kind != TOKEN_NAME ||
                             str_in(last->text, "if elsif unless when while until return and or"));
}

static bool is_extended(const Lexer *lx, size_t flags)
{
    while (is_lower(lex_peek(lx, flags)) && lex_peek(lx, flags) != 'x')
        flags++;
    return lex_peek(lx, flags) == 'x';
}

/* The offset of the closing slash, or 0. */
static size_t closing_slash(const Lexer *lx)
{
    size_t most = lx->lost_regexes < MOST_LOST_SEARCHES ? SIZE_MAX : SHORT_SEARCH;
    bool multiline = may_span_lines(lx), in_set = false, has_lines = false;
    size_t holes = 0;
    for (size_t i = 1; i < most && lx->at + i < lx->text.len; i++) {
        char c = lex_peek(lx, i);
        has_lines |= c == '\n' && !holes;
        if (has_lines && !multiline)
            break;
        holes += c == '{' && (holes || (lexes(lx, RB) && lex_peek(lx, i - 1) == '#'));
        holes -= c == '}' && holes;
        i += c == '\\';
        in_set = !holes && (c == '[' || (in_set && c != ']'));
        if (c == '/' && !in_set && !holes)
            return !has_lines || is_extended(lx, i + 1) ? i : 0;
    }
    return 0;
}

/* Swift's #/.../# */
static bool lex_hashed_regex(Lexer *lx)
{
    if (!lexes(lx, SW) || lex_peek(lx, 1) != '/' || lx->lost_regexes >= MOST_LOST_SEARCHES)
        return false;
    size_t start = lx->at, length = str_find(str_skip(lex_rest(lx), 2), S("/#"));
    lx->lost_regexes += length == NOT_FOUND;
    if (length == NOT_FOUND)
        return false;
    lx->at += length + strlen("#//#");
    lex_emit(lx, TOKEN_REGEX, str_slice(lx->text, start + 2, lx->at - 2), start);
    return true;
}

bool lex_regex(Lexer *lx)
{
    if (lex_peek(lx, 0) == '#')
        return lex_hashed_regex(lx);
    /* Swift passes operators by name, as in reduce(1, /). */
    bool is_operator = lexes(lx, SW) && str_find_byte(S(" ),="), lex_peek(lx, 1)) != NOT_FOUND;
    if (is_operator || !lex_expects_operand(lx))
        return false;
    size_t start = lx->at, end = closing_slash(lx);
    lx->lost_regexes += end == 0;
    if (end == 0)
        return false;
    for (lx->at += end + 1; is_lower(lex_peek(lx, 0));)
        lx->at++;
    Str pattern = str_slice(lx->text, start + 1, start + end);
    Str flags = str_slice(lx->text, start + end, lx->at);
    if (str_contains(flags, S("i")))
        pattern = str_concat(lx->arena, S("(?i)"), pattern);
    if (str_contains(flags, S("x")))
        pattern = str_concat(lx->arena, S("(?x)"), pattern);
    lex_emit(lx, TOKEN_REGEX, pattern, start);
    return true;
}
