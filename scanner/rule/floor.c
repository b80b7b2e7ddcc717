#include "scanner/rule/floor.h"

#include <stdlib.h>

#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/calls.h"
#include "scanner/model/commands.h"
#include "scanner/model/locate.h"
#include "scanner/rule/statements.h"
#include "scanner/source/syntax/dialect.h"

/* A store, or a part of the way to one, as a statement or a bound name spells it. */
typedef struct {
    Str path;
    const Store *store; /* NULL for a part */
    const Step *trace;
} Named;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Linker *linker;
    SightingList *sightings;

    /* Of the text being read */
    const Dialect *dialect; /* NULL for shell and its carriers */
    Loss *next, *end;       /* its losses that have not been passed, in order */
    Map bound;              /* name -> Named */
    Buf path;               /* the statement's texts so far, joined as the parts of one path */
} Floor;

static bool is_declared_copy(const Floor *f, Str qualifier, Term term)
{
    if (!f->dialect) {
        size_t used = 0;
        StrList words = {.items = &term.text, .len = 1};
        const Command *command = commands_find(f->catalog->commands, words, &used);
        return !term.is_name && command && command->action == ACTION_COPY;
    }
    const CallName *name = term.is_name ? calls_named(f->catalog->calls, term.text) : NULL;
    for (; name; name = name->next)
        if (name->rule->does <= DOES_COPY_TREE && name->rule->on == ON_ANYTHING &&
            (name->rule->languages & f->dialect->bit) &&
            (name->qualifier.len == 0 || str_eq(name->qualifier, qualifier)))
            return true;
    return false;
}

/* Empty if the statement names none. */
static Str copy_in(const Floor *f, const Statement *statement)
{
    const Term *terms = statement->terms.items;
    for (size_t i = 0; i < statement->terms.len; i++)
        if (is_declared_copy(f, i ? terms[i - 1].text : S(""), terms[i]))
            return str_copy(f->arena, terms[i].text);
    return S("");
}

/* What a term adds to a path: a text itself, and a name what it is bound to. */
static Named part_of_path(const Floor *f, Term term)
{
    const Named *bound = term.is_name ? map_get(&f->bound, term.text) : NULL;
    if (bound)
        return *bound;
    if (term.is_name && catalog_has_variable(f->catalog, term.text))
        return (Named){.path = hole_text(f->arena, HOLE_VARIABLE, term.text)};
    return (Named){.path = term.is_name || term.text.len > LIMIT_FLOOR_PATH ? S("") : term.text};
}

static Named named_by(Floor *f, const Statement *statement)
{
    Named named = {0};
    f->path.len = 0;
    for (size_t i = 0; i < statement->terms.len && !named.store; i++) {
        Named part = part_of_path(f, statement->terms.items[i]);
        if (part.path.len == 0)
            continue;
        if (f->path.len > LIMIT_FLOOR_PATH)
            f->path.len = 0;
        buf_format(&f->path, "%s%.*s", part.path.ptr[0] == '/' ? "" : "/", STR_ARG(part.path));
        if (!part.store && !catalog_mentions(f->catalog, part.path))
            continue;
        named.path =
            part.store ? part.path : path_clean(f->arena, str_copy(f->arena, buf_str(&f->path)));
        named.trace = part.trace ? part.trace : named.trace;
        LocationList found = locate_stores(f->arena, f->catalog, named.path);
        named.store = found.len && found.items[0].rest.len == 0 ? found.items[0].store : NULL;
    }
    return named;
}

/* A name that the file takes from another, where it is a store's path. */
static const Store *imported_store(const Floor *f, const Statement *statement)
{
    const Store *store = NULL;
    for (size_t i = 0; f->linker && i < statement->terms.len && !store; i++)
        if (statement->terms.items[i].is_name)
            store = f->linker->store_of(f->linker, statement->terms.items[i].text);
    return store;
}

static void bind(Floor *f, const Statement *statement, Named named)
{
    if (named.path.len == 0) {
        if (map_get(&f->bound, statement->binds))
            map_put(f->arena, &f->bound, statement->binds, NULL);
        return;
    }
    Step *step = NEW(f->arena, Step);
    *step = (Step){.place = statement->place, .earlier = named.trace};
    Named *kept = NEW(f->arena, Named);
    *kept = (Named){named.path, named.store, step};
    map_put(f->arena, &f->bound, str_copy(f->arena, statement->binds), kept);
}

/* The first loss that overlaps the place, or NULL. Places must come in order. */
static Loss *loss_at(Floor *f, Place place)
{
    while (f->next < f->end && f->next->place.end <= place.start)
        f->next++;
    return f->next < f->end && f->next->place.start < place.end ? f->next : NULL;
}

static void warn(Floor *f, const Loss *loss)
{
    VEC_PUSH(f->arena, f->sightings,
             (Sighting){.kind = WARNING_LOST,
                        .message = str_from(loss_explanation(loss->cause)),
                        .place = loss->place,
                        .store = loss->store,
                        .trace = loss->trace});
}

static void read_statement(void *context, const Statement *statement)
{
    Floor *f = context;
    Named named = named_by(f, statement);
    Loss *loss = loss_at(f, statement->place);
    if (loss && !named.store && !loss->store)
        named.store = imported_store(f, statement);
    loss = named.store ? loss : NULL;
    Str copy = loss ? copy_in(f, statement) : S("");
    if (copy.len)
        VEC_PUSH(f->arena, f->sightings,
                 (Sighting){.place = statement->place,
                            .verb = copy,
                            .store = named.store,
                            .trace = named.trace});
    /* Code that was not evaluated earns one warning, where it first names a store. */
    if (loss && !loss->store) {
        loss->store = named.store;
        warn(f, &(Loss){loss->cause, statement->place, named.store, named.trace});
    }
    if (statement->binds.len && copy.len == 0)
        bind(f, statement, named);
}

static int compare_losses(const void *left, const void *right)
{
    const Loss *a = left;
    const Loss *b = right;
    if (a->place.start != b->place.start)
        return a->place.start < b->place.start ? -1 : 1;
    if (a->place.end != b->place.end)
        return a->place.end > b->place.end ? -1 : 1;
    return (int)a->cause - (int)b->cause;
}

static void read_source(Floor *f, LossList losses)
{
    const Source *source = losses.items[0].place.source;
    if (!(f->linker && dialect_of(source->language)) && !catalog_mentions(f->catalog, source->text))
        return;
    qsort(losses.items, losses.len, sizeof(Loss), compare_losses);
    f->dialect = dialect_of(source->language);
    f->next = losses.items;
    f->end = losses.items + losses.len;
    f->bound = (Map){0};
    (f->dialect ? statements_of_source : statements_of_shell)(source, read_statement, f);
}

void floor_read(Arena *arena, const Catalog *catalog, Linker *linker, LossList losses,
                SightingList *sightings)
{
    Floor f = {.arena = arena,
               .catalog = catalog,
               .linker = linker,
               .sightings = sightings,
               .path.arena = arena};
    Map by_source = {0};
    for (size_t i = 0; i < losses.len; i++) {
        Loss *loss = &losses.items[i];
        if (loss->store)
            warn(&f, loss);
        Str key = {(const char *)&loss->place.source, sizeof(void *)};
        void **slot = map_slot(arena, &by_source, key);
        LossList *own = *slot ? *slot : (*slot = NEW(arena, LossList));
        VEC_PUSH(arena, own, *loss);
    }
    for (size_t i = 0; i < by_source.entries.len; i++)
        read_source(&f, *(LossList *)by_source.entries.items[i].value);
}
