/* Simple commands: assignments, declarations, and the words and redirections of any other. */
#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

/* Tables change in place, out of the journal's sight, so inside a fork the old value stays too. */
static void set_in_table(Shell *shell, const Value *table, const Value *key, const Value *value)
{
    void **slot = map_slot(shell->arena, &table->record->fields, value_alternative(key, 0)->text);
    *slot = (void *)value_either(shell->machine, shell->forks ? *slot : NULL, value);
}

static const Value *with_element(Shell *shell, const Value *array, const Word *index,
                                 const Value *value)
{
    const Value *key = expand_text(shell, index);
    value = value_through(shell->arena, value, shell->place, NULL);
    if (array && array->kind == VALUE_RECORD) {
        set_in_table(shell, array, key, value);
        return array;
    }
    ValueList elements = array_elements(shell, array);
    Str text;
    size_t position = SIZE_MAX;
    if (value_is_known(expand_arithmetic(shell, key), &text) && str_to_size(text, &position))
        position -= shell->zsh && position;
    if (position >= elements.len || position > LIMIT_SHELL_PLAIN_ELEMENTS) {
        if (position != elements.len)
            value = value_either(shell->machine, value, array_absent());
        return array_append(shell, array, (ValueList){&value, 1, 1});
    }
    return array_with(shell, elements, position, value);
}

static const Value *with_words(Shell *shell, const Value *array, const Word *words)
{
    Fields fields = {0};
    for (; words; words = words->next) {
        if (words->assignee)
            array = with_element(shell, array, words->assignee->index, expand_text(shell, words));
        else
            expand_word(shell, words, &fields);
    }
    for (size_t i = 0; i < fields.len; i++)
        fields.items[i].value =
            value_through(shell->arena, fields.items[i].value, shell->place, NULL);
    if (!array || array->kind != VALUE_RECORD)
        return array_append(shell, array, fields_elements(shell, fields, 0));
    for (size_t i = 0; i + 1 < fields.len; i += 2)
        set_in_table(shell, array, fields.items[i].value, fields.items[i + 1].value);
    return array;
}

/* The words of a list, such as a PATH, that lead to a store; each once, with a separator after it.
 */
static void add_store_words(Shell *shell, Buf *out, Str list)
{
    Map seen = {0};
    for (size_t start = 0, end = 0; start < list.len; start = ++end) {
        while (end < list.len && list.ptr[end] != ' ' && list.ptr[end] != ':')
            end++;
        Str word = str_slice(list, start, end);
        if (catalog_mentions(shell->machine->catalog, word) &&
            (world_holds_bytes(word) || world_leads_to_store(shell->machine, word)) &&
            map_add(shell->arena, &seen, word))
            buf_add(out, str_slice(list, start ? start - 1 : 0, end + 1));
    }
}

/* A long text with only the stores left of its middle. Otherwise PATH=x:$PATH on every line would
 * take quadratic time. A script that names a store stays whole. */
static const Value *abridged(Shell *shell, const Value *value)
{
    Str text = value->text;
    if (text.len <= LIMIT_SHORT_TEXT || (value->trace && str_find_byte(text, '\n') != NOT_FOUND))
        return value;
    Str start = str_slice(text, 0, LIMIT_SHORT_TEXT / 4);
    Str end = str_skip(text, text.len - LIMIT_SHORT_TEXT / 4);
    /* Neither cut may fall inside a hole. */
    start = str_slice(start, 0, str_find_last_byte(start, HOLE_OPEN));
    size_t close = str_find_byte(end, HOLE_CLOSE);
    end = str_skip(end, close == NOT_FOUND ? 0 : close + 1);
    Buf out = {.arena = shell->arena};
    buf_add(&out, start);
    buf_add(&out, value_unknown()->text);
    if (value->trace && shell_spend_bytes(shell, text.len))
        add_store_words(shell, &out, text);
    buf_add(&out, end);
    return value_text(shell->arena, buf_str(&out), value->trace);
}

static const Value *assigned_text(Shell *shell, const Word *word)
{
    const Value *value = expand_text(shell, word);
    if (word->assignee->append) {
        const Value *before = array_at(shell, shell_get(shell, word->assignee->name), 0);
        value = pieces_join(shell, piece_add(shell, piece_add(shell, NULL, before), value), NULL);
    }
    /* Appending costs nothing, so it is worth keeping all of a text that names a store. */
    bool appends = word->assignee->append;
    bool prepends = false;
    for (const Part *part = word->parts; part; part = part->next)
        if (part->kind == PART_PARAMETER && str_eq(part->parameter->name, word->assignee->name))
            *(part == word->parts ? &appends : &prepends) = true;
    const Value *kept = NULL;
    VALUE_EACH (item, prepends || (appends && !value->trace) ? value : NULL)
        kept = value_either(shell->machine, kept, abridged(shell, item));
    return kept ? kept : value;
}

static void evaluate_assignment(Shell *shell, const Word *word)
{
    const Assignee *assignee = word->assignee;
    Variable *variable = shell_variable(shell, assignee->name);
    const Value *before = variable->value;
    if (word->parts && word->parts->kind == PART_ARRAY) {
        if (!assignee->append)
            before =
                before && before->kind == VALUE_RECORD ? value_record(shell->arena, NULL) : NULL;
        shell_set(shell, variable, with_words(shell, before, word->parts->words));
    } else if (assignee->index) {
        shell_set(shell, variable,
                  with_element(shell, before, assignee->index, expand_text(shell, word)));
    } else {
        shell_assign(shell, assignee->name, assigned_text(shell, word));
    }
}

typedef struct {
    bool local, exports, table, reference, function;
} Declaration;

static void read_declaration_options(Declaration *declaration, Str letters)
{
    declaration->local &= !str_contains(letters, S("g"));
    declaration->exports |= str_contains(letters, S("x"));
    declaration->table |= str_contains(letters, S("A"));
    declaration->reference |= str_contains(letters, S("n"));
    declaration->function |= str_contains(letters, S("f"));
}

/* An exported function travels as a variable that no script can name. */
static void export_function(Shell *shell, Str name)
{
    const Function *function = map_get(&shell->functions, name);
    if (!function)
        return;
    Variable *variable = shell_variable(shell, str_concat(shell->arena, name, S("()")));
    variable->value = value_native(shell->arena, function, NULL);
    shell_export(shell, variable);
}

static void declare(Shell *shell, const Declaration *declaration, Str name, const Word *assignment)
{
    Variable *variable = shell_variable(shell, name);
    Str referent;
    if (declaration->local)
        VEC_PUSH(shell->arena, &shell->call->locals, (Binding){variable, variable->value});
    if (declaration->table)
        shell_set(shell, variable, value_record(shell->arena, NULL));
    else if (declaration->local && !assignment)
        shell_set(shell, variable, value_empty());
    if (assignment)
        evaluate_assignment(shell, assignment);
    if (declaration->reference && value_is_known(variable->value, &referent) &&
        shell_name_length(referent) && !str_eq(referent, name))
        variable->refers_to = shell_variable(shell, referent);
    if (declaration->exports)
        shell_export(shell, variable);
}

/* An option, a bare name, or a name=value that only expansion shows. */
static void declare_expanded(Shell *shell, Declaration *declaration, const Value *word)
{
    Str name = str_slice(word->text, 0, shell_name_length(word->text));
    if (str_at(word->text, 0) == '-')
        read_declaration_options(declaration, word->text);
    else if (declaration->function && declaration->exports)
        export_function(shell, word->text);
    else if (name.len && !declaration->function)
        declare(shell, declaration, name, NULL);
    if (name.len && str_at(word->text, name.len) == '=')
        shell_assign(shell, name,
                     value_text(shell->arena, str_skip(word->text, name.len + 1), word->trace));
}

static Status evaluate_declaration(Shell *shell, const Word *words)
{
    Declaration declaration = {.local = !str_in(words->written, "export readonly"),
                               .exports = str_is(words->written, "export")};
    for (const Word *word = words->next; word; word = word->next) {
        Fields fields = {0};
        if (word->assignee)
            declare(shell, &declaration, word->assignee->name, word);
        else
            expand_word(shell, word, &fields);
        for (size_t i = 0; i < fields.len; i++)
            declare_expanded(shell, &declaration, value_alternative(fields.items[i].value, 0));
    }
    if (declaration.function && !declaration.exports)
        shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}

/* The assignments before a command hold for that command alone. */
static Status run_with(Shell *shell, const Word *assignments, Fields argv)
{
    BindingList hidden = {0};
    for (; assignments->assignee; assignments = assignments->next) {
        Variable *variable = shell_variable(shell, assignments->assignee->name);
        VEC_PUSH(shell->arena, &hidden, (Binding){variable, variable->value});
        evaluate_assignment(shell, assignments);
        shell_export(shell, variable);
    }
    Status status = command_run(shell, argv);
    for (size_t i = hidden.len; i > 0; i--)
        shell_set(shell, hidden.items[i - 1].variable, hidden.items[i - 1].value);
    return status;
}

/* Whether nothing in a command of assignments can fail. */
static bool only_assigns(const Node *node)
{
    for (const Word *word = node->words; word; word = word->next)
        for (const Part *part = word->parts; part; part = part->next)
            if (part->kind == PART_COMMAND)
                return false;
    return !node->redirects;
}

Status evaluate_simple(Shell *shell, const Node *node)
{
    const Word *name = node->words;
    while (name && name->assignee)
        name = name->next;
    bool declares = name && shell_is_declaration(name->written);
    Fields argv = declares ? (Fields){0} : expand_words(shell, name);
    Redirection redirection = redirect_begin(shell, node->redirects);
    Status status = name || !only_assigns(node) ? STATUS_LIKELY : STATUS_TRUE;
    if (declares)
        status = evaluate_declaration(shell, name);
    else if (name)
        status = run_with(shell, node->words, argv);
    else if (shell->zsh && !node->words && shell->input != redirection.input)
        shell_print(shell, files_input(shell));
    for (const Word *word = node->words; word && !name; word = word->next)
        evaluate_assignment(shell, word);
    if (argv.len == 1 && str_is(field_text(argv, 0), "exec"))
        redirect_keep(shell, &redirection);
    else
        redirect_end(shell, &redirection);
    return status;
}
