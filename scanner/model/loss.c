#include "scanner/model/loss.h"

#include "scanner/model/relevance.h"
#include "scanner/model/world_state.h"

static const Store *store_at(Machine *machine, Str path)
{
    LocationList found = world_locate(machine, path);
    /* A folder above the stores of several harnesses, such as the home, is no store. */
    bool is_one_store = found.len && found.items[0].store == found.items[found.len - 1].store;
    return is_one_store && !found.items[0].weak ? found.items[0].store : NULL;
}

/* The text may be a store's bytes, its path, or a command that copies it. */
static const Store *store_in_text(Machine *machine, const Value *value)
{
    Str text = value->text;
    for (Hole hole = {0}; hole_find(text, hole.end, &hole);)
        if (world_bytes_store(machine, hole))
            return world_bytes_store(machine, hole);
    const Store *store = store_at(machine, text);
    if (relevance_of(machine, value) == RELEVANCE_STORE)
        for (Str word; !store && str_next(&text, ' ', &word);)
            store = store_at(machine, word);
    return store;
}

typedef struct {
    Machine *machine;
    Loss loss;
} Search;

static bool look_for_store(const Value *text, void *context)
{
    Search *search = context;
    search->loss.store = store_in_text(search->machine, text);
    search->loss.trace = text->trace;
    return !search->loss.store;
}

static Place last_place(const Step *step)
{
    while (step && !step->place.source)
        step = step->earlier;
    return step ? step->place : (Place){0};
}

void machine_lose(Machine *machine, LossCause cause, const Value *value, Place place)
{
    Search search = {machine, {.cause = cause}};
    relevance_search(machine, value, look_for_store, &search);
    /* In a live command, a path can be a store without having come from its name. */
    VALUE_EACH (whole, machine->host ? value : NULL)
        for (size_t i = 0; i <= value_part_count(whole); i++)
            VALUE_EACH (item, i ? value_part(whole, i - 1) : whole)
                if (item->kind == VALUE_TEXT && !search.loss.store)
                    look_for_store(item, &search);
    search.loss.place = place.source ? place : last_place(search.loss.trace);
    if (search.loss.place.source && (search.loss.store || !value))
        VEC_PUSH(machine->arena, &machine->world->losses, search.loss);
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
