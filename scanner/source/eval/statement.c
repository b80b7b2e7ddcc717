/* Blocks, branches, loops and jumps. Each has a value, as in the languages where it does. */
#include "scanner/source/eval/statement.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/declare.h"
#include "scanner/source/eval/exit.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/eval/follow.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/token.h"
#include "scanner/source/library/knowledge.h"

void execute_class_body(Interp *in, const Value *value, const Node *node)
{
    const Object *object = object_of(value, OBJECT_CLASS);
    Scope *scope = object ? object->class->scope : NULL;
    if (!scope || scope->module != in->entry)
        return;
    NODE_EACH (member, node->b) {
        bool is_field = member->kind == NODE_BIND && member->a->kind == NODE_NAME;
        if (is_field && member->b)
            binding_value(in, scope_binding(in, scope, member->a->text));
        else if (!is_field)
            execute(in, scope, member);
        in->flow = FLOW_ON;
    }
}

static const Value *execute_definition(Interp *in, Scope *scope, const Node *node)
{
    const Binding *class = node->kind == NODE_CLASS ? scope_find(scope, node->text) : NULL;
    if (class)
        execute_class_body(in, class->value, node);
    if (node->kind == NODE_IMPORT && node->text.len == 0 && node->a && node->b &&
        dialect_in(scope)->has_exports)
        scope_assign(in, scope, node->b->text, scope_lookup(in, scope, node->a->text), true);
    return value_unknown();
}

const Value *execute(Interp *in, Scope *scope, const Node *statement)
{
    if (!statement)
        return value_unknown();
    bool is_named =
        statement->text.len && (statement->kind == NODE_FUNCTION || statement->kind == NODE_CLASS);
    if (is_named || statement->kind == NODE_IMPORT)
        return execute_definition(in, scope, statement);
    Place outer = in->place;
    in->place = place_of(scope, statement);
    const Value *value = evaluate(in, scope, statement);
    in->place = outer;
    return value;
}

static Scope *inner_scope(Interp *in, Scope *scope, const Node *node)
{
    bool has_own = dialect_in(scope)->block_scopes && !(node->flags & NODE_DECLARES);
    return has_own ? scope_new(in, scope, SCOPE_OF_BLOCK) : scope;
}

static const Value *execute_block(Interp *in, Scope *scope, const Node *block)
{
    scope = inner_scope(in, scope, block);
    if (!(block->flags & NODE_DECLARES))
        declare_all(in, scope, block->a);
    const Value *last = nil_value();
    Deferred *deferred = in->activation->deferred;
    NODE_EACH (statement, block->a) {
        if (statement->flags & NODE_LABELLED)
            in->flow = FLOW_ON;
        if (in->flow != FLOW_ON || in->machine->out_of_steps)
            continue;
        last = execute(in, scope, statement);
        if (statement->flags & NODE_DEFERRED)
            exit_note_deferred(in, scope, statement);
    }
    if (in->activation->deferred != deferred)
        exit_block(in, scope, deferred);
    return last;
}

/* A header is a statement of its own, where a body would otherwise be quoted with it. */
static const Value *evaluate_header(Interp *in, Scope *scope, const Node *node, const Node *header)
{
    Place outer = in->place;
    if (header && outer.start == node->start && header->start >= node->start &&
        header->end < outer.end &&
        (!node->b || node->kind != NODE_IF || node->b->kind == NODE_BLOCK))
        in->place.end = header->end;
    const Value *value = evaluate(in, scope, header);
    in->place = outer;
    return value;
}

static const Value *run_arm(Interp *in, Scope *scope, const Node *body, Branch *branch,
                            const Value *so_far)
{
    arm_begin(in);
    const Value *value = body ? evaluate(in, scope, body) : nil_value();
    so_far = in->flow == FLOW_ON ? value_either(in->machine, so_far, value) : so_far;
    arm_end(in, branch);
    return so_far;
}

static const Value *join_arms(Interp *in, Branch *branch, const Value *value)
{
    branch_end(in, branch);
    return value ? value : nil_value();
}

/* A chain of else-ifs is one branch with many arms. */
static const Value *execute_if(Interp *in, Scope *scope, const Node *node)
{
    scope = inner_scope(in, scope, node);
    Truth truth = truth_of(evaluate_header(in, scope, node, node->a));
    Branch branch = branch_begin(in);
    token_note_test(in, scope, node->a, &branch);
    const Value *value = NULL;
    for (;;) {
        if (truth != TRUTH_NO) {
            token_assume(in, scope, node->a, true);
            value = run_arm(in, scope, node->b, &branch, value);
        }
        if (truth == TRUTH_YES)
            break;
        token_assume(in, scope, node->a, false);
        node = node->c;
        if (!node || node->kind != NODE_IF) {
            value = run_arm(in, scope, node, &branch, value);
            break;
        }
        truth = truth_of(execute(in, scope, node->a));
        branch.undo_mark = in->undo.len;
        branch.absent_before = in->machine->absent;
    }
    return join_arms(in, &branch, value);
}

static Truth match_arm(Interp *in, Scope *scope, const Node *arm, const Value *subject)
{
    Truth truth = arm->a ? TRUTH_NO : TRUTH_YES;
    NODE_EACH (pattern, arm->a) {
        Truth one = subject ? match_pattern(in, scope, pattern, subject)
                            : truth_of(evaluate(in, scope, pattern));
        truth = truth_or(truth, one);
    }
    Truth guard = arm->c && truth != TRUTH_NO ? truth_of(evaluate(in, scope, arm->c)) : TRUTH_YES;
    return truth_and(truth, guard);
}

/* Whether the arm that has just run goes on into the next. */
static bool falls_through(const Interp *in, const Scope *scope, const Node *body)
{
    const Node *last = body && body->kind == NODE_BLOCK ? body->a : NULL;
    while (last && last->next)
        last = last->next;
    return in->flow == FLOW_ON && body && body->kind == NODE_BLOCK &&
           (dialect_in(scope)->cases_fall_through ||
            (last && last->kind == NODE_NAME && str_is(last->text, "fallthrough")));
}

/* Runs an arm, and those that it falls into. */
static const Value *run_case(Interp *in, Scope *scope, const Node *arm, Branch *branch,
                             const Value *so_far)
{
    const Value *outer_break = in->activation->broke_with;
    bool takes_breaks = dialect_in(scope)->break_leaves_switch;
    in->activation->broke_with = takes_breaks ? NULL : outer_break;
    arm_begin(in);
    const Value *value = evaluate(in, scope, arm->b);
    for (; arm->next && falls_through(in, scope, arm->b); arm = arm->next)
        value = evaluate(in, scope, arm->next->b);
    if (takes_breaks) {
        in->flow = in->activation->broke_with ? FLOW_ON : in->flow;
        in->activation->broke_with = outer_break;
    }
    so_far = in->flow == FLOW_ON ? value_either(in->machine, so_far, value) : so_far;
    arm_end(in, branch);
    return so_far;
}

static bool is_only_a_label(const Scope *scope, const Node *arm)
{
    return dialect_in(scope)->cases_fall_through && arm->next && arm->b &&
           arm->b->kind == NODE_BLOCK && !arm->b->a;
}

static const Value *execute_match(Interp *in, Scope *scope, const Node *match)
{
    scope = inner_scope(in, scope, match);
    const Value *subject = match->a ? evaluate_header(in, scope, match, match->a) : NULL;
    Branch branch = branch_begin(in);
    token_note_test(in, scope, match->a, &branch);
    const Value *value = NULL;
    const Node *rest = NULL; /* `default` may stand anywhere, and is tried last */
    Truth taken = TRUTH_NO, labels = TRUTH_NO;
    NODE_EACH (arm, match->b) {
        Scope *inner = inner_scope(in, scope, arm);
        bool is_default = !arm->a && !arm->c;
        rest = is_default && !rest ? arm : rest;
        if (!is_default && taken != TRUTH_YES)
            labels = truth_or(labels, match_arm(in, inner, arm, subject));
        branch.undo_mark = in->undo.len;
        taken = truth_or(taken, labels);
        if (labels == TRUTH_NO || is_only_a_label(scope, arm))
            continue;
        if (subject && arm->a && !arm->a->next && arm->a->kind == NODE_STRING)
            token_assume_equal(in, subject, evaluate(in, scope, arm->a), true);
        value = run_case(in, inner, arm, &branch, value);
        labels = TRUTH_NO;
    }
    if (rest && taken != TRUTH_YES)
        value = run_case(in, inner_scope(in, scope, rest), rest, &branch, value);
    bool may_match_none =
        !rest && taken != TRUTH_YES && !(dialect_in(scope)->exhaustive_matches && match->b);
    if (match->c || may_match_none)
        value = run_arm(in, scope, match->c, &branch, value);
    return join_arms(in, &branch, value);
}

static const Value *execute_try(Interp *in, Scope *scope, const Node *node)
{
    Branch branch = branch_begin(in);
    arm_begin(in);
    const Value *value = node->a ? evaluate(in, scope, node->a) : nil_value();
    value = in->flow == FLOW_ON ? value : NULL;
    /* The body may fail at any point, so what follows it may see what it has assigned. */
    AssignmentList assigned = arm_new_stores(in, &branch);
    arm_end(in, &branch);
    assignments_may_hold(in, assigned);
    branch.undo_mark = in->undo.len;
    NODE_EACH (handler, node->b)
        value = run_arm(in, scope, handler, &branch, value);
    value = join_arms(in, &branch, value);
    Flow flow = in->flow;
    in->flow = FLOW_ON;
    if (node->c)
        evaluate(in, scope, node->c);
    in->flow = in->flow == FLOW_ON ? flow : in->flow;
    return value;
}

/* The body may not run, so what it assigns is joined with what was there before.
 * Says whether it has left a store in a variable, for the next pass to find. */
static bool iterate(Interp *in, Scope *scope, const Node *loop, const Value *item, bool surely)
{
    Branch branch = branch_begin(in);
    arm_begin(in);
    if (loop->a)
        bind_pattern(in, scope, loop->a, as_row(in, item), true);
    evaluate(in, scope, loop->c);
    in->flow = in->flow == FLOW_LEFT ? FLOW_LEFT : FLOW_ON;
    bool leaves_store = !surely && in->flow == FLOW_ON && arm_new_stores(in, &branch).len;
    arm_end(in, &branch);
    branch.live_arms += !surely || branch.live_arms == 0;
    branch_end(in, &branch);
    return leaves_store;
}

static ValueList loop_items(Interp *in, Scope *scope, const Node *loop, const Value *collection)
{
    if (dialect_in(scope)->loops_over_scalars)
        return items_or_itself(in, collection);
    ValueList items = items_of(in, collection);
    bool is_record = value_alternative(collection, 0)->kind == VALUE_RECORD;
    bool takes_pair = loop->a->kind == NODE_LIST;
    for (size_t i = 0; i < items.len; i++) {
        const Value *item = items.items[i];
        if (is_record && item->kind == VALUE_LIST && !takes_pair &&
            dialect_in(scope)->loops_over_keys)
            items.items[i] = item->list->len ? item->list->items[0] : item;
        else if (!is_record && (loop->flags & NODE_KEYS))
            items.items[i] = takes_pair ? pair_of(in, value_unknown(), item) : value_unknown();
        if (takes_pair && items.items[i]->kind == VALUE_LIST && dialect_in(scope)->several_results)
            items.items[i] = tuple_of(in, *items.items[i]->list);
    }
    return items;
}

static void run_loop(Interp *in, Scope *scope, const Node *loop)
{
    const Value *collection = evaluate_header(in, scope, loop, loop->b);
    ValueList items = loop->a ? loop_items(in, scope, loop, collection) : (ValueList){0};
    /* The items that say nothing of stores can go through together, once there are many. */
    size_t plain_left = in->loop_depth > LIMIT_UNROLLED_LOOPS ? 0 : LIMIT_PLAIN_PASSES;
    ValueList others = {0};
    for (size_t i = 0; i < items.len && !in->machine->out_of_steps; i++) {
        if ((plain_left && has_spare_steps(in)) ||
            relevance_of(in->machine, items.items[i]) == RELEVANCE_STORE)
            iterate(in, scope, loop, items.items[i], collection->kind == VALUE_LIST);
        else
            VEC_PUSH(in->arena, &others, items.items[i]);
        plain_left -= plain_left > 0;
    }
    const Value *rest = items.len ? value_any_of(in->machine, others) : value_unknown();
    if (rest && iterate(in, scope, loop, rest, false))
        iterate(in, scope, loop, rest, false);
}

static const Value *execute_loop(Interp *in, Scope *scope, const Node *loop)
{
    bool collects = loop->flags & NODE_COLLECTS;
    Activation *outer = in->activation;
    Activation comprehension = {0};
    in->activation = collects ? &comprehension : outer;
    const Value *outer_break = outer->broke_with;
    outer->broke_with = NULL;
    in->loop_depth++;
    run_loop(in, collects ? scope_new(in, scope, SCOPE_OF_BLOCK) : inner_scope(in, scope, loop),
             loop);
    in->loop_depth--;
    in->activation = outer;
    const Value *value = without_nil(in, outer->broke_with);
    outer->broke_with = outer_break;
    if (collects)
        return value_list(in->arena, comprehension.yielded);
    return value ? value : value_unknown();
}

static const Value *execute_yield(Interp *in, Scope *scope, const Node *node)
{
    ValueList *yielded = &in->activation->yielded;
    /* Some libraries use a generator's yield* as others use await. */
    if (node->a && node->a->kind == NODE_SPREAD && dialect_in(scope)->yield_awaits) {
        const Value *inner = evaluate(in, scope, node->a->a);
        for (size_t i = 0;
             inner->kind == VALUE_LIST && i < inner->list->len && machine_spend(in->machine, 1);
             i++)
            VEC_PUSH(in->arena, yielded, inner->list->items[i]);
        return inner;
    }
    ArgumentList arguments = evaluate_arguments(in, scope, node->a);
    for (size_t i = 0; i < arguments.len; i++)
        VEC_PUSH(in->arena, yielded, arguments.items[i].value);
    return value_unknown();
}

static const Value *execute_jump(Interp *in, Scope *scope, const Node *node)
{
    Activation *activation = in->activation;
    const Value *value = node->a ? evaluate(in, scope, node->a) : nil_value();
    if (node->kind == NODE_RETURN) {
        run_if_returned_script(in, value);
        activation->returned = value_either(in->machine, activation->returned,
                                            value_through(in->arena, value, in->place, NULL));
        exit_function(in);
    }
    Flow skip = str_is(node->text, "break") ? FLOW_BROKE : FLOW_CONTINUED;
    in->flow = node->kind == NODE_SKIP ? skip : FLOW_LEFT;
    if (in->flow == FLOW_BROKE)
        activation->broke_with = value_either(in->machine, activation->broke_with, value);
    return value;
}

const Value *evaluate_control(Interp *in, Scope *scope, const Node *node)
{
    switch (node->kind) {
    case NODE_BLOCK:
        return execute_block(in, scope, node);
    case NODE_IF:
        return execute_if(in, scope, node);
    case NODE_MATCH:
        return execute_match(in, scope, node);
    case NODE_TRY:
        return execute_try(in, scope, node);
    case NODE_LOOP:
        return execute_loop(in, scope, node);
    case NODE_YIELD:
        return execute_yield(in, scope, node);
    default:
        return execute_jump(in, scope, node);
    }
}
