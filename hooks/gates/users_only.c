#include "hooks/gates/users_only.h"

#include "hooks/setup/entry.h"
#include "scanner/base/path.h"

/* Whether any word from `first` on may be one of `words`, alone or before an equals sign. */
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

/* A program that is found as the command runs, as by $(command -v tama), may be tama if the
 * command names tama anywhere. */
static bool may_be_tama(const Case *c, const Value *program)
{
    VALUE_EACH (one, program) {
        Str name = one->kind == VALUE_TEXT ? path_base(one->text) : S("");
        Str text = c->call->command.len ? c->call->command : c->call->program.text;
        if (hole_in(name) || name.len == 0 ? str_contains(text, S("tama"))
                                           : entry_names_tama(c->arena, name))
            return true;
    }
    return false;
}

Str users_only_refusal(Case *c)
{
    Error for_the_gates;
    const Reading *reading = c->call->runs ? case_reading(c, &for_the_gates) : NULL;
    for (size_t i = 0; reading && i < reading->effects.len; i++) {
        const Effect *effect = &reading->effects.items[i];
        bool runs_here = effect->kind == EFFECT_COMMAND && !effect->remote;
        const char *subcommand = runs_here ? subcommand_of(effect->argv) : NULL;
        if (subcommand && may_be_tama(c, effect->argv.items[0]))
            return str_format(c->arena,
                              USERS_ONLY_REFUSAL
                              "`tama %s` lifts a refusal, and that is the user's decision. Tell "
                              "them what was refused and why it should pass, and ask them to run "
                              "it in their own terminal. Do not change tama's files instead.",
                              subcommand);
    }
    return S("");
}
