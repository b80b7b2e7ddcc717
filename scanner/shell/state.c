#include "scanner/shell/state.h"

#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/model/loss.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/array.h"
#include "scanner/shell/files.h"

enum { BYTES_PER_STEP = 16, SHORTEST_GROWN = 256 };

/* What the arms of a fork have left in one variable. */
typedef struct {
    Variable *variable;
    const Value *value;
    size_t arms, last_arm;
} ForkedVariable;

bool shell_descend(Shell *shell)
{
    shell->machine->too_deep |= shell->depth >= LIMIT_SHELL_NESTING;
    if (shell->depth >= LIMIT_SHELL_NESTING || !machine_spend(shell->machine, 1))
        return false;
    shell->depth++;
    return true;
}

bool shell_spend_bytes(Shell *shell, size_t bytes)
{
    return machine_spend(shell->machine, 1 + bytes / BYTES_PER_STEP);
}

Variable *shell_variable(Shell *shell, Str name)
{
    void **slot = map_slot(shell->arena, &shell->variables, name);
    Variable *variable = *slot;
    if (!variable) {
        *slot = variable = NEW(shell->arena, Variable);
        variable->name = name;
    }
    return variable->refers_to ? variable->refers_to : variable;
}

static const Value *or_inherited(Shell *shell, const Variable *variable, const Value *value)
{
    if (value)
        return value;
    if (variable == shell->cwd)
        return world_path(shell->machine, NULL, value_text(shell->arena, S("."), NULL));
    return machine_variable(shell->machine, variable->name, shell->place);
}

const Value *shell_get(Shell *shell, Str name)
{
    const Variable *variable = shell_variable(shell, name);
    return or_inherited(shell, variable, variable->value);
}

static void note_export(Shell *shell, const Variable *variable)
{
    if (!variable->exported || !shell->machine->host)
        return;
    Export *latest = NEW(shell->arena, Export);
    *latest = (Export){variable->name, variable->value, shell->exports};
    shell->exports = latest;
}

static void change(Shell *shell, Variable *variable, const Value *value)
{
    variable->value = value;
    note_export(shell, variable);
    if (!variable->has_changed && !shell->machine->host)
        VEC_PUSH(shell->arena, &shell->changed, variable);
    variable->has_changed = true;
}

void shell_set(Shell *shell, Variable *variable, const Value *value)
{
    VEC_PUSH(shell->arena, &shell->journal, (Binding){variable, variable->value});
    change(shell, variable, value);
}

/* machine_bind() names only a bare unknown, so one among alternatives is bound by itself. */
static const Value *bound(Shell *shell, Str name, const Value *value)
{
    bool has_unknown = false;
    VALUE_EACH (item, value)
        has_unknown |= item == value_unknown();
    if (!has_unknown)
        return machine_bind(shell->machine, name, value, shell->place);
    const Value *all = NULL;
    VALUE_EACH (item, value)
        all = value_either(shell->machine, all,
                           machine_bind(shell->machine, name, item, shell->place));
    return all;
}

void shell_assign(Shell *shell, Str name, const Value *value)
{
    Variable *variable = shell_variable(shell, name);
    shell_set(shell, variable, bound(shell, name, value));
    if (catalog_has_variable(shell->machine->catalog, name))
        files_adopt_home(shell, name, variable->value);
    if (shell->exports_all || str_is(name, "HOME"))
        shell_export(shell, variable);
}

void shell_doubt(Shell *shell, Variable *variable)
{
    const Value *value = variable->value;
    if (!value || value->kind == VALUE_RECORD || variable == shell->arguments)
        return;
    const Value *more = array_more();
    const Value *wider = value->kind == VALUE_LIST
                             ? array_append(shell, value, (ValueList){&more, 1, 1})
                             : value_either(shell->machine, value, value_unknown());
    if (wider != value)
        shell_set(shell, variable, wider);
}

void shell_doubt_switches(Shell *shell)
{
    size_t count = shell->variables.entries.len;
    if (shell->machine->host || count > LIMIT_SHELL_DOUBTED ||
        !machine_spend(shell->machine, count / 8))
        return;
    for (size_t i = 0; i < count; i++) {
        Variable *variable = shell->variables.entries.items[i].value;
        Str text;
        if (value_is_known(variable->value, &text) &&
            (!text.len || str_in(text, "0 1 true false yes no on off")) &&
            !str_is(variable->name, "IFS"))
            shell_doubt(shell, variable);
    }
}

void shell_export(Shell *shell, Variable *variable)
{
    if (variable->exported)
        return;
    VEC_PUSH(shell->arena, &shell->exported, variable);
    variable->exported = true;
    note_export(shell, variable);
}

const Value *shell_environment(Shell *shell)
{
    const Value *environment = value_record(shell->arena, NULL);
    size_t count = machine_spend(shell->machine, shell->exported.len / 8) ? shell->exported.len : 0;
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = shell->exported.items[i];
        if (variable->value &&
            (count - i <= LIMIT_SHELL_PLAIN_EXPORTS ||
             relevance_of(shell->machine, variable->value) >= RELEVANCE_MENTION) &&
            machine_spend(shell->machine, 2))
            map_put(shell->arena, &environment->record->fields, variable->name, variable->value);
    }
    return environment;
}

const Piece *piece_add(Shell *shell, const Piece *earlier, const Value *value)
{
    Piece *piece = NEW(shell->arena, Piece);
    *piece = (Piece){value, earlier};
    return piece;
}

/* Alternatives multiply the work of every later word. */
static const Value *thinned(Shell *shell, const Value *value)
{
    return value_thinned(shell->machine, value, LIMIT_SHELL_PLAIN_ALTERNATIVES);
}

/* Joins the run of plain texts that ends `pieces`, which is in reverse order, and drops it. */
static const Value *join_run(Shell *shell, ValueList *pieces, bool takes_choices)
{
    size_t most = LIMIT_BUILT_TEXT + (shell->source ? shell->source->text.len : 0);
    Buf text = {.arena = shell->arena};
    const Step *trace = NULL;
    for (; pieces->len; pieces->len--) {
        const Value *piece = pieces->items[pieces->len - 1];
        if (piece->kind == VALUE_CHOICE && !takes_choices)
            break;
        piece = relevance_foremost(shell->machine, piece);
        bool fits = text.len + piece->text.len <= most && shell_spend_bytes(shell, piece->text.len);
        if (!fits)
            machine_lose(shell->machine, LOSS_SIZE, piece, shell->place);
        buf_add(&text, (fits ? piece : value_unknown())->text);
        trace = trace_join(shell->arena, trace, piece->trace);
    }
    return value_text(shell->arena, buf_str(&text), trace);
}

static size_t longest_text(const Value *value)
{
    size_t longest = 0;
    VALUE_EACH (item, value)
        if (item->kind == VALUE_TEXT && item->text.len > longest)
            longest = item->text.len;
    return longest;
}

/* `pieces` is in reverse order. */
static const Value *join_all(Shell *shell, ValueList pieces)
{
    const Value *joined = join_run(shell, &pieces, false);
    for (size_t choices = 1; pieces.len; choices++) {
        const Value *choice = pieces.items[--pieces.len];
        const Value *run = join_run(shell, &pieces, choices == LIMIT_SHELL_CHOICES_JOINED);
        size_t alternatives = joined->kind == VALUE_CHOICE ? joined->choice.len : 0;
        size_t bytes = longest_text(joined) + longest_text(choice) + run->text.len;
        if (!shell_spend_bytes(shell,
                               (bytes + sizeof(Value)) * (choice->choice.len + alternatives)))
            break;
        joined = thinned(
            shell, value_concat(shell->machine, joined, value_concat(shell->machine, choice, run)));
    }
    return joined;
}

static bool is_choice_of_stores(Shell *shell, const Value *value)
{
    size_t stores = 0;
    VALUE_EACH (item, value)
        stores += item->kind == VALUE_TEXT && item->text.len < LIMIT_SHORT_TEXT &&
                  relevance_of(shell->machine, item) == RELEVANCE_STORE;
    return stores > 1;
}

/* Each alternative of a piece would make another copy of a whole script. So beside a long text, a
 * choice gives only its foremost text, unless it chooses among stores. */
static void narrow_beside_long_text(Shell *shell, ValueList pieces)
{
    bool is_long = false;
    for (size_t i = 0; i < pieces.len; i++)
        is_long |= longest_text(pieces.items[i]) >= LIMIT_SHORT_TEXT;
    for (size_t i = 0; i < pieces.len && is_long; i++)
        if (!is_choice_of_stores(shell, pieces.items[i]))
            pieces.items[i] = relevance_foremost(shell->machine, pieces.items[i]);
}

const Value *pieces_join(Shell *shell, const Piece *last, const Piece *start)
{
    if (!last || last == start)
        return value_empty();
    if (last->earlier == start)
        return last->value;
    ValueList pieces = {0};
    for (; last && last != start && machine_spend(shell->machine, 1); last = last->earlier)
        VEC_PUSH(shell->arena, &pieces, last->value);
    narrow_beside_long_text(shell, pieces);
    /* A text that is appended to is not copied: value_concat() grows it where it lies. */
    if (!pieces.len || longest_text(pieces.items[pieces.len - 1]) < SHORTEST_GROWN)
        return join_all(shell, pieces);
    const Value *first = pieces.items[--pieces.len];
    return thinned(shell, value_concat(shell->machine, first, join_all(shell, pieces)));
}

static bool says_nothing_known(const Value *piece)
{
    VALUE_EACH (item, piece) {
        Hole hole;
        bool is_output = item->kind == VALUE_TEXT && hole_is_whole(item->text, &hole) &&
                         str_starts(hole.name, S(OUTPUT_HOLE));
        if (item != value_unknown() && !is_output && (item->kind != VALUE_TEXT || item->text.len))
            return false;
    }
    return true;
}

static bool names_store(Shell *shell, const Piece *last, const Piece *start)
{
    for (; last && last != start && machine_spend(shell->machine, 1); last = last->earlier)
        if (last->value->trace)
            return true;
    return false;
}

const Value *output_join(Shell *shell, const Piece *last, const Piece *start)
{
    if (!names_store(shell, last, start))
        return pieces_join(shell, last, start);
    const Piece *kept = NULL;
    const Piece **tail = &kept;
    for (; last && last != start; last = last->earlier) {
        if (says_nothing_known(last->value))
            continue;
        Piece *copy = NEW(shell->arena, Piece);
        copy->value = last->value;
        *tail = copy;
        tail = &copy->earlier;
    }
    return pieces_join(shell, kept, NULL);
}

void shell_print(Shell *shell, const Value *value)
{
    const Value *file = shell->captures ? NULL : shell->descriptors[1].file;
    if (file && value->trace)
        machine_emit(shell->machine, &(Effect){EFFECT_WRITE, shell->place, S(">"), value, file,
                                               .append = true, .remote = shell->remote});
    else if ((shell->captures || shell->output_wanted) &&
             (value->kind != VALUE_TEXT || value->text.len))
        shell->output = piece_add(shell, shell->output, value);
}

void shell_print_line(Shell *shell, const Value *value)
{
    static const Value newline = {.kind = VALUE_TEXT, .text = {"\n", 1}};
    shell_print(shell, value);
    shell_print(shell, &newline);
}

const Piece *capture_begin(Shell *shell)
{
    const Piece *outer = shell->output;
    shell->output = NULL;
    shell->captures++;
    return outer;
}

const Value *capture_end(Shell *shell, const Piece *outer)
{
    const Value *printed = output_join(shell, shell->output, NULL);
    shell->output = outer;
    shell->captures--;
    return printed;
}

static void undo(Shell *shell, size_t mark)
{
    while (shell->journal.len > mark) {
        Binding before = shell->journal.items[--shell->journal.len];
        change(shell, before.variable, before.value);
    }
}

void subshell_begin(Shell *shell, Subshell *subshell)
{
    *subshell = (Subshell){.mark = shell->journal.len,
                           .call = shell->call,
                           .pass = shell->pass,
                           .exited = shell->exited,
                           .remote = shell->remote,
                           .dotglob = shell->dotglob,
                           .place = shell->place};
    shell->call = shell->pass = &subshell->region;
}

void subshell_end(Shell *shell, const Subshell *subshell)
{
    undo(shell, subshell->mark);
    shell->call = subshell->call;
    shell->pass = subshell->pass;
    shell->exited = subshell->exited;
    shell->remote = subshell->remote;
    shell->dotglob = subshell->dotglob;
    shell->place = subshell->place;
    shell->flow = FLOW_ON;
}

static const Value *either(Shell *shell, const Variable *variable, const Value *a, const Value *b)
{
    if (a == b)
        return a;
    if (a && b ? a->kind == VALUE_RECORD || b->kind == VALUE_RECORD
               : (a ? a : b)->kind == VALUE_RECORD)
        return a && a->kind == VALUE_RECORD ? a : b;
    if ((a && a->kind == VALUE_LIST) || (b && b->kind == VALUE_LIST))
        return array_either(shell, a, b);
    return thinned(shell, value_either(shell->machine, or_inherited(shell, variable, a),
                                       or_inherited(shell, variable, b)));
}

Fork fork_begin(Shell *shell)
{
    Fork fork = {.mark = shell->journal.len, .output = shell->output, .weakest = FLOW_RETURN};
    fork.exited = shell->exited;
    shell->exited = false;
    shell->forks++;
    return fork;
}

static void keep_changes(Shell *shell, Fork *fork)
{
    fork->staying++;
    for (size_t i = fork->mark; i < shell->journal.len && machine_spend(shell->machine, 1); i++) {
        Variable *variable = shell->journal.items[i].variable;
        void **slot = map_slot(shell->arena, &fork->changed, variable->name);
        ForkedVariable *change = *slot;
        if (!change) {
            *slot = change = NEW(shell->arena, ForkedVariable);
            *change = (ForkedVariable){variable, variable->value, 1, fork->staying};
        } else if (change->last_arm != fork->staying) {
            change->value = either(shell, variable, change->value, variable->value);
            change->last_arm = fork->staying;
            change->arms++;
        }
    }
}

static void leave_early(Shell *shell, const Fork *fork, Region *region)
{
    region->left_early = true;
    for (size_t i = fork->mark; i < shell->journal.len && machine_spend(shell->machine, 1); i++) {
        Variable *variable = shell->journal.items[i].variable;
        VEC_PUSH(shell->arena, &region->left_with, (Binding){variable, variable->value});
    }
    if (shell->flow == FLOW_RETURN && shell->output &&
        (region->outputs.len < LIMIT_ALTERNATIVES || names_store(shell, shell->output, NULL)))
        VEC_PUSH(shell->arena, &region->outputs, shell->output);
}

void fork_arm(Shell *shell, Fork *fork, Status status)
{
    if (shell->flow != FLOW_ON) {
        leave_early(shell, fork, shell->flow == FLOW_RETURN ? shell->call : shell->leaving);
        if (shell->flow != FLOW_RETURN && fork->leaving != shell->pass)
            fork->leaving = shell->leaving;
        fork->weakest = shell->flow < fork->weakest ? shell->flow : fork->weakest;
    } else if (shell->exited) {
        fork->weakest = FLOW_ON;
    } else {
        keep_changes(shell, fork);
    }
    /* An arm's last words, such as a usage message, are no part of what the rest prints. */
    const Value *printed = output_join(shell, shell->output, fork->output);
    if ((shell->flow != FLOW_RETURN && !shell->exited) || printed->trace)
        fork->printed = value_either(shell->machine, fork->printed, printed);
    fork->status = fork->arms++ ? status_either(fork->status, status) : status;
    undo(shell, fork->mark);
    shell->output = fork->output;
    shell->flow = FLOW_ON;
    shell->exited = false;
}

Status fork_join(Shell *shell, Fork *fork)
{
    for (size_t i = 0; i < fork->changed.entries.len; i++) {
        const ForkedVariable *change = fork->changed.entries.items[i].value;
        Variable *variable = change->variable;
        bool in_every_arm = change->arms == fork->staying;
        shell_set(shell, variable,
                  in_every_arm ? change->value
                               : either(shell, variable, variable->value, change->value));
    }
    if (fork->printed)
        shell_print(shell, fork->printed);
    shell->flow = fork->staying ? FLOW_ON : fork->weakest;
    shell->leaving = fork->leaving;
    shell->exited = fork->exited || (!fork->staying && fork->weakest == FLOW_ON);
    shell->forks--;
    return fork->status;
}

static void widen(Shell *shell, Binding binding)
{
    Variable *variable = binding.variable;
    if (machine_spend(shell->machine, 1) && variable->value != binding.value)
        shell_set(shell, variable, either(shell, variable, variable->value, binding.value));
}

void region_rejoin(Shell *shell, const Region *region)
{
    if (!region->left_early)
        return;
    Map seen = {0};
    for (size_t i = region->mark, end = shell->journal.len; i < end; i++)
        if (map_add(shell->arena, &seen, shell->journal.items[i].variable->name))
            widen(shell, shell->journal.items[i]);
    for (size_t i = 0; i < region->left_with.len; i++)
        widen(shell, region->left_with.items[i]);
}

Status status_not(Status status)
{
    return status <= STATUS_FALSE ? status_of(status == STATUS_FALSE) : STATUS_UNKNOWN;
}

Status status_either(Status a, Status b)
{
    if (a == b)
        return a;
    bool both_succeed =
        (a == STATUS_TRUE || a == STATUS_LIKELY) && (b == STATUS_TRUE || b == STATUS_LIKELY);
    return both_succeed ? STATUS_LIKELY : STATUS_UNKNOWN;
}
