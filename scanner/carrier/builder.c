#include "scanner/carrier/builder.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"

enum { BYTES_PER_STEP = 4 };

bool spend_on_bytes(Machine *machine, size_t count)
{
    return machine_spend(machine, 1 + count / BYTES_PER_STEP);
}

bool may_descend(Machine *machine, unsigned depth)
{
    machine->too_deep |= depth > LIMIT_NESTING;
    return depth <= LIMIT_NESTING && machine_spend(machine, 1);
}

Builder builder_start(Machine *machine)
{
    return (Builder){.machine = machine, .text = {.arena = machine->arena}};
}

void builder_add_text(Builder *builder, Str text)
{
    if (spend_on_bytes(builder->machine, text.len))
        buf_add(&builder->text, text);
}

void builder_add(Builder *builder, const Value *value)
{
    const Value *chosen = relevance_foremost(builder->machine, value);
    builder_add_text(builder, chosen->text);
    builder->trace = trace_join(builder->machine->arena, builder->trace, chosen->trace);
}

void builder_add_argument(Builder *line, const Value *word)
{
    if (line->text.len)
        builder_add_text(line, S(" "));
    Buf quoted = {.arena = line->machine->arena};
    buf_add_shell_word(&quoted, word->text);
    builder_add(line, value_text(quoted.arena, buf_str(&quoted), word->trace));
}

const Value *builder_finish(Builder *builder)
{
    return value_text(builder->machine->arena, buf_str(&builder->text), builder->trace);
}

const Value *builder_spelled(Machine *machine, const Value *text, Place place)
{
    return text->trace ? text : machine_literal(machine, text->text, place);
}

const Value *builder_part(Machine *machine, const Value *text, Str part)
{
    return value_text(machine->arena, part, text->trace);
}

Place place_of(const Source *source, Str slice)
{
    uint32_t start = (uint32_t)(slice.ptr - source->text.ptr);
    return (Place){source, start, start + (uint32_t)slice.len};
}

void place_cover(Place *whole, Place part)
{
    if (!whole->source)
        *whole = part;
    if (part.source) {
        whole->start = part.start < whole->start ? part.start : whole->start;
        whole->end = part.end > whole->end ? part.end : whole->end;
    }
}

bool next_word(Str *rest, Str *word)
{
    size_t start = 0;
    while (is_space(str_at(*rest, start)))
        start++;
    size_t end = start;
    while (end < rest->len && !is_space(rest->ptr[end]))
        end++;
    *word = str_slice(*rest, start, end);
    *rest = str_skip(*rest, end);
    return word->len > 0;
}

bool next_line(Str *rest, Str *line)
{
    if (!str_next(rest, '\n', line))
        return false;
    str_strip_suffix(line, S("\r"));
    return true;
}
