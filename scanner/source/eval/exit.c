#include "scanner/source/eval/exit.h"

#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/statement.h"
#include "scanner/source/eval/token.h"

struct Deferred {
    Scope *scope;
    const Node *statement;
    size_t traced; /* Counts.traced, when it first ran */
    Deferred *earlier;
};

struct Reference {
    Binding *parameter;
    const Argument *argument;
    const Value *given, *left;
    Reference *next;
};

void exit_note_deferred(Interp *in, Scope *scope, const Node *statement)
{
    Deferred *deferred = NEW(in->arena, Deferred);
    *deferred = (Deferred){scope, statement, in->counts.traced, in->activation->deferred};
    in->activation->deferred = deferred;
}

void exit_note_reference(Interp *in, Binding *parameter, const Argument *argument)
{
    Reference *reference = NEW(in->arena, Reference);
    *reference =
        (Reference){parameter, argument, parameter->value, .next = in->activation->references};
    in->activation->references = reference;
}

static void run_deferred(Interp *in)
{
    Deferred *all = in->activation->deferred;
    size_t traced = in->counts.traced;
    in->activation->deferred = NULL;
    for (const Deferred *one = all; one && machine_spend(in->machine, 1); one = one->earlier) {
        if (one->traced != traced)
            execute(in, one->scope, one->statement);
        in->flow = FLOW_ON;
    }
    in->activation->deferred = all;
}

void exit_function(Interp *in)
{
    token_note_return(in);
    run_deferred(in);
    for (Reference *one = in->activation->references; one; one = one->next)
        one->left = value_either(in->machine, one->left, one->parameter->value);
}

const Value *exit_hand_back(Interp *in, const Activation *finished)
{
    const Value *all = NULL;
    for (const Reference *one = finished->references; one; one = one->next) {
        if (!one->left || one->left == one->given ||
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
