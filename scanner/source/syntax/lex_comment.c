/* Comments, and the directives of conditional compilation. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/lexer.h"

static void skip_line(Lexer *lx)
{
    lx->at = text_line_end(lx->text, lx->at);
}

/* A comment that is never closed ends with its line. */
static void skip_block_comment(Lexer *lx)
{
    size_t at = lx->at + 2;
    for (size_t open = 1; open;) {
        size_t star = lx->lost_searches ? NOT_FOUND : str_find_byte(str_skip(lx->text, at), '*');
        if (star == NOT_FOUND) {
            lx->lost_searches++;
            skip_line(lx);
            return;
        }
        bool opens = star && lx->text.ptr[at + star - 1] == '/' && lx->dialect->nested_comments;
        at += star + 1;
        if (opens) {
            open++;
        } else if (str_at(lx->text, at) == '/') {
            open--;
            at++;
        }
    }
    lx->new_line |= str_find_byte(str_slice(lx->text, lx->at, at), '\n') != NOT_FOUND;
    lx->at = at;
}

static bool skip_ruby_prose(Lexer *lx)
{
    Str rest = lex_rest(lx);
    if ((lx->at && lx->text.ptr[lx->at - 1] != '\n') ||
        (!str_starts(rest, S("=begin")) && !str_starts(rest, S("__END__"))))
        return false;
    size_t end = rest.ptr[0] == '=' ? str_find(rest, S("\n=end")) : NOT_FOUND;
    lx->at += end == NOT_FOUND ? rest.len : end + 1;
    skip_line(lx);
    return true;
}

static void begin_section(Lexer *lx, bool is_alternative)
{
    lx->sections = (uint8_t)(lx->sections >= UINT8_MAX - 2 ? 2 : lx->sections + 2);
    lx->section = (uint8_t)(lx->sections + is_alternative);
}

/* Every part of an #if is read, since some build takes each. The tokens say which is theirs. */
static bool skip_directive(Lexer *lx)
{
    Str word = str_skip(lex_rest(lx), 1);
    size_t length = 0;
    while (is_lower(str_at(word, length)))
        length++;
    word.len = length;
    if (str_is(word, "if")) {
        VEC_PUSH(lx->scratch, &lx->outer_sections, lx->section);
        begin_section(lx, false);
    } else if (str_in(word, "else elif elseif")) {
        begin_section(lx, true);
    } else if (str_is(word, "endif")) {
        lx->section =
            lx->outer_sections.len ? lx->outer_sections.items[--lx->outer_sections.len] : 0;
    } else if (!lexes(lx, CS)) { /* Swift has other uses for the mark */
        return false;
    }
    skip_line(lx);
    return true;
}

/* PHP's ends where the code does. */
static void skip_line_comment(Lexer *lx)
{
    if (!lexes(lx, PHP)) {
        skip_line(lx);
        return;
    }
    while (lx->at < lx->text.len && lex_peek(lx, 0) != '\n' && !str_starts(lex_rest(lx), S("?>")))
        lx->at++;
}

static bool starts_line_comment(const Lexer *lx)
{
    char next = lex_peek(lx, 1);
    if (lex_peek(lx, 0) != '#')
        return lx->dialect->slash_comments && lex_peek(lx, 0) == '/' && next == '/';
    if (next == '[' && lexes(lx, PHP))
        return false;
    return lx->dialect->hash_comments || (lx->at == 0 && next == '!' && lex_peek(lx, 2) != '[');
}

bool lex_comment(Lexer *lx)
{
    Str unknown_cases = S("@unknown "); /* before Swift's default: */
    if (starts_line_comment(lx))
        skip_line_comment(lx);
    else if (lx->dialect->slash_comments && str_starts(lex_rest(lx), S("/*")))
        skip_block_comment(lx);
    else if (lex_peek(lx, 0) == '#')
        return lx->dialect->has_directives && skip_directive(lx);
    else if (lexes(lx, SW) && str_starts(lex_rest(lx), unknown_cases))
        lx->at += unknown_cases.len;
    else
        return lexes(lx, RB) && skip_ruby_prose(lx);
    return true;
}
