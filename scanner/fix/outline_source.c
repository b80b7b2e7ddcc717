#include "scanner/base/limits.h"
#include "scanner/fix/outline.h"
#include "scanner/source/syntax/tree.h"

/* A chain such as a.b().c() nests once for each link, which the parser does not count. */
enum { DEEPEST = 10 * LIMIT_NESTING };

typedef struct {
    Arena *arena;
    Str text;
    Outline outline;
} Walker;

/* What holds the node in hand. */
typedef struct {
    const Site *site;
    Str function, function_name, item;
    unsigned depth;
} Around;

static Str text_of(const Walker *w, const Node *node)
{
    return str_slice(w->text, node->start, node->end);
}

/* `a` for a, for self.a, for a[i] and for the first of several. */
static Str name_bound(const Node *pattern)
{
    while (pattern && pattern->kind != NODE_NAME && pattern->kind != NODE_MEMBER)
        pattern = pattern->a;
    return pattern ? pattern->text : S("");
}

static Site *add_site(Walker *w, SiteKind kind, const Node *node, Str name, const Around *around)
{
    Site *site = NEW(w->arena, Site);
    *site = (Site){kind,
                   text_of(w, node),
                   name,
                   .function = around->function,
                   .item = around->item,
                   .outer = around->site};
    VEC_PUSH(w->arena, &w->outline.sites, site);
    return site;
}

static Site *add_call(Walker *w, const Node *call, const Around *around)
{
    Site *site = add_site(w, SITE_CALL, call, call->a->text, around);
    site->callee = text_of(w, call->a);
    NODE_EACH (argument, call->b)
        VEC_PUSH(w->arena, &site->arguments, text_of(w, argument));
    return site;
}

static void walk(Walker *w, const Node *node, Around around);

static void walk_list(Walker *w, const Node *list, Around around)
{
    NODE_EACH (node, list)
        walk(w, node, around);
}

static void walk(Walker *w, const Node *node, Around around)
{
    if (++around.depth > DEEPEST) {
        w->outline.syntax_errors++;
        return;
    }
    NodeKind kind = node->kind;
    if (kind == NODE_NAME || kind == NODE_MEMBER || kind == NODE_STRING)
        VEC_PUSH(w->arena, &w->outline.mentions,
                 (Mention){node->text, kind != NODE_STRING, text_of(w, node).ptr, around.site});
    if ((kind == NODE_FUNCTION || kind == NODE_CLASS) && around.item.len == 0)
        around.item = text_of(w, node);
    if (kind == NODE_FUNCTION && node->text.len) {
        around.function = text_of(w, node);
        around.function_name = node->text;
    }
    if (kind == NODE_FUNCTION || kind == NODE_BLOCK)
        around.site = NULL;
    else if (kind == NODE_CALL && node->a)
        around.site = add_call(w, node, &around);
    else if (kind == NODE_BIND || (kind == NODE_LOOP && node->a))
        around.site = add_site(w, SITE_BINDING, node, name_bound(node->a), &around);
    else if (kind == NODE_RETURN || kind == NODE_YIELD)
        around.site = add_site(w, SITE_RETURN, node, around.function_name, &around);
    walk_list(w, node->a, around);
    walk_list(w, node->b, around);
    walk_list(w, node->c, around);
}

Outline outline_source(Arena *arena, const Source *source)
{
    Walker w = {arena, .text = source->text};
    Arena scratch = {0};
    const Tree *tree = tree_parse(arena, &scratch, source);
    arena_release(&scratch);
    walk_list(&w, tree->statements, (Around){0});
    w.outline.syntax_errors += tree->count.recovered + tree->too_deep;
    return w.outline;
}
