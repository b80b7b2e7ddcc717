#include "hooks/setup/entry.h"

#include <errno.h>

#include "hooks/config/config.h"
#include "scanner/base/buf.h"
#include "scanner/base/embedded.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"

/* A harness runs the tool on any failure but exit status 2, so the shell makes every failure that,
 * a missing program included. */
#define FAILING_CLOSED " hook || exit 2"

static Str team_command(Arena *arena, Harness harness)
{
    Str pass = str_trim(harness_pass_text(harness));
    return str_format(
        arena, "command -v tama >/dev/null || %s; " DEFAULTS_VARIABLE "=1 tama" FAILING_CLOSED,
        pass.len ? str_format(arena, "exec echo '%.*s'", STR_ARG(pass)).ptr : "exit 0");
}

/* Bridges: a whole file that is ours, in which one line names the program. */

#define PROGRAM_LINE "const TAMA: string = "

static Str bridge_text(Arena *arena, const Site *site, Str program)
{
    Str quoted = json_print(arena, json_new_string(arena, program));
    Str shared =
        str_replace(arena, embedded_file("hooks/setup/bridge/ask.ts"), S(PROGRAM_LINE "\"tama\""),
                    str_concat(arena, S(PROGRAM_LINE), quoted));
    if (site->for_team) {
        Str command = json_print(arena, json_new_string(arena, team_command(arena, site->harness)));
        shared = str_replace(arena, shared, S("(TAMA, [\"hook\"]"),
                             str_format(arena, "(\"/bin/sh\", [\"-c\", %s]", command.ptr));
        shared = str_replace(arena, shared, S("gone, late or killed"), S("late or killed"));
    }
    return str_format(arena, "%s\n%s", shared.ptr, embedded_file(site->form->bridge).ptr);
}

static bool find_in_bridge(Arena *arena, const Site *site, Str text, Entry *entry, Error *error)
{
    entry->for_team = str_contains(text, S(DEFAULTS_VARIABLE));
    entry->command = entry->for_team ? team_command(arena, site->harness) : S("");
    for (Str line; str_next(&text, '\n', &line);) {
        line = str_trim(line);
        if (str_strip_prefix(&line, S(PROGRAM_LINE)) && str_strip_suffix(&line, S(";")))
            entry->program = json_string(json_parse(arena, line, "", error));
    }
    return entry->program.len || fail(error, "%s was not written by tama", site->path.ptr);
}

/* Settings: {"hooks": {EVENT: [HANDLER...]}}, or with groups, [{"hooks": [HANDLER...]}...]. */

static Str command_for(Arena *arena, Str program, const char *arguments)
{
    Buf command = {.arena = arena};
    buf_add_shell_word(&command, program);
    buf_add(&command, str_from(arguments));
    return buf_str(&command);
}

bool entry_names_tama(Arena *arena, Str name)
{
    Str rest = name;
    if (str_strip_prefix(&rest, S("tama")) && (rest.len == 0 || is_digit(str_at(rest, 1))))
        return true;
    return str_eq(name, path_base(places_self(arena)));
}

/* The program of a command that is a bare `tama hook` and nothing more; otherwise empty. */
static Str program_of(Arena *arena, Str command)
{
    const char *arguments = str_ends(command, S(" hook")) ? " hook" : FAILING_CLOSED;
    Str program = command;
    str_strip_suffix(&program, str_from(arguments));
    if (str_strip_prefix(&program, S("'")) && str_strip_suffix(&program, S("'")))
        program = str_replace(arena, program, S("'\\''"), S("'"));
    bool is_ours = entry_names_tama(arena, path_base(program)) &&
                   str_eq(command_for(arena, program, arguments), command);
    return is_ours ? str_copy(arena, program) : S("");
}

/* Of two members with one key, harnesses take the last. */
static const Json *member(const Json *object, const char *key)
{
    const Json *last = NULL;
    JSON_EACH (item, object)
        last = str_is(json_key(item), key) ? item : last;
    return last;
}

static const Json *event_list(const Site *site, const Json *root)
{
    return member(member(root, "hooks"), site->form->event);
}

static bool find_handler(Arena *arena, const Site *site, const Json *handlers, Entry *entry)
{
    entry->handler_index = 0;
    JSON_EACH (handler, handlers) {
        entry->command = json_string(member(handler, site->form->command_key));
        entry->for_team = str_eq(entry->command, team_command(arena, site->harness));
        entry->program = entry->for_team ? S("tama") : program_of(arena, entry->command);
        entry->handler = handler;
        if (entry->program.len)
            return true;
        entry->handler_index++;
    }
    return false;
}

static bool find_in_settings(Arena *arena, const Site *site, Str text, Entry *entry, Error *error)
{
    const HookForm *form = site->form;
    if (!json_text_parse(arena, text, form->has_comments, site->path.ptr, &entry->settings, error))
        return false;
    const Json *root = entry->settings.root, *hooks = member(root, "hooks"),
               *list = event_list(site, root);
    if (json_type(root) != JSON_OBJECT)
        return fail(error, "%s is not a JSON object", site->path.ptr);
    if (hooks && json_type(hooks) != JSON_OBJECT)
        return fail(error, "\"hooks\" in %s is not an object", site->path.ptr);
    if (list && json_type(list) != JSON_ARRAY)
        return fail(error, "\"%s\" in %s is not a list", form->event, site->path.ptr);
    if (!form->matcher) {
        find_handler(arena, site, list, entry);
        return true;
    }
    JSON_EACH (group, list) {
        entry->group = group;
        if (find_handler(arena, site, member(group, "hooks"), entry))
            break;
        entry->group_index++;
    }
    return true;
}

static bool is_empty(Str text)
{
    return str_trim(str_without_bom(text)).len == 0;
}

bool entry_find(Arena *arena, const Site *site, Str text, Entry *entry, Error *error)
{
    *entry = (Entry){0};
    return is_empty(text) || (site->form->bridge ? find_in_bridge : find_in_settings)(
                                 arena, site, text, entry, error);
}

bool entry_load(Arena *arena, const Site *site, Str *text, Entry *entry, Error *error)
{
    *text = S("");
    return (file_read(arena, site->path.ptr, LIMIT_SETTINGS, text, error) || errno == ENOENT) &&
           entry_find(arena, site, *text, entry, error);
}

static Json *in_array(Arena *arena, Json *item)
{
    Json *array = json_new_array(arena);
    json_append(array, item);
    return array;
}

static Json *in_object(Arena *arena, const char *key, Json *value)
{
    Json *object = json_new_object(arena);
    json_set(arena, object, key, value);
    return object;
}

/* One item of the event's list: the handler, or a group of it alone. */
static Json *new_item(Arena *arena, const Site *site, Str program)
{
    const HookForm *form = site->form;
    Error never;
    Json *handler = json_parse(arena, str_from(form->handler), "", &never);
    json_set_string(arena, handler, form->command_key,
                    site->for_team ? team_command(arena, site->harness)
                                   : command_for(arena, program, FAILING_CLOSED));
    if (!form->matcher)
        return handler;
    Json *group = in_object(arena, "matcher", json_new_string(arena, str_from(form->matcher)));
    json_set(arena, group, "hooks", in_array(arena, handler));
    return group;
}

static bool is_alone(const Json *container, const Json *item)
{
    return json_first(container) == item && !json_next(item);
}

/* The item of the event's list, if it holds nothing of the user's; or else the handler alone. */
static const Json *own_part(const Entry *entry)
{
    bool owns_group = entry->group && is_alone(member(entry->group, "hooks"), entry->handler);
    return owns_group ? entry->group : entry->handler;
}

static Str add_to_settings(Arena *arena, const Site *site, const Entry *entry, Json *item)
{
    const Json *root = entry->settings.root, *hooks = member(root, "hooks"),
               *list = event_list(site, root);
    const char *event = site->form->event;
    if (entry->program.len)
        return json_equal(own_part(entry), item)
                   ? entry->settings.text
                   : json_text_replace(arena, &entry->settings, own_part(entry), item);
    if (list)
        return json_text_append(arena, &entry->settings, list, NULL, item);
    if (hooks)
        return json_text_append(arena, &entry->settings, hooks, event, in_array(arena, item));
    return json_text_append(arena, &entry->settings, root, "hooks",
                            in_object(arena, event, in_array(arena, item)));
}

bool entry_add(Arena *arena, const Site *site, Str program, Str *text, Error *error)
{
    const HookForm *form = site->form;
    if (is_empty(*text))
        *text = str_from(form->blank);
    Entry entry;
    if (!entry_find(arena, site, *text, &entry, error))
        return false;
    if (form->has_version && !member(entry.settings.root, "version")) {
        *text = json_text_append(arena, &entry.settings, entry.settings.root, "version",
                                 json_new_number(arena, 1));
        return entry_add(arena, site, program, text, error);
    }
    /* In a group with others, the user's matcher would decide which tools are guarded. */
    if (entry.program.len && entry.group && own_part(&entry) != entry.group) {
        *text = json_text_remove(arena, &entry.settings, entry.handler);
        return entry_add(arena, site, program, text, error);
    }
    *text = form->bridge ? bridge_text(arena, site, program)
                         : add_to_settings(arena, site, &entry, new_item(arena, site, program));
    return true;
}

static Str remove_from_settings(Arena *arena, const Site *site, const Entry *entry)
{
    const Json *root = entry->settings.root, *hooks = member(root, "hooks"),
               *list = event_list(site, root);
    const Json *part = own_part(entry);
    part = is_alone(list, part) ? list : part;
    part = is_alone(hooks, part) ? hooks : part;
    Str text = json_text_remove(arena, &entry->settings, part);
    return str_is(text, site->form->blank) ? S("") : text;
}

bool entry_remove(Arena *arena, const Site *site, Str *text, Error *error)
{
    for (Entry entry; entry_find(arena, site, *text, &entry, error);) {
        if (entry.program.len == 0)
            return true;
        *text = site->form->bridge ? S("") : remove_from_settings(arena, site, &entry);
    }
    return false;
}
