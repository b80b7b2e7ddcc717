/* Whether a command can raise a keychain or sign-in prompt. */
#include "hooks/judge/builtin/code.h"
#include "hooks/judge/builtin/opinion.h"

/* How many of a command's words are read when it is only sought among other words. */
enum { SOUGHT_WORDS = 8, MOST_WORDS_SEARCHED = 4096 };

static const char *what_it_does(unsigned prompt)
{
    if (prompt & PROMPT_KEYCHAIN)
        return "uses the keychain";
    if (prompt & PROMPT_SIGNS_IN)
        return "starts an interactive sign-in";
    if (prompt & PROMPT_TOKEN)
        return "fetches a token or a secret from a saved sign-in";
    if (prompt & PROMPT_ACCOUNT)
        return "acts on an account whose sign-in is kept in the keychain, and is given no "
               "credential";
    if (prompt & PROMPT_SIGNS)
        return "signs with an identity or a profile that is kept in the keychain";
    return prompt & PROMPT_UNLOCKS ? "asks a person to unlock a secret" : NULL;
}

static Opinion stronger(Opinion a, Opinion b)
{
    return b.stance > a.stance ? b : a;
}

static Opinion at_most(Stance stance, Opinion opinion)
{
    opinion.stance = opinion.stance < stance ? opinion.stance : stance;
    return opinion;
}

static Opinion at_least(Stance stance, Opinion opinion)
{
    return stronger(opinion, (Opinion){.stance = stance});
}

static Opinion of_prompt(Arena *arena, Str verb, unsigned prompt)
{
    const char *deed = what_it_does(prompt);
    bool is_unsure = prompt & PROMPT_UNSURE;
    if (!deed)
        return (Opinion){.stance = is_unsure ? LIKELY_PASS : SURELY_PASS};
    return (Opinion){
        is_unsure ? LIKELY_REFUSE : SURELY_REFUSE,
        str_format(arena, "`%.*s` %s%s.", STR_ARG(verb), is_unsure ? "probably " : "", deed)};
}

/* What the words would mean to any program. */
static Opinion by_words(const Plan *plan, const Job *job, ValueList argv)
{
    if (!argv.len)
        return (Opinion){.stance = SURELY_PASS};
    Job guess = job_guessed(&plan->context, job->effect, argv);
    unsigned prompt = guess.conduct.prompt;
    return of_prompt(plan->context.arena, guess.verb,
                     what_it_does(prompt) ? prompt | PROMPT_UNSURE : prompt);
}

/* A known command that may stand anywhere among the words. A program's name alone, as in
 * `deploy supabase`, says too little. */
static Opinion among(const Plan *plan, ValueList words)
{
    static const Effect anywhere = {.kind = EFFECT_COMMAND};
    Opinion opinion = {.stance = SURELY_PASS};
    for (size_t i = 0; i + 1 < words.len && i < MOST_WORDS_SEARCHED; i++) {
        ValueList argv = words_from(words, i);
        argv.len = argv.len < SOUGHT_WORDS ? argv.len : SOUGHT_WORDS;
        Job inner = job_of_command(&plan->context, &anywhere, argv, value_unknown());
        if (what_it_does(inner.conduct.prompt) && !str_eq(inner.verb, inner.name))
            opinion = stronger(opinion, of_prompt(plan->context.arena, inner.verb,
                                                  inner.conduct.prompt | PROMPT_UNSURE));
    }
    return opinion;
}

/* Code that nothing here can follow is searched for commands and modules. */
static Opinion in_text(const Plan *plan, Str text)
{
    Arena *arena = plan->context.arena;
    Opinion opinion = {.stance = LIKELY_PASS};
    ValueList words = {0};
    for (size_t at = 0, end = 0; at < text.len && words.len < MOST_WORDS_SEARCHED; at = ++end) {
        while (is_word(str_at(text, end)) || str_at(text, end) == '-')
            end++;
        Str word = str_slice(text, at, end);
        Conduct module;
        if (word.len)
            VEC_PUSH(arena, &words, value_text(arena, word, NULL));
        if (word.len && knowledge_of_name(plan->context.knowledge, SECTION_IMPORTS, word, &module))
            opinion = stronger(opinion, of_prompt(arena, word, module.prompt | PROMPT_UNSURE));
    }
    return stronger(opinion, among(plan, words));
}

static Opinion of_what_it_runs(const Plan *plan, const Job *job)
{
    Opinion opinion = {.stance = job->is_vague ? LIKELY_PASS : SURELY_PASS};
    for (size_t i = 0; i < job->doubted.len && i < SOUGHT_WORDS; i++)
        opinion = stronger(opinion, in_text(plan, job->doubted.items[i]));
    bool wraps = job->conduct.files & FILES_WRAPS && job->operands.len;
    if (job->doubted.len || (wraps && !job->is_followed))
        opinion = stronger(opinion, at_least(LIKELY_PASS, among(plan, job->operands)));
    if (job_code(job) && !job->is_followed && !job_is_screened(job))
        opinion = stronger(opinion, in_text(plan, word_text(job_code(job))));
    return opinion;
}

/* No entry lists every way to give a program its credential. */
static Opinion with_credentials(const Plan *plan, const Job *job, Opinion opinion)
{
    if (!(job->conduct.prompt & (PROMPT_SIGNS_IN | PROMPT_ACCOUNT | PROMPT_UNLOCKS)))
        return opinion;
    if (job_guessed(&plan->context, job->effect, job->argv).conduct.habits & HABIT_CREDENTIAL)
        return at_most(LIKELY_PASS, opinion);
    return job->effect->exports || job->effect->source ? at_most(LIKELY_REFUSE, opinion) : opinion;
}

static Opinion of_job(const Plan *plan, const Job *job)
{
    unsigned prompt = job->conduct.prompt;
    bool is_call = job->effect->kind == EFFECT_CALL;
    if (job->familiarity != JOB_KNOWN && (is_call || prompt & PROMPT_QUIET))
        return (Opinion){.stance = SURELY_PASS};
    if (job->familiarity != JOB_KNOWN) {
        Opinion guess =
            stronger(by_words(plan, job, job->argv), among(plan, words_from(job->argv, 1)));
        Opinion namesake = of_prompt(plan->context.arena, job->verb, prompt);
        guess = stronger(guess, at_most(LIKELY_REFUSE, namesake));
        return job->familiarity == JOB_LOCAL ? guess : at_least(LIKELY_PASS, guess);
    }
    Opinion opinion =
        with_credentials(plan, job, of_prompt(plan->context.arena, job->verb, prompt));
    if (prompt & PROMPT_BY_NAME && !job_code(job))
        opinion = stronger(opinion, by_words(plan, job, job->operands));
    return stronger(opinion, of_what_it_runs(plan, job));
}

/* A module that is not known is taken to do nothing until it is called. */
static Opinion of_code(const Plan *plan, const InlineCode *code)
{
    unsigned otherwise = code->has_unknown_call ? PROMPT_UNSURE : PROMPT_QUIET;
    Opinion opinion = {.stance = SURELY_PASS};
    StrList packages = code_words(plan, code->source).packages;
    for (size_t i = 0; i < packages.len; i++) {
        Conduct module;
        bool is_known =
            knowledge_of_name(plan->context.knowledge, SECTION_IMPORTS, packages.items[i], &module);
        opinion = stronger(opinion, of_prompt(plan->context.arena, packages.items[i],
                                              is_known ? module.prompt : otherwise));
    }
    return opinion;
}

/* Another machine has no keychain of the user's, but a sign-in there waits for a person too. */
static Opinion from_afar(Opinion opinion)
{
    return opinion.stance == LIKELY_PASS ? (Opinion){.stance = SURELY_PASS}
                                         : at_most(LIKELY_REFUSE, opinion);
}

Opinion opinion_on_prompts(const Plan *plan)
{
    Opinion opinion = plan->unread.len ? in_text(plan, plan->unread) : (Opinion){0};
    for (size_t i = 0; i < plan->jobs.len && opinion.stance != SURELY_REFUSE; i++) {
        const Job *job = plan->jobs.items[i];
        Opinion part = of_job(plan, job);
        opinion = stronger(opinion, job->is_remote ? from_afar(part) : part);
    }
    for (size_t i = 0; i < plan->code.len; i++)
        if (!plan->code.items[i]->is_remote)
            opinion = stronger(opinion, of_code(plan, plan->code.items[i]));
    return opinion;
}
