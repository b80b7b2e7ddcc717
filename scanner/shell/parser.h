/* What the parts of the parser share: parse.c, parse_word.c and parse_redirect.c.
 *
 * There is no separate lexer, because what a byte means in shell depends on where the grammar
 * stands. Nothing fails: an error is counted, and the production returns what it has. */
#ifndef TAMA_SHELL_PARSER_H
#define TAMA_SHELL_PARSER_H

#include "scanner/shell/syntax.h"

/* A here-document whose body starts after the next newline. */
typedef struct {
    Redirect *redirect;
    Str delimiter;
    bool quoted, strips_tabs;
} PendingDocument;

typedef struct {
    Arena *arena;
    Str text;
    size_t at;
    size_t base; /* of `text` in the source, when it is an unescaped copy of a part of it */
    bool zsh;
    unsigned depth;
    unsigned substitutions; /* the $( that are open */
    size_t errors, statements;
    size_t lookahead_left; /* bytes that may still be read twice, which keeps parsing linear */
    bool too_deep;
    VEC(PendingDocument) documents;
    Script script; /* its functions, and what is unclosed */
} Parser;

typedef enum {
    WORD_PLAIN,
    WORD_ASSIGNABLE, /* it may be name=value */
    WORD_ELEMENT,    /* of an array: it may be [index]=value */
    WORD_REGEX,      /* after =~, where parentheses and | are the word's own */
} WordContext;

static inline char peek(const Parser *p, size_t ahead)
{
    return str_at(p->text, p->at + ahead);
}

static inline bool at_end(const Parser *p)
{
    return p->at >= p->text.len;
}

static inline Str rest_of(const Parser *p)
{
    return str_skip(p->text, p->at);
}

static inline bool accept(Parser *p, const char *symbol)
{
    bool found = peek(p, 0) == symbol[0] && str_starts(rest_of(p), str_from(symbol));
    p->at += found ? strlen(symbol) : 0;
    return found;
}

/* Goes one level down, unless that passes the limit. Pair a true with p->depth--. */
bool parser_descend(Parser *p);

/* The length of the backslash and line break at the cursor, or 0. */
size_t parser_continuation(const Parser *p);

/* The length of zsh's pattern for numbers, <-> or <1-9>, at the cursor; or 0. */
size_t parser_number_range(const Parser *p);

/* Whether the byte `ahead` of the cursor ends an unquoted word. */
static inline bool parser_ends_word(const Parser *p, size_t ahead)
{
    static const bool ends[UINT8_MAX + 1] = {
        [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true, [';'] = true, ['&'] = true,
        ['|'] = true, ['('] = true,  [')'] = true,  ['<'] = true,  ['>'] = true};
    return p->at + ahead >= p->text.len || ends[(uint8_t)p->text.ptr[p->at + ahead]];
}

/* Skips blanks and a comment; the second also skips newlines, reading documents as it goes. */
void parser_skip_blanks(Parser *p);
void parser_skip_lines(Parser *p);

/* Statements, up to whatever closes a construct; and statements up to the end of the text. */
Node *parse_list(Parser *p);
Node *parse_all(Parser *p);

/* The word after any blanks, and the redirection at the cursor; NULL if there is none. */
Word *parse_word(Parser *p, WordContext context);
Redirect *parse_redirect(Parser *p);

/* The body of a here-document, which starts at `offset`. */
Word *parse_document_text(Parser *p, Str text, size_t offset, bool quoted);

/* The expression of a (( at the cursor; NULL, with nothing read, if those open two subshells. */
Word *parse_arithmetic(Parser *p);

/* Reads the pending documents, whose bodies start at the cursor. */
void parse_documents(Parser *p);

#endif
