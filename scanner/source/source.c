#include "scanner/source/source.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/source/eval/bodies.h"

static const Tree *tree_of(Machine *machine, const Source *source)
{
    const Tree *tree = machine->linker ? machine->linker->entry : NULL;
    if (!tree || tree->source != source) {
        Arena scratch = {0};
        tree = tree_parse(machine->arena, &scratch, source);
        arena_inherit(machine->arena, &scratch);
    }
    machine->too_deep |= tree->too_deep;
    machine->parsed[source->language].statements += tree->count.statements;
    machine->parsed[source->language].recovered += tree->count.recovered;
    for (size_t i = 0; i < tree->skipped.len; i++)
        machine_lose(machine, LOSS_SYNTAX, NULL, tree->skipped.items[i]);
    return tree;
}

const Value *source_evaluate(Machine *machine, const Source *source, const Run *run)
{
    Activation top = {0};
    Interp in = {
        .machine = machine,
        .arena = machine->arena,
        .linker = source->host.source ? NULL : machine->linker,
        .run = run,
        .cwd = run->cwd,
        .place = {source, 0, 0},
        .activation = &top,
        .counts.traced = run->argv.len,
    };
    bodies_run(&in, tree_of(machine, source));
    /* Not every way to print is followed, so a plain answer must rule out no arm of the caller's.
     */
    return in.printed && in.printed->trace ? in.printed
                                           : value_either(machine, in.printed, value_unknown());
}
