#include "hooks/judge/builtin/code.h"

#include "scanner/source/syntax/token.h"

/* "fs" of node:fs/promises, and "@scope/name" of what lies below that. */
static void add_package(Arena *arena, CodeWords *words, Str module)
{
    if (str_at(module, 0) == '.' || str_at(module, 0) == '/')
        return;
    str_strip_prefix(&module, S("node:"));
    size_t scope = str_at(module, 0) == '@' ? str_find_byte(module, '/') + 1 : 0;
    size_t slash = str_find_byte(str_skip(module, scope), '/');
    VEC_PUSH(arena, &words->packages,
             slash == NOT_FOUND ? module : str_slice(module, 0, scope + slash));
}

/* `import a.b as c, d` or `from a.b import c`; gives the statement's last token. */
static const Token *read_python_import(Arena *arena, CodeWords *words, const Token *token)
{
    bool is_list = token_is(token, S("import"));
    for (bool expects_name = true;
         token[1].kind != TOKEN_END && !token[1].starts_line && !token_is(&token[1], S(";"));) {
        token++;
        if (expects_name && token->kind == TOKEN_NAME)
            add_package(arena, words, token->text);
        expects_name = is_list && token_is(token, S(","));
    }
    return token;
}

/* require("x"), require "x", import("x"), import "x" or from "x". */
static void read_quoted_import(Arena *arena, CodeWords *words, const Token *token)
{
    const Token *name = token + 1 + token_is(token + 1, S("("));
    if (name->kind == TOKEN_STRING)
        add_package(arena, words, name->text);
}

CodeWords code_words(const Plan *plan, const Source *source)
{
    Arena *arena = plan->context.arena;
    CodeWords words = {0};
    Tokens tokens = tokenize(arena, arena, source);
    bool is_python = source->language == LANGUAGE_PYTHON;
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++) {
        bool is_first = token == tokens.items;
        bool is_member = !is_first && token_is(token - 1, S("."));
        bool starts_statement = is_first || token->starts_line || token_is(token - 1, S(";")) ||
                                token_is(token - 1, S(":"));
        if (token->kind == TOKEN_STRING)
            VEC_PUSH(arena, &words.strings, token->text);
        else if (token->kind != TOKEN_NAME || is_member)
            continue;
        else if (is_python && starts_statement && str_in(token->text, "import from"))
            token = read_python_import(arena, &words, token);
        else if (str_in(token->text, "require import from __import__"))
            read_quoted_import(arena, &words, token);
    }
    return words;
}

static bool locates(const Plan *plan, Str name)
{
    Conduct conduct;
    return knowledge_of_name(plan->context.knowledge, SECTION_CALLS, name, &conduct) &&
           conduct.prints & PRINTS_INSTALLED;
}

Str code_locator(const Plan *plan, const Source *source)
{
    Arena *arena = plan->context.arena;
    Tokens tokens = tokenize(arena, arena, source);
    for (size_t i = 1; i + 1 < tokens.len; i++) {
        const Token *token = &tokens.items[i];
        bool is_member = i > 1 && token_is(token - 1, S("."));
        if (token->kind != TOKEN_NAME || !(is_member || token_is(token + 1, S("("))))
            continue;
        Str last = str_concat(arena, S("."), token->text);
        Str whole = is_member ? str_concat(arena, token[-2].text, last) : token->text;
        if (locates(plan, last) || locates(plan, whole))
            return str_copy(arena, whole);
    }
    return S("");
}
