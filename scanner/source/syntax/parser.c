#include "scanner/source/syntax/parser.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"

Node *node_new(Parser *p, NodeKind kind)
{
    Node *node = arena_object(p->arena, sizeof *node);
    *node = (Node){.kind = (uint8_t)kind, .start = p->token->start, .end = p->token->start};
    return node;
}

Node *node_end(Parser *p, Node *node)
{
    if (p->token > p->tokens && p->token[-1].end > node->start)
        node->end = p->token[-1].end;
    return node;
}

Node *node_over(Parser *p, NodeKind kind, Node *a, Node *b)
{
    Node *node = node_new(p, kind);
    node->start = node->end = a ? a->start : node->start;
    node->a = a;
    node->b = b;
    return node_end(p, node);
}

Node *node_name(Parser *p, Str text)
{
    Node *node = node_new(p, NODE_NAME);
    node->text = text;
    return node;
}

/* In any language: one word with a backslash, which ends in a file's name and an extension. A
 * regular expression would have escaped that dot too. */
static bool is_windows_path(Str text)
{
    size_t slash =
        str_find_byte(text, '\\') == NOT_FOUND ? NOT_FOUND : str_find_last_byte(text, '\\');
    if (slash == NOT_FOUND || path_extension(str_skip(text, slash + 2)).len == 0)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (!is_word(text.ptr[i]) && str_find_byte(S("\\.-%~:"), text.ptr[i]) == NOT_FOUND)
            return false;
    return true;
}

/* A backslash stays where it could only be a shell's, in a script that the string holds. */
static Str with_slashes(Arena *arena, Str text)
{
    char *bytes = arena_bytes(arena, text.len);
    for (size_t i = 0; i < text.len; i++) {
        bool separates =
            text.ptr[i] == '\\' && str_find_byte(S("\n$;"), str_at(text, i + 1)) == NOT_FOUND;
        bytes[i] = (char)(separates ? '/' : text.ptr[i]);
    }
    return (Str){bytes, text.len};
}

Node *node_take(Parser *p, NodeKind kind)
{
    Node *node = node_new(p, kind);
    node->text = advance(p)->text;
    if (kind == NODE_STRING &&
        (p->dialect->backslash_paths ? str_find_byte(node->text, '\\') != NOT_FOUND
                                     : is_windows_path(node->text)))
        node->text = with_slashes(p->arena, node->text);
    return node_end(p, node);
}

Node *node_string(Parser *p, Str text)
{
    Node *node = node_name(p, text);
    node->kind = NODE_STRING;
    return node;
}

Node *node_member(Parser *p, Node *object, Str name)
{
    Node *member = node_over(p, NODE_MEMBER, object, NULL);
    member->text = name;
    return member;
}

Node *node_binary(Parser *p, Node *a, const char *mark, Node *b)
{
    Node *node = node_over(p, NODE_BINARY, a, b);
    node->text = str_from(mark);
    return node;
}

Node *node_declaration(Parser *p, Node *name, Node *value)
{
    Node *bind = node_over(p, NODE_BIND, name, value);
    bind->flags = NODE_DECLARES;
    return bind;
}

Node *node_shared_block(Parser *p, Node *statements)
{
    if (statements && !statements->next)
        return statements;
    Node *block = node_over(p, NODE_BLOCK, statements, NULL);
    block->flags = NODE_DECLARES;
    return block;
}

Node *node_closure(Parser *p, Node *body)
{
    Node *function = node_over(p, NODE_FUNCTION, body, body);
    function->a = NULL;
    return function;
}

static Node *arm_giving(Parser *p, Node *patterns, Str name)
{
    return node_over(p, NODE_ARM, patterns, node_name(p, name));
}

Node *node_matches(Parser *p, Node *subject, Node *patterns)
{
    Node *arms = arm_giving(p, patterns, S("true"));
    arms->next = arm_giving(p, NULL, S("false"));
    return node_over(p, NODE_MATCH, subject, arms);
}

void keep_stray(Parser *p, Node *code)
{
    if (code)
        chain_add(&p->strays, node_closure(p, node_block(p, code, NULL)));
}

Node *node_block(Parser *p, Node *first, Node *second)
{
    NodeChain statements = {0};
    chain_add(&statements, first);
    chain_add(&statements, second);
    return node_over(p, NODE_BLOCK, statements.first, NULL);
}

void chain_add(NodeChain *chain, Node *node)
{
    if (!node)
        return;
    *(chain->last ? &chain->last->next : &chain->first) = node;
    for (chain->last = node; chain->last->next;)
        chain->last = chain->last->next;
}

/* A level of brackets or blocks takes at most this many productions that descend. */
enum { DESCENTS_PER_LEVEL = 4 };

Node *descend(Parser *p, Production *production)
{
    if (p->depth >= DESCENTS_PER_LEVEL * LIMIT_NESTING) {
        p->too_deep = true;
        p->token = p->limit;
        return node_new(p, NODE_OPAQUE);
    }
    p->depth++;
    Node *node = production(p);
    p->depth--;
    return node;
}

Group group_enter(Parser *p)
{
    Group outer = {p->limit, p->in_header, p->in_pattern};
    p->limit = p->tokens + p->token->partner;
    p->token++;
    p->in_header = p->in_pattern = false;
    return outer;
}

void group_leave(Parser *p, Group outer)
{
    p->token = p->limit + 1;
    p->limit = outer.limit;
    p->in_header = outer.in_header;
    p->in_pattern = outer.in_pattern;
}

Node *parse_separated(Parser *p, Production *item)
{
    NodeChain items = {0};
    Group outer = group_enter(p);
    while (!at_limit(p)) {
        if (ACCEPT(p, ",") || ACCEPT(p, ";"))
            continue;
        const Token *before = p->token;
        chain_add(&items, item(p));
        p->stumbled |= !at_line_end(p) && !AT(p, ",") && !IS(p->token - 1, "}");
        if (p->token == before)
            advance(p);
    }
    group_leave(p, outer);
    return items.first;
}

Node *parse_header(Parser *p, Production *production)
{
    bool outer = p->in_header;
    p->in_header = true;
    Node *node = production(p);
    p->in_header = outer;
    return node;
}

Node *parse_pattern(Parser *p)
{
    bool outer = p->in_pattern;
    p->in_pattern = true;
    Node *node = parse_operand(p);
    p->in_pattern = outer;
    return node;
}

Node *parse_enclosed(Parser *p, Production *production)
{
    Group outer = group_enter(p);
    Node *node = descend(p, production);
    if (!at_limit(p)) {
        p->stumbled = true;
        keep_stray(p, parse_statements(p, ""));
    }
    group_leave(p, outer);
    return node;
}

const Tree *tree_parse(Arena *arena, Arena *scratch, const Source *source)
{
    Tokens tokens = tokenize(arena, scratch, source);
    const Dialect *dialect = dialect_of(source->language);
    Vocabulary words = {word_set(dialect->modifiers), word_set(dialect->prefixes),
                        word_set(dialect->type_words), word_set(dialect->member_marks),
                        operator_sieve(dialect)};
    Parser p = {
        .arena = arena,
        .source = source,
        .dialect = dialect,
        .words = &words,
        .tokens = tokens.items,
        .token = tokens.items,
        .limit = tokens.items + tokens.len - 1,
        .too_deep = tokens.too_deep,
    };
    if (speaks(&p, PS))
        note_powershell_names(&p, scratch);
    prepare_keywords();
    Tree *tree = NEW(arena, Tree);
    NodeChain statements = {0};
    chain_add(&statements, parse_members(&p, parse_statement));
    chain_add(&statements, p.strays.first);
    tree->statements = statements.first;
    tree->source = source;
    tree->dialect = p.dialect;
    tree->skipped = p.skipped;
    tree->count = (ParseCount){p.statements, p.skipped.len};
    tree->too_deep = p.too_deep;
    return tree;
}
