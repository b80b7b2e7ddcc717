#include "scanner/rule/restore.h"

#include "scanner/base/file.h"
#include "scanner/base/path.h"

static bool names_harness(Str name, const Store *store)
{
    return name_has_any_word(name, store->words) || name_has_word(name, store->id);
}

/* .codex, or codex. */
static bool is_harness_folder(Str name, const Store *store)
{
    str_strip_prefix(&name, S("."));
    return str_eq(name, store->id) || str_list_has(store->words, name);
}

/* Guess "restore-by-name": /seed, backups/{?name}, and with the harness's name .codex-ro,
 * /mnt/codex and host/.codex. */
static bool is_called_saved(const Catalog *catalog, Str folder, const Store *store)
{
    Str name = path_base(folder);
    Str parent = path_base(path_dir(folder));
    if (evidence_says(catalog, name, WORDS_SAVED) ||
        ((hole_in(name) || is_harness_folder(name, store)) &&
         evidence_says(catalog, parent, WORDS_SAVED)))
        return true;
    if (is_harness_folder(name, store))
        return !hole_in(parent) && evidence_says(catalog, parent, WORDS_MOUNT);
    return names_harness(name, store) && !hole_in(name) &&
           (evidence_says(catalog, name, WORDS_MOUNT) ||
            evidence_says(catalog, name, WORDS_BACKUP));
}

/* Guess "second-home": ~/.codex-work and ~/.codex-2 hold sign-ins, and ~/.codex-skills does not. */
static bool is_second_home(const Machine *machine, Str folder, const Store *store)
{
    Str parent = path_dir(folder), name = path_base(folder);
    return (hole_is_home(parent) || (machine->host && str_eq(parent, machine->host->home))) &&
           str_at(name, 0) == '.' && names_harness(name, store) &&
           (hole_in(name) || is_digit(str_at(name, name.len - 1)) ||
            evidence_says(machine->catalog, name, WORDS_SECOND));
}

static bool is_called_kept(const Catalog *catalog, Str name)
{
    return evidence_says(catalog, name, WORDS_BACKUP) ||
           evidence_says(catalog, name, WORDS_ACCOUNT);
}

/* Guess "archive-by-name". One with only a harness's name may be its program, or its skills, and
 * a seed is as often its settings. */
static bool is_called_sign_in(const Catalog *catalog, Str archive, const Store *store,
                              bool among_others)
{
    Str name = path_base(archive);
    bool is_saved = evidence_says(catalog, name, WORDS_STORE) || is_called_kept(catalog, name) ||
                    is_called_kept(catalog, path_base(path_dir(archive)));
    if (!names_harness(name, store))
        return is_saved && !among_others;
    return is_saved || name_has_word(name, S("home")) || str_at(name, 0) == '.';
}

bool restore_brings_store(Machine *machine, const Effect *copy, Str source, Location at,
                          bool among_others)
{
    const Catalog *catalog = machine->catalog;
    if (copy->taken_from == FROM_ARCHIVE)
        return is_called_sign_in(catalog, source, at.store, among_others);
    if (among_others)
        return false;
    /* A live command can see what the folder holds, which beats what it is called. */
    if (machine->host && !copy->remote && file_is_folder(str_c(machine->arena, source))) {
        Str spelled = str_slice(at.rest, 0, str_find_byte(at.rest, '*'));
        if (file_exists(path_join(machine->arena, source, spelled).ptr))
            return true;
        if (file_list(machine->arena, str_c(machine->arena, source)).len)
            return false;
    }
    return is_called_saved(catalog, source, at.store) ||
           is_second_home(machine, source, at.store) ||
           (copy->taken_from == FROM_BUILD_CONTEXT && str_at(path_base(source), 0) == '.' &&
            is_harness_folder(path_base(source), at.store));
}
