#include "scanner/shell/array.h"
#include "scanner/shell/effort.h"
#include "scanner/shell/evaluate.h"

enum { MOST_RECURSION = 2, STEPS_PER_CALL = 16 };

void function_define(Shell *shell, const Node *node)
{
    Function *known = map_get(&shell->functions, node->name);
    if (known && known->node == node)
        return;
    Function *function = NEW(shell->arena, Function);
    *function = (Function){.source = shell->source, .node = node};
    map_put(shell->arena, &shell->functions, node->name, function);
    VEC_PUSH(shell->arena, &shell->defined, function);
}

static const Value *passed(Shell *shell, const Value *arguments)
{
    ValueList elements = {0};
    for (size_t i = 0; i < arguments->list->len; i++)
        VEC_PUSH(shell->arena, &elements, machine_pass(shell->machine, arguments->list->items[i]));
    return value_list(shell->arena, elements);
}

/* What the body printed on its way to the end, or to any early return. */
static const Value *printed_by(Shell *shell, const Scope *call)
{
    bool only_returns = call->outputs.len && !shell->output;
    const Value *printed = only_returns ? NULL : output_join(shell, shell->output, NULL);
    for (size_t i = 0; i < call->outputs.len; i++)
        printed =
            value_either(shell->machine, printed, output_join(shell, call->outputs.items[i], NULL));
    return printed;
}

static Status evaluate_body(Shell *shell, const Function *function, const Value *arguments)
{
    Shell caller = *shell;
    Scope call = {.mark = shell->journal.len};
    VEC_PUSH(shell->arena, &call.locals, (Binding){shell->arguments, shell->arguments->value});
    shell_set(shell, shell->arguments, passed(shell, arguments));
    shell->call = shell->pass = &call;
    shell->source = function->source;
    shell->output = NULL;

    Status status = evaluate_list(shell, function->node->body);

    scope_rejoin(shell, &call);
    for (size_t i = call.locals.len; i > 0; i--) {
        Binding hidden = call.locals.items[i - 1];
        hidden.variable->refers_to = NULL;
        shell_set(shell, hidden.variable, hidden.value);
    }
    const Value *printed = printed_by(shell, &call);
    shell->call = caller.call;
    shell->pass = caller.pass;
    shell->source = caller.source;
    shell->place = caller.place;
    shell->output = caller.output;
    shell->flow = FLOW_ON;
    shell_print(shell, printed);
    return call.left_early ? STATUS_UNKNOWN : status;
}

Status function_call(Shell *shell, Function *function, const Value *arguments)
{
    Machine *machine = shell->machine;
    if (function->active >= MOST_RECURSION || effort_is_idle(shell, function) ||
        !machine_spend(machine, STEPS_PER_CALL) ||
        !machine_enter(machine, shell->place, function->node->name)) {
        shell_print(shell, value_unknown());
        return STATUS_UNKNOWN;
    }
    size_t steps = machine->steps_left;
    function->called = true;
    function->seen = shell->seen;
    function->active++;
    Status status = evaluate_body(shell, function, arguments);
    function->active--;
    function->steps_spent += steps - machine->steps_left;
    machine_leave(machine);
    return status;
}
