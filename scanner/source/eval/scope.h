/* Names, and what becomes of them across the arms of a branch. */
#ifndef TAMA_SOURCE_EVAL_SCOPE_H
#define TAMA_SOURCE_EVAL_SCOPE_H

#include "scanner/source/eval/interp.h"

struct Module {
    const Tree *tree;
    Scope *scope;
    NodeList wildcards; /* imports of everything in another module */
    VEC(Class *) classes;
    Map methods; /* the set of the names of its classes' methods */
};

struct Binding {
    const Value *value; /* NULL until `pending` has been evaluated */
    NodeList pending;   /* a module's or a class's own bindings are evaluated on first use */
    Scope *scope;
    size_t born;              /* the number of arms that had been entered when it was made */
    size_t stamp, join_index; /* for scope.c's joins */

    /* A closure may run at any time, so it sees every store that the variable has held. */
    VEC(Function *) readers;
    const Value *stores;
    const Function *setter; /* the closure that assigned it last, which knows better */

    bool tests_token; /* it holds the outcome of a test on a store's bytes; see token.h */
};

typedef enum { SCOPE_OF_BLOCK, SCOPE_OF_FUNCTION, SCOPE_OF_CLASS, SCOPE_OF_MODULE } ScopeKind;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    Module *module;
    Function *function; /* whose run this is, for SCOPE_OF_FUNCTION */
    Class *class;       /* the nearest enclosing one */
    const Value *self;  /* NULL: the class's typical instance, if there is a class */
    Map names;          /* of Binding */
};

/* Arms of one branch, joined as they finish. */
typedef struct {
    size_t undo_mark, outer_arm;
    AssignmentList changes;
    size_t live_arms;
    Flow dead_flow;

    /* See token.h. */
    const Absence *absent_before, *absent_after;
    bool has_absent_after;
    bool tests_token;     /* its test looks at a store's bytes */
    bool needs_every_arm; /* to take a token out; otherwise one is enough */
} Branch;

static inline const Dialect *dialect_in(const Scope *scope)
{
    return scope->module->tree->dialect;
}

static inline bool is_same_name(const Scope *scope, Str a, Str b)
{
    return dialect_in(scope)->ignores_case ? str_eq_nocase(a, b) : str_eq(a, b);
}

static inline Place place_of(const Scope *scope, const Node *node)
{
    return (Place){scope->module->tree->source, node->start, node->end};
}

Scope *scope_new(Interp *in, Scope *parent, ScopeKind kind);
Binding *scope_binding(Interp *in, Scope *scope, Str name); /* its own, made if need be */
Binding *scope_find(const Scope *scope, Str name);          /* the nearest, or NULL */
const Value *binding_value(Interp *in, Binding *binding);
const Value *scope_lookup(Interp *in, Scope *scope, Str name);
const Value *scope_self(Interp *in, Scope *scope); /* NULL outside a class */
void scope_assign(Interp *in, Scope *scope, Str name, const Value *value, bool declares);
void scope_share(Interp *in, Scope *scope, Str name); /* the name is an outer scope's from now */
Branch branch_begin(const Interp *in);
void arm_begin(Interp *in);

/* The variables from outside to which the arm in progress has given a store that they lacked. */
AssignmentList arm_new_stores(Interp *in, const Branch *branch);

/* Adds each value to those that its variable may hold. */
void assignments_may_hold(Interp *in, AssignmentList assignments);

void arm_end(Interp *in, Branch *branch);
void branch_end(Interp *in, Branch *branch);

#endif
