#include "hooks/judge/judge.h"

#include <poll.h>
#include <stdlib.h>

#include "hooks/config/cache.h"
#include "hooks/judge/attempt.h"
#include "hooks/judge/frame.h"
#include "hooks/judge/preset.h"
#include "hooks/judge/state.h"
#include "scanner/base/buf.h"
#include "scanner/base/embedded.h"
#include "scanner/base/mask.h"
#include "scanner/base/parallel.h"
#include "scanner/base/process.h"
#include "scanner/base/sha256.h"

enum {
    LONGEST_QUESTION = 256 << 10,
    MOST_ATTEMPTS = 3,
    FIRST_WAIT_MS = 200,
    SHORTEST_ATTEMPT_MS = 1500, /* with less time left, another try is not worth starting */
    REFUSAL_MS = 400,           /* kept back to record a failure and say so */
    REST_SECONDS = 20,
    LONGEST_REST_SECONDS = 120,
};

#ifdef __APPLE__
#define THIS_SYSTEM "macOS"
#else
#define THIS_SYSTEM "Linux"
#endif

static bool is_server(const JudgeConfig *judge)
{
    return judge->kind == JUDGE_OPENAI || judge->kind == JUDGE_ANTHROPIC;
}

Str judge_name(Arena *arena, const JudgeConfig *judge)
{
    if (is_server(judge))
        return str_format(arena, "%.*s at %s", STR_ARG(judge->model),
                          mask_secrets(arena, judge->url).ptr);
    Str program = judge->command.len ? judge->command.items[0]
                                     : str_from(config_judge_kind_name(judge->kind));
    if (judge->kind == JUDGE_COMMAND || judge->model.len == 0)
        return program;
    return str_format(arena, "%s (%.*s)", program.ptr, STR_ARG(judge->model));
}

Json *judge_facts(Arena *arena, Str command)
{
    Json *facts = json_new_object(arena);
    json_set_string(arena, facts, "command", mask_secrets(arena, command));
    return facts;
}

/* Every setting that could change a verdict. */
static Str describe(Arena *arena, const JudgeConfig *judge)
{
    Buf text = {.arena = arena};
    const Str fixed[] = {str_from(config_judge_kind_name(judge->kind)), judge->url, judge->model,
                         judge->parameters ? json_print(arena, judge->parameters) : S("")};
    for (size_t i = 0; i < COUNT_OF(fixed) + judge->command.len; i++) {
        buf_add(&text, i < COUNT_OF(fixed) ? fixed[i] : judge->command.items[i - COUNT_OF(fixed)]);
        buf_add_byte(&text, '\0');
    }
    return buf_str(&text);
}

static Str identify(Arena *arena, const JudgeConfig *judge)
{
    return sha256_hex(arena, str_concat(arena, describe(arena, judge), judge->key));
}

static Attempt new_attempt(Arena *arena, const JudgeConfig *judge, const Question *question,
                           Str system)
{
    system = system.len ? system : S(THIS_SYSTEM);
    return (Attempt){
        .arena = arena,
        .judge = judge,
        .instructions = str_replace(arena, embedded_file(question->prompt), S("{system}"), system),
        .data = frame_facts(arena, question->facts),
        .deadline = question->deadline - REFUSAL_MS,
    };
}

static bool can_ask(const Attempt *attempt, Error *error)
{
    const JudgeConfig *judge = attempt->judge;
    if (getenv(JUDGING_VARIABLE))
        return fail(error, "this call comes from tama's own judge, which is to run nothing");
    if (judge->kind == JUDGE_BUILTIN)
        return fail(error, "no model is configured; name one with `tama install --judge NAME`");
    if (judge->kind == JUDGE_NONE)
        return fail(error, "no judge is configured; the user can choose one with `tama install`, "
                           "or set TAMA_JUDGE_URL and TAMA_JUDGE_MODEL");
    if (is_server(judge) && judge->url.len == 0)
        return fail(error, "the judge has no URL; set TAMA_JUDGE_URL or \"judge.url\"");
    if (is_server(judge) && judge->model.len == 0)
        return fail(error, "the judge has no model; set TAMA_JUDGE_MODEL or \"judge.model\"");
    if (judge->kind == JUDGE_COMMAND && judge->command.len == 0)
        return fail(error, "the judge has no program; set \"judge.command\"");
    if (attempt->data.len > LONGEST_QUESTION)
        return fail(error,
                    "the command is over the judge's limit of %d KiB; write long text with "
                    "the file tool",
                    LONGEST_QUESTION >> 10);
    return true;
}

const char *attempt_model_advice(const Attempt *attempt, Str complaint)
{
    static const char *const signs[] = {
        "deprecated", "retired",   "decommissioned", "shut down",     "no longer",
        "not found",  "not_found", "not exist",      "not supported",
    };
    Str said = str_lower(attempt->arena, complaint);
    bool is_gone = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        is_gone = is_gone || str_contains(said, str_from(signs[i]));
    if (!is_gone || !str_contains(said, S("model")) || attempt->judge->kind == JUDGE_COMMAND)
        return "";
    return str_format(attempt->arena,
                      " (the model is retired or unknown there; the user can name another with %s)",
                      preset_model_advice(attempt->arena, attempt->judge).ptr)
        .ptr;
}

static Outcome persist(Attempt *attempt)
{
    for (int64_t tries = 1, wait = FIRST_WAIT_MS;; tries++, wait *= 3) {
        attempt->wait_ms = 0;
        Outcome outcome =
            is_server(attempt->judge) ? server_attempt(attempt) : program_attempt(attempt);
        wait = attempt->wait_ms > wait ? attempt->wait_ms : wait;
        bool has_time = clock_ms() + wait + SHORTEST_ATTEMPT_MS <= attempt->deadline;
        if (outcome != ATTEMPT_BUSY || tries == MOST_ATTEMPTS || !has_time)
            return outcome;
        poll(NULL, 0, (int)wait);
    }
}

static int64_t rest_after(const Attempt *attempt, Outcome outcome)
{
    if (outcome == ATTEMPT_FAILED)
        return 0;
    int64_t asked = attempt->wait_ms / 1000;
    if (asked < REST_SECONDS)
        return REST_SECONDS;
    return asked < LONGEST_REST_SECONDS ? asked : LONGEST_REST_SECONDS;
}

static bool quote_state(const Attempt *attempt, JudgeState state, Error *error)
{
    return fail(error, "the judge, %s, is recorded as not answering since %.*s: %.*s",
                judge_name(attempt->arena, attempt->judge).ptr, STR_ARG(state.since),
                STR_ARG(state.cause));
}

static bool consult(Attempt *attempt, Error *error)
{
    Str identity = identify(attempt->arena, attempt->judge);
    Outcome outcome = persist(attempt);
    if (outcome == ATTEMPT_ANSWERED) {
        judge_record_answer(attempt->arena, identity);
        return true;
    }
    JudgeState state = judge_record_failure(attempt->arena, identity, str_from(attempt->error.text),
                                            rest_after(attempt, outcome));
    return quote_state(attempt, state, error);
}

bool judge_ask(Arena *arena, const JudgeConfig *judge, const Question *question, Str system,
               Answer *answer, Error *error)
{
    Attempt attempt = new_attempt(arena, judge, question, system);
    if (!can_ask(&attempt, error))
        return false;
    if (!consult(&attempt, error))
        return fail(error, "%s did not answer: %s", judge_name(arena, judge).ptr,
                    attempt.error.text);
    *answer = attempt.answer;
    return true;
}

/* A consultation that needs the judge. It has its own arena, as it may run on its own thread. */
typedef struct {
    Arena arena;
    Consultation *consultation;
    Attempt attempt;
    CacheSlot slot;
} Errand;

/* Tells the agent what it can do while the judge does not answer. Returns false, like fail(). */
static bool advise(Consultation *c)
{
    const char *advice =
        c->judge.ask == ASK_UNSURE
            ? "Commands that tama can decide alone still pass: use well-known programs and literal "
              "paths, or try this one again in a minute. If it cannot wait, ask the user to run "
              "`tama doctor`."
            : "Try again in a minute. If it goes on, ask the user to run `tama doctor`, or "
              "`tama install --judge builtin` to go on without a model.";
    return fail(&c->error, "%s%s %s", c->error.text,
                str_ends(str_from(c->error.text), S(".")) ? "" : ".", advice);
}

/* Settles the consultation if that needs no judge, and otherwise makes the errand ready. */
static bool needs_judge(Arena *arena, Consultation *c, Errand *errand)
{
    Attempt attempt = new_attempt(arena, &c->judge, &c->question, S(""));
    if (!can_ask(&attempt, &c->error))
        return false;
    CacheSlot slot = CACHE_SLOT(arena, "verdicts", describe(arena, &c->judge), attempt.instructions,
                                attempt.data);
    c->answered = frame_read_object(arena, cache_get(slot), &c->answer);
    if (c->answered)
        return false;
    JudgeState state = judge_state(arena, identify(arena, &c->judge));
    if (state.resting) {
        quote_state(&attempt, state, &c->error);
        return advise(c);
    }
    *errand = (Errand){.consultation = c, .attempt = attempt, .slot = slot};
    errand->attempt.arena = errand->slot.arena = &errand->arena;
    return true;
}

static void run_errand(void *errands, size_t index)
{
    Errand *errand = (Errand *)errands + index;
    Consultation *c = errand->consultation;
    c->answered = consult(&errand->attempt, &c->error) || advise(c);
    if (!c->answered)
        return;
    Arena *arena = &errand->arena;
    c->answer = errand->attempt.answer;
    Json *verdict = json_new_object(arena);
    json_set_string(arena, verdict, "reason", c->answer.reason);
    json_set_string(arena, verdict, "verdict", c->answer.refuse ? S("refuse") : S("pass"));
    cache_put(errand->slot, verdict);
}

void judge_review(Arena *arena, Consultation *const *consultations, size_t count)
{
    Errand *errands = NEW_ARRAY(arena, Errand, count);
    size_t needed = 0;
    for (size_t i = 0; i < count; i++)
        needed += needs_judge(arena, consultations[i], &errands[needed]);
    if (needed == 1)
        run_errand(errands, 0);
    else if (needed > 1)
        parallel_run(needed, run_errand, errands);

    for (size_t i = 0; i < needed; i++) {
        Answer *answer = &errands[i].consultation->answer;
        answer->reason = str_copy(arena, answer->reason);
        arena_release(&errands[i].arena);
    }
    for (size_t i = 0; i < count; i++)
        if (!consultations[i]->answered)
            fail(&consultations[i]->error, "review unavailable: %s", consultations[i]->error.text);
}
