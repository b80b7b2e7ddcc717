/* TOML, read into the tree of yaml.h. A line that is neither a header nor a pair is skipped. */
#include "scanner/base/text.h"
#include "scanner/carrier/builder.h"
#include "scanner/carrier/quoted.h"
#include "scanner/carrier/yaml.h"

typedef struct {
    Machine *machine;
    const Source *source;
    Str rest;
} Reader;

static void read_pair(Reader *reader, Yaml *table, unsigned depth);

static void skip_line(Reader *reader)
{
    reader->rest = str_skip(reader->rest, text_line_end(reader->rest, 0));
}

/* Skips blanks, line breaks, commas and comments, and says whether anything is left. */
static bool advance(Reader *reader)
{
    for (char c; (c = str_at(reader->rest, 0)) == '#' || c == ',' || is_space(c);) {
        if (c == '#')
            skip_line(reader);
        else
            reader->rest = str_skip(reader->rest, 1);
    }
    return reader->rest.len && machine_spend(reader->machine, 1);
}

static bool accept(Reader *reader, Str symbol)
{
    while (str_strip_prefix(&reader->rest, S(" ")) || str_strip_prefix(&reader->rest, S("\t")))
        continue;
    return str_strip_prefix(&reader->rest, symbol);
}

/* A string, or the bytes before any of `ends`. Always moves on. */
static const Yaml *read_scalar(Reader *reader, Str ends)
{
    Yaml *node = yaml_new(reader->machine->arena, YAML_SCALAR);
    accept(reader, S(""));
    char first = str_at(reader->rest, 0);
    Str written;
    if (first == '"' || first == '\'') {
        written = quoted_take(&reader->rest, first == '"');
    } else {
        size_t len = 1;
        while (len < reader->rest.len && str_find_byte(ends, reader->rest.ptr[len]) == NOT_FOUND)
            len++;
        written = str_trim(str_slice(reader->rest, 0, len));
        reader->rest = str_skip(reader->rest, len);
    }
    node->text = first == '"' ? quoted_decode(reader->machine->arena, written) : written;
    node->place = place_of(reader->source, written);
    return node;
}

/* What a table holds under `key`, made if there is none. The reader made it, so may change it. */
static Yaml *child_of(Reader *reader, Yaml *table, Str key, YamlKind kind)
{
    Yaml *child = map_get(&table->fields, key);
    if (!child) {
        child = yaml_new(reader->machine->arena, kind);
        yaml_put(reader->machine->arena, table, key, child);
    }
    return child;
}

/* Reads a.b.c, moves *table to a.b, and gives c. An array of tables stands for its last one. */
static Str read_key(Reader *reader, Yaml **table)
{
    for (;;) {
        Str key = read_scalar(reader, S(".=]\n"))->text;
        if (!accept(reader, S(".")))
            return key;
        *table = child_of(reader, *table, key, YAML_MAPPING);
        if (yaml_is(*table, YAML_SEQUENCE) && (*table)->items.len)
            *table = (Yaml *)(*table)->items.items[(*table)->items.len - 1];
    }
}

static const Yaml *read_value(Reader *reader, unsigned depth)
{
    Arena *arena = reader->machine->arena;
    bool is_array = accept(reader, S("["));
    if (!is_array && !accept(reader, S("{")))
        return read_scalar(reader, S(",]}#\n"));
    Yaml *node = yaml_new(arena, is_array ? YAML_SEQUENCE : YAML_MAPPING);
    while (advance(reader) && !accept(reader, is_array ? S("]") : S("}")) &&
           may_descend(reader->machine, depth)) {
        if (is_array)
            VEC_PUSH(arena, &node->items, read_value(reader, depth + 1));
        else
            read_pair(reader, node, depth + 1);
    }
    return node;
}

static void read_pair(Reader *reader, Yaml *table, unsigned depth)
{
    Str key = read_key(reader, &table);
    if (accept(reader, S("=")))
        yaml_put(reader->machine->arena, table, key, read_value(reader, depth));
}

/* After the first bracket of [a.b] or [[a.b]]. Gives the table that the lines below it fill. */
static Yaml *read_header(Reader *reader, Yaml *table)
{
    bool is_array = accept(reader, S("["));
    Str key = read_key(reader, &table);
    if (!is_array)
        return child_of(reader, table, key, YAML_MAPPING);
    Yaml *array = child_of(reader, table, key, YAML_SEQUENCE);
    table = yaml_new(reader->machine->arena, YAML_MAPPING);
    VEC_PUSH(reader->machine->arena, &array->items, table);
    return table;
}

const Yaml *toml_tree_read(Machine *machine, const Source *source)
{
    Reader reader = {machine, source, source->text};
    Yaml *root = yaml_new(machine->arena, YAML_MAPPING);
    for (Yaml *table = root; advance(&reader); skip_line(&reader)) {
        if (accept(&reader, S("[")))
            table = read_header(&reader, root);
        else
            read_pair(&reader, table, 0);
    }
    Yaml *documents = yaml_new(machine->arena, YAML_SEQUENCE);
    VEC_PUSH(machine->arena, &documents->items, root);
    return documents;
}
