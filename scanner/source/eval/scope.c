/* Names, and what becomes of them across the arms of a branch.
 *
 * Inside an arm, an assignment takes effect at once and logs what it overwrote. At the arm's end
 * the log is undone and the new values are set aside; at the branch's end each name gets all the
 * values that the arms left it. The cost is that of the assignments, however many names exist. */
#include "scanner/source/eval/scope.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/statement.h"

Scope *scope_new(Interp *in, Scope *parent, ScopeKind kind)
{
    Scope *scope = NEW(in->arena, Scope);
    *scope = (Scope){
        .kind = kind,
        .parent = parent,
        .module = parent->module,
        .class = parent->class,
        .self = parent->self,
    };
    return scope;
}

Binding *scope_binding(Interp *in, Scope *scope, Str name)
{
    void **slot = map_slot(in->arena, &scope->names, name);
    if (!*slot) {
        Binding *binding = NEW(in->arena, Binding);
        *binding = (Binding){.scope = scope, .born = scope->kind >= SCOPE_OF_CLASS ? 0 : in->arms};
        *slot = binding;
    }
    return *slot;
}

Binding *scope_find(const Scope *scope, Str name)
{
    uint64_t hash = str_hash(name);
    Binding *binding = NULL;
    for (; scope && !binding; scope = scope->parent)
        binding = map_get_hashed(&scope->names, name, hash);
    return binding;
}

/* Evaluated aside from whatever is in progress, which is only what happened to ask first. */
static void force(Interp *in, Binding *binding)
{
    size_t arm = in->arm;
    Flow flow = in->flow;
    const Frame *frame = in->machine->frame;
    in->arm = 0;
    in->machine->frame = NULL;
    const Value *all = NULL;
    binding->value = value_unknown();
    for (size_t i = 0; i < binding->pending.len; i++) {
        in->flow = FLOW_ON;
        execute(in, binding->scope, binding->pending.items[i]);
        all = value_either(in->machine, all, binding->value);
    }
    binding->value = all ? all : value_unknown();
    in->arm = arm;
    in->flow = flow;
    in->machine->frame = frame;
}

const Value *binding_value(Interp *in, Binding *binding)
{
    if (!binding->value)
        force(in, binding);
    return binding->value;
}

const Value *scope_self(Interp *in, Scope *scope)
{
    if (scope->self || !scope->class)
        return scope->self;
    return typical_instance(in, scope->class);
}

/* A class's members are not names in its methods; lookup asks the instance for them instead. */
static Binding *find_binding(Scope *scope, Str name, bool *passed_class)
{
    uint64_t hash = str_hash(name);
    for (Scope *outer = scope; outer; outer = outer->parent) {
        Binding *binding = map_get_hashed(&outer->names, name, hash);
        if (outer->kind != SCOPE_OF_CLASS || outer == scope) {
            if (binding)
                return binding;
        } else if (dialect_in(scope)->implicit_self && binding) {
            *passed_class = true;
            return binding;
        }
    }
    return NULL;
}

static const Value *lookup_free(Interp *in, Scope *scope, Str name)
{
    if (str_in(name, "true True"))
        return truth_value(TRUTH_YES);
    if (str_in(name, "false False"))
        return truth_value(TRUTH_NO);
    if (str_in(name, "null nil None undefined"))
        return nil_value();
    if (hole_in(name))
        return machine_literal(in->machine, name, in->place);
    if (scope->class && str_in(name, "this self super"))
        return scope_self(in, scope);
    if (scope->class && str_is(name, "Self"))
        return object_new(in, (Object){.kind = OBJECT_CLASS, .class = scope->class});
    if (scope->class && dialect_in(scope)->implicit_self) {
        const Value *self = scope_self(in, scope);
        const Value *member = class_member(in, scope->class, name, self);
        if (!member)
            member = str_is(name, "rawValue") ? self : method_of(in, self, name, false);
        if (member)
            return member;
    }
    if (str_is(name, "this"))
        return scope->self ? scope->self : unknown_called(in, name);
    /* Kept, so that each free name is sought in other files only once. */
    Binding *binding = scope_binding(in, scope->module->scope, name);
    if (!binding->value)
        binding->value =
            symbol_new(in, (Symbol){.name = name, .is_free = true, .scope = scope->module->scope});
    return binding->value;
}

/* The outermost function that lies between a use of the variable and its scope; or NULL. */
static Function *capturing_function(const Scope *scope, const Binding *binding)
{
    Function *function = NULL;
    for (; scope && scope != binding->scope; scope = scope->parent)
        function = scope->function ? scope->function : function;
    return function;
}

static const Value *read_variable(Interp *in, const Scope *scope, Binding *binding)
{
    const Value *value = binding_value(in, binding);
    bool is_local = binding->scope->kind < SCOPE_OF_CLASS;
    bool may_change = is_local || in->round == 0;
    Function *closure = may_change || binding->stores ? capturing_function(scope, binding) : NULL;
    size_t count = binding->readers.len;
    if (closure && may_change && (count == 0 || binding->readers.items[count - 1] != closure))
        VEC_PUSH(in->arena, &binding->readers, closure);
    return closure && closure != binding->setter ? value_either(in->machine, value, binding->stores)
                                                 : value;
}

const Value *scope_lookup(Interp *in, Scope *scope, Str name)
{
    bool is_member = false;
    Binding *binding = find_binding(scope, name, &is_member);
    if (is_member && binding->scope->class == scope->class) {
        const Value *self = scope_self(in, scope);
        const Value *field =
            self->kind == VALUE_RECORD ? map_get(&self->record->fields, name) : NULL;
        return field ? field : class_member(in, scope->class, name, self);
    }
    const Object *free = binding ? object_of(binding->value, OBJECT_SYMBOL) : NULL;
    bool was_only_sought =
        free && free->symbol->is_free && !free->symbol->module.ptr && scope->class &&
        (dialect_in(scope)->implicit_self || str_in(name, "this self super Self"));
    return binding && !was_only_sought ? read_variable(in, scope, binding)
                                       : lookup_free(in, scope, name);
}

static void set(Interp *in, Binding *binding, const Value *value)
{
    if (binding->born < in->arm && binding->value)
        VEC_PUSH(in->arena, &in->undo, (Assignment){binding, binding->value});
    binding->value = value;
}

/* Where `name = value` puts a name that is not declared, or NULL for a member of self. */
static Binding *assigned_binding(Interp *in, Scope *scope, Str name, bool *is_outer)
{
    bool may_leave_function = !dialect_in(scope)->assignment_declares;
    for (Scope *outer = scope; outer; outer = outer->parent) {
        Binding *binding = map_get(&outer->names, name);
        bool is_member = outer->kind == SCOPE_OF_CLASS && outer != scope;
        if (binding && is_member && dialect_in(scope)->assigns_members)
            return NULL;
        if (binding && !is_member)
            return binding;
        if (outer->kind == SCOPE_OF_FUNCTION && !may_leave_function)
            break;
        if (outer->kind == SCOPE_OF_CLASS && dialect_in(scope)->classes_hide_locals)
            break;
        *is_outer |= outer->kind == SCOPE_OF_FUNCTION;
    }
    *is_outer = false;
    return scope_binding(in, scope, name);
}

/* Only paths: bytes are often replaced by a harmless form of themselves. */
static void share_with_closures(Interp *in, Binding *binding, const Value *value)
{
    if (!value->trace || relevance_of(in->machine, value) != RELEVANCE_STORE ||
        world_bytes_in(in->machine, value))
        return;
    binding->stores = value_either(in->machine, binding->stores, value);
    if (relevance_of(in->machine, binding->value) == RELEVANCE_STORE)
        return;
    for (size_t i = 0; i < binding->readers.len; i++)
        bodies_run_again(in, binding->readers.items[i]);
    binding->readers.len = 0;
}

void scope_assign(Interp *in, Scope *scope, Str name, const Value *value, bool declares)
{
    bool is_outer = false;
    Binding *binding =
        declares ? scope_binding(in, scope, name) : assigned_binding(in, scope, name, &is_outer);
    if (!binding) {
        store_member(in, scope_self(in, scope), name, value);
        return;
    }
    binding->setter = declares ? NULL : capturing_function(scope, binding);
    if (binding->scope->kind == SCOPE_OF_MODULE && bodies_may_have_read(in, binding, name))
        share_with_closures(in, binding, binding->value);
    if (binding->readers.len || binding->setter)
        share_with_closures(in, binding, value);
    in->counts.assigned += !declares && value->trace;
    in->counts.kept += is_outer && relevance_of(in->machine, value);
    /* A function may run at any time, or never, so it only adds to a module's variable. */
    if (is_outer && binding->scope->kind == SCOPE_OF_MODULE && dialect_in(scope)->runs_from_main)
        value = value_either(in->machine, binding->value, value);
    set(in, binding, value);
}

void scope_share(Interp *in, Scope *scope, Str name)
{
    bool ignored = false;
    Binding *outer = scope->parent ? find_binding(scope->parent, name, &ignored) : NULL;
    map_put(in->arena, &scope->names, name,
            outer ? outer : scope_binding(in, scope->module->scope, name));
}

Branch branch_begin(const Interp *in)
{
    return (Branch){.undo_mark = in->undo.len,
                    .outer_arm = in->arm,
                    .dead_flow = FLOW_LEFT,
                    .absent_before = in->machine->absent};
}

void arm_begin(Interp *in)
{
    in->arm = ++in->arms;
}

AssignmentList arm_new_stores(Interp *in, const Branch *branch)
{
    AssignmentList gained = {0};
    for (size_t i = branch->undo_mark; i < in->undo.len; i++) {
        Assignment before = in->undo.items[i];
        const Value *now = before.binding->value;
        if (now->trace && relevance_of(in->machine, now) == RELEVANCE_STORE &&
            relevance_of(in->machine, before.value) != RELEVANCE_STORE)
            VEC_PUSH(in->arena, &gained, (Assignment){before.binding, now});
    }
    return gained;
}

void assignments_may_hold(Interp *in, AssignmentList assignments)
{
    for (size_t i = 0; i < assignments.len; i++) {
        Assignment one = assignments.items[i];
        set(in, one.binding, value_either(in->machine, one.binding->value, one.value));
    }
}

static void join_absent(Interp *in, Branch *branch)
{
    const Absence *absent = in->machine->absent;
    in->machine->absent = branch->absent_before;
    if (in->flow == FLOW_LEFT)
        return;
    if (branch->has_absent_after)
        absent = branch->needs_every_arm
                     ? absence_in_both(in->arena, branch->absent_after, absent)
                     : absence_in_either(in->arena, branch->absent_after, absent);
    branch->absent_after = absent;
    branch->has_absent_after = true;
}

void arm_end(Interp *in, Branch *branch)
{
    join_absent(in, branch);
    size_t stamp = ++in->stamps;
    while (in->undo.len > branch->undo_mark) {
        Assignment undone = in->undo.items[--in->undo.len];
        Binding *binding = undone.binding;
        /* What an arm set before a `break` is seen after the loop; before a `return`, never. */
        if (binding->stamp != stamp && in->flow != FLOW_LEFT) {
            VEC_PUSH(in->arena, &branch->changes, (Assignment){binding, binding->value});
            if (in->flow != FLOW_ON)
                VEC_PUSH(in->arena, &branch->changes, (Assignment){binding, NULL});
        }
        binding->stamp = stamp;
        binding->value = undone.value;
    }
    branch->live_arms += in->flow == FLOW_ON;
    if (in->flow != FLOW_ON && in->flow < branch->dead_flow)
        branch->dead_flow = in->flow;
    in->flow = FLOW_ON;
    in->arm = branch->outer_arm;
}

typedef struct {
    Assignment change;
    size_t live_arms; /* that set it */
} Joined;

void branch_end(Interp *in, Branch *branch)
{
    size_t stamp = ++in->stamps;
    Joined *joins = NEW_ARRAY(in->arena, Joined, branch->changes.len);
    size_t count = 0;
    for (size_t i = 0; i < branch->changes.len && machine_spend(in->machine, 1); i++) {
        Assignment change = branch->changes.items[i];
        if (change.binding->stamp != stamp) {
            change.binding->stamp = stamp;
            change.binding->join_index = count;
            joins[count++] = (Joined){.change.binding = change.binding};
        }
        /* A NULL follows the value of an arm that was skipped out of, and takes back its count. */
        Joined *joined = &joins[change.binding->join_index];
        joined->live_arms = change.value ? joined->live_arms + 1 : joined->live_arms - 1;
        joined->change.value = value_either(in->machine, joined->change.value, change.value);
    }
    for (size_t i = 0; i < count; i++) {
        Assignment joined = joins[i].change;
        bool may_be_unchanged = joins[i].live_arms < branch->live_arms;
        const Value *value = value_either(
            in->machine, may_be_unchanged ? joined.binding->value : NULL, joined.value);
        /* A list that is extended in branches would double its alternatives with each. */
        bool is_list = value_alternative(value, 0)->kind == VALUE_LIST;
        set(in, joined.binding, is_list ? value_thinned(in->machine, value, LIMIT_LISTS) : value);
    }
    if (branch->has_absent_after)
        in->machine->absent = branch->absent_after;
    in->activation->token_tests -= branch->tests_token;
    in->flow = branch->live_arms ? FLOW_ON : branch->dead_flow;
}
