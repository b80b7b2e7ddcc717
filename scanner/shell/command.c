/* Deciding what a command's first word is: a function, a builtin, a declared program, a script,
 * or something unknown. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/programs/invocation.h"

static Status program_ignore(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    shell_print(shell, has_trait(invocation, TRAIT_COUNTS)  ? expand_number(shell)
                       : has_trait(invocation, TRAIT_SAVED) ? world_some_content()
                                                            : value_unknown());
    return STATUS_LIKELY;
}

static Program *const programs[ACTION_COUNT] = {
    [ACTION_IGNORE] = program_ignore,
    [ACTION_COPY] = program_copy,
    [ACTION_MOVE] = program_copy,
    [ACTION_LINK] = program_copy,
    [ACTION_ARCHIVE] = program_archive,
    [ACTION_SEND] = program_send,
    [ACTION_COMPRESS] = program_compress,
    [ACTION_FILTER] = program_filter,
    [ACTION_CUT] = program_filter,
    [ACTION_TR] = program_filter,
    [ACTION_GREP] = program_filter,
    [ACTION_SED] = program_filter,
    [ACTION_AWK] = program_filter,
    [ACTION_JQ] = program_jq,
    [ACTION_TEE] = program_tee,
    [ACTION_WRAP] = program_wrap,
    [ACTION_INTERPRET] = program_interpret,
    [ACTION_DATABASE] = program_database,
    [ACTION_KEYCHAIN] = program_keychain,
    [ACTION_FIND] = program_find,
    [ACTION_ROBOCOPY] = program_robocopy,
    [ACTION_XCOPY] = program_xcopy,
    [ACTION_CMD] = program_cmd,
    [ACTION_POWERSHELL] = program_powershell,
    [ACTION_XARGS] = program_xargs,
    [ACTION_LIST] = program_list,
    [ACTION_STAGE] = program_stage,
    [ACTION_SESSION] = program_session,
    [ACTION_TEMPLATE] = program_template,
};

/* python3.12 is python, where it has no entry of its own. */
static Str without_version(Str name)
{
    while (name.len && (is_digit(name.ptr[name.len - 1]) || name.ptr[name.len - 1] == '.'))
        name.len--;
    return name;
}

const Command *command_declared(const Shell *shell, Fields argv, size_t *used)
{
    Str texts[LIMIT_SHELL_NAMING_WORDS];
    StrList words = {texts, .len = argv.len < LIMIT_SHELL_NAMING_WORDS ? argv.len
                                                                       : LIMIT_SHELL_NAMING_WORDS};
    for (size_t i = 0; i < words.len; i++)
        texts[i] = field_text(argv, i);
    texts[0] = path_base(field_text(argv, 0));
    str_strip_suffix(&texts[0], S(".exe"));
    const Command *command = commands_find(shell->machine->catalog->commands, words, used);
    if (command || without_version(texts[0]).len == texts[0].len)
        return command;
    texts[0] = without_version(texts[0]);
    return commands_find(shell->machine->catalog->commands, words, used);
}

/* The name with its subcommands, as in "docker cp". */
static Str verb_of(Shell *shell, const Command *command, Fields argv, size_t used)
{
    Str verb = path_base(field_text(argv, 0));
    for (size_t i = 1; i < used; i++) {
        Str word = field_text(argv, i);
        if (i + 1 == used || (word.len > 1 && name_has_word(command->name, word)))
            verb = str_format(shell->arena, "%.*s %.*s", STR_ARG(verb), STR_ARG(word));
    }
    return verb;
}

static bool is_filter(const Command *command)
{
    return command && command->action >= ACTION_FILTER && command->action <= ACTION_JQ;
}

bool command_only_filters(const Shell *shell, const Node *stages)
{
    for (size_t used; stages; stages = stages->next) {
        const Word *name = stages->kind == NODE_SIMPLE && !stages->redirects ? stages->words : NULL;
        if (!name || !is_filter(commands_find(shell->machine->catalog->commands,
                                              (StrList){(Str[]){name->written}, 1, 1}, &used)))
            return false;
    }
    return true;
}

static bool only_shows(const Invocation *invocation)
{
    const Shell *shell = invocation->shell;
    return is_filter(invocation->command) && shell->captures == shell->shown &&
           !shell->machine->run_depth && !shell->descriptors[1].file &&
           !invocation_option(invocation, ROLE_OUTPUT) && !has_trait(invocation, TRAIT_PAIR) &&
           !invocation_option(invocation, ROLE_IN_PLACE);
}

Status command_run_declared(Shell *shell, const Command *command, Fields argv, size_t used)
{
    Invocation invocation = {shell, command, verb_of(shell, command, argv, used),
                             .words = fields_from(argv, used)};
    /* rg's --files names its entry, but may stand anywhere among the options. */
    if (command->action == ACTION_LIST)
        invocation.words = fields_from(argv, 1);
    invocation_read_leading(&invocation, (Fields){argv.items, used, used});
    if (command->action != ACTION_FIND && command->action != ACTION_LIST &&
        command->action < ACTION_ROBOCOPY)
        invocation_parse(&invocation);
    world_only_show(shell->machine, only_shows(&invocation));
    Status status = programs[command->action](&invocation);
    world_only_show(shell->machine, false);
    return status;
}

static Status run_named(Shell *shell, Fields argv, bool sees_functions)
{
    Str name = field_text(argv, 0);
    Function *function = sees_functions ? map_get(&shell->functions, name) : NULL;
    if (function)
        return function_call(shell, function,
                             value_list(shell->arena, fields_elements(shell, argv, 1)));
    Builtin *builtin = builtin_named(str_contains(name, S("bin/")) ? path_base(name) : name);
    if (builtin)
        return builtin(shell, argv);
    size_t used;
    const Command *command = command_declared(shell, argv, &used);
    return command ? command_run_declared(shell, command, argv, used) : guess_run(shell, argv);
}

static void announce(Shell *shell, Fields argv, bool is_function, const Value *output)
{
    Effect effect = {EFFECT_COMMAND,
                     .verb = field_text(argv, 0),
                     .source = shell->input->value,
                     .target = files_cwd(shell),
                     .is_function = is_function,
                     .exports = shell->exports,
                     .output = output};
    effect.argv = (ValueList){NEW_ARRAY(shell->arena, const Value *, argv.len), .cap = argv.len};
    for (size_t i = 0; i < argv.len && machine_spend(shell->machine, 1); i++)
        VEC_PUSH(shell->arena, &effect.argv, argv.items[i].value);
    shell_emit(shell, effect);
    files_reach_cwd(shell);

    /* These are git's --git-dir and --work-tree by another spelling. */
    static const char *const repositories[] = {"GIT_DIR", "GIT_WORK_TREE"};
    for (size_t i = 0; i < COUNT_OF(repositories); i++) {
        const Variable *variable = map_get(&shell->variables, str_from(repositories[i]));
        if (variable && variable->exported && variable->value)
            files_reach(shell,
                        &(Field){array_at(shell, variable->value, 0), .written = variable->name},
                        REACH_OPERAND);
    }
}

/* A hole of its own for what a program prints, so that a gate can tell where a path came from.
 * NULL if nothing could take that output for a path. */
static const Value *output_hole(Shell *shell, Str name)
{
    bool is_finder = str_in(path_base(name), "find gfind");
    if (!(shell->captures || is_finder) ||
        (builtin_named(name) && !str_in(name, "ls dirname basename")))
        return NULL;
    return value_hole(shell->arena, HOLE_UNKNOWN,
                      str_format(shell->arena, OUTPUT_HOLE "%zu", shell->machine->steps_spent));
}

static Status run_naming_output(Shell *shell, Fields argv, bool sees_functions, const Value *hole)
{
    shell->unknown_output = hole;
    if (!hole || !shell->captures)
        return run_named(shell, argv, sees_functions);
    const Piece *outer = capture_begin(shell);
    shell->shown++; /* this capture hands on all that it takes */
    Status status = run_named(shell, argv, sees_functions);
    shell->shown--;
    const Value *printed = capture_end(shell, outer), *named = NULL;
    VALUE_EACH (item, printed) {
        if (!item->trace && item->kind == VALUE_TEXT && hole_in(item->text))
            item = value_text(
                shell->arena,
                str_replace(shell->arena, item->text, value_unknown()->text, hole->text), NULL);
        named = value_either(shell->machine, named, item);
    }
    shell_print(shell, printed->trace ? printed : named);
    return status;
}

/* Words are reached last, so that whatever ran could claim those that it read as commands. */
static Status run_watched(Shell *shell, Fields argv, bool sees_functions)
{
    if (!shell->machine->watched)
        return run_named(shell, argv, sees_functions);
    Str name = field_text(argv, 0);
    bool is_function = sees_functions && map_get(&shell->functions, name);
    const Value *output = is_function ? NULL : output_hole(shell, name);
    announce(shell, argv, is_function, output);
    const Value *cwd = shell->cwd->value;
    shell->machine->command_depth++;
    Status status = run_naming_output(shell, argv, sees_functions, output);
    shell->machine->command_depth--;
    const Value *cwd_after = shell->cwd->value;
    shell->cwd->value = cwd;
    argv.items[0].reached |= !str_contains(name, S("/")) && !hole_in(name);
    for (size_t i = 0; i < argv.len; i++)
        files_reach(shell, &argv.items[i], REACH_OPERAND);
    shell->cwd->value = cwd_after;
    return status;
}

/* Of a long run of words that may be absent, as an array built in branches gives, only the last
 * few are tried as the command's name. */
static Fields without_first(Fields argv)
{
    size_t optional = 0;
    while (optional < argv.len && argv.items[optional].optional)
        optional++;
    return fields_from(argv,
                       optional > LIMIT_SHELL_NAMING_WORDS ? optional - LIMIT_SHELL_VERB_WORDS : 1);
}

/* A first word that has alternatives, or may be absent, as $SUDO may, is tried each way. */
static Status run(Shell *shell, Fields argv, bool sees_functions)
{
    if (!argv.len || !shell_descend(shell))
        return STATUS_UNKNOWN;
    Field name = argv.items[0];
    Status status;
    if (name.value->kind == VALUE_TEXT && (!name.optional || value_is_unknown(name.value))) {
        status = run_watched(shell, argv, sees_functions);
    } else {
        Fork fork = fork_begin(shell);
        VALUE_EACH (alternative, name.value) {
            argv.items[0].value = alternative;
            fork_arm(shell, &fork, run_watched(shell, argv, sees_functions));
        }
        argv.items[0].value = name.value;
        if (name.optional)
            fork_arm(shell, &fork, run(shell, without_first(argv), sees_functions));
        status = fork_join(shell, &fork);
    }
    shell->depth--;
    return status;
}

Status command_run(Shell *shell, Fields argv)
{
    return run(shell, argv, true);
}

Status command_run_program(Shell *shell, Fields argv)
{
    return run(shell, argv, false);
}
