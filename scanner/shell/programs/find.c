/* find. The disk is not walked: the expression is tried on each root, on the folders and stores
 * known to lie below it, and on one unknown name that stands for everything else. */
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/base/regex.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/programs/invocation.h"

typedef enum { KIND_UNKNOWN, KIND_FILE, KIND_FOLDER } Kind;

typedef struct {
    Shell *shell;
    Fields words; /* the expression */
    size_t min_depth, max_depth;
    bool has_action;
    const Step *trace;
    const Value *other; /* the unknown name */

    Str root;

    /* The name being tried. */
    const Value *path;
    Kind kind;
    bool pruned;
    bool doubtful; /* a test has been unknown, so -prune may not have been reached */
    size_t at;
} Find;

static Status disjunction(Find *f, bool live);

static bool accept(Find *f, const char *symbols)
{
    bool found = str_in(field_text(f->words, f->at), symbols);
    f->at += found;
    return found;
}

static Status execute(Find *f, bool live)
{
    Fields command = fields_from(f->words, f->at);
    size_t len = 0;
    while (len < command.len && !str_in(field_text(command, len), "; +"))
        len++;
    command.len = len;
    f->at += len + 1;
    if (!live)
        return STATUS_UNKNOWN;
    Status status =
        invocation_spawn(f->shell, invocation_fill(f->shell, command, S("{}"), f->path));
    return status == STATUS_FALSE ? status : STATUS_UNKNOWN;
}

static Status matches(Find *f, Str test, Str pattern)
{
    Arena *arena = f->shell->arena;
    Str text = str_in(test, "-name -iname") ? path_base(f->path->text) : f->path->text;
    if (hole_in(path_base(text)) && f->kind == KIND_UNKNOWN)
        return STATUS_UNKNOWN;
    if (str_ends(test, S("regex"))) {
        Error error;
        Str extended =
            str_replace(arena, str_replace(arena, pattern, S("\\("), S("(")), S("\\)"), S(")"));
        extended =
            str_format(arena, "^(?:%s)$", str_replace(arena, extended, S("\\|"), S("|")).ptr);
        Regex *regex = hole_in(pattern) ? NULL : regex_compile(arena, extended, &error);
        return regex && regex_search(regex, text, 0, NULL) == REGEX_NO_MATCH ? STATUS_FALSE
                                                                             : STATUS_UNKNOWN;
    }
    if (glob_match(pattern, text, test.ptr[1] == 'i' ? GLOB_NOCASE : 0))
        return STATUS_TRUE;
    return hole_in(path_base(pattern)) ? STATUS_UNKNOWN : STATUS_FALSE;
}

static Status test_with(Find *f, Str test, const Value *argument, bool live)
{
    if (argument->kind != VALUE_TEXT)
        return STATUS_UNKNOWN;
    if (str_in(test, "-name -iname -path -ipath -wholename -regex -iregex"))
        return matches(f, test, argument->text);
    if (str_is(test, "-type") && f->kind != KIND_UNKNOWN && !hole_in(argument->text))
        return status_of(str_contains(argument->text, f->kind == KIND_FILE ? S("f") : S("d")));
    if (str_is(test, "-printf") && live) {
        Shell *shell = f->shell;
        Str path = value_unknown()->text;
        if (str_contains(argument->text, S("%p")))
            path = f->path->text;
        else if (str_contains(argument->text, S("%P")))
            path = str_skip(f->path->text, f->root.len + !str_ends(f->root, S("/")));
        else if (str_contains(argument->text, S("%f")))
            path = path_base(f->path->text);
        shell_print_line(shell, value_text(shell->arena, path, f->path->trace));
    }
    return str_in(test, "-maxdepth -mindepth -printf -regextype") ? STATUS_TRUE : STATUS_UNKNOWN;
}

static void print_path(Find *f, Str terminator)
{
    shell_print(f->shell, f->path);
    shell_print(f->shell, value_text(f->shell->arena, terminator, NULL));
}

/* Actions happen only while `live`: elsewhere the expression is only read. */
static Status primary(Find *f, bool live)
{
    Str word = field_text(f->words, f->at++);
    if (str_in(word, "! -not"))
        return status_not(primary(f, live));
    if (str_is(word, "(")) {
        Status status = disjunction(f, live);
        accept(f, ")");
        return status;
    }
    if (str_in(word, "-exec -execdir -ok -okdir"))
        return execute(f, live);
    if (str_in(word, "-print -print0") && live)
        print_path(f, str_is(word, "-print0") ? S("\0") : S("\n"));
    f->pruned |= live && !f->doubtful && str_is(word, "-prune");
    if (str_in(word, "-print -print0 -prune -depth -xdev -mount -follow -true -quit -delete -ls"))
        return STATUS_TRUE;
    if (f->at >= f->words.len || str_at(word, 0) != '-' ||
        str_in(word, "-empty -readable -writable -executable -false -nouser -nogroup"))
        return STATUS_UNKNOWN;
    return test_with(f, word, f->words.items[f->at++].value, live);
}

static Status conjunction(Find *f, bool live)
{
    Status status = STATUS_TRUE;
    while (f->at < f->words.len && !str_in(field_text(f->words, f->at), "-o -or ) ,") &&
           shell_descend(f->shell)) {
        accept(f, "-a -and");
        Status next = primary(f, live && status != STATUS_FALSE);
        f->doubtful |= next == STATUS_UNKNOWN;
        status = status == STATUS_FALSE || next == STATUS_TRUE ? status : next;
        f->shell->depth--;
    }
    return status;
}

static Status disjunction(Find *f, bool live)
{
    Status status = conjunction(f, live);
    while (accept(f, "-o -or ,")) {
        Status next = conjunction(f, live && status != STATUS_TRUE);
        status = status == STATUS_TRUE || next == STATUS_FALSE ? status : next;
    }
    return status;
}

/* Says whether what lies below the name is visited. */
static bool visit(Find *f, Str path, Kind kind, size_t depth)
{
    if (depth < f->min_depth || depth > f->max_depth)
        return depth < f->max_depth;
    f->path = value_text(f->shell->arena, path, f->trace);
    f->kind = kind;
    f->pruned = f->doubtful = false;
    f->at = 0;
    if (disjunction(f, true) != STATUS_FALSE && !f->has_action)
        shell_print_line(f->shell, f->path);
    return !f->pruned;
}

static void search(Find *f, const Value *root)
{
    Shell *shell = f->shell;
    const Value *folder = relevance_foremost(shell->machine, files_path(shell, root));
    LocationList stores = world_locate(shell->machine, folder->text);
    bool is_file = stores.len && !stores.items[0].rest.len;
    f->trace = trace_join(shell->arena, f->trace, folder->trace);
    f->root = root->text;
    if (!visit(f, root->text, is_file ? KIND_FILE : KIND_FOLDER, 0) || is_file)
        return;
    Map descends = {0};
    for (size_t i = 0; i < stores.len; i++) {
        Str rest = str_replace(shell->arena, stores.items[i].rest, S("*"), value_unknown()->text);
        Str path = root->text;
        size_t depth = 0;
        for (Str name; str_next(&rest, '/', &name);) {
            path = path_join(shell->arena, path, name);
            depth++;
            if (map_add(shell->arena, &descends, path))
                map_put(shell->arena, &descends, path,
                        visit(f, path, rest.len ? KIND_FOLDER : KIND_FILE, depth) ? f : NULL);
            if (!map_get(&descends, path))
                break;
        }
    }
    const Piece *outer = capture_begin(shell);
    visit(f, path_join(shell->arena, root->text, f->other->text), KIND_UNKNOWN,
          f->min_depth ? f->min_depth : 1);
    const Value *others = capture_end(shell, outer);
    shell_print(shell, stores.len ? value_either(shell->machine, others, value_empty()) : others);
}

Status program_find(Invocation *invocation)
{
    Fields roots = invocation->words;
    while (str_in(field_text(roots, 0), "-H -L -P -E -x -s"))
        roots = fields_from(roots, 1);
    size_t count = 0;
    while (count < roots.len && !str_in(str_slice(field_text(roots, count), 0, 1), "- ( !"))
        count++;
    Find f = {invocation->shell, fields_from(roots, count), .max_depth = SIZE_MAX};
    f.other = f.shell->unknown_output ? f.shell->unknown_output : value_unknown();
    for (size_t i = 0; i < f.words.len; i++) {
        Str word = field_text(f.words, i);
        f.has_action |=
            str_in(word, "-exec -execdir -ok -okdir -print -print0 -printf -delete -ls");
        if (str_in(word, "-mindepth -maxdepth"))
            str_to_size(field_text(f.words, i + 1),
                        word.ptr[2] == 'i' ? &f.min_depth : &f.max_depth);
        if (str_in(word, "-name -iname -path -ipath -wholename -regex") && i + 1 < f.words.len)
            f.trace = trace_join(f.shell->arena, f.trace, f.words.items[i + 1].value->trace);
    }
    if (count == 0)
        search(&f, value_text(f.shell->arena, S("."), NULL));
    for (size_t i = 0; i < count; i++)
        VALUE_EACH (root, roots.items[i].value)
            search(&f, root);
    return STATUS_LIKELY;
}
