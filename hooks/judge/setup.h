/* The judge's part in `tama install` and `tama doctor`. Each function explains itself on stdout,
 * in whole lines, and says how to fix what is wrong. */
#ifndef TAMA_HOOKS_JUDGE_SETUP_H
#define TAMA_HOOKS_JUDGE_SETUP_H

#include "scanner/base/str.h"

typedef struct {
    const char *judge; /* --judge: claude, codex, anthropic, openai, ollama, builtin, a URL */
    const char *model; /* --judge-model, or NULL */
    bool dry_run;      /* nothing is asked, sent or saved */
} JudgeChoice;

typedef struct {
    bool answers;  /* the built-in judge always does, and a model if it passed a test question */
    bool asks_all; /* so the gates refuse every command while it does not answer */
} JudgeReadiness;

/* Tests the judge that is chosen or configured, and saves it in config.json. With neither, offers
 * the models that it finds, on a terminal asks which, and otherwise takes the built-in judge. That
 * is also saved if the model fails and config.json names no other. */
JudgeReadiness judge_set_up(Arena *arena, const JudgeChoice *choice);

/* Tests the configured judge. */
JudgeReadiness judge_check(Arena *arena);

/* Scores the configured judge on the built-in cases. True if it is good enough to guard. */
bool judge_score(Arena *arena);

#endif
