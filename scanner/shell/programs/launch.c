/* Programs that run something else: wrappers and interpreters. */
#include "scanner/base/path.h"
#include "scanner/model/mount.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/programs/invocation.h"
#include "scanner/shell/script.h"

/* NAME=VALUE for the command; says whether the word has that form. */
static bool set_variable(Shell *shell, const Value *word)
{
    Str first = value_alternative(word, 0)->text;
    Str name = str_slice(first, 0, shell_name_length(first));
    if (!name.len || str_at(first, name.len) != '=')
        return false;
    const Value *value = NULL;
    VALUE_EACH (item, word)
        value =
            value_either(shell->machine, value,
                         value_text(shell->arena, str_skip(item->text, name.len + 1), item->trace));
    shell_assign(shell, name, value);
    shell_export(shell, shell_variable(shell, name));
    return true;
}

/* To the command, a mount is a link. */
static void mount(const Invocation *invocation, const Value *word)
{
    Shell *shell = invocation->shell;
    Mount given = mount_read(word->text);
    if (given.outside.len && path_is_absolute(given.inside))
        shell_emit(
            shell,
            (Effect){EFFECT_LINK, .verb = invocation->verb, .tie = given.tie, .remote = true,
                     .source =
                         files_path(shell, value_text(shell->arena, given.outside, word->trace)),
                     .target = files_path(shell, value_text(shell->arena, given.inside, NULL))});
}

/* What is put into another machine's environment stays there. A bare NAME hands on its value. */
static void send_variable(const Invocation *invocation, const Value *word)
{
    Shell *shell = invocation->shell;
    Str name;
    bool is_known = value_is_known(word, &name);
    (void)(is_known && str_strip_prefix(&name, S("SendEnv="))); /* as ssh spells it */
    if (is_known && shell_name_length(name) == name.len)
        word = shell_variable(shell, name)->value;
    const Value *bytes = word ? world_bytes_in(shell->machine, word) : NULL;
    if (bytes && has_trait(invocation, TRAIT_REMOTE))
        shell_emit(shell, (Effect){EFFECT_WRITE, .verb = invocation->verb, .source = bytes,
                                   .remote = true});
}

/* Guess "exported-to-compose": a Compose file takes its variables from the shell, and a store's
 * bytes are exported for no other reason. */
static void send_exported(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    bool is_compose = str_contains(invocation->verb, S("compose"));
    for (size_t i = 0; is_compose && i < shell->exported.len; i++) {
        const Value *value = shell->exported.items[i]->value;
        if (value && value->trace)
            send_variable(invocation, value);
    }
}

static void prepare(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    send_exported(invocation);
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        if (option->role == ROLE_VARIABLE || option->role == ROLE_INPUT)
            send_variable(invocation, option->role == ROLE_INPUT ? files_read(shell, option->value)
                                                                 : option->value);
        if (option->role == ROLE_VARIABLE)
            set_variable(shell, option->value);
        else if (option->role == ROLE_MOUNT)
            VALUE_EACH (word, option->value)
                mount(invocation, word);
    }
    if (has_trait(invocation, TRAIT_REMOTE)) {
        bool logs_in = has_trait(invocation, TRAIT_JOINED);
        shell->remote = true;
        shell_set(shell, shell->cwd, logs_in ? machine_home(shell->machine) : value_unknown());
    }
    const Option *folder = invocation_option(invocation, ROLE_FOLDER);
    if (folder)
        files_change_folder(shell, folder->value);
}

/* A command line is reached through its own commands, and not as one operand. */
static Status run_line(const Invocation *invocation, const Value *text, Fields holders)
{
    Run run = script_request(invocation->shell, LANGUAGE_SHELL, invocation->verb, (Fields){0});
    run.text = text;
    for (size_t i = 0; i < holders.len; i++)
        holders.items[i].reached |= !value_is_unknown(text);
    return script_run_text(invocation->shell, run);
}

static Status run_wrapped(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Option *script = invocation_option(invocation, ROLE_SCRIPT);
    const Option *program = invocation_option(invocation, ROLE_PROGRAM);
    Fields command = invocation->rest;
    if (script)
        return run_line(invocation, script->value, (Fields){script->field, 1, 1});
    if (command.len && has_trait(invocation, TRAIT_JOINED))
        return run_line(invocation, array_join(shell, fields_elements(shell, command, 0)), command);
    while (command.len && set_variable(shell, command.items[0].value))
        command = fields_from(command, 1);
    if (program) {
        Fields whole = {0};
        VEC_PUSH(shell->arena, &whole, (Field){.value = program->value});
        for (size_t i = 0; i < command.len; i++) {
            VEC_PUSH(shell->arena, &whole, command.items[i]);
            command.items[i].reached = true;
        }
        command = whole;
    }
    if (command.len)
        return command_run_program(shell, command);
    /* With no command, su and ssh start a shell, which reads the input. */
    const Value *input = shell->input->value;
    if (input && !str_is(invocation->verb, "env"))
        return run_line(invocation, input, (Fields){0});
    shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}

const Value *invocation_carry_over(Shell *shell, const Value *value)
{
    if (!value || !value->trace)
        return value;
    const Value *carried = NULL;
    VALUE_EACH (item, value) {
        Str text = item->text;
        for (Hole hole = {0}; hole_find(item->text, hole.end, &hole);) {
            const Store *store = world_bytes_store(shell->machine, hole);
            if (store && shell_spend_bytes(shell, text.len))
                text = str_replace(shell->arena, text, str_slice(item->text, hole.start, hole.end),
                                   world_bytes(shell->machine, store, NULL, shell->place)->text);
        }
        item = text.ptr == item->text.ptr ? item : value_text(shell->arena, text, item->trace);
        carried = value_either(shell->machine, carried, item);
    }
    return carried;
}

static bool is_elsewhere(const Invocation *invocation)
{
    return has_trait(invocation, TRAIT_REMOTE) || str_in(invocation->verb, "su runuser") ||
           (str_in(invocation->verb, "sudo doas") && invocation_names(invocation, "-u --user"));
}

static Status run_elsewhere(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Input *input = shell->input;
    shell->input = NEW(shell->arena, Input);
    shell->input->value = invocation_carry_over(shell, input->value);
    for (size_t i = 0; i < invocation->rest.len; i++)
        invocation->rest.items[i].value =
            invocation_carry_over(shell, invocation->rest.items[i].value);
    const Piece *outer = capture_begin(shell);
    Status status = run_wrapped(invocation);
    shell_print(shell, invocation_carry_over(shell, capture_end(shell, outer)));
    shell->input = input;
    return status;
}

Status program_wrap(Invocation *invocation)
{
    Subshell subshell;
    subshell_begin(invocation->shell, &subshell);
    prepare(invocation);
    Status status = (is_elsewhere(invocation) ? run_elsewhere : run_wrapped)(invocation);
    subshell_end(invocation->shell, &subshell);
    return status == STATUS_LIKELY ? status : STATUS_UNKNOWN;
}

/* docker build -f FILE, or docker build - : the program is never a plain operand. */
static Status interpret_named(const Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Option *file = invocation_option(invocation, ROLE_INPUT);
    const Value *word = file ? file->value : NULL;
    for (size_t i = 0; i < invocation->operands.len && !word; i++)
        if (str_is(field_text(invocation->operands, i), "-"))
            word = invocation->operands.items[i].value;
    for (size_t i = 0; i < invocation->options.len; i++)
        if (invocation->options.items[i].role == ROLE_VARIABLE)
            send_variable(invocation, invocation->options.items[i].value);
    send_exported(invocation);
    Run run = script_request(shell, invocation->command->language, invocation->verb, (Fields){0});
    if (word && word->kind == VALUE_TEXT && str_is(word->text, "-"))
        word = value_text(shell->arena, S("/dev/stdin"), NULL);
    if (!word || !script_run_file(shell, run, word))
        shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}

Status program_interpret(Invocation *invocation)
{
    if (has_trait(invocation, TRAIT_OPTIONS))
        return interpret_named(invocation);
    Shell *shell = invocation->shell;
    Language language = invocation->command->language;
    bool is_shell = language_is_shell(language);
    const Option *inline_option = invocation_option(invocation, ROLE_INLINE);
    Fields words = invocation->rest;
    Run run = script_request(shell, language, invocation->verb, words);
    const Value *name = value_text(shell->arena, invocation->verb, NULL);
    if (invocation_surely(invocation, ROLE_NOTHING)) {
        shell_print(shell, value_unknown());
        return STATUS_UNKNOWN;
    }
    if (inline_option && words.len) {
        run.text = words.items[0].value;
        words.items[0].reached |= is_shell && !value_is_unknown(run.text);
        run.argv.items[0] = name;
        if (is_shell && words.len > 1) /* sh -c TEXT $0 $1 */
            run.argv = (ValueList){run.argv.items + 1, run.argv.len - 1, run.argv.len - 1};
        return script_run_text(shell, run);
    }
    bool names_no_file = !words.len || (is_shell && invocation_names(invocation, "-s"));
    if (!names_no_file && !str_is(field_text(words, 0), "-")) {
        if (!script_run_file(shell, run, words.items[0].value))
            shell_print(shell, value_unknown());
        return STATUS_UNKNOWN;
    }
    if (names_no_file) {
        run.argv = (ValueList){0};
        VEC_PUSH(shell->arena, &run.argv, name);
        for (size_t i = 0; i < words.len; i++)
            VEC_PUSH(shell->arena, &run.argv, words.items[i].value);
    }
    run.text = files_input(shell);
    run.input = NULL;
    return script_run_text(shell, run);
}
