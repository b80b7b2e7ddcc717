#include "hooks/gates/users_only.h"

#include "hooks/judge/builtin/plan.h"
#include "hooks/setup/entry.h"
#include "scanner/base/path.h"

/* Whether a word from `first` up to `end` may be one of `words`, alone or before an equals sign. */
static bool has_word(ValueList argv, size_t first, size_t end, const char *words)
{
    for (size_t i = first; i < end && i < argv.len; i++)
        VALUE_EACH (word, argv.items[i])
            if (word->kind == VALUE_TEXT &&
                str_in(str_slice(word->text, 0, str_find_byte(word->text, '=')), words))
                return true;
    return false;
}

/* The subcommand that the words after a program's name ask for, if it is the user's; or NULL. */
static const char *subcommand_of(ValueList argv)
{
    if (has_word(argv, 2, 3, "--help -h") || (argv.len == 3 && has_word(argv, 2, 3, "--list")))
        return NULL;
    if (has_word(argv, 1, 2, "trust"))
        return "trust";
    if (has_word(argv, 1, 2, "allow"))
        return "allow";
    return has_word(argv, 1, 2, "install") && has_word(argv, 2, argv.len, "--trust")
               ? "install --trust"
               : NULL;
}

static bool mentions_tama(const Call *call)
{
    return str_contains(call->command.len ? call->command : call->program.text, S("tama"));
}

/* A program that is found as the command runs, as by $(command -v tama), may be tama if the
 * command names tama anywhere. */
static bool may_be_tama(const Case *c, const Value *program)
{
    VALUE_EACH (one, program) {
        Str name = path_base(word_text(one));
        if (hole_in(name) || name.len == 0 ? mentions_tama(c->call)
                                           : entry_names_tama(c->arena, name))
            return true;
    }
    return false;
}

static const char *run_by(const Case *c, ValueList argv)
{
    const char *subcommand = argv.len > 1 ? subcommand_of(argv) : NULL;
    return subcommand && may_be_tama(c, argv.items[0]) ? subcommand : NULL;
}

/* The built-in judge knows more runners than the engine does. Any unknown program may be one. */
static const char *run_by_runner(Case *c)
{
    Error for_the_gates;
    const Plan *plan = mentions_tama(c->call) ? case_plan(c, &for_the_gates) : NULL;
    const char *found = NULL;
    for (size_t i = 0; plan && i < plan->jobs.len; i++) {
        const Job *job = plan->jobs.items[i];
        size_t starts = job->familiarity == JOB_KNOWN ? 1 : job->argv.len;
        for (size_t at = 0; !found && !job->is_remote && at < starts; at++)
            found = run_by(c, words_from(job->argv, at));
    }
    return found;
}

Str users_only_refusal(Case *c)
{
    Error for_the_gates;
    const Reading *reading = c->call->runs ? case_reading(c, &for_the_gates) : NULL;
    const char *subcommand = reading ? run_by_runner(c) : NULL;
    for (size_t i = 0; reading && !subcommand && i < reading->effects.len; i++) {
        const Effect *effect = &reading->effects.items[i];
        if (effect->kind == EFFECT_COMMAND && !effect->remote)
            subcommand = run_by(c, effect->argv);
    }
    if (!subcommand)
        return S("");
    return str_format(c->arena,
                      USERS_ONLY_REFUSAL
                      "`tama %s` lifts a refusal, and that is the user's decision. Tell them what "
                      "was refused and why it should pass, and ask them to run it in their own "
                      "terminal. Do not change tama's files instead.",
                      subcommand);
}
