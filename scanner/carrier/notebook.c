/* The code cells of a Jupyter notebook, run as one program. Its excerpts (model/source.h) lead from
 * each line of that program back to the notebook's own. */
#include "scanner/carrier/notebook.h"

#include "scanner/base/json.h"
#include "scanner/carrier/builder.h"
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/yaml.h"

/* A JSON string is a Python string too. */
static Str python_string(Arena *arena, Str text)
{
    return json_print(arena, json_new_string(arena, text));
}

/* IPython fills in {expression} as an f-string does, and so $name. ${NAME}, $NAME in capitals and a
 * bare {} are the shell's. */
static void add_command(Buf *out, Str command)
{
    bool has_shell_braces = str_contains(command, S("${")) || str_contains(command, S("{}"));
    Buf text = {.arena = out->arena};
    for (size_t at = 0; at < command.len; at++) {
        size_t end = at + 1;
        bool is_name =
            !has_shell_braces && str_at(command, at) == '$' && is_lower(str_at(command, end));
        while (is_name && is_word(str_at(command, end)))
            end++;
        if (is_name)
            buf_format(&text, "{%.*s}", STR_ARG(str_slice(command, at + 1, end)));
        else
            buf_add_byte(&text, str_at(command, at));
        at = end - 1;
    }
    buf_format(out, "os.system(%s%s)", has_shell_braces ? "" : "f",
               python_string(out->arena, buf_str(&text)).ptr);
}

/* Where the command of "!ls", "names = !ls" or "%cp a b" starts; 0 if the line has none. */
static size_t command_start(Str code)
{
    Str magic;
    Str rest = code;
    next_word(&rest, &magic);
    if (str_in(magic, "%sx %system"))
        return magic.len;
    if (str_in(magic, "%cp %mv %cat") || (str_at(code, 0) == '!' && str_at(code, 1) != '='))
        return 1;
    size_t name = 0;
    while (is_word(str_at(code, name)))
        name++;
    return name && str_starts(str_skip(code, name), S(" = !")) ? name + sizeof " = !" - 1 : 0;
}

static void add_python(Buf *out, Str lines)
{
    for (Str line; next_line(&lines, &line); buf_add_byte(out, '\n')) {
        Str code = str_trim(line);
        size_t start = command_start(code);
        buf_add(out, str_slice(line, 0, code.len ? (size_t)(code.ptr - line.ptr) : 0));
        for (Str more; start && str_ends(code, S("\\")) && next_line(&lines, &more);)
            code = str_concat(out->arena, str_slice(code, 0, code.len - 1), more);
        if (start)
            add_command(out, str_skip(code, start));
        else
            buf_add(out, str_at(code, 0) == '%' && is_lower(str_at(code, 1)) ? S("pass") : code);
    }
}

/* Adds a cell that a %%magic takes whole, and says whether it is one. */
static bool add_magic_cell(Buf *out, Str cell)
{
    Str line;
    Str magic;
    cell = str_trim(cell);
    if (!next_line(&cell, &line) || !str_strip_prefix(&line, S("%%")) ||
        !next_word(&line, &magic) || str_in(magic, "time timeit capture python python3"))
        return false;
    if (str_is(magic, "script"))
        next_word(&line, &magic);
    if (str_in(magic, "bash sh zsh"))
        buf_format(out, "os.system(%s)\n", python_string(out->arena, cell).ptr);
    else if (str_is(magic, "writefile"))
        buf_format(out, "open(%s, \"w\").write(%s)\n",
                   python_string(out->arena, str_trim(line)).ptr,
                   python_string(out->arena, cell).ptr);
    return true;
}

Str notebook_cell_code(Arena *arena, Str cell)
{
    Buf out = {.arena = arena};
    if (!add_magic_cell(&out, cell))
        add_python(&out, cell);
    return buf_str(&out);
}

typedef struct {
    Buf text;
    Source *program;
} Cells;

static void begin_excerpt(Cells *cells, Place place)
{
    place.end -= str_ends(place_text(place), S("\\n")) ? 2 : 0;
    VEC_PUSH(cells->text.arena, &cells->program->excerpts,
             (Excerpt){(uint32_t)cells->text.len, place});
}

/* A cell's source is one string, or a list of its lines. */
static void add_cell(Cells *cells, const Yaml *source)
{
    bool is_python = cells->program->language == LANGUAGE_PYTHON;
    const Yaml *const *lines = source->kind == YAML_SCALAR ? &source : source->items.items;
    size_t count = source->kind == YAML_SCALAR ? 1 : source->items.len;
    Buf whole = {.arena = cells->text.arena};
    Place place = {0};
    for (size_t i = 0; i < count; i++) {
        buf_add(&whole, lines[i]->text);
        place_cover(&place, lines[i]->place);
    }
    begin_excerpt(cells, place);
    if (is_python && add_magic_cell(&cells->text, buf_str(&whole)))
        return;
    for (size_t i = 0; i < count; i++) {
        Buf line = {.arena = whole.arena};
        place = lines[i]->place;
        buf_add(&line, lines[i]->text);
        while (str_ends(buf_str(&line), S("\\\n")) && i + 1 < count) {
            buf_add(&line, lines[++i]->text);
            place_cover(&place, lines[i]->place);
        }
        begin_excerpt(cells, place);
        (is_python ? add_python : buf_add)(&cells->text, buf_str(&line));
    }
    buf_add_byte(&cells->text, '\n');
}

static Language kernel_language(const Yaml *notebook)
{
    const Yaml *name = yaml_get(yaml_get(yaml_get(notebook, "metadata"), "kernelspec"), "language");
    Str text = name ? name->text : S("");
    Language named = str_is(text, "bash") ? LANGUAGE_SHELL : language_named(text);
    return named && !language_carries_shell(named) ? named : LANGUAGE_PYTHON;
}

void notebook_evaluate(Machine *machine, const Source *source)
{
    const Yaml *documents = json_tree_read(machine, source);
    const Yaml *notebook = documents->items.len ? documents->items.items[0] : NULL;
    const Yaml *all = yaml_get(notebook, "cells");
    Cells cells = {{.arena = machine->arena}, NEW(machine->arena, Source)};
    cells.program->language = kernel_language(notebook);
    cells.program->host = place_of(source, source->text);
    for (size_t i = 0; all && i < all->items.len; i++) {
        const Yaml *type = yaml_get(all->items.items[i], "cell_type");
        const Yaml *code = yaml_get(all->items.items[i], "source");
        if (type && code && str_is(type->text, "code"))
            add_cell(&cells, code);
    }
    /* A text that is no notebook counts as one cell. */
    cells.program->text =
        all ? buf_str(&cells.text) : notebook_cell_code(machine->arena, source->text);
    machine->evaluate(machine, cells.program, &(Run){0});
}
