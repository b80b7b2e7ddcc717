#include "scanner/rule/describe.h"

#include "scanner/base/text.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/circumstances.h"
#include "scanner/rule/nested.h"
#include "scanner/rule/trace.h"

enum { STRIDE = 256, LONGEST_TEXT = 2048 };

typedef struct {
    unsigned line, column;
} Position;

static Position advance(Position at, Str text)
{
    for (size_t end; (end = str_find_byte(text, '\n')) != NOT_FOUND; text = str_skip(text, end + 1))
        at = (Position){at.line + 1, 1};
    for (size_t i = 0; i < text.len; i++)
        at.column += (text.ptr[i] & 0xc0) != 0x80;
    return at;
}

/* Indexed, so that a file with many findings is still read once. */
static Position position_of(Describer *d, const Source *source, size_t offset)
{
    void **slot = map_slot(d->arena, &d->positions, map_key(d->arena, &source, sizeof(void *)));
    if (!*slot) {
        Position *marks = NEW_ARRAY(d->arena, Position, source->text.len / STRIDE + 1);
        marks[0] = (Position){1, 1};
        for (size_t i = 0; i < source->text.len / STRIDE; i++)
            marks[i + 1] = advance(marks[i], str_slice(source->text, i * STRIDE, (i + 1) * STRIDE));
        *slot = marks;
    }
    offset = str_slice(source->text, 0, offset).len;
    const Position *marks = *slot;
    return advance(marks[offset / STRIDE],
                   str_slice(source->text, offset - offset % STRIDE, offset));
}

/* The whole lines of a place, or as much of them as is worth showing. */
static Str lines_around(Place place)
{
    size_t from = place.start > STRIDE ? place.start - STRIDE : 0;
    Str near = str_slice(place.source->text, from, (size_t)place.end + LONGEST_TEXT);
    size_t start = text_line_start(near, place.start - from);
    return str_slice(near, start == 0 && from ? STRIDE : start,
                     text_line_end(near, place.end - from));
}

/* A line appears once: where it first matters, unless it is the copy, which comes last. */
static void add_step(Describer *d, Finding *finding, Place place, bool is_last)
{
    place.end = place.start;
    TraceStep step = {place.source->name, position_of(d, place.source, place.start).line,
                      str_trim(lines_around(place))};
    size_t kept = 0;
    for (size_t i = 0; i < finding->trace.len; i++) {
        TraceStep earlier = finding->trace.items[i];
        bool repeats = earlier.line == step.line && str_eq(earlier.file, step.file);
        if (repeats && !is_last)
            return;
        if (!repeats)
            finding->trace.items[kept++] = earlier;
    }
    finding->trace.len = kept;
    VEC_PUSH(d->arena, &finding->trace, step);
}

/* What is put onto a store has no trace, but the calls that brought it show where it is from. */
static void add_callers(Describer *d, Finding *finding, const Frame *frame)
{
    if (!frame || !frame->site.source)
        return;
    add_callers(d, finding, frame->caller);
    add_step(d, finding, nested_place_in_file(frame->site), false);
}

static Str with_complaint(Arena *arena, Str message, Str complaint)
{
    return message.len && complaint.len
               ? str_format(arena, "%.*s; %.*s", STR_ARG(message), STR_ARG(complaint))
               : str_concat(arena, message, complaint);
}

Finding describe_sighting(Describer *d, const Sighting *sighting, Place place)
{
    Str statement = str_trim(place_text(place));
    place.start = (uint32_t)(statement.ptr - place.source->text.ptr);
    place.end = place.start + (uint32_t)statement.len;
    Position start = position_of(d, place.source, place.start);
    Position end = position_of(d, place.source, place.end);
    Allowance allowance = allow_statement(place.source->text, lines_around(place), statement);
    Finding finding = {
        .kind = sighting->kind,
        .message = with_complaint(d->arena, sighting->message, allowance.complaint),
        .file = place.source->name,
        .line = start.line,
        .column = start.column,
        .end_line = end.line,
        .end_column = end.column,
        .copy = hole_display(d->arena, sighting->verb),
        .store = sighting->store,
        .in_keychain = sighting->in_keychain,
        .statement = statement,
        .how = circumstances_of(sighting, place),
        .allowed = allowance.reason,
    };
    PlaceList steps = trace_places(d->arena, sighting->trace, &finding);
    for (size_t i = 0; i < steps.len; i++)
        add_step(d, &finding, steps.items[i], false);
    if (sighting->is_target)
        add_callers(d, &finding, sighting->frame);
    add_step(d, &finding, nested_place_in_file(sighting->place), true);
    return finding;
}
