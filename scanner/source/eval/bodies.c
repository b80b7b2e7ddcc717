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
#include "scanner/source/eval/survey.h"
#include "scanner/source/syntax/walk.h"

typedef struct {
    Map stores;     /* see relevance_adds_store() */
    unsigned round; /* functions that ran before this round saw something else in it */
} LiveName;

struct Bodies {
    VEC(Function *) functions;
    Map noted;           /* the set of their nodes */
    bool skips;          /* those that cannot meet a store */
    Map live;            /* name -> LiveName */
    bool has_news;       /* a name has come to life or gained a store since the round began */
    unsigned home_round; /* as LiveName.round, for the folders that are a harness's home */
    Survey survey;
    Walk walk;
};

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
    walk_from(&in->bodies->walk, function);
    for (const Node *node; (node = walk_next(&in->bodies->walk)) && machine_spend(in->machine, 1);)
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
            if (object->function->walk != in->bodies->walk.count)
                walk_add(&in->bodies->walk, object->function->node->b);
            object->function->walk = in->bodies->walk.count;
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
        !map_get(&bodies->survey.telling, address_of(&function->node)))
        return false;
    walk_from(&in->bodies->walk, function->node);
    for (const Node *node; (node = walk_next(&in->bodies->walk));) {
        if (!has_name(node) ? survey_sets_needed_name(&bodies->survey, scope, node)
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
    walk_from(&in->bodies->walk, function->node);
    for (const Node *node; (node = walk_next(&in->bodies->walk));) {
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
    for (size_t i = 0; i < in->bodies->survey.spellers.len; i++) {
        const Node *node = in->bodies->survey.spellers.items[i];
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
    if (in->entry->tree->source->is_test)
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
    bodies->walk.arena = in->arena;
    bodies->skips = !in->machine->watched && !in->run->language;
    Scope *scope = module_of(in, tree)->scope;
    bind_arguments(in);
    bodies->survey = survey_of(in, tree->statements);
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
