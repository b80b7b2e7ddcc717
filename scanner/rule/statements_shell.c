/* Each line is parsed alone, so that a carrier's own syntax, or a mistake, costs only its line. */
#include "scanner/base/text.h"
#include "scanner/rule/statements.h"
#include "scanner/shell/syntax.h"

typedef struct {
    Arena arena;
    Place line;
    StatementVisitor *visit;
    void *context;
} Reader;

static void add_words(Reader *reader, Statement *statement, const Word *words);

static void add_commands(Reader *reader, Statement *statement, const Node *nodes)
{
    for (const Node *node = nodes; node; node = node->next) {
        add_words(reader, statement, node->words);
        add_commands(reader, statement, node->body);
    }
}

static void add_part(Reader *reader, Statement *statement, const Part *part)
{
    if (part->kind == PART_TEXT) {
        VEC_PUSH(&reader->arena, &statement->terms, (Term){part->text, false});
    } else if (part->kind == PART_PARAMETER) {
        VEC_PUSH(&reader->arena, &statement->terms, (Term){part->parameter->name, true});
        add_words(reader, statement, part->parameter->operand);
    } else if (part->kind == PART_ARRAY || part->kind == PART_ARITHMETIC) {
        add_words(reader, statement, part->words);
    } else {
        add_commands(reader, statement, part->body);
    }
}

static void add_words(Reader *reader, Statement *statement, const Word *words)
{
    for (const Word *word = words; word; word = word->next) {
        if (word->assignee && statement->binds.len == 0)
            statement->binds = word->assignee->name;
        for (const Part *part = word->parts; part; part = part->next)
            add_part(reader, statement, part);
    }
}

static void visit_nodes(Reader *reader, const Node *nodes)
{
    Place line = reader->line;
    for (const Node *node = nodes; node; node = node->next) {
        Statement statement = {
            .place = {line.source, line.start + node->start, line.start + node->end},
            .binds = node->kind == NODE_FOR ? node->name : S(""),
        };
        add_words(reader, &statement, node->words);
        for (const Redirect *redirect = node->redirects; redirect; redirect = redirect->next)
            add_words(reader, &statement, redirect->word);
        if (node->words)
            reader->visit(reader->context, &statement);
        visit_nodes(reader, node->test);
        visit_nodes(reader, node->body);
    }
}

static bool is_continued(Str line)
{
    return str_ends(line, S("\\")) || str_ends(line, S("\\\r"));
}

void statements_of_shell(const Source *source, StatementVisitor *visit, void *context)
{
    Reader reader = {.visit = visit, .context = context};
    Str text = source->text;
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        end = text_line_end(text, start);
        while (end < text.len && is_continued(str_slice(text, start, end)))
            end = text_line_end(text, end + 1);
        reader.line = (Place){source, (uint32_t)start, (uint32_t)end};
        visit_nodes(&reader,
                    shell_parse(&reader.arena, place_text(reader.line), LANGUAGE_SHELL).body);
        arena_reset(&reader.arena);
    }
    arena_release(&reader.arena);
}
