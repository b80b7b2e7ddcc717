/* What a YAML file, or a settings file in JSON or TOML, would run.
 *
 * CI services, containers, task runners and hooks share a small vocabulary, so one walk reads
 * them all. Some keys of a mapping set the scene for everything below it (variables, a folder, a
 * shell, mounts); some hold a script or a command line; a few copy files. Any other text, such as
 * a name or a description, is data. */
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/copy_step.h"
#include "scanner/carrier/transfer.h"

#define SCRIPT_KEYS                                                                                \
    "run script scripts before_script after_script commands cmds cmd sh bash inlineScript "        \
    "before_install install after_success after_failure runcmd bootcmd ansible.builtin.shell "     \
    "ansible.builtin.command pwsh powershell defer entry init"

/* Each holds a command line, its words, or a mapping of either: a dev container's life cycle, and
 * the programs that a harness calls. */
#define COMMAND_KEYS                                                                               \
    "initializeCommand onCreateCommand updateContentCommand postCreateCommand postStartCommand "   \
    "postAttachCommand apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper"

static void walk(const Scene *outer, const Yaml *node);

static void run_lines(const Scene *scene, const Yaml *before, const Yaml *node)
{
    Builder lines = builder_start(scene->setting.machine);
    Place place = {0};
    scene_gather(scene, before, &lines, &place);
    scene_gather(scene, node, &lines, &place);
    const Value *text = builder_finish(&lines);
    /* mise, cargo-make and others let a script's first line name its interpreter. */
    Setting setting = scene->setting;
    if (str_starts(str_trim(text->text), S("#!")) && language_is_shell(setting.language))
        setting.language =
            interpreter_language(lines.machine->arena, str_skip(str_trim(text->text), 2));
    if (place.source)
        setting_run(&setting, (Script){text, place});
}

/* The key may name the language, as `pwsh:` does. */
static void run_keyed_lines(const Scene *scene, Str key, const Yaml *node)
{
    Scene keyed = *scene;
    if (str_in(key, "pwsh powershell"))
        keyed.setting.language = LANGUAGE_POWERSHELL;
    run_lines(&keyed, NULL, node);
}

/* A command line as a string, or as a list of words. */
static Script command_of(const Scene *scene, const Yaml *node)
{
    if (!node || node->kind == YAML_MAPPING)
        return (Script){0};
    Builder line = builder_start(scene->setting.machine);
    Place place = node->place;
    if (node->kind == YAML_SCALAR)
        builder_add(&line, scene_text(scene, node));
    for (size_t i = 0; i < node->items.len && machine_spend(line.machine, 1); i++) {
        /* An editor's task may give a word as {"value": ..., "quoting": ...}. */
        const Yaml *quoted = yaml_get(node->items.items[i], "value");
        const Yaml *word = quoted ? quoted : node->items.items[i];
        builder_add_argument(&line, scene_text(scene, word));
        place_cover(&place, word->place);
    }
    return place.source ? (Script){builder_finish(&line), place} : (Script){0};
}

/* Compose has an entrypoint and a command; Kubernetes calls them a command and args. */
static void run_command(const Scene *scene, const Yaml *mapping)
{
    const Yaml *entrypoint = yaml_get(mapping, "entrypoint");
    const Yaml *command = yaml_get(mapping, "command");
    const Yaml *arguments = yaml_get(mapping, "args argv");
    if (yaml_is(command, YAML_SCALAR) && !entrypoint && !arguments)
        run_lines(scene, NULL, command);
    else if (entrypoint && command)
        setting_run_container(&scene->setting, command_of(scene, entrypoint),
                              command_of(scene, command));
    else
        setting_run_container(&scene->setting, command_of(scene, entrypoint ? entrypoint : command),
                              command_of(scene, arguments));
}

/* A whole file held as a value, as in a ConfigMap: it has a shebang, or its key is its name. */
static void run_held_file(const Scene *scene, Str key, const Yaml *value)
{
    Scene file = *scene;
    file.setting.language =
        str_is(key, "dockerfile_inline") ? LANGUAGE_DOCKERFILE : language_of_file(key, value->text);
    if (file.setting.language != LANGUAGE_NONE)
        run_lines(&file, NULL, value);
}

/* GitLab runs a job's before_script, or else the default one, in the shell of its script. */
static const Yaml *prelude_of(const Scene *scene, const Yaml *job)
{
    const Yaml *own = yaml_get(job, "before_script");
    return own ? own : yaml_get(yaml_get(scene->document, "default"), "before_script");
}

static void run_named_commands(const Scene *scene, Str key, const Yaml *node)
{
    Setting setting = scene->setting;
    setting.remote = str_ends(key, S("Command")) && !str_is(key, "initializeCommand");
    setting_run(&setting, command_of(scene, node));
    for (size_t i = 0; i < node->fields.entries.len; i++)
        setting_run(&setting, command_of(scene, node->fields.entries.items[i].value));
}

/* Whether each text in the mapping under `key` is a script: Deno's and mise's tasks, Composer's and
 * PDM's scripts, and the tasks of a Taskfile, which has a version. */
static bool is_script_table(const Scene *scene, const Yaml *mapping, Str key)
{
    if (scene->format == LANGUAGE_TOML)
        return str_in(key, "tasks scripts hooks");
    if (mapping != scene->document)
        return false;
    return scene->format == LANGUAGE_JSON ? str_in(key, "tasks scripts")
                                          : str_is(key, "tasks") && yaml_get(mapping, "version");
}

/* JSON with the name of a settings file is as often a program's translated texts, so few of its
 * keys are taken for commands. */
static void visit_json_field(const Scene *scene, const Yaml *mapping, Str key, const Yaml *value)
{
    if (str_in(key, "bash powershell") && yaml_get(mapping, "type"))
        run_keyed_lines(scene, key, value);
}

static void visit_pipeline_field(const Scene *scene, const Yaml *mapping, Str key,
                                 const Yaml *value)
{
    if (str_is(key, "script"))
        run_lines(scene, prelude_of(scene, mapping), value);
    else if (str_is(key, "before_script") && yaml_get(mapping, "script"))
        return;
    else if (str_in(key, SCRIPT_KEYS) ||
             (str_is(key, "shell") && !scene_names_interpreter(mapping, value)))
        run_keyed_lines(scene, key, value);
    else if (!str_is(key, "command") && str_contains(value->text, S("\n")))
        run_held_file(scene, key, value);

    copy_step_visit(scene, mapping, key, value);
}

static void visit_field(const Scene *scene, const Yaml *mapping, Str key, const Yaml *value)
{
    if (str_in(key, COMMAND_KEYS) || (scene->format == LANGUAGE_TOML && str_is(key, "notify")))
        run_named_commands(scene, key, value);
    else if (value->kind == YAML_MAPPING && is_script_table(scene, mapping, key))
        for (size_t i = 0; i < value->fields.entries.len; i++)
            run_lines(scene, NULL, value->fields.entries.items[i].value);
    else if (scene->format == LANGUAGE_JSON)
        visit_json_field(scene, mapping, key, value);
    else
        visit_pipeline_field(scene, mapping, key, value);
    Scene below = *scene;
    if (scene->format == LANGUAGE_JSON && str_is(key, "windows"))
        below.setting.language = LANGUAGE_POWERSHELL;
    if (!str_in(key, VARIABLE_KEYS))
        walk(&below, value);
}

static void visit(Scene scene, const Yaml *node)
{
    Machine *machine = scene.setting.machine;
    scene.depth++;
    scene_enter(&scene, node);
    ValueList mounts = scene_mount(&scene, node);
    run_command(&scene, node);
    for (size_t i = 0; i < node->fields.entries.len && machine_spend(machine, 1); i++) {
        const MapEntry *field = &node->fields.entries.items[i];
        visit_field(&scene, node, field->key, field->value);
    }
    for (size_t i = 0; i < node->items.len && machine_spend(machine, 1); i++) {
        walk(&scene, node->items.items[i]);
        scene_take_exports(&scene, node->items.items[i]);
    }
    transfer_unmount(machine, mounts);
}

static void walk(const Scene *outer, const Yaml *node)
{
    if (node->kind == YAML_SCALAR || !may_descend(outer->setting.machine, outer->depth))
        return;
    /* First with its item unknown, which stands for all those that name no store. */
    visit(*outer, node);
    SceneList passes = scene_repeat(outer, node);
    for (size_t i = 0; i < passes.len; i++)
        visit(passes.items[i], node);
}

static const Yaml *read_documents(Machine *machine, const Source *source)
{
    machine->parsed[source->language].statements++;
    if (source->language != LANGUAGE_YAML)
        return (source->language == LANGUAGE_JSON ? json_tree_read : toml_tree_read)(machine,
                                                                                     source);
    const Yaml *documents = yaml_read(machine, place_of(source, source->text));
    machine->parsed[LANGUAGE_YAML].recovered += !documents;
    return documents ? documents : yaml_read_outline(machine, source);
}

void pipeline_evaluate(Machine *machine, const Source *source)
{
    const Yaml *documents = read_documents(machine, source);
    Setting host = setting_start(machine);
    for (size_t i = 0; i < documents->items.len; i++) {
        const Yaml *document = documents->items.items[i];
        bool is_compose = yaml_is(yaml_get(document, "services"), YAML_MAPPING);
        Scene scene = {.setting = host,
                       .host = is_compose ? &host : NULL,
                       .format = source->language,
                       .document = document};
        walk(&scene, document);
    }
}
