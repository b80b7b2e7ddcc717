/* Compound commands. A condition that is decided picks its arm; one that is not forks (state.h). */
#include "scanner/shell/evaluate.h"

#include "scanner/base/limits.h"
#include "scanner/shell/effort.h"
#include "scanner/shell/files.h"

static Status evaluate_node(Shell *shell, const Node *node);

static bool goes_on(const Shell *shell)
{
    return shell->flow == FLOW_ON && !shell->machine->out_of_steps;
}

/* A statement includes its here-documents. */
static Place place_of(const Shell *shell, const Node *node)
{
    Place place = {shell->source, node->start, node->end};
    const Node *stage = node->kind == NODE_PIPELINE ? node->body : node;
    for (; stage; stage = node->kind == NODE_PIPELINE ? stage->next : NULL)
        for (const Redirect *redirect = stage->redirects; redirect; redirect = redirect->next)
            place.end = redirect->end > place.end ? redirect->end : place.end;
    return place;
}

/* Of a loop or a case: what stands before its body. */
static Place place_of_header(const Shell *shell, const Node *node)
{
    Place place = {shell->source, node->start, node->body ? node->body->start : node->end};
    place.end = place.start + (uint32_t)str_trim(place_text(place)).len;
    return place;
}

Status evaluate_list(Shell *shell, const Node *list)
{
    Status status = STATUS_TRUE;
    for (; list && goes_on(shell); list = list->next) {
        shell->place = place_of(shell, list);
        status = evaluate_node(shell, list);
    }
    return status;
}

static Status evaluate_subshell(Shell *shell, const Node *list)
{
    Subshell subshell;
    subshell_begin(shell, &subshell);
    Status status = evaluate_list(shell, list);
    status = shell->exited ? STATUS_UNKNOWN : status;
    subshell_end(shell, &subshell);
    return status;
}

const Value *evaluate_captured(Shell *shell, const Node *list)
{
    const Piece *outer = capture_begin(shell);
    const Redirect *only =
        list && list->kind == NODE_SIMPLE && !list->words && !list->next ? list->redirects : NULL;
    if (only && only->kind == REDIRECT_READ && !only->next) {
        Redirection redirection = redirect_begin(shell, only); /* $(<file) */
        shell_print(shell, files_input(shell));
        redirect_end(shell, &redirection);
    } else {
        evaluate_subshell(shell, list);
    }
    return capture_end(shell, outer);
}

/* The whole pipeline is the statement of each of its simple commands. */
static Status evaluate_pipeline(Shell *shell, const Node *node)
{
    Place whole = shell->place;
    Input *outer_input = shell->input;
    Status status = STATUS_UNKNOWN;
    for (const Node *stage = node->body; stage && goes_on(shell); stage = stage->next) {
        Subshell subshell;
        bool in_subshell = stage->next || !shell->zsh;
        const Piece *outer = stage->next ? capture_begin(shell) : NULL;
        if (in_subshell)
            subshell_begin(shell, &subshell);
        bool is_shown =
            shell->machine->host && stage->next && command_only_filters(shell, stage->next);
        shell->place = whole;
        shell->shown += is_shown;
        status = evaluate_node(shell, stage);
        shell->shown -= is_shown;
        if (in_subshell)
            subshell_end(shell, &subshell);
        if (stage->next) {
            shell->input = NEW(shell->arena, Input);
            shell->input->value = capture_end(shell, outer);
        }
    }
    shell->input = outer_input;
    return status;
}

static bool is_captured_pwd(Shell *shell, const Node *command)
{
    Str text = str_trim(place_text(place_of(shell, command))), name;
    return shell->captures && !shell->machine->host && str_next(&text, ' ', &name) &&
           str_is(name, "pwd");
}

/* Runs the commands from *link on that share its joint, for as long as each lets the next run.
 * Where one may not, the rest are one arm of a fork, so that each sees what the last one set. */
static Status evaluate_links(Shell *shell, const Node **link, Status status)
{
    Joint joint = (*link)->joint;
    Status stops = joint == JOINT_AND ? STATUS_FALSE : STATUS_TRUE;
    Fork fork;
    bool forked = false;
    bool expected = joint == JOINT_AND;
    for (; *link && (*link)->joint == joint; *link = (*link)->next) {
        if (status == stops || !goes_on(shell))
            continue;
        expected &= status != STATUS_UNKNOWN;
        if (!forked && status > STATUS_FALSE) {
            forked = true;
            fork = fork_begin(shell);
            /* Where $(cd a && pwd) fails, a path below it is not taken to start at the root. */
            if (joint == JOINT_AND && is_captured_pwd(shell, *link))
                shell_print_line(shell, value_hole(shell->arena, HOLE_UNKNOWN, S("elsewhere")));
            fork_arm(shell, &fork, stops);
        }
        shell->place = place_of(shell, *link);
        status = evaluate_node(shell, *link);
    }
    if (!forked)
        return status;
    /* After `cd a && make && cd -`, the shell is taken to be back. */
    const Value *cwd = shell->cwd->value;
    expected &= goes_on(shell) && !shell->exited && status != STATUS_FALSE;
    fork_arm(shell, &fork, status);
    status = fork_join(shell, &fork);
    if (expected && cwd != shell->cwd->value)
        shell_set(shell, shell->cwd, cwd);
    return expected ? STATUS_LIKELY : status;
}

static Status evaluate_chain(Shell *shell, const Node *node)
{
    shell->place = place_of(shell, node->body);
    Status status = evaluate_node(shell, node->body);
    for (const Node *link = node->body->next; link;)
        status = evaluate_links(shell, &link, status);
    return status;
}

static Status evaluate_if(Shell *shell, const Node *node)
{
    Fork fork;
    bool forked = false;
    Status status = STATUS_TRUE;
    for (const Node *arm = node->body; arm && goes_on(shell); arm = arm->next) {
        Status holds = evaluate_list(shell, arm->test);
        if (holds == STATUS_FALSE)
            continue;
        if (!forked && holds != STATUS_TRUE) {
            forked = true;
            fork = fork_begin(shell);
        }
        status = evaluate_list(shell, arm->body);
        if (holds == STATUS_TRUE)
            break;
        fork_arm(shell, &fork, status);
        status = STATUS_TRUE;
    }
    if (!forked)
        return status;
    fork_arm(shell, &fork, status);
    return fork_join(shell, &fork);
}

/* The variable that a word is nothing but, or NULL. */
static Variable *variable_of(Shell *shell, const Word *word)
{
    const Part *part = word ? word->parts : NULL;
    const Parameter *parameter =
        part && part->kind == PART_PARAMETER && !part->next ? part->parameter : NULL;
    if (!parameter || parameter->prefix || parameter->index || parameter->operation.len)
        return NULL;
    return shell_variable(shell, parameter->name);
}

/* The alternatives of *subject that may take an arm. Those that surely do are removed from it. */
static const Value *take_matching(Shell *shell, const Node *arm, const Value **subject)
{
    ValueList patterns = {0};
    for (const Word *word = arm->words; word; word = word->next) {
        const Value *pattern = expand_pattern(shell, word);
        VEC_PUSH(shell->arena, &patterns, pattern);
    }
    const Value *taken = NULL;
    const Value *left = NULL;
    VALUE_EACH (item, *subject) {
        Status matches = STATUS_FALSE;
        for (size_t i = 0; i < patterns.len && matches != STATUS_TRUE; i++) {
            Status one = condition_matches(shell, item, patterns.items[i]);
            matches = one == STATUS_FALSE ? matches : one;
        }
        taken = value_either(shell->machine, taken, matches != STATUS_FALSE ? item : NULL);
        left = value_either(shell->machine, left, matches != STATUS_TRUE ? item : NULL);
    }
    *subject = left;
    return taken;
}

static Status evaluate_arm(Shell *shell, const Node *arm)
{
    Status status = evaluate_list(shell, arm->body);
    while (arm->falls_through && arm->next && machine_spend(shell->machine, 1)) {
        arm = arm->next;
        status = evaluate_list(shell, arm->body);
    }
    return status;
}

/* In each arm, a variable that is the subject has only the alternatives that lead there. */
static Status evaluate_case(Shell *shell, const Node *node)
{
    shell->place = place_of_header(shell, node);
    const Value *subject = expand_text(shell, node->words);
    Variable *variable = variable_of(shell, node->words);
    Fork fork = {0};
    for (const Node *arm = node->body; arm && subject && goes_on(shell); arm = arm->next) {
        const Value *before = subject;
        const Value *taken = take_matching(shell, arm, &subject);
        subject = arm->tests_on ? before : subject;
        if (!taken)
            continue;
        if (!fork.arms && !subject)
            return evaluate_arm(shell, arm);
        fork = fork.arms ? fork : fork_begin(shell);
        if (variable && variable->value && variable->value->kind == VALUE_CHOICE)
            shell_set(shell, variable, taken);
        fork_arm(shell, &fork, evaluate_arm(shell, arm));
    }
    if (!fork.arms)
        return STATUS_TRUE;
    if (subject)
        fork_arm(shell, &fork, STATUS_TRUE);
    return fork_join(shell, &fork);
}

/* A loop of unknown length is run twice, so that its second pass sees what the first one set.
 * Deep inside other loops, each does as little as shows its effects.
 *
 * One pass of a loop, which is skipped on some paths unless it is `certain`.
 * Says whether there may be another. */
static bool evaluate_pass(Shell *shell, const Node *body, bool certain)
{
    Region *outer = shell->pass;
    Region pass = {
        .mark = shell->journal.len, .outer = outer->is_pass ? outer : NULL, .is_pass = true};
    shell->pass = &pass;
    shell->loops++;
    Fork fork = certain ? (Fork){0} : fork_begin(shell);
    evaluate_list(shell, body);
    if (!certain) {
        fork_arm(shell, &fork, STATUS_TRUE);
        fork_arm(shell, &fork, STATUS_TRUE);
        fork_join(shell, &fork);
    }
    shell->loops--;
    shell->pass = outer;
    region_rejoin(shell, &pass);
    if (shell->flow == FLOW_RETURN)
        return false;
    /* A `break 2` goes on outwards, unless some other path has left only this pass. */
    if (shell->flow != FLOW_ON && shell->leaving != &pass && !pass.left_early)
        return false;
    bool ends = shell->flow == FLOW_BREAK && !pass.left_early;
    shell->flow = FLOW_ON;
    return !ends && !shell->machine->out_of_steps;
}

/* A pattern that matched no known name stands for names that are not known. */
static Str wildcards_as_holes(Arena *arena, Str pattern)
{
    return str_replace(arena, pattern, S("*"), value_unknown()->text);
}

static bool evaluate_item(Shell *shell, const Node *node, const Field *item)
{
    const Value *value =
        item->unmatched ? value_map(shell->arena, item->value, wildcards_as_holes) : item->value;
    bool certain = !item->optional && !item->several && value->kind != VALUE_CHOICE;
    size_t passes = item->several && shell->loops < LIMIT_SHELL_THOROUGH_LOOPS ? 2 : 1;
    for (; passes > 0; passes--) {
        VALUE_EACH (alternative, value) {
            shell->place = place_of_header(shell, node);
            shell_assign(shell, node->name, alternative);
            if (!evaluate_pass(shell, node->body, certain))
                return false;
        }
    }
    return true;
}

static Status evaluate_for(Shell *shell, const Node *node)
{
    Part all = {PART_PARAMETER, true, .parameter = &(Parameter){.name = S("@")}};
    shell->place = place_of_header(shell, node);
    Fields items = expand_words(shell, node->over_arguments ? &(Word){.parts = &all} : node->words);
    for (size_t i = 0, number; i < items.len; i++) {
        bool only_counts = i > 1 && str_to_size(field_text(items, i), &number);
        bool adds_nothing =
            (only_counts && shell->loops >= LIMIT_SHELL_THOROUGH_LOOPS) ||
            (i > 0 && effort_is_hurried(shell) && !effort_print(shell, items.items[i].value));
        if (!adds_nothing && !evaluate_item(shell, node, &items.items[i]))
            break;
    }
    return STATUS_LIKELY;
}

/* A loop goes on for as long as it uses up known lines or arguments. */
static Status evaluate_while(Shell *shell, const Node *node)
{
    size_t idle_passes = shell->loops < LIMIT_SHELL_THOROUGH_LOOPS ? 2 : 1;
    while (idle_passes > 0 && goes_on(shell)) {
        size_t lines = shell->lines_read;
        Status holds = evaluate_list(shell, node->test);
        if (shell->flow == FLOW_BREAK || shell->flow == FLOW_CONTINUE) {
            shell->flow = FLOW_ON;
            break;
        }
        holds = node->until ? status_not(holds) : holds;
        bool has_read = shell->lines_read != lines;
        size_t arguments = shell->arguments->value->list->len;
        if (holds == STATUS_FALSE || !evaluate_pass(shell, node->body, holds == STATUS_TRUE))
            break;
        idle_passes -= !has_read && shell->arguments->value->list->len >= arguments;
    }
    return STATUS_LIKELY;
}

static Status evaluate_compound(Shell *shell, const Node *node)
{
    switch (node->kind) {
    case NODE_PIPELINE:
        return evaluate_pipeline(shell, node);
    case NODE_CHAIN:
        return evaluate_chain(shell, node);
    case NODE_SUBSHELL:
        return evaluate_subshell(shell, node->body);
    case NODE_IF:
        return evaluate_if(shell, node);
    case NODE_CASE:
        return evaluate_case(shell, node);
    case NODE_FOR:
        return evaluate_for(shell, node);
    case NODE_WHILE:
        return evaluate_while(shell, node);
    case NODE_FUNCTION:
        function_define(shell, node);
        return STATUS_TRUE;
    case NODE_TEST:
        return condition_extended(shell, node->words);
    case NODE_ARITHMETIC:
        return condition_arithmetic(shell, expand_text(shell, node->words));
    default:
        return evaluate_list(shell, node->body);
    }
}

static Status evaluate_node(Shell *shell, const Node *node)
{
    if (!shell_descend(shell))
        return STATUS_UNKNOWN;
    Status status;
    if (node->kind == NODE_SIMPLE) {
        ((Node *)node)->was_evaluated = true;
        status = evaluate_simple(shell, node);
    } else {
        Place place = shell->place;
        Redirection redirection = redirect_begin(shell, node->redirects);
        status = evaluate_compound(shell, node);
        shell->place = place;
        redirect_end(shell, &redirection);
    }
    shell->depth--;
    return node->negated ? status_not(status) : status;
}
