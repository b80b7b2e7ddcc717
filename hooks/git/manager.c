#include "hooks/git/manager.h"

#include <errno.h>
#include <unistd.h>

#include "hooks/setup/uncommitted.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"

#define SHEBANG "#!/bin/sh\n"
#define ADDED " # added by tama install git\n"

/* The first of STEM.yml and its like that exists, or the empty slice. */
static Str find_config(Arena *arena, Str top, Str stem)
{
    for (Str rest = S("yml yaml toml json jsonc"), extension; str_next(&rest, ' ', &extension);) {
        Str path =
            str_format(arena, "%.*s/%.*s.%.*s", STR_ARG(top), STR_ARG(stem), STR_ARG(extension));
        if (file_exists(path.ptr))
            return path;
    }
    return S("");
}

static bool find_lefthook(Arena *arena, Manager *manager)
{
    Str local = {0}, new_local = {0};
    for (Str rest = S("lefthook .lefthook .config/lefthook"), stem; str_next(&rest, ' ', &stem);) {
        Str local_stem = str_concat(arena, stem, S("-local"));
        local = local.len ? local : find_config(arena, manager->top, local_stem);
        if (manager->shared_config.len == 0) {
            manager->shared_config = find_config(arena, manager->top, stem);
            new_local = path_join(arena, manager->top, str_concat(arena, local_stem, S(".yml")));
        }
    }
    manager->config = local.len ? local : new_local;
    return local.len || manager->shared_config.len;
}

/* A husky that has not run yet counts too: the next `npm install` moves the hooks to it. */
Manager manager_find(Arena *arena, Str top, Str hooks_folder)
{
    if (top.len == 0)
        return (Manager){0};
    Manager lefthook = {MANAGER_LEFTHOOK, "lefthook", .top = top};
    Manager husky = {MANAGER_SCRIPTS, "husky", top, .config = path_join(arena, top, S(".husky"))};
    husky.owns_folder = str_is(path_base(hooks_folder), ".husky");
    if (husky.owns_folder || str_is(path_base(hooks_folder), "_")) {
        husky.config = husky.owns_folder ? hooks_folder : path_dir(hooks_folder);
        return husky;
    }
    if (find_lefthook(arena, &lefthook))
        return lefthook;
    return file_is_folder(husky.config.ptr) ? husky : (Manager){0};
}

bool manager_is_shell(Str text)
{
    text = str_trim(str_without_bom(text));
    return !str_starts(text, S("#!")) ||
           str_contains(str_slice(text, 0, text_line_end(text, 0)), S("sh"));
}

Manager manager_of_project(Arena *arena, Str top, Str hooks_folder)
{
    Str below;
    if (top.len == 0 || !path_within(hooks_folder, top, &below) || below.len == 0 ||
        !uncommitted_is_tracked(arena, top, hooks_folder))
        return (Manager){0};
    return (Manager){MANAGER_SCRIPTS, "the project", top, hooks_folder, .owns_folder = true};
}

bool manager_runs(const Manager *manager, Str hook_text)
{
    if (manager->kind == MANAGER_LEFTHOOK)
        return str_contains(hook_text, S("call_lefthook"));
    return manager->kind == MANAGER_SCRIPTS &&
           (manager->owns_folder || str_contains(hook_text, S("\"$0\")/h\"")) ||
            str_contains(hook_text, S("${0%/*}/h\"")));
}

const char *manager_other(Str hook_text)
{
    static const char *const marks[][2] = {
        {"SKIP_SIMPLE_GIT_HOOKS", "simple-git-hooks"},
        {"OVERCOMMIT_DISABLE", "overcommit"},
        {"Created by Husky", "husky"},
        {"#yorkie", "yorkie"},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (str_contains(hook_text, str_from(marks[i][0])))
            return marks[i][1];
    return NULL;
}

/* The file that the check for one hook goes in, and the text that is added to it. */
typedef struct {
    Str path, text, addition;
} Place;

static bool open_place(Arena *arena, const Manager *manager, const char *hook, Place *place,
                       Error *error)
{
    *place = (Place){path_join(arena, manager->config, str_from(hook)), S(""), S(CHECK_LINE ADDED)};
    if (manager->kind == MANAGER_LEFTHOOK) {
        place->path = manager->config;
        place->addition = str_format(arena, "%s:" ADDED "  commands:\n    tama:\n      run: %s\n",
                                     hook, CHECK_LINE);
    }
    return file_read(arena, place->path.ptr, LIMIT_SETTINGS, &place->text, error) ||
           errno == ENOENT;
}

/* Whether a line that is no comment scans what is staged. In YAML it must stand under that hook. */
static bool has_check(Str path, Str text, const char *hook)
{
    bool is_yaml = str_in(path_extension(path), "yml yaml"), in_hook = !is_yaml;
    text = str_without_bom(text);
    for (Str line; str_next(&text, '\n', &line);) {
        if (is_yaml && is_word(str_at(line, 0)))
            in_hook = str_is(str_slice(line, 0, str_find_byte(line, ':')), hook);
        Str code = str_slice(line, 0, str_find_byte(line, '#'));
        if (in_hook && str_contains(code, S("tama")) && str_contains(code, S("scan --staged")))
            return true;
    }
    return false;
}

Str manager_check_file(Arena *arena, const Manager *manager, const char *hook)
{
    Place place;
    Error ignored;
    if (manager->kind == MANAGER_NONE || !open_place(arena, manager, hook, &place, &ignored))
        return S("");
    if (has_check(place.path, place.text, hook))
        return place.path;
    Str shared = {0};
    if (manager->shared_config.len)
        file_read(arena, manager->shared_config.ptr, LIMIT_SETTINGS, &shared, &ignored);
    return has_check(manager->shared_config, shared, hook) ? manager->shared_config : S("");
}

/* The check goes first, since a script may end early, and its last status is the hook's. */
static Str with_script_line(Arena *arena, Place place)
{
    Str text = place.text.len ? place.text : S(SHEBANG);
    size_t at = text.len - str_without_bom(text).len;
    Str rest = str_skip(text, at);
    for (Str line; str_next(&rest, '\n', &line) &&
                   (str_starts(line, S("#!")) || str_contains(line, S("/husky.sh")));)
        at = text.len - rest.len;
    Str head = str_slice(text, 0, at);
    bool is_open = str_without_bom(head).len && !str_ends(head, S("\n"));
    return str_format(arena, "%.*s%s%s%.*s", STR_ARG(head), is_open ? "\n" : "", place.addition.ptr,
                      STR_ARG(str_skip(text, at)));
}

/* To lefthook's file only a new key at the end can be added, short of parsing it as lefthook does.
 */
static bool can_add(const Manager *manager, Place place, const char *hook)
{
    Str text = str_trim(str_without_bom(place.text));
    if (manager->kind == MANAGER_SCRIPTS)
        return !manager->owns_folder || manager_is_shell(text);
    return str_in(path_extension(place.path), "yml yaml") && !str_starts(text, S("{")) &&
           !str_contains(text, str_from(hook));
}

bool manager_join(Buf *report, const Manager *manager, const char *hook, bool dry_run, Error *error)
{
    Arena *arena = report->arena;
    Str done = manager_check_file(arena, manager, hook);
    if (done.len) {
        buf_format(report, "git: %s already runs tama for %s, from %s\n", manager->name, hook,
                   done.ptr);
        return true;
    }
    Place place;
    if (!open_place(arena, manager, hook, &place, error))
        return false;
    if (!can_add(manager, place, hook))
        return fail(error,
                    "%s owns this repository's hooks. Add this command to its %s hook in %s, and "
                    "run `tama install git` again: %s",
                    manager->name, hook, place.path.ptr, CHECK_LINE);

    bool is_script = manager->kind == MANAGER_SCRIPTS;
    bool is_open = place.text.len && !str_ends(place.text, S("\n"));
    Str text = is_script ? with_script_line(arena, place)
                         : str_format(arena, "%.*s%s%s", STR_ARG(place.text), is_open ? "\n" : "",
                                      place.addition.ptr);
    if (!dry_run && !((is_script || uncommitted_exclude(arena, manager->top, place.path, error)) &&
                      file_replace(arena, place.path.ptr, text, is_script ? 0755 : 0644, error)))
        return false;
    buf_format(report, "git: %s the check for %s to %s's %s%s\n", dry_run ? "would add" : "added",
               hook, manager->name, place.path.ptr, is_script ? ", which is safe to commit" : "");
    return true;
}

bool manager_leave(Buf *report, const Manager *manager, const char *hook, bool dry_run,
                   Error *error)
{
    Arena *arena = report->arena;
    Place place;
    if (manager->kind == MANAGER_NONE)
        return true;
    if (!open_place(arena, manager, hook, &place, error))
        return false;
    Str rest = str_replace(arena, place.text, place.addition, S(""));
    if (rest.len == place.text.len) {
        Str file = manager_check_file(arena, manager, hook);
        if (file.len)
            buf_format(report, "git: %s still runs tama for %s; remove that from %s\n",
                       manager->name, hook, file.ptr);
        return true;
    }
    buf_format(report, "git: %s the check for %s from %s\n", dry_run ? "would remove" : "removed",
               hook, place.path.ptr);
    if (dry_run)
        return true;
    if (rest.len && !str_is(rest, SHEBANG))
        return file_replace(arena, place.path.ptr, rest, 0644, error);
    if (unlink(place.path.ptr) != 0)
        return fail(error, "cannot remove %s: %s", place.path.ptr, strerror(errno));
    return uncommitted_include(arena, manager->top, place.path, error);
}
