/* Assignment, destructuring and matching: a value meeting an expression in a pattern's place. */
#include "scanner/source/eval/pattern.h"

#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/exit.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/eval/token.h"
#include "scanner/source/library/knowledge.h"

static void bind_name(Interp *in, Scope *scope, Str name, const Value *value, bool declares)
{
    if (str_is(name, "_"))
        return;
    const Object *alias = object_of(value, OBJECT_SYMBOL);
    if (value == value_unknown()) {
        value = unknown_called(in, name);
    } else if (alias && !alias->symbol->is_free) {
        Symbol renamed = *alias->symbol;
        renamed.name = renamed.name.len ? renamed.name : name;
        renamed.called = renamed.called.len
                             ? locate_better_name(in->machine->catalog, renamed.called, name)
                             : name;
        value = renamed.called.ptr == alias->symbol->called.ptr ? value : symbol_new(in, renamed);
    }
    scope_assign(in, scope, name, machine_bind(in->machine, name, value, in->place), declares);
}

/* Go's `value, err := f()` takes the value whole, unless f returned several. */
static const Value *part_of(Interp *in, Scope *scope, const Value *whole, size_t index)
{
    const Value *part = NULL;
    VALUE_EACH (item, whole) {
        const Value *one = value_unknown();
        bool is_tuple = item->kind == VALUE_RECORD && item->record->type == &tuple_type;
        if (is_tuple && index < item->record->fields.entries.len)
            one = item->record->fields.entries.items[index].value;
        else if (dialect_in(scope)->several_results && !is_tuple)
            one = index == 0 ? item : one;
        else if (item->kind == VALUE_LIST && index < item->list->len)
            one = item->list->items[index];
        part = value_either(in->machine, part, one);
    }
    return part;
}

static void bind_parts(Interp *in, Scope *scope, const Node *parts, const Value *value,
                       bool declares)
{
    size_t index = 0;
    NODE_EACH (part, parts) {
        const Value *item = part->kind == NODE_SPREAD ? value : part_of(in, scope, value, index++);
        bind_pattern(in, scope, part, item, declares);
    }
}

static void bind_fields(Interp *in, Scope *scope, const Node *fields, const Value *value,
                        bool declares)
{
    const Value *rest = value;
    NODE_EACH (field, fields) {
        if (field->kind != NODE_PAIR) {
            bind_pattern(in, scope, field, rest, declares);
            continue;
        }
        bind_pattern(in, scope, field->b, member_of(in, scope, value, field->text), declares);
        if (is_bytes(value) && world_holds_every_token(in->machine, value, field->text))
            rest = value_unknown();
    }
}

/* {CODEX_HOME: folder} makes that folder a harness's home, also for the code before it. */
const Value *bind_field(Interp *in, Str name, const Value *value, Place place)
{
    if (!catalog_has_variable(in->machine->catalog, name))
        return machine_bind(in->machine, name, value, place);
    bodies_note_home(in);
    machine_bind(in->machine, name, as_text(in, value), place);
    return value_through(in->arena, value, place, NULL);
}

static void bind_member(Interp *in, Scope *scope, const Node *target, const Value *value)
{
    Str exported = exported_name(scope, target);
    if (exported.len) {
        scope_assign(in, scope->module->scope, exported, value, true);
        return;
    }
    Str name = target->text;
    const Value *object = evaluate(in, scope, target->a);
    if (target->kind == NODE_INDEX && !value_is_known(evaluate(in, scope, target->b), &name))
        name = S("");
    token_note_assignment(in, object, name, value);
    guess_assignment(in, scope, target->a, object, name, value);
    store_member(in, object, name, bind_field(in, name, value, in->place));
}

void bind_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *value, bool declares)
{
    if (!pattern || !machine_spend(in->machine, 1))
        return;
    switch (pattern->kind) {
    case NODE_NAME:
        bind_name(in, scope, pattern->text, value, declares);
        break;
    case NODE_LIST:
        bind_parts(in, scope, pattern->a, value, declares);
        break;
    case NODE_RECORD:
        bind_fields(in, scope, pattern->a, value, declares);
        break;
    case NODE_CALL: /* Some(x) is x, as it is when built */
        if (pattern->b && !pattern->b->next && !str_is(pattern->a->text, "Err"))
            bind_pattern(in, scope, pattern->b, value, declares);
        else
            bind_parts(in, scope, pattern->b,
                       str_is(pattern->a->text, "Err") ? value_unknown() : value, declares);
        break;
    case NODE_BIND: /* with a default */
        value = pattern->b ? value_either(in->machine, without_nil(in, value),
                                          evaluate(in, scope, pattern->b))
                           : value;
        bind_pattern(in, scope, pattern->a, value, declares);
        break;
    case NODE_SPREAD:
        bind_pattern(in, scope, pattern->a, value, declares);
        break;
    case NODE_MEMBER:
    case NODE_INDEX:
        if (!declares)
            bind_member(in, scope, pattern, value);
        break;
    default:
        break;
    }
}

/* Go's  value, ok := table[key] */
static bool is_comma_ok(const Scope *scope, const Node *bind)
{
    return dialect_in(scope)->several_results && bind->a->kind == NODE_LIST && bind->b &&
           bind->b->kind == NODE_INDEX;
}

static const Value *look_up_with_ok(Interp *in, Scope *scope, const Node *index)
{
    const Value *table = evaluate(in, scope, index->a);
    const Value *key = evaluate(in, scope, index->b);
    const Value *ok = truth_value(test_membership(in, table, key));
    return tuple_of(in, *pair_of(in, index_of(in, scope, table, key), ok)->list);
}

const Value *evaluate_bind(Interp *in, Scope *scope, const Node *bind)
{
    const Value *value = NULL;
    if (bind->a->kind == NODE_LIST && bind->c && !bind->b) { /* var a, b T */
        NODE_EACH (name, bind->a->a)
            bind_pattern(in, scope, name, typed_unknown(in, scope, name->text, bind->c), true);
        return value_unknown();
    }
    if (bind->text.len) {
        Node operation = {.kind = NODE_BINARY,
                          .start = bind->start,
                          .end = bind->end,
                          .text = bind->text,
                          .a = bind->a,
                          .b = bind->b};
        value = evaluate(in, scope, &operation);
    } else if (is_comma_ok(scope, bind)) {
        value = look_up_with_ok(in, scope, bind->b);
    } else if (bind->b) {
        value = evaluate(in, scope, bind->b);
    }
    /* A flag may be set from anywhere, so its first value decides nothing. */
    if (value && bind->b->kind == NODE_NAME && truth_of(value) != TRUTH_MAYBE)
        value = value_unknown();
    const Object *symbol = object_of(value, OBJECT_SYMBOL);
    if (bind->c && (!value || value == value_unknown() || (symbol && !symbol->symbol->is_free)))
        value = typed_unknown(in, scope, bind->a->text, bind->c);
    if (in->activation->references && !(bind->flags & NODE_DECLARES))
        exit_note_assignment(in, scope, bind->a);
    bind_pattern(in, scope, bind->a, value ? value : nil_value(), bind->flags & NODE_DECLARES);
    token_note_bind(in, scope, bind);
    return value && truth_of(value) == TRUTH_MAYBE ? value : value_unknown();
}

static bool is_catch_all(const Scope *scope, const Node *pattern)
{
    return pattern->kind == NODE_NAME && dialect_in(scope)->patterns_bind &&
           !is_upper(str_at(pattern->text, 0)) && !str_in(pattern->text, "true false") &&
           (!dialect_in(scope)->patterns_need_let || str_is(pattern->text, "_"));
}

static bool is_wrapped(const Node *pattern)
{
    return pattern->kind == NODE_CALL && pattern->b && !pattern->b->next &&
           str_in(pattern->a->text, "Some Ok");
}

static bool takes_apart(const Scope *scope, const Node *pattern)
{
    return pattern->kind >= NODE_CALL && pattern->kind <= NODE_BIND &&
           dialect_in(scope)->patterns_bind;
}

static Truth match_one(Interp *in, Scope *scope, const Node *pattern, const Value *subject)
{
    if (is_wrapped(pattern)) {
        Truth inner = match_pattern(in, scope, pattern->b, subject);
        return is_catch_all(scope, pattern->b) ? TRUTH_MAYBE : inner;
    }
    if (is_catch_all(scope, pattern) || takes_apart(scope, pattern)) {
        bind_pattern(in, scope, pattern, subject, true);
        return pattern->kind == NODE_NAME ? TRUTH_YES : TRUTH_MAYBE;
    }
    return test_text(in, TEST_EQUALS, subject, evaluate(in, scope, pattern));
}

Truth match_pattern(Interp *in, Scope *scope, const Node *pattern, const Value *subject)
{
    Truth truth = TRUTH_NO;
    for (; pattern->kind == NODE_BINARY && str_is(pattern->text, "|") && pattern->b;
         pattern = pattern->a)
        truth = truth_or(truth, match_pattern(in, scope, pattern->b, subject));
    return truth_or(truth, match_one(in, scope, pattern, subject));
}
