/* Entries are tried in order. Each that fits may declare more options, so the words are sorted
 * into options and operands afresh after it. */
#include "hooks/judge/builtin/job.h"

#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"

enum { LONGEST_CLUSTER = 16, LONGEST_VERB = 4 };

typedef struct {
    const JobContext *context;
    Job job;
    bool is_call;
    size_t subcommands; /* how many of the operands are */
    size_t next;        /* the word to read */
} Reader;

static bool has_word(Str words, Str word)
{
    for (Str one; str_next(&words, ' ', &one);)
        if (str_eq(one, word))
            return true;
    return false;
}

/* An option that is declared twice has the use that comes later in OptionUse; a switch wins. */
static OptionUse use_of(const Conduct *conduct, Str name)
{
    if (has_word(conduct->options[OPTION_SWITCH], name))
        return OPTION_SWITCH;
    size_t use = OPTION_USE_COUNT - 1;
    while (use > OPTION_SWITCH && !has_word(conduct->options[use], name))
        use--;
    return (OptionUse)use;
}

/* `attached` has a NULL .ptr if the option's own word holds no value. */
static void add_option(Reader *r, Str name, Str attached)
{
    Job *job = &r->job;
    JobOption option = {name, use_of(&job->conduct, name), NULL};
    if (attached.ptr) {
        option.value = value_text(r->context->arena, attached, NULL);
    } else if (option.use == OPTION_COMMAND) {
        job->inner = words_from(job->argv, r->next);
        r->next = job->argv.len;
    } else if (option.use != OPTION_SWITCH && r->next < job->argv.len) {
        option.value = job->argv.items[r->next++];
    }
    VEC_PUSH(r->context->arena, &job->options, option);
}

/* -abc, or tar's abc, whose values all follow in words of their own. */
static void read_letters(Reader *r, Str letters, bool may_attach)
{
    for (size_t i = 0; i < LONGEST_CLUSTER && is_alnum(str_at(letters, i)); i++) {
        Str name = str_concat(r->context->arena, S("-"), str_slice(letters, i, i + 1));
        bool attaches =
            may_attach && i + 1 < letters.len && use_of(&r->job.conduct, name) != OPTION_SWITCH;
        add_option(r, name, attaches ? str_skip(letters, i + 1) : (Str){0});
        if (attaches)
            return;
    }
}

/* Says whether the word is an option, and reads it if so. */
static bool read_option(Reader *r, Str word)
{
    const Conduct *conduct = &r->job.conduct;
    size_t equals = str_find_byte(word, '=');
    Str name = str_slice(word, 0, equals);
    bool is_declared = name.len && use_of(conduct, name) != OPTION_SWITCH;
    bool has_dash = word.len > 1 && word.ptr[0] == '-';
    bool is_whole = has_dash
                        ? is_declared || word.ptr[1] == '-' || conduct->habits & HABIT_LONG_OPTIONS
                        : is_declared && equals != NOT_FOUND;
    if (is_whole)
        add_option(r, name, equals == NOT_FOUND ? (Str){0} : str_skip(word, equals + 1));
    else if (has_dash)
        read_letters(r, str_skip(word, 1), true);
    else if (r->next == 2 && conduct->habits & HABIT_BARE_OPTIONS)
        read_letters(r, word, false);
    else
        return false;
    return true;
}

static bool starts_expression(Str word)
{
    return str_in(word, "( !") || (str_at(word, 0) == '-' && word.len > 2);
}

static void sort_words(Reader *r)
{
    Job *job = &r->job;
    const Conduct *conduct = &job->conduct;
    job->options.len = job->operands.len = job->inner.len = 0;
    bool options_ended = r->is_call, in_expression = false;
    for (r->next = 1; r->next < job->argv.len;) {
        const Value *word = job->argv.items[r->next++];
        in_expression |= conduct->habits & HABIT_EXPRESSION && starts_expression(word_text(word));
        if (!options_ended && str_is(word_text(word), "--")) {
            options_ended = true;
        } else if (options_ended || !read_option(r, word_text(word))) {
            if (in_expression)
                continue;
            VEC_PUSH(r->context->arena, &job->operands, word);
            options_ended |= conduct->files & (FILES_SCRIPT | FILES_RUNS) &&
                             job->operands.len > r->subcommands + conduct->skip;
        }
    }
}

static bool is_set(const Reader *r, Str name)
{
    const Value *exported = r->job.effect->environment;
    const Value *value = exported ? map_get(&exported->record->fields, name) : NULL;
    if (value)
        return value->kind != VALUE_TEXT || value->text.len;
    StrList environment = r->context->host->environment;
    for (size_t i = 0; i < environment.len; i++)
        if (str_starts(environment.items[i], name) &&
            str_at(environment.items[i], name.len) == '=' &&
            environment.items[i].len > name.len + 1)
            return true;
    return false;
}

/* Most patterns are plain words, which their first letter rules out. */
static bool fits_pattern(Str pattern, Str text)
{
    char first = str_at(pattern, 0);
    return (!is_alnum(first) || first == str_at(text, 0)) && glob_match(pattern, text, 0);
}

/* -o, -o=PATTERN or $VARIABLE. Gives the option that meets it, or the variable. */
static Str meeting(const Reader *r, Str condition)
{
    if (str_at(condition, 0) == '$')
        return is_set(r, str_skip(condition, 1)) ? condition : S("");
    size_t equals = str_find_byte(condition, '=');
    for (size_t i = 0; i < r->job.options.len; i++) {
        const JobOption *option = &r->job.options.items[i];
        if (fits_pattern(str_slice(condition, 0, equals), option->name) &&
            (equals == NOT_FOUND ||
             glob_match(str_skip(condition, equals + 1), word_text(option->value), 0)))
            return option->name;
    }
    return S("");
}

static bool fits_any(Str patterns, char separator, Str text)
{
    for (Str pattern; str_next(&patterns, separator, &pattern);)
        if (fits_pattern(pattern, text))
            return true;
    return false;
}

typedef struct {
    size_t at;          /* the operand to try */
    size_t subcommands; /* how many the key has spelled out */
    size_t last_word;   /* how many there are up to the last plain word that it spelled */
    bool is_loose;      /* it has passed a * or a ... */
    bool may_skip;
    Str option;
} Fit;

static bool fit_operand(Reader *r, Fit *fit, Str patterns)
{
    ValueList operands = r->job.operands;
    bool is_optional = str_strip_prefix(&patterns, S("[")) && str_strip_suffix(&patterns, S("]"));
    while (fit->may_skip && fit->at < operands.len &&
           !fits_any(patterns, '|', word_text(operands.items[fit->at])))
        fit->at++;
    fit->may_skip = false;
    fit->is_loose |= str_is(patterns, "*");
    if (fit->at == operands.len)
        return is_optional;
    const Value *operand = operands.items[fit->at];
    if (!fits_any(patterns, '|', word_text(operand))) {
        r->job.is_vague |=
            !fit->is_loose && (operand->kind != VALUE_TEXT || value_is_unknown(operand));
        return is_optional;
    }
    fit->at++;
    fit->subcommands += !fit->is_loose;
    if (!r->is_call && !str_contains(patterns, S("*")))
        fit->last_word = fit->at;
    return true;
}

static bool fit_condition(const Reader *r, Fit *fit, Str conditions)
{
    fit->option = S("");
    for (Str condition; !fit->option.len && str_next(&conditions, '|', &condition);)
        fit->option = meeting(r, condition);
    return fit->option.len;
}

/* `key` is what follows the program's name. */
static bool fits(Reader *r, Str key, Fit *fit)
{
    for (Str word; str_next(&key, ' ', &word);) {
        if (str_is(word, "..."))
            fit->may_skip = fit->is_loose = true;
        else if (str_at(word, 0) == '-' || str_at(word, 0) == '$' ? !fit_condition(r, fit, word)
                                                                  : !fit_operand(r, fit, word))
            return false;
    }
    return true;
}

static Str verb_of(const Reader *r, Fit fit)
{
    Buf verb = {.arena = r->context->arena};
    buf_add(&verb, r->job.name);
    size_t count = fit.last_word > r->subcommands ? fit.last_word : r->subcommands;
    for (size_t i = 0; i < count && i < LONGEST_VERB && i < r->job.operands.len; i++) {
        buf_add_byte(&verb, ' ');
        buf_add(&verb, word_text(r->job.operands.items[i]));
    }
    if (str_at(fit.option, 0) == '-') {
        buf_add_byte(&verb, ' ');
        buf_add(&verb, fit.option);
    }
    return buf_str(&verb);
}

static void apply_rows(Reader *r, RowList rows)
{
    Job *job = &r->job;
    sort_words(r);
    for (size_t i = 0; i < rows.len; i++) {
        Str key = rows.items[i].key, names;
        Fit fit = {0};
        str_next(&key, ' ', &names);
        if ((str_is(rows.items[i].name, "*") && !fits_any(names, '|', job->name)) ||
            !fits(r, key, &fit))
            continue;
        entry_apply(r->context->arena, knowledge_entry(r->context->knowledge, &rows.items[i]),
                    &job->conduct);
        r->subcommands = fit.subcommands > r->subcommands ? fit.subcommands : r->subcommands;
        sort_words(r);
        job->verb = verb_of(r, fit);
        job->familiarity = JOB_KNOWN;
    }
}

/* Where either has alternatives, the folder is not known. */
static const Value *moved(Arena *arena, const Value *folder, const Value *word)
{
    if (word->kind == VALUE_TEXT && path_is_absolute(word->text))
        return word;
    if (folder->kind != VALUE_TEXT || word->kind != VALUE_TEXT)
        return value_unknown();
    return value_text(arena, word_path(arena, folder->text, word->text), NULL);
}

static void settle_operands(Reader *r)
{
    Job *job = &r->job;
    job->operands = words_from(job->operands, r->subcommands + job->conduct.skip);
    if (job->conduct.take && job->operands.len > job->conduct.take)
        job->operands.len = job->conduct.take;
    if (job->conduct.files & FILES_RUNS && !job->inner.len)
        job->inner = job->operands;
    for (size_t i = 0; i < job->options.len; i++) {
        const JobOption *option = &job->options.items[i];
        if (option->use == OPTION_FOLDER && option->value)
            job->folder = moved(r->context->arena, job->folder, option->value);
    }
}

static void doubt(Reader *r, const Value *word)
{
    if (word && fits_any(r->job.conduct.doubts, ' ', word_text(word)))
        VEC_PUSH(r->context->arena, &r->job.doubted, word_text(word));
}

/* A call that is doubted, as eval is, may run any of the code's strings. */
static void find_doubts(Reader *r)
{
    Job *job = &r->job;
    if (job->conduct.doubts.len == 0)
        return;
    for (size_t i = 1; i < job->argv.len; i++)
        doubt(r, job->argv.items[i]);
    doubt(r, job_code(job));
    if (r->is_call && job->doubted.len)
        VEC_PUSH(r->context->arena, &job->doubted, place_text(job->effect->place));
}

/* A wrapper's --help may be its command's; `rm help` and `pytest -v` ask for none. */
static void notice_help(Reader *r)
{
    Job *job = &r->job;
    Conduct *conduct = &job->conduct;
    Str last = word_text(job->argv.items[job->argv.len - 1]);
    bool is_alone = job->argv.len == 2;
    bool surely = meeting(r, S("--help")).len || (is_alone && str_in(last, "-h -V")) ||
                  (str_in(last, "--version -version -help") && meeting(r, last).len);
    bool probably = str_in(last, "help -h") || (is_alone && str_in(last, "-v version")) ||
                    (job->argv.len > 1 && str_is(word_text(job->argv.items[1]), "help"));
    if (surely || (probably && job->argv.len > 1))
        conduct->prompt = PROMPT_QUIET;
    if (surely && !(conduct->files & (FILES_WRAPS | FILES_REMOTE)))
        conduct->files = FILES_READS;
}

static Reader reader_of(const JobContext *context, const Effect *effect, ValueList argv, Str name)
{
    return (Reader){context, .job = {effect, argv, name, name, .familiarity = JOB_UNKNOWN}};
}

/* wrangler@3 is wrangler, and python3.12 is python where it has no entry of its own. */
static RowList rows_of_program(const Knowledge *knowledge, Str *name)
{
    size_t at = str_find_last_byte(*name, '@');
    *name = at ? str_slice(*name, 0, at) : *name;
    str_strip_suffix(name, S(".exe"));
    RowList rows =
        str_is(*name, "*") ? (RowList){0} : knowledge_rows(knowledge, SECTION_PROGRAMS, *name);
    Str stem = *name;
    while (stem.len && (is_digit(stem.ptr[stem.len - 1]) || stem.ptr[stem.len - 1] == '.'))
        stem.len--;
    return rows.len || stem.len == name->len ? rows
                                             : knowledge_rows(knowledge, SECTION_PROGRAMS, stem);
}

/* Whether a program that is named by its path is a script or a build, and not an installed tool. */
static bool is_local(Str path, bool has_entry)
{
    Str folder = path_dir(path);
    if (str_in(folder, "bin ./bin ../bin"))
        return !has_entry;
    return !str_in(path_base(folder), "bin .bin sbin shims libexec");
}

Job job_of_command(const JobContext *context, const Effect *effect, ValueList argv,
                   const Value *folder)
{
    Str path = word_text(argv.items[0]);
    bool is_path = str_contains(path, S("/")) && str_at(path, 0) != '@';
    Str name = is_path ? path_base(path) : path;
    RowList rows = rows_of_program(context->knowledge, &name);
    Reader r = reader_of(context, effect, argv, name);
    r.job.folder = folder;
    apply_rows(&r, rows);
    Conduct *conduct = &r.job.conduct;
    /* ./scripts/install is not install(1), though ./supabase may well be supabase. */
    if (is_path && is_local(path, rows.len)) {
        r.job.familiarity = JOB_LOCAL;
        *conduct = (Conduct){.prompt = conduct->prompt & ~(unsigned)PROMPT_QUIET};
        sort_words(&r);
    }
    conduct->files = conduct->files ? conduct->files : FILES_UNKNOWN;
    notice_help(&r);
    settle_operands(&r);
    find_doubts(&r);
    return r.job;
}

Job job_guessed(const JobContext *context, const Effect *effect, ValueList argv)
{
    Reader r = reader_of(context, effect, argv,
                         str_lower(context->arena, path_base(word_text(argv.items[0]))));
    apply_rows(&r, knowledge_rows(context->knowledge, SECTION_PROGRAMS, S("*")));
    notice_help(&r);
    return r.job;
}

/* os.remove by that name; else by .remove, which is any call of that name. */
static RowList rows_of_call(const JobContext *context, Str verb)
{
    RowList rows = knowledge_rows(context->knowledge, SECTION_CALLS, verb);
    size_t dot = str_find_last_byte(verb, '.');
    Str last = dot == NOT_FOUND ? str_concat(context->arena, S("."), verb) : str_skip(verb, dot);
    return rows.len ? rows : knowledge_rows(context->knowledge, SECTION_CALLS, last);
}

Job job_of_call(const JobContext *context, const Effect *call)
{
    Arena *arena = context->arena;
    RowList rows = rows_of_call(context, call->verb);
    Conduct first = {0};
    if (rows.len)
        entry_apply(arena, knowledge_entry(context->knowledge, &rows.items[0]), &first);
    ValueList argv = {0};
    VEC_PUSH(arena, &argv, value_text(arena, call->verb, NULL));
    if (call->source || first.habits & HABIT_METHOD)
        VEC_PUSH(arena, &argv, call->source ? call->source : value_unknown());
    for (size_t i = 0; i < call->argv.len; i++)
        VEC_PUSH(arena, &argv, call->argv.items[i]);

    Reader r = reader_of(context, call, argv, call->verb);
    r.is_call = true;
    r.job.folder = call->target ? call->target : value_text(arena, context->host->cwd, NULL);
    apply_rows(&r, rows);
    r.job.conduct.files = r.job.conduct.files ? r.job.conduct.files : FILES_UNKNOWN;
    settle_operands(&r);
    find_doubts(&r);
    return r.job;
}

const Value *job_option(const Job *job, OptionUse use)
{
    for (size_t i = job->options.len; i > 0; i--)
        if (job->options.items[i - 1].use == use)
            return job->options.items[i - 1].value;
    return NULL;
}

const Value *job_code(const Job *job)
{
    const Value *code = job_option(job, OPTION_CODE);
    if (code || !(job->conduct.files & FILES_SCRIPT))
        return code;
    Str script = job->operands.len ? word_text(job->operands.items[0]) : S("-");
    if (str_starts(script, S("/dev/fd/")))
        return value_unknown();
    return str_in(script, "- /dev/stdin") ? job->effect->source : NULL;
}

bool job_is_screened(const Job *job)
{
    return job->conduct.doubts.len && !job->doubted.len && value_is_known(job_code(job), NULL);
}

Str word_path(Arena *arena, Str folder, Str word)
{
    return str_at(word, 0) == HOLE_OPEN ? word : path_join(arena, folder, word);
}
