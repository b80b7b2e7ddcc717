/* The languages of the source front end. Each is a row of this table, a bit in the keyword and
 * operator tables, and a few quirks where the lexer or the parser names that bit. */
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
    ANY = JS | PY | RS | GO | SW | RB,
};

typedef enum { BLOCKS_BRACES, BLOCKS_INDENT, BLOCKS_END } BlockStyle;

typedef struct {
    unsigned bit;

    /* Spelling */
    BlockStyle blocks;
    bool hash_comments; /* # to the end of the line, instead of the two C forms */
    bool nested_comments;
    bool regex_literals;
    const char *modifiers;  /* words before a declaration that change nothing we care about */
    const char *prefixes;   /* the same, before an expression */
    const char *type_words; /* the same, before a type */

    /* Names and modules */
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
    const char *arguments_name; /* of a global that holds the program's arguments; may be NULL */

    /* Calls */
    bool last_value_returns;      /* a function returns its last expression */
    bool labels_keep_order;       /* a labelled argument has a position too */
    bool options_in_records;      /* a record among the arguments stands for labelled ones */
    bool several_results;         /* value, err := f() */
    bool loose_closures;          /* a closure has $0 or _1, and takes a pair as two arguments */
    bool symbols_name_methods;    /* map(&:to_s) */
    bool naming_calls;            /* Store.new needs no parentheses */
    bool methods_as_properties;   /* nor does list.first */
    bool calling_a_type_converts; /* Path(text) constructs nothing */
    bool callbacks_take_errors;   /* a callback is given an error, and then the result */
    bool yield_calls_block;
    bool yield_gives_context; /* a generator of one item may be a context manager */
    bool yield_awaits;        /* some libraries use yield* as others use await */
    bool has_fixtures;        /* a test's parameter is the value of the fixture of that name */

    /* Types */
    const char *constructor; /* the name of a class's; may be NULL */
    bool embeds_structs;     /* the fields of an embedded struct are the outer one's too */
    bool unit_structs;       /* a struct with no fields is its own instance */
    bool decodes_into_types; /* decoded JSON has the methods of a type that the call names */

    /* Branches and loops */
    bool cases_fall_through;
    bool break_leaves_switch;
    bool exhaustive_matches;
    bool patterns_bind;     /* a case takes its subject apart, and does not only compare it */
    bool patterns_need_let; /* but a bare name in it is still compared */
    bool loops_over_keys;   /* one loop variable over a record takes its keys */

    /* Operators */
    bool slash_joins_paths;
    bool plus_joins_paths;
    bool shift_appends;          /* list << item, and file << text */
    bool templates_spread_lists; /* a list in a string's hole becomes words, as in $`cp ${a}` */
} Dialect;

/* NULL for a language that is not read by this front end. */
const Dialect *dialect_of(Language language);

#endif
