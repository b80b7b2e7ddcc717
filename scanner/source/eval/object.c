/* The evaluator's own values, and conversions between kinds. */
#include "scanner/source/eval/object.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/library/knowledge.h"

const char tuple_type, command_type;

const Value *object_new(Interp *in, Object object)
{
    Object *made = NEW(in->arena, Object);
    *made = object;
    bool names_file = object.kind == OBJECT_DATABASE || object.kind == OBJECT_WRITER;
    return value_native(in->arena, made, names_file ? object.value : NULL);
}

const Value *nil_value(void)
{
    static const Object nil = {.kind = OBJECT_NIL};
    static const Value value = {.kind = VALUE_NATIVE, .native = &nil};
    return &value;
}

const Value *absent_value(void)
{
    static const Object absent = {.kind = OBJECT_NIL};
    static const Value value = {.kind = VALUE_NATIVE, .native = &absent};
    return &value;
}

const Value *truth_value(Truth truth)
{
    static const Object objects[] = {{.kind = OBJECT_FALSE}, {.kind = OBJECT_TRUE}};
    static const Value values[] = {
        {.kind = VALUE_NATIVE, .native = &objects[0]},
        {.kind = VALUE_NATIVE, .native = &objects[1]},
    };
    return truth == TRUTH_MAYBE ? value_unknown() : &values[truth == TRUTH_YES];
}

Truth truth_of(const Value *value)
{
    if (object_of(value, OBJECT_TRUE))
        return TRUTH_YES;
    return object_of(value, OBJECT_FALSE) || value == absent_value() ? TRUTH_NO : TRUTH_MAYBE;
}

const Value *symbol_new(Interp *in, Symbol symbol)
{
    Symbol *made = NEW(in->arena, Symbol);
    *made = symbol;
    made->called = symbol.called.len ? symbol.called : symbol.name;
    return object_new(in, (Object){.kind = OBJECT_SYMBOL, .symbol = made});
}

const Value *unknown_called(Interp *in, Str name)
{
    return symbol_new(in, (Symbol){.name = name});
}

static const Value *text_of(Interp *in, const Value *value)
{
    if (value->kind != VALUE_NATIVE)
        return value->kind == VALUE_TEXT ? value : value_unknown();
    const Object *object = value->native;
    if (object->kind == OBJECT_SYMBOL)
        return value_hole(in->arena, HOLE_UNKNOWN, object->symbol->called);
    if (object->kind == OBJECT_NIL)
        return NULL;
    bool names_file = object->kind == OBJECT_WRITER || object->kind == OBJECT_DATABASE;
    return names_file ? object->value : value_unknown();
}

const Value *as_text(Interp *in, const Value *value)
{
    bool is_text = true;
    VALUE_EACH (item, value)
        is_text &= item->kind == VALUE_TEXT;
    if (is_text)
        return value;
    const Value *text = NULL;
    VALUE_EACH (item, value)
        text = value_either(in->machine, text, text_of(in, item));
    return text ? text : value_unknown();
}

const Value *without_nil(Interp *in, const Value *value)
{
    const Value *rest = NULL;
    VALUE_EACH (item, value)
        if (!object_of(item, OBJECT_NIL) && !object_of(item, OBJECT_FALSE) &&
            !(item->kind == VALUE_TEXT && item->text.len == 0))
            rest = value_either(in->machine, rest, item);
    return rest;
}

Str position_key(Interp *in, size_t index)
{
    Str digit = str_slice(S("0123456789"), index, index + 1);
    return digit.len ? digit : str_format(in->arena, "%zu", index);
}

const Value *tuple_of(Interp *in, ValueList items)
{
    const Value *tuple = value_record(in->arena, &tuple_type);
    for (size_t i = 0; i < items.len; i++)
        map_put(in->arena, &tuple->record->fields, position_key(in, i), items.items[i]);
    return tuple;
}

const Value *pair_of(Interp *in, const Value *first, const Value *second)
{
    ValueList pair = {0};
    VEC_PUSH(in->arena, &pair, first);
    VEC_PUSH(in->arena, &pair, second);
    return value_list(in->arena, pair);
}

/* The alternatives of a list are mostly one list, with more at either end in some branch. What they
 * share counts once, or each such branch would double it. */
static void merge_list(Interp *in, ValueList *items, const ValueList *list)
{
    size_t start = 0, end = list->len, last = items->len;
    if (!machine_spend(in->machine, list->len))
        return;
    while (start < end && start < last && list->items[start] == items->items[start])
        start++;
    for (; start < end && start < last && list->items[end - 1] == items->items[last - 1]; last--)
        end--;
    for (size_t i = start; i < end; i++)
        VEC_PUSH(in->arena, items, list->items[i]);
}

static void add_items(Interp *in, ValueList *items, const Value *value)
{
    Class *enumeration = enumeration_of(value);
    if (value->kind == VALUE_LIST) {
        merge_list(in, items, value->list);
    } else if (value->kind == VALUE_RECORD) {
        const Map *fields = &value->record->fields;
        for (size_t i = 0; i < fields->entries.len && machine_spend(in->machine, 1); i++) {
            MapEntry field = fields->entries.items[i];
            const Value *key = machine_literal(in->machine, field.key, in->place);
            in->counts.traced += key->trace != NULL;
            VEC_PUSH(in->arena, items, pair_of(in, key, field.value));
        }
    } else if (enumeration && enumeration->fields.len) {
        for (size_t i = 0; i < enumeration->fields.len && machine_spend(in->machine, 1); i++) {
            const Value *one =
                class_member(in, enumeration, enumeration->fields.items[i]->a->text, NULL);
            VEC_PUSH(in->arena, items, one ? one : value_unknown());
        }
    } else if (!object_of(value, OBJECT_NIL)) {
        /* The lines or chunks of a store's bytes are its bytes. */
        VEC_PUSH(in->arena, items, is_bytes(value) ? value : unknown_part(in, value, S("")));
    }
}

ValueList items_of(Interp *in, const Value *value)
{
    ValueList items = {0};
    VALUE_EACH (each, value)
        add_items(in, &items, each);
    return items;
}

ValueList items_or_itself(Interp *in, const Value *value)
{
    ValueList items = {0};
    VALUE_EACH (each, value) {
        if (each->kind == VALUE_LIST)
            add_items(in, &items, each);
        else if (!object_of(each, OBJECT_NIL))
            VEC_PUSH(in->arena, &items, each);
    }
    return items;
}

const Value *any_item(Interp *in, const Value *value)
{
    const Value *any = value_any_of(in->machine, items_of(in, value));
    return any ? any : value_unknown();
}

size_t text_weight(const Value *text)
{
    size_t weight = 0;
    VALUE_EACH (item, text)
        weight += 1 + item->text.len / LIMIT_BYTES_PER_STEP;
    return weight;
}

/* Text that is built up in branches doubles its alternatives with each, so they are thinned. */
const Value *concat(Interp *in, const Value *a, const Value *b)
{
    a = value_thinned(in->machine, as_text(in, a), LIMIT_PLAIN_TEXTS);
    b = value_thinned(in->machine, as_text(in, b), LIMIT_PLAIN_TEXTS);
    size_t pairs = (a->kind == VALUE_CHOICE ? a->choice.len : 1) *
                   (b->kind == VALUE_CHOICE ? b->choice.len : 1);
    return machine_spend(in->machine, pairs + 1) ? value_concat(in->machine, a, b)
                                                 : value_unknown();
}

/* By halves, since one piece at a time would copy the beginning once for each. */
const Value *concat_all(Interp *in, const Value *const *pieces, size_t count)
{
    if (count < 2)
        return count ? as_text(in, pieces[0]) : value_empty();
    size_t half = count / 2;
    const Value *first = concat_all(in, pieces, half);
    return concat(in, first, concat_all(in, pieces + half, count - half));
}

const Value *joined(Interp *in, const Value *list, const Value *separator)
{
    ValueList items = items_of(in, list);
    for (size_t i = 1; i < items.len; i++)
        items.items[i] = concat(in, separator, items.items[i]);
    return concat_all(in, items.items, items.len);
}

/* Lists that are extended with each other double in length. A long one takes only what bears on
 * a store, and one unknown for all the rest. */
void push_items(Interp *in, ValueList *list, ValueList items)
{
    for (size_t i = 0; i < items.len; i++) {
        const Value *item = items.items[i];
        if (list->len < LIMIT_PLAIN_ITEMS || relevance_of(in->machine, item) != RELEVANCE_NONE)
            VEC_PUSH(in->arena, list, item);
        else if (list->items[list->len - 1] != value_unknown())
            VEC_PUSH(in->arena, list, value_unknown());
    }
}

const Value *added(Interp *in, const Value *a, const Value *b)
{
    if (value_alternative(a, 0)->kind != VALUE_LIST && b->kind != VALUE_LIST)
        return concat(in, a, b);
    ValueList items = items_of(in, a);
    ValueList more = value_alternative(b, 0)->kind == VALUE_TEXT
                         ? (ValueList){.items = &b, .len = 1}
                         : items_of(in, b);
    push_items(in, &items, more);
    run_shell_in_list(in, items);
    return value_list(in->arena, items);
}

const Value *subtracted(Interp *in, const Value *list, const Value *unwanted)
{
    ValueList items = items_of(in, list);
    ValueList kept = {0};
    for (size_t i = 0; i < items.len; i++)
        if (test_text(in, TEST_EQUALS, items.items[i], unwanted) != TRUTH_YES)
            VEC_PUSH(in->arena, &kept, items.items[i]);
    return value_list(in->arena, kept);
}

static const Value *beside(Interp *in, const Value *cell, const Step *trace)
{
    return value_is_known(cell, NULL) && !cell->trace ? value_traced(in->arena, cell, trace) : cell;
}

/* In a table's row such as ("auth.json", "link"), the plain words are about the store too. They
 * take its trace, so that a test of one is decided (compare.c). */
const Value *as_row(Interp *in, const Value *item)
{
    const Step *trace = NULL;
    size_t count = value_part_count(item) <= LIMIT_ROW ? value_part_count(item) : 0;
    for (size_t i = 0; i < count && !trace; i++)
        if (value_part(item, i)->trace &&
            relevance_of(in->machine, value_part(item, i)) == RELEVANCE_STORE)
            trace = value_part(item, i)->trace;
    if (!trace)
        return item;
    const Value *row = item->kind == VALUE_LIST ? value_list(in->arena, (ValueList){0})
                                                : value_record(in->arena, item->record->type);
    for (size_t i = 0; i < count; i++) {
        const Value *cell = beside(in, value_part(item, i), trace);
        if (item->kind == VALUE_LIST)
            VEC_PUSH(in->arena, row->list, cell);
        else
            map_put(in->arena, &row->record->fields, item->record->fields.entries.items[i].key,
                    cell);
    }
    return row;
}

void emit(Interp *in, Effect effect)
{
    effect.place = in->place;
    machine_emit(in->machine, &effect);
}
