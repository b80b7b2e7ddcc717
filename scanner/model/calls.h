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
    DOES_UNPACK,
    DOES_FILL,
    DOES_ASSIGN,
    DOES_KEEP,
    DOES_ENCODE,
    DOES_SERIALISE,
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
    DOES_CHILDREN,
    DOES_INVOKE,
    DOES_EVALUATE,
    DOES_KEYCHAIN_ITEM,

    /* Names that are looked up, and never called. */
    DOES_PROGRAM_LABEL,
    DOES_ARGUMENTS_LABEL,
    DOES_FOLDER_LABEL,
    DOES_INPUT_LABEL,
    DOES_OUTPUT_LABEL,
    DOES_ENVIRONMENT_LABEL,
    DOES_EXCLUDE_LABEL,
    DOES_INCLUDE_LABEL,
    DOES_HAND_OVER,
    DOES_WRITE_FLAG,
    DOES_TERMINAL,
    DOES_BUFFER_TYPE,

    /* The languages' own methods, which are tried after all the above. */
    DOES_SAME,
    DOES_OTHERWISE,
    DOES_UNRELATED,
    DOES_NOTHING,
    DOES_REPLACE,
    DOES_APPEND,
    DOES_STARTS,
    DOES_ENDS,
    DOES_MATCHES,
    DOES_MATCHES_GLOB,
    DOES_IS_FOLDER,
    DOES_GLUE,
    DOES_SPLIT,
    DOES_PERCENT_FORMAT,
    DOES_BRACE_FORMAT,
    DOES_PRINT,
    DOES_MAP,
    DOES_FLAT_MAP,
    DOES_THEN,
    DOES_FILTER,
    DOES_REJECT,
    DOES_FIND,
    DOES_FIRST,
    DOES_LAST,
    DOES_ITEM,
    DOES_ANY,
    DOES_ALL,
    DOES_CONTAINS,
    DOES_POSITION,
    DOES_PUSH,
    DOES_EXTEND,
    DOES_CHAIN,
    DOES_REMOVE,
    DOES_ZIP,
    DOES_FOLD,
    DOES_SLICE,
    DOES_COLLECT,
    DOES_ENTRIES,
    DOES_KEYS,
    DOES_VALUES,
    DOES_GET,
    DOES_DIG,
    DOES_PICK,
    DOES_SET,
    DOES_SET_DEFAULT,
    DOES_TAKE,
    DOES_UPDATE,
    DOES_MERGE,
    DOES_COUNT,
} Does;

static inline bool does_is_method(Does does)
{
    return does >= DOES_SAME;
}

/* How a call differs from others that do the same. */
typedef enum {
    CALL_ADDS = 1 << 0, /* write: after what the file holds. with-extension: after the old one */
    CALL_BARE = 1 << 1, /* an extension is spelled without its dot */
    CALL_RESTARTS = 1 << 2, /* join: an absolute part starts the path again */
    CALL_HIDDEN = 1 << 3,   /* glob: it sees names that start with a dot, unasked */
    CALL_ENTRIES = 1 << 4,  /* a listing: its callback is given a path and then an entry */
    CALL_IGNORES = 1 << 5,  /* copy-tree: its filter answers with the names to leave out */
    CALL_PATHS = 1 << 6,    /* stream: its source may be a path. append: it joins paths */
    CALL_BUFFERS = 1 << 7,  /* stream: its target may be a buffer of text */
    CALL_FORMATS = 1 << 8,  /* stream: the argument before the source is a format */
    CALL_LINE = 1 << 9, /* stream: it ends with a newline. run, start: the arguments are one text */
    CALL_RUNS = 1 << 10,  /* command: it may be run out of sight, so it is run where it is made */
    CALL_CAMEL = 1 << 11, /* option: --creds-file is read as credsFile */
    CALL_LAZY = 1 << 12,  /* otherwise: its argument is a function that gives the value */
    CALL_START = 1 << 13, /* matches: the pattern is held to the start of the text */
    CALL_WHOLE = 1 << 14, /* matches: and to its end */
    CALL_CAPTURES = 1 << 15, /* brace-format: {name} reads a variable */
    CALL_NEW =
        1 << 16, /* push: it gives a new list, and leaves the old. children: it gives a list */
    CALL_UNIT = 1 << 17,      /* map: an empty list is the unit value, of which there is one */
    CALL_KEYCHAIN = 1 << 18,  /* read, write: the path is the service of a keychain item */
    CALL_EACH = 1 << 19,      /* fill: the arguments after its target are targets too */
    CALL_GLOBAL = 1 << 20,    /* a function of this name in a module is some other function */
    CALL_WILDCARDS = 1 << 21, /* its source is paths with wildcards, as a cmdlet's is */
    CALL_FOLLOWS = 1 << 22,   /* copy-tree: it takes what links lead to, unless told otherwise */
    CALL_CHILD = 1 << 23,     /* run, start: it gives a process, whose input may be written later */
} CallTrait;

/* What a method's receiver must be. */
typedef enum {
    ON_ANYTHING,
    ON_TEXT,
    ON_ARCHIVE,
    ON_DATABASE,
    ON_COMMAND,
    ON_ENVIRONMENT,
    ON_COUNT
} Receiver;

/* Where a call takes one of its operands from. */
typedef struct {
    bool is_receiver;
    unsigned position; /* from 1; 0 for none */
    StrList labels;
} Operand;

typedef struct {
    Does does;
    Receiver on;
    unsigned traits;    /* of CallTrait */
    unsigned languages; /* a bit per Language */
    Operand from, to, with;
    Operand under; /* the folder that the call's relative paths start from */
    Operand when;  /* the rule is only for a call that is given this, and not as false */
    StrList is;    /* or, with any of these, given one of them as a text or a constant's name */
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

/* A section in a form that costs nothing to load. */
typedef struct {
    Str entries; /* as JSON, one a line */
    Str index;   /* sorted lines: a name's last word, and the offsets of the entries that have it */
} CallTexts;

CallTexts calls_as_texts(Arena *arena, const Json *section);

/* A table that parses only the entries which it is asked for. It is for one thread only, until
 * calls_read_all(). */
CallTable *calls_deferred(Arena *arena, CallTexts texts);
void calls_read_all(CallTable *table);

const CallName *calls_named(const CallTable *table, Str last_word);

#endif
