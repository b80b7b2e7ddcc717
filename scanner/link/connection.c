#include "scanner/link/connection.h"

#include <stddef.h>

#include "scanner/link/resolve.h"
#include "scanner/model/loss.h"
#include "scanner/model/world.h"
#include "scanner/rule/trace.h"

static Connection *connection_of(Linker *linker)
{
    return (Connection *)(void *)((char *)linker - offsetof(Connection, linker));
}

/* An empty path gives nothing. */
static Parsed borrow(Connection *connection, Str path, Str text)
{
    Arena *arena = connection->machine->arena;
    Parsed *parsed = map_get(&connection->borrowed, path);
    if (!parsed && path.len) {
        parsed = NEW(arena, Parsed);
        *parsed = shelf_borrow(connection->shelf, path, text);
        map_put(arena, &connection->borrowed, path, parsed);
    }
    return parsed ? *parsed : (Parsed){0};
}

static bool is_lead(Linker *linker, Str name)
{
    return map_get(&connection_of(linker)->leads->names, name);
}

static const Store *store_of(Linker *linker, Str name)
{
    return map_get(&connection_of(linker)->leads->stores, name);
}

static const Value *field(Linker *linker, Str name)
{
    return map_get(&connection_of(linker)->leads->fields, name);
}

static StrList find(Linker *linker, const Source *from, Seek seek, Str module, Str name)
{
    Connection *connection = connection_of(linker);
    /* Of all the classes with such a method, those that matter have said so. */
    StrList found = seek == SEEK_METHOD && module.len == 0
                        ? leads_implementers(connection->leads, name)
                        : (StrList){0};
    bool has_other = found.len > 1 || (found.len && !str_eq(found.items[0], from->name));
    return has_other ? found
                     : resolve_definition(connection->leads->index, connection->machine->arena,
                                          from, seek, module, name);
}

static const Tree *open_tree(Linker *linker, Str path)
{
    return borrow(connection_of(linker), path, (Str){0}).tree;
}

static void offer(Linker *linker, Lead lead)
{
    Connection *connection = connection_of(linker);
    Machine *machine = connection->machine;
    lead.store = lead.value ? world_store_at(machine, lead.value) : NULL;
    lead.is_record =
        lead.value && !lead.store && value_alternative(lead.value, 0)->kind == VALUE_RECORD;
    VEC_PUSH(machine->arena, &connection->offers, lead);
    if (!connection->is_last_round || !lead.value || is_lead(linker, lead.name))
        return;
    size_t at = str_find(connection->source->text, lead.name);
    at = at == NOT_FOUND ? 0 : at;
    machine_lose(machine, LOSS_LINKING, lead.value,
                 (Place){connection->source, (uint32_t)at, (uint32_t)(at + lead.name.len)});
}

static const Source *find_script(Machine *machine, const Source *from, Str path)
{
    Connection *connection = connection_of(machine->linker);
    return borrow(connection, resolve_script(connection->leads->index, machine->arena, from, path),
                  (Str){0})
        .source;
}

const Source *connection_open(Connection *connection, Str path, Str text)
{
    Parsed entry = borrow(connection, path, text);
    connection->source = entry.source;
    connection->linker = (Linker){is_lead, store_of, field, find, open_tree, offer, entry.tree};
    connection->machine->linker = &connection->linker;
    connection->machine->find_file = find_script;
    return entry.source;
}

/* The same steps, in sources that last. */
static const Step *lasting_trace(const Connection *connection, Arena *arena, const Step *trace)
{
    PlaceList places = trace_places(connection->machine->arena, trace, NULL);
    const Step *last = NULL;
    for (size_t i = 0; i < places.len; i++) {
        Step *step = NEW(arena, Step);
        *step = (Step){.place = places.items[i], .earlier = last};
        step->place.source = shelf_lasting_source(connection->shelf, step->place.source);
        last = step;
    }
    return last;
}

LeadList connection_offers(const Connection *connection, Arena *arena)
{
    LeadList copies = {0};
    for (size_t i = 0; i < connection->offers.len; i++) {
        Lead lead = connection->offers.items[i];
        const Value *paths = NULL;
        VALUE_EACH (path, lead.kind == LEAD_FIELD ? lead.value : NULL)
            if (path->kind == VALUE_TEXT)
                paths = value_union(arena, paths,
                                    value_text(arena, str_copy(arena, path->text),
                                               lasting_trace(connection, arena, path->trace)));
        VEC_PUSH(arena, &copies,
                 (Lead){lead.kind, str_copy(arena, lead.owner), str_copy(arena, lead.name), paths,
                        lead.store, lead.is_record});
    }
    return copies;
}

void connection_close(Connection *connection, bool is_wanted_again)
{
    /* The first is the file itself. What it needed, its neighbours are likely to need too. */
    for (size_t i = 0; i < connection->borrowed.entries.len; i++)
        shelf_return(connection->shelf, connection->borrowed.entries.items[i].key,
                     i > 0 || is_wanted_again);
}
