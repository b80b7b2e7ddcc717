/* The one small tree that all the source languages lower to.
 *
 * Whatever does not bear on paths, bytes and calls is dropped: most types, attributes and
 * arithmetic. A pattern is an expression in a binding's position. "List" below means nodes
 * chained by `next`. A tree never changes once built, so threads may share it. */
#ifndef TAMA_SOURCE_SYNTAX_TREE_H
#define TAMA_SOURCE_SYNTAX_TREE_H

#include "scanner/model/machine.h"
#include "scanner/source/syntax/dialect.h"

typedef enum {
    NODE_OPAQUE,   /* a value we do not model; a: a list to evaluate for its effects */
    NODE_STRING,   /* text */
    NODE_NUMBER,   /* text */
    NODE_REGEX,    /* text */
    NODE_TEMPLATE, /* a: a list of parts */
    NODE_NAME,     /* text */
    NODE_MEMBER,   /* a.text */
    NODE_INDEX,    /* a[b] */
    NODE_CALL,     /* a(list b); a labelled argument is a PAIR */
    NODE_LIST,     /* [list a] */
    NODE_RECORD,   /* {list a} of type b, if any; an entry that is no PAIR goes by position */
    NODE_PAIR,     /* text: b, or a: b when the key is computed */
    NODE_SPREAD,   /* ...a */
    NODE_NOT,      /* !a */
    NODE_BINARY,   /* a text b, with the words and, or and is spelled as marks */
    NODE_BIND,     /* a = b, of type c; with an operator as text, a text= b */
    NODE_FUNCTION, /* text(list a of BIND, whose text is a label) -> c { b } */
    NODE_CLASS,    /* text, with a list a of bases and a list b of members */
    NODE_IMPORT,   /* the NAME a of module text, as the NAME b. No a: the module; no b: all */
    NODE_BLOCK,    /* { list a } */
    NODE_IF,       /* if a then b else c */
    NODE_LOOP,     /* for a in b do c; without a, while b */
    NODE_MATCH,    /* match a, with a list b of ARM; c is what could not be read as arms */
    NODE_ARM, /* any of list a, if c, gives b; no list takes the rest. Only a BLOCK falls through */
    NODE_TRY, /* a, any of list b if it fails, and then c */
    NODE_RETURN, /* return a */
    NODE_YIELD,  /* yield a */
    NODE_THROW,  /* throw a */
    NODE_SKIP,   /* break or continue */
    NODE_OUTER,  /* the NAMEs in list a are an outer scope's: Python's global and nonlocal */
} NodeKind;

typedef enum {
    NODE_DECLARES = 1 << 0, /* BIND, CLASS: makes a new name. BLOCK, IF: its names outlive it */
    NODE_GETTER = 1 << 1,   /* FUNCTION: naming it calls it */
    NODE_RECEIVES = 1 << 2, /* FUNCTION: its first parameter is the receiver. BIND: C#'s `this` */
    NODE_YIELDS_LAST = 1 << 3, /* FUNCTION: returns its last expression */
    NODE_TUPLE = 1 << 4,       /* LIST: Go's several results */
    NODE_COLLECTS = 1 << 5,   /* LOOP: a comprehension, whose value is the list of what it yields */
    NODE_KEYS = 1 << 6,       /* LOOP: over a record's keys; in Go, indexes too. BIND: **rest */
    NODE_FIELD = 1 << 7,      /* BIND: a constructor's parameter that is also a field */
    NODE_ENUMERATES = 1 << 8, /* CLASS: its fields are the cases of an enumeration */
    NODE_FIXTURE = 1 << 9,    /* FUNCTION: gives a test the parameter of its name */
    NODE_LABELLED = 1 << 10,  /* a statement that a goto may reach */
    NODE_COMMAND = 1 << 11,   /* CALL: it is written as a command, as a cmdlet is */
    NODE_REFERS = 1 << 12,    /* BIND: a parameter that is its caller's variable. NAME: `out` */
    NODE_DEFERRED = 1 << 13,  /* a statement whose body runs when its function ends */
    NODE_POINTED_TO = 1 << 14, /* NAME: it stood after a star */
} NodeFlag;

typedef struct Node Node;
struct Node {
    uint8_t kind;
    uint16_t flags;
    uint32_t start, end;
    Str text;
    Node *a, *b, *c;
    Node *next;
};

#define NODE_EACH(node, list) for (const Node *(node) = (list); node; (node) = (node)->next)

typedef struct {
    const Source *source;
    const Dialect *dialect;
    const Node *statements;
    PlaceList skipped; /* where the syntax was not understood, in order */
    ParseCount count;
    bool too_deep;
} Tree;

/* Never fails: after a syntax error, parsing resumes at the next token that starts something.
 * The tree lives in `arena`; `scratch` is needed only during the call. */
const Tree *tree_parse(Arena *arena, Arena *scratch, const Source *source);

#endif
