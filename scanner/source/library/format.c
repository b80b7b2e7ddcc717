/* Format strings: "%s/x" and "{}/x". */
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/library/knowledge.h"

typedef struct {
    Interp *in;
    Scope *scope; /* where {name} is looked up; may be NULL */
    ArgumentList arguments;
    size_t next;
} Formatter;

static const Value *argument_for(Formatter *f, Str key)
{
    size_t index = f->next;
    if (key.len == 0)
        f->next++;
    if (key.len == 0 || str_to_size(key, &index))
        return index < f->arguments.len ? f->arguments.items[index].value : value_unknown();
    for (size_t i = 0; i < f->arguments.len; i++)
        if (str_eq(f->arguments.items[i].label, key))
            return f->arguments.items[i].value;
    return f->scope ? read_through(f->in, scope_lookup(f->in, f->scope, key)) : value_unknown();
}

/* Each reads the directive that starts `rest`, and gives its length. */
typedef size_t Directive(Formatter *f, Str rest, const Value **value);

static size_t percent_directive(Formatter *f, Str rest, const Value **value)
{
    size_t at = 1;
    Str key = S("");
    size_t bracket = str_find_byte(S("([{"), str_at(rest, at));
    if (bracket != NOT_FOUND) {
        while (is_word(str_at(rest, at + 1)))
            at++;
        key = str_slice(rest, 2, at + 1);
        at += 2;
    }
    size_t number = 0;
    if (str_at(rest, 1) == '[' && str_to_size(key, &number) && number) { /* Go counts from one */
        f->next = number - 1;
        key = S("");
    }
    while (str_at(rest, 1) != '{' &&
           str_find_byte(S("+-# .0123456789"), str_at(rest, at)) != NOT_FOUND)
        at++;
    *value = argument_for(f, key);
    return at + (str_at(rest, 1) != '{');
}

static size_t brace_directive(Formatter *f, Str rest, const Value **value)
{
    size_t end = 1;
    while (is_word(str_at(rest, end)))
        end++;
    *value = argument_for(f, str_slice(rest, 1, end));
    while (end < rest.len && rest.ptr[end] != '}' && rest.ptr[end] != '{')
        end++;
    return end + 1;
}

static const Value *fill(Formatter *f, const Value *format, char mark, Directive *directive)
{
    Interp *in = f->in;
    const Value *text = value_empty();
    Str rest = mark == '{' ? str_replace(in->arena, format->text, S("}}"), S("}")) : format->text;
    while (rest.len && !in->machine->out_of_steps) {
        size_t at = str_find_byte(rest, mark);
        bool doubled = at != NOT_FOUND && str_at(rest, at + 1) == mark;
        Str literal = str_slice(rest, 0, doubled ? at + 1 : at);
        text = concat(in, text, value_text(in->arena, literal, NULL));
        rest = str_skip(rest, literal.len + doubled);
        if (rest.len && !doubled) {
            const Value *value = NULL;
            rest = str_skip(rest, directive(f, rest, &value));
            text = concat(in, text, value);
        }
    }
    return value_traced(in->arena, text, format->trace);
}

static const Value *fill_each(Formatter *f, const Value *formats, char mark, Directive *directive)
{
    const Value *text = NULL;
    VALUE_EACH (format, as_text(f->in, formats)) {
        f->next = 0;
        text = value_either(f->in->machine, text, fill(f, format, mark, directive));
    }
    return text;
}

const Value *format_percent(Interp *in, const Value *format, ArgumentList arguments)
{
    return fill_each(&(Formatter){.in = in, .arguments = arguments}, format, '%',
                     percent_directive);
}

const Value *format_braces(Interp *in, Scope *scope, const Value *format, ArgumentList arguments)
{
    return fill_each(&(Formatter){.in = in, .scope = scope, .arguments = arguments}, format, '{',
                     brace_directive);
}
