/* Source text as tokens, with every bracket already paired.
 *
 * Pairing comes first because it makes the parser both simple and hard to derail: it can look
 * past a group, skip a type, and resume after a mistake, all in one step. A bracket with no
 * partner becomes junk, so an unclosed one hides nothing.
 *
 * A string with holes is a group too:  `a${x}b`  is  TEMPLATE STRING ( x ) STRING CLOSE. */
#ifndef TAMA_SOURCE_SYNTAX_TOKEN_H
#define TAMA_SOURCE_SYNTAX_TOKEN_H

#include "scanner/source/syntax/dialect.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME, /* keywords too */
    TOKEN_NUMBER,
    TOKEN_STRING, /* `text` has its escapes decoded */
    TOKEN_REGEX,
    TOKEN_PUNCT,
    TOKEN_OPEN,
    TOKEN_TEMPLATE,
    TOKEN_CLOSE,
    TOKEN_LIFETIME, /* and the scope of a PowerShell variable */
    TOKEN_JUNK,
} TokenKind;

typedef struct {
    Str text;
    uint32_t start, end;
    uint32_t partner; /* of an opening token: the index of its close */
    uint8_t kind;
    bool starts_line; /* never inside Python's brackets, nor after a line continuation */
    bool after_space;
    uint8_t section; /* which part of an #if it lies in, or 0; odd for one after #else or #elif */
} Token;

typedef struct {
    Token *items; /* the last is TOKEN_END */
    size_t len, cap;
    bool too_deep;
} Tokens;

/* Never fails: what is not understood becomes TOKEN_JUNK. The tokens live in `scratch`, and
 * decoded strings in `arena`. */
Tokens tokenize(Arena *arena, Arena *scratch, const Source *source);

static inline bool token_is(const Token *token, Str text)
{
    return token->text.len == text.len && token->kind != TOKEN_STRING &&
           token->kind != TOKEN_JUNK && token->kind != TOKEN_REGEX &&
           memcmp(token->text.ptr, text.ptr, text.len) == 0;
}

#endif
