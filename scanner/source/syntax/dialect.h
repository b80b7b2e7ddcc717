/* The languages of the source front end. Each is a row of traits, and a bit in the tables of
 * keywords and operators. The evaluator knows only the traits. The lexer and the parser name a
 * language's bit only for syntax that is that language's own. */
#ifndef TAMA_SOURCE_SYNTAX_DIALECT_H
#define TAMA_SOURCE_SYNTAX_DIALECT_H

#include "scanner/model/source.h"

enum {
    JS = 1U << LANGUAGE_JAVASCRIPT | 1U << LANGUAGE_TYPESCRIPT,
    TS = 1U << LANGUAGE_TYPESCRIPT,
    PY = 1U << LANGUAGE_PYTHON,
    RS = 1U << LANGUAGE_RUST,
    GO = 1U << LANGUAGE_GO,
    SW = 1U << LANGUAGE_SWIFT,
    RB = 1U << LANGUAGE_RUBY,
    CS = 1U << LANGUAGE_CSHARP,
    PHP = 1U << LANGUAGE_PHP,
    PS = 1U << LANGUAGE_POWERSHELL,
    ANY = JS | PY | RS | GO | SW | RB | CS | PHP | PS,
};

typedef enum { BLOCKS_BRACES, BLOCKS_INDENT, BLOCKS_END } BlockStyle;

typedef struct {
    unsigned bit;
    BlockStyle blocks;

    /* Spellings, each a list of words or marks, which may be empty */
    const char *marks;           /* of several bytes, beyond those that all the languages share */
    const char *modifiers;       /* words before a declaration that change nothing we care about */
    const char *prefixes;        /* words before an expression that change nothing we care about */
    const char *type_words;      /* the same, before a type */
    const char *member_marks;    /* between an object and its member */
    const char *unwrap_marks;    /* after an optional value */
    const char *label_mark;      /* between an argument's label and its value */
    const char *result_mark;     /* before a function's result type */
    const char *reference_marks; /* on a parameter that assigns its argument; may be NULL */
    const char *arguments_name;  /* of a global that holds the program's arguments; may be NULL */
    const char *constructor;     /* the name of a class's constructor; may be NULL */

    /* Tokens */
    bool hash_comments; /* # to the end of the line */
    bool slash_comments;
    bool nested_comments;
    bool has_directives; /* #if, #else and #endif */
    bool regex_literals;
    bool custom_operators;
    bool keeps_odd_escapes; /* a backslash that starts no escape stays in its string */
    bool backslash_paths;   /* a backslash in a string's value separates folders */

    /* Statements */
    bool needs_semicolons; /* the end of a line ends nothing */
    bool headers_in_parentheses;
    bool bare_blocks;      /* a brace that starts a statement opens a block */
    bool statement_labels; /* name: statement */
    bool has_decorators;   /* @name(arguments) */
    bool hash_attributes;  /* #[name(arguments)] */
    bool types_first;      /* Type name, and not name: Type */
    bool parameter_fields; /* a constructor's parameter with a modifier is also a field */

    /* Expressions */
    bool has_ternary;       /* a ? b : c */
    bool arrow_functions;   /* (a, b) => c */
    bool arrow_pairs;       /* key => value, among arguments and items */
    bool bare_tuples;       /* a, b = c, d */
    bool star_spreads;      /* *list and **record, and not ...list */
    bool joins_strings;     /* strings side by side are one */
    bool generic_calls;     /* f<T>(a) */
    bool leading_operators; /* an operator at a line's start continues the line before */

    /* Names and modules */
    bool ignores_case;        /* in the names of labels and of library calls */
    bool block_scopes;        /* a block, not only a function, has its own names */
    bool assignment_declares; /* assigning in a function never reaches an outer name */
    bool implicit_self;       /* a bare name may be a member of the enclosing type */
    bool assigns_members;     /* also when it is assigned to */
    bool classes_hide_locals; /* a class does not see the variables around it */
    bool runs_from_main;      /* a file only declares, so its functions may run in any order */
    bool shares_names;        /* a file sees its neighbours' names without importing them */
    bool has_exports;         /* export {a as b}, module.exports and require() */
    bool paths_name_modules;  /* a.b.c may name a module that was not imported by that name */
    bool folder_is_module;
    bool argv_names_runtime; /* and then the script, before the arguments */

    /* Calls */
    bool assigns_through_star;  /* *p = x reaches a caller's variable, and p = x does not */
    bool defers_to_block;       /* deferred code runs when its block ends, and not its function */
    bool last_value_returns;    /* a function returns its last expression */
    bool labels_keep_order;     /* a labelled argument has a position too */
    bool options_in_records;    /* a record among the arguments stands for labelled ones */
    bool overloads_by_count;    /* a call reaches only the overloads that take as many arguments */
    bool several_results;       /* value, err := f() */
    bool loose_closures;        /* a closure has $0 or _1, and takes a pair as two arguments */
    bool symbols_name_methods;  /* map(&:to_s) */
    bool naming_calls;          /* Store.new needs no parentheses */
    bool methods_as_properties; /* nor does list.first */
    bool calling_a_type_converts; /* Path(text) constructs nothing */
    bool callbacks_take_errors;   /* a callback is given an error, and then the result */
    bool yield_calls_block;
    bool yield_gives_context; /* a generator of one item may be a context manager */
    bool yield_awaits;        /* some libraries use yield* as others use await */
    bool has_fixtures;        /* a test's parameter is the value of the fixture of that name */

    /* Types */
    bool embeds_structs;     /* the fields of an embedded struct are the outer one's too */
    bool unit_structs;       /* a struct with no fields is its own instance */
    bool extends_types;      /* a project may add methods to a library's type */
    bool decodes_into_types; /* decoded JSON has the methods of a type that the call names */

    /* Branches and loops */
    bool cases_fall_through;
    bool break_leaves_switch;
    bool exhaustive_matches;
    bool patterns_bind;      /* a case takes its subject apart, and does not only compare it */
    bool patterns_need_let;  /* but a bare name in it is still compared */
    bool loops_over_scalars; /* any value that is no list is a list of itself */
    bool loops_over_keys;    /* one loop variable over a record takes its keys */

    /* Operators */
    bool slash_joins_paths;
    bool plus_joins_paths;
    bool shift_appends;          /* list << item, and file << text */
    bool templates_spread_lists; /* a list in a string's hole becomes words, as in $`cp ${a}` */
} Dialect;

/* NULL for a language that is not read by this front end. */
const Dialect *dialect_of(Language language);

#endif
