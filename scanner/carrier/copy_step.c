#include "scanner/carrier/copy_step.h"

#include "scanner/carrier/transfer.h"

#define COPY_MODULES                                                                               \
    "copy fetch synchronize ansible.builtin.copy ansible.builtin.fetch ansible.posix.synchronize " \
    "unarchive ansible.builtin.unarchive"
#define UPLOAD_STEPS                                                                               \
    "artifacts cache store_artifacts save_cache persist_to_workspace archive "                     \
    "community.general.archive"
#define UPLOAD_ACTIONS                                                                             \
    "actions/upload-artifact actions/cache actions/cache/save actions/cache/restore "              \
    "appleboy/scp-action"

/* One text with a line for each scalar below the node. */
static const Value *lines_of(const Scene *scene, const Yaml *node, Place *place)
{
    Builder lines = builder_start(scene->setting.machine);
    scene_gather(scene, node, &lines, place);
    return scene_fill(scene, builder_finish(&lines), *place);
}

/* Patterns, or rsync's options for them. */
static StrList exclusions_of(const Scene *scene, const Yaml *options)
{
    Machine *machine = scene->setting.machine;
    const Yaml *own = yaml_get(options, "exclude exclude_path exclusion_patterns");
    Place place = {0};
    const Value *text = lines_of(scene, own ? own : yaml_get(options, "rsync_opts"), &place);
    StrList patterns = {0};
    for (Str rest = text->text, line; next_line(&rest, &line);)
        if (own || str_strip_prefix(&line, S("--exclude=")))
            VEC_PUSH(machine->arena, &patterns,
                     setting_path(&(Setting){.machine = machine}, builder_part(machine, text, line),
                                  place)
                         ->text);
    return patterns;
}

/* Paths, one to a line. Those after a ! are left out. */
static void upload(const Scene *scene, Str verb, const Yaml *options)
{
    Machine *machine = scene->setting.machine;
    Setting setting = scene->setting;
    const Yaml *root = yaml_get(options, "root");
    if (yaml_is(root, YAML_SCALAR))
        setting.cwd = setting_path(&setting, scene_text(scene, root), root->place);

    Transfer transfer = {.verb = verb, .excluded = exclusions_of(scene, options)};
    const Value *text =
        lines_of(scene, yaml_get(options, "path paths directories source"), &transfer.place);
    ValueList sources = {0};
    for (Str rest = text->text, line; next_line(&rest, &line);) {
        line = str_trim(line);
        bool is_left_out = str_strip_prefix(&line, S("!"));
        const Value *path =
            setting_path(&setting, builder_part(machine, text, line), transfer.place);
        if (is_left_out)
            VEC_PUSH(machine->arena, &transfer.excluded, path->text);
        else if (line.len)
            VEC_PUSH(machine->arena, &sources, path);
    }
    for (size_t i = 0; i < sources.len; i++)
        transfer_copy(machine, &transfer, sources.items[i]);
}

/* An option of a module, from its mapping or from its name=value words; NULL if it is absent. */
static const Value *option_of(const Scene *scene, const Yaml *options, const char *name,
                              Place *place)
{
    const Yaml *holder = options->kind == YAML_SCALAR ? options : yaml_get(options, name);
    if (!holder || !holder->text.len)
        return NULL;
    place_cover(place, holder->place);
    const Value *text = scene_text(scene, holder);
    if (holder != options)
        return text;
    for (Str rest = text->text, word; next_word(&rest, &word);)
        if (str_strip_prefix(&word, str_from(name)) && str_strip_prefix(&word, S("=")))
            return builder_part(scene->setting.machine, text, word);
    return NULL;
}

static void copy_file(const Scene *scene, Str verb, const Yaml *options)
{
    Transfer transfer = {.verb = verb};
    const Value *source = option_of(scene, options, "src", &transfer.place);
    const Value *target = option_of(scene, options, "dest", &transfer.place);
    const Value *content = source ? NULL : option_of(scene, options, "content", &transfer.place);
    /* The file is another machine's, so no path of it is the store that the bytes came from. */
    if (content && content->trace)
        machine_emit(scene->setting.machine,
                     &(Effect){EFFECT_WRITE, transfer.place, verb, content, .remote = true});
    if (!source || !target)
        return;
    transfer.target = setting_path(&scene->setting, target, transfer.place);
    transfer.into_folder = str_ends(target->text, S("/"));
    transfer.taken_from = str_ends(verb, S("unarchive")) ? FROM_ARCHIVE : FROM_FOLDER;
    transfer.excluded = exclusions_of(scene, options);
    transfer_copy(scene->setting.machine, &transfer,
                  setting_path(&scene->setting, source, transfer.place));
}

void copy_step_visit(const Scene *scene, const Yaml *mapping, Str key, const Yaml *value)
{
    Str action = str_slice(value->text, 0, str_find_byte(value->text, '@'));
    if (str_in(key, COPY_MODULES))
        copy_file(scene, key, value);
    else if (str_in(key, UPLOAD_STEPS))
        upload(scene, key, value);
    else if (str_is(key, "uses") && str_in(action, UPLOAD_ACTIONS))
        upload(scene, action, yaml_get(mapping, "with"));
}
