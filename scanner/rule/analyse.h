/* The engine's front door, for one text at a time. See link/project.h for files read together. */
#ifndef TAMA_RULE_ANALYSE_H
#define TAMA_RULE_ANALYSE_H

#include "scanner/rule/finding.h"

/* A file alone, whose language its name or its shebang gives; any other has no findings.
 * Nothing of this machine is used, and nothing is prefiltered. */
Results analyse_file(Arena *arena, const Catalog *catalog, Str name, Str text);

/* A live command: a text in some language, or else an argv that is run without a shell. */
typedef struct {
    Language language;
    Str text;
    StrList argv;
} Program;

/* A file that a live command leaves, as far as the command says. */
typedef struct {
    Str path;
    Str text;      /* may hold holes */
    bool appended; /* the text follows what the file held before */
} LeftFile;

typedef struct {
    Results results;     /* of the command itself, and of the files that it writes and then runs */
    VEC(Effect) effects; /* in order; none has a filter */
    VEC(LeftFile) files; /* those it writes and does not run: for the caller to read as writes */
} Reading;

Reading analyse_program(Arena *arena, const Catalog *catalog, const Host *host,
                        const Program *program);

#endif
