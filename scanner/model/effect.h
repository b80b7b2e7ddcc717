/* What a text would do. Evaluators emit effects; the copy rule and the gates read them. */
#ifndef TAMA_MODEL_EFFECT_H
#define TAMA_MODEL_EFFECT_H

#include "scanner/model/value.h"

typedef enum {
    EFFECT_COPY,    /* `source` is copied to `target`, which is NULL for an archive or an upload */
    EFFECT_WRITE,   /* the text `source` is written to `target`, or sent away if that is NULL */
    EFFECT_LINK,    /* `target` becomes another name for `source` */
    EFFECT_MOVE,    /* `source` is renamed to `target` */
    EFFECT_REACH,   /* a command is given the word `source`, which may be the path `target` */
    EFFECT_COMMAND, /* a program runs: `argv`, in the folder `target`, reading `source` */
    EFFECT_CALL, /* code calls `verb` with `argv`, in the folder `target`, on the text `source` */
} EffectKind;

typedef enum {
    REACH_OPERAND, /* a word of a command, options included */
    REACH_INPUT,   /* a file that a redirection reads */
    REACH_FOLDER,  /* where cd moves to, or where a command runs */
} ReachKind;

typedef enum {
    TIE_SYMBOLIC,
    TIE_HARD,
    TIE_MOUNT,           /* into a container that runs */
    TIE_READ_ONLY_MOUNT, /* the same */
    TIE_BUILD_MOUNT,     /* for one step of an image's build */
} Tie;

/* What a recursive copy's source is, where that says whether it holds a sign-in. */
typedef enum {
    FROM_FOLDER,
    FROM_ARCHIVE,       /* it is unpacked into the target */
    FROM_BUILD_CONTEXT, /* an image's, and not a folder that the project is known to have */
} TakenFrom;

/* Which files below a folder a recursive copy takes. */
typedef struct Filter Filter;
struct Filter {
    /* `path` is a file below `root`, one of the copy's sources. When in doubt, keep it. */
    bool (*keeps)(const Filter *filter, Str root, Str path);
};

/* The name of the hole that stands for a live command's output starts so. */
#define OUTPUT_HOLE "output_"

/* A change to an exported variable. Commands share the list, so each costs the same. */
typedef struct Export Export;
struct Export {
    Str name;
    const Value *value; /* NULL if it was unset */
    const Export *earlier;
};

/* Paths are already joined to the working folder (world_path). */
typedef struct {
    EffectKind kind;
    Place place; /* the statement */
    Str verb;    /* what does it, as written: cp, fs::copy, > */
    const Value *source, *target;

    bool recursive;       /* COPY: folders are copied with what they hold */
    const Filter *filter; /* COPY: NULL keeps everything; valid only while the effect is emitted */
    TakenFrom taken_from; /* COPY */
    Tie tie;              /* LINK: how the two names are tied */
    bool append;          /* WRITE */
    bool redirection;     /* WRITE: the shell itself opens the file, as for > and >> */
    bool remote;          /* the paths are another machine's, or a container's */

    ReachKind reach; /* REACH */
    Str written;     /* REACH, and WRITE by redirection: the word before expansion */
    bool unmatched;  /* the same two: the word holds a wildcard that matched no name */
    ValueList argv;  /* COMMAND and CALL */

    unsigned depth;        /* how many commands in progress led to this, as wrappers do */
    bool is_function;      /* COMMAND: the shell's own function, whose body follows */
    const Export *exports; /* COMMAND: the latest change to its environment, or NULL */
    const Value *output;   /* COMMAND: the hole for what it is not known to print, or NULL */
} Effect;

#endif
