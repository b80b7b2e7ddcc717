/* The languages' own methods on texts. */
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/library/methods.h"

/* Whether the pattern is about the end of a store's own file name. */
static bool renames_store(Interp *in, const Value *path, const Value *pattern)
{
    const Value *name = value_text(in->arena, path_base(path->text), path->trace);
    return path->trace && str_ends(pattern->text, S("$")) &&
           locate_is_file_name(in->machine->catalog, name->text) &&
           test_text(in, TEST_REGEX, name, pattern) == TRUTH_YES;
}

/* Replacing leaves a store's bytes its bytes. In a path, the first match is replaced. */
const Value *text_replace(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *self = call->self;
    if (self->kind != VALUE_TEXT)
        return NULL;
    Str old = S("");
    const Object *regex = object_of(argument_at(call, 0), OBJECT_REGEX);
    if (regex && str_starts(regex->value->text, S("^~")))
        old = S("~");
    else
        value_is_known(argument_at(call, 0), &old);
    if (regex && renames_store(in, self, regex->value))
        return value_unknown();
    const Value *replacement = argument_at(call, 1);
    size_t at = old.len ? str_find(self->text, old) : NOT_FOUND;
    if (at == NOT_FOUND || !replacement || world_holds_bytes(self->text))
        return self;
    const Value *head = value_text(in->arena, str_slice(self->text, 0, at), self->trace);
    const Value *tail = value_text(in->arena, str_skip(self->text, at + old.len), NULL);
    return concat(in, concat(in, head, replacement), tail);
}

/* With the trait "paths", an unknown that is pushed a store's name is taken for a path. */
const Value *text_append(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (call->arguments.len != 1)
        return NULL;
    const Value *more = call->arguments.items[0].value;
    if (!has_trait(op, CALL_PATHS))
        return concat(in, call->self, more);
    if (call->self->kind != VALUE_TEXT && !(object_of(call->self, OBJECT_SYMBOL) && more->trace))
        return NULL;
    if (more->kind == VALUE_LIST)
        more = joined(in, more, value_text(in->arena, S("/"), NULL));
    return value_join_path(in->machine, as_text(in, call->self), as_text(in, more));
}

static bool is_short_count(const Node *node, Str sign)
{
    Str digits = node && node->kind == NODE_NUMBER ? node->text : S("");
    size_t count = 0;
    return str_strip_prefix(&digits, sign) && str_to_size(digits, &count) &&
           count <= LIMIT_TOKEN_HINT;
}

/* A few bytes from either end of a token are only a hint. A path is sliced to lose its tilde. */
const Value *text_slice(Interp *in, const Value *whole, const Node *start, const Node *end)
{
    bool counts_back = start && start->kind == NODE_BINARY && str_is(start->text, "-") &&
                       is_short_count(start->b, S(""));
    if (counts_back || is_short_count(start, S("-")) || is_short_count(end, S("")))
        return value_unknown();
    const Value *bytes = whole->trace ? world_bytes_in(in->machine, whole) : NULL;
    if (bytes)
        return bytes;
    bool has_tilde = whole->kind == VALUE_TEXT && str_starts(whole->text, S("~/")) && !end;
    return has_tilde || world_is_some_content(whole) ? whole : value_unknown();
}

const Value *text_starts(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return truth_value(test_text(in, TEST_STARTS, call->self, argument_at(call, 0)));
}

const Value *text_ends(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return truth_value(test_text(in, TEST_ENDS, call->self, argument_at(call, 0)));
}

static const Value *anchored(Interp *in, const Operands *op, const Value *pattern)
{
    if (!has_trait(op, CALL_START))
        return pattern;
    Str end = has_trait(op, CALL_WHOLE) ? S(")$") : S(")");
    return concat(in, concat(in, value_text(in->arena, S("^(?:"), NULL), pattern),
                  value_text(in->arena, end, NULL));
}

/* The pattern is the rule's "with", or else whichever of the receiver and the argument is one. */
const Value *text_matches(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *text = call->self, *other = argument_at(call, 0);
    const Object *regex = object_of(text, OBJECT_REGEX);
    text = regex ? other : text;
    regex = regex ? regex : object_of(other, OBJECT_REGEX);
    const Value *pattern = regex ? regex->value : op->with;
    return pattern ? truth_value(test_text(in, TEST_REGEX, text, anchored(in, op, pattern))) : NULL;
}

const Value *text_matches_glob(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    return truth_value(test_text(in, TEST_GLOB, call->self, argument_at(call, 0)));
}

/* A store is no folder. Whether anything exists stays open. */
const Value *text_is_folder(Interp *in, const Operands *op)
{
    const Value *path = op->call->self;
    bool is_store = path->kind == VALUE_TEXT && path->trace &&
                    locate_is_file_name(in->machine->catalog, path_base(path->text));
    return truth_value(is_store ? TRUTH_NO : TRUTH_MAYBE);
}

const Value *text_join(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *list = call->self;
    const Value *separator = call->arguments.len ? argument_at(call, 0) : value_empty();
    separator = op->with ? op->with : separator;
    if (!separator)
        return NULL;
    return value_alternative(list, 0)->kind == VALUE_LIST ? joined(in, list, separator)
                                                          : world_bytes_in(in->machine, list);
}

const Value *text_split(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    Str separator = S(" ");
    const Value *self = call->self;
    if (self->kind != VALUE_TEXT || !self->trace)
        return NULL;
    if ((call->arguments.len && !value_is_known(argument_at(call, 0), &separator)) ||
        separator.len != 1)
        return NULL;
    ValueList parts = {0};
    Str rest = self->text;
    for (Str part; str_next(&rest, separator.ptr[0], &part) && machine_spend(in->machine, 1);)
        VEC_PUSH(in->arena, &parts, value_text(in->arena, part, self->trace));
    return value_list(in->arena, parts);
}

const Value *text_format(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    if (call->self->kind != VALUE_TEXT)
        return NULL;
    if (op->rule->does == DOES_PERCENT_FORMAT)
        return format_percent(in, call->self, call->arguments);
    Scope *captures = has_trait(op, CALL_CAPTURES) ? call->scope : NULL;
    return format_braces(in, captures, call->self, call->arguments);
}

/* What a program prints matters only to a command that started it. */
const Value *text_print(Interp *in, const Operands *op)
{
    if (!in->run->place.source)
        return NULL;
    const Value *line = concat(in, op->call->self, value_text(in->arena, S("\n"), NULL));
    const Value *before = in->printed ? in->printed : value_text(in->arena, S(""), NULL);
    const Value *after = concat(in, before, line);
    /* In an arm of a branch, it may as well not be printed, which matters beside a store. */
    bool is_optional = in->arm && relevance_of(in->machine, after) == RELEVANCE_STORE;
    in->printed = value_either(in->machine, after, is_optional ? before : NULL);
    return nil_value();
}
