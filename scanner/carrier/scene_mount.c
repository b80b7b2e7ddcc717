/* The volumes and secrets that Compose, Kubernetes and dev containers put into a container. */
#include "scanner/base/path.h"
#include "scanner/carrier/scene.h"
#include "scanner/carrier/transfer.h"
#include "scanner/model/mount.h"

static void mount(const Scene *scene, ValueList *mounts, const Value *source, const Value *target,
                  Tie tie, Place place)
{
    Setting host = setting_start(scene->setting.machine);
    transfer_mount(host.machine, mounts, setting_path(&host, source, place),
                   setting_path(&scene->setting, target, place), tie, place);
}

static Tie tie_of(const Yaml *mapping)
{
    const Yaml *flag = yaml_get(mapping, "read_only readOnly");
    return flag && str_in(flag->text, "true True yes") ? TIE_READ_ONLY_MOUNT : TIE_MOUNT;
}

/* Compose: SOURCE:TARGET[:MODE], or the same as fields. */
static void mount_volume(const Scene *scene, ValueList *mounts, const Yaml *volume)
{
    const Yaml *source = yaml_get(volume, "source");
    const Yaml *target = yaml_get(volume, "target");
    if (yaml_is(source, YAML_SCALAR) && yaml_is(target, YAML_SCALAR))
        mount(scene, mounts, scene_text(scene, source), scene_text(scene, target), tie_of(volume),
              source->place);
    const Value *text = scene_text(scene, volume);
    Mount given = mount_read(text->text);
    if (given.outside.len && given.inside.len)
        mount(scene, mounts, builder_part(scene->setting.machine, text, given.outside),
              builder_part(scene->setting.machine, text, given.inside), given.tie, volume->place);
}

/* Kubernetes: a volume of the pod, by its name, if that is a folder of the host. */
static void mount_claim(const Scene *scene, ValueList *mounts, const Yaml *claim)
{
    const Yaml *name = yaml_get(claim, "name");
    const Yaml *target = yaml_get(claim, "mountPath");
    for (size_t i = 0; name && target && scene->volumes && i < scene->volumes->items.len &&
                       machine_spend(scene->setting.machine, 1);
         i++) {
        const Yaml *volume = scene->volumes->items.items[i];
        const Yaml *its_name = yaml_get(volume, "name");
        const Yaml *source = yaml_get(yaml_get(volume, "hostPath"), "path");
        if (its_name && source && str_eq(its_name->text, name->text))
            mount(scene, mounts, scene_text(scene, source), scene_text(scene, target),
                  tie_of(claim), source->place);
    }
}

/* Compose: a secret, by its name or as {source: name, target: file}, if that is a file. */
static void mount_secret(const Scene *scene, ValueList *mounts, const Yaml *use)
{
    Arena *arena = scene->setting.machine->arena;
    const Yaml *name = yaml_is(use, YAML_SCALAR) ? use : yaml_get(use, "source");
    const Yaml *secrets = yaml_get(scene->document, "secrets");
    const Yaml *file =
        name && secrets ? yaml_get(map_get(&secrets->fields, name->text), "file") : NULL;
    const Yaml *target = yaml_get(use, "target");
    if (yaml_is(file, YAML_SCALAR))
        mount(scene, mounts, scene_text(scene, file),
              value_text(arena, path_join(arena, S("/run/secrets"), (target ? target : name)->text),
                         NULL),
              TIE_READ_ONLY_MOUNT, file->place);
}

/* A dev container: its mounts, and the options for them among those that it hands to Docker. */
static void mount_for_editor(const Scene *scene, ValueList *mounts, const Yaml *mapping)
{
    Machine *machine = scene->setting.machine;
    const Yaml *listed = yaml_get(mapping, "mounts");
    for (size_t i = 0; listed && i < listed->items.len && machine_spend(machine, 1); i++)
        mount_volume(scene, mounts, listed->items.items[i]);
    const Yaml *words = yaml_get(mapping, "runArgs");
    for (size_t i = 0; words && i < words->items.len && machine_spend(machine, 1); i++) {
        Yaml word = *words->items.items[i];
        if (str_strip_prefix(&word.text, S("--volume=")) ||
            str_strip_prefix(&word.text, S("--mount=")) ||
            (i && str_in(words->items.items[i - 1]->text, "-v --volume --mount")))
            mount_volume(scene, mounts, &word);
    }
    if (yaml_get(mapping, "workspaceMount"))
        mount_volume(scene, mounts, yaml_get(mapping, "workspaceMount"));
}

ValueList scene_mount(Scene *scene, const Yaml *mapping)
{
    Machine *machine = scene->setting.machine;
    ValueList mounts = {0};
    const Yaml *volumes = yaml_get(mapping, "volumes");
    scene->volumes = volumes ? volumes : scene->volumes;
    for (size_t i = 0; volumes && i < volumes->items.len && machine_spend(machine, 1); i++)
        mount_volume(scene, &mounts, volumes->items.items[i]);
    const Yaml *claims = yaml_get(mapping, "volumeMounts");
    for (size_t i = 0; claims && i < claims->items.len && machine_spend(machine, 1); i++)
        mount_claim(scene, &mounts, claims->items.items[i]);
    const Yaml *secrets = yaml_get(mapping, "secrets");
    for (size_t i = 0; secrets && i < secrets->items.len && machine_spend(machine, 1); i++)
        mount_secret(scene, &mounts, secrets->items.items[i]);
    if (scene->format == LANGUAGE_JSON)
        mount_for_editor(scene, &mounts, mapping);
    return mounts;
}
