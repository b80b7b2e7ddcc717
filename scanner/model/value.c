#include "scanner/model/value.h"

#include "scanner/base/limits.h"

static const Value *make(Arena *arena, Value value)
{
    Value *made = arena_object(arena, sizeof value);
    *made = value;
    return made;
}

const Value *value_text(Arena *arena, Str text, const Step *trace)
{
    return make(arena, (Value){.kind = VALUE_TEXT, .trace = trace, .text = text});
}

const Value *value_hole(Arena *arena, HoleKind kind, Str name)
{
    return value_text(arena, hole_text(arena, kind, name), NULL);
}

const Value *value_unknown(void)
{
    static const char hole[] = {HOLE_OPEN, HOLE_UNKNOWN, HOLE_CLOSE};
    static const Value unknown = {.kind = VALUE_TEXT, .text = {hole, sizeof hole}};
    return &unknown;
}

const Value *value_empty(void)
{
    static const Value empty = {.kind = VALUE_TEXT, .text = {"", 0}};
    return &empty;
}

const Value *value_list(Arena *arena, ValueList items)
{
    ValueList *list = NEW(arena, ValueList);
    *list = items;
    return make(arena, (Value){.kind = VALUE_LIST, .list = list});
}

const Value *value_record(Arena *arena, const void *type)
{
    Record *record = NEW(arena, Record);
    record->type = type;
    return make(arena, (Value){.kind = VALUE_RECORD, .record = record});
}

const Value *value_native(Arena *arena, const void *native, const Value *held)
{
    return make(arena, (Value){.kind = VALUE_NATIVE, .native = native, .held = held});
}

const Value *value_choice(Arena *arena, const Value *const *items, size_t count)
{
    if (count < 2)
        return count ? items[0] : NULL;
    const Value **copy = (const Value **)(void *)arena_bytes(arena, count * sizeof(const Value *));
    const Step *trace = NULL;
    for (size_t i = 0; i < count; i++) {
        copy[i] = items[i];
        trace = trace ? trace : items[i]->trace;
    }
    return make(arena, (Value){.kind = VALUE_CHOICE, .trace = trace, .choice = {copy, count}});
}

bool value_is_known(const Value *value, Str *text)
{
    if (!value || value->kind != VALUE_TEXT || hole_in(value->text))
        return false;
    if (text)
        *text = value->text;
    return true;
}

bool value_is_unknown(const Value *value)
{
    Hole hole;
    return value->kind == VALUE_TEXT && hole_is_whole(value->text, &hole);
}

const Step *trace_join(Arena *arena, const Step *a, const Step *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    Step *step = NEW(arena, Step);
    *step = (Step){.earlier = a, .also = b};
    return step;
}

static const Value *retraced(Arena *arena, const Value *value, const Step *trace)
{
    Value copy = *value;
    copy.trace = trace;
    return make(arena, copy);
}

const Value *value_traced(Arena *arena, const Value *value, const Step *trace)
{
    if (!trace)
        return value;
    const Value *items[LIMIT_STORE_ALTERNATIVES];
    size_t count = 0;
    VALUE_EACH (item, value)
        items[count++] = retraced(arena, item, trace_join(arena, item->trace, trace));
    return value_choice(arena, items, count);
}

const Value *value_through(Arena *arena, const Value *value, Place place, const Frame *entered)
{
    if (!value->trace)
        return value;
    const Value *items[LIMIT_STORE_ALTERNATIVES];
    size_t count = 0;
    VALUE_EACH (item, value) {
        Step *step = item->trace ? NEW(arena, Step) : NULL;
        if (step)
            *step = (Step){.place = place, .earlier = item->trace, .entered = entered};
        items[count++] = step ? retraced(arena, item, step) : item;
    }
    return value_choice(arena, items, count);
}
