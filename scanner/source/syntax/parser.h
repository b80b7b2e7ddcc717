/* What the parser's files share. Every parse function takes what it can, returns a node, and
 * leaves the rest: whoever finds tokens left over counts a recovery and goes on from there. */
#ifndef TAMA_SOURCE_SYNTAX_PARSER_H
#define TAMA_SOURCE_SYNTAX_PARSER_H

#include "scanner/base/map.h"
#include "scanner/base/word_set.h"
#include "scanner/source/syntax/token.h"
#include "scanner/source/syntax/tree.h"

typedef struct {
    Node *first, *last;
} NodeChain;

/* The words that nearly every token is compared with. */
typedef struct {
    WordSet modifiers, prefixes, type_words, member_marks; /* the dialect's */
    WordSieve operators;
} Vocabulary;

typedef struct {
    Arena *arena;
    const Source *source;
    const Dialect *dialect;
    const Vocabulary *words;
    const Token *tokens;
    const Token *token; /* the next one */
    const Token *limit; /* the close of the innermost group, or the end: never passed */
    unsigned depth;
    bool in_header;   /* before a body, whose `{` or `do` no expression may take */
    bool in_pattern;  /* `in` and `=` end the expression */
    size_t indent;    /* Python: of the statement being read */
    uint32_t stretch; /* where a statement last began or ended */
    bool stumbled;    /* something since then was not understood */
    bool in_macro;    /* whose input need not be the language's own, so that is no error */
    bool too_deep;
    const Node *result;          /* Go: the named result of the function being read, if any */
    const Token *colon_body_end; /* PHP: where the last body that began with a colon ended */
    bool among_members;          /* of a file, a class or a namespace, and not in a body */
    NodeChain strays;            /* code that has no place in its statement; see keep_stray() */
    Map functions, switches;     /* PowerShell: those that the file declares, in lower case */
    PlaceList skipped;
    size_t statements;
} Parser;

/* What entering a group saves, for leaving it. */
typedef struct {
    const Token *limit;
    bool in_header, in_pattern;
} Group;

typedef Node *Production(Parser *p);

static inline bool speaks(const Parser *p, unsigned dialects)
{
    return (p->dialect->bit & dialects) != 0;
}

static inline bool at_limit(const Parser *p)
{
    return p->token >= p->limit;
}

/* The token after `token`, or after the whole group that it opens. */
static inline const Token *token_after(const Parser *p, const Token *token)
{
    return token >= p->limit ? p->limit
           : token->partner  ? p->tokens + token->partner + 1
                             : token + 1;
}

static inline const Token *peek(const Parser *p)
{
    return token_after(p, p->token);
}

/* Takes the next token, or the whole group that it opens. */
static inline const Token *advance(Parser *p)
{
    const Token *token = p->token;
    p->token = peek(p);
    return token;
}

static inline bool accept_text(Parser *p, Str text)
{
    bool found = !at_limit(p) && token_is(p->token, text);
    if (found)
        advance(p);
    return found;
}

#define IS(token, literal) token_is(token, S(literal))
#define AT(p, literal) IS((p)->token, literal)
#define ACCEPT(p, literal) accept_text(p, S(literal))

static inline bool at_name(const Parser *p)
{
    return p->token->kind == TOKEN_NAME;
}

/* Whether the next token is one of the space-separated words or marks. */
static inline bool at_any(const Parser *p, const char *words)
{
    return (at_name(p) || p->token->kind == TOKEN_PUNCT) && str_in(p->token->text, words);
}

static inline bool at_mark(const Parser *p, const char *marks)
{
    return p->token->kind == TOKEN_PUNCT && str_in(p->token->text, marks);
}

/* Whether the statement cannot go on: a new line, a `;` or the end of the group. */
static inline bool at_line_end(const Parser *p)
{
    return at_limit(p) || p->token->starts_line || AT(p, ";");
}

/* parser.c */
Node *node_new(Parser *p, NodeKind kind);                    /* starts at the next token */
Node *node_over(Parser *p, NodeKind kind, Node *a, Node *b); /* from `a` to the last token taken */
Node *node_end(Parser *p, Node *node);                       /* ends at the last token taken */
Node *node_name(Parser *p, Str text);      /* a NAME that the source does not spell here */
Node *node_take(Parser *p, NodeKind kind); /* of the next token's text, which it takes */
Node *node_string(Parser *p, Str text);    /* and a STRING */
Node *node_member(Parser *p, Node *object, Str name);
Node *node_binary(Parser *p, Node *a, const char *mark, Node *b);
Node *node_declaration(Parser *p, Node *name, Node *value); /* a BIND that makes a new name */
Node *node_block(Parser *p, Node *first, Node *second);
Node *node_shared_block(Parser *p, Node *statements);         /* whose names outlive it */
Node *node_closure(Parser *p, Node *body);                    /* a FUNCTION with no name */
Node *node_matches(Parser *p, Node *subject, Node *patterns); /* whether any of the list does */
void keep_stray(Parser *p, Node *code); /* as a function of the file's, so that it is still read */
void chain_add(NodeChain *chain, Node *node);     /* NULL adds nothing */
Node *descend(Parser *p, Production *production); /* counts towards LIMIT_NESTING */
Group group_enter(Parser *p);
void group_leave(Parser *p, Group outer);
Node *parse_separated(Parser *p, Production *item);    /* a group's items; a list */
Node *parse_header(Parser *p, Production *production); /* with in_header set */
Node *parse_pattern(Parser *p);
Node *parse_enclosed(Parser *p, Production *production); /* what a group holds, read once */

/* parse_expression.c */
Node *parse_expression(Parser *p);
Node *parse_operand(Parser *p);     /* stops before a conditional or an assignment */
Node *parse_expressions(Parser *p); /* a, b: a LIST if there are several */
Node *parse_assignment(Parser *p);  /* a, b = c, d, or just expressions */
Node *parse_unary(Parser *p);
WordSieve operator_sieve(const Dialect *dialect);
bool starts_operand(const Parser *p);

/* parse_postfix.c */
Node *parse_postfix(Parser *p);
Node *parse_argument(Parser *p);

/* parse_primary.c */
Node *parse_primary(Parser *p);
Node *parse_items(Parser *p);
Node *parse_record(Parser *p, Node *type);
Node *parse_comprehension(Parser *p, Node *element);

/* parse_macro.c */
Node *parse_macro(Parser *p, Node *name);
Production parse_macro_rules;

/* parse_type.c */
Node *parse_type(Parser *p); /* NULL unless it names a type that could be the project's own */
const Token *after_type_arguments(const Parser *p); /* NULL unless <...> stands here */
void skip_type_arguments(Parser *p);

/* parse_keyword.c */
void prepare_keywords(void);
Node *parse_keyword(Parser *p, bool as_operand); /* NULL unless a keyword starts a construct */

/* parse_statement.c */
Node *parse_statement(Parser *p);
Node *parse_statements(Parser *p, const char *until); /* a BLOCK */
Node *parse_body(Parser *p);
Node *parse_braced(Parser *p);
Node *parse_members(Parser *p, Production *member); /* up to the limit; a list */
Node *parse_braced_members(Parser *p, Production *member);
size_t indent_here(const Parser *p);
bool accept_clause(Parser *p, const char *words); /* else, catch...: if it is this statement's */

/* parse_control.c */
Production parse_if, parse_guard, parse_while, parse_for, parse_match, parse_try, parse_with,
    parse_jump, parse_deletion, parse_do;
Node *parse_handlers(Parser *p, Node *body);
Node *finish_loop(Parser *p, Node *loop); /* reads its body */

/* parse_function.c */
Production parse_function, parse_lambda, parse_closure, parse_parameter;
Node *parse_signature_and_body(Parser *p, Node *function);
Node *parse_arrow(Parser *p); /* NULL unless one starts here */

/* parse_declaration.c */
Production parse_variables, parse_binding, parse_outer_names, skip_declaration;
Node *parse_accessors(Parser *p, Node *variable); /* the braces after a property */

/* parse_class.c */
Production parse_class, parse_go_types, parse_namespace, parse_enum_case, parse_struct_fields;

/* parse_csharp.c */
const Token *after_csharp_type(const Parser *p); /* NULL unless a type could stand here */
Node *parse_csharp_declaration(Parser *p);       /* NULL unless one starts here */
Production parse_csharp_member, parse_csharp_using, parse_guarded_block;
Node *with_primary_constructor(Parser *p, Node *parameters, Node *members);

/* parse_csharp_expression.c */
Production parse_csharp_new, parse_csharp_pattern, parse_query, parse_type_operator;
Node *parse_pattern_test(Parser *p, Node *subject); /* after `is` */
Node *parse_csharp_suffix(Parser *p, Node *node);   /* NULL unless `switch` or `with` follows */
Node *parse_csharp_value(Parser *p, Node *type);    /* for a variable of that type */
Node *lower_csharp_call(Parser *p, Node *call);
bool accept_csharp_cast(Parser *p);

/* parse_powershell.c; see powershell.h for the rest */
Production parse_powershell_statement;
void note_powershell_names(Parser *p, Arena *scratch);

/* parse_php.c */
Production parse_php_member, parse_php_foreach, parse_php_use, parse_php_new, parse_php_array,
    parse_php_match, parse_php_define, parse_php_unset, parse_php_echo;
bool accept_php_cast(Parser *p);

/* parse_attribute.c */
void skip_attributes(Parser *p); /* and modifiers */

/* What a declaration's decorators say of it. */
typedef struct {
    uint16_t flags;
    bool is_conditional; /* Rust's #[cfg]: only some builds have the statement */
    Node *table;         /* pytest's first parametrize, as a LOOP that lacks its body */
    NodeChain defaults;  /* click's options, as PAIRs of a parameter's name and its default */
} Attributes;

Attributes parse_attributes(Parser *p);
void apply_attributes(Node *function, Attributes attributes);

/* parse_import.c */
Production parse_import, parse_export, parse_use;

#endif
