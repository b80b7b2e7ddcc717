/* What the source evaluator's files share.
 *
 * The evaluator runs a tree much as the language would, on values that may be unknown. Both arms
 * of an undecided branch run, and their bindings are joined. A loop runs once per known item.
 * Every function also runs once on its own, with unknown arguments, which gives its summary; a
 * call runs it again only if that could tell us more about a store (call.c). */
#ifndef TAMA_SOURCE_EVAL_INTERP_H
#define TAMA_SOURCE_EVAL_INTERP_H

#include "scanner/model/calls.h"
#include "scanner/model/world.h"
#include "scanner/source/linker.h"

typedef struct Scope Scope;
typedef struct Class Class;
typedef VEC(const Node *) NodeList;

typedef struct {
    const Tree *tree;
    Scope *scope;
    NodeList wildcards; /* imports of everything in another module */
    Map methods;        /* the set of the names of its classes' methods */
} Module;

typedef struct {
    const Value *value; /* NULL until `pending` has been evaluated */
    NodeList pending;   /* a module's or a class's own bindings are evaluated on first use */
    Scope *scope;
    size_t born;              /* the number of arms that had been entered when it was made */
    size_t stamp, join_index; /* for scope.c's joins */
} Binding;

typedef enum { SCOPE_OF_BLOCK, SCOPE_OF_FUNCTION, SCOPE_OF_CLASS, SCOPE_OF_MODULE } ScopeKind;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    Module *module;
    Class *class;      /* the nearest enclosing one */
    const Value *self; /* NULL: the class's typical instance, if there is a class */
    Map names;         /* of Binding */
};

typedef struct {
    const Node *node;
    Scope *scope;
    unsigned active; /* calls of it in progress */
    bool was_run;

    /* Its summary: what one run with unknown arguments gave. */
    const Value *result;
    bool touches_store;
    bool fills_store; /* with something unknown, such as its argument */
    bool is_small;

    Map fruitless; /* signature of the stores that it did nothing with -> what it returned */
} Function;

struct Class {
    Str name;
    Scope *scope;    /* its members */
    NodeList fields; /* in order, for construction by position */
    NodeList bases;
    const Value *typical;            /* one instance that stands for all; made on first use */
    const Value *declared_elsewhere; /* a symbol, if this file only extends the class */
    bool seeking;                    /* a lookup in its bases is in progress */
    bool is_enumeration;             /* its fields are its cases, and each stands for its value */
};

/* Something that has a name but no known value: a parameter, an import, a member of either. */
typedef struct Symbol Symbol;
struct Symbol {
    Str name;
    Str called;     /* the best name that the code has for it */
    Symbol *parent; /* of a member */
    Str module;     /* of an import */
    bool is_free;   /* imported, or defined nowhere in the file: it may be another file's */
    const Node *type;
    Scope *scope;

    bool was_sought;
    const Value *resolved;
};

typedef enum {
    OBJECT_TRUE,
    OBJECT_FALSE,
    OBJECT_NIL,
    OBJECT_FUNCTION,
    OBJECT_CLASS,
    OBJECT_SYMBOL,
    OBJECT_REGEX,    /* value: its pattern */
    OBJECT_PATTERNS, /* value: a list of globs to leave out of a copy */
    OBJECT_WRITER,   /* value: the path of a file that is open for writing */
    OBJECT_ARCHIVE,  /* likewise */
    OBJECT_DISCARD,  /* takes writes and keeps nothing, as a hash does */
    OBJECT_DATABASE, /* value: its path */
    OBJECT_PARTIAL,  /* value: a function that has been given its first arguments */
    OBJECT_RESOLVER, /* value: a list of what it has been called with */
    OBJECT_SHAPE,    /* value: a list of names, for the fields of the tuples that it makes */
} ObjectKind;

typedef struct {
    Str label;
    const Value *value;
    const Node *node; /* may be NULL */
} Argument;

typedef VEC(Argument) ArgumentList;

/* What a VALUE_NATIVE points to. */
typedef struct {
    ObjectKind kind;
    union {
        Function *function;
        Class *class;
        Symbol *symbol;
        const ArgumentList *bound;
    };
    const Value *value; /* for a function: its receiver, if it is bound to one */
} Object;

typedef enum {
    FLOW_ON,
    FLOW_SKIPPED, /* by break or continue */
    FLOW_LEFT,    /* by return or throw */
} Flow;

typedef enum { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

typedef struct {
    const Value *returned; /* NULL until something is */
    ValueList yielded;
} Activation;

typedef struct {
    Binding *binding;
    const Value *value;
} Change;

typedef VEC(Change) ChangeList;

typedef struct {
    Machine *machine;
    Arena *arena;
    Linker *linker; /* may be NULL */
    const Run *run;
    const Value *cwd;
    Module *entry;
    VEC(Module *) modules;

    Place place; /* the statement being evaluated */
    Flow flow;
    bool broke; /* the last skip was a break */
    Activation *activation;
    unsigned depth, loop_depth;
    size_t stop_following; /* at this many steps left, calls make do with summaries */
    size_t summary_steps;  /* spent on summaries so far */
    size_t fruits;         /* how often a store may have been copied, or kept somewhere */
    size_t blind_writes;   /* how often an unknown has been written onto a store */
    bool seeks_origins;    /* so every call is sought in other files, which may say what that is */
    size_t touches;        /* how often a value with a trace has been met */

    ChangeList undo;          /* what the arms in progress overwrote */
    size_t arms, arm, stamps; /* entered so far; the innermost, or 0; see Binding.stamp */

    VEC(Function *) functions; /* the entry's, to be run on their own */
    Map fields;      /* "Class.field", or a distinctive "field" -> the stores that it may hold */
    Map field_names; /* the set of those fields alone */
    bool learned;    /* a field or a global has gained a store since functions were last run */
    const Value *printed;
    Map cases; /* the value of an enumeration's case -> its Class */
} Interp;

typedef struct {
    Scope *scope;
    const Node *callee; /* may be NULL */
    Str name;
    const Value *self;      /* one alternative of the receiver, or NULL */
    const Value *receivers; /* all of them; may be NULL even so */
    ArgumentList arguments;
    bool is_resolved; /* the callee has been sought in other files: what is unknown stays so */
    bool *changes_receiver; /* see change_receiver(); may be NULL */
} Invocation;

/* Arms of one branch, joined as they finish. */
typedef struct {
    size_t undo_mark, outer_arm;
    ChangeList changes;
    size_t live_arms;
    Flow dead_flow;
} Branch;

static inline const Dialect *dialect_in(const Scope *scope)
{
    return scope->module->tree->dialect;
}

static inline Place place_of(const Scope *scope, const Node *node)
{
    return (Place){scope->module->tree->source, node->start, node->end};
}

static inline const Object *object_of(const Value *value, ObjectKind kind)
{
    const Object *object = value && value->kind == VALUE_NATIVE ? value->native : NULL;
    return object && object->kind == kind ? object : NULL;
}

static inline Class *enumeration_of(const Value *value)
{
    const Object *type = object_of(value, OBJECT_CLASS);
    return type && type->class->is_enumeration ? type->class : NULL;
}

static inline bool is_plain_record(const Value *value)
{
    return value->kind == VALUE_RECORD && !value->record->type;
}

static inline bool is_bytes(const Value *value)
{
    return value->kind == VALUE_TEXT && value->trace && world_holds_bytes(value->text);
}

static inline Truth truth_and(Truth a, Truth b)
{
    return a < b ? a : b;
}

static inline Truth truth_or(Truth a, Truth b)
{
    return a > b ? a : b;
}

/* Says that the call's value replaces its receiver, in the variable or field that held it. */
static inline void change_receiver(const Invocation *call)
{
    if (call && call->changes_receiver)
        *call->changes_receiver = true;
}

/* object.c: making and reading values */
extern const char tuple_type, command_type; /* their addresses are Record types */
void emit(Interp *in, Effect effect);       /* of the current statement */
const Value *object_new(Interp *in, Object object);
const Value *nil_value(void);
const Value *
absent_value(void); /* the nil of an argument that was left out, which is surely false */
const Value *truth_value(Truth truth);
Truth truth_of(const Value *value);
const Value *symbol_new(Interp *in, Symbol symbol);
const Value *unknown_called(Interp *in, Str name);
const Value *as_text(Interp *in, const Value *value);     /* every alternative a text */
const Value *without_nil(Interp *in, const Value *value); /* NULL if nothing is left */
Str position_key(Interp *in, size_t index);               /* of a field that has no name */
const Value *tuple_of(Interp *in, ValueList items);
const Value *pair_of(Interp *in, const Value *first, const Value *second);
ValueList items_of(Interp *in, const Value *value); /* of any alternative; an unknown has one */
const Value *any_item(Interp *in, const Value *value);
const Value *concat(Interp *in, const Value *a, const Value *b);
const Value *concat_all(Interp *in, const Value *const *pieces, size_t count);
size_t text_weight(const Value *text); /* the steps that reading it costs */
const Value *joined(Interp *in, const Value *list, const Value *separator);
const Value *added(Interp *in, const Value *a, const Value *b); /* texts, or lists */
const Value *subtracted(Interp *in, const Value *list, const Value *unwanted);

/* interest.c: how much a value has to do with a store */

typedef enum {
    INTEREST_NONE,
    INTEREST_WORD,  /* it mentions a harness, as "codex" or a message does */
    INTEREST_STORE, /* it is a store, a part of its path, its bytes, or a command about it */
} Interest;
Interest interest_of(Interp *in, const Value *value); /* also of what it holds */
bool captures_bytes(Interp *in, const Value *value);  /* a closure that uses a store's bytes */
uint64_t traced_hash(Interp *in, const Value *value, int depth); /* of the parts with a trace */
const Value *as_row(Interp *in, const Value *item);              /* for a loop's body to look at */

/* scope.c */
Scope *scope_new(Interp *in, Scope *parent, ScopeKind kind);
Binding *scope_binding(Interp *in, Scope *scope, Str name); /* its own, made if need be */
const Value *binding_value(Interp *in, Binding *binding);
const Value *scope_lookup(Interp *in, Scope *scope, Str name);
const Value *scope_self(Interp *in, Scope *scope); /* NULL outside a class */
void scope_assign(Interp *in, Scope *scope, Str name, const Value *value, bool declares);
void scope_share(Interp *in, Scope *scope, Str name); /* the name is an outer scope's from now */
Branch branch_begin(const Interp *in);
void arm_begin(Interp *in);
void arm_end(Interp *in, Branch *branch);
void branch_end(Interp *in, Branch *branch);

/* declare.c */
Module *module_of(Interp *in, const Tree *tree);
void declare_all(Interp *in, Scope *scope, const Node *statements);
const Value *function_value(Interp *in, Scope *scope, const Node *node);
const Value *class_value(Interp *in, Scope *scope, const Node *node);
Str exported_name(const Scope *scope, const Node *target); /* of module.exports[.name]; or empty */

/* statement.c */
const Value *execute(Interp *in, Scope *scope, const Node *statement);
const Value *evaluate_control(Interp *in, Scope *scope, const Node *node);

/* pattern.c */
void bind_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *value, bool declares);
const Value *bind_field(Interp *in, Str name, const Value *value, Place place); /* what to keep */
const Value *evaluate_bind(Interp *in, Scope *scope, const Node *bind);
Truth match_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *subject);

/* expression.c */
const Value *evaluate(Interp *in, Scope *scope, const Node *node); /* NULL gives an unknown */
bool descend_once(Interp *in); /* takes a step and a level; pair a true with in->depth-- */
ArgumentList evaluate_arguments(Interp *in, Scope *scope, const Node *list);

/* compare.c: questions about names, answered only where a store's is involved */
typedef enum { TEST_EQUALS, TEST_STARTS, TEST_ENDS, TEST_CONTAINS, TEST_GLOB, TEST_REGEX } TextTest;
Truth test_text(Interp *in, TextTest test, const Value *text, const Value *against);
Truth test_membership(Interp *in, const Value *collection, const Value *item);

/* member.c */
const Value *member_of(Interp *in, Scope *scope, const Value *object, Str name);
const Value *method_of(Interp *in, const Value *object, Str name, bool eager); /* or NULL */
const Value *index_of(Interp *in, Scope *scope, const Value *object, const Value *key);
void store_member(Interp *in, const Value *object, Str name, const Value *value);
const Value *class_member(Interp *in, Class *class, Str name, const Value *self); /* or NULL */
Class *declared_class(Interp *in, const Value *value);                            /* or NULL */
const Value *typical_instance(Interp *in, Class *class);
const Value *inherited_member(Interp *in, Class *class, Str name, const Value *self); /* or NULL */
const Value *typed_unknown(Interp *in, Scope *scope, Str name, const Node *type);
const Value *read_through(Interp *in, const Value *value); /* calls a getter, follows a lead */

/* link.c */
const Value *symbol_resolve(Interp *in, Symbol *symbol); /* NULL if no file defines it */
const Value *local_method(Interp *in, Scope *from, Str name, const Value *self);
const Value *foreign_method(Interp *in, Scope *from, Str class_name, Str name, const Value *self);
const Value *known_field(Interp *in, Str class_name, Str name); /* or NULL */
void learn_field(Interp *in, Str class_name, Str name, const Value *value);
void remember_field(Interp *in, Str key, Str name, const Value *value);
bool is_lead(const Interp *in, Str name);
void offer_leads(Interp *in);

/* call.c */
const Value *evaluate_call(Interp *in, Scope *scope, const Node *node);
const Value *call_value(Interp *in, const Value *callee, const Invocation *call);
const Value *call_back(Interp *in, Scope *scope, const Value *callee, const Value *first,
                       const Value *second);
const Value *argument_at(const Invocation *call, size_t index);    /* or NULL */
const Value *argument_labelled(const Invocation *call, Str label); /* also in a record of options */
const Value *
callback_of(const Invocation *call); /* the last argument that is a function, or NULL */
bool is_handed_a_store(Interp *in, const Invocation *call);
Str verb_of(const Invocation *call);
ArgumentList arguments_after(ArgumentList arguments, size_t count);
const Value *call_on(Interp *in, Invocation call, const Value *receivers);

/* function.c */
const Value *call_function(Interp *in, Function *function, const Value *self,
                           ArgumentList arguments);
void allow_following(Interp *in, size_t steps);
void summarise(Interp *in, Function *function);
const Value *construct(Interp *in, Class *class, ArgumentList arguments);
const Value *constructor_of(Interp *in, Class *class, const Value *self); /* or NULL */
Str constructor_name(const Scope *scope); /* empty in a language that has none */

/* records.c and callables.c */
const Value *construct_shape(Interp *in, ValueList names, ArgumentList arguments);
const Value *call_partial(Interp *in, const Object *partial, const Invocation *call);

/* Each of these gives NULL if the call is not one that it knows. */
const Value *call_library(Interp *in, const Invocation *call, const Symbol *callee); /* library.c */
const Value *library_property(Interp *in, Scope *scope, const Value *object, Str name);
bool is_environment(Interp *in, const Value *value);
const Value *call_language_method(Interp *in, const Invocation *call); /* methods.c */

/* texts.c */
const Value *text_slice(Interp *in, const Value *whole, const Node *start, const Node *end);

/* strip.c */
void strip_on_assignment(Interp *in, const Value *object, Str field, const Value *value);
void strip_overridden(Interp *in, ArgumentList entries); /* of a record being made */

/* guess.c: a call that nothing declares or defines */
const Value *call_unknown(Interp *in, const Invocation *call);
void guess_delivery(Interp *in, ArgumentList fields); /* of a record being made */
const Value *wrapped_bytes(const Invocation *call);   /* by Secret::new(b) or .found(b); or NULL */

/* format.c */
const Value *format_percent(Interp *in, const Value *format, ArgumentList arguments);
const Value *format_braces(Interp *in, Scope *scope, const Value *format, ArgumentList arguments);

/* process.c */
const Value *run_arguments(Interp *in, const Invocation *call);
void run_shell_in_list(Interp *in, ValueList items);
void run_if_script(Interp *in, const Value *value);
void run_shell_in_record(Interp *in, ArgumentList fields);
const Value *environment_variable(Interp *in, const Value *name);

#endif
