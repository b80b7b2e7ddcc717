/* The judges that `tama install --judge` knows by name. */
#ifndef TAMA_HOOKS_JUDGE_PRESET_H
#define TAMA_HOOKS_JUDGE_PRESET_H

#include "hooks/config/config.h"

/* OpenAI's small model, on its API and in Codex. */
#define OPENAI_MODEL "gpt-6-luna"

typedef struct {
    const char *name, *summary;
    JudgeKind kind;
    const char *program; /* found if this is on PATH, or if either variable is set */
    const char *key_variable, *url_variable;
    const char *url, *model;
} Preset;

/* NULL past the last, or for an unknown name. */
const Preset *preset_at(size_t index);
const Preset *preset_named(Str name);

/* Looks only at PATH and at variables: nothing is run or sent. */
bool preset_is_found(Arena *arena, const Preset *preset);

/* The judge that the preset stands for in this environment. */
JudgeConfig preset_judge(Arena *arena, const Preset *preset);

/* The command that moves a judge to another model: its preset's, where that is another one. */
Str preset_model_advice(Arena *arena, const JudgeConfig *judge);

#endif
