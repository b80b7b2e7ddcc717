#include "hooks/judge/builtin/touches.h"

#include <glob.h>

#include "hooks/judge/builtin/patch_input.h"
#include "scanner/base/path.h"

typedef struct {
    const Plan *plan;
    Arena *arena;
    const Job *job;
    TouchList touches;
} Reader;

static bool has_known(const Value *word)
{
    VALUE_EACH (item, word)
        if (value_is_known(item, NULL) && item->text.len)
            return true;
    return false;
}

static void add_text(Reader *r, TouchKind kind, Str word)
{
    const Job *job = r->job;
    const Source *code = job->effect->kind == EFFECT_CALL ? job->effect->place.source : NULL;
    bool is_option = str_at(word, 0) == '-' && (word.len == 1 || kind == TOUCH_LOADS);
    if (word.len == 0 || is_option || str_starts(word, S("/dev/")))
        return;
    VALUE_EACH (folder, job->folder)
        VEC_PUSH(r->arena, &r->touches,
                 (Touch){kind, job->verb, word, word_path(r->arena, word_text(folder), word),
                         has_known(job->folder), .effect = job->effect, .job = job, .code = code});
}

static void add(Reader *r, TouchKind kind, const Value *word)
{
    size_t first = r->touches.len;
    VALUE_EACH (item, word)
        add_text(r, kind, word_text(item));
    for (size_t i = first; i < r->touches.len; i++)
        r->touches.items[i].has_default &= has_known(word);
}

static void add_each(Reader *r, TouchKind kind, ValueList words)
{
    for (size_t i = 0; i < words.len; i++)
        add(r, kind, words.items[i]);
}

static void add_folder(Reader *r, TouchKind kind)
{
    add_text(r, kind, S("."));
}

/* A path may stand after --option= or -o, and before the colon of a mount. */
static void add_handed(Reader *r, const Value *word)
{
    VALUE_EACH (item, word) {
        Str text = word_text(item);
        size_t equals = str_find_byte(text, '=');
        if (equals != NOT_FOUND && !str_contains(str_slice(text, 0, equals), S(" ")))
            text = str_skip(text, equals + 1);
        else if (str_at(text, 0) == '-')
            text = str_contains(text, S("/")) ? str_skip(text, 2) : S("");
        TouchKind kind = str_ends(text, S(":ro")) ? TOUCH_SHOWN : TOUCH_HANDED;
        text = str_slice(text, 0, str_find_byte(text, ':'));
        if (!str_contains(text, S("\n")))
            add_text(r, kind, text);
    }
}

static bool excludes(Str word)
{
    return str_at(word, 0) == '-' &&
           (str_contains(word, S("exclude")) || str_contains(word, S("ignore")));
}

static void hand_over(Reader *r, ValueList words)
{
    if (r->job->effect->kind != EFFECT_CALL)
        add_folder(r, TOUCH_HANDED);
    for (size_t i = 0; i < words.len; i++) {
        Str word = word_text(words.items[i]);
        if (!excludes(word))
            add_handed(r, words.items[i]);
        else if (!str_contains(word, S("=")))
            i++;
    }
}

static void hand_over_matches(Reader *r, Str pattern)
{
    glob_t found;
    Str whole = word_path(r->arena, word_text(r->job->folder), pattern);
    if (path_is_absolute(pattern) || glob(whole.ptr, GLOB_NOSORT, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_text(r, TOUCH_HANDED, str_copy(r->arena, str_from(found.gl_pathv[i])));
    globfree(&found);
}

/* In code that is not followed, any word with a slash may be a path. */
static void hand_over_strings(Reader *r, Str code)
{
    for (size_t at = 0, end = 0; at < code.len; at = ++end) {
        while (end < code.len && !strchr(" \t\n\"'`<>(),;=", code.ptr[end]))
            end++;
        Str word = str_slice(code, at, end);
        if (str_strip_prefix(&word, S("~/")))
            word = path_join(r->arena, r->plan->context.host->home, word);
        if (!str_contains(word, S("/")) || hole_in(word))
            continue;
        add_text(r, TOUCH_HANDED, word);
        if (str_contains(word, S("*")))
            hand_over_matches(r, word);
    }
}

static bool is_on_another_host(const Value *word)
{
    Str text = word_text(word);
    return str_contains(str_slice(text, 0, str_find_byte(text, '/')), S(":"));
}

/* What goes into a folder may replace a name there, as in `cp -r fixed/node_modules .` */
static void add_destination(Reader *r, const Value *destination, ValueList sources)
{
    add(r, TOUCH_CHANGES, destination);
    Str folder, source;
    for (size_t i = 0; i < sources.len && value_is_known(destination, &folder); i++)
        if (value_is_known(sources.items[i], &source) && !str_in(path_base(source), ". .. /"))
            add_text(r, TOUCH_CHANGES, path_join(r->arena, folder, path_base(source)));
}

static void add_transfer(Reader *r)
{
    ValueList sources = r->job->operands;
    if (!job_option(r->job, OPTION_INTO) && sources.len == 1)
        add_folder(r, TOUCH_WORKS);
    else if (!job_option(r->job, OPTION_INTO) && sources.len &&
             !is_on_another_host(sources.items[--sources.len]))
        add_destination(r, sources.items[sources.len], sources);
    if (r->job->conduct.files & FILES_MOVES)
        add_each(r, TOUCH_REMOVES, sources);
}

static void add_patched(Reader *r)
{
    StrList paths = {0};
    if (!patch_input_paths(r->plan, r->job, &paths))
        add_folder(r, TOUCH_UNSEEN);
    for (size_t i = 0; i < paths.len; i++)
        add_text(r, TOUCH_CHANGES, paths.items[i]);
}

/* As in `cat FILE | sh` and `eval "$(cat FILE)"`. */
static void add_unknown_code(Reader *r, const Value *code)
{
    if (!hole_in(word_text(code)))
        return;
    add(r, TOUCH_HANDED, value_unknown());
    StrList files = plan_input_files(r->plan, r->job->effect);
    for (size_t i = 0; i < files.len; i++)
        add_text(r, TOUCH_RUNS, files.items[i]);
}

static void add_script(Reader *r)
{
    const Job *job = r->job;
    const Value *code = job_code(job);
    if (!code && job->operands.len)
        add(r, TOUCH_RUNS, job->operands.items[0]);
    if (job->is_followed || job_is_screened(job) || !(code || job->operands.len))
        return;
    if (code) {
        hand_over(r, job->operands);
        hand_over_strings(r, word_text(code));
        add_unknown_code(r, code);
    } else {
        hand_over(r, words_from(job->operands, 1));
    }
}

/* The operands, and the values of options that the entry does not declare; but not --ignore's. */
static void add_loaded(Reader *r)
{
    const Job *job = r->job;
    for (size_t i = 1, next = 0; i < job->argv.len && next < job->operands.len; i++) {
        if (job->argv.items[i] != job->operands.items[next])
            continue;
        Str before = word_text(job->argv.items[i - 1]);
        if (!excludes(before) || str_contains(before, S("=")))
            add(r, TOUCH_LOADS, job->argv.items[i]);
        next++;
    }
    for (size_t i = 0; i < job->options.len; i++)
        if (job->options.items[i].use == OPTION_SWITCH && !excludes(job->options.items[i].name))
            add(r, TOUCH_LOADS, job->options.items[i].value);
}

static void add_operands(Reader *r)
{
    const Job *job = r->job;
    unsigned files = job->conduct.files;
    if (files & (FILES_CHANGES | FILES_FORMATS))
        add_each(r, TOUCH_CHANGES, job->operands);
    if (files & FILES_FORMATS && !job->operands.len)
        add_folder(r, files & FILES_DELETES ? TOUCH_REMOVES : TOUCH_CHANGES);
    if (files & FILES_EDITS)
        add_each(r, TOUCH_EDITS, job->operands);
    if (files & FILES_CREATES)
        add_each(r, TOUCH_CREATES, job->operands);
    if (files & FILES_DELETES)
        add_each(r, TOUCH_REMOVES, job->operands);
    if (files & (FILES_COPIES | FILES_MOVES))
        add_transfer(r);
    if (files & FILES_WORKS && !job_option(job, OPTION_INTO))
        add_folder(r, TOUCH_WORKS);
    if (files & FILES_BUILDS)
        add_folder(r, TOUCH_BUILDS);
    if (files & (FILES_BUILDS | FILES_LOADS))
        add_loaded(r);
    if (files & FILES_DOUBTFUL || job->doubted.len) {
        add_folder(r, TOUCH_SHOWN);
        add_each(r, TOUCH_SHOWN, job->operands);
    }
    if (files & FILES_PATCHES)
        add_patched(r);
    if (files & FILES_SCRIPT)
        add_script(r);
}

/* find -delete removes what it finds, which is what its output stands for. */
static void add_found(Reader *r)
{
    const Value *found = r->job->effect->output;
    add(r, TOUCH_REMOVES, found ? found : value_unknown());
}

static bool suggests_output(Arena *arena, Str option)
{
    static const char *const parts[] = {"-out",     "-dest",   "-log-file",
                                        "-logfile", "-report", "-save"};
    option = str_lower(arena, option);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (str_contains(option, str_from(parts[i])))
            return true;
    return false;
}

/* No entry lists all of a program's options, so one such as --out-dir is not taken on trust. */
static void add_undeclared(Reader *r)
{
    const Job *job = r->job;
    bool starts_another = job->conduct.files & (FILES_RUNS | FILES_WRAPS | FILES_REMOTE);
    for (size_t i = 1; i < job->argv.len && !starts_another; i++) {
        Str word = word_text(job->argv.items[i]);
        size_t equals = str_find_byte(word, '=');
        if (str_at(word, 0) != '-' || !suggests_output(r->arena, str_slice(word, 0, equals)))
            continue;
        const Value *value = job->argv.items[i + (equals == NOT_FOUND && i + 1 < job->argv.len)];
        if (value_is_known(value, &word) && str_contains(word, S("/")))
            add_handed(r, value);
    }
}

/* GIT_DIR=x git ..., and PYTHONPATH=x python ... */
static void add_variables(Reader *r)
{
    unsigned files = r->job->conduct.files;
    if (files & FILES_WORKS)
        for (Str names = S("GIT_DIR GIT_WORK_TREE"), name; str_next(&names, ' ', &name);)
            add(r, TOUCH_WORKS, job_variable(r->job, name));
    if (!(files & (FILES_SCRIPT | FILES_BUILDS | FILES_LOADS)))
        return;
    Str names = S("PYTHONPATH NODE_PATH RUBYLIB PERL5LIB CLASSPATH");
    for (Str name; str_next(&names, ' ', &name);) {
        Str folders = word_text(job_variable(r->job, name));
        for (Str folder; str_next(&folders, ':', &folder);)
            add_text(r, TOUCH_LOADS, folder);
    }
}

static void add_job(Reader *r)
{
    const Job *job = r->job;
    unsigned files = job->conduct.files;
    if (job->effect->kind == EFFECT_COMMAND && str_contains(word_text(job->argv.items[0]), S("/")))
        add(r, TOUCH_RUNS, job->argv.items[0]);
    if (job->conduct.habits & HABIT_EXPRESSION && files & FILES_DELETES)
        add_found(r);
    else
        add_operands(r);
    for (size_t i = 0; i < job->options.len; i++) {
        const JobOption *option = &job->options.items[i];
        if (option->use == OPTION_OUTPUT || option->use == OPTION_INTO)
            add(r, files & FILES_WORKS ? TOUCH_WORKS : TOUCH_CHANGES, option->value);
        else if (option->use == OPTION_HANDED)
            add_handed(r, option->value);
        else if (option->use == OPTION_LOADS)
            add(r, TOUCH_LOADS, option->value);
    }
    add_undeclared(r);
    add_variables(r);
    bool is_lost = files & FILES_WRAPS && job->operands.len && !job->is_followed;
    if (is_lost)
        add_unknown_code(r, job->operands.items[0]);
    if (files & FILES_UNKNOWN || job->is_vague || is_lost)
        hand_over(r, words_from(job->argv, 1));
    for (size_t i = 0; i < job->doubted.len; i++)
        hand_over_strings(r, job->doubted.items[i]);
}

static void add_effect(Reader *r, const Effect *effect, TouchKind kind, const Value *paths)
{
    const Source *code = effect->redirection ? NULL : effect->place.source;
    VALUE_EACH (item, paths) {
        Str path = word_text(item);
        /* A call that writes to some unknown handle is seen where it opens the handle. */
        if (path.len && (!code || !hole_in(path)))
            VEC_PUSH(r->arena, &r->touches,
                     (Touch){kind, code ? effect->verb : S(">"), code ? path : effect->written,
                             path, has_known(paths), effect, .code = code});
    }
}

/* Redirections, and the writes that the engine itself sees in inline code. */
static void add_writes(Reader *r, const Effect *effect)
{
    const Source *source = effect->place.source;
    bool is_in_code =
        source && !language_is_shell(source->language) && source->language != LANGUAGE_SQL;
    bool writes = effect->kind == EFFECT_WRITE || effect->kind == EFFECT_COPY ||
                  effect->kind == EFFECT_MOVE || effect->kind == EFFECT_LINK;
    if (effect->remote || !writes || !(effect->redirection || is_in_code))
        return;
    add_effect(r, effect, TOUCH_CHANGES, effect->target);
    if (effect->kind == EFFECT_MOVE)
        add_effect(r, effect, TOUCH_REMOVES, effect->source);
}

TouchList touches_of(const Plan *plan)
{
    Reader r = {plan, .arena = plan->context.arena};
    for (size_t i = 0; i < plan->jobs.len; i++) {
        r.job = plan->jobs.items[i];
        if (!r.job->is_remote)
            add_job(&r);
    }
    for (size_t i = 0; i < plan->reading->effects.len; i++)
        add_writes(&r, &plan->reading->effects.items[i]);
    return r.touches;
}

bool touch_changes(TouchKind kind)
{
    return kind == TOUCH_CHANGES || kind == TOUCH_CREATES || kind == TOUCH_REMOVES ||
           kind == TOUCH_WORKS || kind == TOUCH_UNSEEN;
}

bool touch_is_new(Arena *arena, Map *seen, const Touch *touch)
{
    char kind = (char)touch->kind;
    return map_add(arena, seen,
                   str_concat(arena, str_concat(arena, touch->verb, (Str){&kind, 1}), touch->path));
}
