/* Every cap on input and work. One that stops a scan or loses a store is reported by name, but for
 * those under CAVEATS in tama-scan(1). */
#ifndef TAMA_BASE_LIMITS_H
#define TAMA_BASE_LIMITS_H

#include <stddef.h>
#include <stdint.h>

#define MIB ((size_t)1 << 20)

#define LIMIT_PAYLOAD (64 * MIB)     /* one tool call's JSON */
#define LIMIT_COMMAND (4 * MIB)      /* one shell command */
#define LIMIT_FILE (32 * MIB)        /* a file that needs parsing */
#define LIMIT_SETTINGS (32 * MIB)    /* a configuration, baseline, cache or store file */
#define LIMIT_GIT_INDEX (1024 * MIB) /* a larger one is left to the git program */
#define LIMIT_NESTING 200            /* brackets, blocks and substitutions */
#define LIMIT_ARCHIVE_DEPTH 3
#define LIMIT_ARCHIVE_BYTES ((uint64_t)4 << 30) /* unpacked, nested archives included */
#define LIMIT_BUNDLE (64 * MIB) /* past this much source, an archive is analysed in parts */
#define LIMIT_HOOK_SECONDS 20   /* shorter than any harness's own timeout */

/* How much of a file is read to see whether it is a sign-in: of JSON or a database, and of any
 * other. A harness's own database is read whole. */
#define LIMIT_SIGN_IN MIB
#define LIMIT_SIGN_IN_START ((size_t)16 << 10)

/* Rebuilding what one tool call leaves takes work that grows with its edits times their files. */
#define LIMIT_REBUILT (256 * MIB)               /* each file's size, once for each edit of it */
#define LIMIT_LINES_COMPARED ((size_t)50000000) /* to place the chunks of one file */
#define LIMIT_PATHS_EDITED ((size_t)20000)      /* below the folders of a structural edit */

/* Names on disk that are looked at, to see whether a recursive change meets external source. */
#define LIMIT_NAMES_SEARCHED ((size_t)200000)

/* Evaluation counts steps, not seconds, so that a verdict never depends on load. */
#define LIMIT_STEPS_BASE ((size_t)1000000)
#define LIMIT_STEPS_PER_BYTE ((size_t)16)
#define LIMIT_STEPS_PER_FILE ((size_t)16000000)
#define LIMIT_MEMORY_BASE (128 * MIB) /* for one file; then its steps count as spent */
#define LIMIT_MEMORY_PER_BYTE ((size_t)128)
#define LIMIT_STEPS_PER_ENTRY ((size_t)40000) /* then its calls make do with summaries */
#define LIMIT_IMPORTED_FILE (2 * MIB) /* a larger one is a bundle: only its leads are used */
#define LIMIT_CALL_DEPTH 48           /* calls followed inside one another */
#define LIMIT_RUN_DEPTH 12            /* texts run by texts: bash -c inside execSync inside ... */
#define LIMIT_ALTERNATIVES 24         /* of one value; the least relevant give way */
#define LIMIT_STORE_ALTERNATIVES 96   /* of one value, where each names a different store */
#define LIMIT_BYTES_PER_STEP 128      /* of a text that is joined or searched */
#define LIMIT_BYTES_JOINED (8 * MIB)  /* in one evaluation; then long texts lose their middle */
#define LIMIT_SHORT_TEXT 2048         /* a longer text is prose or a script */
#define LIMIT_PATH 4096               /* a longer text is no path */
#define LIMIT_BUILT_TEXT ((size_t)256 << 10) /* a text grown by joining; the rest is a hole */
#define LIMIT_FLOOR_PATH 256                 /* of a path that the statement rule pieces together */
#define LIMIT_TRACE_STEPS 16
#define LIMIT_FIX_STEPS ((size_t)50000000) /* to check what one file does with its copies */
#define LIMIT_TRACE_VISITS 256 /* steps of a trace that are walked to place and show a finding */

/* Library calls and guesses in source. */
#define LIMIT_LINEAGE_STEPS 32 /* calls and fields followed back from an unknown */
#define LIMIT_PLAIN_WORDS 4096 /* of a command; after them, only those about a store */
#define LIMIT_MERGED_FIELDS 4  /* a larger record is merged only if it holds a store */
#define LIMIT_SCRIPTS 2        /* alternatives of a text that are run; then only for a new store */
#define LIMIT_WALK_DEPTH 8     /* of folders; deeper than any store lies below the home */
#define LIMIT_ANCESTORS 8      /* of a path, likewise */
#define LIMIT_TOKEN_HINT 24    /* bytes from either end of a token that are no copy of it */
#define LIMIT_DEFAULTS_TRIED 16384 /* pairs of a decorator's option and a parameter */

/* Names across files. Past the first two, what leads to a store is reported as lost. */
#define LIMIT_LINK_ROUNDS 24        /* files that a store's name passes through */
#define LIMIT_MODULES 512           /* other files in one evaluation */
#define LIMIT_MEMBER_CHAIN 8        /* parts of a foreign name: a.b.c has three */
#define LIMIT_NAMESAKES 4           /* definitions that are tried for a name which is no lead */
#define LIMIT_NEIGHBOURS 2000       /* files that a changed one sees without importing them */
#define LIMIT_KEPT_TREES (32 * MIB) /* parsed files that are kept for later use */

/* How source code is followed. What is plain, having nothing to do with a store, is cut sooner. */
#define LIMIT_EVALUATION_DEPTH 1500       /* of expressions and calls together */
#define LIMIT_SUMMARY_DEPTH 600           /* past it, a summary is put off */
#define LIMIT_RECURSION 6                 /* calls of one function, each with another store */
#define LIMIT_PLAIN_STEPS ((size_t)10000) /* of an entry, after which only stores are followed */
#define LIMIT_PLAIN_CALL_DEPTH 12         /* calls that are handed no store */
#define LIMIT_WORD_CALL_DEPTH 3           /* calls that are handed only a harness's name */
#define LIMIT_SMALL_FUNCTION 80           /* steps; a call of such a function is always followed */
#define LIMIT_SHARES 12                   /* one entry takes at most this part of the steps left, */
#define LIMIT_RESERVE_PER_BYTE 6 /* not counting those kept back to read the rest of the file */
#define LIMIT_BODY_ROUNDS 5      /* over a file's functions; the last skips none */
#define LIMIT_PASSED_DEPTH 4     /* of the parts of an argument whose traces note the call */
#define LIMIT_PLAIN_PASSES 48    /* of a loop; the other plain items go through together */
#define LIMIT_UNROLLED_LOOPS 3   /* inside one another; in deeper ones all plain items do */
#define LIMIT_PLAIN_ITEMS 64     /* of a list that is extended */
#define LIMIT_PLAIN_TEXTS 3      /* alternatives of a text that is joined to another */
#define LIMIT_PLAIN_RECEIVERS 2  /* alternatives that a method is called on */
#define LIMIT_LISTS 6 /* alternatives of a list after a branch, unless each has its own store */
#define LIMIT_INLINE_LAMBDA 200 /* bytes of a statement that takes the findings of its lambdas */
#define LIMIT_LINK_HOPS 8       /* links that the text itself made, followed from one path */
#define LIMIT_GLOB_DEPTH 6      /* folders below which a pattern lists names */
#define LIMIT_ROW 8             /* cells of a table's row or a tagged record */

/* Shell and its carriers. A plain value is one that names no store; past its cap it is unknown. */
#define LIMIT_SHELL_NESTING (2 * LIMIT_NESTING) /* blocks and calls together */
#define LIMIT_SHELL_UNHURRIED_FILE 100000 /* steps; then repeated calls are skipped (effort.h) */
#define LIMIT_SHELL_UNHURRIED_CALLS 2000  /* the same, for the calls of one function */
#define LIMIT_SHELL_HELPER 32768         /* bytes of a script that is run only for what it prints */
#define LIMIT_SHELL_RECURSION 2          /* calls of one function in progress */
#define LIMIT_SHELL_STORE_RECURSION 8    /* the same, each with a new part of a store's path */
#define LIMIT_SHELL_THOROUGH_LOOPS 2     /* loops inside this many others get one pass, not two */
#define LIMIT_SHELL_RANGE 32             /* numbers of a {1..N} */
#define LIMIT_SHELL_PLAIN_ALTERNATIVES 6 /* of one variable or word */
#define LIMIT_SHELL_CHOICES_JOINED 6     /* in one word; later ones give only their foremost text */
#define LIMIT_SHELL_PLAIN_ELEMENTS 256   /* of an array that grows */
#define LIMIT_SHELL_PLAIN_EXPORTS 64     /* the latest, which a program inherits */
#define LIMIT_SHELL_DOUBTED 1024         /* variables that unread code may have switched */
#define LIMIT_SHELL_EDITED 512           /* bytes that a pattern trims, replaces or excludes */
#define LIMIT_SHELL_FILTERED 128         /* bytes of a plain text that sed and its kin change */
#define LIMIT_SHELL_NAMING_WORDS 12      /* at a command's start, where its subcommands may lie */
#define LIMIT_SHELL_VERB_WORDS 4         /* of an unknown command, that may say that it copies */
#define LIMIT_SHELL_OPTION_LETTERS 16    /* in one -abc */
#define LIMIT_LINK_SEARCH 4096 /* names on disk that are searched for links, below a live cp -L */
#define LIMIT_TEMPLATE_EXPRESSION 256 /* bytes between {{ and }} */

/* A worker's stack: enough for the deepest nesting above, under the sanitizers too. */
#define THREAD_STACK_BYTES (16 * MIB)

#endif
