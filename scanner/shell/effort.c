#include "scanner/shell/effort.h"

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/model/locate.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/array.h"

enum { PARTS_PER_STEP = 8 };

typedef struct {
    uint64_t variables, given;
    Place site; /* only if something is given, since a finding is then placed at the call */
} CallKey;

bool effort_is_hurried(const Shell *shell)
{
    return !shell->machine->host && shell->machine->steps_spent > LIMIT_SHELL_UNHURRIED_FILE;
}

/* A harness's bare name, or a folder at or just below one so named, may hold a store. */
static bool may_become_store(const Catalog *catalog, Str text)
{
    size_t slash = str_find_last_byte(path_parent(text), '/');
    return str_find_byte(text, ' ') == NOT_FOUND &&
           catalog_mentions(catalog, str_skip(text, slash == NOT_FOUND ? 0 : slash));
}

static uint64_t print_of_text(Shell *shell, const Value *text)
{
    if (!text->trace)
        return hole_is_home(text->text);
    if (text->text.len > LIMIT_SHORT_TEXT)
        return text->text.len;
    bool is_telling = may_become_store(shell->machine->catalog, text->text) ||
                      relevance_of(shell->machine, text) >= RELEVANCE_MENTION;
    return is_telling ? str_hash(text->text) : 0;
}

uint64_t effort_print(Shell *shell, const Value *value)
{
    uint64_t print = 0;
    VALUE_EACH (item, value) {
        if (item->kind == VALUE_TEXT)
            print += print_of_text(shell, item);
        size_t count =
            item->kind == VALUE_LIST || item->kind == VALUE_RECORD ? value_part_count(item) : 0;
        /* Of a long one, as of a long text, only the length is taken. */
        if (count > LIMIT_SHELL_PLAIN_ELEMENTS)
            return count;
        machine_spend(shell->machine, count / PARTS_PER_STEP);
        for (size_t i = 0; i < count; i++)
            print += (2 * i + 1) * effort_print(shell, value_part(item, i));
    }
    return print;
}

/* Brings shell->telling up to date with the variables that have changed since it was last asked. */
static uint64_t print_of_variables(Shell *shell)
{
    while (shell->changed.len) {
        Variable *variable = shell->changed.items[--shell->changed.len];
        shell->telling -= variable->print;
        variable->print = effort_print(shell, variable->value) * (str_hash(variable->name) | 1);
        variable->has_changed = false;
        shell->telling += variable->print;
    }
    return shell->telling - shell->arguments->print;
}

bool effort_is_telling_code(Shell *shell, Str code)
{
    if (locate_mentions_path(shell->machine->catalog, code))
        return true;
    for (Str before; str_next(&code, '$', &before);) {
        str_strip_prefix(&code, S("{"));
        const Variable *variable =
            map_get(&shell->variables, str_slice(code, 0, shell_name_length(code)));
        if (variable && relevance_of(shell->machine, variable->value) == RELEVANCE_STORE)
            return true;
    }
    return false;
}

static bool is_in_name(char c)
{
    return is_word(c) || c == '-' || c == ':';
}

static bool exports_a_store(const Shell *shell)
{
    for (size_t i = 0; i < shell->exported.len && machine_spend(shell->machine, 1); i++)
        if (shell->exported.items[i]->value && shell->exported.items[i]->value->trace)
            return true;
    return false;
}

bool effort_is_idle_code(const Shell *shell, Str code)
{
    const Value *cwd = shell->cwd->value;
    if (shell->machine->watched || !world_is_untouched(shell->machine) || (cwd && cwd->trace) ||
        catalog_mentions(shell->machine->catalog, code))
        return false;
    /* It may name another script, which could print a store or inherit one. */
    if (str_find_byte(code, '/') != NOT_FOUND || str_find_byte(code, '.') != NOT_FOUND ||
        exports_a_store(shell))
        return false;
    bool declares = false;
    for (size_t at = 0; at < code.len; at++) {
        size_t start = at;
        while (is_in_name(str_at(code, at)))
            at++;
        Str word = str_slice(code, start, at);
        const Variable *variable =
            word.len ? map_get(&shell->variables, str_slice(word, 0, shell_name_length(word)))
                     : NULL;
        if (word.len && ((variable && variable->value) || map_get(&shell->functions, word) ||
                         str_is(word, "source") || str_is(word, "eval")))
            return false;
        char next = str_at(code, at);
        declares =
            (declares || str_is(word, "local")) && next != '\n' && next != ';' && next != '&';
        bool has_document = next == '<' && str_at(code, at + 1) == '<'; /* which may lie outside */
        if (has_document ||
            (next == '=' && !declares && at && !is_space(code.ptr[at - 1]) && *word.ptr != '-'))
            return false;
    }
    return true;
}

Str effort_call_key(Shell *shell, const Value *arguments)
{
    CallKey *key = NEW(shell->arena, CallKey);
    key->variables = print_of_variables(shell);
    key->given = effort_print(shell, arguments) + effort_print(shell, shell->input->value);
    if (key->given)
        key->site = shell->place;
    return (Str){(const char *)key, sizeof *key};
}

bool effort_skips(Shell *shell, const Function *function, Str key)
{
    bool is_costly =
        effort_is_hurried(shell) || function->steps_spent > LIMIT_SHELL_UNHURRIED_CALLS;
    if (!is_costly || !map_get(&function->fruitless, key))
        return false;
    for (size_t i = 0; i < function->assigned.entries.len && machine_spend(shell->machine, 1);
         i++) {
        Variable *variable = shell_variable(shell, function->assigned.entries.items[i].key);
        shell_doubt(shell, variable);
    }
    return true;
}

void effort_note_call(Shell *shell, Function *function, Str key, size_t mark, const Value *printed)
{
    /* The first entry for each variable holds what it was before the call. */
    size_t call = ++shell->calls_noted;
    for (size_t i = mark; i < shell->journal.len; i++) {
        Binding before = shell->journal.items[i];
        if (before.variable->noted != call && before.variable->value != before.value)
            map_add(shell->arena, &function->assigned, before.variable->name);
        before.variable->noted = call;
    }
    const CallKey *at_start = (const CallKey *)(const void *)key.ptr;
    if (print_of_variables(shell) == at_start->variables && !effort_print(shell, printed))
        map_put(shell->arena, &function->fruitless, key, function);
}
