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

Status program_keychain(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Catalog *catalog = shell->machine->catalog;
    const Option *service = invocation_option(invocation, ROLE_DATA);
    const Value *printed = NULL;
    VALUE_EACH (name,
                service && invocation_option(invocation, ROLE_PRINT) ? service->value : NULL) {
        for (size_t i = 0; i < catalog->stores.len; i++) {
            /* A second profile's item has the same name with a suffix. */
            const Store *store = catalog->stores.items[i];
            if (store->keychain.len && str_starts(name->text, store->keychain))
                printed =
                    value_either(shell->machine, printed,
                                 world_bytes(shell->machine, store, name->trace, shell->place));
        }
    }
    shell_print_line(shell, printed ? printed : value_unknown());
    return STATUS_UNKNOWN;
}
