#include "scanner/source/eval/token.h"

#include "scanner/base/limits.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/scope.h"

/* ---- Taking the token out */

static bool is_blank(const Value *value)
{
    return object_of(value, OBJECT_NIL) || value_is_known(value, NULL);
}

void token_note_assignment(Interp *in, const Value *object, Str field, const Value *value)
{
    if (object->trace && is_blank(value) && world_holds_every_token(in->machine, object, field))
        world_strip(in->machine, object, in->place);
}

const Value *token_take_out(Interp *in, const Invocation *call)
{
    Str field;
    bool strips = is_bytes(call->self) && value_is_known(argument_at(call, 0), &field) &&
                  world_holds_every_token(in->machine, call->self, field);
    return strips ? world_strip(in->machine, call->self, in->place) : NULL;
}

/* Whether the entry blanks the token, or is a record that does. */
static bool blanks_token(Interp *in, const Value *bytes, Str field, const Value *value)
{
    const Map *fields = is_plain_record(value) ? &value->record->fields : NULL;
    for (size_t i = 0; fields && i < fields->entries.len; i++) {
        MapEntry inner = fields->entries.items[i];
        if (is_blank(inner.value) && world_holds_every_token(in->machine, bytes, inner.key))
            return world_field(in->machine, bytes, field);
    }
    return is_blank(value) && world_holds_every_token(in->machine, bytes, field);
}

void token_note_overrides(Interp *in, ArgumentList entries)
{
    for (size_t i = 0; i < entries.len; i++) {
        Argument *spread = &entries.items[i];
        if (!spread->node || spread->node->kind != NODE_SPREAD || !is_bytes(spread->value))
            continue;
        for (size_t j = i + 1; j < entries.len && machine_spend(in->machine, 1); j++)
            if (blanks_token(in, spread->value, entries.items[j].label, entries.items[j].value))
                spread->value = value_unknown();
    }
}

/* ---- Branches and returns */

static bool holds_bytes_nearby(Interp *in, const Value *value)
{
    bool is_traced = value->trace;
    for (size_t i = 0; i < value_part_count(value) && i < LIMIT_ROW; i++)
        is_traced |= value_part(value, i)->trace != NULL;
    return is_traced && world_bytes_in(in->machine, value);
}

/* Whether the test looks at a store's bytes, and at nothing else that could make it fail. */
static bool tests_bytes(Interp *in, Scope *scope, const Node *test, int depth)
{
    if (!test || depth > LIMIT_NESTING || test->kind == NODE_FUNCTION)
        return false;
    if (test->kind == NODE_BINARY && str_in(test->text, "&& ||"))
        return tests_bytes(in, scope, test->a, depth + 1) &&
               tests_bytes(in, scope, test->b, depth + 1);
    if (test->kind == NODE_NAME) {
        const Binding *binding = scope_find(scope, test->text);
        return binding && binding->value &&
               (binding->tests_token || holds_bytes_nearby(in, binding->value));
    }
    const Node *lists[] = {test->a, test->b};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        NODE_EACH (part, lists[i])
            if (tests_bytes(in, scope, part, depth + 1))
                return true;
    return false;
}

/* After `if "tokens" in login: del ...`, the other path had no token to begin with. */
void token_note_test(Interp *in, Scope *scope, const Node *test, Branch *branch)
{
    if (!world_has_read_store(in->machine))
        return;
    branch->tests_token = tests_bytes(in, scope, test, 0);
    branch->needs_every_arm = !branch->tests_token;
    in->activation->token_tests += branch->tests_token;
}

/* has_tokens = "tokens" in login, and Go's  tokens, ok := login["tokens"].(object) */
void token_note_bind(Interp *in, Scope *scope, const Node *bind)
{
    if (!world_has_read_store(in->machine) || !bind->b)
        return;
    const Node *outcome = bind->a->kind == NODE_LIST && bind->a->a ? bind->a->a->next
                          : bind->b->kind == NODE_BINARY           ? bind->a
                                                                   : NULL;
    Binding *binding =
        outcome && outcome->kind == NODE_NAME ? scope_find(scope, outcome->text) : NULL;
    if (binding)
        binding->tests_token = tests_bytes(in, scope, bind->b, 0);
}

void token_note_return(Interp *in)
{
    Activation *activation = in->activation;
    const Absence *absent = in->machine->absent;
    if (activation->token_tests) {
        activation->absent_after_tests =
            absence_in_either(in->arena, activation->absent_after_tests, absent);
        return;
    }
    activation->absent =
        activation->has_absent ? absence_in_both(in->arena, activation->absent, absent) : absent;
    activation->has_absent = true;
}

/* ---- Tags */

void token_note_tags(Interp *in, ArgumentList entries)
{
    if (entries.len < 2 || entries.len > LIMIT_ROW || !world_has_read_store(in->machine))
        return;
    for (size_t i = 0; i < entries.len; i++) {
        const Value *bytes = world_bytes_in(in->machine, entries.items[i].value);
        for (size_t j = 0; bytes && j < entries.len; j++)
            if (value_is_known(entries.items[j].value, NULL))
                VEC_PUSH(in->arena, &in->tags, (Tag){entries.items[j].value, bytes});
    }
}

void token_assume_equal(Interp *in, const Value *subject, const Value *constant, bool equal)
{
    Str wanted;
    if (in->tags.len == 0 || subject->kind != VALUE_CHOICE || !value_is_known(constant, &wanted) ||
        !machine_spend(in->machine, in->tags.len))
        return;
    ValueList kept = {0}, ruled_out = {0};
    VALUE_EACH (item, subject) {
        if (!value_is_known(item, NULL))
            return;
        ValueList *side = str_eq(item->text, wanted) == equal ? &kept : &ruled_out;
        for (size_t i = 0; i < in->tags.len; i++)
            if (str_eq(in->tags.items[i].constant->text, item->text))
                VEC_PUSH(in->arena, side, in->tags.items[i].bytes);
    }
    if (kept.len)
        world_rule_out(in->machine, value_list(in->arena, ruled_out), value_list(in->arena, kept));
}

/* Whether evaluating it once more does nothing. */
static bool only_reads(const Node *node)
{
    for (; node->kind == NODE_MEMBER || node->kind == NODE_INDEX; node = node->a)
        if (node->b && node->b->kind != NODE_STRING && node->b->kind != NODE_NUMBER)
            return false;
    return node->kind == NODE_NAME || node->kind == NODE_STRING;
}

void token_assume(Interp *in, Scope *scope, const Node *test, bool holds)
{
    if (in->tags.len == 0 || !test || test->kind != NODE_BINARY || !test->b ||
        !str_in(test->text, "== !=") || !only_reads(test->a) || !only_reads(test->b))
        return;
    const Value *left = evaluate(in, scope, test->a);
    const Value *right = evaluate(in, scope, test->b);
    bool equal = holds == str_is(test->text, "==");
    token_assume_equal(in, left, right, equal);
    token_assume_equal(in, right, left, equal);
}
