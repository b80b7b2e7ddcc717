/* What the files of PowerShell's parser share. It has its own expressions and commands, and takes
 * blocks, branches and most loops from the common parser. */
#ifndef TAMA_SOURCE_SYNTAX_POWERSHELL_H
#define TAMA_SOURCE_SYNTAX_POWERSHELL_H

#include "scanner/source/syntax/parser.h"

static inline bool at_variable(const Parser *p)
{
    return p->token->kind == TOKEN_LIFETIME || (at_name(p) && p->token->text.ptr[0] == '$');
}

/* -eq or -Force */
static inline bool at_option(const Parser *p)
{
    return p->token->kind == TOKEN_PUNCT && p->token->text.ptr[0] == '-' &&
           is_word(str_at(p->token->text, 1));
}

/* parse_powershell.c */
Production parse_script_block;

/* parse_powershell_command.c */
Production parse_pipeline;
/* ForEach-Object, or Where-Object if it `filters`: any one of the results. */
Node *lower_each(Parser *p, Node *items, Node *body, bool filters);

/* parse_powershell_expression.c */
Production parse_powershell_value; /* an operand with its members and indexes */
Production parse_powershell_expression;
Node *parse_type_name(Parser *p); /* [System.IO.File], as the NAME File */
Node *lower_operator(Parser *p, Str word, Node *left, Node *right); /* -eq and its kind */
Node *with_home(Parser *p, Node *path);                             /* for its leading ~ */
Node *for_each(Parser *p, Node *items, Node *body); /* with each as $_; a list of what it yields */
Node *any_of(Parser *p, Node *list);

#endif
