/* Programs that open a store which is no plain file: a database, the keychain. */
#include "scanner/shell/programs/invocation.h"
#include "scanner/shell/script.h"

Status program_database(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Fields operands = invocation->operands;
    const Value *line_break = value_text(shell->arena, S("\n;\n"), NULL);
    const Piece *script = NULL;
    for (size_t i = 0; i < invocation->options.len; i++)
        if (invocation->options.items[i].role == ROLE_SCRIPT)
            script = piece_add(shell, piece_add(shell, script, invocation->options.items[i].value),
                               line_break);
    for (size_t i = 1; i < operands.len; i++)
        script = piece_add(shell, piece_add(shell, script, operands.items[i].value), line_break);
    if (operands.len < 2)
        script = piece_add(shell, script, files_input(shell));
    operands.len = operands.len ? 1 : 0;
    Run run = script_request(shell, LANGUAGE_SQL, invocation->verb, operands);
    run.text = pieces_join(shell, script, NULL);

    /* A dump that is read into another database is a copy of the first. */
    const Value *dump = world_bytes_in(shell->machine, run.text);
    if (dump && operands.len)
        files_write(shell, operands.items[0].value,
                    (Effect){.verb = invocation->verb, .source = dump});
    else
        script_run_text(shell, run);
    return STATUS_LIKELY;
}

/* security -i takes its subcommands from its input, which keeps a secret out of its words. */
static Status run_listed(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    ValueList lines = files_lines(shell, files_input(shell));
    for (size_t i = 0; i < lines.len; i++) {
        Run run = script_request(shell, LANGUAGE_SHELL, invocation->verb, (Fields){0});
        run.text = value_concat(shell->machine, value_text(shell->arena, S("security "), NULL),
                                lines.items[i]);
        run.input = NULL;
        script_run_text(shell, run);
    }
    return STATUS_LIKELY;
}

Status program_keychain(Invocation *invocation)
{
    if (has_trait(invocation, TRAIT_LISTED))
        return run_listed(invocation);
    Shell *shell = invocation->shell;
    Machine *machine = shell->machine;
    const Option *service = invocation_option(invocation, ROLE_DATA);
    const Option *secret = invocation_option(invocation, ROLE_INPUT);
    const Value *item =
        world_keychain_item(machine, service ? service->value : value_unknown(), shell->place);
    if (secret)
        machine_emit(machine, &(Effect){.kind = EFFECT_WRITE,
                                        .place = shell->place,
                                        .verb = invocation->verb,
                                        .source = secret->value,
                                        .target = item});
    bool prints = invocation_option(invocation, ROLE_PRINT) != NULL;
    shell_print_line(shell, prints ? world_read(machine, item, shell->place) : value_unknown());
    return STATUS_UNKNOWN;
}
