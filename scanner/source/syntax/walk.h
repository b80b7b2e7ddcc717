/* Visiting a node and all that is below it, in no useful order and without recursion. */
#ifndef TAMA_SOURCE_SYNTAX_WALK_H
#define TAMA_SOURCE_SYNTAX_WALK_H

#include "scanner/source/syntax/tree.h"

/* It may be used for one walk after another, and keeps its memory. */
typedef struct {
    Arena *arena;
    const Node *root;
    VEC(const Node *) lists; /* that are still to be visited */
    unsigned count;          /* of the walks begun */
} Walk;

static inline void walk_from(Walk *walk, const Node *node)
{
    walk->lists.len = 0;
    walk->count++;
    walk->root = node;
}

/* NULL adds nothing. */
static inline void walk_add(Walk *walk, const Node *list)
{
    if (list)
        VEC_PUSH(walk->arena, &walk->lists, list);
}

/* NULL at the end. */
static inline const Node *walk_next(Walk *walk)
{
    const Node *node = walk->root;
    walk->root = NULL;
    if (!node) {
        if (walk->lists.len == 0)
            return NULL;
        node = walk->lists.items[--walk->lists.len];
        walk_add(walk, node->next);
    }
    walk_add(walk, node->c);
    walk_add(walk, node->b);
    walk_add(walk, node->a);
    return node;
}

/* Leaves out what is below the node that the walk has just given. */
static inline void walk_past(Walk *walk, const Node *node)
{
    walk->lists.len -= (size_t)(node->a != NULL) + (node->b != NULL) + (node->c != NULL);
}

#endif
