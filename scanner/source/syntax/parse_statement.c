/* Statements and blocks, in their three styles. */
#include "scanner/base/text.h"
#include "scanner/source/syntax/parser.h"

/* Ruby's  statement if condition,  and its loosest operators. */
static Node *parse_modifiers(Parser *p, Node *node)
{
    if (!at_line_end(p) && ACCEPT(p, "=>")) { /* value => pattern */
        node = node_over(p, NODE_BIND, node, node);
        node->a = parse_pattern(p);
    }
    while (!at_line_end(p) && at_any(p, "if unless while until rescue and or")) {
        Str word = advance(p)->text;
        Node *other = parse_expression(p);
        if (str_in(word, "unless until"))
            other = node_over(p, NODE_NOT, other, NULL);
        Node *whole =
            node_over(p, str_in(word, "and or rescue") ? NODE_BINARY : NODE_IF, node, other);
        whole->text = str_is(word, "and") ? S("&&") : S("||");
        if (whole->kind == NODE_IF) {
            whole->a = other;
            whole->b = node;
        }
        node = whole;
    }
    return node;
}

static bool at_statement_label(const Parser *p)
{
    bool is_label = p->dialect->statement_labels ? at_name(p) : p->token->kind == TOKEN_LIFETIME;
    return is_label && IS(peek(p), ":") && !at_any(p, "default else");
}

static bool is_definition(const Node *node)
{
    return node->kind == NODE_CLASS || node->kind == NODE_IMPORT ||
           (node->kind == NODE_FUNCTION && node->text.len) ||
           (node->kind == NODE_BLOCK && (node->flags & NODE_DECLARES) && node->a &&
            node->a->kind == NODE_IMPORT);
}

/* Code that only some builds have is an arm of a branch on something unknown. */
static Node *in_some_builds(Parser *p, Node *statements)
{
    Node *branch = node_over(p, NODE_IF, statements, node_over(p, NODE_BLOCK, statements, NULL));
    branch->a = node_new(p, NODE_OPAQUE);
    branch->flags = branch->b->flags = NODE_DECLARES;
    return branch;
}

static Node *parse_plain_statement(Parser *p)
{
    if (at_limit(p) || AT(p, ";"))
        return node_new(p, NODE_OPAQUE);
    if (AT(p, "{") && p->dialect->bare_blocks)
        return parse_braced(p);
    Node *node = parse_keyword(p, false);
    node = node || !speaks(p, CS) ? node : parse_csharp_declaration(p);
    if (node)
        return node;
    if (speaks(p, PY) && AT(p, "print") && !peek(p)->starts_line && peek(p)->kind != TOKEN_PUNCT &&
        peek(p)->kind != TOKEN_OPEN)
        advance(p); /* Python 2's statement */
    node = parse_assignment(p);
    while (p->dialect->headers_in_parentheses && ACCEPT(p, ","))
        node = node_block(p, node, parse_assignment(p));
    return speaks(p, RB) ? parse_modifiers(p, node) : node;
}

Node *parse_statement(Parser *p)
{
    if (speaks(p, PS))
        return parse_powershell_statement(p);
    bool is_labelled = false;
    for (; at_statement_label(p); p->token += 2)
        is_labelled = true;
    Attributes attributes = parse_attributes(p);
    bool is_block = AT(p, "{");
    bool is_deferred = AT(p, "defer") && (IS(peek(p), "{") || IS(peek(p), "func"));
    Node *node = parse_plain_statement(p);
    if (node->kind == NODE_FUNCTION)
        apply_attributes(node, attributes);
    if (attributes.is_conditional && !p->among_members && !is_definition(node)) {
        node = in_some_builds(p, node);
        /* One block for each platform: any of them may give the value. */
        if (is_block && AT(p, "#") && IS(token_after(p, peek(p)), "{"))
            node->c = descend(p, parse_statement);
    }
    node->flags |= (is_labelled ? NODE_LABELLED : 0) | (is_deferred ? NODE_DEFERRED : 0);
    return node;
}

size_t indent_here(const Parser *p)
{
    return p->token->start - text_line_start(p->source->text, p->token->start);
}

static bool ends_cleanly(const Parser *p, const char *until)
{
    return at_line_end(p) || at_any(p, until) || IS(p->token - 1, "}") || IS(p->token - 1, ";");
}

/* A mistake spoils the text between the nearest starts and ends of statements, and the rest of its
 * line. The bodies that its statement holds are not spoiled. */
static void end_stretch(Parser *p)
{
    if (p->stumbled && !p->in_macro) {
        uint32_t end = p->token > p->tokens ? p->token[-1].end : 0;
        Place *last = p->skipped.len ? &p->skipped.items[p->skipped.len - 1] : NULL;
        if (!last || last->end < end)
            VEC_PUSH(p->arena, &p->skipped,
                     (Place){p->source, p->stretch < end ? p->stretch : end,
                             (uint32_t)text_line_end(p->source->text, end)});
    }
    p->stumbled = false;
    p->stretch = p->token->start;
}

static Node *next_statement(Parser *p, Production *statement, const char *until)
{
    const Token *before = p->token;
    end_stretch(p);
    if (speaks(p, PY) && p->token->starts_line)
        p->indent = indent_here(p);
    Node *node = descend(p, statement);
    if (p->token == before) {
        advance(p);
        p->stumbled = true;
    }
    p->statements++;
    p->stumbled |= !ends_cleanly(p, until);
    end_stretch(p);
    return node;
}

static bool at_block_end(Parser *p, const char *until)
{
    while (ACCEPT(p, ";"))
        ;
    return at_limit(p) || (*until && at_any(p, until));
}

/* The statements of an #if and its alternatives. What they define is defined in every build. */
static void add_sections(Parser *p, NodeChain *statements, uint8_t outer, const char *until)
{
    Node *first = NULL;
    Node **next = &first;
    do {
        NodeChain arm = {0};
        for (uint8_t section = p->token->section;
             !at_block_end(p, until) && p->token->section == section;) {
            Node *node = next_statement(p, parse_statement, until);
            chain_add(is_definition(node) ? statements : &arm, node);
        }
        *next = in_some_builds(p, arm.first);
        next = &(*next)->c;
    } while (!at_block_end(p, until) && p->token->section != outer && p->token->section % 2);
    chain_add(statements, node_end(p, first));
}

Node *parse_members(Parser *p, Production *member)
{
    NodeChain members = {0};
    bool outer = p->among_members;
    p->among_members = true;
    while (!at_block_end(p, ""))
        chain_add(&members, next_statement(p, member, ""));
    p->among_members = outer;
    return members.first;
}

Node *parse_braced_members(Parser *p, Production *member)
{
    Group outer = group_enter(p);
    Node *members = parse_members(p, member);
    group_leave(p, outer);
    return members;
}

Node *parse_statements(Parser *p, const char *until)
{
    Node *block = node_new(p, NODE_BLOCK);
    NodeChain statements = {0};
    bool in_header = p->in_header, among_members = p->among_members;
    uint8_t section = p->token > p->tokens ? p->token[-1].section : 0;
    p->in_header = p->among_members = false;
    while (!at_block_end(p, until)) {
        if (p->token->section == section)
            chain_add(&statements, next_statement(p, parse_statement, until));
        else
            add_sections(p, &statements, section, until);
    }
    p->in_header = in_header;
    p->among_members = among_members;
    block->a = statements.first;
    return node_end(p, block);
}

Node *parse_braced(Parser *p)
{
    uint32_t start = p->token->start;
    Group outer = group_enter(p);
    Node *block = parse_statements(p, "");
    group_leave(p, outer);
    block->start = start;
    return node_end(p, block);
}

/* The rest of the line, or the lines indented further than the statement that they belong to. */
static Node *parse_suite(Parser *p)
{
    p->stumbled |= !ACCEPT(p, ":");
    Node *block = node_new(p, NODE_BLOCK);
    NodeChain statements = {0};
    size_t outer = p->indent;
    while (!at_limit(p) && !(p->token->starts_line && indent_here(p) <= outer))
        if (!ACCEPT(p, ";"))
            chain_add(&statements, next_statement(p, parse_statement, ""));
    p->indent = outer;
    block->a = statements.first;
    return node_end(p, block);
}

/* In Ruby, the caller takes the word that ends the body. */
Node *parse_body(Parser *p)
{
    if (p->dialect->blocks == BLOCKS_INDENT)
        return parse_suite(p);
    if (p->dialect->blocks == BLOCKS_END) {
        if (at_any(p, "then do"))
            advance(p);
        return parse_statements(p, "end else elsif when in rescue ensure");
    }
    if (AT(p, "{"))
        return parse_braced(p);
    if (speaks(p, PHP) && ACCEPT(p, ":")) {
        Node *body = parse_statements(p, "else elseif endif endfor endforeach endwhile");
        p->colon_body_end = p->token;
        return body;
    }
    Node *only = node_block(p, descend(p, parse_statement), NULL);
    ACCEPT(p, ";");
    return only;
}

bool accept_clause(Parser *p, const char *words)
{
    if (at_limit(p) || !at_any(p, words) || (speaks(p, PY) && indent_here(p) != p->indent))
        return false;
    advance(p);
    return true;
}
