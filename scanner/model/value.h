/* The one kind of value that every evaluator computes with.
 *
 * A value is a text with holes, a list, a record, something of an evaluator's own, or a bounded
 * choice among those. Values are immutable and never NULL, unless a contract says otherwise;
 * what a list or a record holds may change, as it does in the languages read.
 *
 * A value that came from a store's name carries a trace. Every other value has none, so
 * `value->trace` is also the cheap answer to "could this matter?".
 *
 * A value that may be a store stays one. A join that has to drop alternatives keeps one for each
 * store, and leaves an unknown in place of the rest. Where even that is impossible, it tells
 * machine_lose(). */
#ifndef TAMA_MODEL_VALUE_H
#define TAMA_MODEL_VALUE_H

#include "scanner/base/map.h"
#include "scanner/model/hole.h"
#include "scanner/model/source.h"

typedef struct Value Value;
typedef struct Frame Frame;
typedef struct Machine Machine;
typedef VEC(const Value *) ValueList;

/* One statement that a value passed through. Traces share their earlier steps. */
struct Step {
    Place place;          /* nowhere, for a step that only joins two traces */
    const Step *earlier;  /* NULL at the store's name */
    const Step *also;     /* the trace of a second part */
    const Frame *entered; /* set where the value went into a call as an argument */
};

typedef enum { VALUE_TEXT, VALUE_LIST, VALUE_RECORD, VALUE_NATIVE, VALUE_CHOICE } ValueKind;

typedef struct {
    Map fields;       /* of const Value * */
    const void *type; /* the evaluator's own */
} Record;

struct Value {
    ValueKind kind;
    uint32_t memo; /* for relevance.c: a text's relevance, or the last search that met the value */
    const Step *trace;
    union {
        Str text;
        ValueList *list;
        Record *record;
        struct {
            const void *native;
            const Value *held; /* what makes it relevant, such as an open file's path; or NULL */
        };
        struct {
            const Value *const *items; /* two or more, and none is a choice */
            size_t len;
        } choice;
    };
};

const Value *value_text(Arena *arena, Str text, const Step *trace);
const Value *value_hole(Arena *arena, HoleKind kind, Str name);
const Value *value_unknown(void); /* a hole with no name */
const Value *value_empty(void);   /* the empty text */
const Value *value_list(Arena *arena, ValueList items);
const Value *value_record(Arena *arena, const void *type);
const Value *value_native(Arena *arena, const void *native, const Value *held);

/* At most LIMIT_STORE_ALTERNATIVES different values, none of them a choice; NULL for none. */
const Value *value_choice(Arena *arena, const Value *const *items, size_t count);

/* A list's items, or the values of a record's fields. Any other value has no parts. */
static inline size_t value_part_count(const Value *value)
{
    if (value->kind == VALUE_LIST)
        return value->list->len;
    return value->kind == VALUE_RECORD ? value->record->fields.entries.len : 0;
}

static inline const Value *value_part(const Value *value, size_t index)
{
    return value->kind == VALUE_LIST ? value->list->items[index]
                                     : value->record->fields.entries.items[index].value;
}

/* A value's alternatives: itself alone, unless it is a choice. NULL has none.
 *     VALUE_EACH (path, paths) ... */
static inline const Value *value_alternative(const Value *value, size_t index)
{
    if (!value || value->kind != VALUE_CHOICE)
        return index == 0 ? value : NULL;
    return index < value->choice.len ? value->choice.items[index] : NULL;
}

#define VALUE_EACH(item, value)                                                                    \
    for (struct {                                                                                  \
             const Value *all;                                                                     \
             size_t index;                                                                         \
         } item##_each = {(value), 0};                                                             \
         item##_each.all; item##_each.all = NULL)                                                  \
        for (const Value *(item);                                                                  \
             ((item) = value_alternative(item##_each.all, item##_each.index));                     \
             item##_each.index++)

const Value *value_either_of_two(Machine *machine, const Value *a, const Value *b);

/* Either one. NULL stands for no alternative yet, so a choice can be gathered in a loop.
 * Equal texts count once; past LIMIT_ALTERNATIVES the least relevant give way. */
static inline const Value *value_either(Machine *machine, const Value *a, const Value *b)
{
    return !a ? b : !b || a == b ? a : value_either_of_two(machine, a, b);
}

const Value *value_any_of(Machine *machine, ValueList values); /* NULL if there are none */

/* The same outside an evaluation, for choices of stores' paths alone. */
const Value *value_union(Arena *arena, const Value *a, const Value *b);

/* The value with at most `plain_room` alternatives that say nothing of a store, and as few lists
 * and long texts as keep every store. For use before alternatives multiply. */
const Value *value_thinned(Machine *machine, const Value *value, size_t plain_room);

/* Each text of `a` followed by each text of `b`. What is not a text counts as a hole.
 * Appending is linear. Past LIMIT_BYTES_JOINED, a long text keeps only its two ends. */
const Value *value_concat(Machine *machine, const Value *a, const Value *b);

/* `name` below `dir`; a name that starts at the root or at the home stands alone. */
const Value *value_join_path(Machine *machine, const Value *dir, const Value *name);

/* Each text of the value changed by `change`, keeping its trace. */
const Value *value_map(Arena *arena, const Value *value, Str (*change)(Arena *, Str));

/* Whether the value is one text with no holes; if so, *text (optional) is it. */
bool value_is_known(const Value *value, Str *text);

/* Whether the value is one hole and nothing else. */
bool value_is_unknown(const Value *value);

/* Both traces, either of which may be NULL. */
const Step *trace_join(Arena *arena, const Step *a, const Step *b);

/* The value, with `trace` added to that of each alternative. */
const Value *value_traced(Arena *arena, const Value *value, const Step *trace);

/* The value, having passed through `place`. Only alternatives with a trace change. */
const Value *value_through(Arena *arena, const Value *value, Place place, const Frame *entered);

#endif
