/* JSON as editors accept it, read into the tree of yaml.h so that each string knows its place.
 *
 * Comments count as blanks, and so do commas and colons, so a stray or a missing one hides nothing.
 */
#include "scanner/carrier/builder.h"
#include "scanner/carrier/quoted.h"
#include "scanner/carrier/yaml.h"

typedef struct {
    Machine *machine;
    const Source *source;
    Str rest;
} Reader;

static void skip_past(Reader *reader, Str end)
{
    size_t at = str_find(reader->rest, end);
    reader->rest = str_skip(str_skip(reader->rest, at), end.len);
}

/* Moves to the next token, and says whether there is one. */
static bool advance(Reader *reader)
{
    while (reader->rest.len) {
        char c = reader->rest.ptr[0];
        if (is_space(c) || c == ',' || c == ':')
            reader->rest = str_skip(reader->rest, 1);
        else if (str_strip_prefix(&reader->rest, S("//")))
            skip_past(reader, S("\n"));
        else if (str_strip_prefix(&reader->rest, S("/*")))
            skip_past(reader, S("*/"));
        else
            return true;
    }
    return false;
}

/* The same inside brackets, whose end it takes. */
static bool advance_within(Reader *reader, unsigned depth)
{
    return advance(reader) && !str_strip_prefix(&reader->rest, S("}")) &&
           !str_strip_prefix(&reader->rest, S("]")) && may_descend(reader->machine, depth);
}

static const Yaml *read_scalar(Reader *reader)
{
    Yaml *node = yaml_new(reader->machine->arena, YAML_SCALAR);
    Str written;
    if (reader->rest.ptr[0] == '"') {
        written = quoted_take(&reader->rest, true);
    } else {
        size_t len = 1;
        while (is_word(str_at(reader->rest, len)) || str_at(reader->rest, len) == '.')
            len++;
        written = str_slice(reader->rest, 0, len);
        reader->rest = str_skip(reader->rest, len);
    }
    node->text = quoted_decode(reader->machine->arena, written);
    node->place = place_of(reader->source, written);
    return node;
}

static const Yaml *read_value(Reader *reader, unsigned depth)
{
    Arena *arena = reader->machine->arena;
    if (str_strip_prefix(&reader->rest, S("["))) {
        Yaml *array = yaml_new(arena, YAML_SEQUENCE);
        while (advance_within(reader, depth))
            VEC_PUSH(arena, &array->items, read_value(reader, depth + 1));
        return array;
    }
    if (!str_strip_prefix(&reader->rest, S("{")))
        return read_scalar(reader);
    Yaml *object = yaml_new(arena, YAML_MAPPING);
    while (advance_within(reader, depth)) {
        const Yaml *key = read_value(reader, depth + 1);
        if (!advance_within(reader, depth))
            break;
        yaml_put(arena, object, key->text, read_value(reader, depth + 1));
    }
    return object;
}

const Yaml *json_tree_read(Machine *machine, const Source *source)
{
    Reader reader = {machine, source, source->text};
    Yaml *documents = yaml_new(machine->arena, YAML_SEQUENCE);
    while (advance(&reader) && !machine->too_deep && machine_spend(machine, 1))
        VEC_PUSH(machine->arena, &documents->items, read_value(&reader, 0));
    return documents;
}
