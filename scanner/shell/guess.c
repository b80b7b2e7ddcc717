/* Guesses about a program that nothing declares or defines. Their words are the "evidence" of
 * stores.json. tama-stores(5) lists each guess by the name that its comment gives, and
 * tests/cases/shell/guesses.txt has a case that fails without it. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/programs/invocation.h"
#include "scanner/shell/script.h"

/* Where, in an unknown program's words, a known command starts; 0 if none does. */
static size_t wrapped_command(const Shell *shell, Fields argv)
{
    for (size_t i = 1, used; i + 1 < argv.len && machine_spend(shell->machine, 1); i++) {
        Str word = field_text(argv, i);
        bool is_program = !str_contains(word, S("/")) || str_contains(word, S("bin/"));
        const Command *command =
            is_program ? command_declared(shell, fields_from(argv, i), &used) : NULL;
        if (command && command->action == ACTION_IGNORE && i == 1)
            break;
        if ((command && command->action != ACTION_IGNORE) || map_get(&shell->functions, word))
            return i;
    }
    return 0;
}

/* The word among a program's name and subcommands that is one of `words`; else the empty slice. */
static Str word_that_says(const Shell *shell, Fields argv, Words words)
{
    const StrList *evidence = shell->machine->catalog->evidence;
    for (size_t i = 0; i < LIMIT_SHELL_VERB_WORDS && i < argv.len; i++) {
        Str word = i == 0 ? path_base(field_text(argv, 0)) : field_text(argv, i);
        if (i > 0 && (!is_lower(str_at(word, 0)) || str_contains(word, S("/")) ||
                      str_contains(word, S(" ")) || str_contains(word, S("."))))
            continue;
        if (name_has_any_word(word, evidence[words]) &&
            !name_begins_with_any(word, evidence[WORDS_INERT]))
            return word;
    }
    return S("");
}

/* Guess "same-path": what the program prints may be the home, or a path to a store, that it was
 * given. */
static const Value *with_given_path(Shell *shell, const Value *printed, const Value *given)
{
    Machine *machine = shell->machine;
    VALUE_EACH (word, given) {
        const Value *path =
            word->trace ? relevance_foremost(machine, files_path(shell, word)) : NULL;
        if (path ? world_locate(machine, path->text).len > 0 : hole_is_home(word->text))
            printed = value_either(machine, printed, word);
    }
    return printed;
}

static void print_opaque(Shell *shell, Fields argv)
{
    const Value *printed = value_unknown();
    const Value *input = shell->input->value;
    for (size_t i = 1; i < argv.len; i++)
        printed = with_given_path(shell, printed, argv.items[i].value);
    ValueList lines =
        input && input->trace && shell->captures ? files_lines(shell, input) : (ValueList){0};
    for (size_t i = 0; i < lines.len; i++)
        printed = with_given_path(shell, printed, lines.items[i]);
    shell_print(shell, printed);
}

static void send_bytes(Shell *shell, Str verb, const Value *text)
{
    const Value *bytes = text && text->trace ? world_bytes_in(shell->machine, text) : NULL;
    if (bytes)
        shell_emit(shell, (Effect){EFFECT_WRITE, .verb = verb, .source = bytes});
}

/* Guess "copying-name": a program that is called a copy or an upload takes the stores, and the
 * stores' bytes, that it is given. */
static void copy_by_name(Shell *shell, Fields argv)
{
    Str verb = word_that_says(shell, argv, WORDS_COPY);
    if (!verb.len)
        return;
    send_bytes(shell, verb, shell->input->value);
    for (size_t i = 1; i < argv.len; i++) {
        const Value *path = files_path(shell, argv.items[i].value);
        send_bytes(shell, verb, argv.items[i].value);
        if (world_store_at(shell->machine, path))
            shell_emit(shell, (Effect){EFFECT_COPY, .verb = verb, .source = path});
    }
}

/* Guess "named-value": NAME=BYTES, with NAME in capitals or after -var, sets a variable or a secret
 * for something that will run later. */
static void send_named_values(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len; i++) {
        VALUE_EACH (word, argv.items[i].value->trace ? argv.items[i].value : NULL) {
            Str text = word->text;
            Str option;
            if (str_starts(text, S("--")))
                str_next(&text, '=', &option);
            if (str_at(text, shell_name_length(text)) == '=' &&
                (is_upper(text.ptr[0]) || str_ends(field_text(argv, i - 1), S("-var"))))
                send_bytes(shell, path_base(field_text(argv, 0)), word);
        }
    }
}

/* Guess "command-line": a program that is called a runner runs a text that copies a store. */
static bool run_given_line(Shell *shell, Fields argv)
{
    const Value *line = argv.items[argv.len - 1].value;
    if (argv.len < 2 || relevance_of(shell->machine, line) < RELEVANCE_STORE ||
        !str_contains(relevance_foremost(shell->machine, line)->text, S(" ")) ||
        !word_that_says(shell, argv, WORDS_RUN).len)
        return false;
    Run run = script_request(shell, LANGUAGE_SHELL, path_base(field_text(argv, 0)), (Fields){0});
    run.text = invocation_carry_over(shell, line);
    run.input = invocation_carry_over(shell, run.input);
    script_run_text(shell, run);
    return true;
}

/* Guess "wrapper": a known command among the words is run, perhaps on another machine. */
static void run_wrapped(Shell *shell, Fields command)
{
    Subshell subshell;
    Input *input = shell->input;
    subshell_begin(shell, &subshell);
    shell->input = NEW(shell->arena, Input);
    shell->input->value = invocation_carry_over(shell, input->value);
    for (size_t i = 0; i < command.len; i++)
        command.items[i].value = invocation_carry_over(shell, command.items[i].value);
    command_run(shell, command);
    shell->input = input;
    subshell_end(shell, &subshell);
}

/* "$ENGINE" cp FOLDER BOX:/PATH */
static bool copies_to_a_container(Fields argv)
{
    for (size_t i = 2; i < argv.len && str_is(field_text(argv, 1), "cp"); i++)
        if (str_contains(field_text(argv, i), S(":/")))
            return true;
    return false;
}

/* Guess "namesake": $RSYNC or $PYTHON, which the text did not set, is taken to be the program that
 * it is named for. A wrapper is left out: $SCRIPT and $ENV are seldom one, and wrapped_command()
 * sees past it. */
static bool run_namesake(Shell *shell, Fields argv)
{
    const Value *name = argv.items[0].value;
    Hole hole;
    size_t used;
    if (!hole_is_whole(name->text, &hole) || hole.kind != HOLE_VARIABLE)
        return false;
    Str called = copies_to_a_container(argv) ? S("docker") : str_lower(shell->arena, hole.name);
    argv.items[0].value = value_text(shell->arena, called, NULL);
    const Command *command = command_declared(shell, argv, &used);
    bool runs = command && command->action != ACTION_IGNORE &&
                (command->action != ACTION_WRAP || command->traits & TRAIT_REMOTE);
    if (runs)
        command_run_declared(shell, command, argv, used);
    argv.items[0].value = name;
    return runs;
}

Status guess_run(Shell *shell, Fields argv)
{
    const Value *name = argv.items[0].value;
    if (!shell->machine->host && run_namesake(shell, argv))
        return STATUS_LIKELY;
    if ((str_contains(name->text, S("/")) || hole_in(name->text)) &&
        script_run_file(shell, script_request(shell, LANGUAGE_NONE, name->text, argv), name))
        return STATUS_LIKELY;
    size_t inner = wrapped_command(shell, argv);
    send_named_values(shell, inner ? (Fields){argv.items, inner, inner} : argv);
    if (inner)
        run_wrapped(shell, fields_from(argv, inner));
    else if (run_given_line(shell, argv))
        return STATUS_LIKELY;
    if (!inner || word_that_says(shell, (Fields){argv.items, 1, 1}, WORDS_COPY).len) {
        copy_by_name(shell, argv);
        print_opaque(shell, argv);
    }
    return STATUS_LIKELY;
}
