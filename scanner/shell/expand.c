/* A word's parts are joined while they still show what was quoted: a quoted wildcard gets a
 * backslash, and a blank from an unquoted expansion becomes SEPARATOR.
 *
 *     "$name"*.json $flags   ->   my\[1]*.json   and   -r SEPARATOR -v
 *
 * So the alternatives of a word are those of one value, which are bounded already, and splitting
 * and globbing work on each of them as plain text. */
#include "scanner/shell/expand.h"

#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

#define SEPARATOR '\x1e'

typedef enum { AS_TEXT, AS_PATTERN, AS_FIELDS } Purpose;

typedef struct {
    Shell *shell;
    Purpose purpose;
    const Word *word;
    Fields *fields;

    /* The field being built. */
    const Piece *pieces;
    bool quoted, optional, several;
} Expansion;

static bool holds_any(Str text, Str bytes)
{
    for (size_t i = 0; i < bytes.len; i++)
        if (str_find_byte(text, bytes.ptr[i]) != NOT_FOUND)
            return true;
    return false;
}

static const Value *mark_text(Shell *shell, const Value *value, Str quoted, Str separators)
{
    Str text = value->text;
    Buf out = {.arena = shell->arena};
    for (size_t i = 0; i < text.len; i++) {
        bool separates = str_find_byte(separators, text.ptr[i]) != NOT_FOUND;
        if (!separates && str_find_byte(quoted, text.ptr[i]) != NOT_FOUND)
            buf_add_byte(&out, '\\');
        buf_add_byte(&out, (char)(separates ? SEPARATOR : text.ptr[i]));
    }
    return value_text(shell->arena, buf_str(&out), value->trace);
}

/* Keeps the value itself when nothing changes, since an unknown is known by its address. */
static const Value *mark(Shell *shell, const Value *value, Str quoted, Str separators)
{
    bool changes = false;
    VALUE_EACH (item, value)
        changes |= shell_spend_bytes(shell, item->text.len) &&
                   (holds_any(item->text, quoted) || holds_any(item->text, separators));
    const Value *marked = NULL;
    VALUE_EACH (item, changes ? value : NULL)
        marked = value_either(shell->machine, marked, mark_text(shell, item, quoted, separators));
    return marked ? marked : value;
}

const Value *pattern_quote(Shell *shell, const Value *text)
{
    return mark(shell, text, S("\\*?[(^"), S(""));
}

static const Value *unmarked(Shell *shell, const Value *value)
{
    Str text = value->text;
    if (str_find_byte(text, '\\') == NOT_FOUND)
        return value;
    Buf out = {.arena = shell->arena};
    for (size_t i = 0; i < text.len; i++) {
        i += text.ptr[i] == '\\' && i + 1 < text.len;
        buf_add_byte(&out, text.ptr[i]);
    }
    return value_text(shell->arena, buf_str(&out), value->trace);
}

static void add_globbed(Expansion *e, const Value *pattern, Fields *fields)
{
    Shell *shell = e->shell;
    Field field = {.written = e->word->written, .optional = e->optional, .several = e->several};
    if (files_is_pattern(shell, pattern->text)) {
        ValueList matches = files_glob(shell, pattern);
        for (size_t i = 0; i < matches.len; i++) {
            field.value = matches.items[i];
            VEC_PUSH(shell->arena, fields, field);
        }
        if (matches.len)
            return;
        field.unmatched = field.several = true;
    }
    field.value = unmarked(shell, pattern);
    VEC_PUSH(shell->arena, fields, field);
}

static void split(Expansion *e, const Value *marked, Fields *fields)
{
    if (str_find_byte(marked->text, SEPARATOR) == NOT_FOUND) {
        if (marked->text.len || e->quoted)
            add_globbed(e, marked, fields);
        return;
    }
    Str rest = marked->text;
    for (Str text; str_next(&rest, SEPARATOR, &text) && machine_spend(e->shell->machine, 1);)
        if (text.len)
            add_globbed(e, value_text(e->shell->arena, text, marked->trace), fields);
}

/* Lays one alternative's fields over those of the others, which start at `first`. */
static void overlay(Shell *shell, Fields *fields, size_t first, Fields other)
{
    for (size_t i = 0; first + i < fields->len || i < other.len; i++) {
        bool in_both = first + i < fields->len && i < other.len;
        if (first + i == fields->len)
            VEC_PUSH(shell->arena, fields, other.items[i]);
        Field *field = &fields->items[first + i];
        field->optional |= !in_both;
        if (in_both) {
            field->value = value_either(shell->machine, field->value, other.items[i].value);
            field->unmatched |= other.items[i].unmatched;
        }
    }
}

static void end_field(Expansion *e)
{
    const Value *marked = pieces_join(e->shell, e->pieces, NULL);
    size_t first = e->fields->len;
    split(e, value_alternative(marked, 0), e->fields);
    for (size_t i = 1; value_alternative(marked, i) && machine_spend(e->shell->machine, i); i++) {
        Fields other = {0};
        split(e, value_alternative(marked, i), &other);
        overlay(e->shell, e->fields, first, other);
    }
    e->pieces = NULL;
    e->quoted = e->optional = e->several = false;
}

static void add(Expansion *e, const Value *value)
{
    e->pieces = piece_add(e->shell, e->pieces, value);
}

static void add_quoted(Expansion *e, const Value *value)
{
    e->quoted = true;
    add(e, e->purpose == AS_TEXT ? value : pattern_quote(e->shell, value));
}

static void add_unquoted(Expansion *e, const Value *value)
{
    if (e->purpose != AS_FIELDS) {
        add(e, value);
        return;
    }
    Str separators = S(" \t\r\n");
    value_is_known(shell_variable(e->shell, S("IFS"))->value, &separators);
    e->several |= !e->pieces && value_is_unknown(value);
    add(e, mark(e->shell, value, S("\\(^"), separators));
}

static void add_expanded(Expansion *e, const Value *value, bool quoted)
{
    if (value->kind == VALUE_LIST && e->purpose != AS_FIELDS)
        value = array_join(e->shell, *value->list);
    if (value->kind != VALUE_LIST) {
        (quoted ? add_quoted : add_unquoted)(e, value);
        return;
    }
    for (size_t i = 0; i < value->list->len && machine_spend(e->shell->machine, 1); i++) {
        if (i > 0)
            end_field(e);
        const Value *element = value->list->items[i];
        e->several |= element == array_more();
        (quoted ? add_quoted : add_unquoted)(e, array_present(e->shell, element, &e->optional));
    }
}

static Str without_final_newlines(Str text)
{
    while (str_strip_suffix(&text, S("\n")) || str_strip_suffix(&text, S("\r")))
        continue;
    return text;
}

static const Value *substitute(Shell *shell, const Node *body)
{
    const Value *printed = NULL;
    VALUE_EACH (item, evaluate_captured(shell, body)) {
        Str text = without_final_newlines(item->text);
        bool is_unknown = !item->trace && str_eq(text, value_unknown()->text);
        printed = value_either(shell->machine, printed,
                               is_unknown ? value_unknown()
                                          : value_text(shell->arena, text, item->trace));
    }
    return printed;
}

/* Expands a leading ~ or ~user, and gives the text after it. */
static Str add_tilde(Expansion *e, Str text, bool is_last)
{
    size_t end = str_find_byte(text, '/');
    Str user = str_slice(text, 1, end);
    if (str_at(text, 0) != '~' || (end == NOT_FOUND && !is_last))
        return text;
    if (user.len == 0 || str_in(user, "+ -")) {
        Str name = !user.len ? S("HOME") : str_is(user, "+") ? S("PWD") : S("OLDPWD");
        add_quoted(e, expand_parameter(e->shell, &(Parameter){.name = name}, true));
    } else if (is_lower(user.ptr[0]) || user.ptr[0] == HOLE_OPEN) {
        Str home = str_concat(e->shell->arena, str_is(user, "root") ? S("/") : S("/home/"), user);
        add_quoted(e, value_text(e->shell->arena, home, NULL));
    } else {
        return text;
    }
    return str_skip(text, end);
}

static void add_literal(Expansion *e, const Part *part)
{
    Shell *shell = e->shell;
    Str text = part->text;
    if (!part->quoted && part == e->word->parts) {
        /* bash also expands the tilde of a word that looks like an assignment: of=~/x */
        size_t name = shell_name_length(text);
        if (name && str_starts(str_skip(text, name), S("=~"))) {
            add(e, value_text(shell->arena, str_slice(text, 0, name + 1), NULL));
            text = str_skip(text, name + 1);
        }
        text = add_tilde(e, text, !part->next);
    }
    if (part->quoted || text.len)
        (part->quoted ? add_quoted : add)(e, machine_literal(shell->machine, text, shell->place));
}

static void add_part(Expansion *e, const Part *part)
{
    Shell *shell = e->shell;
    switch (part->kind) {
    case PART_TEXT:
        add_literal(e, part);
        break;
    case PART_PARAMETER: {
        const Parameter *parameter = part->parameter;
        bool stays_whole = shell->zsh && !holds_any(parameter->flags, S("=~fsz"));
        add_expanded(e, expand_parameter(shell, parameter, part->quoted),
                     stays_whole || (part->quoted && !holds_any(parameter->flags, S("fsz"))));
        break;
    }
    case PART_COMMAND:
        add_expanded(e, substitute(shell, part->body), part->quoted);
        break;
    case PART_READS:
        add_quoted(e, files_stream(shell, evaluate_captured(shell, part->body)));
        break;
    case PART_WRITES:
        add_quoted(e, files_stream(shell, value_native(shell->arena, part->body, NULL)));
        break;
    case PART_ARITHMETIC:
        add_quoted(e, expand_arithmetic(shell, expand_text(shell, part->words)));
        break;
    case PART_ARRAY:
        add_quoted(e,
                   array_join(shell, fields_elements(shell, expand_words(shell, part->words), 0)));
        break;
    }
}

static void add_parts(Expansion *e)
{
    if (!e->word || !shell_descend(e->shell))
        return;
    for (const Part *part = e->word->parts; part && machine_spend(e->shell->machine, 1);
         part = part->next)
        add_part(e, part);
    e->shell->depth--;
}

void expand_word(Shell *shell, const Word *word, Fields *fields)
{
    const Word *braced = expand_braces(shell, word);
    for (word = braced ? braced : word; word; word = braced ? word->next : NULL) {
        Expansion e = {shell, AS_FIELDS, word, .fields = fields};
        add_parts(&e);
        end_field(&e);
    }
}

Fields expand_words(Shell *shell, const Word *words)
{
    Fields fields = {0};
    for (const Word *word = words; word; word = word->next)
        fields.cap++;
    fields.items = NEW_ARRAY(shell->arena, Field, fields.cap);
    for (; words; words = words->next)
        expand_word(shell, words, &fields);
    return fields;
}

static const Value *expand_whole(Shell *shell, const Word *word, Purpose purpose)
{
    Expansion e = {shell, purpose, .word = word};
    add_parts(&e);
    return pieces_join(shell, e.pieces, NULL);
}

const Value *expand_text(Shell *shell, const Word *word)
{
    return expand_whole(shell, word, AS_TEXT);
}

const Value *expand_pattern(Shell *shell, const Word *word)
{
    return expand_whole(shell, word, AS_PATTERN);
}

const Value *expand_value(Shell *shell, const Word *word)
{
    const Part *part = word ? word->parts : NULL;
    if (part && part->kind == PART_PARAMETER && !part->next)
        return expand_parameter(shell, part->parameter, part->quoted);
    return expand_text(shell, word);
}

const Value *expand_number(Shell *shell)
{
    return value_hole(shell->arena, HOLE_UNKNOWN, S("number"));
}

static bool is_assigned(Str before, Str after)
{
    before = str_trim(before);
    after = str_trim(after);
    size_t operator_length = strchr("+-*/%&|^", str_at(after, 0)) != NULL;
    return str_ends(before, S("++")) || str_ends(before, S("--")) || str_starts(after, S("++")) ||
           str_starts(after, S("--")) ||
           (str_at(after, operator_length) == '=' && str_at(after, operator_length + 1) != '=');
}

const Value *expand_arithmetic(Shell *shell, const Value *expression)
{
    Str text = value_alternative(expression, 0)->text;
    for (size_t at = 0; at < text.len; at++) {
        size_t len = shell_name_length(str_skip(text, at));
        if (len && is_assigned(str_slice(text, at < 4 ? 0 : at - 4, at),
                               str_slice(text, at + len, at + len + 8)))
            shell_set(shell, shell_variable(shell, str_slice(text, at, at + len)),
                      expand_number(shell));
        at += len;
    }
    size_t number;
    text = str_trim(text);
    if (expression->kind == VALUE_TEXT && text.len && shell_name_length(text) == text.len)
        expression = shell_get(shell, text);
    bool is_number = value_is_known(expression, &text) && str_to_size(str_trim(text), &number);
    return is_number ? value_text(shell->arena, str_trim(text), NULL) : expand_number(shell);
}

ValueList fields_elements(Shell *shell, Fields fields, size_t first)
{
    ValueList elements = {0};
    for (size_t i = first; i < fields.len; i++) {
        const Field *field = &fields.items[i];
        if (!field->several || field->value != value_unknown())
            VEC_PUSH(shell->arena, &elements,
                     field->optional ? value_either(shell->machine, field->value, array_absent())
                                     : field->value);
        if (field->several)
            VEC_PUSH(shell->arena, &elements, array_more());
    }
    return elements;
}
