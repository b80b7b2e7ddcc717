#include "scanner/rule/statements.h"
#include "scanner/source/syntax/token.h"

static bool is_brace(const Token *token)
{
    return token_is(token, S("{")) || token_is(token, S("}"));
}

static bool assigns(const Token *token)
{
    return token_is(token, S("=")) || token_is(token, S(":="));
}

static bool continues_line(const Token *token)
{
    char mark = str_at(token->text, 0);
    return (token->kind == TOKEN_PUNCT && (mark == '.' || mark == '?')) || assigns(token - 1);
}

/* Reads from `token` on, and gives the first token that is not the statement's. */
static const Token *read_statement(Arena *arena, const Token *token, Statement *statement)
{
    const Token *first = token;
    Str target = {0}; /* the last name before any type: `let target: Path = ...` */
    bool in_type = false;
    for (size_t open = 0; token->kind != TOKEN_END && !is_brace(token); token++) {
        if (open == 0 && (token_is(token, S(";")) ||
                          (token != first && token->starts_line && !continues_line(token))))
            break;
        open += token->kind == TOKEN_OPEN || token->kind == TOKEN_TEMPLATE;
        open -= open && token->kind == TOKEN_CLOSE;
        in_type |= token_is(token, S(":"));
        if (token->kind == TOKEN_NAME || token->kind == TOKEN_STRING)
            VEC_PUSH(arena, &statement->terms, (Term){token->text, token->kind == TOKEN_NAME});
        if (token->kind == TOKEN_NAME && !in_type)
            target = token->text;
        if (open == 0 && assigns(token) && statement->binds.len == 0) {
            statement->binds = target;
            statement->terms.len = 0;
        }
        statement->place.end = token->end;
    }
    return token;
}

void statements_of_source(const Source *source, StatementVisitor *visit, void *context)
{
    Arena arena = {0};
    Statement statement = {0};
    for (const Token *token = tokenize(&arena, &arena, source).items; token->kind != TOKEN_END;) {
        statement.place = (Place){source, token->start, token->start};
        statement.binds = S("");
        statement.terms.len = 0;
        const Token *next = read_statement(&arena, token, &statement);
        if (next != token)
            visit(context, &statement);
        token = next == token ? next + 1 : next;
    }
    arena_release(&arena);
}
