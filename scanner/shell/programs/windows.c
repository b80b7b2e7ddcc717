/* The programs of Windows, whose options begin with a slash and ignore letter case; and the
 * command lines of cmd and PowerShell. */
#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/shell/files.h"
#include "scanner/shell/programs/invocation.h"
#include "scanner/shell/script.h"

/* /E and /R:3 in lower case, without the value; empty for any other word, such as /tmp/a. */
static Str switch_name(Shell *shell, Str word)
{
    enum { LONGEST_SWITCH = sizeof "/copyall" };
    Str name = str_slice(word, 0, str_find_byte(word, ':'));
    bool is_switch = str_at(name, 0) == '/' && name.len > 1 && name.len <= LONGEST_SWITCH &&
                     str_find_last_byte(name, '/') == 0 && !hole_in(name);
    return is_switch ? str_lower(shell->arena, name) : S("");
}

static Str with_slashes(Arena *arena, Str path)
{
    return str_replace(arena, path, S("\\"), S("/"));
}

static const Value *path_of(Shell *shell, const Field *word)
{
    return files_path(shell, value_map(shell->arena, word->value, with_slashes));
}

typedef struct {
    Filter filter;
    StrList only, files_left_out, folders_left_out; /* globs */
    bool is_deep;
} Selection;

static bool matches_any(StrList globs, Str path)
{
    for (size_t i = 0; i < globs.len; i++)
        if (glob_match(path_base(globs.items[i]), path_base(path), 0))
            return true;
    return false;
}

static bool selects(const Filter *filter, Str root, Str path)
{
    const Selection *s = (const Selection *)filter;
    if (matches_any(s->files_left_out, path) || (s->only.len && !matches_any(s->only, path)))
        return false;
    for (Str folder = path_dir(path); folder.len > root.len; folder = path_dir(folder))
        if (!s->is_deep || matches_any(s->folders_left_out, folder))
            return false;
    return true;
}

/* FOLDER TARGET [FILE...] [/E] [/XF FILE...] [/XD FOLDER...] */
Status program_robocopy(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Selection selection = {.filter = {selects}};
    StrList *globs = &selection.only;
    const Value *paths[2] = {0};
    for (size_t i = 0, count = 0; i < invocation->words.len; i++) {
        const Field *word = &invocation->words.items[i];
        Str text = field_text(invocation->words, i);
        Str name = count < COUNT_OF(paths) ? S("") : switch_name(shell, text);
        if (str_in(name, "/l /create /quit /move /mov"))
            return STATUS_UNKNOWN;
        selection.is_deep |= str_in(name, "/e /s /mir");
        if (count < COUNT_OF(paths))
            paths[count++] = path_of(shell, word);
        else if (name.len)
            globs = str_is(name, "/xf")   ? &selection.files_left_out
                    : str_is(name, "/xd") ? &selection.folders_left_out
                                          : &selection.only;
        else if (text.len && !hole_in(text))
            VEC_PUSH(shell->arena, globs,
                     str_is(text, "*.*") ? S("*") : with_slashes(shell->arena, text));
    }
    if (paths[1])
        shell_emit(shell,
                   (Effect){EFFECT_COPY, .verb = invocation->verb, .source = paths[0],
                            .target = paths[1], .recursive = true, .filter = &selection.filter});
    return STATUS_UNKNOWN;
}

/* [/E] SOURCE [TARGET], as cmd's copy is too. Of a folder, both take the files that lie in it. */
Status program_xcopy(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Selection selection = {.filter = {selects}};
    ValueList paths = {0};
    for (size_t i = 0; i < invocation->words.len; i++) {
        Str name = switch_name(shell, field_text(invocation->words, i));
        if (str_in(name, "/l /t"))
            return STATUS_UNKNOWN;
        selection.is_deep |= str_in(name, "/e /s");
        if (name.len == 0)
            VEC_PUSH(shell->arena, &paths, path_of(shell, &invocation->words.items[i]));
    }
    const Value *target = paths.len > 1 ? paths.items[--paths.len] : NULL;
    for (size_t i = 0; i < paths.len; i++) {
        const Value *source = paths.items[i];
        if (source->kind == VALUE_TEXT && str_contains(path_base(source->text), S("*"))) {
            VEC_PUSH(shell->arena, &selection.only, source->text);
            source = value_map(shell->arena, source, files_dirname);
        }
        shell_emit(shell,
                   (Effect){EFFECT_COPY, .verb = invocation->verb, .source = source,
                            .target = target, .recursive = true, .filter = &selection.filter});
    }
    return STATUS_UNKNOWN;
}

/* The words from `first` on, as one line. */
static const Value *line_from(Invocation *invocation, size_t first)
{
    Shell *shell = invocation->shell;
    const Value *line = NULL, *blank = value_text(shell->arena, S(" "), NULL);
    for (size_t i = first; i < invocation->words.len && machine_spend(shell->machine, 1); i++) {
        Field *word = &invocation->words.items[i];
        word->reached |= !value_is_unknown(word->value);
        line = line ? value_concat(shell->machine, value_concat(shell->machine, line, blank),
                                   word->value)
                    : word->value;
    }
    return line;
}

/* A line of cmd is near enough to bash's, once its paths, variables and first word are. */
static Str as_bash(Arena *arena, Str line)
{
    Buf text = {.arena = arena};
    line = with_slashes(arena, line);
    if (str_strip_prefix(&line, S("type ")))
        buf_add(&text, S("cat "));
    else if (str_starts(line, S("copy ")))
        buf_add(&text, S("x"));
    for (Str part; str_next(&line, '%', &part);) {
        buf_add(&text, part);
        if (str_next(&line, '%', &part))
            buf_add(&text, str_format(arena, "${%.*s}", STR_ARG(part)));
    }
    return buf_str(&text);
}

Status program_cmd(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    size_t at = 0;
    while (at < invocation->words.len &&
           !str_in(str_lower(shell->arena, field_text(invocation->words, at)), "/c /k //c"))
        at++;
    Run run = script_request(shell, LANGUAGE_SHELL, invocation->verb, (Fields){0});
    const Value *line = line_from(invocation, at + 1);
    run.text = line ? value_map(shell->arena, line, as_bash) : NULL;
    return line ? script_run_text(shell, run) : STATUS_UNKNOWN;
}

/* Any beginning of an option's name will do. */
static bool is_option(Str word, const char *name)
{
    return word.len > 1 && str_eq_nocase(word, str_slice(str_from(name), 0, word.len));
}

/* [OPTION...] -Command WORD... | [-File] SCRIPT | -, where Windows PowerShell needs no -Command. */
Status program_powershell(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Fields words = invocation->words;
    Run run = script_request(shell, LANGUAGE_POWERSHELL, invocation->verb, (Fields){0});
    size_t at = 0;
    bool is_command = false;
    for (Str word; at < words.len && !is_command && (word = field_text(words, at)).len > 1 &&
                   word.ptr[0] == '-';
         at++) {
        is_command = is_option(word, "-Command");
        at += !is_command &&
              (is_option(word, "-ExecutionPolicy") || is_option(word, "-ep") ||
               is_option(word, "-WindowStyle") || is_option(word, "-WorkingDirectory") ||
               is_option(word, "-OutputFormat") || is_option(word, "-InputFormat") ||
               is_option(word, "-Version"));
    }
    Str first = at < words.len ? field_text(words, at) : S("-");
    if (!is_command && str_eq_nocase(path_extension(first), S("ps1"))) {
        script_run_file(shell, run, value_map(shell->arena, words.items[at].value, with_slashes));
        return STATUS_UNKNOWN;
    }
    run.text = str_is(first, "-") ? files_input(shell) : line_from(invocation, at);
    return script_run_text(shell, run);
}
