/* The keywords that start a construct. */
#include "scanner/source/syntax/parser.h"

#include <pthread.h>

typedef struct {
    Str word;
    unsigned statement_in; /* the dialects where it starts a statement */
    unsigned operand_in;   /* and those where it starts an operand */
    Production *parse;
    bool needs_name; /* it is also an ordinary name, unless one follows it */
} Keyword;

#define WORD(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const Keyword keywords[] = {
    {WORD("const"), JS | RS | GO | PHP, 0, parse_variables, false},
    {WORD("let"), JS | RS | SW, 0, parse_variables, false},
    {WORD("var"), JS | GO | SW, 0, parse_variables, false},
    {WORD("let"), 0, RS | SW, parse_binding, false},
    {WORD("var"), 0, SW, parse_binding, false},
    {WORD("static"), RS, 0, parse_variables, true},
    {WORD("using"), JS, 0, parse_variables, true},
    {WORD("if"), JS | PY | GO | SW | CS | PHP | PS, RS | SW | RB, parse_if, false},
    {WORD("unless"), 0, RB, parse_if, false},
    {WORD("guard"), SW, 0, parse_guard, false},
    {WORD("return"), PY | GO | SW | CS | PHP | PS, JS | RS | RB, parse_jump, false},
    {WORD("break"), PY | GO | SW | CS | PHP | PS, JS | RS | RB, parse_jump, false},
    {WORD("continue"), PY | GO | SW | CS | PHP | PS, JS | RS, parse_jump, false},
    {WORD("next"), 0, RB, parse_jump, false},
    {WORD("throw"), SW | PS, JS | CS | PHP, parse_jump, false},
    {WORD("raise"), PY, 0, parse_jump, false},
    {WORD("yield"), 0, JS | PY | PHP | CS, parse_jump, false},
    {WORD("for"), JS | PY | GO | RS | SW | CS | PHP | PS, RS | RB, parse_for, false},
    {WORD("while"), JS | PY | RS | SW | CS | PHP | PS, RS | RB, parse_while, false},
    {WORD("until"), 0, RB, parse_while, false},
    {WORD("loop"), RS, RS, parse_while, false},
    {WORD("do"), JS | CS | PHP | PS, 0, parse_do, false},
    {WORD("repeat"), SW, 0, parse_do, false},
    {WORD("defer"), SW, 0, parse_do, false},
    {WORD("switch"), JS | GO | SW | CS | PHP, SW, parse_match, false},
    {WORD("select"), GO, 0, parse_match, false},
    {WORD("match"), 0, RS, parse_match, false},
    {WORD("match"), PY, 0, parse_match, true},
    {WORD("case"), 0, RB, parse_match, false},
    {WORD("case"), SW, 0, parse_enum_case, false},
    {WORD("try"), JS | PY | CS | PHP | PS, 0, parse_try, false},
    {WORD("do"), SW, 0, parse_try, false},
    {WORD("begin"), 0, RB, parse_try, false},
    {WORD("with"), PY, 0, parse_with, false},
    {WORD("function"), JS | PHP, JS | PHP, parse_function, false},
    {WORD("def"), PY, RB, parse_function, false},
    {WORD("fn"), RS, 0, parse_function, false},
    {WORD("func"), GO | SW, GO, parse_function, false},
    {WORD("init"), SW, 0, parse_function, false},
    {WORD("deinit"), SW, 0, parse_function, false},
    {WORD("subscript"), SW, 0, parse_function, false},
    {WORD("lambda"), 0, PY, parse_lambda, false},
    {WORD("class"), JS | PY | SW | CS | PHP, JS | RB, parse_class, false},
    {WORD("module"), 0, RB, parse_class, true},
    {WORD("struct"), RS | SW | CS, 0, parse_class, true},
    {WORD("enum"), SW | TS | RS | CS | PHP, 0, parse_class, true},
    {WORD("actor"), SW, 0, parse_class, true},
    {WORD("extension"), SW, 0, parse_class, true},
    {WORD("impl"), RS, 0, parse_class, false},
    {WORD("trait"), RS | PHP, 0, parse_class, true},
    {WORD("type"), GO, 0, parse_go_types, false},
    {WORD("mod"), RS, 0, parse_namespace, true},
    {WORD("namespace"), TS | CS, 0, parse_namespace, true},
    {WORD("module"), TS, 0, parse_namespace, true},
    {WORD("import"), JS | PY | GO, 0, parse_import, false},
    {WORD("from"), PY, 0, parse_import, false},
    {WORD("export"), JS, 0, parse_export, false},
    {WORD("use"), RS, 0, parse_use, false},
    {WORD("import"), SW, 0, skip_declaration, true},
    {WORD("package"), GO, 0, skip_declaration, true},
    {WORD("goto"), GO | CS | PHP, 0, skip_declaration, true},
    {WORD("type"), TS | RS | PY, 0, skip_declaration, true},
    {WORD("typealias"), SW, 0, skip_declaration, true},
    {WORD("interface"), TS, 0, skip_declaration, true},
    {WORD("protocol"), SW, 0, skip_declaration, true},
    {WORD("union"), RS, 0, skip_declaration, true},
    {WORD("crate"), RS, 0, skip_declaration, true},
    {WORD("macro"), RS | SW, 0, skip_declaration, true},
    {WORD("macro_rules"), RS, 0, parse_macro_rules, false},
    {WORD("associatedtype"), SW, 0, skip_declaration, true},
    {WORD("operator"), SW, 0, skip_declaration, false},
    {WORD("precedencegroup"), SW, 0, skip_declaration, true},
    {WORD("global"), TS, 0, parse_namespace, true},
    {WORD("is"), 0, SW, parse_type_operator, true},
    {WORD("global"), PY | PHP, 0, parse_outer_names, true},
    {WORD("nonlocal"), PY, 0, parse_outer_names, true},
    {WORD("del"), PY, 0, parse_deletion, false},
    {WORD("delete"), 0, JS, parse_deletion, true},
    {WORD("assert"), PY, 0, parse_jump, false},
    {WORD("alias"), RB, 0, skip_declaration, false},

    {WORD("using"), CS, 0, parse_csharp_using, false},
    {WORD("lock"), CS, 0, parse_guarded_block, false},
    {WORD("fixed"), CS, 0, parse_guarded_block, false},
    {WORD("checked"), CS, 0, parse_guarded_block, false},
    {WORD("unchecked"), CS, 0, parse_guarded_block, false},
    {WORD("unsafe"), CS, 0, parse_guarded_block, false},
    {WORD("foreach"), CS, 0, parse_for, false},
    {WORD("record"), CS, 0, parse_class, true},
    {WORD("interface"), CS | PHP, 0, parse_class, true},
    {WORD("delegate"), CS, 0, skip_declaration, true},
    {WORD("delegate"), 0, CS, parse_function, false},
    {WORD("new"), 0, CS, parse_csharp_new, false},
    {WORD("from"), 0, CS, parse_query, true},
    {WORD("typeof"), 0, CS, parse_type_operator, false},
    {WORD("sizeof"), 0, CS, parse_type_operator, false},
    {WORD("nameof"), 0, CS, parse_type_operator, false},
    {WORD("default"), 0, CS, parse_type_operator, false},

    {WORD("foreach"), PHP, 0, parse_php_foreach, false},
    {WORD("fn"), 0, PHP, parse_function, false},
    {WORD("namespace"), PHP, 0, parse_namespace, false},
    {WORD("use"), PHP, 0, parse_php_use, false},
    {WORD("new"), 0, PHP, parse_php_new, false},
    {WORD("array"), 0, PHP, parse_php_array, false},
    {WORD("list"), 0, PHP, parse_php_array, false},
    {WORD("match"), 0, PHP, parse_php_match, false},
    {WORD("define"), PHP, 0, parse_php_define, false},
    {WORD("unset"), PHP, 0, parse_php_unset, false},
    {WORD("echo"), PHP, 0, parse_php_echo, false},
    {WORD("exit"), PS, 0, parse_jump, false},
};

/* Every name is asked whether it is a keyword, so the rows are chained by a hash of their words.
 * A link is a row's index plus one. */
enum { BUCKETS = 1024, SPREAD = 37 };
static uint8_t first_link[BUCKETS], next_link[COUNT_OF(keywords)];

static size_t bucket_of(Str word)
{
    return (((uint8_t)word.ptr[0] * (size_t)SPREAD + (uint8_t)word.ptr[word.len - 1]) * SPREAD +
            word.len) %
           BUCKETS;
}

static void chain_keywords(void)
{
    _Static_assert(COUNT_OF(keywords) < UINT8_MAX, "a link is a byte");
    for (size_t link = COUNT_OF(keywords); link; link--) {
        uint8_t *first = &first_link[bucket_of(keywords[link - 1].word)];
        next_link[link - 1] = *first;
        *first = (uint8_t)link;
    }
}

void prepare_keywords(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, chain_keywords);
}

Node *parse_keyword(Parser *p, bool as_operand)
{
    Str word = p->token->text;
    if (!at_name(p) || word.len == 0)
        return NULL;
    for (size_t link = first_link[bucket_of(word)]; link; link = next_link[link - 1]) {
        const Keyword *keyword = &keywords[link - 1];
        if (!speaks(p, as_operand ? keyword->operand_in : keyword->statement_in) ||
            !str_eq(keyword->word, word))
            continue;
        const Token *next = peek(p);
        bool named = !next->starts_line && next->after_space && next->kind != TOKEN_PUNCT;
        bool is_import_call =
            keyword->parse == parse_import && speaks(p, JS) && (IS(next, "(") || IS(next, "."));
        if ((named || !keyword->needs_name) && !is_import_call && !IS(next, "="))
            return descend(p, keyword->parse);
    }
    return NULL;
}
