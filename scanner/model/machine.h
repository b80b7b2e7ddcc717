/* One evaluation: its budget, its calls in progress, and the doors to the rest of the engine.
 *
 * An evaluator knows one language. When it meets a text in another, it hands it to
 * machine_run(); when it learns what the text would do, it tells machine_emit(). Who listens,
 * and which evaluator runs what, is decided above, in rule/. */
#ifndef TAMA_MODEL_MACHINE_H
#define TAMA_MODEL_MACHINE_H

#include "scanner/model/catalog.h"
#include "scanner/model/effect.h"

typedef struct World World;
typedef struct Absence Absence;

/* The machine that a live command would run on. A file is evaluated without one. */
typedef struct {
    Str cwd, home;       /* absolute */
    StrList environment; /* NAME=VALUE; the last of a name wins */
} Host;

/* A call in progress. */
struct Frame {
    Place site; /* the calling statement */
    Str name;   /* of the function, if it has one */
    const Frame *caller;
    unsigned depth;
};

/* The outermost call, if it is of a function being read for its own sake; NULL for code that the
 * top of the file runs. */
static inline const Frame *frame_entry(const Frame *frame)
{
    while (frame && frame->site.source)
        frame = frame->caller;
    return frame;
}

/* A request to run a text or a program. Absent values are NULL. */
typedef struct {
    Language language;
    Place place;        /* the statement that runs it, or the part of a carrier that holds it */
    Str verb;           /* what runs it, as written */
    const Value *text;  /* the program; for LANGUAGE_SHELL, NULL means that `argv` is a command */
    ValueList argv;     /* with a text, $0 and the arguments; for SQL, the database's path */
    const Value *input; /* its standard input */
    const Value *cwd;   /* NULL: wherever the evaluation started */
    const Value *environment; /* a record of the variables that are set for it */
    bool remote;              /* it runs on another machine, or in a container */
} Run;

/* Evaluates one source. `run` says how it was started, and is zeroed for a file read for its
 * own sake, in which case what the file defines and never calls is evaluated too. `source` is
 * NULL only for a command given as argv. Returns what it prints. */
typedef const Value *Evaluator(Machine *machine, const Source *source, const Run *run);

typedef struct {
    size_t statements; /* parsed */
    size_t recovered;  /* of those, how many were skipped as syntax errors */
} ParseCount;

struct Machine {
    Arena *arena;
    const Catalog *catalog;
    const Host *host; /* NULL for a file */
    Str subject;      /* the text of that file */
    World *world;     /* see world.h */

    bool watched; /* someone reads REACH, COMMAND and CALL effects, which are else not due */
    size_t steps_left, steps_spent;
    bool out_of_steps; /* evaluation stopped early */
    bool too_deep;     /* a parser or machine_run() met its nesting limit */
    const Frame *frame;
    const Absence *absent; /* the bytes that hold no token on this path; see world_strip() */
    unsigned run_depth;
    size_t store_effects;   /* how often a store has been copied, written, linked or moved */
    size_t blind_fills;     /* how often a text of unknown lineage has been put into a store */
    bool defers_guesses;    /* about those: the function will run again, with other files in view */
    unsigned command_depth; /* counted only while `watched` */
    ParseCount parsed[LANGUAGE_COUNT];

    Map growing;         /* for choice.c: the texts that can be appended to in place */
    size_t bytes_joined; /* and the memory that they take */
    Map script_stores;   /* for relevance.c: a text with spaces -> the set of its stores */
    uint32_t searches;   /* for relevance.c: how many have been started */
    ValueList to_search; /* and the queue of the latest */

    Evaluator *evaluate; /* for any language */
    void (*listen)(Machine *machine, const Effect *effect);
    /* The file of the same project that `path`, which may hold holes, names; or NULL. */
    const Source *(*find_file)(Machine *machine, const Source *from, Str path);
    void *owner;           /* of those three */
    struct Linker *linker; /* source/linker.h; NULL for a text read alone */
};

/* Takes steps from the budget. Once it says false, an evaluator unwinds and does no more. */
static inline bool machine_spend(Machine *machine, size_t steps)
{
    if (machine->steps_left < steps) {
        machine->steps_left = 0;
        machine->out_of_steps = true;
        return false;
    }
    machine->steps_left -= steps;
    machine->steps_spent += steps;
    return true;
}

/* Text that the source spells out in the statement at `place`. Traces begin here. */
const Value *machine_literal(Machine *machine, Str text, Place place);

/* The value of a variable that the text did not set, as read at `place`: the host's, or a hole. */
const Value *machine_variable(Machine *machine, Str name, Place place);
const Value *machine_home(Machine *machine);

/* What to keep when the statement at `place` gives `value` a name. */
const Value *machine_bind(Machine *machine, Str name, const Value *value, Place place);

/* Starts a call, unless LIMIT_CALL_DEPTH are in progress. Pair a true with machine_leave(). */
bool machine_enter(Machine *machine, Place site, Str name);
void machine_leave(Machine *machine);

/* An argument, as the call just entered receives it. This is what places a finding at the call. */
const Value *machine_pass(Machine *machine, const Value *argument);

/* Records the effect in the world, and tells the listener. */
void machine_emit(Machine *machine, const Effect *effect);

/* Runs each alternative of the text, or the command. Returns what it prints. */
const Value *machine_run(Machine *machine, const Run *run);

#endif
