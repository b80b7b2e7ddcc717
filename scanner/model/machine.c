#include "scanner/model/machine.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/model/world.h"

enum { BYTES_PARSED_PER_STEP = 4 };

static const Step *first_step(Machine *machine, Str text, Place place)
{
    if (!catalog_mentions(machine->catalog, text))
        return NULL;
    Step *step = NEW(machine->arena, Step);
    step->place = place;
    /* A text that another runs got its store's name from that other. */
    step->earlier = place.source ? place.source->origin : NULL;
    return step;
}

const Value *machine_literal(Machine *machine, Str text, Place place)
{
    const Step *trace = first_step(machine, text, place);
    if (!trace && place.source && place.source->origin && world_holds_bytes(text))
        trace = place.source->origin;
    return value_text(machine->arena, text, trace);
}

const Value *machine_home(Machine *machine)
{
    if (machine->host && machine->host->home.len)
        return value_text(machine->arena, machine->host->home, NULL);
    return value_hole(machine->arena, HOLE_HOME, S(""));
}

const Value *machine_variable(Machine *machine, Str name, Place place)
{
    if (str_in(name, "HOME USERPROFILE"))
        return machine_home(machine);
    const Step *trace = first_step(machine, name, place);
    for (size_t i = machine->host ? machine->host->environment.len : 0; i > 0; i--) {
        Str setting = machine->host->environment.items[i - 1];
        if (str_strip_prefix(&setting, name) && str_strip_prefix(&setting, S("=")))
            return value_text(machine->arena, setting, trace);
    }
    return value_text(machine->arena, hole_text(machine->arena, HOLE_VARIABLE, name), trace);
}

/* Steps differ in the memory that they take, so that is looked at too, now and then. */
static void check_memory(Machine *machine)
{
    enum { NOW_AND_THEN = 31 };
    size_t most = LIMIT_MEMORY_BASE + LIMIT_MEMORY_PER_BYTE * machine->subject.len;
    if (machine->steps_spent % NOW_AND_THEN == 0 && !machine->host &&
        arena_footprint(machine->arena) > most)
        machine_spend(machine, SIZE_MAX);
}

const Value *machine_bind(Machine *machine, Str name, const Value *value, Place place)
{
    check_memory(machine);
    return value_through(machine->arena, world_name(machine, name, value), place, NULL);
}

bool machine_enter(Machine *machine, Place site, Str name)
{
    unsigned depth = machine->frame ? machine->frame->depth + 1 : 1;
    if (depth > LIMIT_CALL_DEPTH)
        return false;
    Frame *frame = NEW(machine->arena, Frame);
    *frame = (Frame){.site = site, .name = name, .caller = machine->frame, .depth = depth};
    machine->frame = frame;
    return true;
}

void machine_leave(Machine *machine)
{
    machine->frame = machine->frame->caller;
}

const Value *machine_pass(Machine *machine, const Value *argument)
{
    return value_through(machine->arena, argument, machine->frame->site, machine->frame);
}

void machine_emit(Machine *machine, const Effect *effect)
{
    /* A gate is told of every effect, so any may matter. */
    machine->store_effects += machine->watched ||
                              relevance_of(machine, effect->source) == RELEVANCE_STORE ||
                              relevance_of(machine, effect->target) == RELEVANCE_STORE;
    machine->listen(machine, effect);
    world_apply(machine, effect);
}

static const Value *run_text(Machine *machine, const Run *run, const Value *text)
{
    if (text->kind != VALUE_TEXT || value_is_unknown(text) ||
        !machine_spend(machine, text->text.len / BYTES_PARSED_PER_STEP))
        return value_unknown();
    Source *source = NEW(machine->arena, Source);
    *source = (Source){
        .text = text->text,
        .language = run->language,
        .host = run->place,
        .origin = text->trace,
    };
    return machine->evaluate(machine, source, run);
}

const Value *machine_run(Machine *machine, const Run *run)
{
    if (machine->run_depth >= LIMIT_RUN_DEPTH) {
        machine->too_deep = true;
        return value_unknown();
    }
    machine->run_depth++;
    const Value *output = run->text ? NULL : machine->evaluate(machine, NULL, run);
    VALUE_EACH (text, run->text)
        output = value_either(machine, output, run_text(machine, run, text));
    machine->run_depth--;
    return output;
}
