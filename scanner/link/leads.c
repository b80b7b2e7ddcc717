#include "scanner/link/leads.h"

#include "scanner/base/limits.h"
#include "scanner/base/name.h"
#include "scanner/base/path.h"
#include "scanner/link/outline.h"
#include "scanner/rule/mention.h"

typedef struct {
    Str file;
    Lead lead;
    bool is_namesake; /* of a lead from an earlier round */
} Offer;

typedef VEC(Offer) OfferList;

/* The word that any file which uses the lead must hold. */
static Str word_for(const Leads *leads, Str file, Lead lead)
{
    bool is_nameless = lead.kind == LEAD_NAME && str_is(lead.name, "default");
    return is_nameless ? module_word(leads->family, file) : lead.name;
}

static bool learn_field(Leads *leads, Lead lead)
{
    Str key = lead.owner.len
                  ? str_format(leads->arena, "%.*s.%.*s", STR_ARG(lead.owner), STR_ARG(lead.name))
                  : lead.name;
    void **slot = map_slot(leads->arena, &leads->fields, key);
    bool is_new = !*slot;
    *slot = (void *)value_union(leads->arena, *slot, lead.value);
    return is_new;
}

static void learn(Leads *leads, Str file, Lead lead)
{
    Arena *arena = leads->arena;
    Str key = str_format(arena, "%.*s %d %.*s.%.*s", STR_ARG(file), lead.kind, STR_ARG(lead.owner),
                         STR_ARG(lead.name));
    if (!map_add(arena, &leads->offered, key))
        return;
    bool is_namesake = map_get(&leads->names, lead.name) && !map_get(&leads->sought, lead.name);
    void **slot = map_slot(arena, &leads->names, lead.name);
    StrList *implementers = *slot ? *slot : (*slot = NEW(arena, StrList));
    if (lead.kind == LEAD_MEMBER && !file_is_test(file) && !str_list_has(*implementers, file))
        VEC_PUSH(arena, implementers, file);
    if (lead.kind == LEAD_MEMBER && !lead.is_record)
        map_add(arena, &leads->direct, lead.name);
    if (lead.kind == LEAD_NAME && lead.store)
        map_put(arena, &leads->stores, lead.name, lead.store);
    if (lead.kind == LEAD_FIELD && !learn_field(leads, lead))
        return;
    slot = map_slot(arena, &leads->sought, word_for(leads, file, lead));
    OfferList *offers = *slot ? *slot : (*slot = NEW(arena, OfferList));
    is_namesake |= offers->len && offers->items[0].is_namesake;
    VEC_PUSH(arena, offers, (Offer){file, lead, is_namesake});
}

void leads_learn(Leads *leads, Str file, LeadList offers)
{
    for (size_t i = 0; i < offers.len; i++)
        learn(leads, file, offers.items[i]);
}

bool leads_begin_search(Leads *leads)
{
    StrList words = {0};
    for (size_t i = 0; i < leads->sought.entries.len; i++)
        VEC_PUSH(leads->arena, &words, leads->sought.entries.items[i].key);
    leads->filter = words.len ? prefilter_new(leads->arena, words) : NULL;
    return words.len > 0;
}

void leads_end_search(Leads *leads)
{
    leads->sought = (Map){0};
    leads->filter = NULL;
}

StrList leads_implementers(const Leads *leads, Str name)
{
    const StrList *files = map_get(&leads->names, name);
    if (!files || files->len == 0)
        return (StrList){0};
    if (name_is_compound(name) && map_get(&leads->direct, name))
        return *files;
    /* A method that gives a whole record, and that many other classes have too, is one such as
     * to_dict. That says nothing of its receiver. */
    size_t most = name_is_compound(name) ? LIMIT_NAMESAKES * (files->len + 2) : 2 * files->len;
    StrList defining = index_defining(leads->index, leads->family, name);
    size_t count = 0;
    for (size_t i = 0; i < defining.len; i++)
        count += !file_is_test(defining.items[i]);
    return count <= most ? *files : (StrList){0};
}

/* ---- Whether a file uses a lead */

typedef struct {
    const Leads *leads;
    Arena *arena;
    Str path, text;
    bool was_just_read;
    StrList imports;
    bool has_imports;
} Reader;

/* Unlike a store's names, those in code do not end at an underscore. */
static bool is_whole_at(Str text, size_t at, Str word)
{
    return !is_word(str_at(text, at - 1)) && !is_word(str_at(text, at + word.len));
}

static bool holds_word(Str text, Str word)
{
    for (size_t from = 0, at; (at = str_find(str_skip(text, from), word)) != NOT_FOUND;
         from += at + 1)
        if (is_whole_at(text, from + at, word))
            return true;
    return false;
}

static bool imports_word(Reader *reader, Str word)
{
    if (!reader->has_imports)
        reader->imports = outline_imports(reader->arena, reader->leads->family, reader->text);
    reader->has_imports = true;
    for (size_t i = 0; i < reader->imports.len; i++)
        if (holds_word(reader->imports.items[i], word))
            return true;
    return false;
}

static bool is_beside(const Reader *reader, const Offer *offer)
{
    return str_eq(path_dir(reader->path), path_dir(offer->file));
}

/* A spec.go, or a folder spec/, may as well hold a specification. */
bool leads_stay_among_tests(Str path)
{
    return file_is_test(path) &&
           (name_has_word(path, S("test")) || name_has_word(path, S("tests")) ||
            str_contains(path, S(".spec.")) || str_ends(path, S("_spec.rb")));
}

static bool can_see(Reader *reader, const Offer *offer)
{
    Language family = reader->leads->family;
    if (family == LANGUAGE_GO && str_ends(offer->file, S("_test.go")))
        return is_beside(reader, offer) && str_ends(reader->path, S("_test.go"));
    /* A field is offered by whoever fills it, which may be far from where it is declared. */
    if (family == LANGUAGE_GO && offer->lead.kind != LEAD_FIELD)
        return is_upper(str_at(offer->lead.name, 0)) || is_beside(reader, offer);
    return family == LANGUAGE_SHELL || !leads_stay_among_tests(offer->file) ||
           file_is_test(reader->path) || imports_word(reader, module_word(family, offer->file));
}

static bool may_mean_name(Reader *reader, const Offer *offer, Str word)
{
    const Dialect *dialect = dialect_of(reader->leads->family);
    if (!str_eq(word, offer->lead.name))
        return imports_word(reader, word);
    if (!dialect || name_is_compound(word) || str_is(path_base(offer->file), "conftest.py"))
        return true;
    Str module = module_word(reader->leads->family, offer->file);
    if (dialect->folder_is_module)
        return is_beside(reader, offer) || imports_word(reader, module);
    return dialect->shares_names || imports_word(reader, module) || imports_word(reader, word);
}

/* An instance can come out of another without its type being named. */
static bool may_hold_instance(Reader *reader, const Offer *offer)
{
    const Leads *leads = reader->leads;
    if (name_is_compound(offer->lead.name))
        return true;
    StrList homes = index_defining(leads->index, leads->family, offer->lead.owner);
    for (size_t i = 0; i < homes.len; i++)
        if (imports_word(reader, module_word(leads->family, homes.items[i])))
            return true;
    return false;
}

static bool may_mean(Reader *reader, const Offer *offer, Str word, bool is_selected)
{
    const Lead *lead = &offer->lead;
    if (str_eq(offer->file, reader->path) || !can_see(reader, offer))
        return false;
    /* A file that knew the name for a lead has followed it, knowing all that the offerer knew. */
    if (lead->kind == LEAD_NAME)
        return !(offer->is_namesake && reader->was_just_read) && may_mean_name(reader, offer, word);
    if (lead->kind == LEAD_FIELD)
        return lead->owner.len == 0 || holds_word(reader->text, lead->owner) ||
               (is_selected && may_hold_instance(reader, offer));
    return holds_word(reader->text, lead->owner) ||
           (is_selected && leads_implementers(reader->leads, word).len);
}

/* A file that offers a name means its own by it. A member it may still call on something else. */
static bool offers_itself(const Reader *reader, const OfferList *offers)
{
    for (size_t i = 0; i < offers->len; i++)
        if (offers->items[i].lead.kind == LEAD_NAME && str_eq(offers->items[i].file, reader->path))
            return true;
    return false;
}

bool leads_are_used(const Leads *leads, Arena *scratch, Str path, Str text, bool was_just_read)
{
    Reader reader = {.leads = leads,
                     .arena = scratch,
                     .path = path,
                     .text = text,
                     .was_just_read = was_just_read};
    Map tried[2] = {0}; /* the words, by whether they followed a dot */
    for (size_t at = 0;
         leads->filter && (at = prefilter_find(leads->filter, text, at)) != NOT_FOUND; at++) {
        Str word = prefilter_name_at(leads->filter, text, at);
        char before = str_at(text, at - 1);
        bool is_selected = before == '.' || before == '>' || before == ':';
        if (!is_whole_at(text, at, word) || mention_is_in_comment(text, at) ||
            !map_add(scratch, &tried[is_selected], word))
            continue;
        const OfferList *offers = map_get(&leads->sought, word);
        if (!is_selected && offers_itself(&reader, offers))
            continue;
        for (size_t i = 0; i < offers->len; i++)
            if (may_mean(&reader, &offers->items[i], word, is_selected))
                return true;
    }
    return false;
}
