/* A gate reads one tool call, and passes or refuses it. */
#ifndef TAMA_HOOKS_GATES_GATE_H
#define TAMA_HOOKS_GATES_GATE_H

#include "hooks/gates/case.h"
#include "hooks/judge/judge.h"

typedef enum {
    VERDICT_PASS,
    VERDICT_REFUSE,    /* `text` is the whole refusal */
    VERDICT_UNDECIDED, /* `text` is the cause, which follows TAMA_HOOK_INFRASTRUCTURE: <gate>: */
    VERDICT_ASKS,      /* a model decides; see verdict_asks() */
} VerdictKind;

typedef struct {
    VerdictKind kind;
    Str text, after;
    Consultation *consultation;
} Verdict;

Verdict verdict_undecided(Arena *arena, const Error *error);

/* Leaves the call to a model. If that refuses, the refusal is its sentence between `before` and
 * `after`. Nothing is sent until gates_decide() has heard every gate. */
Verdict verdict_asks(Arena *arena, const JudgeConfig *judge, Question question, Str before,
                     Str after);

Verdict gate_credential_copies(Case *c);
Verdict gate_external_source(Case *c);
Verdict gate_keychain_prompts(Case *c);

#define GATE_COPIES "block-credential-copies"
#define GATE_EXTERNAL "block-external-source-edits"
#define GATE_KEYCHAIN "block-keychain-prompt-commands"

#define GATE_UNDECIDED "TAMA_HOOK_INFRASTRUCTURE: "

typedef struct {
    const char *name;
    Verdict (*decide)(Case *c);
} Gate;

/* The gates that this program has, cheapest first; NULL past the last. */
const Gate *gate_at(size_t index);

/* NULL, with an error that lists the gates, if there is none of that name. */
const Gate *gate_named(Str name, Error *error);

typedef VEC(const Gate *) GateList;

typedef struct {
    const Gate *gate; /* the one that refuses, or NULL if they all pass the call */
    Str refusal;      /* what the agent is told */
} Decision;

/* Runs the gates in order, up to the first that refuses. If none does, their questions go to the
 * model together. `starting`, unless NULL, is told the name of each gate as it is waited for. */
Decision gates_decide(GateList gates, Case *c, void (*starting)(const char *gate));

/* The refusal of a gate that `cause` kept from deciding. */
Str gate_undecided(Arena *arena, const char *gate, Str cause);

#endif
