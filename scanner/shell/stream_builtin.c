/* The builtins that print text, and those that read it into variables. */
#include "scanner/shell/array.h"
#include "scanner/shell/escape.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

static bool has_letter(Str letters, char letter)
{
    return str_find_byte(letters, letter) != NOT_FOUND;
}

static const Piece *add_text(Shell *shell, const Piece *pieces, Str text, const Step *trace)
{
    return text.len ? piece_add(shell, pieces, value_text(shell->arena, text, trace)) : pieces;
}

Status builtin_echo(Shell *shell, Fields argv)
{
    Fields words = fields_from(argv, 1);
    bool escapes = shell->zsh;
    bool newline = true;
    for (; str_in(field_text(words, 0), "-n -e -E -ne -en -r -rn -l -rl --");
         words = fields_from(words, 1)) {
        escapes |= has_letter(field_text(words, 0), 'e');
        newline &= !has_letter(field_text(words, 0), 'n');
    }
    const Value *text = array_join(shell, fields_elements(shell, words, 0));
    /* dash decodes them unasked, and may well be what runs a file or a carrier's command. */
    escapes |= text->trace && !shell->machine->host && !str_is(field_text(argv, 1), "-E");
    text = escapes ? value_map(shell->arena, text, escape_decode) : text;
    (newline ? shell_print_line : shell_print)(shell, text);
    return STATUS_TRUE;
}

static const Value *converted(Shell *shell, Str conversion, const Value *argument)
{
    char letter = str_at(conversion, conversion.len - 1);
    if (letter == 'b')
        return value_map(shell->arena, argument, escape_decode);
    if (letter == 'q')
        return value_map(shell->arena, argument, escape_word);
    bool is_whole = letter == 's' && !has_letter(conversion, '.');
    return is_whole || value_is_known(argument, NULL) ? argument : value_unknown();
}

/* One use of the format, which takes what it needs from *arguments. */
static const Piece *format_once(Shell *shell, const Piece *pieces, const Value *format,
                                Fields *arguments)
{
    Str rest = format->text;
    for (size_t at; rest.ptr && (at = str_find_byte(rest, '%')) != NOT_FOUND;) {
        pieces = add_text(shell, pieces, escape_decode(shell->arena, str_slice(rest, 0, at)),
                          format->trace);
        size_t end = at + 1;
        while (has_letter(S("-+ #.*0123456789"), str_at(rest, end)))
            end++;
        Str conversion = str_slice(rest, at, end + 1);
        rest = str_skip(rest, end + 1);
        *arguments = fields_from(*arguments, has_letter(conversion, '*'));
        if (str_is(conversion, "%%")) {
            pieces = add_text(shell, pieces, S("%"), NULL);
        } else if (arguments->len) {
            pieces =
                piece_add(shell, pieces, converted(shell, conversion, arguments->items[0].value));
            *arguments = fields_from(*arguments, 1);
        }
    }
    return add_text(shell, pieces, escape_decode(shell->arena, rest), format->trace);
}

Status builtin_printf(Shell *shell, Fields argv)
{
    Fields words = fields_from(argv, 1);
    const Value *variable = NULL;
    if (str_in(field_text(words, 0), "-v --"))
        builtin_options(shell, &words, "v", &variable);
    const Value *text = NULL;
    VALUE_EACH (format, words.len ? words.items[0].value : value_empty()) {
        const Piece *pieces = NULL;
        Fields arguments = fields_from(words, 1);
        size_t before;
        do {
            before = arguments.len;
            pieces = format_once(shell, pieces, format, &arguments);
        } while (shell_spend_bytes(shell, format->text.len) && arguments.len &&
                 arguments.len < before);
        text = value_either(shell->machine, text, pieces_join(shell, pieces, NULL));
    }
    Str name;
    if (!variable)
        shell_print(shell, text);
    else if (value_is_known(variable, &name) && shell_name_length(name))
        shell_assign(shell, name, text);
    return STATUS_TRUE;
}

static Input *input_of(Shell *shell, const Value *descriptor)
{
    Str text;
    size_t number;
    if (!descriptor)
        return shell->input;
    bool is_open = value_is_known(descriptor, &text) && str_to_size(text, &number) &&
                   number < DESCRIPTORS && shell->descriptors[number].input;
    return is_open ? shell->descriptors[number].input : NEW(shell->arena, Input);
}

/* The alternatives of an input as one text, which holds every line of each. */
static const Value *merged(Shell *shell, const Value *value, Str separator)
{
    ValueList lines = files_lines(shell, value);
    const Piece *pieces = NULL;
    for (size_t i = 0; i < lines.len; i++)
        pieces = add_text(shell, piece_add(shell, pieces, lines.items[i]), separator, NULL);
    return pieces_join(shell, pieces, NULL);
}

/* NULL at the end of the input. A line that is a hole may be many, so it is never used up. */
static const Value *take_line(Shell *shell, Input *input, bool to_nul)
{
    if (!input->value || (!input->value->trace && world_is_some_content(input->value)))
        return value_unknown();
    if (input->value->kind == VALUE_CHOICE)
        input->value = merged(shell, input->value, to_nul ? S("\0") : S("\n"));
    Str line;
    Str rest = input->value->text;
    const Step *trace = input->value->trace;
    if (!str_next(&rest, to_nul ? '\0' : '\n', &line) || !shell_spend_bytes(shell, line.len))
        return NULL;
    const Value *value = value_text(shell->arena, to_nul ? line : str_trim(line), trace);
    if (rest.len || !value_is_unknown(value)) {
        input->value = value_text(shell->arena, rest, trace);
        shell->lines_read++;
    }
    return str_eq(value->text, value_unknown()->text) ? value_unknown() : value;
}

/* Moves the next word from *line; `separators` is $IFS. */
static Str take_word(Str *line, Str separators)
{
    size_t len = 0;
    while (len < line->len && !has_letter(separators, line->ptr[len]))
        len++;
    Str word = str_slice(*line, 0, len);
    *line = str_trim(str_skip(*line, len + 1));
    return word;
}

static void assign_words(Shell *shell, const Value *line, Fields names, const Value *array)
{
    Str separators = S(" \t\n");
    value_is_known(shell_variable(shell, S("IFS"))->value, &separators);
    Str rest = line->text;
    Str name;
    if (array && value_is_known(array, &name)) {
        ValueList words = {0};
        while (rest.len && machine_spend(shell->machine, 1))
            VEC_PUSH(shell->arena, &words,
                     value_text(shell->arena, take_word(&rest, separators), line->trace));
        if (hole_in(line->text))
            VEC_PUSH(shell->arena, &words, array_more());
        shell_set(shell, shell_variable(shell, name), value_list(shell->arena, words));
    }
    for (size_t i = 0; i < names.len; i++) {
        Str word = i + 1 < names.len ? take_word(&rest, separators) : rest;
        bool is_unknown = line == value_unknown() || (!word.len && hole_in(line->text));
        name = field_text(names, i);
        names.items[i].reached = true;
        if (shell_name_length(name))
            shell_assign(shell, str_slice(name, 0, shell_name_length(name)),
                         is_unknown ? value_unknown()
                                    : value_text(shell->arena, word, line->trace));
    }
}

Status builtin_read(Shell *shell, Fields argv)
{
    enum { ARRAY, DELIMITER, DESCRIPTOR, VALUED = 8 };
    const Value *values[VALUED] = {0};
    Fields names = fields_from(argv, 1);
    builtin_options(shell, &names, "aduinNpt", values);
    Field reply = {.value = value_text(shell->arena, S("REPLY"), NULL)};
    Str delimiter = S("\n");
    value_is_known(values[DELIMITER], &delimiter);
    const Value *line =
        take_line(shell, input_of(shell, values[DESCRIPTOR]), str_at(delimiter, 0) == '\0');
    assign_words(shell, line ? line : value_empty(), names.len ? names : (Fields){&reply, 1, 1},
                 values[ARRAY]);
    if (!line)
        return STATUS_FALSE;
    return value_is_unknown(line) || !delimiter.len ? STATUS_UNKNOWN : STATUS_TRUE;
}

Status builtin_mapfile(Shell *shell, Fields argv)
{
    enum { DESCRIPTOR, VALUED = 7 };
    const Value *values[VALUED] = {0};
    Fields names = fields_from(argv, 1);
    builtin_options(shell, &names, "udnOsCc", values);
    const Value *input = input_of(shell, values[DESCRIPTOR])->value;
    ValueList lines = files_lines(shell, input ? input : value_unknown());
    for (size_t i = 0; i < lines.len; i++)
        lines.items[i] = str_eq(lines.items[i]->text, value_unknown()->text)
                             ? array_more()
                             : value_through(shell->arena, lines.items[i], shell->place, NULL);
    if (!input || input->kind == VALUE_CHOICE || hole_in(input->text))
        VEC_PUSH(shell->arena, &lines, array_more());
    Str name = shell_name_length(field_text(names, 0)) ? field_text(names, 0) : S("MAPFILE");
    shell_set(shell, shell_variable(shell, name), value_list(shell->arena, lines));
    return STATUS_TRUE;
}
