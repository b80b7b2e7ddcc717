/* The state of one evaluation of a source file.
 *
 * The evaluator runs a tree much as the language would, on values that may be unknown. Both arms
 * of an undecided branch run, and their bindings are joined. A loop runs once per known item.
 * A function also runs on its own, with unknown arguments, which gives its summary (bodies.h). A
 * call runs it again only if that could tell us more about a store (follow.h). */
#ifndef TAMA_SOURCE_EVAL_INTERP_H
#define TAMA_SOURCE_EVAL_INTERP_H

#include "scanner/model/relevance.h"
#include "scanner/model/world.h"
#include "scanner/source/linker.h"

typedef struct Module Module;
typedef struct Scope Scope;
typedef struct Binding Binding;
typedef struct Function Function;
typedef struct Class Class;
typedef struct Bodies Bodies;
typedef struct Deferred Deferred;
typedef struct Reference Reference;
typedef VEC(const Node *) NodeList;

typedef enum {
    FLOW_ON,
    FLOW_BROKE,
    FLOW_CONTINUED,
    FLOW_LEFT, /* by return or throw */
} Flow;

/* What the function in progress has given so far. */
typedef struct {
    const Value *returned; /* NULL until something is */
    ValueList yielded;
    const Value *broke_with; /* out of the innermost loop or switch; NULL if nothing has */

    /* See exit.h. */
    Deferred *deferred;
    Reference *references;

    /* See token.h. */
    unsigned token_tests;              /* branches in progress that ask whether there is a token */
    const Absence *absent_after_tests; /* at any return within one */
    const Absence *absent;             /* at every other return */
    bool has_absent;                   /* there has been such a return */
} Activation;

typedef struct {
    Binding *binding;
    const Value *value;
} Assignment;

typedef VEC(Assignment) AssignmentList;

/* Running totals. The difference across a function's run says what that run did. */
typedef struct {
    size_t traced;    /* values with a trace that were met */
    size_t assigned;  /* those that were given to a variable that existed already */
    size_t kept;      /* those that were put in an outer variable, or in a database */
    size_t handed;    /* stores that were given to an unknown which may be a parameter */
    size_t cut_short; /* calls that were handed a store and not followed */
} Counts;

/* A constant that was put in one record with a store's bytes, and may say where they came from. */
typedef struct {
    const Value *constant, *bytes;
} Tag;

typedef struct {
    Machine *machine;
    Arena *arena;
    Linker *linker; /* may be NULL */
    const Run *run;
    const Value *cwd;
    const Value *printed;
    Module *entry;
    VEC(Module *) modules;
    Map cases; /* the value of an enumeration's case -> its Class */

    /* Where evaluation is. */
    Place place; /* the statement */
    Flow flow;
    Activation *activation;
    unsigned depth, loop_depth;

    /* For scope.c's branches. */
    AssignmentList undo;      /* what the arms in progress overwrote */
    size_t arms, arm, stamps; /* entered so far; the innermost, or 0; see Binding.stamp */

    /* For follow.c. With fewer steps left than these, calls make do with summaries. */
    size_t stop_plain, stop_stores;
    size_t summary_steps; /* spent on summaries so far */
    Counts counts;

    /* For bodies.c. */
    Bodies *bodies;
    unsigned round;     /* over the functions, from 1; 0 while the statements run */
    bool seeks_origins; /* every call is sought in other files, to learn what fills a store */

    VEC(Tag) tags; /* for token.c */

    /* For link.c. */
    Map fields;      /* "Class.field", or a distinctive "field" -> the stores that it may hold */
    Map field_names; /* the set of those fields alone */
} Interp;

#endif
