/* What the lexer's files share. */
#ifndef TAMA_SOURCE_SYNTAX_LEXER_H
#define TAMA_SOURCE_SYNTAX_LEXER_H

#include "scanner/base/map.h"
#include "scanner/base/word_set.h"
#include "scanner/source/syntax/token.h"

/* Searches for a closing delimiter that may fail before they are given up, to keep lexing linear.
 */
enum { MOST_LOST_SEARCHES = 16 };

typedef struct {
    Arena *arena, *scratch;
    const Dialect *dialect;
    WordSet shared_marks, marks; /* of several bytes */
    Str text;
    size_t at;
    Tokens tokens;
    bool new_line, space; /* seen since the last token */
    bool jsx;
    unsigned depth;
    size_t after_heredocs; /* where the next line resumes, if here-documents come first */
    unsigned lost_searches, lost_regexes;
    uint8_t section, sections; /* see Token: the present one, and the last that was given out */
    VEC(uint8_t) outer_sections;
    Map spellings;  /* PowerShell: a name in lower case -> the Str that first spelled it */
    size_t command; /* and how many tokens there were just after the last command's name */
} Lexer;

typedef enum {
    ESCAPES_ALL,    /* \n, \x41, \u{e9} ... */
    ESCAPES_QUOTES, /* only \\ and the quote: Ruby's '...' */
    ESCAPES_KEPT,   /* a backslash stays, but protects the quote: Python's r'...' */
    ESCAPES_NONE,
} Escapes;

/* How one string literal is written. */
typedef struct {
    size_t opening; /* its length */
    Str close;
    char nests; /* an opening bracket that needs a close of its own: %q(a (b)) */
    Escapes escapes;
    Str hole;           /* what starts embedded code; its last byte is the bracket */
    bool has_variables; /* $name is a hole too */
    bool doubles_close; /* two quotes stand for one */
    bool multiline;
    bool runs; /* it is a command, in backticks */
} Quoting;

/* What each byte may be part of. */
enum { BYTE_NAME = 1, BYTE_PLAIN = 2 /* it is only text in any string */ };
extern uint8_t byte_kinds[UINT8_MAX + 1];

static inline bool lexes(const Lexer *lx, unsigned dialects)
{
    return (lx->dialect->bit & dialects) != 0;
}

static inline char lex_peek(const Lexer *lx, size_t ahead)
{
    return str_at(lx->text, lx->at + ahead);
}

static inline Str lex_rest(const Lexer *lx)
{
    return str_skip(lx->text, lx->at);
}

static inline bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static inline bool is_name_byte(char c)
{
    return byte_kinds[(uint8_t)c] & BYTE_NAME;
}

/* A token that starts at `start` and ends at the lexer's position. */
static inline void lex_emit(Lexer *lx, TokenKind kind, Str text, size_t start)
{
    Tokens *tokens = &lx->tokens;
    if (tokens->len == tokens->cap)
        tokens->items =
            arena_grow(lx->scratch, tokens->items, tokens->len, &tokens->cap, sizeof(Token));
    tokens->items[tokens->len++] = (Token){
        .text = text,
        .start = (uint32_t)start,
        .end = (uint32_t)(lx->at < lx->text.len ? lx->at : lx->text.len),
        .kind = (uint8_t)kind,
        .starts_line = lx->new_line,
        .after_space = lx->space | lx->new_line,
        .section = lx->section,
    };
    lx->new_line = lx->space = false;
}

static inline void lex_take(Lexer *lx, TokenKind kind, size_t length)
{
    size_t start = lx->at;
    lx->at += length;
    lex_emit(lx, kind, str_slice(lx->text, start, lx->at), start);
}

/* lexer.c */
bool lex_expects_operand(const Lexer *lx); /* and not an operator */
bool lex_descend(Lexer *lx); /* counts towards LIMIT_NESTING; pair a true with lx->depth-- */
/* The code embedded in a string or in markup, up to its `close`, as a group in parentheses. */
void lex_embedded(Lexer *lx, char close);

/* lex_layout.c */
void tokens_pair_brackets(Arena *arena, Tokens *tokens);
void tokens_join_lines(Tokens *tokens, const Dialect *dialect);

/* lex_comment.c: skips the comment or the compiler's directive that starts here, if one does. */
bool lex_comment(Lexer *lx);

/* lex_string.c */
bool lex_finds_close(Lexer *lx, Str close);                          /* anywhere ahead */
Quoting lex_quoted(const Lexer *lx, size_t prefix, bool may_triple); /* after `prefix` bytes */
void lex_string_body(Lexer *lx, const Quoting *q, size_t start);     /* from after the opening */
void lex_string_as(Lexer *lx, Quoting q);                            /* from the opening */

/* Each reads its construct if one starts here, and says whether it did. */
bool lex_string(Lexer *lx); /* lex_quoting.c */
bool lex_regex(Lexer *lx);
bool lex_markup(Lexer *lx);
bool lex_ruby_literal(Lexer *lx);
bool lex_php_token(Lexer *lx);

/* lex_powershell.c */
void lex_powershell(Lexer *lx); /* the whole text */

/* lex_php.c */
void lex_php_page(Lexer *lx);     /* skips the text outside <?php ... ?> */
void lex_php_variable(Lexer *lx); /* in a string, as a group in parentheses */

#endif
