/* The engine follows the wrappers that stores.json declares, and in any other program's words it
 * guesses at a command. Here a guess counts only if an entry says that the program runs one. */
#include "hooks/judge/builtin/plan.h"

#include "scanner/base/limits.h"

/* A command in progress. */
typedef struct {
    Job *job;        /* the innermost that its runners start; NULL for a function */
    ValueList inner; /* a command that the engine is known to have followed from there */
    bool is_dropped;
} Level;

typedef struct {
    Plan *plan;
    VEC(Level) levels;
    Map code; /* of InlineCode *, by the address of its source */
} Builder;

static Job *add_job(Plan *plan, Job job, bool is_remote)
{
    Arena *arena = plan->context.arena;
    Job *kept = NEW(arena, Job);
    *kept = job;
    kept->is_remote = is_remote;
    VEC_PUSH(arena, &plan->jobs, kept);
    if (job.effect->output)
        map_put(arena, &plan->outputs, job.effect->output->text, kept);
    return kept;
}

static bool is_same_command(ValueList a, ValueList b)
{
    return a.len && a.len == b.len && str_eq(word_text(a.items[0]), word_text(b.items[0]));
}

static bool engine_follows(const Plan *plan, const Effect *command, ValueList inner)
{
    const Effect *end = plan->reading->effects.items + plan->reading->effects.len;
    for (const Effect *next = command + 1; next < end; next++)
        if (next->kind == EFFECT_COMMAND)
            return next->depth > command->depth && is_same_command(next->argv, inner);
    return false;
}

/* The command of `fd -x`, with what fd finds in place of {}, or else at its end. */
static ValueList with_found(Plan *plan, const Job *finder)
{
    Arena *arena = plan->context.arena;
    const Value *found =
        value_hole(arena, HOLE_UNKNOWN, str_format(arena, "found_%zu", plan->jobs.len));
    map_put(arena, &plan->outputs, found->text, finder);
    ValueList argv = {0};
    bool is_placed = false;
    for (size_t i = 0; i < finder->inner.len; i++) {
        bool is_place = str_is(word_text(finder->inner.items[i]), "{}");
        VEC_PUSH(arena, &argv, is_place ? found : finder->inner.items[i]);
        is_placed |= is_place;
    }
    if (!is_placed)
        VEC_PUSH(arena, &argv, found);
    return argv;
}

/* Adds the job, and then what it runs, for as long as the engine has not. */
static Level add_command(Plan *plan, const Effect *effect, bool is_remote)
{
    const JobContext *context = &plan->context;
    Job *job =
        add_job(plan, job_of_command(context, effect, effect->argv, effect->target), is_remote);
    for (size_t depth = 0; job->inner.len; depth++) {
        ValueList argv = job->conduct.prints & PRINTS_FOUND ? with_found(plan, job) : job->inner;
        Job inner = job_of_command(context, effect, argv, job->folder);
        /* In `yarn x`, x is a tool if it is known, and otherwise the project's own script. */
        if (job->conduct.files & (FILES_BUILDS | FILES_LOADS) && inner.familiarity != JOB_KNOWN)
            break;
        job->is_vague |= depth == LIMIT_RUN_DEPTH;
        job->conduct.files = FILES_RUNS;
        job->conduct.prompt &= ~(unsigned)PROMPT_BY_NAME;
        if (depth == LIMIT_RUN_DEPTH || engine_follows(plan, effect, argv))
            return (Level){job, .inner = argv};
        job = add_job(plan, inner, is_remote);
    }
    return (Level){.job = job};
}

static bool is_guess(const Level *outer, const Effect *effect)
{
    const Job *job = outer->job;
    return job && effect->kind == EFFECT_COMMAND &&
           effect->place.source == job->effect->place.source &&
           !(job->conduct.files & (FILES_WRAPS | FILES_REMOTE)) &&
           !is_same_command(effect->argv, outer->inner);
}

static void add_call(Builder *b, const Effect *call, bool is_remote)
{
    Plan *plan = b->plan;
    Arena *arena = plan->context.arena;
    Job *job = add_job(plan, job_of_call(&plan->context, call), is_remote);
    const Effect *end = plan->reading->effects.items + plan->reading->effects.len;
    for (const Effect *next = call + 1; next < end && next->kind != EFFECT_CALL; next++)
        job->is_followed |= next->kind == EFFECT_COMMAND && next->depth == call->depth;

    Str address = {(const char *)&call->place.source, sizeof(void *)};
    InlineCode *code = map_get(&b->code, address);
    if (!code) {
        code = NEW(arena, InlineCode);
        *code = (InlineCode){call->place.source, job->folder, .is_remote = is_remote};
        map_put(arena, &b->code, address, code);
        VEC_PUSH(arena, &plan->code, code);
    }
    code->has_unknown_call |= job->familiarity == JOB_UNKNOWN;
}

static void take_effect(Builder *b, const Effect *effect)
{
    b->levels.len = effect->depth < b->levels.len ? effect->depth : b->levels.len;
    Level outer = b->levels.len ? b->levels.items[b->levels.len - 1] : (Level){0};
    Level level = {.is_dropped = outer.is_dropped || is_guess(&outer, effect)};
    bool is_remote =
        effect->remote ||
        (outer.job && (outer.job->is_remote || outer.job->conduct.files & FILES_REMOTE));
    if (!level.is_dropped && outer.job)
        outer.job->is_followed = true;
    if (!level.is_dropped && effect->kind == EFFECT_CALL)
        add_call(b, effect, is_remote);
    else if (!level.is_dropped && !effect->is_function && effect->argv.len)
        level = add_command(b->plan, effect, is_remote);
    if (effect->kind == EFFECT_COMMAND)
        VEC_PUSH(b->plan->context.arena, &b->levels, level);
}

const Plan *plan_new(Arena *arena, const Catalog *catalog, const Host *host, Str text,
                     const Reading *reading, Error *error)
{
    Knowledge *knowledge = NEW(arena, Knowledge);
    if (!knowledge_load(arena, knowledge, error))
        return NULL;
    Builder b = {.plan = NEW(arena, Plan)};
    *b.plan = (Plan){{arena, knowledge, host}, catalog, .reading = reading};
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (reading->results.parsed[i].recovered)
            b.plan->unread = text;
    for (size_t i = 0; i < reading->effects.len; i++) {
        const Effect *effect = &reading->effects.items[i];
        if (effect->kind == EFFECT_COMMAND || effect->kind == EFFECT_CALL)
            take_effect(&b, effect);
    }
    return b.plan;
}

StrList plan_input_files(const Plan *plan, const Effect *command)
{
    Arena *arena = plan->context.arena;
    StrList paths = {0};
    for (const Effect *effect = command; effect > plan->reading->effects.items;) {
        effect--;
        if (effect->kind == EFFECT_REACH && effect->reach == REACH_INPUT) {
            VEC_PUSH(arena, &paths, word_text(effect->target));
            break;
        }
        if (effect->kind != EFFECT_COMMAND || effect->depth < command->depth)
            continue;
        for (size_t i = 1; str_is(effect->verb, "cat") && i < effect->argv.len; i++)
            VEC_PUSH(arena, &paths,
                     word_path(arena, word_text(effect->target), word_text(effect->argv.items[i])));
        break;
    }
    return paths;
}
