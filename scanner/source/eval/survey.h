/* Which code of a file spells a store or a lead, and what that code depends on. One walk of the
 * tree finds out, before anything is evaluated; bodies.c chooses by it. */
#ifndef TAMA_SOURCE_EVAL_SURVEY_H
#define TAMA_SOURCE_EVAL_SURVEY_H

#include "scanner/source/eval/link.h"
#include "scanner/source/eval/scope.h"

typedef struct {
    NodeList spellers; /* the functions that are such code */
    Map needed;        /* the set of the names in such code */
    Map telling;       /* the set of the functions that hold such code, or set such a name */
} Survey;

Survey survey_of(Interp *in, const Node *statements);

/* As `self.home = ...` does, which another method may join with a store's name. */
bool survey_sets_needed_name(const Survey *survey, const Scope *scope, const Node *node);

bool spells_store(const Catalog *catalog, const Node *node);

/* As a key of a Map. */
static inline Str address_of(const Node *const *node)
{
    return (Str){(const char *)node, sizeof(void *)};
}

static inline bool has_name(const Node *node)
{
    return node->text.len && (node->kind == NODE_NAME || node->kind == NODE_MEMBER ||
                              node->kind == NODE_PAIR || node->kind == NODE_STRING);
}

static inline bool starts_a_trace(const Interp *in, const Node *node)
{
    if (!has_name(node))
        return false;
    /* Spares nearly every node the call. */
    bool may_spell =
        node->kind == NODE_STRING || node->kind == NODE_PAIR || is_upper(node->text.ptr[0]);
    return is_lead(in, node->text) || (may_spell && spells_store(in->machine->catalog, node));
}

#endif
