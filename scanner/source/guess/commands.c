/* Commands and scripts that are there to be run, though we cannot see by what. */
#include "scanner/model/commands.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/source/guess/guess.h"

/* "given-a-command": launch("rsync", [...]) and launch(["rsync", ...]). A test only compares such
 * lists. */
static bool is_given_a_command(Interp *in, const Invocation *call)
{
    const Value *first = argument_at(call, 0);
    const Value *words = first && first->kind == VALUE_LIST ? first : argument_at(call, 1);
    if (!words || words->kind != VALUE_LIST || words->list->len == 0 ||
        call->scope->module->tree->source->is_test)
        return false;
    Str program;
    if (!value_is_known(words == first ? words->list->items[0] : first, &program))
        return false;
    Str subcommand = S("");
    value_is_known(words->list->items[words == first && words->list->len > 1], &subcommand);
    size_t used = 0;
    return commands_find(in->machine->catalog->commands,
                         (StrList){.items = (Str[]){program, subcommand}, .len = 2}, &used);
}

bool runs_a_command(Interp *in, const Invocation *call, bool has_store)
{
    /* "run-by-name" */
    return (has_store && name_says(in, call->name, WORDS_RUN)) ||
           (in->counts.traced && is_given_a_command(in, call));
}

/* "shell-in-list": ["sh", "-c", script] */
void run_shell_in_list(Interp *in, ValueList items)
{
    for (size_t i = 2; i < items.len; i++) {
        Str shell, option;
        if (!items.items[i]->trace || !value_is_known(items.items[i - 1], &option) ||
            !value_is_known(items.items[i - 2], &shell) ||
            !str_in(path_base(shell), "sh bash zsh dash ash") || !str_starts(option, S("-")) ||
            !str_contains(option, S("c")))
            continue;
        Run run = {.verb = shell, .remote = true};
        for (size_t j = i - 2; j < items.len; j++)
            add_words(in, &run.argv, items.items[j]);
        start_program(in, run);
    }
}

/* Whether a line closes one of the shell's blocks, and the text is no Markdown that quotes it. */
static bool is_part_of_a_script(Str text)
{
    bool closes_block = false;
    for (Str line; str_next(&text, '\n', &line);) {
        line = str_trim(line);
        if (str_starts(line, S("```")))
            return false;
        closes_block |= str_in(line, "fi done esac");
    }
    return closes_block;
}

/* "Run this:" */
static bool starts_as_prose(Str text)
{
    Str rest = str_trim(text);
    Str word = str_take_word(&rest);
    return word.len > 1 && is_upper(word.ptr[0]) && is_lower(word.ptr[1]) &&
           str_find_byte(S(" :,"), str_at(rest, 0)) != NOT_FOUND;
}

static bool is_dockerfile(Str text)
{
    for (Str line; str_next(&text, '\n', &line);) {
        line = str_trim(line);
        if (line.len && line.ptr[0] != '#' && !str_starts(line, S("ARG ")))
            return str_starts(line, S("FROM "));
    }
    return false;
}

static Language language_of_text(Interp *in, const Value *text, bool is_called_a_script)
{
    Language language = language_of_file(S(""), str_trim(text->text));
    if (language)
        return language_is_shell(language) ? language : LANGUAGE_NONE;
    if (is_dockerfile(text->text))
        return LANGUAGE_DOCKERFILE;
    bool is_shell = relevance_of(in->machine, text) >= RELEVANCE_MENTION &&
                    str_find_byte(text->text, ' ') != NOT_FOUND && !world_holds_bytes(text->text) &&
                    !starts_as_prose(text->text) &&
                    (is_called_a_script || is_part_of_a_script(text->text));
    return is_shell ? LANGUAGE_SHELL : LANGUAGE_NONE;
}

/* In a test, such a text is the input. */
static void run_scripts(Interp *in, const Value *value, bool is_called_a_script)
{
    size_t count = 0;
    Map stores = {0};
    VALUE_EACH (text, value->trace && !place_is_test(in->place) ? value : NULL) {
        Language language = text->kind == VALUE_TEXT && text->trace
                                ? language_of_text(in, text, is_called_a_script)
                                : LANGUAGE_NONE;
        if (language &&
            (relevance_adds_store(in->machine, text, &stores) || count++ < LIMIT_SCRIPTS))
            machine_run(
                in->machine,
                &(Run){.language = language, .place = in->place, .text = text, .remote = true});
    }
}

/* "script-in-text": a text that begins as a script or a Dockerfile does, or has the shell's blocks.
 */
void run_if_script(Interp *in, const Value *value)
{
    run_scripts(in, value, false);
}

/* "script-by-name": so is any text that seedCommand() gives. Only a function that runs on its own
 * counts, since what a caller does with the text will show. */
void run_if_returned_script(Interp *in, const Value *value)
{
    const Frame *frame = in->machine->frame;
    if (frame && !frame->site.source && value->trace)
        run_scripts(in, value,
                    name_ends_with_any(frame->name, in->machine->catalog->evidence[WORDS_SCRIPT]));
}

/* "shell-in-record": a shell and its script in two fields, as a container's specification has it.
 */
void run_shell_in_record(Interp *in, ArgumentList fields)
{
    ValueList words = {0};
    size_t lists = 0;
    for (size_t i = 0; i < fields.len && in->counts.traced; i++) {
        if (str_in(fields.items[i].label,
                   "Entrypoint entrypoint Command command Cmd cmd Args args")) {
            add_words(in, &words, fields.items[i].value);
            lists++;
        }
    }
    if (lists > 1)
        run_shell_in_list(in, words);
}
