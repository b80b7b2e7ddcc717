#include "hooks/judge/builtin/origin.h"

#include "hooks/ownership/checkout.h"
#include "scanner/base/buf.h"
#include "scanner/base/path.h"

enum { MOST_STEPS = 256 };

#define TEMPORARY_VARIABLES "TMPDIR TMP TEMP RUNNER_TEMP XDG_RUNTIME_DIR"
#define TEMPORARY_FOLDERS "/tmp /var/tmp /private/tmp /dev/shm"
#define WORD_VARIABLES "RANDOM SRANDOM SECONDS EPOCHSECONDS PPID BASHPID UID USER LOGNAME HOSTNAME"

typedef struct {
    const Plan *plan;
    Arena *arena;
    Origins origins;
    size_t steps;
    StrList dropped; /* patterns for the paths that filters on the way take out */
} Tracer;

static void trace(Tracer *t, Str path);

/* The path with `text` in place of the hole. */
static void trace_with(Tracer *t, Str path, Hole hole, Str folder, Str text)
{
    Str whole = str_format(t->arena, "%.*s%.*s%.*s", STR_ARG(str_slice(path, 0, hole.start)),
                           STR_ARG(text), STR_ARG(str_skip(path, hole.end)));
    trace(t, word_path(t->arena, folder, whole));
}

static void trace_lines(Tracer *t, Str path, Hole hole, const Job *job, const Value *value)
{
    t->origins.is_open |= !value;
    VALUE_EACH (item, value)
        for (Str rest = str_replace(t->arena, word_text(item), S("\0"), S("\n")), line;
             str_next(&rest, '\n', &line);)
            if (line.len)
                trace_with(t, path, hole, word_text(job->folder), line);
}

static Str top_of_checkout(Arena *arena, Str folder)
{
    for (Str top = path_clean(arena, folder); top.len > 1 && !hole_in(top); top = path_dir(top))
        if (checkout_at(arena, top).len)
            return top;
    return folder;
}

static void add_search(Tracer *t, Search search, Str root, Str spelled)
{
    for (size_t i = 0; i < t->dropped.len; i++)
        VEC_PUSH(t->arena, &search.except, t->dropped.items[i]);
    search.root = root;
    search.spelled = spelled;
    if (hole_in(root))
        trace(t, root);
    else
        VEC_PUSH(t->arena, &t->origins.searches, search);
}

/* find's own names come with their root before them. */
static void trace_found(Tracer *t, Str root, const Job *job)
{
    static const Value here = {.kind = VALUE_TEXT, .text = {".", 1}};
    Search search = search_of(t->arena, job);
    ValueList roots =
        job->operands.len ? job->operands : (ValueList){&(const Value *){&here}, 1, 1};
    Str folder = word_text(job->folder), clean_root = path_clean(t->arena, root);
    bool is_placed = false;
    for (size_t i = 0; i < roots.len; i++) {
        VALUE_EACH (word, roots.items[i]) {
            Str path = word_path(t->arena, folder, word_text(word));
            if (root.len && !str_eq(path_clean(t->arena, path), clean_root))
                continue;
            add_search(t, search, path, word_text(word));
            is_placed = true;
        }
    }
    if (!is_placed)
        add_search(t, search, root, root);
}

/* Through `grep -v 'node_modules\|^./dist'`, each alternative is taken for plain text. */
static void trace_filtered(Tracer *t, Str path, Hole hole, const Job *filter)
{
    size_t before = t->dropped.len;
    Str patterns = word_text(filter->argv.items[filter->argv.len - 1]);
    patterns = filter->conduct.habits & HABIT_DROPS
                   ? str_replace(t->arena, patterns, S("\\"), S(""))
                   : S("");
    for (Str text; str_next(&patterns, '|', &text);) {
        while (str_at(text, 0) == '^' || str_at(text, 0) == '(')
            text = str_skip(text, 1);
        str_strip_suffix(&text, S(")"));
        if (text.len)
            VEC_PUSH(t->arena, &t->dropped, str_format(t->arena, "/*%.*s*", STR_ARG(text)));
    }
    trace_lines(t, path, hole, filter, filter->effect->source);
    t->dropped.len = before;
}

/* Says whether the job's entry tells what it prints. */
static bool trace_output(Tracer *t, Str path, Hole hole, const Job *job)
{
    unsigned prints = job->conduct.prints;
    Str before = str_slice(path, 0, hole.start), folder = word_text(job->folder);
    if (job->is_vague || job->doubted.len || !folder.len)
        return false;
    if (prints & (PRINTS_WORD | PRINTS_TRACKED))
        trace_with(t, path, hole, word_text(job->effect->target), S("name"));
    else if (prints & PRINTS_TOP)
        trace_with(t, path, hole, folder, top_of_checkout(t->arena, folder));
    else if (prints & PRINTS_FOUND)
        trace_found(t, str_slice(before, 0, str_find_last_byte(before, '/') + 1), job);
    else if (prints & PRINTS_OPERAND && job->operands.len)
        trace_lines(t, path, hole, job, job->operands.items[0]);
    else if (prints & PRINTS_INPUT && !job->operands.len)
        trace_filtered(t, path, hole, job);
    else
        return prints & PRINTS_TEMPORARY;
    return true;
}

/* Below a folder that is named, a hole is taken for a wildcard in one name. That would say nothing
 * of ./$file, or of ~/$file. */
static void trace_below(Tracer *t, Str path, Hole hole)
{
    const Host *host = t->plan->context.host;
    size_t slash = str_find_last_byte(str_slice(path, 0, hole.start), '/');
    if (slash == NOT_FOUND) {
        t->origins.is_open = true;
        return;
    }
    Str root = path_clean(t->arena, str_slice(path, 0, slash + 1));
    Str name = str_skip(path, slash + 1);
    name = str_slice(name, 0, str_find_byte(name, '/'));
    if (str_in(root, TEMPORARY_FOLDERS))
        return;
    t->origins.is_open |= hole.start == slash + 1 && (path_within(host->cwd, root, NULL) ||
                                                      path_within(host->home, root, NULL));
    Buf pattern = {.arena = t->arena};
    for (Hole next; hole_find(name, 0, &next); name = str_skip(name, next.end))
        buf_format(&pattern, "%.*s*", STR_ARG(str_slice(name, 0, next.start)));
    buf_add(&pattern, name);
    Search search = {.depth = 1};
    VEC_PUSH(t->arena, &search.only, buf_str(&pattern));
    add_search(t, search, root, root);
}

static void trace(Tracer *t, Str path)
{
    Hole hole;
    if (++t->steps > MOST_STEPS) {
        t->origins.is_open = true;
        return;
    }
    if (!hole_find(path, 0, &hole)) {
        VEC_PUSH(t->arena, &t->origins.paths, path);
        return;
    }
    bool is_variable = hole.kind == HOLE_VARIABLE;
    const Job *job = map_get(&t->plan->outputs, str_slice(path, hole.start, hole.end));
    if (is_variable ? str_in(hole.name, WORD_VARIABLES) : str_is(hole.name, "number"))
        trace_with(t, path, hole, t->plan->context.host->cwd, S("0"));
    else if (is_variable && !hole.start && str_in(hole.name, TEMPORARY_VARIABLES))
        return;
    else if (!job || !trace_output(t, path, hole, job))
        trace_below(t, path, hole);
}

Origins origins_of(const Plan *plan, Str path)
{
    Tracer t = {plan, .arena = plan->context.arena};
    trace(&t, path);
    return t.origins;
}

Origins origins_of_any_output(const Plan *plan)
{
    Tracer t = {plan, .arena = plan->context.arena};
    bool lists_paths = false;
    for (size_t i = 0; i < plan->outputs.entries.len && !t.origins.is_open; i++) {
        const MapEntry *output = &plan->outputs.entries.items[i];
        const Job *job = output->value;
        lists_paths |= job->conduct.prints & (PRINTS_TEMPORARY | PRINTS_TRACKED | PRINTS_FOUND);
        trace(&t, output->key);
    }
    for (size_t i = 0; i < plan->reading->effects.len; i++) {
        const Effect *effect = &plan->reading->effects.items[i];
        t.origins.is_open |= effect->kind == EFFECT_REACH && effect->reach == REACH_INPUT;
    }
    t.origins.is_open |= !lists_paths;
    return t.origins;
}
