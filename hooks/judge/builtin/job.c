#include "hooks/judge/builtin/job.h"

#include "hooks/judge/builtin/fit.h"
#include "scanner/base/path.h"

enum { MOST_EXPORTS_READ = 256 };

/* Where either has alternatives, the folder is not known. */
static const Value *moved(Arena *arena, const Value *folder, const Value *word)
{
    if (word->kind == VALUE_TEXT && path_is_absolute(word->text))
        return word;
    if (folder->kind != VALUE_TEXT || word->kind != VALUE_TEXT)
        return value_unknown();
    return value_text(arena, word_path(arena, folder->text, word->text), NULL);
}

static void settle_operands(Fitting *f)
{
    Job *job = &f->job;
    Arena *arena = f->context->arena;
    if (job->conduct.enters.len && f->subcommands < job->operands.len) {
        const Value *parent =
            moved(arena, job->folder, value_text(arena, job->conduct.enters, NULL));
        job->folder = moved(arena, parent, job->operands.items[f->subcommands]);
    }
    job->operands = words_from(job->operands, f->subcommands + job->conduct.skip);
    if (job->conduct.take && job->operands.len > job->conduct.take)
        job->operands.len = job->conduct.take;
    if (job->conduct.files & FILES_RUNS && !job->inner.len)
        job->inner = job->operands;
    for (size_t i = 0; i < job->options.len; i++) {
        const JobOption *option = &job->options.items[i];
        if (option->use == OPTION_FOLDER && option->value)
            job->folder = moved(arena, job->folder, option->value);
    }
}

static void doubt(Fitting *f, const Value *word)
{
    if (word && fit_any(f->job.conduct.doubts, ' ', word_text(word)))
        VEC_PUSH(f->context->arena, &f->job.doubted, word_text(word));
}

/* A call that is doubted, as eval is, may run any of the code's strings. */
static void find_doubts(Fitting *f)
{
    Job *job = &f->job;
    if (job->conduct.doubts.len == 0)
        return;
    for (size_t i = 1; i < job->argv.len; i++)
        doubt(f, job->argv.items[i]);
    doubt(f, job_code(job));
    if (f->is_call && job->doubted.len)
        VEC_PUSH(f->context->arena, &job->doubted, place_text(job->effect->place));
}

/* A wrapper's --help may be its command's; `rm help` and `pytest -v` ask for none. */
static void notice_help(Fitting *f)
{
    Job *job = &f->job;
    Conduct *conduct = &job->conduct;
    Str last = word_text(job->argv.items[job->argv.len - 1]);
    bool is_alone = job->argv.len == 2;
    bool surely = fit_option(f, S("--help")).len || (is_alone && str_in(last, "-h -V")) ||
                  (str_in(last, "--version -version -help") && fit_option(f, last).len);
    bool probably = str_in(last, "help -h") || (is_alone && str_in(last, "-v version")) ||
                    (job->argv.len > 1 && str_is(word_text(job->argv.items[1]), "help"));
    if (surely || (probably && job->argv.len > 1))
        conduct->prompt = PROMPT_QUIET;
    if (surely && !(conduct->files & (FILES_WRAPS | FILES_REMOTE)))
        conduct->files = FILES_READS;
}

static Fitting fitting_of(const JobContext *context, const Effect *effect, ValueList argv, Str name)
{
    return (Fitting){context, .job = {effect, argv, name, name, .familiarity = JOB_UNKNOWN}};
}

/* wrangler@3 is wrangler. Where they have no entries of their own, python3.12 is python, and
 * Remove-Item is remove-item. */
static RowList rows_of_program(const Knowledge *knowledge, Str *name)
{
    size_t at = str_find_last_byte(*name, '@');
    *name = at ? str_slice(*name, 0, at) : *name;
    str_strip_suffix(name, S(".exe"));
    if (str_is(*name, "*"))
        return (RowList){0};
    RowList rows = knowledge_rows(knowledge, SECTION_PROGRAMS, *name);
    if (rows.len)
        return rows;
    Str stem = str_contains(*name, S("-")) ? str_lower(knowledge->arena, *name) : *name;
    while (stem.len && (is_digit(stem.ptr[stem.len - 1]) || stem.ptr[stem.len - 1] == '.'))
        stem.len--;
    return knowledge_rows(knowledge, SECTION_PROGRAMS, stem);
}

/* Whether a program that is named by its path is a script or a build, and not an installed tool. */
static bool is_local(Str path, bool has_entry)
{
    Str folder = path_dir(path);
    if (str_in(folder, "bin ./bin ../bin"))
        return !has_entry;
    return !str_in(path_base(folder), "bin .bin sbin shims libexec");
}

static const Value *or_cwd(const JobContext *context, const Value *folder)
{
    return folder ? folder : value_text(context->arena, context->host->cwd, NULL);
}

Job job_of_command(const JobContext *context, const Effect *effect, ValueList argv,
                   const Value *folder)
{
    Str path = word_text(argv.items[0]);
    bool is_path = str_contains(path, S("/")) && str_at(path, 0) != '@';
    Str name = is_path ? path_base(path) : path;
    RowList rows = rows_of_program(context->knowledge, &name);
    Fitting f = fitting_of(context, effect, argv, name);
    f.job.folder = or_cwd(context, folder);
    fit_rows(&f, rows);
    Conduct *conduct = &f.job.conduct;
    /* ./scripts/install is not install(1), though ./supabase may well be supabase. */
    if (is_path && is_local(path, rows.len)) {
        f.job.familiarity = JOB_LOCAL;
        *conduct = (Conduct){.prompt = conduct->prompt & ~(unsigned)PROMPT_QUIET};
        fit_sort_words(&f);
    }
    conduct->files = conduct->files ? conduct->files : FILES_UNKNOWN;
    notice_help(&f);
    settle_operands(&f);
    find_doubts(&f);
    return f.job;
}

Job job_guessed(const JobContext *context, const Effect *effect, ValueList argv)
{
    Fitting f = fitting_of(context, effect, argv,
                           str_lower(context->arena, path_base(word_text(argv.items[0]))));
    fit_rows(&f, knowledge_rows(context->knowledge, SECTION_PROGRAMS, S("*")));
    notice_help(&f);
    return f.job;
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
    /* In p.unlink(), the path is a receiver that the engine knows nothing of. */
    if (argv.len == 1 && first.files & (FILES_CHANGES | FILES_CREATES | FILES_DELETES))
        VEC_PUSH(arena, &argv, value_unknown());

    Fitting f = fitting_of(context, call, argv, call->verb);
    f.is_call = true;
    f.job.folder = or_cwd(context, call->target);
    fit_rows(&f, rows);
    f.job.conduct.files = f.job.conduct.files ? f.job.conduct.files : FILES_UNKNOWN;
    settle_operands(&f);
    find_doubts(&f);
    return f.job;
}

const Value *job_option(const Job *job, OptionUse use)
{
    for (size_t i = job->options.len; i > 0; i--)
        if (job->options.items[i - 1].use == use)
            return job->options.items[i - 1].value;
    return NULL;
}

const Value *job_variable(const Job *job, Str name)
{
    const Export *change = job->effect->exports;
    for (size_t i = 0; change && i < MOST_EXPORTS_READ; i++, change = change->earlier)
        if (str_eq(change->name, name))
            return change->value;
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
