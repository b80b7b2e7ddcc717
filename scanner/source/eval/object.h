/* The evaluator's own values, and conversions between kinds of value. */
#ifndef TAMA_SOURCE_EVAL_OBJECT_H
#define TAMA_SOURCE_EVAL_OBJECT_H

#include "scanner/source/eval/scope.h"

struct Function {
    const Node *node;
    Scope *scope;
    const Value *owner; /* the record that it is a method of, or NULL */
    Str key;            /* and its name there */
    bool was_run;

    /* Its summary: what one run with unknown arguments gave. */
    const Value *result;
    const Value *handed_back; /* through its parameters; NULL unless it bears on a store */
    const Absence *absent;
    bool touches_store;
    bool fills_store;     /* with something unknown, such as its argument */
    bool hands_out_store; /* to a callback, or into a list or a record that it is given */
    bool is_small;

    VEC(Str) active; /* the signatures of its calls in progress */
    Map results;     /* signature -> result, of the calls that did nothing to a store */

    /* For bodies.c. */
    unsigned round;   /* in which it was last summarised; 0 if none has seen to it */
    unsigned walk;    /* the last that met it */
    size_t idle_with; /* one more than the number of live names with which it could not matter */
    bool was_run_again;
};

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
    const Value *whole; /* the unknown or the instance that it was taken from, if any */
    bool is_item;       /* of `whole`, and not its member */
    const struct Invocation *made_by; /* the unknown call that gave it, if one did */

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
    Scope *scope;     /* of the node, where that may be a variable to assign */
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

typedef enum { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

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

extern const char tuple_type, command_type; /* their addresses are Record types */
void emit(Interp *in, Effect effect);       /* of the current statement */
const Value *object_new(Interp *in, Object object);
const Value *nil_value(void);
const Value *absent_value(void); /* the nil of an argument that was left out; surely false */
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
ValueList items_or_itself(Interp *in, const Value *value); /* only a list is taken apart */
const Value *any_item(Interp *in, const Value *value);
const Value *concat(Interp *in, const Value *a, const Value *b);
const Value *concat_all(Interp *in, const Value *const *pieces, size_t count);
size_t text_weight(const Value *text); /* the steps that reading it costs */
const Value *joined(Interp *in, const Value *list, const Value *separator);
const Value *added(Interp *in, const Value *a, const Value *b); /* texts, or lists */
const Value *subtracted(Interp *in, const Value *list, const Value *unwanted);

void push_items(Interp *in, ValueList *list, ValueList items); /* a long list keeps only stores */
const Value *as_row(Interp *in, const Value *item);            /* for a loop's body to look at */

#endif
