/* The calls that run a program: command lines and argument lists. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/commands.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/call.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/guess/guess.h"
#include "scanner/source/library/knowledge.h"

const Value *environment_variable(Interp *in, const Value *names)
{
    const Value *value = NULL;
    VALUE_EACH (name, names) {
        Str text;
        const Value *given = in->run->environment && in->run->environment->kind == VALUE_RECORD &&
                                     value_is_known(name, &text)
                                 ? map_get(&in->run->environment->record->fields, text)
                                 : NULL;
        if (!given)
            given = value_is_known(name, &text) ? machine_variable(in->machine, text, in->place)
                                                : value_unknown();
        value = value_either(in->machine, value, given);
    }
    return value;
}

void add_words(Interp *in, ValueList *argv, const Value *value)
{
    bool has_list = false;
    VALUE_EACH (item, value)
        has_list |= item->kind == VALUE_LIST;
    ValueList words = has_list ? items_of(in, value) : (ValueList){.items = &value, .len = 1};
    for (size_t i = 0; i < words.len; i++)
        if (argv->len < LIMIT_PLAIN_WORDS ||
            relevance_of(in->machine, words.items[i]) >= RELEVANCE_MENTION)
            VEC_PUSH(in->arena, argv, as_text(in, words.items[i]));
}

/* Any item of the keychain may be a saved sign-in. */
static bool opens_keychain(const Interp *in, ValueList argv)
{
    Str words[2];
    if (argv.len < 2 || !value_is_known(argv.items[0], &words[0]) ||
        !value_is_known(argv.items[1], &words[1]))
        return false;
    words[0] = path_base(words[0]);
    size_t used = 0;
    const Command *command =
        commands_find(in->machine->catalog->commands, (StrList){.items = words, .len = 2}, &used);
    return command && command->action == ACTION_KEYCHAIN;
}

/* Otherwise, only what a store's name reaches is worth parsing. */
bool is_worth_running(const Interp *in, const Run *run)
{
    bool traced = in->machine->host || (run->cwd && run->cwd->trace) ||
                  (run->input && run->input->trace) || run->environment;
    for (size_t i = 0; i < run->argv.len; i++)
        traced |= run->argv.items[i]->trace != NULL;
    return (traced && run->argv.len) || opens_keychain(in, run->argv);
}

/* One word alone is a command line, as it is to system() and to most wrappers. */
const Value *start_program(Interp *in, Run run)
{
    if (!is_worth_running(in, &run))
        return value_unknown();
    run.language = LANGUAGE_SHELL;
    run.place = in->place;
    if (run.argv.len == 1) {
        run.text = run.argv.items[0];
        run.argv = (ValueList){0};
    }
    return machine_run(in->machine, &run);
}

static bool is_command_line(const Value *value)
{
    VALUE_EACH (item, value)
        if (item->kind == VALUE_TEXT && item->trace && str_find_byte(item->text, ' ') != NOT_FOUND)
            return true;
    return false;
}

static const Value *variables_for(Interp *in, const Value *environment)
{
    if (!environment || environment->kind != VALUE_RECORD ||
        relevance_of(in->machine, environment) != RELEVANCE_STORE)
        return NULL;
    const Value *texts = value_record(in->arena, NULL);
    const Map *fields = &environment->record->fields;
    for (size_t i = 0; i < fields->entries.len; i++)
        map_put(in->arena, &texts->record->fields, fields->entries.items[i].key,
                as_text(in, fields->entries.items[i].value));
    return texts;
}

/* To a file, or into the variable that is a buffer. */
static void redirect(Interp *in, const Invocation *call, const Value *output, const Value *sink)
{
    const Object *buffer = object_of(sink, OBJECT_SYMBOL);
    if (buffer && !buffer->symbol->is_free && !buffer->symbol->parent && output->trace)
        scope_assign(in, call->scope, buffer->symbol->name, output, false);
    if (object_of(sink, OBJECT_WRITER))
        emit(in, (Effect){.kind = EFFECT_WRITE,
                          .verb = verb_of(call),
                          .source = as_text(in, output),
                          .target = as_text(in, sink)});
}

/* The field that stores.json declares as `label`; or NULL. */
static const Value *setting_of(Interp *in, const Scope *scope, const Value *record, Does label)
{
    const Map *fields = record->kind == VALUE_RECORD ? &record->record->fields : NULL;
    for (size_t i = 0; fields && i < fields->entries.len && machine_spend(in->machine, 1); i++)
        if (is_declared_as(in, scope, fields->entries.items[i].key, label))
            return fields->entries.items[i].value;
    return NULL;
}

const Value *option_of(Interp *in, const Invocation *call, Does label)
{
    const Value *option = NULL;
    for (size_t i = 0; i < call->arguments.len && !option; i++) {
        Argument argument = call->arguments.items[i];
        option = is_declared_as(in, call->scope, argument.label, label)
                     ? argument.value
                     : setting_of(in, call->scope, argument.value, label);
    }
    return option;
}

static Run run_of(Interp *in, const Invocation *call)
{
    const Value *cwd = option_of(in, call, DOES_FOLDER_LABEL);
    const Value *input = option_of(in, call, DOES_INPUT_LABEL);
    Run run = {
        .verb = verb_of(call),
        .cwd = cwd ? path_at(in, cwd) : in->cwd,
        .input = input ? as_text(in, input) : NULL,
        .environment = variables_for(in, option_of(in, call, DOES_ENVIRONMENT_LABEL)),
    };
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        const Value *value = argument.value;
        if (i == 0 && !run.environment && call->arguments.len > 1) /* system(variables, command) */
            run.environment = variables_for(in, value);
        if (value && value->kind == VALUE_RECORD)
            value = setting_of(in, call->scope, value, DOES_ARGUMENTS_LABEL);
        if (!value || object_of(value, OBJECT_FUNCTION) ||
            (argument.label.len &&
             !is_declared_as(in, call->scope, argument.label, DOES_ARGUMENTS_LABEL)))
            continue;
        /* In exec(context, "cp a b") and run(box, ["cp", a, b]), the command starts late. */
        bool follows_unknown =
            run.argv.len && value_is_unknown(run.argv.items[run.argv.len - 1]) && run.argv.len == i;
        if (follows_unknown && (is_command_line(value) || value->kind == VALUE_LIST || i == 1) &&
            value_is_unknown(run.argv.items[0]))
            run.argv.len = 0;
        add_words(in, &run.argv, value);
        if (run.argv.len == 1 && is_command_line(run.argv.items[0]))
            break;
    }
    return run;
}

const Value *run_arguments(Interp *in, const Invocation *call, bool remote)
{
    Run run = run_of(in, call);
    run.remote = remote;
    const Value *output = start_program(in, run);
    redirect(in, call, output, option_of(in, call, DOES_OUTPUT_LABEL));
    if (callback_of(call))
        call_back(in, call->scope, callback_of(call), nil_value(), output);
    return output;
}

/* .NET takes a program's arguments as one text, which the program splits. */
static const Value *command_line(Interp *in, const Value *program, const Value *arguments)
{
    ValueList words = {0};
    add_words(in, &words, program);
    add_words(in, &words, arguments);
    return joined(in, value_list(in->arena, words), value_text(in->arena, S(" "), NULL));
}

/* A process that printed nothing of note stands as its command, to be run again with its input. */
static const Value *child_of(Interp *in, ValueList argv, const Value *output)
{
    if (output->trace || world_is_some_content(output))
        return output;
    const Value *child = value_record(in->arena, &command_type);
    map_put(in->arena, &child->record->fields, S(""), value_list(in->arena, argv));
    return child;
}

const Value *do_run(Interp *in, const Operands *op)
{
    if (has_trait(op, CALL_LINE) && op->from && op->with) {
        Invocation call = *op->call;
        call.arguments = (ArgumentList){0};
        VEC_PUSH(in->arena, &call.arguments,
                 (Argument){.value = command_line(in, op->from, op->with)});
        return run_arguments(in, &call, false);
    }
    /* A container's exec() is not the system's. */
    if (op->call->self && receiver_says(in, op->call, WORDS_GUEST))
        return NULL;
    const Value *output = run_arguments(in, op->call, false);
    return has_trait(op, CALL_CHILD) ? child_of(in, run_of(in, op->call).argv, output) : output;
}

/* shell.cp("-R", from, to) runs the program that it is named after. */
const Value *do_program(Interp *in, const Operands *op)
{
    Run run = {.verb = verb_of(op->call), .cwd = in->cwd};
    VEC_PUSH(in->arena, &run.argv, value_text(in->arena, op->call->name, NULL));
    for (size_t i = 0; i < op->call->arguments.len; i++)
        add_words(in, &run.argv, op->call->arguments.items[i].value);
    return start_program(in, run);
}

/* A command being built is a record, so that Swift's `task.arguments = [...]` just works. */
bool is_command(const Value *value)
{
    return value && value->kind == VALUE_RECORD && value->record->type == &command_type;
}

static ValueList *arguments_of(const Value *command)
{
    const Value *arguments = map_get(&command->record->fields, S(""));
    return arguments->list;
}

void feed_child(Interp *in, const Invocation *call, const Value *child, const Value *input)
{
    start_program(
        in,
        (Run){.verb = verb_of(call), .argv = *arguments_of(child), .cwd = in->cwd, .input = input});
}

const Value *do_argument(Interp *in, const Operands *op)
{
    for (size_t i = 0; i < op->call->arguments.len; i++) {
        const Value *value = op->call->arguments.items[i].value;
        value = value->kind == VALUE_RECORD
                    ? setting_of(in, op->call->scope, value, DOES_ARGUMENTS_LABEL)
                    : value;
        if (value)
            add_words(in, arguments_of(op->call->self), value);
    }
    return op->call->self;
}

/* command.current_dir(folder) is command.current_dir = folder. env(name, value) adds a variable. */
const Value *do_setting(Interp *in, const Operands *op)
{
    const Value *command = op->call->self;
    Str name;
    if (op->with && value_is_known(op->from, &name)) {
        const Value *variables = map_get(&command->record->fields, op->call->name);
        variables = variables ? variables : value_record(in->arena, NULL);
        store_member(in, variables, name, bind_field(in, name, op->with, in->place));
        store_member(in, command, op->call->name, variables);
    } else if (op->from) {
        store_member(in, command, op->call->name, op->from);
    }
    return command;
}

/* With the trait "runs", it is often handed on to be run, out of our sight. So it is run where it
 * is made, and again where it is started only if it has been changed since. */
const Value *do_command(Interp *in, const Operands *op)
{
    Invocation call = *op->call;
    call.self = value_record(in->arena, &command_type);
    if (op->rule->from.position)
        call.arguments = arguments_after(call.arguments, op->rule->from.position - 1);
    Map *fields = &call.self->record->fields;
    map_put(in->arena, fields, S(""), value_list(in->arena, (ValueList){0}));
    do_argument(in, &(Operands){.call = &call});
    if (has_trait(op, CALL_RUNS))
        map_put(in->arena, fields, S("printed"), run_arguments(in, &call, false));
    return call.self;
}

const Value *do_start(Interp *in, const Operands *op)
{
    const Value *command = op->rule->from.position ? op->from : op->call->self;
    if (!is_command(command))
        return NULL;
    const Scope *scope = op->call->scope;
    const Value *program = setting_of(in, scope, command, DOES_PROGRAM_LABEL);
    if (is_command(program)) { /* .NET's StartInfo */
        command = program;
        program = setting_of(in, scope, command, DOES_PROGRAM_LABEL);
    }
    const Value *more = setting_of(in, scope, command, DOES_ARGUMENTS_LABEL);
    const Value *cwd = setting_of(in, scope, command, DOES_FOLDER_LABEL);
    const Value *input = setting_of(in, scope, command, DOES_INPUT_LABEL);
    Run run = {
        .verb = verb_of(op->call),
        .cwd = cwd ? path_at(in, cwd) : in->cwd,
        .input = input ? as_text(in, input) : NULL,
        .environment = variables_for(in, setting_of(in, scope, command, DOES_ENVIRONMENT_LABEL)),
    };
    if (program)
        add_words(in, &run.argv, program);
    add_words(in, &run.argv, value_list(in->arena, *arguments_of(command)));
    if (more)
        add_words(in, &run.argv, more);
    if (has_trait(op, CALL_LINE) && run.argv.len == 2) {
        run.argv.items[0] = command_line(in, run.argv.items[0], run.argv.items[1]);
        run.argv.len = 1;
    }
    const Value *output = map_get(&command->record->fields, S("printed"));
    if (!output || cwd || input)
        output = start_program(in, run);
    redirect(in, op->call, output, setting_of(in, scope, command, DOES_OUTPUT_LABEL));
    return has_trait(op, CALL_CHILD) ? child_of(in, run.argv, output) : output;
}
