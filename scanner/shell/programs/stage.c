/* git add and its kin: files go into a commit, unless the repository ignores them. */
#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/shell/programs/invocation.h"

typedef struct {
    Filter filter;
    Shell *shell;
    StrList excluded; /* pathspecs that start with :! */
    bool forced;
} Staging;

/* What the text wrote there; or else, for a live command, what the disk has. */
static Str ignore_rules(Shell *shell, Str path)
{
    Machine *machine = shell->machine;
    const WorldFile *file = world_file(machine, path);
    Str text = S("");
    Error error;
    if (machine->host && (!file || file->appended) &&
        !world_store_at(machine, value_text(shell->arena, path, NULL)))
        file_read(shell->arena, str_c(shell->arena, path), LIMIT_SETTINGS, &text, &error);
    if (!file)
        return text;
    return str_format(shell->arena, "%.*s\n%.*s", STR_ARG(text),
                      STR_ARG(value_alternative(world_content(machine, file), 0)->text));
}

/* Changes *ignored by the last of the rules that matches `name`, a path from their folder. */
static void apply_rules(Shell *shell, Str rules, Str name, bool is_folder, bool *ignored)
{
    for (Str rule; str_next(&rules, '\n', &rule) && shell_spend_bytes(shell, rule.len);) {
        rule = str_trim(rule);
        bool is_exception = str_strip_prefix(&rule, S("!"));
        if (str_at(rule, 0) == '#' || (str_strip_suffix(&rule, S("/")) && !is_folder))
            continue;
        bool anchored = str_contains(rule, S("/"));
        str_strip_prefix(&rule, S("/"));
        if (glob_match(rule, anchored ? name : path_base(name), GLOB_PATH))
            *ignored = !is_exception;
    }
}

/* By the rules of `folder` and of those above it, of which the nearer ones count for more. */
static bool is_ignored_from(Shell *shell, Str folder, Str path, bool is_folder)
{
    Arena *arena = shell->arena;
    Str name;
    if (!folder.len || !path_within(path, folder, &name))
        return false;
    bool is_top = shell->machine->host && file_exists(path_join(arena, folder, S(".git")).ptr);
    bool ignored = !is_top && is_ignored_from(shell, path_parent(folder), path, is_folder);
    apply_rules(shell, ignore_rules(shell, path_join(arena, folder, S(".git/info/exclude"))), name,
                is_folder, &ignored);
    apply_rules(shell, ignore_rules(shell, path_join(arena, folder, S(".gitignore"))), name,
                is_folder, &ignored);
    return ignored;
}

static bool keeps(const Filter *filter, Str root, Str path)
{
    const Staging *staging = (const Staging *)filter;
    for (Str part = path; part.len >= root.len && part.len; part = path_parent(part)) {
        for (size_t i = 0; i < staging->excluded.len; i++)
            if (glob_match(staging->excluded.items[i], part, 0))
                return false;
        if (!staging->forced &&
            is_ignored_from(staging->shell, path_parent(part), part, part.len < path.len))
            return false;
    }
    return true;
}

static bool take_exclusion(Str *pathspec)
{
    return str_strip_prefix(pathspec, S(":!")) || str_strip_prefix(pathspec, S(":^")) ||
           str_strip_prefix(pathspec, S(":(exclude)"));
}

Status program_stage(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    shell_print(shell, value_unknown());
    if (invocation_surely(invocation, ROLE_NOTHING))
        return STATUS_LIKELY;
    const Option *folder = invocation_option(invocation, ROLE_FOLDER);
    const Value *cwd = folder ? files_path(shell, folder->value) : shell->cwd->value;
    Staging staging = {{keeps}, shell, .forced = invocation_names(invocation, "-f --force")};
    ValueList paths = {0};
    for (size_t i = 0; i < invocation->operands.len; i++) {
        Str pathspec = field_text(invocation->operands, i);
        if (take_exclusion(&pathspec))
            VEC_PUSH(shell->arena, &staging.excluded, str_concat(shell->arena, S("*/"), pathspec));
        else
            VEC_PUSH(shell->arena, &paths, invocation->operands.items[i].value);
    }
    if (!paths.len && (staging.excluded.len || invocation_names(invocation, "-A --all")))
        VEC_PUSH(shell->arena, &paths, value_text(shell->arena, S("."), NULL));
    for (size_t i = 0; i < paths.len; i++)
        shell_emit(shell, (Effect){EFFECT_COPY, .verb = invocation->verb,
                                   .source = world_path(shell->machine, cwd, paths.items[i]),
                                   .recursive = true, .filter = &staging.filter});
    return STATUS_LIKELY;
}
