/* test, [, [[ ]] and (( )). Only what the text itself settles is decided; the disk never is. */
#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/base/regex.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/array.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

typedef struct {
    Str symbol; /* the word, if it may be an operator */
    const Value *value;
} Term;

typedef struct {
    Shell *shell;
    VEC(Term) terms;
    size_t at;
    bool extended;
} Condition;

static bool is_pattern_symbol(char c)
{
    return c && strchr("*?[]()\\\x01\x02", c);
}

/* Whether a text with holes and a pattern differ at either end, before any hole or wildcard. */
static bool ends_differ(Str text, Str pattern)
{
    for (size_t i = 0; i < text.len && i < pattern.len; i++) {
        if (text.ptr[i] == HOLE_OPEN || is_pattern_symbol(pattern.ptr[i]) ||
            str_at(pattern, i + 1) == '(')
            break;
        if (text.ptr[i] != pattern.ptr[i])
            return true;
    }
    for (size_t i = 1; i <= text.len && i <= pattern.len; i++) {
        if (text.ptr[text.len - i] == HOLE_CLOSE || is_pattern_symbol(pattern.ptr[pattern.len - i]))
            break;
        if (text.ptr[text.len - i] != pattern.ptr[pattern.len - i])
            return true;
    }
    return false;
}

/* With each hole as one byte, so that no pattern matches the letters of its name. */
static Str without_names(Arena *arena, Str text)
{
    Buf out = {.arena = arena};
    for (Hole hole; hole_find(text, 0, &hole); text = str_skip(text, hole.end))
        buf_add(&out, str_slice(text, 0, hole.start + 1));
    buf_add(&out, text);
    return buf_str(&out);
}

/* Only an unknown that has a variable's name is the same wherever it stands. */
static bool has_unknown(Str text)
{
    for (Hole hole = {0}; hole_find(text, hole.end, &hole);)
        if (hole.kind == HOLE_UNKNOWN || hole.kind == HOLE_BYTES)
            return true;
    return false;
}

static Status match_one(Shell *shell, Str text, Str pattern)
{
    if (!shell_spend_bytes(shell, text.len + pattern.len) ||
        (shell->zsh && str_contains(pattern, S("("))))
        return STATUS_UNKNOWN;
    if (!hole_in(text) && !hole_in(pattern))
        return status_of(glob_match(pattern, text, GLOB_EXTENDED));
    if (str_eq(text, pattern) && !has_unknown(text))
        return STATUS_TRUE;
    if (!hole_in(pattern) && !str_contains(pattern, S("?")) && !str_contains(pattern, S("[")) &&
        glob_match(pattern, without_names(shell->arena, text), 0))
        return STATUS_TRUE;
    return ends_differ(text, pattern) ? STATUS_FALSE : STATUS_UNKNOWN;
}

static void keep_groups(Shell *shell, const RegexMatch *match)
{
    ValueList groups = {0};
    for (size_t i = 0; i < REGEX_GROUPS; i++)
        VEC_PUSH(shell->arena, &groups,
                 machine_literal(shell->machine, str_skip(match->groups[i], 0), shell->place));
    VEC_PUSH(shell->arena, &groups, array_more());
    shell_set(shell, shell_variable(shell, S("BASH_REMATCH")), value_list(shell->arena, groups));
}

static Status search_one(Shell *shell, Str text, Str pattern)
{
    Error error;
    RegexMatch match = {0};
    Regex *regex = hole_in(pattern) || !shell_spend_bytes(shell, 16 * pattern.len + text.len)
                       ? NULL
                       : regex_compile(shell->arena, pattern, &error);
    RegexResult result =
        regex ? regex_search(regex, without_names(shell->arena, text), 0, &match) : REGEX_GAVE_UP;
    if (result == REGEX_MATCH && !hole_in(text))
        keep_groups(shell, &match);
    if (result == REGEX_MATCH)
        return hole_in(text) && str_starts(pattern, S("^")) ? STATUS_UNKNOWN : STATUS_TRUE;
    return result == REGEX_NO_MATCH && !hole_in(text) ? STATUS_FALSE : STATUS_UNKNOWN;
}

/* The answer that every pair of alternatives gives, if they agree. */
static Status compare(Shell *shell, const Value *left, const Value *right,
                      Status (*compare_one)(Shell *, Str, Str))
{
    Status agreed = STATUS_LIKELY;
    VALUE_EACH (a, left) {
        VALUE_EACH (b, right) {
            Status status = compare_one(shell, a->text, b->text);
            if (status == STATUS_UNKNOWN || (agreed != STATUS_LIKELY && agreed != status))
                return STATUS_UNKNOWN;
            agreed = status;
        }
    }
    return agreed;
}

Status condition_matches(Shell *shell, const Value *text, const Value *pattern)
{
    return compare(shell, text, pattern, match_one);
}

static Status is_empty(Shell *shell, const Value *value)
{
    Status agreed = STATUS_LIKELY;
    VALUE_EACH (item, value) {
        Str text = without_names(shell->arena, item->text);
        size_t holes = 0;
        while (str_at(text, holes) == HOLE_OPEN)
            holes++;
        Status status = holes && holes == text.len ? STATUS_UNKNOWN : status_of(text.len == 0);
        agreed = agreed == STATUS_LIKELY ? status : status_either(agreed, status);
    }
    return agreed;
}

/* -v table[key] */
static Status has_key(Shell *shell, const Value *operand)
{
    Str key;
    Str name;
    if (!value_is_known(operand, &key) || !str_next(&key, '[', &name) ||
        !str_strip_suffix(&key, S("]")))
        return STATUS_UNKNOWN;
    const Value *table = shell_variable(shell, name)->value;
    return table && table->kind == VALUE_RECORD && map_get(&table->record->fields, key)
               ? STATUS_TRUE
               : STATUS_UNKNOWN;
}

static Status unary(Shell *shell, Str symbol, const Value *operand)
{
    if (str_is(symbol, "-v"))
        return has_key(shell, operand);
    if (str_in(symbol, "-z -n"))
        return str_is(symbol, "-z") ? is_empty(shell, operand)
                                    : status_not(is_empty(shell, operand));
    if (operand->kind != VALUE_TEXT || !str_in(symbol, "-d -f") ||
        !(operand->trace || shell->machine->host))
        return STATUS_UNKNOWN;
    /* A store is no folder, and what holds one is no file. */
    LocationList found = world_locate(
        shell->machine, relevance_foremost(shell->machine, files_path(shell, operand))->text);
    bool is_other_kind = found.len && (found.items[0].rest.len == 0) == str_is(symbol, "-d");
    return is_other_kind ? STATUS_FALSE : STATUS_UNKNOWN;
}

static Status compare_numbers(Str symbol, const Value *left, const Value *right)
{
    Str text;
    size_t a;
    size_t b;
    if (!str_in(symbol, "-eq -ne -lt -le -gt -ge") || !value_is_known(left, &text) ||
        !str_to_size(text, &a) || !value_is_known(right, &text) || !str_to_size(text, &b))
        return STATUS_UNKNOWN;
    return status_of(str_in(symbol, a < b ? "-lt -le -ne" : a > b ? "-gt -ge -ne" : "-eq -le -ge"));
}

static Status binary(Condition *c, const Value *left, Str symbol, const Value *right)
{
    Shell *shell = c->shell;
    if (str_is(symbol, "=~")) {
        Variable *groups = shell_variable(shell, S("BASH_REMATCH"));
        shell_set(shell, groups, value_unknown());
        Status status = compare(shell, left, right, search_one);
        if (left->kind == VALUE_CHOICE || right->kind == VALUE_CHOICE)
            shell_set(shell, groups, value_unknown());
        return status;
    }
    if (!str_in(symbol, "= == !="))
        return compare_numbers(symbol, left, right);
    Status same = condition_matches(shell, left, c->extended ? right : pattern_quote(shell, right));
    return str_is(symbol, "!=") ? status_not(same) : same;
}

static bool next_is(const Condition *c, size_t ahead, const char *symbols)
{
    return c->at + ahead < c->terms.len && str_in(c->terms.items[c->at + ahead].symbol, symbols);
}

static Status disjunction(Condition *c);

/* primary: word operator word | '!' primary | '(' disjunction ')' | -x word | word */
static Status primary(Condition *c)
{
    size_t left = c->terms.len - c->at;
    if (left == 0 || !shell_descend(c->shell))
        return STATUS_UNKNOWN;
    const Term *term = &c->terms.items[c->at++];
    Status status;
    if (left > 2 && next_is(c, 0, "= == != =~ < > -eq -ne -lt -le -gt -ge -nt -ot -ef")) {
        c->at += 2;
        status = binary(c, term->value, term[1].symbol, term[2].value);
    } else if (left > 1 && str_is(term->symbol, "!")) {
        status = status_not(primary(c));
    } else if (left > 1 && str_is(term->symbol, "(")) {
        status = disjunction(c);
        c->at += next_is(c, 0, ")");
    } else if (left > 1 && term->symbol.len == 2 && term->symbol.ptr[0] == '-') {
        c->at++;
        status = unary(c->shell, term->symbol, term[1].value);
    } else {
        status = status_not(is_empty(c->shell, term->value));
    }
    c->shell->depth--;
    return status;
}

/* Operands joined by an operator for which `decisive` on either side is the answer. */
static Status joined(Condition *c, const char *symbols, Status decisive,
                     Status (*operand)(Condition *))
{
    Status status = operand(c);
    while (next_is(c, 0, symbols)) {
        c->at++;
        Status next = operand(c);
        status = status == decisive || next == decisive ? decisive : status_either(status, next);
    }
    return status;
}

static Status conjunction(Condition *c)
{
    return joined(c, "&& -a", STATUS_FALSE, primary);
}

static Status disjunction(Condition *c)
{
    return joined(c, "|| -o", STATUS_TRUE, conjunction);
}

static Status decide(Condition *c)
{
    Status status = disjunction(c);
    return c->at == c->terms.len ? status : STATUS_UNKNOWN;
}

Status condition_extended(Shell *shell, const Word *words)
{
    Condition c = {shell, .extended = true};
    for (Str last = S(""); words; last = words->written, words = words->next) {
        bool is_pattern = str_in(last, "= == != =~");
        Term term = {words->written, (is_pattern ? expand_pattern : expand_text)(shell, words)};
        VEC_PUSH(shell->arena, &c.terms, term);
    }
    return decide(&c);
}

/* A name or a number, alone or compared with another. */
Status condition_arithmetic(Shell *shell, const Value *expression)
{
    static const char *const comparisons[][2] = {{"==", "-eq"}, {"!=", "-ne"}, {"<=", "-le"},
                                                 {">=", "-ge"}, {"<", "-lt"},  {">", "-gt"}};
    const Value *number = expand_arithmetic(shell, expression);
    Str text;
    if (!value_is_known(expression, &text))
        return STATUS_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        Str symbol = str_from(comparisons[i][0]);
        size_t at = str_find(text, symbol);
        if (at == NOT_FOUND)
            continue;
        const Value *left = value_text(shell->arena, str_slice(text, 0, at), NULL);
        const Value *right = value_text(shell->arena, str_skip(text, at + symbol.len), NULL);
        left = expand_arithmetic(shell, left);
        return compare_numbers(str_from(comparisons[i][1]), left, expand_arithmetic(shell, right));
    }
    return compare_numbers(S("-ne"), number, value_text(shell->arena, S("0"), NULL));
}

Status condition_test(Shell *shell, Fields arguments)
{
    Condition c = {.shell = shell};
    for (size_t i = 0; i < arguments.len; i++) {
        if (arguments.items[i].optional || arguments.items[i].several)
            return STATUS_UNKNOWN;
        VEC_PUSH(shell->arena, &c.terms,
                 (Term){field_text(arguments, i), arguments.items[i].value});
    }
    return decide(&c);
}
