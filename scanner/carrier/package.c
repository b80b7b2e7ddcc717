/* The scripts of a package.json. */
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/setting.h"
#include "scanner/carrier/yaml.h"

static void run_scripts(const Setting *setting, const Yaml *scripts)
{
    Machine *machine = setting->machine;
    for (size_t i = 0; i < scripts->fields.entries.len; i++) {
        const MapEntry *entry = &scripts->fields.entries.items[i];
        const Yaml *script = entry->value;
        /* By custom, a script whose name starts with // is a comment. */
        if (!yaml_is(script, YAML_SCALAR) || str_starts(entry->key, S("//")))
            continue;
        machine->parsed[LANGUAGE_PACKAGE_JSON].statements++;
        setting_run(setting,
                    (Script){value_text(machine->arena, script->text, NULL), script->place});
    }
    for (size_t i = 0; scripts->kind == YAML_MAPPING && i < scripts->items.len; i++)
        run_scripts(setting, scripts->items.items[i]);
}

void package_evaluate(Machine *machine, const Source *source)
{
    Setting setting = setting_start(machine);
    const Yaml *documents = json_tree_read(machine, source);
    for (size_t i = 0; i < documents->items.len; i++) {
        const Yaml *scripts = yaml_get(documents->items.items[i], "scripts");
        if (scripts)
            run_scripts(&setting, scripts);
    }
}
