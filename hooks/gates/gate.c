#include "hooks/gates/gate.h"

#include "scanner/base/text.h"

static const Gate all_gates[] = {
    {GATE_COPIES, gate_credential_copies},
    {GATE_EXTERNAL, gate_external_source},
    {GATE_KEYCHAIN, gate_keychain_prompts},
};

const Gate *gate_at(size_t index)
{
    return index < COUNT_OF(all_gates) ? &all_gates[index] : NULL;
}

const Gate *gate_named(Str name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(all_gates); i++)
        if (str_is(name, all_gates[i].name))
            return &all_gates[i];
    fail(error, "there is no gate \"%.*s\"; the gates are", STR_ARG(name));
    for (size_t i = 0; i < COUNT_OF(all_gates); i++)
        fail(error, "%s%s %s", error->text, i ? "," : "", all_gates[i].name);
    return NULL;
}

Verdict verdict_undecided(Arena *arena, const Error *error)
{
    return (Verdict){VERDICT_UNDECIDED, .text = str_copy(arena, str_from(error->text))};
}

Verdict verdict_asks(Arena *arena, const JudgeConfig *judge, Question question, Str before,
                     Str after)
{
    Consultation *consultation = NEW(arena, Consultation);
    consultation->judge = *judge;
    consultation->question = question;
    return (Verdict){VERDICT_ASKS, before, after, consultation};
}

Str gate_undecided(Arena *arena, const char *gate, Str cause)
{
    return str_format(arena, GATE_UNDECIDED "%s: %s", gate,
                      text_printable(arena, cause, SIZE_MAX).ptr);
}

/* Of a verdict whose question, if it has one, has been put. */
static Decision decision_of(Arena *arena, const Gate *gate, Verdict verdict)
{
    const Consultation *asked = verdict.consultation;
    if (verdict.kind == VERDICT_REFUSE)
        return (Decision){gate, verdict.text};
    if (verdict.kind == VERDICT_UNDECIDED)
        return (Decision){gate, gate_undecided(arena, gate->name, verdict.text)};
    if (asked && !asked->answered)
        return (Decision){gate, gate_undecided(arena, gate->name, str_from(asked->error.text))};
    if (asked && asked->answer.refuse)
        return (Decision){gate, str_format(arena, "%.*s%s%.*s", STR_ARG(verdict.text),
                                           asked->answer.reason.ptr, STR_ARG(verdict.after))};
    return (Decision){0};
}

Decision gates_decide(GateList gates, Case *c, void (*starting)(const char *gate))
{
    Verdict *verdicts = NEW_ARRAY(c->arena, Verdict, gates.len);
    VEC(Consultation *) questions = {0};
    for (size_t i = 0; i < gates.len; i++) {
        if (starting)
            starting(gates.items[i]->name);
        verdicts[i] = gates.items[i]->decide(c);
        if (verdicts[i].kind == VERDICT_ASKS)
            VEC_PUSH(c->arena, &questions, verdicts[i].consultation);
        else if (verdicts[i].kind != VERDICT_PASS)
            return decision_of(c->arena, gates.items[i], verdicts[i]);
    }
    judge_review(c->arena, questions.items, questions.len);
    Decision decision = {0};
    for (size_t i = 0; i < gates.len && !decision.gate; i++)
        decision = decision_of(c->arena, gates.items[i], verdicts[i]);
    return decision;
}
