/* ${...}: looking a parameter up, and the operators that change what is found. */
#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/shell/array.h"
#include "scanner/shell/escape.h"
#include "scanner/shell/expand.h"
#include "scanner/shell/files.h"

typedef struct {
    Shell *shell;
    Str operation, operand, replacement;
} Edit;

static const Value *number(Shell *shell, size_t n)
{
    return value_text(shell->arena, str_format(shell->arena, "%zu", n), NULL);
}

static const Value *count_of(Shell *shell, const Value *array)
{
    ValueList elements = array_elements(shell, array);
    bool is_known = array->kind == VALUE_LIST && array_certain(shell, elements) == elements.len;
    return is_known ? number(shell, elements.len) : expand_number(shell);
}

/* The script's folder is not known, but a path below it can still name a file of the project. */
static const Value *script_path(Shell *shell)
{
    if (!shell->source || !shell->source->name.len)
        return value_unknown();
    Str folder = hole_text(shell->arena, HOLE_UNKNOWN, S("script"));
    return value_text(shell->arena, path_join(shell->arena, folder, path_base(shell->source->name)),
                      NULL);
}

static const Value *look_up(Shell *shell, Str name)
{
    size_t position;
    if (str_in(name, "0 BASH_SOURCE") && !shell_variable(shell, name)->value)
        return script_path(shell);
    if (str_to_size(name, &position) && position)
        return array_at(shell, shell->arguments->value, position - 1);
    if (str_in(name, "@ *"))
        return shell->arguments->value;
    if (str_is(name, "#"))
        return count_of(shell, shell->arguments->value);
    if (str_in(name, "? $ ! PIPESTATUS RANDOM SECONDS LINENO PPID BASHPID UID EUID"))
        return expand_number(shell);
    if (str_is(name, "PWD"))
        return files_cwd(shell);
    return shell_name_length(name) || str_is(name, "0") ? shell_get(shell, name) : value_unknown();
}

static const Value *keys_of(Shell *shell, const Value *array)
{
    ValueList keys = {0};
    ValueList elements = array_elements(shell, array);
    if (array->kind != VALUE_RECORD && array_certain(shell, elements) < elements.len)
        return array_unknown(shell);
    for (size_t i = 0; i < elements.len && machine_spend(shell->machine, 1); i++) {
        Str key = array->kind == VALUE_RECORD ? array->record->fields.entries.items[i].key
                                              : number(shell, i)->text;
        VEC_PUSH(shell->arena, &keys, machine_literal(shell->machine, key, shell->place));
    }
    return value_list(shell->arena, keys);
}

static const Value *element_at(Shell *shell, const Value *array, const Value *index)
{
    Str key;
    size_t position;
    if (array->kind == VALUE_RECORD && value_is_known(index, &key)) {
        const Value *element = map_get(&array->record->fields, key);
        return element ? element : value_unknown();
    }
    if (value_is_known(index, &key) && str_is(key, "-1") && array->kind == VALUE_LIST)
        return array_at(shell, array, array->list->len - 1);
    if (array->kind == VALUE_LIST && value_is_known(expand_arithmetic(shell, index), &key) &&
        str_to_size(key, &position))
        return array_at(shell, array, position - (shell->zsh && position));
    /* The key may be one that nothing was put under. */
    const Value *any = array_any(shell, array);
    return array->kind == VALUE_RECORD ? value_either(shell->machine, any, value_unknown()) : any;
}

static const Value *through_name(Shell *shell, const Value *names)
{
    const Value *found = NULL;
    VALUE_EACH (name, names) {
        const Value *value = hole_in(name->text) ? value_unknown() : look_up(shell, name->text);
        found = value_either(shell->machine, found, array_any(shell, value));
    }
    return found;
}

/* The parameter before its operator: an array only if all of it is asked for. */
static const Value *subject_of(Shell *shell, const Parameter *parameter)
{
    const Value *value = parameter->inner ? expand_value(shell, &(Word){.parts = parameter->inner})
                                          : look_up(shell, parameter->name);
    Str index = parameter->index ? parameter->index->written : S("");
    bool is_array = value->kind == VALUE_LIST || value->kind == VALUE_RECORD;
    if (str_in(index, "@ *") || str_in(parameter->name, "@ *") ||
        (shell->zsh && is_array && !index.len)) {
        if (value_is_unknown(value))
            return array_unknown(shell);
        if (parameter->prefix == '!' || str_contains(parameter->flags, S("k")))
            return keys_of(shell, value);
        return value_list(shell->arena, array_elements(shell, value));
    }
    if (parameter->index)
        value = element_at(shell, value, expand_text(shell, parameter->index));
    else if (is_array)
        value = array_at(shell, value, 0);
    if (value->kind == VALUE_NATIVE)
        return value_unknown();
    return parameter->prefix == '!' ? through_name(shell, value) : value;
}

/* Whether cutting the text at `at` leaves every hole whole. */
static bool may_cut(Str text, size_t at)
{
    for (Hole hole = {0}; hole_find(text, hole.end, &hole) && hole.start < at;)
        if (at < hole.end)
            return false;
    return true;
}

static bool matches(const Edit *edit, Str text, size_t start, size_t end)
{
    return machine_spend(edit->shell->machine, 1) && may_cut(text, start) && may_cut(text, end) &&
           glob_match(edit->operand, str_slice(text, start, end), GLOB_EXTENDED);
}

/* # ## % %% */
static Str trim(const Edit *edit, Str text)
{
    bool from_start = edit->operation.ptr[0] == '#';
    bool longest = edit->operation.len == 2;
    for (size_t i = 0; i <= text.len; i++) {
        size_t len = longest ? text.len - i : i;
        if (from_start ? matches(edit, text, 0, len)
                       : matches(edit, text, text.len - len, text.len))
            return from_start ? str_skip(text, len) : str_slice(text, 0, text.len - len);
    }
    /* What a wildcard would have taken may lie in the hole. */
    Hole hole;
    bool takes_part = glob_has_wildcard(edit->operand, 0) && hole_is_whole(text, &hole);
    return takes_part ? value_unknown()->text : text;
}

/* The length of the longest match that starts at `at`, or 0. */
static size_t match_length(const Edit *edit, Str text, size_t at)
{
    bool to_end = str_is(edit->operation, "/%");
    size_t longest = text.len - at;
    if (str_find_byte(edit->operand, '*') == NOT_FOUND && longest > edit->operand.len)
        longest = to_end ? 0 : edit->operand.len;
    for (size_t len = longest; len > 0; len = to_end ? 0 : len - 1)
        if (matches(edit, text, at, at + len))
            return len;
    return 0;
}

/* / // /# /% */
static Str replace(const Edit *edit, Str text)
{
    if (!edit->operand.len && str_in(edit->operation, "/# /%"))
        return str_is(edit->operation, "/#")
                   ? str_concat(edit->shell->arena, edit->replacement, text)
                   : str_concat(edit->shell->arena, text, edit->replacement);
    Buf out = {.arena = edit->shell->arena};
    size_t at = 0;
    while (at < text.len && shell_spend_bytes(edit->shell, edit->replacement.len)) {
        size_t len = match_length(edit, text, at);
        buf_add(&out, len ? edit->replacement : str_slice(text, at, at + 1));
        at += len ? len : 1;
        if (len ? !str_is(edit->operation, "//") : str_is(edit->operation, "/#"))
            break;
    }
    buf_add(&out, str_skip(text, at));
    return buf_str(&out);
}

/* zsh's :h :t :r :e; the others leave a path what it is. */
static Str modify(const Edit *edit, Str text)
{
    Str rest = edit->operand;
    for (Str modifier; str_next(&rest, ':', &modifier);) {
        size_t extension = path_extension(text).len;
        if (str_is(modifier, "h"))
            text = files_dirname(edit->shell->arena, text);
        else if (str_is(modifier, "t"))
            text = path_base(text);
        else if (str_is(modifier, "e"))
            text = path_extension(text);
        else if (str_is(modifier, "r") && extension)
            text = str_slice(text, 0, text.len - extension - 1);
    }
    return text;
}

/* offset or offset:length */
static bool read_span(Str span, size_t *offset, size_t *length)
{
    Str first;
    *length = UINT32_MAX;
    return str_next(&span, ':', &first) && str_to_size(str_trim(first), offset) &&
           (!span.len || str_to_size(str_trim(span), length));
}

static Str substring(Str text, Str span)
{
    size_t offset;
    size_t length;
    size_t minus = str_find(span, S(":-"));
    if (minus == NOT_FOUND)
        return !hole_in(text) && read_span(span, &offset, &length)
                   ? str_slice(str_skip(text, offset), 0, length)
                   : value_unknown()->text;

    /* A negative length counts from the end, which may be known where the start is not. */
    bool is_known = str_to_size(str_slice(span, 0, minus), &offset) &&
                    str_to_size(str_skip(span, minus + 2), &length) && length <= text.len &&
                    !(offset && hole_in(text)) &&
                    str_find_byte(str_skip(text, text.len - length), HOLE_CLOSE) == NOT_FOUND;
    return is_known ? str_slice(text, offset, text.len - length) : value_unknown()->text;
}

static Str upper(Arena *arena, Str text, size_t count)
{
    Buf out = {.arena = arena};
    for (size_t i = 0; i < text.len; i++)
        buf_add_byte(&out, (char)(i < count && is_lower(text.ptr[i]) ? text.ptr[i] - 'a' + 'A'
                                                                     : text.ptr[i]));
    return buf_str(&out);
}

static Str edited(const Edit *edit, Str text)
{
    switch (edit->operation.ptr[0]) {
    case '#':
    case '%':
        return text.len > LIMIT_SHELL_EDITED ? text : trim(edit, text);
    case '/':
        return text.len > LIMIT_SHELL_EDITED ? text : replace(edit, text);
    case ':':
        if (edit->shell->zsh && is_alnum(str_at(edit->operand, 0)) &&
            !is_digit(edit->operand.ptr[0]))
            return modify(edit, text);
        return substring(text, edit->operand);
    case ',':
        return hole_in(text) ? text : str_lower(edit->shell->arena, text);
    case '^':
        return hole_in(text)
                   ? value_unknown()->text
                   : upper(edit->shell->arena, text, edit->operation.len == 2 ? text.len : 1);
    case '@':
        return str_is(edit->operand, "Q") ? escape_word(edit->shell->arena, text) : text;
    default:
        return text;
    }
}

static const Value *edit_each(Edit edit, const Value *value, const Value *operands,
                              const Value *replacement)
{
    Arena *arena = edit.shell->arena;
    const Value *result = NULL;
    edit.replacement = value_alternative(replacement, 0)->text;
    VALUE_EACH (item, value) {
        if (item->kind != VALUE_TEXT || item == array_more()) {
            result = value_either(edit.shell->machine, result, item);
            continue;
        }
        const Step *trace = trace_join(arena, item->trace, replacement->trace);
        VALUE_EACH (operand, operands) {
            edit.operand = operand->text;
            Str text = edited(&edit, item->text);
            result = value_either(edit.shell->machine, result,
                                  str_eq(text, item->text) ? item : value_text(arena, text, trace));
        }
    }
    return result;
}

static const Value *apply_edit(Shell *shell, const Parameter *parameter, const Value *value)
{
    Edit edit = {shell, .operation = parameter->operation};
    const Value *operand = expand_pattern(shell, parameter->operand);
    const Value *replacement = expand_text(shell, parameter->replacement);
    if (value->kind != VALUE_LIST)
        return edit_each(edit, value, operand, replacement);
    if (str_is(edit.operation, ":") && !is_lower(str_at(value_alternative(operand, 0)->text, 0))) {
        Str span;
        size_t offset;
        size_t length;
        if (!value_is_known(operand, &span) || !read_span(span, &offset, &length))
            return array_any(shell, value);
        value = array_from(shell, value, offset - (offset && str_in(parameter->name, "@ *")));
        value->list->len = length < value->list->len ? length : value->list->len;
        return value;
    }
    ValueList elements = {0};
    for (size_t i = 0; i < value->list->len && machine_spend(shell->machine, 1); i++)
        VEC_PUSH(shell->arena, &elements,
                 edit_each(edit, value->list->items[i], operand, replacement));
    return value_list(shell->arena, elements);
}

/* :- := :+ :? and the same without the colon. A variable that was unset holds the empty text. */
static const Value *apply_default(Shell *shell, const Parameter *parameter, const Value *value)
{
    char sign = parameter->operation.ptr[parameter->operation.len - 1];
    if (sign == '?')
        return value;
    if (value->kind == VALUE_LIST && sign == '+')
        return value->list->len ? expand_value(shell, parameter->operand)
                                : value_list(shell->arena, (ValueList){0});
    if (value->kind == VALUE_LIST) {
        const Value *fallback =
            array_certain(shell, *value->list) ? NULL : expand_value(shell, parameter->operand);
        return !fallback          ? value
               : value->list->len ? array_either(shell, value, fallback)
                                  : fallback;
    }
    const Value *set = NULL;
    bool may_be_empty = false;
    VALUE_EACH (item, value) {
        Hole hole;
        set = value_either(shell->machine, set, item->text.len ? item : NULL);
        may_be_empty |= !item->text.len || (hole_is_whole(item->text, &hole) &&
                                            hole.kind != HOLE_HOME && hole.kind != HOLE_BYTES);
    }
    if (sign == '+')
        return value_either(shell->machine, set ? expand_text(shell, parameter->operand) : NULL,
                            may_be_empty ? value_empty() : NULL);
    if (!may_be_empty)
        return value;
    value = value_either(shell->machine, set, expand_text(shell, parameter->operand));
    if (sign == '=' && shell_name_length(parameter->name))
        shell_assign(shell, parameter->name, value);
    return value;
}

const Value *expand_parameter(Shell *shell, const Parameter *parameter, bool quoted)
{
    const Value *value = subject_of(shell, parameter);
    Str operation = parameter->operation;
    if (parameter->prefix == '#')
        return count_of(shell, value);
    if (operation.len && strchr("-=+?", operation.ptr[operation.len - 1]))
        value = apply_default(shell, parameter, value);
    else if (operation.len)
        value = apply_edit(shell, parameter, value);
    Str which = parameter->index ? parameter->index->written : parameter->name;
    return value->kind == VALUE_LIST && quoted && str_is(which, "*")
               ? array_join(shell, *value->list)
               : value;
}
