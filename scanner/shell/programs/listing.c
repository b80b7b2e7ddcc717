/* fd and rg --files. As for find, the disk is not walked: the options are tried on the folders and
 * stores known to lie below each root, and one unknown name stands for everything else. */
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/base/regex.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/programs/invocation.h"

#define EXEC_OPTIONS "-x -X --exec --exec-batch"

typedef struct {
    const Invocation *invocation;
    const Value *pattern; /* fd's; NULL takes every name */
    Fields command;       /* what is run for each name, instead of printing it */
    size_t max_depth;
} Listing;

static bool shows_hidden(const Invocation *invocation)
{
    size_t unrestricted = 0;
    for (size_t i = 0; i < invocation->options.len; i++)
        unrestricted += str_in(invocation->options.items[i].name, "-u --unrestricted");
    /* For rg it takes a second -u, or a pattern that asks for the name. */
    if (has_trait(invocation, TRAIT_OPTIONS))
        return unrestricted > 1 || invocation_names(invocation, "-. --hidden") ||
               invocation_option(invocation, ROLE_RULE);
    return unrestricted || invocation_names(invocation, "-H --hidden");
}

static bool matches_glob(Str glob, Str path)
{
    str_strip_suffix(&glob, S("/"));
    return str_contains(glob, S("/")) ? glob_match(glob, path, 0) || path_ends(path, glob, NULL)
                                      : glob_match(glob, path_base(path), 0);
}

static bool is_left_out(const Invocation *invocation, Str path)
{
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        Str glob;
        if (option->certain && value_is_known(option->value, &glob) &&
            (option->role == ROLE_EXCLUDE ||
             (option->role == ROLE_RULE && str_strip_prefix(&glob, S("!")))) &&
            matches_glob(glob, path))
            return true;
    }
    return str_at(path_base(path), 0) == '.' && !shows_hidden(invocation);
}

/* Whether the name has one of the extensions, or matches one of the globs, that are asked for. */
static bool is_asked_for(const Invocation *invocation, Str path)
{
    bool is_any_asked_for = false;
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        Str text = value_alternative(option->value, 0)->text;
        bool is_glob = option->role == ROLE_RULE && str_at(text, 0) != '!';
        if (!is_glob && option->role != ROLE_INCLUDE)
            continue;
        is_any_asked_for = true;
        if (hole_in(text) || (is_glob ? matches_glob(text, path) : str_ends(path, text)))
            return true;
    }
    return !is_any_asked_for;
}

static bool matches_pattern(const Listing *l, Str path)
{
    const Invocation *invocation = l->invocation;
    Str name = invocation_names(invocation, "-p --full-path") ? path : path_base(path);
    Str pattern;
    if (!value_is_known(l->pattern, &pattern))
        return true;
    if (invocation_names(invocation, "-g --glob"))
        return glob_match(pattern, name, GLOB_NOCASE);
    Error error;
    Regex *regex = regex_compile(invocation->shell->arena, pattern, &error);
    return !regex || regex_search(regex, name, 0, NULL) != REGEX_NO_MATCH;
}

static bool is_of_type(const Invocation *invocation, bool is_folder)
{
    if (has_trait(invocation, TRAIT_OPTIONS))
        return !is_folder;
    Str type = invocation_text(invocation, "-t --type");
    return !type.len || hole_in(type) || type.ptr[0] == (is_folder ? 'd' : 'f');
}

static void report(const Listing *l, const Value *path)
{
    Shell *shell = l->invocation->shell;
    if (!l->command.len) {
        shell_print(shell, path);
        bool to_nul = invocation_names(l->invocation, "-0 --print0 --null");
        shell_print(shell, value_text(shell->arena, to_nul ? S("\0") : S("\n"), NULL));
        return;
    }
    bool has_marker = false;
    for (size_t i = 0; i < l->command.len; i++)
        has_marker |= str_contains(field_text(l->command, i), S("{"));
    const Value *name = value_text(shell->arena, path_base(path->text), path->trace);
    Fields command = invocation_fill(shell, l->command, S("{/}"), name);
    command = invocation_fill(shell, command, S("{}"), path);
    if (!has_marker)
        VEC_PUSH(shell->arena, &command, (Field){path, .reached = hole_in(path->text)});
    invocation_spawn(shell, command);
}

static void search(const Listing *l, const Value *root)
{
    const Invocation *invocation = l->invocation;
    Shell *shell = invocation->shell;
    const Value *folder = relevance_foremost(shell->machine, files_path(shell, root));
    const Step *trace =
        trace_join(shell->arena, folder->trace, l->pattern ? l->pattern->trace : NULL);
    LocationList stores = world_locate(shell->machine, folder->text);
    Map seen = {0};
    for (size_t i = 0; i < stores.len; i++) {
        Str rest = str_replace(shell->arena, stores.items[i].rest, S("*"), value_unknown()->text);
        Str path = root->text;
        size_t depth = 0;
        for (Str name; str_next(&rest, '/', &name) && depth++ < l->max_depth;) {
            path = path_join(shell->arena, path, name);
            if (is_left_out(invocation, path))
                break;
            if (map_add(shell->arena, &seen, path) && is_of_type(invocation, rest.len) &&
                is_asked_for(invocation, path) && matches_pattern(l, path))
                report(l, value_text(shell->arena, path, trace));
        }
    }
    const Value *other = shell->unknown_output ? shell->unknown_output : value_unknown();
    report(l, value_text(shell->arena, path_join(shell->arena, root->text, other->text),
                         folder->trace));
}

/* Cuts what follows -x from the words, and gives it. */
static Fields take_command(Fields *words)
{
    size_t start = 0;
    while (start < words->len && !str_in(field_text(*words, start), EXEC_OPTIONS))
        start++;
    Fields command = fields_from(*words, start + 1);
    command.len -= command.len && str_is(field_text(command, command.len - 1), ";");
    words->len = start;
    return command;
}

/* With TRAIT_OPTIONS, as for rg, no pattern stands before the roots. */
Status program_list(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Listing l = {invocation, .command = take_command(&invocation->words), .max_depth = SIZE_MAX};
    invocation_parse(invocation);
    str_to_size(invocation_text(invocation, "-d --max-depth --maxdepth"), &l.max_depth);
    Fields roots = invocation->operands;
    if (!has_trait(invocation, TRAIT_OPTIONS) && roots.len) {
        l.pattern = roots.items[0].value;
        roots = fields_from(roots, 1);
    }
    const Option *folder = invocation_option(invocation, ROLE_FOLDER);
    if (!roots.len)
        VALUE_EACH (root, folder ? folder->value : value_text(shell->arena, S("."), NULL))
            search(&l, root);
    for (size_t i = 0; i < roots.len; i++)
        VALUE_EACH (root, roots.items[i].value)
            search(&l, root);
    return STATUS_LIKELY;
}
