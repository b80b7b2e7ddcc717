#include "scanner/source/eval/exit.h"

#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/statement.h"
#include "scanner/source/eval/token.h"

struct Deferred {
    Scope *scope;
    const Node *statement;
    size_t assigned; /* Counts.assigned, when it last ran */
    Deferred *earlier;
};

struct Reference {
    Binding *parameter;
    const Argument *argument;
    const Value *given, *left;
    bool is_rebound;
    Reference *next;
};

void exit_note_deferred(Interp *in, Scope *scope, const Node *statement)
{
    if (statement->kind == NODE_CALL && statement->b) /* its arguments are fixed by now */
        return;
    Deferred *deferred = NEW(in->arena, Deferred);
    *deferred = (Deferred){scope, statement, in->counts.assigned, in->activation->deferred};
    in->activation->deferred = deferred;
}

void exit_note_reference(Interp *in, Binding *parameter, const Argument *argument)
{
    Reference *reference = NEW(in->arena, Reference);
    *reference =
        (Reference){parameter, argument, parameter->value, .next = in->activation->references};
    in->activation->references = reference;
}

void exit_note_assignment(Interp *in, const Scope *scope, const Node *target)
{
    if (!dialect_in(scope)->assigns_through_star)
        return;
    NODE_EACH (part, target->kind == NODE_LIST ? target->a : NULL)
        exit_note_assignment(in, scope, part);
    bool rebinds = target->kind == NODE_NAME && !(target->flags & NODE_POINTED_TO);
    for (Reference *one = in->activation->references; one && rebinds; one = one->next)
        one->is_rebound |= one->parameter == scope_find(scope, target->text);
}

/* Runs those that are later than `oldest`, the latest first. */
static void run_deferred(Interp *in, const Deferred *oldest)
{
    Deferred *all = in->activation->deferred;
    size_t assigned = in->counts.assigned;
    Flow flow = in->flow;
    in->activation->deferred = NULL;
    for (Deferred *one = all; one != oldest && machine_spend(in->machine, 1); one = one->earlier) {
        in->flow = FLOW_ON;
        if (one->assigned < assigned)
            execute(in, one->scope, one->statement);
    }
    for (Deferred *one = all; one != oldest && !in->machine->out_of_steps; one = one->earlier)
        one->assigned = in->counts.assigned;
    in->flow = flow;
    in->activation->deferred = all;
}

void exit_block(Interp *in, const Scope *scope, Deferred *before)
{
    if (!dialect_in(scope)->defers_to_block)
        return;
    run_deferred(in, before);
    in->activation->deferred = before;
}

void exit_function(Interp *in)
{
    token_note_return(in);
    run_deferred(in, NULL);
    for (Reference *one = in->activation->references; one; one = one->next)
        one->left = value_either(in->machine, one->left, one->parameter->value);
}

const Value *exit_hand_back(Interp *in, const Activation *finished)
{
    const Value *all = NULL;
    for (const Reference *one = finished->references; one; one = one->next) {
        if (!one->left || one->left == one->given || one->is_rebound ||
            !(relevance_of(in->machine, one->left) || relevance_of(in->machine, one->given)))
            continue;
        all = value_either(in->machine, all, one->left);
        in->counts.kept++;
        const Node *variable = one->argument ? one->argument->node : NULL;
        if (variable && one->argument->scope && variable->kind >= NODE_NAME &&
            variable->kind <= NODE_INDEX)
            bind_pattern(in, one->argument->scope, variable, one->left,
                         variable->flags & NODE_DECLARES);
    }
    return all;
}
