/* block-keychain-prompt-commands: whether a command can raise a prompt is what it does. A list of
 * programs would let through each that it left out, so the built-in judge settles only what it
 * understands whole, and the rest goes to the model. */
#include "hooks/gates/judged.h"
#include "hooks/judge/judge.h"

#define BEFORE_REASON                                                                              \
    GATE_KEYCHAIN ": BLOCKED: this command can raise a macOS Keychain or interactive sign-in "     \
                  "prompt, and the session would stand still until a person answers it.\n"         \
                  "reason: "
#define AFTER_REASON                                                                               \
    "\nTake the non-interactive route: already-approved environment variables, an explicit "       \
    "connection string, service-role API calls, or a checked-in migration that invokes no "        \
    "keychain-backed CLI."

Verdict gate_keychain_prompts(Case *c)
{
    if (str_trim(c->call->command).len == 0)
        return (Verdict){.kind = VERDICT_PASS};
    Error error;
    const Config *config = case_config(c, &error);
    if (!config)
        return verdict_undecided(c->arena, &error);
    if (config->judge.ask != ASK_ALL) {
        const Plan *plan = case_plan(c, &error);
        if (!plan)
            return verdict_undecided(c->arena, &error);
        Opinion opinion = opinion_on_prompts(plan);
        if (!judged_needs_model(&config->judge, opinion.stance))
            return judged_verdict(c->arena, opinion, S(BEFORE_REASON), S(AFTER_REASON));
    }
    Question question = {KEYCHAIN_PROMPT, judge_facts(c->arena, c->call->command), c->deadline};
    return verdict_asks(c->arena, &config->judge, question, S(BEFORE_REASON), S(AFTER_REASON));
}
