#include "scanner/carrier/scene.h"

#include "scanner/base/limits.h"
#include "scanner/carrier/interpolate.h"
#include "scanner/model/world.h"

#define FOLDER_KEYS                                                                                \
    "working-directory working_directory working_dir workingDirectory workingDir dir chdir cwd"

const Value *scene_text(const Scene *scene, const Yaml *node)
{
    if (!yaml_is(node, YAML_SCALAR))
        return value_unknown();
    const Value *text = scene->host ? interpolate_dollars(scene->host, node->text, node->place)
                                    : value_text(scene->setting.machine->arena, node->text, NULL);
    if (scene->format == LANGUAGE_JSON)
        return interpolate_editor(&scene->setting, text->text, node->place);
    return interpolate_templates(&scene->setting, text, node->place);
}

const Value *scene_fill(const Scene *scene, const Value *text, Place place)
{
    if (scene->host)
        return text;
    const Value *filled = interpolate_dollars(&scene->setting, text->text, place);
    return value_traced(scene->setting.machine->arena, filled, text->trace);
}

static const Value *plain_text(const Scene *scene, const Yaml *node)
{
    return scene_fill(scene, scene_text(scene, node), node->place);
}

static void gather(const Scene *scene, const Yaml *node, Builder *lines, Place *place,
                   unsigned depth)
{
    if (!node || !may_descend(lines->machine, depth))
        return;
    if (node->text.len) {
        builder_add(lines, scene_text(scene, node));
        builder_add_text(lines, S("\n"));
        place_cover(place, node->place);
    }
    for (size_t i = 0; node->kind == YAML_SEQUENCE && i < node->items.len; i++)
        gather(scene, node->items.items[i], lines, place, depth + 1);
}

void scene_gather(const Scene *scene, const Yaml *node, Builder *lines, Place *place)
{
    gather(scene, node, lines, place, 0);
}

static void define_pair(Scene *scene, Str prefix, const Value *pair, Place place)
{
    Str name;
    Str value = pair->text;
    if (str_next(&value, '=', &name) && value.len)
        setting_define(&scene->setting, str_concat(scene->setting.machine->arena, prefix, name),
                       builder_part(scene->setting.machine, pair, value), place);
}

/* Task's NAME: {sh: command} */
static void define_by_command(Scene *scene, Str name, const Yaml *command)
{
    Builder printed = builder_start(scene->setting.machine);
    builder_add(&printed,
                setting_run(&scene->setting, (Script){scene_text(scene, command), command->place}));
    const Value *text = builder_finish(&printed);
    if (text->trace)
        setting_define(&scene->setting, name,
                       builder_part(printed.machine, text, str_trim(text->text)), command->place);
}

/* NAME: value, or a list of NAME=value or of {name: NAME, value: value}. */
static void define_variables(Scene *scene, const Yaml *variables)
{
    Machine *machine = scene->setting.machine;
    for (size_t i = 0; i < variables->fields.entries.len && machine_spend(machine, 1); i++) {
        const MapEntry *field = &variables->fields.entries.items[i];
        const Yaml *value = yaml_get(field->value, "value");
        value = value ? value : field->value;
        if (value->text.len)
            setting_define(&scene->setting, field->key, plain_text(scene, value), value->place);
        else if (yaml_is(yaml_get(value, "sh"), YAML_SCALAR))
            define_by_command(scene, field->key, yaml_get(value, "sh"));
    }
    for (size_t i = 0; i < variables->items.len && machine_spend(machine, 1); i++) {
        const Yaml *item = variables->items.items[i];
        const Yaml *name = yaml_get(item, "name");
        const Yaml *value = yaml_get(item, "value");
        if (name && value && value->text.len)
            setting_define(&scene->setting, name->text, plain_text(scene, value), value->place);
        else if (item->text.len)
            define_pair(scene, S(""), plain_text(scene, item), item->place);
    }
}

/* The NAME=value lines that scripts have written to the file which `variable` names. */
static void take_pairs(Scene *scene, Str variable, Str prefix)
{
    Machine *machine = scene->setting.machine;
    WorldFile *file = world_file(machine, hole_text(machine->arena, HOLE_VARIABLE, variable));
    if (!file || file->pieces.len == 0)
        return;
    scene->setting = setting_fork(&scene->setting);
    Builder content = builder_start(machine);
    builder_add(&content, world_content(machine, file));
    const Value *pairs = builder_finish(&content);
    for (Str rest = pairs->text, line; next_line(&rest, &line);)
        define_pair(scene, prefix, builder_part(machine, pairs, line), file->place);
    file->pieces.len = 0;
}

void scene_take_exports(Scene *scene, const Yaml *step)
{
    take_pairs(scene, S("GITHUB_ENV"), S(""));
    const Yaml *id = yaml_get(step, "id");
    if (id)
        take_pairs(
            scene, S("GITHUB_OUTPUT"),
            str_format(scene->setting.machine->arena, "steps.%.*s.outputs.", STR_ARG(id->text)));
}

/* Defines `name` if the node is a scalar that names a store, and says whether it is. */
static bool define_telling(Scene *scene, Str name, const Yaml *node)
{
    if (!yaml_is(node, YAML_SCALAR) || !spend_on_bytes(scene->setting.machine, node->text.len))
        return false;
    const Value *text =
        builder_spelled(scene->setting.machine, scene_text(scene, node), node->place);
    if (!text->trace)
        return false;
    scene->setting = setting_fork(&scene->setting);
    setting_define(&scene->setting, name, text, node->place);
    return true;
}

static Str dotted(const Scene *scene, Str name, Str field)
{
    return str_format(scene->setting.machine->arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(field));
}

/* The defaults of a workflow's or an action's inputs, and of a pipeline's parameters. */
static void define_inputs(Scene *scene, const Yaml *mapping)
{
    for (Str keys = S("inputs parameters"), key; mapping && next_word(&keys, &key);) {
        const Yaml *inputs = map_get(&mapping->fields, key);
        for (size_t i = 0;
             inputs && i < inputs->fields.entries.len && machine_spend(scene->setting.machine, 1);
             i++) {
            const MapEntry *input = &inputs->fields.entries.items[i];
            define_telling(scene, dotted(scene, key, input->key),
                           yaml_get(input->value, "default"));
        }
    }
}

static void repeat_over(const Scene *scene, Str name, const Yaml *list, SceneList *scenes)
{
    Machine *machine = scene->setting.machine;
    for (size_t i = 0;
         yaml_is(list, YAML_SEQUENCE) && i < list->items.len && machine_spend(machine, 1); i++) {
        const Yaml *item = list->items.items[i];
        Scene pass = *scene;
        bool tells = define_telling(&pass, name, item);
        for (size_t j = 0; j < item->fields.entries.len && machine_spend(machine, 1); j++) {
            const MapEntry *field = &item->fields.entries.items[j];
            tells |= define_telling(&pass, dotted(scene, name, field->key), field->value);
        }
        if (tells)
            VEC_PUSH(machine->arena, scenes, pass);
    }
}

SceneList scene_repeat(const Scene *scene, const Yaml *mapping)
{
    SceneList scenes = {0};
    repeat_over(scene, S("item"), yaml_get(mapping, "loop with_items with_list"), &scenes);
    repeat_over(scene, S("ITEM"), yaml_get(mapping, "for"), &scenes);
    const Yaml *matrix = yaml_get(yaml_get(mapping, "strategy"), "matrix");
    for (size_t i = 0;
         matrix && i < matrix->fields.entries.len && machine_spend(scene->setting.machine, 1);
         i++) {
        const MapEntry *axis = &matrix->fields.entries.items[i];
        if (!str_is(axis->key, "exclude"))
            repeat_over(scene,
                        str_is(axis->key, "include") ? S("matrix")
                                                     : dotted(scene, S("matrix"), axis->key),
                        axis->value, &scenes);
    }
    return scenes;
}

bool scene_names_interpreter(const Yaml *mapping, const Yaml *shell)
{
    return yaml_is(shell, YAML_SCALAR) &&
           (yaml_get(mapping, "run command") || !str_contains(shell->text, S(" ")) ||
            str_contains(shell->text, S("{0}")));
}

static void set_folder_and_shell(Scene *scene, const Yaml *mapping)
{
    Setting *setting = &scene->setting;
    const Yaml *folder = yaml_get(mapping, FOLDER_KEYS);
    if (folder && folder->text.len) {
        setting->cwd = NULL;
        setting->cwd = setting_path(setting, plain_text(scene, folder), folder->place);
    }
    const Yaml *shell = yaml_get(mapping, "shell");
    if (scene_names_interpreter(mapping, shell))
        setting->language = interpreter_language(setting->machine->arena, shell->text);
}

static void take_variables(Scene *scene, const Yaml *mapping)
{
    for (Str keys = S(VARIABLE_KEYS), key; mapping && next_word(&keys, &key);) {
        const Yaml *variables = map_get(&mapping->fields, key);
        if (variables) {
            scene->setting = setting_fork(&scene->setting);
            define_variables(scene, variables);
        }
    }
}

void scene_enter(Scene *scene, const Yaml *mapping)
{
    define_inputs(scene, mapping);
    define_inputs(scene, yaml_get(yaml_get(mapping, "on"), "workflow_call workflow_dispatch"));
    /* A job of GitLab's starts with the variables of those that it extends. */
    const Yaml *bases = yaml_get(mapping, "extends");
    if (yaml_is(bases, YAML_SCALAR))
        take_variables(scene, map_get(&scene->document->fields, bases->text));
    for (size_t i = 0; bases && i < bases->items.len && machine_spend(scene->setting.machine, 1);
         i++)
        take_variables(scene, map_get(&scene->document->fields, bases->items.items[i]->text));
    take_variables(scene, mapping);
    take_variables(scene, yaml_get(mapping, "options"));

    /* On GitHub's Windows runners, a step is PowerShell unless its workflow says otherwise. */
    const Yaml *runner = yaml_get(mapping, "runs-on");
    if (runner && str_starts(runner->text, S("windows")) &&
        !yaml_get(yaml_get(yaml_get(scene->document, "defaults"), "run"), "shell"))
        scene->setting.language = LANGUAGE_POWERSHELL;
    set_folder_and_shell(scene, yaml_get(yaml_get(mapping, "defaults"), "run"));
    set_folder_and_shell(scene, yaml_get(mapping, "args"));
    set_folder_and_shell(scene, yaml_get(mapping, "options"));
    set_folder_and_shell(scene, mapping);
    const Yaml *action = yaml_get(mapping, "uses");
    if (action)
        scene->setting.language = str_starts(action->text, S("actions/github-script"))
                                      ? LANGUAGE_JAVASCRIPT
                                      : LANGUAGE_SHELL;
}
