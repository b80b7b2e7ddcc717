/* Commands: one function for each production, which is written above it.
 *
 * A list stops at any word or operator that closes a construct. If the construct around it wants
 * another, it counts an error and ends there too; what nobody wants, parse_all() passes over. */
#include "scanner/base/limits.h"
#include "scanner/base/text.h"
#include "scanner/shell/parser.h"

enum { LOOKAHEAD_PER_BYTE = 8, LOOKAHEAD_BASE = 1 << 16, LONGEST_KEYWORD = 8 };

static Node *parse_command(Parser *p);
static Node *parse_chain(Parser *p);

bool parser_descend(Parser *p)
{
    if (p->depth >= LIMIT_NESTING || p->too_deep) {
        p->too_deep = true;
        p->at = p->text.len;
        return false;
    }
    p->depth++;
    return true;
}

static size_t continuation_at(const Parser *p, size_t ahead)
{
    if (peek(p, ahead) != '\\')
        return 0;
    size_t carriage_return = peek(p, ahead + 1) == '\r';
    return peek(p, ahead + 1 + carriage_return) == '\n' ? 2 + carriage_return : 0;
}

size_t parser_continuation(const Parser *p)
{
    return continuation_at(p, 0);
}

size_t parser_number_range(const Parser *p)
{
    size_t len = 1;
    if (!p->zsh || peek(p, 0) != '<')
        return 0;
    while (is_digit(peek(p, len)) || peek(p, len) == '-')
        len++;
    return peek(p, len) == '>' && str_contains(str_slice(rest_of(p), 0, len), S("-")) ? len + 1 : 0;
}

void parser_skip_blanks(Parser *p)
{
    for (size_t length = 1; length; p->at += length) {
        char c = peek(p, 0);
        if (c == '#')
            p->at = text_line_end(p->text, p->at);
        length = c == ' ' || c == '\t' || c == '\r' ? 1 : c == '\\' ? parser_continuation(p) : 0;
    }
}

void parser_skip_lines(Parser *p)
{
    for (parser_skip_blanks(p); accept(p, "\n"); parser_skip_blanks(p))
        parse_documents(p);
}

/* The word at the cursor, if it is short and plain enough to be a reserved one. */
static Str keyword(const Parser *p)
{
    size_t len = 0;
    while (len <= LONGEST_KEYWORD && !parser_ends_word(p, len) && peek(p, len) != '\\')
        len++;
    size_t after = len + continuation_at(p, len);
    return str_slice(rest_of(p), 0, parser_ends_word(p, after) ? len : 0);
}

static bool accept_keyword(Parser *p, const char *word)
{
    parser_skip_blanks(p);
    return peek(p, 0) == word[0] && str_is(keyword(p), word) && accept(p, word);
}

static void expect_keyword(Parser *p, const char *word)
{
    p->errors += !accept_keyword(p, word);
}

static Node *new_node(Parser *p, NodeKind kind)
{
    Node *node = NEW(p->arena, Node);
    node->kind = kind;
    node->start = node->end = (uint32_t)(p->base + p->at);
    return node;
}

static void extend(const Parser *p, Node *node)
{
    node->end = (uint32_t)(p->base + p->at);
}

static Node *wrap(Parser *p, NodeKind kind, Node *first)
{
    Node *node = NEW(p->arena, Node);
    *node = (Node){.kind = kind, .start = first->start, .end = first->end, .body = first};
    return node;
}

static bool accept_empty_parentheses(Parser *p)
{
    size_t start = p->at;
    parser_skip_blanks(p);
    if (accept(p, "(")) {
        parser_skip_blanks(p);
        if (accept(p, ")"))
            return true;
    }
    p->at = start;
    return false;
}

static Node *parse_function_body(Parser *p, Node *node, Str name)
{
    node->kind = name.len ? NODE_FUNCTION : NODE_GROUP; /* zsh runs a nameless one at once */
    node->name = name;
    node->words = NULL;
    parser_skip_lines(p);
    if (parser_descend(p)) {
        node->body = parse_command(p);
        p->depth--;
    }
    p->errors += !node->body;
    extend(p, node);
    if (name.len)
        VEC_PUSH(p->arena, &p->script.functions, node);
    return node;
}

/* simple: (assignment | redirect)* (word | redirect)*  |  word '(' ')' command */
static Node *parse_simple(Parser *p)
{
    Node *node = new_node(p, NODE_SIMPLE);
    Word **words = &node->words;
    Redirect **redirects = &node->redirects;
    bool named = false;
    for (WordContext context = WORD_ASSIGNABLE;; extend(p, node)) {
        parser_skip_blanks(p);
        if ((*redirects = parse_redirect(p))) {
            redirects = &(*redirects)->next;
            continue;
        }
        if (p->zsh && str_is(keyword(p), "}"))
            break;
        Word *word = parse_word(p, context);
        if (!word)
            break;
        if (!node->words && !word->assignee && accept_empty_parentheses(p))
            return parse_function_body(p, node, word->written);
        if (!named && !word->assignee) {
            named = true;
            if (!shell_is_declaration(word->written))
                context = WORD_PLAIN;
        }
        *words = word;
        words = &word->next;
    }
    return node->words || node->redirects ? node : NULL;
}

/* function: 'function' word ['(' ')'] command */
static void parse_function(Parser *p, Node *node)
{
    parser_skip_blanks(p);
    const Word *name = str_is(keyword(p), "{") ? NULL : parse_word(p, WORD_PLAIN);
    for (parser_skip_blanks(p); p->zsh && is_word(peek(p, 0)); parser_skip_blanks(p))
        parse_word(p, WORD_PLAIN);
    accept_empty_parentheses(p);
    parse_function_body(p, node, name ? name->written : S(""));
}

/* group: '{' list '}', and zsh's ['always' group] */
static void parse_group(Parser *p, Node *node)
{
    node->body = parse_list(p);
    p->errors += !accept(p, "}");
    if (!p->zsh || !node->body || !accept_keyword(p, "always") || !accept_keyword(p, "{"))
        return;
    node->body = wrap(p, NODE_GROUP, node->body);
    node->body->next = parse_list(p);
    p->errors += !accept(p, "}");
}

/* if: 'if' list 'then' list ('elif' list 'then' list)* ['else' list] 'fi'
 * zsh may have a group in place of each `then list`, and then has no `fi`. */
static void parse_if(Parser *p, Node *node)
{
    Node **tail = &node->body;
    bool braced = false;
    do {
        Node *arm = *tail = new_node(p, NODE_ARM);
        tail = &arm->next;
        arm->test = parse_list(p);
        braced = p->zsh && str_is(keyword(p), "{");
        p->errors += !braced && !accept_keyword(p, "then");
        arm->body = braced ? parse_command(p) : parse_list(p);
    } while (accept_keyword(p, "elif"));
    if (accept_keyword(p, "else")) {
        *tail = new_node(p, NODE_ARM);
        (*tail)->body = braced ? parse_command(p) : parse_list(p);
    }
    if (!braced)
        expect_keyword(p, "fi");
}

/* body: 'do' list 'done'  |  group; zsh takes any one statement */
static void parse_loop_body(Parser *p, Node *node)
{
    parser_skip_blanks(p);
    accept(p, ";");
    parser_skip_lines(p);
    if (accept_keyword(p, "do")) {
        node->body = parse_list(p);
        expect_keyword(p, "done");
    } else if (parser_descend(p)) {
        p->errors += !p->zsh && !str_is(keyword(p), "{");
        node->body = p->zsh ? parse_chain(p) : parse_command(p);
        p->depth--;
    }
}

/* while: 'while' list body */
static void parse_while(Parser *p, Node *node)
{
    node->test = parse_list(p);
    parse_loop_body(p, node);
}

static void parse_until(Parser *p, Node *node)
{
    node->until = true;
    parse_while(p, node);
}

/* for: 'for' name ['in' word*] body  |  'for' '((' ... '))' body  |  zsh's name '(' word* ')' */
static void parse_for(Parser *p, Node *node)
{
    parser_skip_blanks(p);
    Node *header = new_node(p, NODE_ARITHMETIC);
    if ((header->words = parse_arithmetic(p))) {
        extend(p, header);
        node->kind = NODE_WHILE;
        node->test = header;
        parse_loop_body(p, node);
        return;
    }
    const Word *name = parse_word(p, WORD_PLAIN);
    p->errors += !name;
    node->name = name && shell_name_length(name->written) ? name->written : S("_");
    for (parser_skip_blanks(p); p->zsh && is_word(peek(p, 0)) && !str_in(keyword(p), "in do");
         parser_skip_blanks(p))
        parse_word(p, WORD_PLAIN);
    parser_skip_lines(p);
    bool bracketed = p->zsh && accept(p, "(");
    node->over_arguments = !bracketed && !accept_keyword(p, "in");
    for (Word **tail = &node->words; !node->over_arguments; tail = &(*tail)->next) {
        if (bracketed)
            parser_skip_lines(p);
        if (!(*tail = parse_word(p, WORD_PLAIN)))
            break;
    }
    p->errors += bracketed && !accept(p, ")");
    parse_loop_body(p, node);
}

/* arm: ['('] word ('|' word)* ')' list [';;' | ';&' | ';;&'] */
static Node *parse_case_arm(Parser *p)
{
    Node *arm = new_node(p, NODE_ARM);
    bool opened = accept(p, "(");
    Word **tail = &arm->words;
    do {
        if ((*tail = parse_word(p, WORD_PLAIN)))
            tail = &(*tail)->next;
        parser_skip_blanks(p);
    } while (accept(p, "|"));
    if (!arm->words && !opened)
        return NULL;
    p->errors += !accept(p, ")");
    if (p->zsh && opened && (peek(p, 0) == ')' || !parser_ends_word(p, 0))) {
        /* The first parenthesis grouped a part of the pattern: (a|b)*) */
        *tail = parse_word(p, WORD_REGEX);
        accept(p, ")");
    }
    arm->body = parse_list(p);
    arm->falls_through = accept(p, ";&");
    arm->tests_on = accept(p, ";;&") || accept(p, ";|");
    accept(p, ";;");
    return arm;
}

/* case: 'case' word 'in' arm* 'esac' */
static void parse_case(Parser *p, Node *node)
{
    node->words = parse_word(p, WORD_PLAIN);
    parser_skip_lines(p);
    expect_keyword(p, "in");
    for (Node **tail = &node->body;; tail = &(*tail)->next) {
        parser_skip_lines(p);
        if (str_is(keyword(p), "esac") || !(*tail = parse_case_arm(p)))
            break;
    }
    expect_keyword(p, "esac");
}

static Word *parse_test_operator(Parser *p)
{
    size_t start = p->at;
    bool starts_word = parser_number_range(p) || str_in(str_slice(rest_of(p), 0, 2), "<( >(");
    if (starts_word || !(accept(p, "&&") || accept(p, "||") || accept(p, "(") || accept(p, ")") ||
                         accept(p, "<") || accept(p, ">")))
        return NULL;
    Word *word = NEW(p->arena, Word);
    word->parts = NEW(p->arena, Part);
    word->parts->text = word->written = str_slice(p->text, start, p->at);
    return word;
}

/* test: '[[' (word | operator)* ']]' */
static void parse_test(Parser *p, Node *node)
{
    Str last = S("");
    for (Word **tail = &node->words;; tail = &(*tail)->next) {
        parser_skip_lines(p);
        if (accept_keyword(p, "]]"))
            return;
        bool is_regex = str_is(last, "=~") || (p->zsh && str_in(last, "= == !="));
        *tail = is_regex ? NULL : parse_test_operator(p);
        if (!*tail && !(*tail = parse_word(p, is_regex ? WORD_REGEX : WORD_PLAIN)))
            break;
        last = (*tail)->written;
    }
    p->errors++;
}

/* coproc: 'coproc' [name] command, where only a compound command takes a name */
static void parse_coproc(Parser *p, Node *node)
{
    parser_skip_blanks(p);
    size_t start = p->at;
    p->at += shell_name_length(rest_of(p));
    parser_skip_blanks(p);
    if (peek(p, 0) != '(' && !str_in(keyword(p), "{ if while until for select case [["))
        p->at = start;
    if (parser_descend(p)) {
        node->body = parse_command(p);
        p->depth--;
    }
}

static Node *parse_compound(Parser *p)
{
    static const struct {
        const char *keyword;
        NodeKind kind;
        void (*parse)(Parser *p, Node *node);
    } forms[] = {
        {"if", NODE_IF, parse_if},          {"[[", NODE_TEST, parse_test},
        {"{", NODE_GROUP, parse_group},     {"for", NODE_FOR, parse_for},
        {"case", NODE_CASE, parse_case},    {"while", NODE_WHILE, parse_while},
        {"until", NODE_WHILE, parse_until}, {"function", NODE_FUNCTION, parse_function},
        {"select", NODE_FOR, parse_for},    {"coproc", NODE_SUBSHELL, parse_coproc},
    };
    Str word = keyword(p);
    for (size_t i = 0; word.len && i < COUNT_OF(forms); i++) {
        if (*word.ptr == *forms[i].keyword && str_is(word, forms[i].keyword)) {
            Node *node = new_node(p, forms[i].kind);
            p->at += word.len;
            forms[i].parse(p, node);
            return node;
        }
    }
    if (peek(p, 0) != '(')
        return NULL;
    Node *node = new_node(p, NODE_ARITHMETIC);
    if ((node->words = parse_arithmetic(p)))
        return node;
    if (p->zsh && accept_empty_parentheses(p))
        return parse_function_body(p, node, S(""));
    p->at++;
    node->kind = NODE_SUBSHELL;
    node->body = parse_list(p);
    p->errors += !accept(p, ")");
    return node;
}

static bool at_closer(const Parser *p)
{
    switch (peek(p, 0)) {
    case ')':
        return true;
    case ';':
        return peek(p, 1) && strchr(";&|", peek(p, 1));
    case '}':
        return p->substitutions || str_is(keyword(p), "}");
    case 'd':
    case 'e':
    case 'f':
    case 't':
        return str_in(keyword(p), "do done else elif esac fi then");
    default:
        return at_end(p);
    }
}

/* command: compound redirect*  |  simple */
static Node *parse_command(Parser *p)
{
    parser_skip_blanks(p);
    if (at_closer(p))
        return NULL;
    Node *node = parse_compound(p);
    if (!node)
        return parse_simple(p);
    for (Redirect **tail = &node->redirects;; tail = &(*tail)->next) {
        extend(p, node);
        parser_skip_blanks(p);
        if (!(*tail = parse_redirect(p)))
            return node;
    }
}

/* pipeline: ('!' | 'time' ['-p'])* command (('|' | '|&') command)* */
static Node *parse_pipeline(Parser *p)
{
    parser_skip_blanks(p);
    size_t start = p->at;
    bool negated = false;
    for (bool timed = false;;) {
        if (accept_keyword(p, "!"))
            negated = !negated;
        else if (accept_keyword(p, "time"))
            timed = true;
        else if (!timed || !(accept_keyword(p, "-p") || accept_keyword(p, "--")))
            break;
    }
    Node *node = parse_command(p);
    if (!node)
        return p->at > start ? new_node(p, NODE_SIMPLE) : NULL;
    for (Node *last = node;; last = last->next) {
        parser_skip_blanks(p);
        if (peek(p, 1) == '|' || !(accept(p, "|&") || accept(p, "|")))
            break;
        node = last == node ? wrap(p, NODE_PIPELINE, node) : node;
        parser_skip_lines(p);
        if (!(last->next = parse_command(p))) {
            p->errors++;
            break;
        }
        node->end = last->next->end;
    }
    node->negated = negated;
    return node;
}

/* chain: pipeline (('&&' | '||') pipeline)* */
static Node *parse_chain(Parser *p)
{
    Node *node = parse_pipeline(p);
    for (Node *last = node; last; last = last->next) {
        Joint joint = accept(p, "&&") ? JOINT_AND : accept(p, "||") ? JOINT_OR : JOINT_NONE;
        if (joint == JOINT_NONE)
            break;
        node = last == node ? wrap(p, NODE_CHAIN, node) : node;
        parser_skip_lines(p);
        if (!(last->next = parse_pipeline(p))) {
            p->errors++;
            break;
        }
        last->next->joint = joint;
        node->end = last->next->end;
    }
    return node;
}

/* list: (chain (';' | '&' | newline))* */
Node *parse_list(Parser *p)
{
    Node *first = NULL;
    if (!parser_descend(p))
        return NULL;
    Node **tail = &first;
    for (parser_skip_lines(p); !at_closer(p); parser_skip_lines(p)) {
        size_t errors = p->errors;
        Node *node = parse_chain(p);
        p->statements++;
        if (node && p->errors > errors && at_end(p) && !p->script.unclosed)
            p->script.unclosed = node->start + 1;
        if (!node) {
            p->errors++;
            p->at += !at_end(p);
            continue;
        }
        bool background = accept(p, "&");
        if (background && p->zsh && !accept(p, "!"))
            accept(p, "|");
        *tail = background ? wrap(p, NODE_SUBSHELL, node) : node;
        tail = &(*tail)->next;
        if (background || at_closer(p) || accept(p, ";") || peek(p, 0) == '\n')
            continue;
        if (p->zsh && str_is(keyword(p), "{"))
            break;
        p->errors++;
    }
    p->depth--;
    return first;
}

Node *parse_all(Parser *p)
{
    Node *first = NULL;
    for (Node **tail = &first;;) {
        for (*tail = parse_list(p); *tail;)
            tail = &(*tail)->next;
        if (at_end(p))
            return first;
        p->errors++;
        p->at += keyword(p).len ? keyword(p).len : 1;
    }
}

Script shell_parse(Arena *arena, Str text, Language dialect)
{
    Parser p = {.arena = arena, .text = text, .zsh = dialect == LANGUAGE_ZSH};
    p.lookahead_left = LOOKAHEAD_BASE + LOOKAHEAD_PER_BYTE * text.len;
    Node *body = parse_all(&p);
    Script script = p.script;
    script.body = body;
    script.too_deep = p.too_deep;
    script.count.recovered = p.errors;
    script.count.statements = p.statements > p.errors ? p.statements : p.errors;
    return script;
}
