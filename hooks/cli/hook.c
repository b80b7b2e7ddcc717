/* tama hook: one tool call in, a pass or a refusal out, and never any other end. */
#include <unistd.h>

#include "hooks/cli/commands.h"
#include "hooks/gates/allowance.h"
#include "hooks/gates/refusal_log.h"
#include "hooks/gates/registry.h"
#include "hooks/gates/users_only.h"
#include "hooks/harness/fail_closed.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"

enum { SMALL_PAYLOAD = 16 << 10, MEMORY_PER_BYTE = 52 /* about, for source that is parsed */ };

static const Usage usage = {
    .name = "tama hook",
    .synopsis = "[GATE...]",
    .summary = "Reads one tool call as JSON on stdin, and runs the named gates, or else every\n"
               "declared one. Exits 0 to pass the call, or 2 with the refusal on stderr.",
};

typedef struct {
    Case c;
    Call call;
    const char *gate; /* the one that is to answer */
    Str id;           /* of a refused call that the user could allow */
} Hook;

static void blame(Hook *hook, const Gate *gate)
{
    hook->gate = gate->name;
    fail_closed_blame(gate->name);
}

static bool choose_gates(Hook *hook, StrList names, Registry *registry, Error *error)
{
    if (!registry_choose(hook->c.arena, names, registry, error))
        return false;
    if (registry->declared.len)
        blame(hook, registry->declared.items[0].gate);
    return true;
}

static bool read_call(Hook *hook, Error *error)
{
    Arena *arena = hook->c.arena;
    Str text;
    if (!file_read_fd(arena, STDIN_FILENO, "the payload", LIMIT_PAYLOAD, &text, error))
        return false;
    if (text.len > SMALL_PAYLOAD)
        arena_prepare(text.len * MEMORY_PER_BYTE);
    const Json *payload = json_parse(arena, text, "the payload", error);
    if (!payload)
        return false;
    fail_closed_answer(harness_of_payload(payload));
    return call_read(arena, payload, &hook->call, error);
}

static Str first_refusal(Hook *hook, StrList names)
{
    /* The call is read even with no gates to run, since it says how to answer. */
    Registry registry;
    Error of_gates, of_call;
    bool has_gates = choose_gates(hook, names, &registry, &of_gates);
    bool has_call = read_call(hook, &of_call);
    if (!has_gates || !has_call)
        return gate_undecided(hook->c.arena, hook->gate,
                              str_from(has_gates ? of_call.text : of_gates.text));

    Str forbidden = users_only_refusal(&hook->c);
    if (forbidden.len) {
        hook->gate = "tama";
        return forbidden;
    }

    GateList gates = {0};
    for (size_t i = 0; i < registry.declared.len; i++)
        if (declaration_covers(&registry.declared.items[i], &hook->call))
            VEC_PUSH(hook->c.arena, &gates, registry.declared.items[i].gate);
    Decision decision = gates_decide(gates, &hook->c, fail_closed_blame);
    if (!decision.gate)
        return S("");
    blame(hook, decision.gate);
    hook->id = allowance_id(hook->c.arena, &hook->call);
    return allowance_covers(hook->c.arena, &hook->call, hook->id, true) ? S("") : decision.refusal;
}

int command_hook(Arena *arena, char **args)
{
    Hook hook = {.gate = "tama"};
    fail_closed_arm(GATE_UNDECIDED, hook.gate);
    hook.c = case_open(arena, &hook.call);
    StrList names = {0};
    int status = 0;
    if (!command_parse(arena, &usage, args, &names, &status))
        return status;

    Str refusal = first_refusal(&hook, names);
    if (refusal.len == 0) {
        fail_closed_settle(EXIT_PASS);
        Str warning = hook.c.warning;
        if (warning.len)
            return harness_warn(hook.call.harness,
                                json_print(arena, json_new_string(arena, warning)));
        /* Nothing is buffered, and a tidy exit costs page faults. */
        _exit(harness_pass(hook.call.harness));
    }
    Str text = hook.id.len ? allowance_offered(arena, refusal) : refusal;
    status =
        harness_refuse(hook.call.harness, text, json_print(arena, json_new_string(arena, text)));
    fail_closed_settle(status);
    refusal_log_add(arena, &hook.call, hook.id, hook.gate, refusal);
    return status;
}
