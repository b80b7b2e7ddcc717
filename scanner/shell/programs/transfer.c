/* cp, mv, ln and whatever else takes SOURCE... TARGET. */
#include "scanner/base/path.h"
#include "scanner/shell/programs/selection.h"

typedef struct {
    Invocation *invocation;
    Selection selection;
    Effect effect;
    const Value *target; /* as written */
    bool into_folder;
} Transfer;

/* HOST:PATH as the path, which starts at that host's home. */
static const Value *without_host(Transfer *t, const Value *word)
{
    Shell *shell = t->invocation->shell;
    const Value *paths = NULL;
    VALUE_EACH (item, word) {
        size_t colon = str_find_byte(item->text, ':');
        if (has_trait(t->invocation, TRAIT_HOSTS) && colon < str_find_byte(item->text, '/') &&
            !str_starts(str_skip(item->text, colon), S("://"))) {
            Str path = str_skip(item->text, colon + 1);
            str_strip_prefix(&path, S("~/"));
            item =
                world_path(shell->machine, machine_home(shell->machine),
                           value_text(shell->arena, str_is(path, "~") ? S("") : path, item->trace));
            t->effect.remote = true;
        }
        paths = value_either(shell->machine, paths, item);
    }
    return paths;
}

/* The world follows links, so it must be told the link's own name and what that leads to. */
static void aim_link(Transfer *t, const Value *source)
{
    Shell *shell = t->invocation->shell;
    Str name = path_base(source->text);
    Str target_name = path_base(value_alternative(t->target, 0)->text);
    /* A file cannot see the disk; a live command can, but not what mktemp -d will make. */
    bool is_bare = !path_extension(target_name).len && !hole_in(target_name);
    bool may_be_folder =
        path_extension(name).len && (shell->machine->host ? value_is_unknown(t->target) : is_bare);
    bool never_folder = invocation_names(t->invocation, "-n -T -h --no-target-directory") &&
                        !str_ends(value_alternative(t->target, 0)->text, S("/"));
    bool is_folder = t->into_folder || (!never_folder && !str_eq(name, target_name) &&
                                        files_is_folder(shell, t->target));
    bool may_be_file = !is_folder && !shell->machine->host &&
                       !str_ends(value_alternative(t->target, 0)->text, S("/"));
    if (is_folder || may_be_folder)
        t->effect.target = value_either(
            shell->machine,
            value_join_path(shell->machine, t->effect.target, value_text(shell->arena, name, NULL)),
            may_be_file ? t->effect.target : NULL);
    bool is_symbolic = invocation_names(t->invocation, "-s --symbolic --symbolic-link");
    t->effect.tie = is_symbolic ? TIE_SYMBOLIC : TIE_HARD;
    /* A symbolic link's path starts at the link's own folder. */
    if (is_symbolic && !invocation_names(t->invocation, "-r --relative"))
        t->effect.source = world_path(
            shell->machine, value_map(shell->arena, t->effect.target, files_dirname), source);
}

/* Patterns see a folder's name, unless a slash after it asks for what it holds. */
static Str name_in_transfer(const Transfer *t, Str source, bool is_folder)
{
    bool contents = str_ends(source, S("/")) || str_is(path_base(source), ".") ||
                    (is_folder && has_trait(t->invocation, TRAIT_WHOLE));
    return contents ? S("") : path_base(source);
}

/* cp -r tools ~/.codex/ makes ~/.codex/tools. Programs with subcommands copy what a folder holds.
 */
static bool goes_inside(const Transfer *t, Str source)
{
    Str name = path_base(source);
    return t->effect.kind == EFFECT_COPY && t->effect.recursive &&
           !str_contains(t->effect.verb, S(" ")) &&
           str_ends(value_alternative(t->target, 0)->text, S("/")) && !str_ends(source, S("/")) &&
           !str_in(name, ". ..") && !hole_in(name) && !str_contains(name, S("*"));
}

static void copy_through_links(const Transfer *t)
{
    ValueList links = invocation_followed_links(t->invocation, t->effect.source);
    Effect effect = t->effect;
    effect.filter = NULL;
    for (size_t i = 0; i < links.len; i++) {
        Selection selection = t->selection;
        if (!selection_reaches(&selection, t->effect.source, links.items[i]))
            continue;
        effect.source = links.items[i];
        effect.filter = &selection.filter;
        shell_emit(t->invocation->shell, effect);
    }
}

static void transfer_one(Transfer *t, const Value *word)
{
    Shell *shell = t->invocation->shell;
    if (files_is_stream(word) || files_is_stream(t->target) || str_is(word->text, "-")) {
        if (t->effect.kind == EFFECT_COPY)
            files_write(shell, t->target,
                        (Effect){.verb = t->effect.verb, .source = files_read(shell, word)});
        return;
    }
    t->effect.source = files_path(shell, without_host(t, word));
    t->effect.target = files_path(shell, t->target);
    if (t->selection.rules.len || t->selection.only.len) {
        bool is_folder = !world_store_at(shell->machine, t->effect.source);
        t->selection.name = name_in_transfer(t, word->text, is_folder);
        t->effect.filter = &t->selection.filter;
        if (!selection_takes(&t->selection, is_folder))
            return;
    }
    if (goes_inside(t, word->text))
        t->effect.target =
            value_join_path(shell->machine, t->effect.target,
                            value_text(shell->arena, path_base(word->text), word->trace));
    if (t->effect.kind == EFFECT_LINK)
        aim_link(t, word);
    shell_emit(shell, t->effect);
    if (t->effect.kind == EFFECT_COPY)
        copy_through_links(t);
}

/* rsync --files-from: the names below the one source. */
static Fields listed_sources(const Invocation *invocation, const Option *list, Fields sources)
{
    Fields names = selection_listed(invocation, list->value);
    for (size_t i = 0; i < names.len; i++)
        names.items[i].value = value_join_path(invocation->shell->machine, sources.items[0].value,
                                               names.items[i].value);
    return names;
}

static EffectKind kind_of(const Invocation *invocation)
{
    if (invocation->command->action == ACTION_MOVE)
        return EFFECT_MOVE;
    bool links =
        invocation->command->action == ACTION_LINK || invocation_surely(invocation, ROLE_LINK);
    return links ? EFFECT_LINK : EFFECT_COPY;
}

Status program_copy(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Fields sources = invocation->operands;
    const Option *into = invocation_option(invocation, ROLE_INTO);
    const Option *list = invocation_option(invocation, ROLE_LIST);
    Transfer t = {invocation, selection_of(invocation),
                  .effect = {kind_of(invocation), .verb = invocation->verb}};
    bool is_alone = !into && sources.len == 1;
    if (!sources.len || invocation_surely(invocation, ROLE_NOTHING) ||
        (is_alone && t.effect.kind != EFFECT_LINK))
        return STATUS_LIKELY;
    t.effect.recursive = invocation_is_recursive(invocation);
    t.target = is_alone ? value_text(shell->arena, S("."), NULL)
               : into   ? into->value
                        : sources.items[--sources.len].value;
    t.target = without_host(&t, t.target);
    t.into_folder = into || is_alone || sources.len > 1;
    sources = list ? listed_sources(invocation, list, sources) : sources;
    for (size_t i = 0; i < sources.len; i++)
        VALUE_EACH (source, sources.items[i].value)
            transfer_one(&t, source);
    shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}
