/* Starts a shell, runs a text in it, and then runs what the text left for later.
 *
 *     parse*.c                   text -> syntax.h
 *     expand.c, parameter.c      words -> values
 *     evaluate.c, simple.c       statements, on the variables and forks of state.h
 *     command.c, programs/       a command's words -> effects, as stores.json declares them */
#include "scanner/shell/shell.h"

#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"

Status evaluate_source(Shell *shell, const Source *source)
{
    Machine *machine = shell->machine;
    Language dialect = shell->zsh ? LANGUAGE_ZSH : LANGUAGE_SHELL;
    Script script = shell_parse(shell->arena, source->text, dialect);
    machine->too_deep |= script.too_deep;
    /* Where a hole stands for syntax, an error says nothing of the text or of the parser. */
    if (!source->host.source || !hole_in(source->text)) {
        machine->parsed[dialect].statements += script.count.statements;
        machine->parsed[dialect].recovered += script.count.recovered;
    }

    const Source *outer = shell->source;
    Place place = shell->place;
    shell->source = source;
    for (size_t i = 0; i < script.functions.len && !machine->host; i++)
        function_of(shell, script.functions.items[i]);
    if (script.unclosed && !source->host.source)
        machine_lose(machine, LOSS_SYNTAX, NULL,
                     (Place){source, script.unclosed - 1, (uint32_t)source->text.len});
    Status status = evaluate_list(shell, script.body);
    shell->source = outer;
    shell->place = place;
    return status;
}

Status evaluate_text(Shell *shell, const Value *text)
{
    Machine *machine = shell->machine;
    if (machine->run_depth >= LIMIT_RUN_DEPTH) {
        machine->too_deep = true;
        return STATUS_UNKNOWN;
    }
    machine->run_depth++;
    Fork fork = fork_begin(shell);
    VALUE_EACH (item, text) {
        Source *source = NEW(shell->arena, Source);
        *source = (Source){.text = item->text, .host = shell->place, .origin = item->trace};
        source->language = shell->zsh ? LANGUAGE_ZSH : LANGUAGE_SHELL;
        if (value_is_unknown(item))
            shell_doubt_switches(shell);
        bool runs = !value_is_unknown(item) && machine_spend(machine, item->text.len);
        fork_arm(shell, &fork, runs ? evaluate_source(shell, source) : STATUS_UNKNOWN);
    }
    machine->run_depth--;
    return fork_join(shell, &fork);
}

static const Value *as_text(const Value *value)
{
    VALUE_EACH (item, value)
        if (item->kind != VALUE_TEXT)
            return value_unknown();
    return value;
}

static void inherit(Shell *shell, const Value *environment)
{
    const Map *settings = &environment->record->fields;
    for (size_t i = 0; i < settings->entries.len && machine_spend(shell->machine, 2); i++) {
        Str name = settings->entries.items[i].key;
        const Value *value = settings->entries.items[i].value;
        Str function = name;
        bool is_function = str_strip_suffix(&function, S("()")) && value->kind == VALUE_NATIVE;
        if (is_function)
            map_put(shell->arena, &shell->functions, function, value->native);
        if (!is_function && shell_name_length(name) != name.len)
            continue;
        Variable *variable = shell_variable(shell, name);
        shell_set(shell, variable, is_function ? value : as_text(value));
        shell_export(shell, variable);
    }
}

/* The names of the shell's own variables are ones that no script can assign. */
static void start(Shell *shell, const Run *run)
{
    shell->cwd = shell_variable(shell, S("/cwd"));
    shell->cwd->value = run->cwd ? as_text(run->cwd) : NULL;
    shell->folders = shell_variable(shell, S("/folders"));
    shell->arguments = shell_variable(shell, S("/arguments"));
    shell->call = shell->pass = NEW(shell->arena, Region);
    shell->input = NEW(shell->arena, Input);
    shell->input->value = run->input ? as_text(run->input) : NULL;
    if (run->environment && run->environment->kind == VALUE_RECORD)
        inherit(shell, run->environment);

    ValueList arguments = {0};
    for (size_t i = 1; i < run->argv.len; i++)
        VEC_PUSH(shell->arena, &arguments, as_text(run->argv.items[i]));
    if (run->argv.len && shell->source && !shell->source->name.len)
        shell_variable(shell, S("0"))->value = as_text(run->argv.items[0]);
    shell->arguments->value =
        run->argv.len ? value_list(shell->arena, arguments) : array_unknown(shell);
}

static void run_argv(Shell *shell, ValueList argv)
{
    Fields fields = {0};
    for (size_t i = 0; i < argv.len; i++) {
        const Value *word = as_text(argv.items[i]);
        VEC_PUSH(shell->arena, &fields, (Field){word, .written = value_alternative(word, 0)->text});
    }
    command_run(shell, fields);
}

static void run_deferred(Shell *shell)
{
    for (size_t i = 0, count = shell->deferred.len; i < count; i++) {
        shell->place = shell->deferred.items[i].place;
        evaluate_text(shell, shell->deferred.items[i].text);
    }
    shell->deferred.len = 0;
}

static Shell *shell_new(Machine *machine, const Source *source, const Run *run)
{
    Shell *shell = NEW(machine->arena, Shell);
    *shell = (Shell){.machine = machine,
                     .arena = machine->arena,
                     .source = source,
                     .place = run->place,
                     .zsh = source && source->language == LANGUAGE_ZSH,
                     .remote = run->remote};
    start(shell, run);
    return shell;
}

const Value *shell_evaluate(Machine *machine, const Source *source, const Run *run)
{
    bool own_sake = source && !run->language && !run->text;
    Shell *shell = shell_new(machine, source, run);
    shell->output_wanted = !own_sake;
    if (source)
        evaluate_source(shell, source);
    else
        run_argv(shell, run->argv);
    shell->flow = FLOW_ON;
    run_deferred(shell);
    const Value *printed = output_join(shell, shell->output, NULL);
    /* A file that another runs has its functions read when it is read for its own sake. */
    if (source && !machine->host && (own_sake || !source->name.len))
        function_call_the_rest(shell, source);
    run_deferred(shell);
    return printed;
}
