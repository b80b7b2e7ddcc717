#include "scanner/link/leads.h"

#include "scanner/base/path.h"
#include "scanner/model/locate.h"
#include "scanner/rule/trace.h"

enum { SHORTEST_KEY = 3, SHORTEST_METHOD = 7 };

void leads_learn(Arena *arena, Leads *leads, Str file, OfferList offers)
{
    Str *offerer = NEW(arena, Str);
    *offerer = file;
    for (size_t i = 0; i < offers.len; i++) {
        Offer offer = offers.items[i];
        Str member = str_skip(offer.name, offer.value ? str_find_byte(offer.name, '.') + 1 : 0);
        bool is_new = !map_get(&leads->names, member);
        if (is_new)
            map_put(arena, &leads->names, member, offerer);
        if (offer.value) {
            void **slot = map_slot(arena, &leads->fields, offer.name);
            is_new = !*slot;
            *slot = (void *)value_union(arena, *slot, offer.value);
        }
        if (offer.key.len >= SHORTEST_KEY && (map_add(arena, &leads->keys, offer.key) || is_new))
            map_add(arena, &leads->new_keys, offer.key);
    }
}

StrList leads_take_keys(Arena *arena, Leads *leads)
{
    StrList keys = {0};
    for (size_t i = 0; i < leads->new_keys.entries.len; i++)
        VEC_PUSH(arena, &keys, leads->new_keys.entries.items[i].key);
    leads->new_keys = (Map){0};
    return keys;
}

static FileLinker *file_of(Linker *linker)
{
    return (FileLinker *)linker;
}

static bool knows_lead(Linker *linker, Str name)
{
    return map_get(&file_of(linker)->leads->names, name);
}

static const Value *knows_field(Linker *linker, Str name)
{
    return map_get(&file_of(linker)->leads->fields, name);
}

static const Tree *find_definition(Linker *linker, const Source *from, Seek seek, Str module,
                                   Str name)
{
    /* Of all the classes with such a method, the one that matters has said so. */
    const Str *offerer = map_get(&file_of(linker)->leads->names, name);
    if (offerer && seek == SEEK_METHOD && module.len == 0 && name.len >= SHORTEST_METHOD &&
        !str_eq(*offerer, from->name) && !file_is_test(*offerer))
        return index_tree(file_of(linker)->index, *offerer);
    return resolve_definition(file_of(linker)->index, from, seek, module, name);
}

static void take_offer(Linker *linker, Str name, Str key, const Value *value)
{
    FileLinker *file = file_of(linker);
    VEC_PUSH(file->arena, &file->offers, (Offer){name, key, value});
}

static const Source *find_script(Machine *machine, const Source *from, Str path)
{
    return resolve_script(file_of(machine->linker)->index, from, path);
}

FileLinker *leads_link(Machine *machine, Index *index, const Leads *leads, const Source *source)
{
    FileLinker *file = NEW(machine->arena, FileLinker);
    *file = (FileLinker){
        .linker = {knows_lead, knows_field, find_definition, take_offer,
                   index_parsed(index, source->name)},
        .index = index,
        .leads = leads,
        .arena = machine->arena,
    };
    machine->linker = &file->linker;
    machine->find_file = find_script;
    /* A script's variables and functions reach whoever sources it, by its name. */
    if (language_is_shell(source->language) && locate_mentions_path(machine->catalog, source->text))
        take_offer(&file->linker, path_base(source->name), path_base(source->name), NULL);
    return file;
}

/* The same steps, in sources that the index keeps. */
static const Step *lasting_trace(Arena *arena, const FileLinker *file, const Step *trace)
{
    PlaceList places = trace_places(file->arena, trace, NULL);
    const Step *last = NULL;
    for (size_t i = 0; i < places.len; i++) {
        Step *step = NEW(arena, Step);
        *step = (Step){.place = places.items[i], .earlier = last};
        step->place.source = index_source(file->index, step->place.source->name);
        last = step;
    }
    return last;
}

OfferList leads_offered(Arena *arena, const FileLinker *file)
{
    OfferList copies = {0};
    for (size_t i = 0; i < file->offers.len; i++) {
        Offer offer = file->offers.items[i];
        const Value *paths = NULL;
        VALUE_EACH (path, offer.value)
            if (path->kind == VALUE_TEXT)
                paths = value_union(arena, paths,
                                    value_text(arena, str_copy(arena, path->text),
                                               lasting_trace(arena, file, path->trace)));
        VEC_PUSH(arena, &copies,
                 (Offer){str_copy(arena, offer.name), str_copy(arena, offer.key), paths});
    }
    return copies;
}
