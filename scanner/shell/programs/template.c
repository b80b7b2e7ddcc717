/* envsubst, which puts exported variables into the template that it reads. */
#include "scanner/shell/programs/invocation.h"

/* Whether the text has $NAME or ${NAME}. */
static bool refers_to(Str text, Str name)
{
    for (Str before; str_next(&text, '$', &before);) {
        Str reference = text;
        str_strip_prefix(&reference, S("{"));
        if (str_strip_prefix(&reference, name) && !is_word(str_at(reference, 0)))
            return true;
    }
    return false;
}

/* A text that is not known may refer to any variable. */
static bool may_refer_to(const Value *text, Str name)
{
    VALUE_EACH (item, text)
        if (value_is_unknown(item) || refers_to(item->text, name))
            return true;
    return false;
}

/* An operand lists the only variables that are put in. */
Status program_template(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Option *file = invocation_option(invocation, ROLE_INPUT);
    const Value *template = file ? files_read(shell, file->value) : files_input(shell);
    const Value *listed = invocation->operands.len ? invocation->operands.items[0].value : template;
    const Value *result = template->trace ? template : value_unknown();
    for (size_t i = 0; i < shell->exported.len && machine_spend(shell->machine, 1); i++) {
        const Variable *variable = shell->exported.items[i];
        const Value *bytes =
            variable->value ? world_bytes_in(shell->machine, variable->value) : NULL;
        if (bytes && may_refer_to(template, variable->name) && may_refer_to(listed, variable->name))
            result = value_concat(shell->machine, result, bytes);
    }
    invocation_deliver(invocation, result);
    return STATUS_LIKELY;
}
