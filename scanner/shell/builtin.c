/* The builtins that change the shell itself, and the table of all that the evaluator knows. */
#include "scanner/base/buf.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"
#include "scanner/shell/script.h"

Str builtin_options(Shell *shell, Fields *arguments, const char *valued, const Value **values)
{
    Buf letters = {.arena = shell->arena};
    for (Str word; (word = field_text(*arguments, 0)).len > 1 && word.ptr[0] == '-';) {
        *arguments = fields_from(*arguments, 1);
        if (str_is(word, "--"))
            break;
        for (size_t i = 1; i < word.len && word.ptr[1] != '-'; i++) {
            size_t index = str_find_byte(str_from(valued), word.ptr[i]);
            buf_add_byte(&letters, word.ptr[i]);
            if (index == NOT_FOUND)
                continue;
            bool follows = i + 1 == word.len && arguments->len;
            values[index] = follows ? arguments->items[0].value
                                    : value_text(shell->arena, str_skip(word, i + 1), NULL);
            *arguments = fields_from(*arguments, follows);
            break;
        }
    }
    return buf_str(&letters);
}

static void move_to(Shell *shell, Field *folder)
{
    files_reach(shell, folder, REACH_FOLDER);
    files_change_folder(shell, folder->value);
}

static Status builtin_cd(Shell *shell, Fields argv)
{
    Fields arguments = fields_from(argv, 1);
    builtin_options(shell, &arguments, "", NULL);
    if (arguments.len && !str_is(field_text(arguments, 0), "-")) {
        move_to(shell, &arguments.items[0]);
    } else {
        const Value *folder = shell_get(shell, arguments.len ? S("OLDPWD") : S("HOME"));
        move_to(shell, &(Field){array_at(shell, folder, 0), .written = S("cd")});
    }
    return STATUS_LIKELY;
}

static Status builtin_popd(Shell *shell, Fields argv)
{
    (void)argv;
    ValueList folders = array_elements(shell, shell->folders->value);
    bool optional;
    if (!folders.len)
        return STATUS_UNKNOWN;
    const Value *folder = array_present(shell, folders.items[--folders.len], &optional);
    files_change_folder(shell, folder);
    shell_set(shell, shell->folders, value_list(shell->arena, folders));
    return STATUS_LIKELY;
}

static Status builtin_pushd(Shell *shell, Fields argv)
{
    const Value *cwd = files_cwd(shell);
    Status status = argv.len > 1 ? builtin_cd(shell, argv) : builtin_popd(shell, argv);
    shell_set(shell, shell->folders,
              array_append(shell, shell->folders->value, (ValueList){&cwd, 1, 1}));
    return status;
}

static void unset_element(Shell *shell, Str name, Str index)
{
    Variable *variable = shell_variable(shell, name);
    size_t position;
    if (!variable->value || variable->value->kind != VALUE_LIST || shell->zsh ||
        !str_strip_prefix(&index, S("[")) || !str_strip_suffix(&index, S("]")) ||
        !str_to_size(index, &position))
        return;
    ValueList elements = array_elements(shell, variable->value);
    if (position < array_certain(shell, elements))
        shell_set(shell, variable, array_with(shell, elements, position, array_absent()));
}

static Status builtin_unset(Shell *shell, Fields argv)
{
    Fields names = fields_from(argv, 1);
    bool functions = str_contains(builtin_options(shell, &names, "", NULL), S("f"));
    for (size_t i = 0; i < names.len; i++) {
        Str name = field_text(names, i);
        names.items[i].reached = true;
        if (functions)
            map_put(shell->arena, &shell->functions, name, NULL);
        else if (name.len && shell_name_length(name) == name.len)
            shell_set(shell, shell_variable(shell, name), value_empty());
        else
            unset_element(shell, str_slice(name, 0, shell_name_length(name)),
                          str_skip(name, shell_name_length(name)));
    }
    return STATUS_TRUE;
}

static Status builtin_shift(Shell *shell, Fields argv)
{
    size_t count = 1;
    bool is_known = argv.len < 2 || str_to_size(field_text(argv, 1), &count);
    const Value *arguments = shell->arguments->value;
    shell_set(shell, shell->arguments,
              is_known ? array_from(shell, arguments, count)
                       : array_either(shell, arguments, NULL));
    return STATUS_LIKELY;
}

static Status builtin_set(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len; i++) {
        Str word = field_text(argv, i);
        bool is_option = word.len > 1 && (word.ptr[0] == '-' || word.ptr[0] == '+');
        if (!is_option || str_is(word, "--")) {
            shell_set(shell, shell->arguments,
                      value_list(shell->arena, fields_elements(shell, argv, i + is_option)));
            break;
        }
        i += str_ends(word, S("o"));
        if (str_contains(word, S("a")) || str_is(field_text(argv, i), "allexport"))
            shell->exports_all = word.ptr[0] == '-';
    }
    return STATUS_TRUE;
}

static Status builtin_shopt(Shell *shell, Fields argv)
{
    bool unsets = str_is(field_text(argv, 0), "unsetopt") || str_is(field_text(argv, 1), "-u");
    for (size_t i = 1; i < argv.len; i++)
        if (str_in(str_lower(shell->arena, field_text(argv, i)), "dotglob globdots glob_dots"))
            shell->dotglob = !unsets;
    return STATUS_UNKNOWN;
}

static Status builtin_eval(Shell *shell, Fields argv)
{
    const Value *text = array_join(shell, fields_elements(shell, argv, 1));
    for (size_t i = 1; i < argv.len; i++)
        argv.items[i].reached |= !value_is_unknown(text);
    return evaluate_text(shell, text);
}

static void defer(Shell *shell, Field *field, size_t skipped)
{
    field->reached = true;
    VALUE_EACH (whole, field->value) {
        const Value *text = value_text(shell->arena, str_skip(whole->text, skipped), whole->trace);
        VEC_PUSH(shell->arena, &shell->deferred, (Deferred){text, shell->place});
    }
}

static Status builtin_trap(Shell *shell, Fields argv)
{
    Fields arguments = fields_from(argv, 1);
    builtin_options(shell, &arguments, "", NULL);
    if (arguments.len > 1 && !str_is(field_text(arguments, 0), "-"))
        defer(shell, &arguments.items[0], 0);
    return STATUS_TRUE;
}

/* In a file an alias is there to be used. A live command's shell expands none. */
static Status builtin_alias(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len && !shell->machine->host; i++) {
        size_t equals = str_find_byte(field_text(argv, i), '=');
        if (equals != NOT_FOUND && argv.items[i].value->trace)
            defer(shell, &argv.items[i], equals + 1);
    }
    return STATUS_TRUE;
}

/* A live command's gates must not take the program for a file in the working folder. */
static Status builtin_which(Shell *shell, Fields argv)
{
    if (shell->machine->host && !str_contains(field_text(argv, argv.len - 1), S("/")))
        shell_print(shell, value_concat(shell->machine, value_unknown(),
                                        value_text(shell->arena, S("/bin/"), NULL)));
    shell_print(shell, argv.items[argv.len - 1].value);
    return STATUS_UNKNOWN;
}

static Status builtin_command(Shell *shell, Fields argv)
{
    Fields command = fields_from(argv, 1);
    const Value *name = NULL;
    Str letters = builtin_options(shell, &command, "a", &name);
    bool only_asks = str_contains(str_lower(shell->arena, letters), S("v"));
    return only_asks ? builtin_which(shell, argv) : command_run_program(shell, command);
}

static void leave_passes(Shell *shell, Flow flow, Str count)
{
    size_t loops = 1;
    str_to_size(count, &loops);
    shell->flow = flow;
    for (shell->leaving = shell->pass; loops > 1 && shell->leaving->outer; loops--)
        shell->leaving = shell->leaving->outer;
}

static Status builtin_leave(Shell *shell, Fields argv)
{
    Str name = field_text(argv, 0);
    size_t code;
    for (size_t i = 1; i < argv.len; i++)
        argv.items[i].reached = true;
    if (str_is(name, "exit") || (str_is(name, "return") && !shell->machine->frame))
        shell->exited = true;
    else if (str_is(name, "return"))
        shell->flow = FLOW_RETURN;
    else if (shell->loops)
        leave_passes(shell, str_is(name, "break") ? FLOW_BREAK : FLOW_CONTINUE,
                     field_text(argv, 1));
    return str_to_size(field_text(argv, 1), &code) ? status_of(code == 0) : STATUS_UNKNOWN;
}

static Status builtin_test(Shell *shell, Fields argv)
{
    Fields arguments = fields_from(argv, 1);
    arguments.len -= arguments.len && str_is(field_text(argv, 0), "[");
    return condition_test(shell, arguments);
}

static Status builtin_truth(Shell *shell, Fields argv)
{
    (void)shell;
    return status_of(!str_is(field_text(argv, 0), "false"));
}

static Status builtin_let(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len; i++)
        expand_arithmetic(shell, argv.items[i].value);
    return STATUS_UNKNOWN;
}

static Status builtin_getopts(Shell *shell, Fields argv)
{
    if (shell_name_length(field_text(argv, 2)))
        shell_assign(shell, field_text(argv, 2), value_unknown());
    shell_set(
        shell, shell_variable(shell, S("OPTARG")),
        value_either(shell->machine, value_unknown(), array_any(shell, shell->arguments->value)));
    shell_set(shell, shell_variable(shell, S("OPTIND")), value_unknown());
    return STATUS_UNKNOWN;
}

static Status builtin_printenv(Shell *shell, Fields argv)
{
    Str name = field_text(argv, 1);
    shell_print(shell, shell_name_length(name) ? array_at(shell, shell_get(shell, name), 0)
                                               : value_unknown());
    return STATUS_UNKNOWN;
}

Builtin *builtin_named(Str name)
{
    static const struct {
        const char *name;
        Builtin *run;
    } builtins[] = {
        {"echo", builtin_echo},
        {"print", builtin_echo},
        {"[", builtin_test},
        {"test", builtin_test},
        {"cd", builtin_cd},
        {"true", builtin_truth},
        {"false", builtin_truth},
        {":", builtin_truth},
        {"exit", builtin_leave},
        {"return", builtin_leave},
        {"break", builtin_leave},
        {"continue", builtin_leave},
        {"printf", builtin_printf},
        {"read", builtin_read},
        {"mapfile", builtin_mapfile},
        {"readarray", builtin_mapfile},
        {"pushd", builtin_pushd},
        {"popd", builtin_popd},
        {"unset", builtin_unset},
        {"shift", builtin_shift},
        {"set", builtin_set},
        {"shopt", builtin_shopt},
        {"setopt", builtin_shopt},
        {"unsetopt", builtin_shopt},
        {"eval", builtin_eval},
        {".", script_source},
        {"source", script_source},
        {"trap", builtin_trap},
        {"alias", builtin_alias},
        {"command", builtin_command},
        {"builtin", builtin_command},
        {"exec", builtin_command},
        {"which", builtin_which},
        {"let", builtin_let},
        {"getopts", builtin_getopts},
        {"printenv", builtin_printenv},
        {"pwd", utility_pwd},
        {"dirname", utility_dirname},
        {"basename", utility_basename},
        {"realpath", utility_realpath},
        {"readlink", utility_realpath},
        {"greadlink", utility_realpath},
        {"ls", utility_ls},
        {"getent", utility_getent},
        {"mkdir", utility_mkdir},
        {"rm", utility_rm},
        {"unlink", utility_rm},
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (str_at(name, 0) == *builtins[i].name && str_is(name, builtins[i].name))
            return builtins[i].run;
    return NULL;
}
