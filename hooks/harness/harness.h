/* The harnesses: how each wraps a tool call, and how each must be answered. */
#ifndef TAMA_HOOKS_HARNESS_HARNESS_H
#define TAMA_HOOKS_HARNESS_HARNESS_H

#include "scanner/base/json.h"

typedef enum {
    HARNESS_CLAUDE, /* and any payload of its shape that shows no other's mark */
    HARNESS_CODEX,
    HARNESS_OMP,
    HARNESS_GEMINI,
    HARNESS_OPENCODE,
    HARNESS_COPILOT,
    HARNESS_CURSOR,
    HARNESS_GROK,
    HARNESS_COUNT,
} Harness;

/* As on the command line: "claude". */
const char *harness_id(Harness harness);

/* As people write it: "Claude Code". */
const char *harness_name(Harness harness);

Harness harness_of_payload(const Json *payload);

/* What the harness must read on stdout for a pass; empty for most. */
Str harness_pass_text(Harness harness);

/* Each returns the exit status. */
int harness_pass(Harness harness);

/* A pass that tells the agent something, where the harness has a way to. `quoted` is a JSON string.
 * It grants no permission. */
int harness_warn(Harness harness, Str quoted);

/* `quoted` is `text` as a JSON string. Safe in a signal handler. */
int harness_refuse(Harness harness, Str text, Str quoted);

enum { EXIT_PASS = 0, EXIT_REFUSE = 2 };

#endif
