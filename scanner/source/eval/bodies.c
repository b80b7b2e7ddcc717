#include "scanner/source/eval/bodies.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/follow.h"
#include "scanner/source/eval/function.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/statement.h"

typedef struct {
    Map stores;     /* see relevance_adds_store() */
    unsigned round; /* functions that ran before this round saw something else in it */
} LiveName;

/* A node, and the function or the file's statement that it lies in. */
typedef struct Unit Unit;
struct Unit {
    const Node *node;
    const Unit *outer;
};

typedef VEC(Unit) UnitList;

struct Bodies {
    VEC(Function *) functions;
    Map noted;           /* the set of their nodes */
    bool skips;          /* those that cannot meet a store */
    Map live;            /* name -> LiveName */
    Map needed;          /* the set of the names in code that spells a store or a lead */
    bool has_news;       /* a name has come to life or gained a store since the round began */
    unsigned home_round; /* as LiveName.round, for the folders that are a harness's home */
    NodeList spellers;   /* the functions that are such code */
    Map telling;         /* the set of the nodes of units that hold such code, or set such a name */

    /* The walk in progress. */
    const Node *root;
    NodeList queue;
    unsigned walks;
};

/* ---- Walking a tree */

static void walk_from(Interp *in, const Node *node)
{
    in->bodies->queue.len = 0;
    in->bodies->walks++;
    in->bodies->root = node;
}

static inline void enqueue(Interp *in, NodeList *queue, const Node *node)
{
    if (node && queue->len < queue->cap)
        queue->items[queue->len++] = node;
    else if (node)
        VEC_PUSH(in->arena, queue, node);
}

/* The first node and each below it, in no useful order; NULL at the end. The queue holds lists. */
static inline const Node *walk_next(Interp *in)
{
    NodeList *queue = &in->bodies->queue;
    const Node *node = in->bodies->root;
    in->bodies->root = NULL;
    if (!node) {
        if (queue->len == 0)
            return NULL;
        node = queue->items[--queue->len];
        enqueue(in, queue, node->next);
    }
    enqueue(in, queue, node->c);
    enqueue(in, queue, node->b);
    enqueue(in, queue, node->a);
    return node;
}

/* Leaves out what is below the node that the walk has just given. */
static void walk_past(Interp *in, const Node *node)
{
    in->bodies->queue.len -= (size_t)(node->a != NULL) + (node->b != NULL) + (node->c != NULL);
}

static bool has_name(const Node *node)
{
    return node->text.len && (node->kind == NODE_NAME || node->kind == NODE_MEMBER ||
                              node->kind == NODE_PAIR || node->kind == NODE_STRING);
}

/* A sentence that names a harness and no path, as most messages do. Bare words may be a list. */
static bool is_message(const Catalog *catalog, Str text)
{
    bool is_list = true;
    for (size_t i = 0; i < text.len && is_list; i++)
        is_list = is_lower(text.ptr[i]) || is_digit(text.ptr[i]) || strchr(" ,-_\n", text.ptr[i]);
    return !is_list && str_find_byte(text, ' ') != NOT_FOUND &&
           str_find_byte(text, '/') == NOT_FOUND && !locate_mentions_path(catalog, text);
}

static inline bool spells_store(const Interp *in, const Node *node)
{
    const Catalog *catalog = in->machine->catalog;
    if (node->kind == NODE_STRING || node->kind == NODE_PAIR)
        return catalog_mentions(catalog, node->text) && !is_message(catalog, node->text);
    return is_upper(node->text.ptr[0]) && catalog_has_variable(catalog, node->text);
}

static inline bool starts_a_trace(const Interp *in, const Node *node)
{
    return has_name(node) && (is_lead(in, node->text) || spells_store(in, node));
}

/* ---- What the code that spells a store or a lead depends on */

static Str address_of(const Node *const *node)
{
    return (Str){(const char *)node, sizeof(void *)};
}

static bool is_assignment(const Node *node)
{
    return node->kind == NODE_BIND && node->b && node->a && !(node->flags & NODE_DECLARES);
}

static void note_telling(Interp *in, const Unit *unit)
{
    while (unit && map_add(in->arena, &in->bodies->telling, address_of(&unit->node)))
        unit = unit->outer;
}

typedef struct {
    UnitList functions;   /* that are still to be walked */
    UnitList assignments; /* each with the unit that holds it */
    NodeList names;
} Survey;

static void survey_one(Interp *in, Survey *survey, Unit next)
{
    Bodies *bodies = in->bodies;
    const Unit *unit = memcpy(NEW(in->arena, Unit), &next, sizeof next);
    bool is_about_a_store = false;
    survey->names.len = 0;
    walk_from(in, unit->node);
    for (const Node *node; (node = walk_next(in));) {
        if (node != unit->node && node->kind == NODE_FUNCTION) {
            VEC_PUSH(in->arena, &survey->functions, (Unit){node, unit});
            walk_past(in, node);
        } else if (node->kind == NODE_NAME || node->kind == NODE_MEMBER) {
            enqueue(in, &survey->names, node);
        } else if (is_assignment(node)) {
            VEC_PUSH(in->arena, &survey->assignments, (Unit){node, unit});
        }
        is_about_a_store = is_about_a_store || starts_a_trace(in, node);
    }
    if (!is_about_a_store)
        return;
    note_telling(in, unit);
    for (size_t i = 0; i < survey->names.len; i++)
        map_add(in->arena, &bodies->needed, survey->names.items[i]->text);
    if (unit->node->kind == NODE_FUNCTION && unit->node->b)
        enqueue(in, &bodies->spellers, unit->node);
}

static void survey(Interp *in, const Node *statements)
{
    Survey survey = {0};
    NODE_EACH (statement, statements) {
        survey_one(in, &survey, (Unit){statement, NULL});
        while (survey.functions.len)
            survey_one(in, &survey, survey.functions.items[--survey.functions.len]);
    }
    for (size_t i = 0; i < survey.assignments.len; i++)
        if (map_get(&in->bodies->needed, survey.assignments.items[i].node->a->text))
            note_telling(in, survey.assignments.items[i].outer);
}

/* As `self.home = ...` does, which another method may join with a store's name. */
static bool sets_needed_name(const Interp *in, const Scope *scope, const Node *node)
{
    if (!is_assignment(node))
        return false;
    const Node *target = node->a;
    if (target->kind == NODE_NAME)
        return map_get(&in->bodies->needed, target->text) && scope_find(scope, target->text);
    return target->kind == NODE_MEMBER && target->a->kind == NODE_NAME &&
           map_get(&in->bodies->needed, target->text) &&
           (scope->class || scope_find(scope, target->a->text));
}

/* ---- Live names */

static bool gives_store(Interp *in, const Function *function)
{
    return function->fills_store || function->hands_out_store || function->handed_back ||
           relevance_of(in->machine, function->result);
}

/* Whether the value is or holds a store's name, or a function or an import that leads to one. */
static bool is_live(Interp *in, const Value *value, bool opens_tables)
{
    VALUE_EACH (item, value) {
        const Object *object = object_of(item, OBJECT_FUNCTION);
        const Function *function = object ? object->function : NULL;
        const Object *import = object_of(item, OBJECT_SYMBOL);
        if ((function && gives_store(in, function)) ||
            (import && import->symbol->is_free && is_lead(in, import->symbol->name)))
            return true;
        for (size_t i = 0; opens_tables && i < value_part_count(item); i++)
            if (is_live(in, value_part(item, i), false))
                return true;
    }
    return opens_tables && relevance_of(in->machine, value);
}

/* With `is_news`, the bodies that have already used the name must run again. */
static void enliven(Interp *in, Str name, const Value *value, bool is_news)
{
    void **slot = map_slot(in->arena, &in->bodies->live, name);
    bool is_new = !*slot;
    LiveName *live = *slot = is_new ? NEW(in->arena, LiveName) : *slot;
    if (!relevance_adds_store(in->machine, value, &live->stores) && !is_new)
        return;
    in->bodies->has_news = true;
    live->round = is_news ? in->round + 1 : live->round;
}

/* Callers get a function's first summary whenever they need it, so only a later one is news. */
static bool note_name(Interp *in, Str name, const Value *value)
{
    if (name.len == 0 || !is_live(in, value, true))
        return false;
    VALUE_EACH (item, value) {
        const Object *object = object_of(item, OBJECT_FUNCTION);
        if (object)
            enliven(in, name, object->function->result, object->function->was_run_again);
        else
            enliven(in, name, item, true);
    }
    return true;
}

static bool note_scope(Interp *in, const Scope *scope)
{
    bool any = false;
    for (size_t i = 0; i < scope->names.entries.len; i++) {
        MapEntry entry = scope->names.entries.items[i];
        const Binding *binding = entry.value;
        any |= note_name(in, entry.key, value_either(in->machine, binding->value, binding->stores));
    }
    return any;
}

/* The class's own name is live if its instances hold a store, or if a base may use a live member.
 */
static void note_class(Interp *in, const Class *class)
{
    bool is_needed = note_scope(in, class->scope) && class->bases.len;
    for (size_t i = 0; class->typical && i < value_part_count(class->typical); i++)
        is_needed |= note_name(in, class->typical->record->fields.entries.items[i].key,
                               value_part(class->typical, i));
    if (is_needed)
        enliven(in, class->name, NULL, false);
}

static void update_live_names(Interp *in)
{
    note_scope(in, in->entry->scope);
    for (size_t i = 0; i < in->entry->classes.len; i++)
        note_class(in, in->entry->classes.items[i]);
    for (size_t i = 0; i < in->fields.entries.len; i++) {
        MapEntry field = in->fields.entries.items[i];
        note_name(in, str_skip(field.key, str_find_byte(field.key, '.') + 1), field.value);
    }
}

void bodies_note_method(Interp *in, Str field)
{
    if (in->counts.traced)
        enliven(in, field, NULL, true);
}

void bodies_run_again(Interp *in, Function *function)
{
    function->was_run &= function->active.len > 0;
    if (function->scope->kind >= SCOPE_OF_CLASS && !function->was_run)
        function->result = NULL;
    in->bodies->has_news |= in->round > 0;
}

static bool reads_name(Interp *in, const Node *function, Str name)
{
    walk_from(in, function);
    for (const Node *node; (node = walk_next(in)) && machine_spend(in->machine, 1);)
        if (node->kind == NODE_NAME && str_eq(node->text, name))
            return true;
    return false;
}

bool bodies_may_have_read(Interp *in, const Binding *variable, Str name)
{
    if (!variable->value || !variable->value->trace || variable->stores == variable->value ||
        in->place.source != in->entry->tree->source ||
        relevance_of(in->machine, variable->value) != RELEVANCE_STORE)
        return false;
    for (size_t i = 0; i < in->bodies->functions.len && machine_spend(in->machine, 1); i++) {
        const Node *node = in->bodies->functions.items[i]->node;
        if (node->end <= in->place.start &&
            machine_spend(in->machine, (node->end - node->start) / LIMIT_BYTES_PER_STEP) &&
            str_contains(place_text(place_of(in->entry->scope, node)), name) &&
            reads_name(in, node, name))
            return true;
    }
    return false;
}

void bodies_note_home(Interp *in)
{
    if (in->bodies->home_round > 1)
        return;
    in->bodies->home_round = in->round + 1;
    in->bodies->has_news = true;
}

/* ---- Choosing bodies */

/* A closure sees the variables around it. The functions among them join the walk. */
static bool captures_store(Interp *in, const Scope *scope, Str name)
{
    const Binding *binding = scope_find(scope, name);
    VALUE_EACH (item, binding ? binding->value : NULL) {
        const Object *object = object_of(item, OBJECT_FUNCTION);
        if (object && !object->function->result) {
            if (object->function->walk != in->bodies->walks)
                enqueue(in, &in->bodies->queue, object->function->node->b);
            object->function->walk = in->bodies->walks;
        } else if (is_live(in, item, true)) {
            return true;
        }
    }
    return false;
}

bool body_may_matter(Interp *in, const Function *function)
{
    const Bodies *bodies = in->bodies;
    const Scope *scope = function->scope;
    if (!bodies->skips || scope->module != in->entry)
        return true;
    bool is_closure = scope->kind < SCOPE_OF_CLASS || in->round == 0;
    if (!is_closure && !bodies->live.entries.len &&
        !map_get(&bodies->telling, address_of(&function->node)))
        return false;
    walk_from(in, function->node);
    for (const Node *node; (node = walk_next(in));) {
        if (!has_name(node) ? sets_needed_name(in, scope, node)
                            : map_get(&bodies->live, node->text) || starts_a_trace(in, node) ||
                                  (is_closure && node->kind == NODE_NAME &&
                                   captures_store(in, scope, node->text)))
            return true;
    }
    return false;
}

bool body_may_give_a_store(Interp *in, Function *function)
{
    size_t live = in->bodies->live.entries.len + 1;
    if (function->idle_with != live && body_may_matter(in, function))
        return true;
    function->idle_with = live;
    return false;
}

/* Whether a name that the function uses has changed since it ran; or the folders that are a
 * harness's home have, and it spells the name of a store's file. */
static bool is_stale(Interp *in, const Function *function)
{
    bool has_new_home = in->bodies->home_round > function->round;
    walk_from(in, function->node);
    for (const Node *node; (node = walk_next(in));) {
        const LiveName *live = has_name(node) ? map_get(&in->bodies->live, node->text) : NULL;
        if ((live && live->round > function->round) ||
            (has_new_home && node->kind == NODE_STRING &&
             locate_is_file_name(in->machine->catalog, path_base(node->text))))
            return true;
    }
    return false;
}

static bool sees_a_store(Interp *in, const Scope *scope)
{
    for (; scope->kind < SCOPE_OF_CLASS; scope = scope->parent) {
        for (size_t i = 0; i < scope->names.entries.len && machine_spend(in->machine, 1); i++) {
            const Binding *binding = scope->names.entries.items[i].value;
            if (relevance_of(in->machine, binding->value) == RELEVANCE_STORE)
                return true;
        }
    }
    return false;
}

/* A closure is made anew by each call of what encloses it. The first is kept; so is any that is
 * made while that runs on its own, or while it holds a store. */
void bodies_add(Interp *in, Function *function)
{
    const Frame *frame = in->machine->frame;
    if (map_add(in->arena, &in->bodies->noted, address_of(&function->node)) || !frame ||
        frame->depth == 1 || sees_a_store(in, function->scope))
        VEC_PUSH(in->arena, &in->bodies->functions, function);
}

/* Functions in places that evaluation does not enter, such as a decorator or a pattern. */
static void add_unmet_functions(Interp *in)
{
    Scope *scope = in->entry->scope;
    for (size_t i = 0; i < in->bodies->spellers.len; i++) {
        const Node *node = in->bodies->spellers.items[i];
        if (!map_get(&in->bodies->noted, address_of(&node)) &&
            locate_mentions_path(in->machine->catalog, place_text(place_of(scope, node))))
            function_value(in, scope, node);
    }
}

/* ---- Running them */

static void run_alone(Interp *in, Function *function)
{
    allow_following(in);
    function->was_run_again |= function->result != NULL;
    function->result = NULL;
    summarise(in, function);
}

/* What is written onto a store may be a saved sign-in that another file's helper has read. */
static void seek_origins(Interp *in, Function *function)
{
    if (file_is_test(in->entry->tree->source->name))
        return;
    in->seeks_origins = true;
    run_alone(in, function);
    in->seeks_origins = false;
}

static bool is_due(Interp *in, const Function *function)
{
    if (function->scope->kind < SCOPE_OF_CLASS)
        return !function->was_run && body_may_matter(in, function);
    if (!function->result)
        return body_may_matter(in, function);
    return function->round && is_stale(in, function);
}

static void run_round(Interp *in)
{
    Bodies *bodies = in->bodies;
    const Scope *waiting = NULL; /* of the last closure that was skipped */
    for (size_t i = 0; i < bodies->functions.len && !in->machine->out_of_steps; i++) {
        Function *function = bodies->functions.items[i];
        bool runs = is_due(in, function);
        if (runs)
            run_alone(in, function);
        if (runs && function->owner && gives_store(in, function))
            enliven(in, function->key, function->result, false);
        /* A closure may fill a record that an earlier one shares with it. */
        bool is_closure = function->scope->kind < SCOPE_OF_CLASS;
        bodies->has_news |=
            is_closure && runs && function->touches_store && waiting == function->scope;
        waiting = is_closure && !function->was_run ? function->scope : waiting;
        if (!runs && (function->round || !function->result))
            continue;
        function->round = in->round;
        if (function->fills_store)
            seek_origins(in, function);
    }
}

/* A method may use a field that a later one sets, so rounds go on while names come to life. */
static void run_rounds(Interp *in)
{
    Bodies *bodies = in->bodies;
    update_live_names(in);
    do {
        bodies->skips &= ++in->round < LIMIT_BODY_ROUNDS;
        bodies->has_news = false;
        run_round(in);
        update_live_names(in);
    } while (bodies->has_news && in->round < LIMIT_BODY_ROUNDS);
}

/* sys.argv, process.argv and ARGV, for a program that a command started. */
static void bind_arguments(Interp *in)
{
    if (in->run->argv.len == 0)
        return;
    Scope *scope = in->entry->scope;
    ValueList argv = in->run->argv;
    if (dialect_in(scope)->arguments_name) {
        argv = (ValueList){.items = argv.items + 1, .len = argv.len - 1};
        scope_assign(in, scope, str_from(dialect_in(scope)->arguments_name),
                     value_list(in->arena, argv), true);
        return;
    }
    ValueList all = {0};
    bool has_script = in->entry->tree->source->name.len ||
                      !str_eq(value_alternative(argv.items[0], 0)->text, in->run->verb);
    if (has_script && dialect_in(scope)->argv_names_runtime)
        VEC_PUSH(in->arena, &all, value_text(in->arena, in->run->verb, NULL));
    for (size_t i = 0; i < argv.len; i++)
        VEC_PUSH(in->arena, &all, argv.items[i]);
    remember_field(in, S("argv"), S("argv"), value_list(in->arena, all));
}

void bodies_run(Interp *in, const Tree *tree)
{
    /* A program that another runs may be handed a store, and a gate wants all of its effects. */
    Bodies *bodies = in->bodies = NEW(in->arena, Bodies);
    bodies->skips = !in->machine->watched && !in->run->language;
    Scope *scope = module_of(in, tree)->scope;
    bind_arguments(in);
    survey(in, tree->statements);
    NODE_EACH (statement, tree->statements) {
        allow_following(in);
        in->flow = FLOW_ON;
        execute(in, scope, statement);
    }
    /* Any path may now lead to a store. */
    bodies->skips &= !world_has_links(in->machine) && !(in->cwd && in->cwd->trace);
    run_rounds(in);
    size_t met = bodies->functions.len;
    add_unmet_functions(in);
    if (bodies->functions.len > met)
        run_round(in);
    if (in->linker)
        offer_leads(in);
}
