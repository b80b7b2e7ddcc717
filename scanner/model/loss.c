#include "scanner/model/loss.h"

#include "scanner/model/world_state.h"

/* A search of one value for a store. Lists and records may hold one another in a circle. */
typedef struct {
    Machine *machine;
    Arena scratch;
    ValueList pending;
    Map visited;
} Search;

static const Store *store_in_text(Machine *machine, const Value *text)
{
    if (!text->trace && !machine->host)
        return NULL;
    for (Hole hole = {0}; hole_find(text->text, hole.end, &hole);)
        if (world_bytes_store(machine, hole))
            return world_bytes_store(machine, hole);
    LocationList found = world_locate(machine, text->text);
    /* A folder above the stores of several harnesses, such as the home, is no store. */
    bool is_one_store = found.len && found.items[0].store == found.items[found.len - 1].store;
    return is_one_store && !found.items[0].weak ? found.items[0].store : NULL;
}

static void add_parts(Search *search, const Value *value)
{
    Arena *scratch = &search->scratch;
    if (value->kind == VALUE_LIST) {
        if (map_add(scratch, &search->visited, (Str){(const char *)&value->list, sizeof(void *)}))
            for (size_t i = 0; i < value->list->len; i++)
                VEC_PUSH(scratch, &search->pending, value->list->items[i]);
    } else if (value->kind == VALUE_RECORD) {
        const Map *fields = &value->record->fields;
        if (map_add(scratch, &search->visited, (Str){(const char *)&value->record, sizeof(void *)}))
            for (size_t i = 0; i < fields->entries.len; i++)
                VEC_PUSH(scratch, &search->pending, fields->entries.items[i].value);
    }
}

static void find_store(Machine *machine, const Value *value, Loss *loss)
{
    Search search = {.machine = machine};
    for (size_t next = 0; !loss->store; value = search.pending.items[next++]) {
        VALUE_EACH (item, value) {
            add_parts(&search, item);
            if (item->kind == VALUE_TEXT && !loss->store) {
                loss->store = store_in_text(machine, item);
                loss->trace = item->trace;
            }
        }
        if (next == search.pending.len)
            break;
    }
    arena_release(&search.scratch);
}

void machine_lose(Machine *machine, LossCause cause, const Value *value, Place place)
{
    Loss loss = {.cause = cause, .place = place};
    if (value)
        find_store(machine, value, &loss);
    if (place.source && (loss.store || !value))
        VEC_PUSH(machine->arena, &machine->world->losses, loss);
}

LossList machine_losses(const Machine *machine)
{
    return machine->world->losses;
}

const char *loss_explanation(LossCause cause)
{
    static const char *const explanations[] = {
        [LOSS_SYNTAX] = "this syntax could not be parsed; correct it, or write it more plainly",
        [LOSS_STEPS] = "evaluation spent its steps; move what handles the store to a smaller file",
        [LOSS_CALL_DEPTH] = "calls nest too deeply; use the store nearer to where it is named",
        [LOSS_ALTERNATIVES] = "a value has too many alternatives; give the store a name of its own",
        [LOSS_SIZE] = "a list, record or text is too large; give the store a name of its own",
        [LOSS_LINKING] = "a name passes through too many files; import it from where it is defined",
    };
    return explanations[cause];
}
