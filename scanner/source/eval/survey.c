#include "scanner/source/eval/survey.h"

#include "scanner/source/syntax/walk.h"

/* A node, and the function or the file's statement that it lies in. */
typedef struct Unit Unit;
struct Unit {
    const Node *node;
    const Unit *outer;
};

typedef VEC(Unit) UnitList;

typedef struct {
    Interp *in;
    Survey found;
    Walk walk;
    UnitList functions; /* that are still to be walked */
    UnitList assignments;
    NodeList names; /* in the unit being walked */
} Surveyor;

/* A sentence that names a harness and no path, as most messages do. Bare words may be a list. */
static bool is_message(const Catalog *catalog, Str text)
{
    bool is_list = true;
    for (size_t i = 0; i < text.len && is_list; i++)
        is_list = is_lower(text.ptr[i]) || is_digit(text.ptr[i]) || strchr(" ,-_\n", text.ptr[i]);
    return !is_list && str_find_byte(text, ' ') != NOT_FOUND &&
           str_find_byte(text, '/') == NOT_FOUND && !locate_mentions_path(catalog, text);
}

bool spells_store(const Catalog *catalog, const Node *node)
{
    if (node->kind == NODE_STRING || node->kind == NODE_PAIR)
        return catalog_mentions(catalog, node->text) && !is_message(catalog, node->text);
    return is_upper(node->text.ptr[0]) && catalog_has_variable(catalog, node->text);
}

static bool is_assignment(const Node *node)
{
    return node->kind == NODE_BIND && node->b && node->a && !(node->flags & NODE_DECLARES);
}

static void note_telling(Surveyor *s, const Unit *unit)
{
    while (unit && map_add(s->in->arena, &s->found.telling, address_of(&unit->node)))
        unit = unit->outer;
}

/* Walks one statement or function, but only lists the functions within it. */
static void survey_one(Surveyor *s, Unit next)
{
    Arena *arena = s->in->arena;
    const Unit *unit = memcpy(NEW(arena, Unit), &next, sizeof next);
    bool is_about_a_store = false;
    s->names.len = 0;
    walk_from(&s->walk, unit->node);
    for (const Node *node; (node = walk_next(&s->walk));) {
        if (node != unit->node && node->kind == NODE_FUNCTION) {
            VEC_PUSH(arena, &s->functions, (Unit){node, unit});
            walk_past(&s->walk, node);
        } else if (node->kind == NODE_NAME || node->kind == NODE_MEMBER) {
            VEC_PUSH(arena, &s->names, node);
        } else if (is_assignment(node)) {
            VEC_PUSH(arena, &s->assignments, (Unit){node, unit});
        }
        is_about_a_store = is_about_a_store || starts_a_trace(s->in, node);
    }
    if (!is_about_a_store)
        return;
    note_telling(s, unit);
    for (size_t i = 0; i < s->names.len; i++)
        map_add(arena, &s->found.needed, s->names.items[i]->text);
    if (unit->node->kind == NODE_FUNCTION && unit->node->b)
        VEC_PUSH(arena, &s->found.spellers, unit->node);
}

Survey survey_of(Interp *in, const Node *statements)
{
    Surveyor s = {.in = in, .walk.arena = in->arena};
    NODE_EACH (statement, statements) {
        survey_one(&s, (Unit){statement, NULL});
        while (s.functions.len)
            survey_one(&s, s.functions.items[--s.functions.len]);
    }
    for (size_t i = 0; i < s.assignments.len; i++)
        if (map_get(&s.found.needed, s.assignments.items[i].node->a->text))
            note_telling(&s, s.assignments.items[i].outer);
    return s.found;
}

bool survey_sets_needed_name(const Survey *survey, const Scope *scope, const Node *node)
{
    if (!is_assignment(node))
        return false;
    const Node *target = node->a;
    if (target->kind == NODE_NAME)
        return map_get(&survey->needed, target->text) && scope_find(scope, target->text);
    return target->kind == NODE_MEMBER && target->a->kind == NODE_NAME &&
           map_get(&survey->needed, target->text) &&
           (scope->class || scope_find(scope, target->a->text));
}
