/* The small programs that scripts build paths with, and those that change what a path is. */
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

static Fields operands_of(Shell *shell, Fields argv)
{
    Fields operands = fields_from(argv, 1);
    builtin_options(shell, &operands, "", NULL);
    return operands;
}

Status utility_pwd(Shell *shell, Fields argv)
{
    (void)argv;
    shell_print_line(shell, files_cwd(shell));
    return STATUS_LIKELY;
}

/* Scripts ask `getent passwd` for a user's home. */
Status utility_getent(Shell *shell, Fields argv)
{
    Arena *arena = shell->arena;
    Str line = str_replace(arena, S("?:x:?:?:?:~:?"), S("?"), value_unknown()->text);
    line = str_replace(arena, line, S("~"), hole_text(arena, HOLE_HOME, S("")));
    bool is_user = str_is(field_text(argv, 1), "passwd") && !shell->machine->host;
    shell_print_line(shell, is_user ? value_text(arena, line, NULL) : value_unknown());
    return STATUS_UNKNOWN;
}

Status utility_dirname(Shell *shell, Fields argv)
{
    Fields paths = operands_of(shell, argv);
    for (size_t i = 0; i < paths.len; i++)
        shell_print_line(shell, value_map(shell->arena, paths.items[i].value, files_dirname));
    return STATUS_LIKELY;
}

static void print_base(Shell *shell, const Value *paths, Str suffix)
{
    const Value *names = NULL;
    VALUE_EACH (path, paths) {
        Str name = path_base(path->text);
        str_strip_suffix(&name, suffix);
        names = value_either(shell->machine, names,
                             value_is_unknown(path) ? value_unknown()
                                                    : value_text(shell->arena, name, path->trace));
    }
    shell_print_line(shell, names);
}

Status utility_basename(Shell *shell, Fields argv)
{
    Fields paths = fields_from(argv, 1);
    const Value *given = NULL;
    Str letters = builtin_options(shell, &paths, "s", &given);
    bool takes_many = given || str_contains(letters, S("a"));
    Str suffix = takes_many ? S("") : field_text(paths, 1);
    value_is_known(given, &suffix);
    for (size_t i = 0; i < paths.len && (takes_many || i == 0); i++)
        print_base(shell, paths.items[i].value, suffix);
    return STATUS_LIKELY;
}

Status utility_realpath(Shell *shell, Fields argv)
{
    Fields paths = operands_of(shell, argv);
    for (size_t i = 0; i < paths.len; i++)
        shell_print_line(shell, world_path(shell->machine, files_cwd(shell), paths.items[i].value));
    return STATUS_LIKELY;
}

/* Only the names that lead to a store: the rest of a folder is one unknown. */
static void list_folder(Shell *shell, const Value *path, bool shows_dots, Str ignored)
{
    Map seen = {0};
    LocationList below = world_locate(shell->machine, path->text);
    for (size_t i = 0; i < below.len; i++) {
        Str name;
        if (str_next(&below.items[i].rest, '/', &name) && (shows_dots || name.ptr[0] != '.') &&
            !glob_match(ignored, name, 0) && map_add(shell->arena, &seen, name))
            shell_print_line(shell, value_text(shell->arena, name, path->trace));
    }
    shell_print_line(shell, value_unknown());
}

Status utility_ls(Shell *shell, Fields argv)
{
    Field here = {.value = value_text(shell->arena, S("."), NULL)};
    Fields paths = fields_from(argv, 1);
    const Value *pattern = NULL;
    Str letters = builtin_options(shell, &paths, "I", &pattern);
    Str ignored = S("");
    value_is_known(pattern, &ignored);
    paths = paths.len ? paths : (Fields){&here, 1, 1};
    for (size_t i = 0; i < paths.len && shell->captures; i++) {
        const Value *word = paths.items[i].value;
        bool is_unknown = str_contains(letters, S("l")) || paths.items[i].unmatched;
        const Value *path = is_unknown ? NULL : files_path(shell, word);
        if (is_unknown)
            shell_print_line(shell, value_unknown());
        else if (str_contains(letters, S("d")) || world_store_at(shell->machine, path))
            shell_print_line(shell, word);
        else
            list_folder(shell, relevance_foremost(shell->machine, path),
                        str_contains(str_lower(shell->arena, letters), S("a")), ignored);
    }
    return STATUS_LIKELY;
}

/* What takes a removed link's name is a file of its own. */
Status utility_rm(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len && world_files(shell->machine)->entries.len; i++) {
        const Value *path = files_path(shell, argv.items[i].value);
        if (path->kind == VALUE_TEXT)
            world_unlink(shell->machine, path->text);
    }
    shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}

Status utility_mkdir(Shell *shell, Fields argv)
{
    for (size_t i = 1; i < argv.len; i++)
        VALUE_EACH (path, files_path(shell, argv.items[i].value))
            map_put(shell->arena, &shell->made_folders, path->text, path);
    return STATUS_LIKELY;
}
