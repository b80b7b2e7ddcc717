/* Asking a model one question about a command. */
#ifndef TAMA_HOOKS_JUDGE_JUDGE_H
#define TAMA_HOOKS_JUDGE_JUDGE_H

#include "hooks/config/config.h"

typedef struct {
    const char *prompt; /* an embedded file */
    const Json *facts;  /* an object; whoever builds it masks the secrets */
    int64_t deadline;   /* by clock_ms() */
} Question;

typedef struct {
    bool refuse;
    Str reason; /* one printable line */
} Answer;

#define KEYCHAIN_PROMPT "prompts/block-keychain-prompt-commands.md"
#define EXTERNAL_PROMPT "prompts/block-external-source-edits.md"

/* The facts that every question starts from: the command, with its secret values masked. */
Json *judge_facts(Arena *arena, Str command);

/* A gate's question, and what came of it. */
typedef struct {
    JudgeConfig judge;
    Question question;

    bool answered;
    Answer answer;
    Error error; /* starts "review unavailable: ", and quotes the judge's recorded state */
} Consultation;

/* Gives each its cached verdict, or else the judge's. The questions are put at the same time, so
 * the caller waits once. A judge that has just failed is not waited for again. */
void judge_review(Arena *arena, Consultation *const *consultations, size_t count);

/* Asks the judge itself, whatever is cached or recorded, and records how that went. The model is
 * told that the machine runs `system`, "macOS" or "Linux"; empty means what this one runs. */
bool judge_ask(Arena *arena, const JudgeConfig *judge, const Question *question, Str system,
               Answer *answer, Error *error);

/* "qwen3:8b at http://localhost:11434/v1", "claude (haiku)". NUL-terminated. */
Str judge_name(Arena *arena, const JudgeConfig *judge);

#endif
