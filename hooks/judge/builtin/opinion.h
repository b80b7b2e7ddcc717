/* The built-in judge. It is sure only where it understands every part of a command.
 *
 *     data/, entry.c, knowledge.c      what programs, calls and modules do
 *     fit.c, job.c, plan.c, code.c     the engine's effects, read by that knowledge
 *     prompts.c                        the keychain gate's question
 *     changes.c, touches.c, weigh.c    the external-source gate's question,
 *     unknown.c, origin.c, search.c    and where its unknown paths lead */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_OPINION_H
#define TAMA_HOOKS_JUDGE_BUILTIN_OPINION_H

#include "hooks/judge/builtin/plan.h"
#include "hooks/ownership/survey.h"

/* The two in the middle are "unsure": a model decides, and with none the guess stands. */
typedef enum { SURELY_PASS, LIKELY_PASS, LIKELY_REFUSE, SURELY_REFUSE } Stance;

typedef struct {
    Stance stance; /* the furthest of those of the command's parts */
    Str reason;    /* a sentence, for a refusal; it may quote any of the command's words */
} Opinion;

Opinion opinion_on_prompts(const Plan *plan);

typedef struct {
    Str word; /* how the command spells the path, if it does */
    Spot spot;
} Contact;

typedef VEC(Contact) ContactList;

typedef struct {
    Opinion opinion;
    /* The external paths that speak for a refusal, and the unknown ones that it changes. */
    ContactList contacts;
    StrList unresolved;
} ChangeOpinion;

ChangeOpinion opinion_on_changes(const Plan *plan, Survey *survey);

#endif
