/* The "commands" of stores.json: what programs do with their operands.
 *
 *     "cp|gcp": {"does": "copy", "recursive": "-r -R -a", "into": "-t --target-directory"},
 *     "docker|podman [container] cp": {"does": "copy", "traits": "recursive hosts"}
 *
 * A key is a program and its subcommands. A | parts the spellings of one word, and a word in
 * brackets may be left out. Where two entries fit a command, the later one wins.
 *
 * An entry holds "does" (an Action), and may hold "traits" (Traits, with spaces between),
 * "skip" (how many leading operands are not files, or not yet the command), "language" (of an
 * interpreter) and lists of options by their Role. Each is spelled as its constant is, in lower
 * case. An option that is not listed takes no value. One that ends in *, as -i* does, has its
 * value attached or none; one with no dash, as dd's `if`, is written name=value. */
#ifndef TAMA_MODEL_COMMANDS_H
#define TAMA_MODEL_COMMANDS_H

#include "scanner/model/catalog.h"
#include "scanner/model/source.h"

typedef enum {
    ACTION_IGNORE,    /* its words are data, and what it prints holds no store */
    ACTION_COPY,      /* SOURCE... TARGET */
    ACTION_MOVE,      /* the same */
    ACTION_LINK,      /* the same */
    ACTION_ARCHIVE,   /* packs its operands into its output, or into a skipped first operand */
    ACTION_SEND,      /* sends its operands and its input away */
    ACTION_COMPRESS,  /* replaces its operands, unless told to keep or to print them */
    ACTION_FILTER,    /* prints its operands or its input, in some form */
    ACTION_CUT,       /* a filter that picks columns */
    ACTION_TR,        /* a filter that changes bytes */
    ACTION_GREP,      /* a filter whose first operand chooses lines, */
    ACTION_SED,       /* is a sed script, */
    ACTION_AWK,       /* an awk program, */
    ACTION_JQ,        /* or a jq filter */
    ACTION_TEE,       /* writes its input to its operands, and prints it */
    ACTION_WRAP,      /* runs its operands as a command */
    ACTION_INTERPRET, /* runs its first operand, or its input, as a program in "language" */
    ACTION_DATABASE,  /* DATABASE SQL... */
    ACTION_KEYCHAIN,  /* prints the keychain item that its data names */
    ACTION_FIND,
    ACTION_XARGS,
    ACTION_LIST,     /* [PATTERN] FOLDER...: prints the names below them, as fd does */
    ACTION_STAGE,    /* puts its operands into a commit, less what .gitignore leaves out */
    ACTION_SESSION,  /* runs the put and get commands of its input, as sftp does */
    ACTION_TEMPLATE, /* prints its input with exported variables put in */
    ACTION_ROBOCOPY, /* from here on, the programs of Windows, which read their own words */
    ACTION_XCOPY,
    ACTION_CMD,
    ACTION_POWERSHELL,
    ACTION_COUNT,
} Action;

typedef enum {
    TRAIT_RECURSIVE = 1 << 0, /* it takes folders whole without being asked */
    TRAIT_HOSTS = 1 << 1,     /* an operand may be HOST:PATH */
    TRAIT_REMOTE = 1 << 2,    /* it runs its command on another machine, or in a container */
    TRAIT_JOINED = 1 << 3,    /* it joins its command's words for a shell to read */
    TRAIT_EXACT = 1 << 4,     /* a filter that prints its input as it is */
    TRAIT_LISTED = 1 << 5,    /* with no operands, its input names the files */
    TRAIT_OPTIONS = 1 << 6,   /* its operands are not files: only options name any */
    TRAIT_TAR = 1 << 7,       /* its first word is options even with no dash */
    TRAIT_WHOLE = 1 << 8,     /* a pattern matches a whole name, and not any run of its parts */
    TRAIT_LAST = 1 << 9,      /* the last pattern that matches decides, and not the first */
    TRAIT_PAIR = 1 << 10,     /* a filter whose second operand is its output */
    TRAIT_LINES = 1 << 11,    /* a filter that only picks or orders lines */
    TRAIT_COUNTS = 1 << 12,   /* it prints a number or a date, which is never a path */
    TRAIT_SAVED = 1 << 13,    /* what it prints is a record that was saved with it */
    TRAIT_FOLLOWS = 1 << 14,  /* it takes what links lead to, unless told not to */
    TRAIT_UNPACKS = 1 << 15,  /* it only extracts, and its first operand is the archive */
} Trait;

typedef enum {
    ROLE_NONE,
    ROLE_RECURSIVE, /* takes folders whole */
    ROLE_FLAT,      /* does not, whatever its traits */
    ROLE_LINK,      /* links instead */
    ROLE_NOTHING,   /* only lists, counts, checks or rehearses */
    ROLE_CREATE,    /* packs; where an entry has these, it does not without one */
    ROLE_EXTRACT,   /* unpacks its input into files */
    ROLE_KEEP,      /* keeps the original; where an entry has none of these, it always does */
    ROLE_PRINT,     /* prints its result */
    ROLE_APPEND,
    ROLE_FOLLOW, /* takes what links lead to; with TRAIT_FOLLOWS, does not */
    ROLE_INLINE, /* the first operand is the program itself */

    /* These take a value. */
    ROLE_VALUES,   /* which does not matter */
    ROLE_INTO,     /* the target */
    ROLE_INPUT,    /* a file that is read, perhaps as KEY=FILE */
    ROLE_OUTPUT,   /* the file that is written */
    ROLE_IN_PLACE, /* operands are rewritten; the value is their backup's suffix */
    ROLE_DATA,     /* a text, or @FILE */
    ROLE_LIMIT,    /* how many bytes are printed */
    ROLE_LIST,     /* a file that names the files */
    ROLE_EXCLUDE,  /* a pattern */
    ROLE_EXCLUDES, /* patterns, up to the next option */
    ROLE_INCLUDE,  /* a pattern that is an exception to them */
    ROLE_ONLY,     /* patterns, up to the next option, outside which nothing is taken */
    ROLE_RULE,     /* rsync's "- pattern" or "+ pattern" */
    ROLE_EXCLUDE_FROM,
    ROLE_FOLDER,   /* where it works */
    ROLE_SCRIPT,   /* a wrapper's shell text; a filter's pattern or program */
    ROLE_PROGRAM,  /* the first word of the command */
    ROLE_VARIABLE, /* NAME=VALUE for the command */
    ROLE_MOUNT,    /* PATH:PLACE, where the command sees the path */
    ROLE_COUNT,
} Role;

typedef struct {
    Str name; /* the key */
    Action action;
    unsigned traits;
    size_t skip;
    Language language;
    const Json *entry;
} Command;

/* Adds the section, which may be absent and must outlive the table, to *table, which starts as
 * NULL. An error names the entry. */
bool commands_add(Arena *arena, CommandTable **table, const Json *section, Error *error);

typedef struct {
    Str name, text; /* an entry's key, and its JSON */
} CommandText;

/* A table whose entries are read as they are asked for. It serves one thread until all are read. */
CommandTable *commands_deferred(Arena *arena, const CommandText *entries, size_t count);
void commands_read_all(CommandTable *table);

/* The entry for a command's words, the first of which is the program's name without its folder.
 * NULL if none fits. *used is how many words its name and subcommands span. */
const Command *commands_find(const CommandTable *table, StrList words, size_t *used);

/* What an option is for. If its value is attached, *name_length is where that starts, and
 * otherwise it is NOT_FOUND. */
Role command_role(const Command *command, Str option, size_t *name_length);
bool command_has_role(const Command *command, Role role);

#endif
