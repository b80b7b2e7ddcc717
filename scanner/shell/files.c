#include "scanner/shell/files.h"

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/evaluate.h"

enum { STEPS_PER_EFFECT = 8 };

void shell_emit(Shell *shell, Effect effect)
{
    effect.place = shell->place;
    effect.remote |= shell->remote;
    if (machine_spend(shell->machine, STEPS_PER_EFFECT))
        machine_emit(shell->machine, &effect);
}

/* Every command of a live call asks for this, so it is worked out once for each folder. */
static const Value *here(Shell *shell)
{
    static const Value dot = {.kind = VALUE_TEXT, .text = {".", 1}};
    if (!shell->here.path || shell->here.cwd != shell->cwd->value) {
        shell->here.cwd = shell->cwd->value;
        shell->here.path = world_path(shell->machine, shell->cwd->value, &dot);
        shell->here.reached = false;
    }
    return shell->here.path;
}

const Value *files_path(Shell *shell, const Value *word)
{
    const Value *cwd = shell->cwd->value;
    VALUE_EACH (folder, cwd)
        shell_spend_bytes(shell, folder->text.len);
    return world_path(shell->machine, !cwd && shell->machine->host ? here(shell) : cwd, word);
}

const Value *files_cwd(Shell *shell)
{
    if (shell->machine->host)
        return here(shell);
    return world_path(shell->machine, value_hole(shell->arena, HOLE_VARIABLE, S("PWD")),
                      here(shell));
}

void files_change_folder(Shell *shell, const Value *word)
{
    const Value *folder = files_path(shell, word);
    VALUE_EACH (path, folder)
        folder = path->text.len > LIMIT_PATH ? value_unknown() : folder;
    shell_set(shell, shell_variable(shell, S("OLDPWD")), files_cwd(shell));
    shell_set(shell, shell->cwd, value_through(shell->arena, folder, shell->place, NULL));
}

Str files_dirname(Arena *arena, Str path)
{
    Hole hole;
    return hole_is_whole(path, &hole) ? value_unknown()->text : str_copy(arena, path_dir(path));
}

bool files_is_folder(Shell *shell, const Value *word)
{
    Str spelled = value_alternative(word, 0)->text;
    if (str_ends(spelled, S("/")) || str_in(path_base(spelled), ". .."))
        return true;
    Str path = relevance_foremost(shell->machine, files_path(shell, word))->text;
    LocationList below = world_locate(shell->machine, path);
    return map_get(&shell->made_folders, path) || (below.len && below.items[0].rest.len) ||
           (shell->machine->host && file_is_folder(str_c(shell->arena, path)));
}

void files_adopt_home(Shell *shell, Str variable, const Value *folder)
{
    Machine *machine = shell->machine;
    const Map *files = world_files(machine);
    const Step *trace = machine_literal(machine, variable, shell->place)->trace;
    Str named = hole_text(shell->arena, HOLE_VARIABLE, variable);
    VALUE_EACH (home, trace ? files_path(shell, folder) : NULL) {
        for (size_t i = 0; i < files->entries.len && machine_spend(machine, 1); i++) {
            const WorldFile *file = world_file(machine, files->entries.items[i].key);
            Str below;
            if (!file || !path_within(file->path, home->text, &below) || !file->pieces.len ||
                !world_is_some_content(file->pieces.items[0]))
                continue;
            const Value *path =
                value_text(shell->arena, path_join(shell->arena, named, below), trace);
            if (world_store_at(machine, path))
                machine_emit(machine, &(Effect){EFFECT_COPY, file->place, variable,
                                                .source = value_unknown(), .target = path});
        }
    }
}

const Value *files_input(Shell *shell)
{
    return shell->input->value ? shell->input->value : value_unknown();
}

static bool is_stream(Str path)
{
    return str_starts(path, S("/dev/fd/")) || str_starts(path, S("/proc/self/fd/")) ||
           str_in(path, "/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero");
}

bool files_is_stream(const Value *word)
{
    return word->kind == VALUE_TEXT && is_stream(word->text);
}

const Value *files_stream(Shell *shell, const Value *content)
{
    Str path = str_format(shell->arena, "/dev/fd/%zu", DESCRIPTORS + shell->streams.entries.len);
    map_put(shell->arena, &shell->streams, path, content);
    return value_text(shell->arena, path, NULL);
}

static const Value *read_one(Shell *shell, const Value *word)
{
    if (str_in(word->text, "- /dev/stdin /dev/fd/0 /proc/self/fd/0"))
        return files_input(shell);
    if (!is_stream(word->text))
        return world_read(shell->machine, files_path(shell, word), shell->place);
    const Value *content = map_get(&shell->streams, word->text);
    if (content && content->kind != VALUE_NATIVE)
        return content;
    return str_is(word->text, "/dev/null") ? value_empty() : value_unknown();
}

const Value *files_read(Shell *shell, const Value *word)
{
    const Value *content = NULL;
    VALUE_EACH (item, word)
        content = value_either(shell->machine, content, read_one(shell, item));
    return content;
}

static void write_stream(Shell *shell, Str path, const Value *text)
{
    const Value *reader = map_get(&shell->streams, path);
    if (str_in(path, "/dev/stdout /dev/fd/1 /proc/self/fd/1"))
        shell_print(shell, text);
    if (!reader || reader->kind != VALUE_NATIVE)
        return;
    Input *outer = shell->input;
    shell->input = NEW(shell->arena, Input);
    shell->input->value = text;
    shell_print(shell, evaluate_captured(shell, reader->native));
    shell->input = outer;
}

void files_write(Shell *shell, const Value *word, Effect write)
{
    const Value *files = NULL;
    VALUE_EACH (item, word) {
        if (is_stream(item->text))
            write_stream(shell, item->text, write.source);
        else if (item->text.len)
            files = value_either(shell->machine, files, item);
    }
    if (!files)
        return;
    write.kind = EFFECT_WRITE;
    write.target = files_path(shell, files);

    shell_emit(shell, write);
}

ValueList files_lines(Shell *shell, const Value *value)
{
    ValueList lines = {0};
    Map seen = {0};
    VALUE_EACH (item, value) {
        Str rest = (world_is_some_content(item) ? value_unknown() : item)->text;
        char separator = str_find_byte(rest, '\0') == NOT_FOUND ? '\n' : '\0';
        for (Str line; str_next(&rest, separator, &line) && shell_spend_bytes(shell, line.len);) {
            line = str_trim(line);
            if (line.len && (value == item || map_add(shell->arena, &seen, line)))
                VEC_PUSH(shell->arena, &lines, value_text(shell->arena, line, item->trace));
        }
    }
    return lines;
}

bool files_is_pattern(const Shell *shell, Str pattern)
{
    for (size_t i = 0; shell->zsh && i < pattern.len; i += pattern.ptr[i] == '\\' ? 2 : 1)
        if (pattern.ptr[i] == '(' || (pattern.ptr[i] == '^' && (!i || pattern.ptr[i - 1] == '/')))
            return true;
    return glob_has_wildcard(pattern, GLOB_EXTENDED);
}

/* zsh's ^name and (a|b), as bash spells them. */
static Str zsh_pattern(Arena *arena, Str pattern)
{
    Buf out = {.arena = arena};
    bool first = true;
    for (Str name; str_next(&pattern, '/', &name); first = false) {
        bool negated = str_strip_prefix(&name, S("^"));
        buf_format(&out, "%s%s", first ? "" : "/", negated ? "!(" : "");
        for (size_t i = 0; i < name.len; i++) {
            if (name.ptr[i] == '(' && (!i || name.ptr[i - 1] != '\\'))
                buf_add_byte(&out, '@');
            buf_add_byte(&out, name.ptr[i]);
        }
        buf_add(&out, negated ? S(")") : S(""));
    }
    return buf_str(&out);
}

/* With zsh's qualifiers, *(.D), and its exclusion, *~pattern. */
static ValueList zsh_glob(Shell *shell, const Value *pattern, unsigned flags)
{
    Str text = pattern->text;
    size_t open = str_find_last_byte(text, '(');
    Str qualifiers = str_skip(text, open);
    if (str_ends(text, S(")")) && !str_contains(qualifiers, S("|")) && open > 0 &&
        str_at(text, open - 1) != '^')
        text = str_slice(text, 0, open);
    else
        qualifiers = S("");
    size_t tilde = str_find_last_byte(text, '~');
    Str excluded = tilde ? str_skip(str_skip(text, tilde), 1) : S("");
    text = zsh_pattern(shell->arena, excluded.len ? str_slice(text, 0, tilde) : text);
    flags &= str_contains(qualifiers, S("D")) ? ~(unsigned)GLOB_HIDE_DOTS : ~0U;
    ValueList all = world_glob(shell->machine, shell->cwd->value,
                               value_text(shell->arena, text, pattern->trace), flags);
    ValueList kept = {0};
    for (size_t i = 0; i < all.len; i++)
        if (!glob_match(excluded, all.items[i]->text, 0) &&
            (!str_contains(qualifiers, S("/")) || files_is_folder(shell, all.items[i])))
            VEC_PUSH(shell->arena, &kept, all.items[i]);
    return kept;
}

/* `ignored` is $GLOBIGNORE: patterns with colons between them. */
static ValueList without_ignored(Shell *shell, ValueList paths, Str ignored)
{
    ValueList kept = {0};
    for (size_t i = 0; i < paths.len && shell_spend_bytes(shell, ignored.len); i++) {
        bool is_ignored = false;
        for (Str rest = ignored, pattern; !is_ignored && str_next(&rest, ':', &pattern);)
            is_ignored = glob_match(pattern, paths.items[i]->text, GLOB_EXTENDED | GLOB_PATH);
        if (!is_ignored)
            VEC_PUSH(shell->arena, &kept, paths.items[i]);
    }
    return kept;
}

ValueList files_glob(Shell *shell, const Value *pattern)
{
    const Value *setting = shell_variable(shell, S("GLOBIGNORE"))->value;
    Str ignored = setting && setting->kind == VALUE_TEXT ? setting->text : S("");
    unsigned flags = GLOB_EXTENDED | (shell->dotglob || ignored.len ? 0 : GLOB_HIDE_DOTS);
    if (shell->zsh)
        return zsh_glob(shell, pattern, flags);
    ValueList all = world_glob(shell->machine, shell->cwd->value, pattern, flags);
    all = ignored.len ? without_ignored(shell, all, ignored) : all;
    if (!str_ends(pattern->text, S("/")))
        return all;
    ValueList folders = {0};
    for (size_t i = 0; i < all.len; i++)
        if (files_is_folder(shell, all.items[i]))
            VEC_PUSH(
                shell->arena, &folders,
                value_concat(shell->machine, all.items[i], value_text(shell->arena, S("/"), NULL)));
    return folders;
}

void files_reach(Shell *shell, Field *field, ReachKind kind)
{
    if (!shell->machine->watched || field->reached || files_is_stream(field->value))
        return;
    field->reached = true;
    shell->here.reached &= kind != REACH_FOLDER;
    shell_emit(shell, (Effect){.kind = EFFECT_REACH,
                               .source = field->value,
                               .target = files_path(shell, field->value),
                               .reach = kind,
                               .written = field->written,
                               .unmatched = field->unmatched});
}

void files_reach_cwd(Shell *shell)
{
    Field folder = {here(shell), .written = S(".")};
    folder.reached = shell->here.reached;
    files_reach(shell, &folder, REACH_FOLDER);
    shell->here.reached = !shell->remote;
}
