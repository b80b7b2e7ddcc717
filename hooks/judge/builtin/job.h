/* One run of a program, or one call in inline code, with what the entries that fit it say. */
#ifndef TAMA_HOOKS_JUDGE_BUILTIN_JOB_H
#define TAMA_HOOKS_JUDGE_BUILTIN_JOB_H

#include "hooks/judge/builtin/knowledge.h"
#include "scanner/rule/analyse.h"

typedef struct {
    Str name;
    OptionUse use;
    const Value *value; /* NULL if it has none */
} JobOption;

typedef enum {
    JOB_KNOWN,
    JOB_LOCAL,   /* a script or a build of the project's, named by its path */
    JOB_UNKNOWN, /* there is no entry for it */
} Familiarity;

typedef struct {
    const Effect *effect; /* its own, or that of the runner that starts it */
    ValueList argv;
    Str name; /* without folder or version */
    Str verb; /* the words that fitted an entry, as in "git commit" */
    Familiarity familiarity;
    Conduct conduct;
    VEC(JobOption) options;
    ValueList operands; /* without the subcommands and the skipped ones */
    ValueList inner;    /* the command that it starts, if its entry tells */
    const Value *folder;

    StrList doubted; /* its words, and its code, that fit the entry's doubts */
    bool is_vague;   /* a subcommand is not known before it runs */
    bool is_remote;
    bool is_followed; /* the engine saw what it runs */
} Job;

typedef struct {
    Arena *arena;
    const Knowledge *knowledge;
    const Host *host;
} JobContext;

/* Of `argv`, run as `effect` is and in `folder`. */
Job job_of_command(const JobContext *context, const Effect *effect, ValueList argv,
                   const Value *folder);
Job job_of_call(const JobContext *context, const Effect *call);

/* The same words, read by the entries that fit any program. */
Job job_guessed(const JobContext *context, const Effect *effect, ValueList argv);

/* The value of its last option of that use, or NULL. */
const Value *job_option(const Job *job, OptionUse use);

/* The value that the command itself exports to it under that name, or NULL. */
const Value *job_variable(const Job *job, Str name);

/* The program that an interpreter is given as text; NULL if it is given a file, or nothing. */
const Value *job_code(const Job *job);

/* Whether it is given code that its entry has doubts for, and none of them fits. */
bool job_is_screened(const Job *job);

/* The path that a word names from `folder`. Either may hold holes. */
Str word_path(Arena *arena, Str folder, Str word);

/* The text of a word that has just one; otherwise the empty slice. It may hold holes. */
static inline Str word_text(const Value *word)
{
    return word && word->kind == VALUE_TEXT ? word->text : S("");
}

static inline ValueList words_from(ValueList words, size_t first)
{
    size_t len = first < words.len ? words.len - first : 0;
    return (ValueList){len ? words.items + first : NULL, len, len};
}

#endif
