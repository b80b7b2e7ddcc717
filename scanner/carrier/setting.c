#include "scanner/carrier/setting.h"

#include "scanner/model/world.h"

Setting setting_start(Machine *machine)
{
    return (Setting){
        .machine = machine,
        .environment = value_record(machine->arena, NULL),
        .language = LANGUAGE_SHELL,
    };
}

Setting setting_fork(const Setting *outer)
{
    Arena *arena = outer->machine->arena;
    const Map *variables = &outer->environment->record->fields;
    Setting inner = *outer;
    inner.environment = value_record(arena, NULL);
    for (size_t i = 0; i < variables->entries.len && machine_spend(outer->machine, 1); i++)
        map_put(arena, &inner.environment->record->fields, variables->entries.items[i].key,
                variables->entries.items[i].value);
    return inner;
}

void setting_define(Setting *setting, Str name, const Value *value, Place place)
{
    /* Wherever the home is put, it is still the home, and the stores are below it. */
    if (str_is(name, "HOME"))
        return;
    Machine *machine = setting->machine;
    map_put(machine->arena, &setting->environment->record->fields, name,
            machine_bind(machine, name, builder_spelled(machine, value, place), place));
}

const Value *setting_lookup(const Setting *setting, Str name)
{
    return map_get(&setting->environment->record->fields, name);
}

Language interpreter_language(Arena *arena, Str words)
{
    Language language = language_of_file(S(""), str_concat(arena, S("#!"), words));
    return language == LANGUAGE_NONE ? LANGUAGE_SHELL : language;
}

const Value *setting_path(const Setting *setting, const Value *text, Place place)
{
    Machine *machine = setting->machine;
    const Value *path = builder_spelled(machine, text, place);
    if (str_is(path->text, "~") || str_starts(path->text, S("~/")))
        path = value_concat(machine, machine_home(machine),
                            builder_part(machine, path, str_skip(path->text, 1)));
    return world_path(machine, setting->cwd, path);
}

const Value *setting_run(const Setting *setting, Script script)
{
    if (!script.text ||
        !machine_spend(setting->machine, 1 + setting->environment->record->fields.entries.len))
        return value_unknown();
    /* A carrier in a here-document may have been given a store's bytes. */
    const Source *holder = script.place.source;
    if (holder && holder->origin && !script.text->trace)
        script.text = machine_literal(setting->machine, script.text->text, script.place);
    Run run = {
        .language = setting->language,
        .place = script.place,
        .text = script.text,
        .cwd = setting->cwd,
        .environment = setting->environment,
        .remote = setting->remote,
    };
    return machine_run(setting->machine, &run);
}

/* Whether a copy would be the command's doing, as it is behind `sh -c`. */
static bool only_leads_in(const Catalog *catalog, Str entrypoint, Str command)
{
    return !catalog_mentions(catalog, entrypoint) &&
           (catalog_mentions(catalog, command) || !str_contains(entrypoint, S("$")));
}

void setting_run_container(const Setting *setting, Script entrypoint, Script command)
{
    Setting container = *setting;
    container.language = LANGUAGE_SHELL;
    container.remote = true;

    if (entrypoint.text && command.text) {
        if (only_leads_in(setting->machine->catalog, entrypoint.text->text, command.text->text))
            entrypoint.place = command.place;
        Builder line = builder_start(setting->machine);
        builder_add(&line, entrypoint.text);
        builder_add_text(&line, S(" "));
        builder_add(&line, command.text);
        entrypoint.text = builder_finish(&line);
    }
    setting_run(&container, entrypoint.text ? entrypoint : command);
}
