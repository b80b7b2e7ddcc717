#include "scanner/source/source.h"

#include "scanner/base/limits.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/statement.h"

/* sys.argv, process.argv and ARGV, for a program that a command started. */
static void bind_arguments(Interp *in)
{
    if (in->run->argv.len == 0)
        return;
    Scope *scope = in->entry->scope;
    ValueList argv = in->run->argv;
    if (dialect_in(scope)->arguments_name) {
        argv = (ValueList){.items = argv.items + 1, .len = argv.len - 1};
        scope_assign(in, scope, str_from(dialect_in(scope)->arguments_name),
                     value_list(in->arena, argv), true);
        return;
    }
    argv.cap = argv.len;
    remember_field(in, S("argv"), S("argv"), value_list(in->arena, argv));
}

static void run_statements(Interp *in)
{
    NODE_EACH (statement, in->entry->tree->statements) {
        allow_following(in, LIMIT_STEPS_PER_ENTRY);
        in->flow = FLOW_ON;
        execute(in, in->entry->scope, statement);
    }
}

/* What is written onto a store may be a saved sign-in that another file's helper has read. */
static void seek_origins(Interp *in, Function *function)
{
    if (!in->linker || file_is_test(in->entry->tree->source->name))
        return;
    in->seeks_origins = true;
    function->result = NULL;
    allow_following(in, LIMIT_STEPS_PER_ENTRY);
    summarise(in, function);
    in->seeks_origins = false;
}

static void run_functions(Interp *in)
{
    for (size_t i = 0; i < in->functions.len && !in->machine->out_of_steps; i++) {
        Function *function = in->functions.items[i];
        allow_following(in, LIMIT_STEPS_PER_ENTRY);
        if (!function->was_run || function->scope->kind >= SCOPE_OF_CLASS)
            summarise(in, function);
        if (function->fills_store)
            seek_origins(in, function);
    }
}

/* A method may use a field that a later one sets. */
static void run_functions_again(Interp *in)
{
    size_t kept = 0;
    for (size_t i = 0; i < in->functions.len; i++) {
        Function *function = in->functions.items[i];
        if (function->scope->kind < SCOPE_OF_CLASS)
            continue;
        function->result = NULL;
        in->functions.items[kept++] = function;
    }
    in->functions.len = kept;
    run_functions(in);
}

static const Tree *tree_of(Machine *machine, const Source *source)
{
    const Tree *tree = machine->linker ? machine->linker->entry : NULL;
    if (!tree || tree->source != source) {
        Arena scratch = {0};
        tree = tree_parse(machine->arena, &scratch, source);
        arena_release(&scratch);
    }
    machine->too_deep |= tree->too_deep;
    machine->parsed[source->language].statements += tree->count.statements;
    machine->parsed[source->language].recovered += tree->count.recovered;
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
    module_of(&in, tree_of(machine, source));
    bind_arguments(&in);
    run_statements(&in);
    run_functions(&in);
    if (in.learned)
        run_functions_again(&in);
    if (in.linker)
        offer_leads(&in);
    return in.printed ? in.printed : value_unknown();
}
