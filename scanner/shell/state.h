/* A shell under evaluation: its variables, its streams, and the forks that it cannot decide.
 *
 * Every change to a variable goes into a journal. A subshell undoes its changes when it ends.
 * Each arm of a fork does the same, and the join then gives every variable that some arm changed
 * all the values that the arms left. So a branch costs what it changes, not what exists. */
#ifndef TAMA_SHELL_STATE_H
#define TAMA_SHELL_STATE_H

#include "scanner/model/world.h"
#include "scanner/shell/syntax.h"

typedef enum {
    STATUS_TRUE,
    STATUS_FALSE,
    STATUS_UNKNOWN,
    STATUS_LIKELY, /* unknown too, but of a command that is run for its work and not as a test */
} Status;

typedef enum { FLOW_ON, FLOW_CONTINUE, FLOW_BREAK, FLOW_RETURN } Flow;

typedef struct Variable Variable;
struct Variable {
    Str name;
    const Value *value; /* a text, a choice, an array (list) or a table (record); NULL if not set */
    bool exported;
    Variable *refers_to; /* declare -n */

    /* For effort.h. */
    uint64_t print;
    bool has_changed;
    size_t noted;
};

typedef struct {
    Variable *variable;
    const Value *value;
} Binding;

typedef VEC(Binding) BindingList;

/* A text being put together, last piece first. */
typedef struct Piece Piece;
struct Piece {
    const Value *value;
    const Piece *earlier;
};

typedef struct {
    const Value *value; /* what is left of it; NULL if that is the terminal's or nobody's */
} Input;

/* A function call or a loop's pass: where the arms that leave it early meet the rest again. */
typedef struct Region Region;
struct Region {
    size_t mark;
    Region *outer; /* of a pass: the pass of the loop around its own, if there is one */
    bool left_early;
    BindingList left_with;
    VEC(const Piece *) outputs;
    BindingList locals; /* of a call, with the values that they hide */
    bool is_pass;
};

typedef struct {
    const Source *source;
    const Node *node;
    unsigned active; /* calls in progress */
    bool called;
    size_t steps_spent;
    Map fruitless; /* the set of calls that gave nothing telling; see effort.h */
    Map assigned;  /* the set of names that its calls have changed */
} Function;

/* A text that runs later if at all: a trap, an alias. */
typedef struct {
    const Value *text;
    Place place;
} Deferred;

/* Those from FIRST_NAMED_DESCRIPTOR on are given out in turn, for {name}>file. */
enum { FIRST_NAMED_DESCRIPTOR = 10, DESCRIPTORS = 14 };

typedef struct {
    Machine *machine;
    Arena *arena;
    const Source *source;
    Place place; /* the statement */
    bool zsh, remote, dotglob, exports_all;
    unsigned depth, loops, forks;

    Map variables; /* of Variable */
    VEC(Variable *) exported;
    const Export *exports;               /* kept only for a live command */
    Variable *cwd, *folders, *arguments; /* cwd's value is NULL where evaluation started */
    BindingList journal;                 /* each with its value before the change */
    uint64_t telling;                    /* the sum of the variables' prints */
    VEC(Variable *) changed;             /* those whose print is out of date */
    size_t calls_noted;
    Map listened_to; /* the set of the project's scripts that it has run for their output */
    Map sourced;     /* the set of the project's files that it has read in */

    Map functions;           /* of Function */
    VEC(Function *) defined; /* of this file and the texts that it evaluates, run or not */
    Map by_node;             /* those same functions */
    VEC(Deferred) deferred;
    Region *call, *pass;
    Flow flow;
    Region *leaving; /* the pass that a `break` or `continue` in progress ends */
    bool exited;     /* ends the arm for the join's purposes, but hides nothing after it */

    Input *input;
    size_t lines_read; /* by `read`, from any input */
    const Piece *output;
    unsigned captures; /* pipes, substitutions and redirections that take the output */
    unsigned shown;    /* those of them that are pipes through filters alone */
    bool output_wanted;
    const Value *unknown_output; /* of the live command in progress; see Effect.output */
    struct {
        Input *input;
        const Value *file;
    } descriptors[DESCRIPTORS];
    unsigned named_descriptors;
    Map streams;      /* path of a <(...) -> what it gives; of a >(...) -> its Node, as a native */
    Map growing;      /* the address of an array's elements -> ValueList: how much is in use */
    Map made_folders; /* a set of paths */
    struct {
        const Value *cwd, *path; /* that value of `cwd`, as a path */
        bool reached;            /* it is the last folder that the gates were told of */
    } here;
} Shell;

/* Counts a step and a level of nesting; false means stop. Pair a true with shell->depth--. */
bool shell_descend(Shell *shell);

/* Spends the steps that handling this many bytes is worth. */
bool shell_spend_bytes(Shell *shell, size_t bytes);

Variable *shell_variable(Shell *shell, Str name);
const Value *shell_get(Shell *shell, Str name);
void shell_set(Shell *shell, Variable *variable, const Value *value);

/* Sets a variable as the statement does: the value is named, and the statement joins its trace. */
void shell_assign(Shell *shell, Str name, const Value *value);

/* Lets the variable also have a value that is not known. */
void shell_doubt(Shell *shell, Variable *variable);
/* Code that cannot be read has run in this shell. In a file, any switch may now be set otherwise.
 */
void shell_doubt_switches(Shell *shell);

void shell_export(Shell *shell, Variable *variable);

/* A record of the exported variables and functions, for a program that the shell runs. */
const Value *shell_environment(Shell *shell);

const Piece *piece_add(Shell *shell, const Piece *earlier, const Value *value);

/* The pieces after `start` (optional) as one value. A single piece is returned as it is. */
const Value *pieces_join(Shell *shell, const Piece *last, const Piece *start);

/* The same for what commands printed. Beside a store's name, the commands whose output is unknown
 * are taken to have printed nothing, as in `path() { check; echo "$store"; }`. */
const Value *output_join(Shell *shell, const Piece *last, const Piece *start);

void shell_print(Shell *shell, const Value *value);
void shell_print_line(Shell *shell, const Value *value);

/* Between these two, what is printed is kept; the second returns it. */
const Piece *capture_begin(Shell *shell);
const Value *capture_end(Shell *shell, const Piece *outer);

typedef struct {
    size_t mark;
    Region region;
    Region *call, *pass;
    bool exited, remote, dotglob;
    Place place;
} Subshell;

void subshell_begin(Shell *shell, Subshell *subshell);
void subshell_end(Shell *shell, const Subshell *subshell);

/* fork_begin(), then fork_arm() after evaluating each arm, then fork_join(). An arm that does
 * nothing is an arm too. */
typedef struct {
    size_t mark, arms, staying;
    Map changed; /* name -> ForkedVariable */
    const Piece *output;
    const Value *printed;
    Flow weakest;    /* of the arms that left */
    Region *leaving; /* the innermost pass that those arms end */
    Status status;
    bool exited;
} Fork;

Fork fork_begin(Shell *shell);
void fork_arm(Shell *shell, Fork *fork, Status status);
Status fork_join(Shell *shell, Fork *fork);

/* Lets the variables also have the values with which arms left the region early. */
void region_rejoin(Shell *shell, const Region *region);

Status status_not(Status status);
Status status_either(Status a, Status b);

static inline Status status_of(bool truth)
{
    return truth ? STATUS_TRUE : STATUS_FALSE;
}

#endif
