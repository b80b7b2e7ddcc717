/* What a Dockerfile would do, as it is built and when its image starts.
 *
 * USER needs no handling: whoever the user is, ~ and $HOME stay the hole for a home. */
#include "scanner/base/path.h"
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/instruction.h"
#include "scanner/carrier/interpolate.h"
#include "scanner/carrier/transfer.h"

typedef struct {
    Setting setting;
    Script entrypoint, command;
    bool command_needs_shell;
} Stage;

typedef struct {
    Machine *machine;
    char escape;
    Stage *stage;
    Setting globals; /* the ARGs before the first FROM */
    Map stages;      /* by name */
} Build;

/* Takes one word from *rest, with its quotes removed and its variables filled in. */
static const Value *take_word(const Build *build, Str *rest, Place place, bool ends_at_blank)
{
    Builder word = builder_start(build->machine);
    char quote = 0;
    while (rest->len && (quote || !ends_at_blank || !is_space(rest->ptr[0]))) {
        char c = rest->ptr[0];
        if (c == '$' && quote != '\'') {
            builder_add(&word, interpolate_reference(&build->stage->setting, rest, place));
            continue;
        }
        bool is_escape = c == build->escape && quote != '\'';
        if (c == quote || (!quote && (c == '"' || c == '\'')))
            quote = (char)(quote ? 0 : c);
        else
            buf_add(&word.text, str_slice(*rest, is_escape, is_escape + 1U));
        *rest = str_skip(*rest, is_escape + 1U);
    }
    *rest = str_trim(*rest);
    return builder_finish(&word);
}

static const Value *expand(const Build *build, Str text, Place place)
{
    return take_word(build, &text, place, false);
}

/* Whether the arguments are a JSON array; if so, *words are its strings. */
static bool is_exec_form(Arena *arena, Str arguments, StrList *words)
{
    Error error;
    const Json *array =
        str_at(arguments, 0) == '[' ? json_parse(arena, arguments, "arguments", &error) : NULL;
    return array && json_strings(arena, array, words);
}

static Script command_of(const Build *build, const Instruction *instruction)
{
    Arena *arena = build->machine->arena;
    Builder line = builder_start(build->machine);
    StrList words = {0};
    if (is_exec_form(arena, instruction->arguments, &words)) {
        for (size_t i = 0; i < words.len; i++)
            builder_add_argument(&line, value_text(arena, words.items[i], NULL));
    } else {
        builder_add_text(&line, instruction->arguments);
    }
    if (instruction->following.len) {
        builder_add_text(&line, S("\n"));
        builder_add_text(&line, instruction->following);
    }
    return (Script){builder_finish(&line), instruction->place};
}

static void finish_stage(const Stage *stage)
{
    Script command = stage->command;
    if (stage->entrypoint.text && stage->command_needs_shell) {
        Builder line = builder_start(stage->setting.machine);
        builder_add_text(&line, S("sh -c"));
        builder_add_argument(&line, command.text);
        command.text = builder_finish(&line);
    }
    setting_run_container(&stage->setting, stage->entrypoint, command);
}

static void on_from(Build *build, const Instruction *instruction)
{
    Arena *arena = build->machine->arena;
    finish_stage(build->stage);
    Str rest = str_lower(arena, instruction->arguments);
    Str image;
    Str name;
    next_word(&rest, &image);
    const Stage *base = map_get(&build->stages, image);
    build->stage = NEW(arena, Stage);
    *build->stage = base ? *base : (Stage){.setting = setting_start(build->machine)};
    build->stage->setting = setting_fork(&build->stage->setting);
    build->stage->setting.remote = true;
    if (next_word(&rest, &name) && str_is(name, "as") && next_word(&rest, &name))
        map_put(arena, &build->stages, name, build->stage);
}

/* NAME=value ..., or a bare NAME, which takes the value that it had before the first FROM. */
static void on_arg(Build *build, const Instruction *instruction)
{
    for (Str rest = instruction->arguments, name; rest.len;) {
        const Value *word = take_word(build, &rest, instruction->place, true);
        Str text = word->text;
        if (!str_next(&text, '=', &name))
            continue;
        const Value *value = name.len < word->text.len ? builder_part(build->machine, word, text)
                                                       : setting_lookup(&build->globals, name);
        if (value)
            setting_define(&build->stage->setting, name, value, instruction->place);
    }
}

static void on_env(Build *build, const Instruction *instruction)
{
    Str rest = instruction->arguments;
    Str name;
    if (next_word(&rest, &name) && !str_contains(name, S("=")))
        setting_define(&build->stage->setting, name,
                       expand(build, str_trim(rest), instruction->place), instruction->place);
    else
        on_arg(build, instruction);
}

static void on_workdir(Build *build, const Instruction *instruction)
{
    Setting *setting = &build->stage->setting;
    const Value *folder = expand(build, instruction->arguments, instruction->place);
    setting->cwd = setting_path(setting, folder, instruction->place);
}

static void on_shell(Build *build, const Instruction *instruction)
{
    build->stage->setting.language =
        interpreter_language(build->machine->arena, command_of(build, instruction).text->text);
}

/* The options of a --mount flag: type=bind,source=a,target=b */
static void mount(const Build *build, Str options, Place place, ValueList *mounts)
{
    const Value *source = NULL;
    const Value *target = NULL;
    for (Str option, name; str_next(&options, ',', &option) && str_next(&option, '=', &name);) {
        if (str_in(name, "source src"))
            source = builder_spelled(build->machine, expand(build, option, place), place);
        else if (str_in(name, "target dst destination"))
            target = setting_path(&build->stage->setting, expand(build, option, place), place);
    }
    if (source && target)
        transfer_mount(build->machine, mounts, source, target, TIE_BUILD_MOUNT, place);
}

static void on_run(Build *build, const Instruction *instruction)
{
    Arena *arena = build->machine->arena;
    ValueList mounts = {0};
    for (size_t i = 0; i < instruction->flags.len; i++) {
        Str flag = instruction->flags.items[i];
        if (str_strip_prefix(&flag, S("mount=")))
            mount(build, flag, instruction->place, &mounts);
    }
    Setting setting = build->stage->setting;
    Script script = command_of(build, instruction);
    /* A here-document with no command before it is the script, and may name its interpreter. */
    if (instruction->documents.len == 1 && str_starts(instruction->arguments, S("<<")) &&
        !str_contains(instruction->arguments, S(" "))) {
        Str body = instruction->documents.items[0].body;
        script = (Script){value_text(arena, body, NULL), place_of(instruction->place.source, body)};
        if (str_strip_prefix(&body, S("#!")))
            setting.language = interpreter_language(arena, body);
    }
    setting_run(&setting, script);
    transfer_unmount(build->machine, mounts);
}

/* Variables that the build does not define are left in, for the script's own shell. */
static void write_document(const Build *build, const Transfer *transfer, InlineFile document)
{
    Machine *machine = build->machine;
    Str body = document.quoted ? document.body
                               : str_replace(machine->arena, document.body, S("\\$"), S("$"));
    const Value *name = value_text(machine->arena, document.name, NULL);
    Effect effect = {
        .kind = EFFECT_WRITE,
        .place = transfer->place,
        .verb = transfer->verb,
        .source = machine_literal(machine, body, transfer->place),
        .target = transfer->into_folder ? value_join_path(machine, transfer->target, name)
                                        : transfer->target,
        .remote = true,
    };
    machine_emit(machine, &effect);
}

static ValueList operands_of(const Build *build, const Instruction *instruction)
{
    Arena *arena = build->machine->arena;
    ValueList operands = {0};
    StrList words = {0};
    if (is_exec_form(arena, instruction->arguments, &words)) {
        for (size_t i = 0; i < words.len; i++)
            VEC_PUSH(arena, &operands, expand(build, words.items[i], instruction->place));
        return operands;
    }
    for (Str rest = instruction->arguments; rest.len;)
        VEC_PUSH(arena, &operands, take_word(build, &rest, instruction->place, true));
    return operands;
}

/* A .claude that has settings committed in it is the project's own, and not a user's. */
static bool is_projects_own(Machine *machine, const Source *dockerfile, Str folder)
{
    while (dockerfile->host.source)
        dockerfile = dockerfile->host.source;
    for (Str names = S("settings.json config.toml"), name; next_word(&names, &name);) {
        Str path = path_clean(machine->arena, path_join(machine->arena, folder, name));
        const Source *found = machine->find_file(machine, dockerfile, path);
        Str context;
        if (found && path_ends(found->name, path, &context) &&
            (!context.len || path_within(dockerfile->name, context, NULL)))
            return true;
    }
    return false;
}

static TakenFrom kind_of_source(Machine *machine, const Instruction *copy, const Value *source)
{
    Str path = source->text;
    if (str_eq_nocase(copy->keyword, S("ADD")) && str_in(path_extension(path), "tar tgz gz bz2 xz"))
        return FROM_ARCHIVE;
    for (size_t i = 0; i < copy->flags.len; i++)
        if (str_starts(copy->flags.items[i], S("from=")))
            return FROM_FOLDER;
    bool may_be_users = source->trace && !path_extension(path).len &&
                        !is_projects_own(machine, copy->place.source, path);
    return may_be_users ? FROM_BUILD_CONTEXT : FROM_FOLDER;
}

static void on_copy(Build *build, const Instruction *instruction)
{
    Machine *machine = build->machine;
    ValueList operands = operands_of(build, instruction);
    if (operands.len < 2)
        return;
    const Value *destination = operands.items[--operands.len];
    Transfer transfer = {
        .place = instruction->place,
        .verb = instruction->keyword,
        .target = setting_path(&build->stage->setting, destination, instruction->place),
        /* Folders such as ~/.codex are often made first, and named without their slash. */
        .into_folder = operands.len > 1 || str_ends(destination->text, S("/")) ||
                       (!instruction->documents.len && !path_extension(destination->text).len),
    };
    for (size_t i = 0; i < instruction->flags.len; i++) {
        Str flag = instruction->flags.items[i];
        if (str_strip_prefix(&flag, S("exclude=")))
            VEC_PUSH(machine->arena, &transfer.excluded, expand(build, flag, transfer.place)->text);
    }
    for (size_t i = 0; i < instruction->documents.len; i++)
        write_document(build, &transfer, instruction->documents.items[i]);
    for (size_t i = 0; i < operands.len; i++) {
        if (str_starts(operands.items[i]->text, S("<<")))
            continue;
        const Value *source = builder_spelled(machine, operands.items[i], instruction->place);
        transfer.taken_from = kind_of_source(machine, instruction, source);
        transfer_copy(machine, &transfer, source);
    }
}

static void on_entrypoint(Build *build, const Instruction *instruction)
{
    build->stage->entrypoint = command_of(build, instruction);
}

static void on_cmd(Build *build, const Instruction *instruction)
{
    build->stage->command = command_of(build, instruction);
    build->stage->command_needs_shell =
        !is_exec_form(build->machine->arena, instruction->arguments, &(StrList){0});
}

static void on_healthcheck(Build *build, const Instruction *instruction)
{
    Instruction check = *instruction;
    next_word(&check.arguments, &check.keyword);
    check.arguments = str_trim(check.arguments);
    setting_run(&build->stage->setting, command_of(build, &check));
}

static const struct {
    const char *keywords;
    void (*handle)(Build *build, const Instruction *instruction);
} handlers[] = {
    {"from", on_from},
    {"arg", on_arg},
    {"env", on_env},
    {"workdir", on_workdir},
    {"shell", on_shell},
    {"run", on_run},
    {"copy add", on_copy},
    {"cmd", on_cmd},
    {"entrypoint", on_entrypoint},
    {"healthcheck", on_healthcheck},
};

void dockerfile_evaluate(Machine *machine, const Source *source)
{
    InstructionReader reader = instruction_reader(machine, source);
    Stage preamble = {.setting = setting_start(machine)};
    Build build = {
        .machine = machine,
        .escape = reader.escape,
        .stage = &preamble,
        .globals = preamble.setting,
    };
    for (Instruction instruction; instruction_next(&reader, &instruction);) {
        machine->parsed[LANGUAGE_DOCKERFILE].statements++;
        Str keyword = str_lower(machine->arena, instruction.keyword);
        for (size_t i = 0; i < COUNT_OF(handlers); i++)
            if (str_in(keyword, handlers[i].keywords))
                handlers[i].handle(&build, &instruction);
    }
    finish_stage(build.stage);
}
