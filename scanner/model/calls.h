/* The "calls" of stores.json: what the functions of each language's libraries do. */
#ifndef TAMA_MODEL_CALLS_H
#define TAMA_MODEL_CALLS_H

#include "scanner/base/map.h"
#include "scanner/model/catalog.h"

/* tama-stores(5) says what each does with its operands. */
typedef enum {
    DOES_COPY,
    DOES_COPY_TREE,
    DOES_LINK,
    DOES_HARD_LINK,
    DOES_MOVE,
    DOES_READ,
    DOES_WRITE,
    DOES_STREAM,
    DOES_OPEN,
    DOES_CREATE,
    DOES_ARCHIVE,
    DOES_FILL,
    DOES_ASSIGN,
    DOES_KEEP,
    DOES_ENCODE,
    DOES_DISCARD,
    DOES_HOME,
    DOES_VARIABLE,
    DOES_ENVIRONMENT,
    DOES_EXPAND,
    DOES_INPUT,
    DOES_CHDIR,
    DOES_JOIN,
    DOES_PARENT,
    DOES_NAME,
    DOES_SIBLING,
    DOES_RELATIVE,
    DOES_LIST_NAMES,
    DOES_LIST_PATHS,
    DOES_WALK,
    DOES_WALK_LEVELS,
    DOES_GLOB,
    DOES_GLOB_TREE,
    DOES_PATTERNS,
    DOES_OPTION,
    DOES_RUN,
    DOES_COMMAND,
    DOES_ARGUMENT,
    DOES_START,
    DOES_DATABASE,
    DOES_SQL,
    DOES_EXTENSION,
    DOES_STEM,
    DOES_SPLIT_EXTENSION,
    DOES_WITH_EXTENSION,
    DOES_ANCESTORS,
    DOES_SEPARATOR,
    DOES_FORMAT,
    DOES_WORDS,
    DOES_REGEX,
    DOES_RECORD,
    DOES_SHAPE,
    DOES_CALL,
    DOES_PARTIAL,
    DOES_PROMISE,
    DOES_DEFINE,
    DOES_PROGRAM,
    DOES_SETTING,
    DOES_COUNT,
} Does;

/* What a method's receiver must be. */
typedef enum { ON_ANYTHING, ON_TEXT, ON_ARCHIVE, ON_DATABASE, ON_COMMAND, ON_COUNT } Receiver;

/* Where a call takes one of its operands from. */
typedef struct {
    bool is_receiver;
    unsigned position; /* from 1; 0 for none */
    StrList labels;
} Operand;

typedef struct {
    Does does;
    Receiver on;
    unsigned languages; /* a bit per Language */
    Operand from, to, with;
    Operand under; /* the folder that the call's relative paths start from */
    Str folder;    /* DOES_HOME: it gives this folder below the home */
} CallRule;

/* One name of a rule. All the names that end in the same word are chained, the latest first. */
typedef struct CallName CallName;
struct CallName {
    const CallRule *rule;
    Str qualifier;  /* "shutil" in shutil.copy */
    bool is_method; /* written ".name": it needs a receiver */
    const CallName *next;
};

/* Adds the section, which may be absent, to *table, which starts as NULL.
 * An error names the entry. */
bool calls_add(Arena *arena, CallTable **table, const Json *section, Error *error);

/* A table of the built-in section, as text, that is read when it is first used. */
CallTable *calls_deferred(Arena *arena, Str section);

const CallName *calls_named(const CallTable *table, Str last_word);

#endif
