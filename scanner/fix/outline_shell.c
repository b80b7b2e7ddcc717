#include "scanner/base/path.h"
#include "scanner/fix/outline.h"
#include "scanner/shell/syntax.h"

typedef struct {
    Arena *arena;
    Str text;
    Outline outline;
} Walker;

static void walk_list(Walker *w, const Node *list, const Site *outer, StatusUse status);

static Site *add_site(Walker *w, SiteKind kind, Str name, Str text, const Site *outer)
{
    Site *site = NEW(w->arena, Site);
    *site = (Site){kind, text, name, .outer = outer};
    VEC_PUSH(w->arena, &w->outline.sites, site);
    return site;
}

static void walk_word(Walker *w, const Word *word, const Site *site)
{
    if (!word)
        return;
    if (word->assignee)
        site = add_site(w, SITE_BINDING, word->assignee->name, word->written, NULL);
    for (const Part *part = word->parts; part; part = part->next) {
        if (part->kind == PART_TEXT) {
            VEC_PUSH(w->arena, &w->outline.mentions,
                     (Mention){part->text, false, word->written.ptr, site});
        } else if (part->kind == PART_PARAMETER) {
            VEC_PUSH(w->arena, &w->outline.mentions,
                     (Mention){part->parameter->name, true, word->written.ptr, site});
            walk_word(w, part->parameter->operand, site);
        } else if (part->kind == PART_ARITHMETIC || part->kind == PART_ARRAY) {
            for (const Word *item = part->words; item; item = item->next)
                walk_word(w, item, site);
        } else {
            walk_list(w, part->body, site, STATUS_TANGLED);
        }
    }
}

static Site *add_command(Walker *w, const Node *node, const Site *outer, StatusUse status)
{
    const Word *word = node->words;
    while (word && word->assignee)
        word = word->next;
    if (!word)
        return NULL;
    Site *site = add_site(w, SITE_CALL, path_base(word->written),
                          str_slice(w->text, node->start, node->end), outer);
    site->callee = word->written;
    site->status = status;
    for (word = word->next; word; word = word->next)
        VEC_PUSH(w->arena, &site->arguments, word->written);
    const Redirect *only = node->redirects && !node->redirects->next ? node->redirects : NULL;
    if (only && only->word && only->descriptor == 1 && str_is(only->symbol, ">"))
        site->output = only->word->written;
    return site;
}

/* A redirection that writes is a call of its own. */
static void walk_redirects(Walker *w, const Node *node, const Site *command)
{
    for (const Redirect *redirect = node->redirects; redirect; redirect = redirect->next) {
        bool writes = redirect->kind == REDIRECT_WRITE || redirect->kind == REDIRECT_APPEND;
        if (writes && redirect->word)
            walk_word(w, redirect->word,
                      add_site(w, SITE_CALL, S("redirection"), redirect->word->written, command));
        else if (redirect->kind != REDIRECT_READ)
            walk_word(w, redirect->word, command);
    }
}

static StatusUse status_in_chain(const Node *link, StatusUse of_chain)
{
    if (link->joint == JOINT_OR || of_chain == STATUS_TANGLED)
        return link->next || of_chain != STATUS_UNUSED ? STATUS_TANGLED : STATUS_UNUSED;
    return link->next ? STATUS_TESTED : of_chain;
}

static void walk(Walker *w, const Node *node, const Site *outer, StatusUse status)
{
    const Site *site = NULL;
    status = node->negated ? STATUS_TANGLED : status;
    if (node->kind == NODE_SIMPLE)
        site = add_command(w, node, outer, status);
    else if (node->kind == NODE_FOR || node->kind == NODE_FUNCTION)
        site =
            add_site(w, SITE_BINDING, node->name, str_slice(w->text, node->start, node->end), NULL);
    for (const Word *word = node->words; word; word = word->next)
        walk_word(w, word, site);
    walk_redirects(w, node, site);
    walk_list(w, node->test, NULL, STATUS_TESTED);
    for (const Node *inner = node->body; inner; inner = inner->next) {
        if (node->kind == NODE_CHAIN)
            walk(w, inner, outer, status_in_chain(inner, status));
        else if (node->kind == NODE_PIPELINE)
            walk(w, inner, outer, node->body->next ? STATUS_TANGLED : status);
        else
            walk(w, inner, NULL, STATUS_UNUSED);
    }
}

static void walk_list(Walker *w, const Node *list, const Site *outer, StatusUse status)
{
    for (const Node *node = list; node; node = node->next)
        walk(w, node, outer, node->next ? STATUS_UNUSED : status);
}

Outline outline_shell(Arena *arena, const Source *source)
{
    Walker w = {arena, .text = source->text};
    Script script = shell_parse(arena, source->text, source->language);
    walk_list(&w, script.body, NULL, STATUS_UNUSED);
    w.outline.syntax_errors = script.count.recovered + script.too_deep;
    return w.outline;
}
