/* How much a value has to do with a store, which decides where evaluation spends its steps. */
#include "scanner/model/commands.h"
#include "scanner/source/eval/interp.h"

enum {
    INTEREST_DEPTH = 4,
    INTEREST_WIDTH = 48,
    WIDEST_ROW = 8,
    HASH_FACTOR = 31,
    BYTES_PER_STEP = 256
};

static bool names_a_copy(const Catalog *catalog, Str word)
{
    size_t used = 0;
    const Command *command =
        commands_find(catalog->commands, (StrList){.items = &word, .len = 1}, &used);
    Action action = command ? command->action : ACTION_IGNORE;
    return action == ACTION_COPY || action == ACTION_ARCHIVE || action == ACTION_SEND ||
           action == ACTION_TEE || action == ACTION_DATABASE || str_in(word, "secret security") ||
           str_eq_nocase(word, S("attach"));
}

static bool may_precede_command(Str word)
{
    return word.len == 0 ||
           str_in(word, "then do else sudo if docker podman kubectl create bin usr");
}

static bool starts_command(char mark)
{
    return mark == HOLE_CLOSE || str_find_byte(S("\n;&|({'\""), mark) != NOT_FOUND;
}

/* Whether a copying command stands where a command could: prose says "install" too. */
static bool holds_a_copy(const Catalog *catalog, Str text)
{
    bool at_command = true;
    for (size_t at = 0, end = 0; at < text.len; at = end + 1) {
        for (end = at; is_word(str_at(text, end));)
            end++;
        Str word = str_slice(text, at, end);
        char next = str_at(text, end);
        bool redirects = next == '>' && word.len == 0 && str_at(text, end - 1) == ' ';
        if (redirects || (at_command && word.len && next == ' ' && names_a_copy(catalog, word)))
            return true;
        at_command = (at_command && may_precede_command(word)) || starts_command(next);
    }
    return false;
}

static Interest interest_of_text(Interp *in, const Value *value)
{
    const Catalog *catalog = in->machine->catalog;
    Str text = value->text;
    if (!value->trace || !machine_spend(in->machine, text_weight(value)))
        return INTEREST_NONE;
    if (world_holds_bytes(text))
        return INTEREST_STORE;
    if (str_find_byte(text, ' ') != NOT_FOUND && holds_a_copy(catalog, text))
        return locate_mentions_path(catalog, text) ? INTEREST_STORE : INTEREST_WORD;
    return world_leads_to_store(in->machine, text) ? INTEREST_STORE : INTEREST_WORD;
}

/* How many of a list's items or a record's fields are looked at. */
static size_t part_count(const Value *value)
{
    size_t count = 0;
    if (value->kind == VALUE_LIST)
        count = value->list->len;
    else if (value->kind == VALUE_RECORD)
        count = value->record->fields.entries.len;
    return count < INTEREST_WIDTH ? count : INTEREST_WIDTH;
}

static const Value *part_at(const Value *value, size_t index)
{
    return value->kind == VALUE_LIST ? value->list->items[index]
                                     : value->record->fields.entries.items[index].value;
}

static Interest interest_within(Interp *in, const Value *value, int depth);

static Interest higher(Interest a, Interest b)
{
    return a > b ? a : b;
}

static Interest interest_of_one(Interp *in, const Value *value, int depth)
{
    if (value->kind == VALUE_TEXT)
        return interest_of_text(in, value);
    if (value->kind == VALUE_NATIVE) {
        const Object *object = value->native;
        bool names_file = object->kind == OBJECT_DATABASE || object->kind == OBJECT_WRITER;
        return names_file ? interest_within(in, object->value, depth) : INTEREST_NONE;
    }
    size_t count = depth < INTEREST_DEPTH ? part_count(value) : 0;
    Interest most = INTEREST_NONE;
    for (size_t i = 0; i < count && most < INTEREST_STORE; i++)
        most = higher(most, interest_within(in, part_at(value, i), depth + 1));
    return most;
}

static Interest interest_within(Interp *in, const Value *value, int depth)
{
    Interest most = INTEREST_NONE;
    if (depth > 1 && !machine_spend(in->machine, 1))
        return most;
    VALUE_EACH (item, value)
        most = most == INTEREST_STORE ? most : higher(most, interest_of_one(in, item, depth));
    return most;
}

Interest interest_of(Interp *in, const Value *value)
{
    return in->touches ? interest_within(in, value, 0) : INTEREST_NONE;
}

bool captures_bytes(Interp *in, const Value *value)
{
    const Object *closure = object_of(value, OBJECT_FUNCTION);
    if (!closure || !in->touches)
        return false;
    Str body = place_text(place_of(closure->function->scope, closure->function->node));
    for (Scope *scope = closure->function->scope; scope->kind < SCOPE_OF_CLASS;
         scope = scope->parent) {
        for (size_t i = 0; i < scope->names.entries.len && i < INTEREST_WIDTH; i++) {
            MapEntry name = scope->names.entries.items[i];
            const Value *held = ((const Binding *)name.value)->value;
            if (held && held->trace && world_bytes_in(in->machine, held) &&
                machine_spend(in->machine, body.len / BYTES_PER_STEP) &&
                str_contains(body, name.key))
                return true;
        }
    }
    return false;
}

uint64_t traced_hash(Interp *in, const Value *value, int depth)
{
    uint64_t hash = 0;
    if (depth > INTEREST_DEPTH || !machine_spend(in->machine, depth > 1))
        return hash;
    VALUE_EACH (item, value) {
        const Object *object = item->kind == VALUE_NATIVE ? item->native : NULL;
        if (item->kind == VALUE_TEXT && (item->trace || world_is_some_content(item)))
            hash += str_hash(item->text);
        else if (object && object->kind == OBJECT_FUNCTION)
            hash += object->function->node->start + 1;
        else if (object && object->value)
            hash += object->kind + traced_hash(in, object->value, depth + 1);
        for (size_t i = 0; i < part_count(item); i++)
            hash = hash * HASH_FACTOR + traced_hash(in, part_at(item, i), depth + 1);
    }
    return hash;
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
    size_t count = part_count(item) <= WIDEST_ROW ? part_count(item) : 0;
    for (size_t i = 0; i < count && !trace; i++)
        if (part_at(item, i)->trace && interest_of(in, part_at(item, i)) == INTEREST_STORE)
            trace = part_at(item, i)->trace;
    if (!trace)
        return item;
    const Value *row = item->kind == VALUE_LIST ? value_list(in->arena, (ValueList){0})
                                                : value_record(in->arena, item->record->type);
    for (size_t i = 0; i < count; i++) {
        const Value *cell = beside(in, part_at(item, i), trace);
        if (item->kind == VALUE_LIST)
            VEC_PUSH(in->arena, row->list, cell);
        else
            map_put(in->arena, &row->record->fields, item->record->fields.entries.items[i].key,
                    cell);
    }
    return row;
}
