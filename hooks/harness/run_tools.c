/* The tools that run something. */
#include "hooks/harness/tool.h"
#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/carrier/notebook.h"

/* Takes the folder and the variables that the call gives its program. */
static bool run(const Tool *tool, Program program)
{
    Call *call = tool->call;
    Str folder = tool_string(tool->input, "workdir working_directory dir_path cwd");
    if (folder.len)
        call->host.cwd = tool_path(tool, folder);
    JSON_EACH (variable, json_get(tool->input, "env")) {
        Str setting = str_format(tool->arena, "%.*s=%.*s", STR_ARG(json_key(variable)),
                                 STR_ARG(json_string(variable)));
        VEC_PUSH(tool->arena, &call->host.environment, setting);
    }
    call->runs = true;
    call->program = program;
    if (program.text.len > LIMIT_COMMAND || call->command.len > LIMIT_COMMAND)
        return fail(tool->error, "the command is over the limit of %zu MiB", LIMIT_COMMAND / MIB);
    return true;
}

static bool run_command(const Tool *tool, Str command)
{
    tool->call->command = command;
    return run(tool, (Program){.language = LANGUAGE_SHELL, .text = command});
}

/* `first` (optional) and the strings of `rest`, with no shell between. */
static bool run_argv(const Tool *tool, Str first, const Json *rest)
{
    StrList arguments, argv = {0};
    if (!json_strings(tool->arena, rest, &arguments) || !(first.len || arguments.len))
        return fail(tool->error, "the %.*s call's \"%.*s\" is not a list of words",
                    STR_ARG(tool->call->tool), STR_ARG(json_key(rest)));
    if (first.len)
        VEC_PUSH(tool->arena, &argv, first);
    for (size_t i = 0; i < arguments.len; i++)
        VEC_PUSH(tool->arena, &argv, arguments.items[i]);

    Buf line = {.arena = tool->arena};
    for (size_t i = 0; i < argv.len; i++) {
        buf_add(&line, i ? S(" ") : S(""));
        buf_add_shell_word(&line, argv.items[i]);
    }
    tool->call->command = buf_str(&line);
    return run(tool, (Program){.language = LANGUAGE_SHELL, .argv = argv});
}

bool tool_shell(const Tool *tool)
{
    const char *keys = "command cmd";
    const Json *field = tool_field(tool->input, keys);
    if (json_type(field) == JSON_ARRAY)
        return run_argv(tool, S(""), field);
    Str command;
    return tool_needs(tool, tool->input, keys, &command) && run_command(tool, command);
}

/* Claude Code's Monitor runs a command, unless it only listens to a WebSocket. */
bool tool_monitor(const Tool *tool)
{
    return (tool_field(tool->input, "ws") && !tool_field(tool->input, "command")) ||
           tool_shell(tool);
}

/* What is typed into a running program is read as if that program were a shell. */
bool tool_typing(const Tool *tool)
{
    Str text = tool_string(tool->input, "chars input text");
    return str_trim(text).len == 0 || run_command(tool, text);
}

bool tool_eval(const Tool *tool)
{
    Str code, language;
    if (!tool_needs(tool, tool->input, "code", &code) ||
        !tool_needs(tool, tool->input, "language", &language))
        return false;
    if (str_in(language, "py python"))
        return run(tool, (Program){LANGUAGE_PYTHON, .text = notebook_cell_code(tool->arena, code)});
    if (str_in(language, "js javascript ts typescript"))
        return run(tool, (Program){LANGUAGE_TYPESCRIPT, .text = code});
    if (str_in(language, "rb ruby"))
        return run(tool, (Program){LANGUAGE_RUBY, .text = code});
    return fail(tool->error, "the eval call is in a language that tama does not read");
}

static bool run_named(const Tool *tool, const char *key)
{
    Str program;
    return tool_needs(tool, tool->input, key, &program) &&
           run_argv(tool, program, tool_field(tool->input, "args"));
}

bool tool_hub(const Tool *tool)
{
    Str operation = tool_string(tool->input, "op");
    if (str_is(operation, "start"))
        return run_named(tool, "application");
    return !str_is(operation, "send") || tool_typing(tool);
}

bool tool_debug(const Tool *tool)
{
    return !str_is(tool_string(tool->input, "action"), "launch") || run_named(tool, "program");
}
