/* The paths of the command line, grouped by the project that they are in.
 *
 * A project's root is the repository that holds the path, or else the nearest folder with a
 * .tama.json. Paths that have neither share one root: the folder that holds them all. */
#ifndef TAMA_CLI_TARGET_H
#define TAMA_CLI_TARGET_H

#include "scanner/cli/request.h"

typedef enum { OPERAND_FOLDER, OPERAND_FILE, OPERAND_STDIN, OPERAND_ABSENT } OperandKind;

typedef struct {
    OperandKind kind; /* absent only where git is read, since its past may hold the path */
    Str typed;        /* clean */
    Str path;         /* from the root */
} Operand;

typedef enum { ROOT_FOLDER, ROOT_SETTINGS, ROOT_REPOSITORY } RootKind;

typedef struct {
    Str root; /* absolute, with links resolved */
    RootKind kind;
    bool current; /* it is the repository of the working folder */
    Str working_folder;
    Str project; /* what tells it from the others in one report; empty if it needs nothing */
    VEC(Operand) operands;
    Map by_path; /* from an operand's path to it */
} Target;

typedef VEC(Target *) Targets;

/* A path that cannot be scanned gets a NOTICE_ERROR in `failures`. A range of --history that
 * turns out to be a path moves to the request's paths. */
Targets targets_find(Arena *arena, Request *request, Results *failures);

/* A path from the root, spelled as the user would: below the operand that holds it. */
Str target_spell(Arena *arena, const Target *target, Str path);

/* The same as CI wants it, never absolute: from the top of a repository, and outside one from the
 * working folder if it lies there. Among several projects, it starts with the project. */
Str target_spell_for_ci(Arena *arena, const Target *target, Str path);

#endif
