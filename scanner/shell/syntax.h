/* The syntax tree of bash, sh and zsh, and the parser's one entry point.
 * Sequences are linked through `next`, so that length never costs stack; only nesting does. */
#ifndef TAMA_SHELL_SYNTAX_H
#define TAMA_SHELL_SYNTAX_H

#include "scanner/model/machine.h"

typedef struct Node Node;
typedef struct Word Word;
typedef struct Part Part;

/* ${name[index]OPERATOR operand/replacement} */
typedef struct {
    char prefix; /* '#' for a length, '!' for an indirection, or 0 */
    Str flags;   /* zsh: the letters of ${(f)name}, and the = of ${=name} */
    Str name;    /* empty if zsh's `inner` stands in its place */
    Part *inner;
    Word *index;
    Str operation; /* as written: ":-", "##", "//", ":" */
    Word *operand, *replacement;
} Parameter;

typedef enum {
    PART_TEXT,       /* `text`, with its quotes and escapes removed */
    PART_PARAMETER,  /* `parameter` */
    PART_COMMAND,    /* $(body) and `body` */
    PART_READS,      /* <(body) */
    PART_WRITES,     /* >(body) */
    PART_ARITHMETIC, /* $((words)) */
    PART_ARRAY,      /* the (words) of an assignment */
} PartKind;

struct Part {
    PartKind kind;
    bool quoted;
    Part *next;
    union {
        Str text;
        Parameter *parameter;
        Node *body;
        Word *words;
    };
};

/* name[index]+= before a word's parts. An element of an array may have an index and no name. */
typedef struct {
    Str name;
    Word *index;
    bool append;
} Assignee;

struct Word {
    Str written;
    Assignee *assignee;
    Part *parts;
    Word *next;
};

typedef enum {
    REDIRECT_READ,      /* < and <> */
    REDIRECT_WRITE,     /* > >| &> */
    REDIRECT_APPEND,    /* >> &>> */
    REDIRECT_DUPLICATE, /* >& and <& */
    REDIRECT_STRING,    /* <<< */
    REDIRECT_DOCUMENT,  /* << and <<-; the word is the document */
} RedirectKind;

enum { DESCRIPTOR_NAMED = -1 };

typedef struct Redirect Redirect;
struct Redirect {
    RedirectKind kind;
    Str symbol;
    int descriptor;
    Str name; /* of {name}>file, whose descriptor is DESCRIPTOR_NAMED */
    Word *word;
    uint32_t end; /* of a document */
    Redirect *next;
};

typedef enum {
    NODE_SIMPLE,     /* words */
    NODE_PIPELINE,   /* body: the stages */
    NODE_CHAIN,      /* body: pipelines, each after the first with its `joint` */
    NODE_GROUP,      /* { body } */
    NODE_SUBSHELL,   /* ( body ), and whatever runs in the background */
    NODE_IF,         /* body: arms; the else has no test */
    NODE_CASE,       /* words: the subject; body: arms, whose words are patterns */
    NODE_ARM,        /* test or words, and body */
    NODE_FOR,        /* name, words, body */
    NODE_WHILE,      /* test, body; also until, and for ((...)) */
    NODE_FUNCTION,   /* name, body */
    NODE_TEST,       /* [[ words ]], operators included */
    NODE_ARITHMETIC, /* (( words )) */
} NodeKind;

typedef enum { JOINT_NONE, JOINT_AND, JOINT_OR } Joint;

struct Node {
    NodeKind kind;
    Joint joint;
    bool negated;        /* by a leading ! */
    bool until;          /* WHILE: the test is reversed */
    bool falls_through;  /* ARM: it ends in ;& */
    bool tests_on;       /* ARM: it ends in ;;& */
    bool over_arguments; /* FOR: it has no `in` */
    bool was_evaluated;  /* SIMPLE: set by the evaluator */
    uint32_t start, end;
    Str name;
    Word *words;
    Redirect *redirects;
    Node *test, *body, *next;
};

typedef struct {
    Node *body;
    VEC(const Node *) functions; /* every definition, wherever it stands */
    uint32_t unclosed;           /* 1 + where the statement starts that runs off the end; or 0 */
    ParseCount count;
    bool too_deep; /* it nests past LIMIT_NESTING, and what follows that point is missing */
} Script;

/* Parses any bytes, in linear time. After a syntax error it keeps what it has and goes on. The
 * tree borrows from `text`. `dialect` is LANGUAGE_SHELL or LANGUAGE_ZSH. */
Script shell_parse(Arena *arena, Str text, Language dialect);

/* The length of the variable name that starts the text; 0 if none does. */
size_t shell_name_length(Str text);

/* Whether a command of this name takes assignments for its words. */
static inline bool shell_is_declaration(Str name)
{
    return name.len >= strlen("local") && str_in(name, "local export declare typeset readonly");
}

#endif
