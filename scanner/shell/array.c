#include "scanner/shell/array.h"

#include "scanner/base/limits.h"

enum { ELEMENTS_PER_STEP = 4 };

const Value *array_absent(void)
{
    static const Value absent = {.kind = VALUE_NATIVE};
    return &absent;
}

const Value *array_more(void)
{
    static const char hole[] = {HOLE_OPEN, HOLE_UNKNOWN, HOLE_CLOSE};
    static const Value more = {.kind = VALUE_TEXT, .text = {hole, sizeof hole}};
    return &more;
}

const Value *array_unknown(Shell *shell)
{
    ValueList elements = {0};
    VEC_PUSH(shell->arena, &elements, array_more());
    return value_list(shell->arena, elements);
}

ValueList array_elements(Shell *shell, const Value *array)
{
    ValueList elements = {0};
    if (!array || (array->kind == VALUE_TEXT && !array->text.len))
        return elements;
    if (array->kind == VALUE_LIST)
        return (ValueList){array->list->items, array->list->len, array->list->len};
    if (array->kind != VALUE_RECORD)
        VEC_PUSH(shell->arena, &elements, array);
    const Map *table = array->kind == VALUE_RECORD ? &array->record->fields : NULL;
    for (size_t i = 0; table && i < table->entries.len && machine_spend(shell->machine, 1); i++)
        VEC_PUSH(shell->arena, &elements, table->entries.items[i].value);
    return elements;
}

const Value *array_present(Shell *shell, const Value *element, bool *optional)
{
    const Value *present = NULL;
    *optional = element == array_more();
    VALUE_EACH (item, element) {
        if (item->kind == VALUE_TEXT)
            present = value_either(shell->machine, present, item);
        else
            *optional = true;
    }
    return present && element != array_more() ? present : value_unknown();
}

size_t array_certain(Shell *shell, ValueList elements)
{
    size_t count = 0;
    for (bool optional = false; count < elements.len; count++) {
        array_present(shell, elements.items[count], &optional);
        if (optional)
            break;
    }
    machine_spend(shell->machine, count / ELEMENTS_PER_STEP);
    return count;
}

static const Value *any_of(Shell *shell, ValueList elements, size_t first)
{
    const Value *any = NULL;
    bool optional;
    for (size_t i = first; i < elements.len && machine_spend(shell->machine, 1); i++)
        any = value_either(shell->machine, any, array_present(shell, elements.items[i], &optional));
    return any ? any : value_empty();
}

const Value *array_any(Shell *shell, const Value *array)
{
    return any_of(shell, array_elements(shell, array), 0);
}

const Value *array_at(Shell *shell, const Value *array, size_t index)
{
    ValueList elements = array_elements(shell, array);
    ValueList before = {.items = elements.items};
    before.len = index < elements.len ? index + 1 : elements.len;
    size_t certain = array_certain(shell, before);
    if (index < certain || certain == elements.len)
        return index < certain ? elements.items[index] : value_empty();
    const Value *any = any_of(shell, elements, certain);
    return any == value_unknown() ? any : value_either(shell->machine, any, value_empty());
}

const Value *array_from(Shell *shell, const Value *array, size_t first)
{
    ValueList rest = array_elements(shell, array);
    for (; first && rest.len && rest.items[0] != array_more(); first--)
        rest = (ValueList){rest.items + 1, rest.len - 1, rest.len - 1};
    return value_list(shell->arena, rest);
}

/* The elements, with room for `count` more. They stay where they are if they are the whole of what
 * shell->growing holds, so that appending again and again copies nothing. */
static ValueList with_room(Shell *shell, ValueList elements, size_t count)
{
    Str key = {(const char *)&elements.items, sizeof elements.items};
    const ValueList *memory = map_get(&shell->growing, key);
    if (memory && memory->len == elements.len && memory->cap - memory->len >= count)
        return *memory;
    ValueList larger = {.cap = 2 * elements.len + count};
    larger.items = NEW_ARRAY(shell->arena, const Value *, larger.cap);
    for (; larger.len < elements.len; larger.len++)
        larger.items[larger.len] = elements.items[larger.len];
    machine_spend(shell->machine, elements.len / ELEMENTS_PER_STEP);
    return larger;
}

static void note_growth(Shell *shell, ValueList elements)
{
    ValueList *memory = NEW(shell->arena, ValueList);
    *memory = elements;
    map_put(shell->arena, &shell->growing,
            (Str){(const char *)&memory->items, sizeof memory->items}, memory);
}

const Value *array_append(Shell *shell, const Value *array, ValueList added)
{
    ValueList elements = array_elements(shell, array);
    bool is_long = elements.len >= LIMIT_SHELL_PLAIN_ELEMENTS;
    size_t before = elements.len;
    for (size_t i = 0; i < added.len; i++) {
        const Value *element = !is_long || added.items[i]->trace ? added.items[i] : array_more();
        if (element == array_more() && elements.len && elements.items[elements.len - 1] == element)
            continue;
        if (elements.len == before)
            elements = with_room(shell, elements, added.len);
        elements.items[elements.len++] = element;
    }
    if (elements.len == before && array && array->kind == VALUE_LIST)
        return array;
    if (elements.len > before)
        note_growth(shell, elements);
    return value_list(shell->arena, elements);
}

const Value *array_with(Shell *shell, ValueList elements, size_t index, const Value *element)
{
    ValueList changed = {0};
    for (size_t i = 0; i < elements.len && machine_spend(shell->machine, 1); i++)
        VEC_PUSH(shell->arena, &changed, i == index ? element : elements.items[i]);
    return value_list(shell->arena, changed);
}

static const Value *optional_form(Shell *shell, const Value *element)
{
    return element == array_more() ? element
                                   : value_either(shell->machine, element, array_absent());
}

static void add_optional(Shell *shell, ValueList *joined, ValueList elements, size_t first)
{
    for (size_t i = first; i < elements.len; i++)
        VEC_PUSH(shell->arena, joined, optional_form(shell, elements.items[i]));
}

static bool is_optional_form(const Value *element, const Value *of)
{
    return element->kind == VALUE_CHOICE && element->choice.items[0] == value_alternative(of, 0);
}

const Value *array_either(Shell *shell, const Value *a, const Value *b)
{
    ValueList left = array_elements(shell, a);
    ValueList right = array_elements(shell, b);
    /* One was appended to the other where it lay, so its added elements only become optional. */
    if (left.len && right.len && left.items == right.items && left.len != right.len) {
        ValueList longer = left.len > right.len ? left : right;
        for (size_t i = left.len + right.len - longer.len; i < longer.len; i++)
            longer.items[i] = optional_form(shell, longer.items[i]);
        return left.len > right.len ? a : b;
    }
    ValueList joined = {0};
    if (!machine_spend(shell->machine, (left.len + right.len) / ELEMENTS_PER_STEP))
        return array_unknown(shell);
    size_t i = 0;
    for (; i < left.len && i < right.len; i++) {
        const Value *x = left.items[i];
        const Value *y = right.items[i];
        bool is_more = x == array_more() || y == array_more();
        if (x != y && (is_more || (left.len != right.len && !is_optional_form(x, y) &&
                                   !is_optional_form(y, x))))
            break;
        VEC_PUSH(shell->arena, &joined, value_either(shell->machine, x, y));
    }
    add_optional(shell, &joined, left, i);
    add_optional(shell, &joined, right, i);
    if (joined.len)
        note_growth(shell, joined);
    return value_list(shell->arena, joined);
}

const Value *array_join(Shell *shell, ValueList elements)
{
    static const Value space = {.kind = VALUE_TEXT, .text = {" ", 1}};
    const Piece *pieces = NULL;
    bool optional;
    for (size_t i = 0; i < elements.len; i++) {
        pieces = i ? piece_add(shell, pieces, &space) : NULL;
        pieces = piece_add(shell, pieces, array_present(shell, elements.items[i], &optional));
    }
    return pieces_join(shell, pieces, NULL);
}
