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

bool tool_run_command(const Tool *tool, Str command)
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
    const Json *field = tool_field(tool->input, COMMAND_KEYS);
    if (json_type(field) == JSON_ARRAY)
        return run_argv(tool, S(""), field);
    Str command;
    return tool_needs(tool, tool->input, COMMAND_KEYS, &command) && tool_run_command(tool, command);
}

bool tool_powershell(const Tool *tool)
{
    Str *command = &tool->call->command;
    return tool_needs(tool, tool->input, "command cmd", command) &&
           run(tool, (Program){.language = LANGUAGE_POWERSHELL, .text = *command});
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
    Str text = tool_string(tool->input, "chars input text content");
    return str_trim(text).len == 0 || tool_run_command(tool, text);
}

/* The functions that OMP gives to every eval cell, in terms that the engine knows. */
static const struct {
    const char *name, *python, *javascript;
} eval_helpers[] = {
    {"read", "def read(path, offset=1, limit=None): return open(path).read()",
     "var read = require('fs').readFileSync;"},
    {"write", "def write(path, content): open(path, 'w').write(content); return path",
     "var write = require('fs').writeFileSync;"},
    {"env", "def env(key, value=None): import os; return os.environ[key]",
     "function env(key) { return process.env[key] }"},
};

/* Whether the code calls a function of that name, and not a method. */
static bool calls_function(Str code, Str name)
{
    for (size_t from = 0, at; (at = str_find(str_skip(code, from), name)) != NOT_FOUND;) {
        char before = str_at(code, from + at - 1); /* 0 at the start */
        from += at + name.len;
        if (!is_word(before) && before != '.' && str_at(str_trim(str_skip(code, from)), 0) == '(')
            return true;
    }
    return false;
}

/* They go first, so that the cell's own functions of the same names win. */
static Program with_helpers(Arena *arena, Language language, Str code)
{
    Buf text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(eval_helpers); i++)
        if (calls_function(code, str_from(eval_helpers[i].name)))
            buf_format(&text, "%s\n",
                       language == LANGUAGE_PYTHON ? eval_helpers[i].python
                                                   : eval_helpers[i].javascript);
    buf_add(&text, code);
    return (Program){language, .text = buf_str(&text)};
}

bool tool_eval(const Tool *tool)
{
    Str code, language;
    if (!tool_needs(tool, tool->input, "code", &code) ||
        !tool_needs(tool, tool->input, "language", &language))
        return false;
    if (str_in(language, "py python"))
        return run(tool, with_helpers(tool->arena, LANGUAGE_PYTHON,
                                      notebook_cell_code(tool->arena, code)));
    if (str_in(language, "js javascript ts typescript"))
        return run(tool, with_helpers(tool->arena, LANGUAGE_TYPESCRIPT, code));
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
