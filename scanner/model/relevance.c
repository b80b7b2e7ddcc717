#include "scanner/model/relevance.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/commands.h"
#include "scanner/model/world.h"

enum { PARTS_PER_STEP = 8 };

/* ---- Texts */

static bool names_a_copy(const Catalog *catalog, Str word)
{
    size_t used = 0;
    const Command *command =
        commands_find(catalog->commands, (StrList){.items = &word, .len = 1}, &used);
    Action action = command ? command->action : ACTION_IGNORE;
    return action == ACTION_COPY || action == ACTION_ARCHIVE || action == ACTION_SEND ||
           action == ACTION_TEE || action == ACTION_SESSION || action == ACTION_DATABASE ||
           str_in(word, "secret security") || str_eq_nocase(word, S("attach"));
}

static bool may_precede_command(Str word)
{
    return word.len == 0 ||
           str_in(word, "then do else sudo if docker podman kubectl create bin usr");
}

static bool starts_command(char mark)
{
    return mark != ' ' && (mark == HOLE_CLOSE || str_find_byte(S("\n;&|({'\""), mark) != NOT_FOUND);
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

static Relevance classify(Machine *machine, Str text)
{
    if (world_holds_bytes(text) || (text.len <= LIMIT_PATH && world_leads_to_store(machine, text)))
        return RELEVANCE_STORE;
    if (str_find_byte(text, ' ') == NOT_FOUND || !locate_mentions_path(machine->catalog, text))
        return RELEVANCE_WORD;
    return holds_a_copy(machine->catalog, text) ? RELEVANCE_STORE : RELEVANCE_MENTION;
}

static Relevance relevance_of_text(Machine *machine, const Value *text)
{
    if (!text->trace)
        return RELEVANCE_NONE;
    if (!text->memo) {
        machine_spend(machine, 1 + text->text.len / LIMIT_BYTES_PER_STEP);
        ((Value *)text)->memo = classify(machine, text->text);
    }
    return (Relevance)text->memo;
}

void relevance_note_append(Machine *machine, const Value *whole, const Value *start, size_t added)
{
    if (!whole->trace || start->kind != VALUE_TEXT || start->text.len <= LIMIT_PATH)
        return;
    Relevance before = relevance_of_text(machine, start);
    size_t tail = added + LIMIT_SHORT_TEXT / 8;
    Str end = str_skip(whole->text, whole->text.len > tail ? whole->text.len - tail : 0);
    if (before == RELEVANCE_STORE || world_holds_bytes(end))
        ((Value *)whole)->memo = RELEVANCE_STORE;
    else if (before == RELEVANCE_MENTION)
        ((Value *)whole)->memo = holds_a_copy(machine->catalog, end) ? RELEVANCE_STORE : before;
    else if (!locate_mentions_path(machine->catalog, end))
        ((Value *)whole)->memo = RELEVANCE_WORD;
}

/* ---- Searching what a value holds */

typedef struct {
    Machine *machine;
    TextVisitor *visit;
    void *context;
    bool is_over;
} Search;

/* Whether the value can hold no store, which spares most values a search. */
static inline bool is_plain(const Value *value)
{
    return !value || (value->kind == VALUE_TEXT && !value->trace) ||
           (value->kind == VALUE_NATIVE && !value->held);
}

/* Lists and records are queued, since they may nest deeper than the stack allows. */
static void meet(Search *search, const Value *value)
{
    Machine *machine = search->machine;
    if (value->kind == VALUE_TEXT) {
        search->is_over = !search->visit(value, search->context);
    } else if (value->kind == VALUE_NATIVE) {
        if (!is_plain(value->held))
            meet(search, value->held);
    } else if (value->kind == VALUE_CHOICE) {
        for (size_t i = 0; i < value->choice.len && !search->is_over; i++)
            if (!is_plain(value->choice.items[i]))
                meet(search, value->choice.items[i]);
    } else if (value->memo != machine->searches) {
        ((Value *)value)->memo = machine->searches;
        VEC_PUSH(machine->arena, &machine->to_search, value);
    }
}

size_t relevance_search(Machine *machine, const Value *value, TextVisitor *visit, void *context)
{
    if (is_plain(value))
        return 0;
    Search search = {machine, visit, context, false};
    machine->searches++;
    machine->to_search.len = 0;
    meet(&search, value);
    size_t parts = 0;
    for (size_t at = 0; at < machine->to_search.len && !search.is_over; at++) {
        const Value *holder = machine->to_search.items[at];
        size_t count = value_part_count(holder);
        for (size_t i = 0; i < count && !search.is_over; i++, parts++)
            if (!is_plain(value_part(holder, i)))
                meet(&search, value_part(holder, i));
    }
    machine_spend(machine, parts / PARTS_PER_STEP);
    return machine->to_search.len;
}

typedef struct {
    Machine *machine;
    Relevance highest;
} Rating;

static bool rate(const Value *text, void *context)
{
    Rating *rating = context;
    Relevance one = relevance_of_text(rating->machine, text);
    rating->highest = one > rating->highest ? one : rating->highest;
    return one < RELEVANCE_STORE;
}

Relevance relevance_of(Machine *machine, const Value *value)
{
    if (is_plain(value))
        return RELEVANCE_NONE;
    if (value->kind == VALUE_TEXT)
        return relevance_of_text(machine, value);
    Rating rating = {machine, RELEVANCE_NONE};
    relevance_search(machine, value, rate, &rating);
    return rating.highest;
}

const Value *relevance_foremost(Machine *machine, const Value *value)
{
    if (value && value->kind == VALUE_TEXT)
        return value;
    const Value *best = NULL;
    Relevance highest = RELEVANCE_NONE;
    VALUE_EACH (item, value) {
        if (item->kind != VALUE_TEXT)
            continue;
        Relevance own = relevance_of_text(machine, item);
        if (!best || own > highest || (own == highest && item->text.len > best->text.len)) {
            best = item;
            highest = own;
        }
    }
    return best ? best : value_unknown();
}

/* ---- Telling one store from another */

typedef struct {
    Machine *machine;
    Map *seen;
    bool adds;
} Census;

/* A path's last two components say which store it is. */
static Str store_name(Str word)
{
    size_t slash = world_holds_bytes(word) ? NOT_FOUND : str_find_last_byte(path_parent(word), '/');
    return slash == NOT_FOUND ? word : str_skip(word, slash);
}

static bool is_store(Machine *machine, Str word)
{
    return world_holds_bytes(word) ||
           (catalog_mentions(machine->catalog, word) && world_leads_to_store(machine, word));
}

static bool ends_word(char mark)
{
    static const bool ends[UINT8_MAX + 1] = {
        [' '] = true, ['\t'] = true, [';'] = true,  ['&'] = true, ['|'] = true,
        ['<'] = true, ['>'] = true,  ['('] = true,  [')'] = true, ['='] = true,
        [':'] = true, [','] = true,  ['\''] = true, ['"'] = true};
    return ends[(uint8_t)mark];
}

/* Adds the name of each store in the line, after that of the command which is given it. */
static void add_stores_of_line(Machine *machine, Str line, Map *stores)
{
    Str command = S("");
    bool has_command = false;
    for (size_t at = 0, end = 0; at < line.len; at = end + 1) {
        for (end = at; end < line.len && !ends_word(line.ptr[end]);)
            end++;
        Str word = str_slice(line, at, end);
        if (is_store(machine, word))
            map_add(machine->arena, stores, str_concat(machine->arena, command, store_name(word)));
        char mark = str_at(line, end);
        bool ends_command = mark == ';' || mark == '&' || mark == '|' || mark == '(';
        if (ends_command || !has_command) {
            command = ends_command ? S("") : word;
            has_command = !may_precede_command(command);
        }
    }
}

/* Remembered, since the same alternatives are trimmed again and again. */
static const Map *stores_of_script(Machine *machine, Str text)
{
    void **slot = map_slot(machine->arena, &machine->script_stores, text);
    if (*slot)
        return *slot;
    Map *stores = *slot = NEW(machine->arena, Map);
    for (Str line; str_next(&text, '\n', &line);)
        if (catalog_mentions(machine->catalog, line) || world_holds_bytes(line))
            add_stores_of_line(machine, line, stores);
    return stores;
}

static bool count_text(const Value *value, void *context)
{
    Census *census = context;
    Machine *machine = census->machine;
    Str text = value->text;
    if (relevance_of_text(machine, value) < RELEVANCE_MENTION)
        return true;
    machine_spend(machine, text.len / LIMIT_BYTES_PER_STEP);
    if (str_find_byte(text, ' ') == NOT_FOUND) {
        if (!map_get(census->seen, store_name(text)) && is_store(machine, text))
            census->adds |= map_add(machine->arena, census->seen, store_name(text));
        return true;
    }
    const Map *stores = stores_of_script(machine, text);
    for (size_t i = 0; i < stores->entries.len; i++)
        census->adds |= map_add(machine->arena, census->seen, stores->entries.items[i].key);
    return true;
}

bool relevance_adds_store(Machine *machine, const Value *value, Map *seen)
{
    Census census = {machine, seen, false};
    relevance_search(machine, value, count_text, &census);
    return census.adds;
}
