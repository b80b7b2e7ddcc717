/* What is worked out once all the tokens are there: which brackets pair, and which lines end. */
#include "scanner/base/limits.h"
#include "scanner/source/syntax/lexer.h"

enum { PARTNER_SEARCH = 4 };

static bool closes(const Token *open, const Token *close)
{
    char bracket = open->text.ptr[0];
    return close->text.ptr[0] == (bracket == '(' ? ')' : bracket == '"' ? '"' : bracket + 2);
}

/* Those of the brackets from `first` on that are still open have no partner. */
static void abandon(Tokens *tokens, const uint32_t *open, size_t first, size_t count)
{
    for (size_t i = first; i < count; i++)
        tokens->items[open[i]].kind = TOKEN_JUNK;
}

/* Counts only the brackets that have partners. */
static bool nests_too_deep(const Tokens *tokens)
{
    size_t depth = 0;
    for (size_t i = 0; i < tokens->len && depth <= LIMIT_NESTING; i++)
        depth += (size_t)(tokens->items[i].partner > 0) - (tokens->items[i].kind == TOKEN_CLOSE);
    return depth > LIMIT_NESTING;
}

/* A closing bracket takes the nearest opening one of its kind; any in between are junk. */
void tokens_pair_brackets(Arena *arena, Tokens *tokens)
{
    uint32_t *open = (uint32_t *)(void *)arena_bytes(arena, tokens->len * sizeof *open);
    size_t count = 0, most = 0;
    for (Token *token = tokens->items, *end = token + tokens->len; token < end; token++) {
        if (token->kind == TOKEN_OPEN || token->kind == TOKEN_TEMPLATE) {
            open[count++] = (uint32_t)(token - tokens->items);
            most = count > most ? count : most;
        } else if (token->kind == TOKEN_CLOSE) {
            size_t back = 1;
            while (back <= count && back <= PARTNER_SEARCH &&
                   !closes(&tokens->items[open[count - back]], token))
                back++;
            if (back > count || back > PARTNER_SEARCH) {
                token->kind = TOKEN_JUNK;
                continue;
            }
            abandon(tokens, open, count - back + 1, count);
            count -= back;
            tokens->items[open[count]].partner = (uint32_t)(token - tokens->items);
        }
    }
    abandon(tokens, open, 0, count);
    tokens->too_deep |= most > LIMIT_NESTING && nests_too_deep(tokens);
}

static bool ends_statement(const Token *token)
{
    return token_is(token, S(";")) || token_is(token, S("}")) || token_is(token, S("{")) ||
           token->kind == TOKEN_JUNK;
}

/* Forgets the line ends that mean nothing: in Python's brackets, and before a semicolon is due. */
void tokens_join_lines(Tokens *tokens, const Dialect *dialect)
{
    size_t joined_until = 0;
    for (size_t i = 0; i + 1 < tokens->len; i++) {
        Token *token = &tokens->items[i];
        if (i && (i <= joined_until ||
                  (dialect->needs_semicolons && token->starts_line && !ends_statement(token - 1))))
            token->starts_line = false;
        else if (dialect->blocks == BLOCKS_INDENT)
            joined_until = token->partner;
    }
}
