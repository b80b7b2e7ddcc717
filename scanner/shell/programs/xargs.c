/* xargs and parallel, and the two steps that find shares with them. */
#include "scanner/shell/evaluate.h"
#include "scanner/shell/programs/invocation.h"

Fields invocation_fill(Shell *shell, Fields pattern, Str marker, const Value *item)
{
    Fields filled = {0};
    for (size_t i = 0; i < pattern.len; i++) {
        Field field = pattern.items[i];
        field.value = NULL;
        VALUE_EACH (word, pattern.items[i].value) {
            if (str_contains(word->text, marker) &&
                shell_spend_bytes(shell, word->text.len * (1 + item->text.len / marker.len))) {
                word = value_text(shell->arena,
                                  str_replace(shell->arena, word->text, marker, item->text),
                                  trace_join(shell->arena, word->trace, item->trace));
                field.reached |= hole_in(item->text);
            }
            field.value = value_either(shell->machine, field.value, word);
        }
        VEC_PUSH(shell->arena, &filled, field);
    }
    return filled;
}

Status invocation_spawn(Shell *shell, Fields command)
{
    Subshell subshell;
    Input *input = shell->input;
    subshell_begin(shell, &subshell);
    shell->input = NEW(shell->arena, Input);
    Status status = command_run_program(shell, command);
    shell->input = input;
    subshell_end(shell, &subshell);
    return status;
}

static ValueList split_at_blanks(Shell *shell, ValueList lines)
{
    ValueList words = {0};
    for (size_t i = 0; i < lines.len; i++) {
        Str rest = lines.items[i]->text;
        for (Str word; str_next(&rest, ' ', &word);)
            if (word.len)
                VEC_PUSH(shell->arena, &words,
                         value_text(shell->arena, word, lines.items[i]->trace));
    }
    return words;
}

/* What xargs reads, or what follows parallel's :::, which is cut from *command. */
static ValueList xargs_items(const Invocation *invocation, Fields *command, bool by_line)
{
    Shell *shell = invocation->shell;
    for (size_t i = 0; i < command->len; i++) {
        if (str_is(field_text(*command, i), ":::")) {
            ValueList items = {0};
            for (size_t j = i + 1; j < command->len; j++)
                VALUE_EACH (item, command->items[j].value)
                    VEC_PUSH(shell->arena, &items, item);
            command->len = i;
            return items;
        }
    }
    const Option *file = invocation_option(invocation, ROLE_INPUT);
    ValueList lines =
        files_lines(shell, file ? files_read(shell, file->value) : files_input(shell));
    return by_line ? lines : split_at_blanks(shell, lines);
}

static void run_appended(Shell *shell, Fields command, ValueList items)
{
    Fields whole = {0};
    for (size_t i = 0; i < command.len; i++)
        VEC_PUSH(shell->arena, &whole, command.items[i]);
    if (!command.len)
        VEC_PUSH(shell->arena, &whole, (Field){.value = value_text(shell->arena, S("echo"), NULL)});
    for (size_t i = 0; i < items.len; i++)
        VEC_PUSH(shell->arena, &whole,
                 (Field){items.items[i], items.items[i]->text,
                         .reached = hole_in(items.items[i]->text)});
    invocation_spawn(shell, whole);
}

/* parallel hands its command to a shell, which shows when that is one quoted line. */
static Fields through_shell(Shell *shell, Field line)
{
    Fields command = {0};
    VEC_PUSH(shell->arena, &command, (Field){.value = value_text(shell->arena, S("sh"), NULL)});
    VEC_PUSH(shell->arena, &command, (Field){.value = value_text(shell->arena, S("-c"), NULL)});
    VEC_PUSH(shell->arena, &command, line);
    return command;
}

Status program_xargs(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Option *replace = invocation_option(invocation, ROLE_DATA);
    bool is_parallel = has_trait(invocation, TRAIT_JOINED);
    Str marker = replace ? value_alternative(replace->value, 0)->text : S("");
    Fields command = invocation->rest;
    ValueList items =
        xargs_items(invocation, &command,
                    replace || is_parallel || invocation_names(invocation, "-0 -d --null"));
    marker = marker.len ? marker : S("{}");
    bool replaces = replace;
    for (size_t i = 0; i < command.len && is_parallel; i++)
        replaces |= str_contains(field_text(command, i), marker);
    Fields pattern =
        is_parallel && command.len == 1 ? through_shell(shell, command.items[0]) : command;
    size_t batch = replaces || is_parallel ? 1 : items.len;
    size_t most;
    if (!replaces && str_to_size(invocation_text(invocation, "-n -L"), &most))
        batch = most;
    for (size_t i = 0; i < items.len && batch && !shell->machine->out_of_steps; i += batch) {
        size_t count = batch < items.len - i ? batch : items.len - i;
        if (replaces)
            invocation_spawn(shell, invocation_fill(shell, pattern, marker, items.items[i]));
        else
            run_appended(shell, command, (ValueList){items.items + i, count, count});
    }
    for (size_t i = 0; i < command.len && items.len; i++)
        command.items[i].reached = true;
    return STATUS_LIKELY;
}
