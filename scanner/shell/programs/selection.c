/* rsync, tar and their kin test each folder on the way down, and then the file:
 *
 *     auth.json     any file or folder of that name        /auth.json   only at the top
 *     .codex/a*     any path that ends so                  logs/        only a folder
 *
 * zip and aws (TRAIT_WHOLE) test the file's whole name once, and their * crosses slashes. */
#include "scanner/shell/programs/selection.h"

#include "scanner/base/glob.h"
#include "scanner/base/path.h"

static bool matches(const Selection *selection, Str pattern, Str name, bool is_folder)
{
    const Invocation *invocation = selection->invocation;
    bool is_archive = invocation->command->action == ACTION_ARCHIVE;
    if (!shell_spend_bytes(invocation->shell, name.len))
        return false;
    if (has_trait(invocation, TRAIT_WHOLE)) {
        str_strip_prefix(&pattern, S("./"));
        str_strip_prefix(&name, S("./"));
        return !is_folder && glob_match(pattern, name, 0);
    }
    if (str_strip_suffix(&pattern, S("/")) && (!is_folder || is_archive))
        return false;
    if (is_folder)
        str_strip_suffix(&pattern, S("/***"));
    bool anchored = !is_archive && str_strip_prefix(&pattern, S("/"));
    unsigned flags = is_archive || str_contains(pattern, S("***")) ? 0 : GLOB_PATH;
    Str passed;
    do {
        if (glob_match(pattern, name, flags))
            return true;
    } while (!anchored && str_next(&name, '/', &passed) && name.len);
    return false;
}

static bool passes(const Selection *selection, Str name, bool is_folder)
{
    bool is_wanted = is_folder || !selection->only.len;
    for (size_t i = 0; i < selection->only.len; i++)
        is_wanted |= matches(selection, selection->only.items[i], name, is_folder);
    size_t count = selection->rules.len;
    for (size_t i = 0; i < count && is_wanted; i++) {
        size_t index = has_trait(selection->invocation, TRAIT_LAST) ? count - 1 - i : i;
        if (matches(selection, selection->rules.items[index].pattern, name, is_folder))
            return selection->rules.items[index].keeps;
    }
    return is_wanted;
}

bool selection_takes(const Selection *selection, bool is_folder)
{
    return !selection->name.len || passes(selection, selection->name, is_folder);
}

static bool keeps(const Filter *filter, Str root, Str path)
{
    const Selection *selection = (const Selection *)filter;
    Str below;
    if (!path_within(path, root, &below) || !below.len)
        return true;
    Str name = path_join(selection->invocation->shell->arena, selection->name, below);
    for (size_t end = name.len - below.len; end < name.len; end++)
        if (name.ptr[end] == '/' && !passes(selection, str_slice(name, 0, end), true))
            return false;
    return passes(selection, name, false);
}

bool selection_reaches(Selection *selection, const Value *root, const Value *path)
{
    Str folder = value_alternative(root, 0)->text;
    Str below = S("");
    if (!keeps(&selection->filter, folder, path->text))
        return false;
    path_within(path->text, folder, &below);
    selection->name = path_join(selection->invocation->shell->arena, selection->name, below);
    return true;
}

static void add_rule(Selection *selection, Str pattern, bool keep)
{
    VEC_PUSH(selection->invocation->shell->arena, &selection->rules,
             (SelectionRule){pattern, keep});
}

/* "- pattern", "+ pattern", or the same in words. Says whether the rule has that form. */
static bool add_written_rule(Selection *selection, Str rule)
{
    Str kind = S("");
    bool is_glued = str_in(str_slice(rule, 0, 2), "-_ +_");
    str_next(&rule, is_glued ? '_' : ' ', &kind);
    if (!str_in(kind, "- + exclude include hide show"))
        return false;
    add_rule(selection, rule, str_in(kind, "+ include show"));
    return true;
}

static void add_option(Selection *selection, const Option *option)
{
    Shell *shell = selection->invocation->shell;
    if (option->role == ROLE_INCLUDE)
        VALUE_EACH (pattern, option->value)
            add_rule(selection, value_is_unknown(pattern) ? S("*") : pattern->text, true);
    if (!option->certain || option->value->kind != VALUE_TEXT)
        return;
    Str text = option->value->text;
    /* unison says which kind of pattern it gives. */
    if (str_starts(text, S("Name ")) || str_starts(text, S("Path ")))
        text = str_skip(text, strlen("Name "));
    if (option->role == ROLE_EXCLUDE || option->role == ROLE_EXCLUDES)
        add_rule(selection, text, false);
    else if (option->role == ROLE_ONLY)
        VEC_PUSH(shell->arena, &selection->only, hole_in(text) ? S("*") : text);
    else if (option->role == ROLE_RULE)
        add_written_rule(selection, text);
    if (option->role != ROLE_EXCLUDE_FROM)
        return;
    ValueList lines = files_lines(shell, files_read(shell, option->value));
    for (size_t i = 0; i < lines.len; i++)
        if (!add_written_rule(selection, lines.items[i]->text))
            add_rule(selection, lines.items[i]->text, str_starts(option->name, S("--include")));
}

Selection selection_of(const Invocation *invocation)
{
    Selection selection = {{keeps}, .invocation = invocation};
    for (size_t i = 0; i < invocation->options.len; i++)
        add_option(&selection, &invocation->options.items[i]);
    return selection;
}

Fields selection_listed(const Invocation *invocation, const Value *file)
{
    Shell *shell = invocation->shell;
    bool is_input = !file || (file->kind == VALUE_TEXT && !file->text.len);
    ValueList lines = files_lines(shell, is_input ? files_input(shell) : files_read(shell, file));
    Fields names = {0};
    for (size_t i = 0; i < lines.len; i++)
        VEC_PUSH(shell->arena, &names, (Field){.value = lines.items[i]});
    return names;
}
