/* One entry of what the built-in judge knows. tama-programs(5) describes the format. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_ENTRY_H
#define TAMA_HOOKS_JUDGE_BUILTIN_ENTRY_H

#include "scanner/base/json.h"

/* What it does with its operands and its folder. */
enum {
    FILES_READS = 1 << 0,     /* it changes neither */
    FILES_CHANGES = 1 << 1,   /* each operand */
    FILES_FORMATS = 1 << 2,   /* the same, or with no operand its folder */
    FILES_CREATES = 1 << 3,   /* each operand that does not exist */
    FILES_DELETES = 1 << 4,   /* each operand */
    FILES_COPIES = 1 << 5,    /* it changes the last operand */
    FILES_MOVES = 1 << 6,     /* the same, and it removes the others */
    FILES_WORKS = 1 << 7,     /* it changes its folder */
    FILES_BUILDS = 1 << 8,    /* it runs the code of its folder and of its operands */
    FILES_LOADS = 1 << 9,     /* of its operands only */
    FILES_PATCHES = 1 << 10,  /* it changes the files that a patch names */
    FILES_SCRIPT = 1 << 11,   /* it runs its first operand, or its input, as a program */
    FILES_RUNS = 1 << 12,     /* its operands are a command */
    FILES_WRAPS = 1 << 13,    /* it runs commands that the engine follows */
    FILES_REMOTE = 1 << 14,   /* it runs them on another machine, or in a container */
    FILES_UNKNOWN = 1 << 15,  /* it may do anything with them */
    FILES_EDITS = 1 << 16,    /* it changes those operands that turn out to be paths */
    FILES_DOUBTFUL = 1 << 17, /* it probably leaves its operands and its folder as they are */
};

/* Whether it can raise a prompt. */
enum {
    PROMPT_QUIET = 1 << 0,
    PROMPT_KEYCHAIN = 1 << 1,
    PROMPT_SIGNS_IN = 1 << 2,
    PROMPT_TOKEN = 1 << 3,
    PROMPT_ACCOUNT = 1 << 4,
    PROMPT_SIGNS = 1 << 5,
    PROMPT_UNLOCKS = 1 << 6,
    PROMPT_BY_NAME = 1 << 7, /* quiet, unless its operands' words suggest otherwise */
    PROMPT_UNSURE = 1 << 8,  /* alone, it probably cannot; with another, it probably can */
};

/* Which paths its output can name. */
enum {
    PRINTS_ANYTHING = 1 << 0,
    PRINTS_WORD = 1 << 1,      /* a name with no folder in it */
    PRINTS_TEMPORARY = 1 << 2, /* a new file or folder */
    PRINTS_TOP = 1 << 3,       /* the top of the checkout that it runs in */
    PRINTS_TRACKED = 1 << 4,   /* files of that checkout */
    PRINTS_FOUND = 1 << 5,     /* what lies below its operands */
    PRINTS_INPUT = 1 << 6,     /* parts of its input */
    PRINTS_OPERAND = 1 << 7,   /* parts of its operands */
    PRINTS_INSTALLED = 1 << 8, /* where a dependency is */
};

enum {
    HABIT_DESCENDS = 1 << 0,     /* it changes what lies below a folder too */
    HABIT_SHALLOW = 1 << 1,      /* it finds only what is directly in a folder */
    HABIT_IGNORES = 1 << 2,      /* it leaves out hidden names and what git ignores */
    HABIT_SEES_ALL = 1 << 3,     /* cancels that */
    HABIT_EXPRESSION = 1 << 4,   /* its folders come first, and then find's expression */
    HABIT_LONG_OPTIONS = 1 << 5, /* -abc is one option, not three */
    HABIT_BARE_OPTIONS = 1 << 6, /* its first word is options even with no dash */
    HABIT_METHOD = 1 << 7,       /* a call whose first operand is its receiver */
    HABIT_CREDENTIAL = 1 << 8,   /* its words give it a credential */
    HABIT_FILES_ONLY = 1 << 9,   /* it finds no folders */
    HABIT_DROPS = 1 << 10,       /* it drops the lines of its input that hold its last word */
    HABIT_UNTRACKED = 1 << 11,   /* it leaves submodules alone */
};

/* What an option's value is. */
typedef enum {
    OPTION_SWITCH,  /* it takes none */
    OPTION_VALUE,   /* nothing that matters */
    OPTION_OUTPUT,  /* a path that is written */
    OPTION_INTO,    /* the same, in place of the last operand or of the folder */
    OPTION_FOLDER,  /* where it works */
    OPTION_HANDED,  /* a path with which it may do anything */
    OPTION_LOADS,   /* a file whose code it runs */
    OPTION_INPUT,   /* a patch */
    OPTION_CODE,    /* a program */
    OPTION_COMMAND, /* a command, of which all later words are part */
    OPTION_ONLY,    /* a pattern outside which it finds nothing */
    OPTION_EXCEPT,  /* a pattern that it leaves out */
    OPTION_USE_COUNT,
} OptionUse;

typedef struct {
    unsigned files, prompt, prints, habits;
    size_t skip;                   /* leading operands that are neither paths nor the command */
    size_t take;                   /* how many after those are; 0 for all */
    Str finds;                     /* patterns for the only names that it takes when it descends */
    Str enters;                    /* the folder in which its first operand names where it works */
    Str doubts;                    /* patterns for words, or code, that are not understood */
    Str options[OPTION_USE_COUNT]; /* names, with spaces between */
} Conduct;

/* Lays an entry, which has been checked, over what earlier ones said. */
void entry_apply(Arena *arena, const Json *entry, Conduct *conduct);

typedef struct {
    const char *member; /* of a document */
    const char *prefix; /* that keeps its names apart from those of the others */
} Section;

enum { SECTION_PROGRAMS, SECTION_CALLS, SECTION_IMPORTS, SECTION_COUNT };
extern const Section entry_sections[SECTION_COUNT];

/* One of the names that an entry's key starts with. A name with a wildcard is filed as "*". */
typedef struct {
    Str name, key;
    const Json *entry;
} Row;

typedef VEC(Row) RowList;

/* Checks a document, and adds its rows in order. An error names the file and the entry. */
bool entry_read_document(Arena *arena, const Json *document, const char *file, RowList *rows,
                         Error *error);

#endif
