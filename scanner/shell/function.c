#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/array.h"
#include "scanner/shell/effort.h"
#include "scanner/shell/evaluate.h"

enum { STEPS_PER_CALL = 16 };

Function *function_of(Shell *shell, const Node *node)
{
    const Node **key = NEW(shell->arena, const Node *);
    *key = node;
    void **slot = map_slot(shell->arena, &shell->by_node, (Str){(const char *)key, sizeof(void *)});
    if (!*slot) {
        Function *function = *slot = NEW(shell->arena, Function);
        *function = (Function){.source = shell->source, .node = node};
        VEC_PUSH(shell->arena, &shell->defined, function);
    }
    return *slot;
}

void function_define(Shell *shell, const Node *node)
{
    map_put(shell->arena, &shell->functions, node->name, function_of(shell, node));
}

static const Value *passed(Shell *shell, const Value *arguments)
{
    ValueList elements = {0};
    for (size_t i = 0; i < arguments->list->len; i++)
        VEC_PUSH(shell->arena, &elements, machine_pass(shell->machine, arguments->list->items[i]));
    return value_list(shell->arena, elements);
}

/* What the body printed on its way to the end, or to any early return. */
static const Value *printed_by(Shell *shell, const Region *call)
{
    bool only_returns = call->outputs.len && !shell->output;
    const Value *printed = only_returns ? NULL : output_join(shell, shell->output, NULL);
    for (size_t i = 0; i < call->outputs.len; i++)
        printed =
            value_either(shell->machine, printed, output_join(shell, call->outputs.items[i], NULL));
    return printed;
}

static Status evaluate_body(Shell *shell, const Function *function, const Value *arguments,
                            const Value **printed)
{
    Shell caller = *shell;
    Region call = {.mark = shell->journal.len};
    VEC_PUSH(shell->arena, &call.locals, (Binding){shell->arguments, shell->arguments->value});
    shell_set(shell, shell->arguments, passed(shell, arguments));
    shell->call = shell->pass = &call;
    shell->source = function->source;
    shell->output = NULL;

    Status status = evaluate_list(shell, function->node->body);

    region_rejoin(shell, &call);
    for (size_t i = call.locals.len; i > 0; i--) {
        Binding hidden = call.locals.items[i - 1];
        hidden.variable->refers_to = NULL;
        shell_set(shell, hidden.variable, hidden.value);
    }
    *printed = printed_by(shell, &call);
    shell->call = caller.call;
    shell->pass = caller.pass;
    shell->source = caller.source;
    shell->place = caller.place;
    shell->output = caller.output;
    shell->flow = FLOW_ON;
    return call.left_early ? STATUS_UNKNOWN : status;
}

/* A function that calls itself goes on for as long as it is handed a part of a store's path that it
 * does not have already, as one does that walks a tree. */
static bool recurs_idly(Shell *shell, const Function *function, const Value *arguments)
{
    return function->active >= LIMIT_SHELL_RECURSION &&
           (function->active >= LIMIT_SHELL_STORE_RECURSION ||
            relevance_of(shell->machine, arguments) < RELEVANCE_STORE ||
            effort_print(shell, arguments) == effort_print(shell, shell->arguments->value));
}

bool function_enter(Shell *shell, Str name, const Value *arguments)
{
    Machine *machine = shell->machine;
    if (machine_enter(machine, shell->place, name))
        return true;
    /* In a file, function_call_the_rest() gets to the body. Nothing does for a live command. */
    machine->too_deep |= machine->host != NULL;
    machine_lose(machine, LOSS_CALL_DEPTH, arguments, shell->place);
    return false;
}

static Status call(Shell *shell, Function *function, const Value *arguments, bool may_skip)
{
    Machine *machine = shell->machine;
    Str key = machine->host ? S("") : effort_call_key(shell, arguments);
    if (recurs_idly(shell, function, arguments) ||
        (may_skip && effort_skips(shell, function, key)) ||
        !machine_spend(machine, STEPS_PER_CALL) ||
        !function_enter(shell, function->node->name, arguments)) {
        shell_print(shell, value_unknown());
        return STATUS_UNKNOWN;
    }
    size_t steps = machine->steps_spent;
    size_t mark = shell->journal.len;
    const Value *printed;
    function->called = true;
    function->active++;
    Status status = evaluate_body(shell, function, arguments, &printed);
    function->active--;
    function->steps_spent += machine->steps_spent - steps;
    machine_leave(machine);
    if (!machine->host)
        effort_note_call(shell, function, key, mark, printed);
    shell_print(shell, printed);
    return status;
}

Status function_call(Shell *shell, Function *function, const Value *arguments)
{
    return call(shell, function, arguments, true);
}

/* Whether a command that has not been evaluated names a store, or a variable that is telling. */
static bool has_left_out(Shell *shell, const Source *source, const Node *list)
{
    for (const Node *node = list; node && machine_spend(shell->machine, 1); node = node->next) {
        if (node->kind == NODE_SIMPLE && !node->was_evaluated &&
            effort_is_telling_code(shell, str_slice(source->text, node->start, node->end)))
            return true;
        if (node->kind != NODE_FUNCTION &&
            (has_left_out(shell, source, node->test) || has_left_out(shell, source, node->body)))
            return true;
    }
    return false;
}

static bool is_worth_calling(Shell *shell, const Function *function)
{
    const Source *source = function->source;
    const Node *body = function->node->body;
    if (!body)
        return false;
    if (function->called)
        return has_left_out(shell, source, body);
    return source->host.source ||
           !effort_is_idle_code(shell, str_slice(source->text, body->start, body->end));
}

/* Each is one arm of a fork, so that one may use what another sets. */
void function_call_the_rest(Shell *shell, const Source *file)
{
    for (size_t i = 0; i < shell->defined.len; i++) {
        Function *function = shell->defined.items[i];
        const Source *source = function->source;
        if ((source != file && source->name.len) || !is_worth_calling(shell, function))
            continue;
        shell->place = (Place){source, function->node->start, function->node->end};
        Fork fork = fork_begin(shell);
        fork_arm(shell, &fork, call(shell, function, array_unknown(shell), false));
        fork_arm(shell, &fork, STATUS_TRUE);
        fork_join(shell, &fork);
    }
}
