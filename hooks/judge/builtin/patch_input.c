#include "hooks/judge/builtin/patch_input.h"

#include "hooks/harness/rebuild.h"
#include "scanner/base/path.h"

typedef struct {
    const Plan *plan;
    size_t strip; /* -p; NOT_FOUND if it is not given */
    StrList *paths;
} Reader;

static void add_stripped(Reader *r, Str name, size_t count)
{
    for (Str folder; count > 0 && str_contains(name, S("/")); count--)
        str_next(&name, '/', &folder);
    VEC_PUSH(r->plan->context.arena, r->paths, name);
}

/* With no -p, git takes off one folder, and patch may take off none. */
static void add_name(Reader *r, Str name, size_t missing)
{
    name = str_trim(str_slice(name, 0, str_find_byte(name, '\t')));
    if (str_strip_prefix(&name, S("\"")))
        str_strip_suffix(&name, S("\""));
    if (str_is(name, "/dev/null"))
        return;
    size_t strip = r->strip == NOT_FOUND ? 1 : r->strip;
    add_stripped(r, name, strip > missing ? strip - missing : 0);
    if (r->strip == NOT_FOUND)
        add_stripped(r, name, 0);
}

/* A file's header is a pair of lines: --- and +++, or in a context diff *** and ---. */
static bool read_text(Reader *r, Str text)
{
    size_t before = r->paths->len;
    for (Str line, previous = {0}; str_next(&text, '\n', &line); previous = line) {
        Str name = line;
        if ((str_starts(previous, S("--- ")) && str_starts(line, S("+++ "))) ||
            (str_starts(previous, S("*** ")) && str_starts(line, S("--- ")))) {
            add_name(r, str_skip(previous, 4), 0);
            add_name(r, str_skip(line, 4), 0);
        } else if (str_strip_prefix(&name, S("rename from ")) ||
                   str_strip_prefix(&name, S("rename to ")) ||
                   str_strip_prefix(&name, S("copy to "))) {
            add_name(r, name, 1);
        } else if (str_starts(line, S("diff --git "))) {
            add_name(r, str_skip(line, str_find_last_byte(line, ' ')), 0);
        }
    }
    return r->paths->len > before;
}

/* What the command itself wrote there, or else the file on disk. */
static bool read_file(Reader *r, Str path)
{
    const Plan *plan = r->plan;
    Arena *arena = plan->context.arena;
    path = path_clean(arena, path);
    for (size_t i = 0; i < plan->reading->files.len; i++)
        if (str_eq(plan->reading->files.items[i].path, path))
            return read_text(r, plan->reading->files.items[i].text);
    Str text;
    Error ignored;
    return !hole_in(path) && rebuild_read(arena, plan->catalog, path, &text, &ignored) &&
           read_text(r, text);
}

static bool read_files(Reader *r, const Value *folder, ValueList words)
{
    bool is_whole = words.len;
    for (size_t i = 0; i < words.len; i++)
        is_whole &= read_file(
            r, word_path(r->plan->context.arena, word_text(folder), word_text(words.items[i])));
    return is_whole;
}

static bool read_input(Reader *r, const Effect *command)
{
    bool is_read = false;
    VALUE_EACH (text, command->source)
        is_read |= read_text(r, word_text(text));
    StrList files = is_read ? (StrList){0} : plan_input_files(r->plan, command);
    for (size_t i = 0; i < files.len; i++)
        is_read |= read_file(r, files.items[i]);
    return is_read;
}

/* In `git apply <(cat <<EOF ...)`, the command that prints the patch is the one just before. */
static bool read_substitution(Reader *r, const Effect *command)
{
    const Effect *printer = command;
    do {
        if (printer == r->plan->reading->effects.items)
            return false;
    } while ((--printer)->kind != EFFECT_COMMAND);
    bool is_read = read_text(r, word_text(printer->source));
    for (size_t i = 1; i < printer->argv.len; i++)
        is_read |= read_text(r, word_text(printer->argv.items[i]));
    return is_read || read_input(r, command);
}

bool patch_input_paths(const Plan *plan, const Job *job, StrList *paths)
{
    Reader r = {plan, NOT_FOUND, paths};
    for (size_t i = 0; i < job->options.len; i++)
        if (str_in(job->options.items[i].name, "-p --strip"))
            str_to_size(word_text(job->options.items[i].value), &r.strip);
    const Value *input = job_option(job, OPTION_INPUT);
    ValueList files = input ? (ValueList){&input, 1, 1} : job->operands;
    Str first = files.len ? word_text(files.items[0]) : S("-");
    if (str_in(first, "- /dev/stdin"))
        return read_input(&r, job->effect);
    if (str_starts(first, S("/dev/fd/")))
        return read_substitution(&r, job->effect);
    return read_files(&r, job->folder, files) || read_files(&r, job->effect->target, files);
}
