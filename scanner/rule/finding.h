/* What an analysis hands back. All of it lives in the arena that the caller gave. */
#ifndef TAMA_RULE_FINDING_H
#define TAMA_RULE_FINDING_H

#include "scanner/model/machine.h"

/* Texts here are the source's own bytes: whoever shows them masks and escapes them. */
typedef struct {
    Str file;
    unsigned line;
    Str text; /* that line, trimmed */
} TraceStep;

/* All but the first are warnings. */
typedef enum {
    FINDING_COPY,
    WARNING_LOST,
    WARNING_UNREAD,
    WARNING_UNSAFE_LINK,
    WARNING_READ_ONLY_MOUNT,
    WARNING_SECRET_INTO_STORE,
} FindingKind;

/* As reports spell it: "copy", "lost", "unsafe-link". */
const char *finding_kind_name(FindingKind kind);

typedef enum {
    DESTINATION_UNKNOWN,
    DESTINATION_LOCAL,
    DESTINATION_CONTAINER,
    DESTINATION_REMOTE,
    DESTINATION_SECRET,
    DESTINATION_ARCHIVE,
    DESTINATION_STORE, /* a store is filled from something that is no store */
} Destination;

/* What a copy is for, as far as its names say. */
typedef enum { MOTIVE_SHARING, MOTIVE_BACKUP, MOTIVE_ACCOUNTS } Motive;

/* See circumstances.h. */
typedef struct {
    Destination destination;
    Motive motive;
    size_t path;          /* which of the store's paths it is, as far as that is known */
    Language language;    /* of the copy itself, which may be a command in a string */
    bool of_folder;       /* it takes a whole folder, and the store with it */
    bool in_container;    /* it is made for a container, or in one */
    bool is_the_file;     /* no code copies it: the scanned file is itself a sign-in */
    const char *obstacle; /* why a link could not take the copy's place; NULL if none is known */
} Circumstances;

/* One statement that copies one store, or that earns a warning about it. */
typedef struct {
    FindingKind kind;
    Str message;                                 /* a warning's; for a copy, a remark if any */
    Str file;                                    /* empty for a live command itself */
    unsigned line, column, end_line, end_column; /* from 1, in characters; the end is exclusive */
    Str copy;                                    /* as written: cp, fs::copy */
    const Store *store;
    bool in_keychain; /* it is the store's keychain item, and not its file */
    Str statement;
    VEC(TraceStep) trace; /* from the store's name to the copy itself */
    Str allowed;          /* the reason that a tama:allow on or above it gives; empty if none */
    Circumstances how;
    Str commit;   /* in a history: the commit that brought it */
    int64_t date; /* of that commit, in seconds since 1970 */
    bool at_tip;  /* the history's last commit still has it */
} Finding;

typedef VEC(Finding) FindingList;

typedef enum {
    NOTICE_ERROR,    /* the file could not be read in full, so it is not known to be clean */
    NOTICE_SKIPPED,  /* it is of a kind that is not read, such as UTF-16 */
    NOTICE_FALLBACK, /* it spent its budget, and was read by the statement rule alone */
} NoticeKind;

typedef struct {
    NoticeKind kind;
    Str file;
    Str message; /* the cause, without the file's name */
} Notice;

typedef struct {
    FindingList findings; /* the copies */
    FindingList warnings;
    VEC(Notice) notices;
    VEC(TraceStep) markers; /* each tama:allow of the files that were read, with its reason */
    size_t files_parsed;
    ParseCount parsed[LANGUAGE_COUNT];
} Results;

/* The findings or the warnings, whichever holds this kind. */
static inline FindingList *results_list(Results *results, FindingKind kind)
{
    return kind == FINDING_COPY ? &results->findings : &results->warnings;
}

/* Copies all of `from` into `results`, so that the arena of `from` can go. */
void results_add(Arena *arena, Results *results, const Results *from);
void results_add_notice(Arena *arena, Results *results, NoticeKind kind, Str file, Str message);

/* For qsort: by file, line, column, store, kind and commit. */
int finding_compare(const void *left, const void *right);

/* Orders findings and warnings as above, and notices by file; drops repeats. */
void results_sort(Results *results);

#endif
