/* What the declared calls do. Each action gives the call's value, or NULL if the call turns out
 * not to be the one that its rule means, so that the next rule of that name is tried. */
#ifndef TAMA_SOURCE_LIBRARY_LIBRARY_H
#define TAMA_SOURCE_LIBRARY_LIBRARY_H

#include "scanner/source/library/knowledge.h"

typedef struct {
    const Invocation *call;
    const CallRule *rule;
    const Value *from, *to, *with; /* NULL where the call has no such operand */
} Operands;

typedef const Value *Doing(Interp *in, const Operands *op);

static inline bool has_trait(const Operands *op, CallTrait trait)
{
    return op->rule->traits & trait;
}

/* library.c */
const Value *operand(const Invocation *call, const Operand *where); /* or NULL */
const CallName *rules_named(Interp *in, const Scope *scope, Str word);
bool name_matches(Interp *in, const CallName *name, const Invocation *call, const Symbol *callee);
/* Whether stores.json lists the name under `does`, for the scope's language. */
bool is_declared_as(Interp *in, const Scope *scope, Str name, Does does);

/* files.c */
Doing do_copy, do_link, do_input, do_read, do_open, do_create, do_patterns, do_unpack, do_item;
const Value *path_at(Interp *in, const Value *value); /* as text, from the working folder */
/* The path that an operand gives: a file's, or with the trait "keychain" an item's. */
const Value *operand_path(Interp *in, const Operands *op, const Value *value);
/* Emits the copy, less what the call's labelled arguments leave out. */
void emit_filtered_copy(Interp *in, const Invocation *call, Effect copy);
/* Hands the result to the block or the callback, if the call has one. */
const Value *hand_over(Interp *in, const Operands *op, const Value *result);

/* writing.c */
Doing do_write, do_fill, do_assign;
/* The variable that stands where the rule's "to" is comes to hold the value. */
const Value *fill_variable(Interp *in, const Operands *op, const Value *value);

/* guess/documents.c: what serialising a value gives. */
const Value *encoded_bytes(Interp *in, const Value *value); /* NULL if it holds no store's */
const Value *document_text(Interp *in, const Value *value);

/* paths.c */
Doing do_home, do_variable, do_expand, do_chdir, do_join, do_parent, do_name, do_sibling,
    do_relative, do_extension, do_stem, do_split_extension, do_with_extension, do_ancestors,
    do_separator;

/* listing.c */
Doing do_list, do_walk, do_glob;
Str name_of(Arena *arena, Str path); /* its last component; for value_map() */

/* records.c and callables.c */
Doing do_record, do_shape, do_call, do_partial, do_promise, do_define;

/* process.c */
/* The labelled argument, or the field of a record among them, that is declared as `label`. */
const Value *option_of(Interp *in, const Invocation *call, Does label);
Doing do_run, do_program, do_command, do_argument, do_setting, do_start;
void feed_child(Interp *in, const Invocation *call, const Value *child, const Value *input);
bool is_command(const Value *value);
void add_words(Interp *in, ValueList *argv, const Value *value); /* a word, or a list of them */
const Value *run_arguments(Interp *in, const Invocation *call, bool remote);
const Value *start_program(Interp *in, Run run);
bool is_worth_running(const Interp *in, const Run *run);

/* cmdlets.c */
Doing do_children, do_invoke, do_evaluate;
/* Any of the paths, with its wildcards expanded and the call's filters applied. */
const Value *paths_matched(Interp *in, const Invocation *call, const Value *paths);

/* sql.c */
Doing do_database, do_sql;

/* Whether what is read is a server's answer or its address, and so no file. */
bool is_a_response(Interp *in, const Value *source);

#endif
