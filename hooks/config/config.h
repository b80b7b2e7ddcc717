/* The user's settings: config.json, and the variables that beat it. See tama-config(5). */
#ifndef TAMA_HOOKS_CONFIG_CONFIG_H
#define TAMA_HOOKS_CONFIG_CONFIG_H

#include "scanner/base/json.h"

typedef enum {
    JUDGE_NONE,
    JUDGE_OPENAI,
    JUDGE_ANTHROPIC,
    JUDGE_CLAUDE,
    JUDGE_CODEX,
    JUDGE_COMMAND,
    JUDGE_BUILTIN,
    JUDGE_KIND_COUNT,
} JudgeKind;

/* Which commands go to a model. */
typedef enum {
    ASK_ALL,     /* every one that a gate has a question about; the built-in judge has no say */
    ASK_UNSURE,  /* those that the built-in judge is unsure of */
    ASK_NOTHING, /* none: the kind is JUDGE_BUILTIN */
} JudgeAsk;

typedef struct {
    JudgeKind kind;
    JudgeAsk ask;
    Str model;
    Str url;                /* of a server, with no final slash */
    Str key;                /* from TAMA_JUDGE_KEY, the variable below, or the file */
    Str key_variable;       /* the name of the variable that holds the key */
    const Json *parameters; /* more members for a server's requests, or NULL */
    StrList command;
} JudgeConfig;

typedef struct {
    JudgeConfig judge;
    Str account;            /* the GitHub login to assume when no token says */
    Str github_api;         /* for github.com, with no final slash */
    const Json *enterprise; /* host name to API base, or NULL */
    StrList trusted;
} Config;

/* A missing file means the defaults. An error names the file and the setting. */
bool config_load(Arena *arena, Config *config, Error *error);

/* The file's document, or a new one, to change and then hand to config_save(), all under
 * lock_settings(). NULL on error. */
Json *config_open(Arena *arena, Error *error);
bool config_save(Arena *arena, const Json *document, Error *error);

/* The object under `name`, added if it is missing. */
Json *config_section(Arena *arena, Json *document, const char *name);

Str config_path(Arena *arena);

/* A hook that a team has committed sets this variable. For someone who has tama but never ran
 * `tama install`, it stands in for that: every gate, with the built-in judge. */
#define DEFAULTS_VARIABLE "TAMA_DEFAULTS"
bool config_has_defaults(void);

/* A variable's value, trimmed; an empty one counts as unset. */
Str config_variable(const char *name);

/* A base URL without its final slashes. */
Str config_base_url(Str url);
bool config_is_url(Str text);

const char *config_judge_kind_name(JudgeKind kind);

#endif
