#include "hooks/judge/builtin/fit.h"

#include "scanner/base/buf.h"
#include "scanner/base/glob.h"

enum { LONGEST_CLUSTER = 16, LONGEST_VERB = 4 };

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
static void add_option(Fitting *f, Str name, Str attached)
{
    Job *job = &f->job;
    JobOption option = {name, use_of(&job->conduct, name), NULL};
    if (attached.ptr) {
        option.value = value_text(f->context->arena, attached, NULL);
    } else if (option.use == OPTION_COMMAND) {
        job->inner = words_from(job->argv, f->next);
        f->next = job->argv.len;
    } else if (option.use != OPTION_SWITCH && f->next < job->argv.len) {
        option.value = job->argv.items[f->next++];
    }
    VEC_PUSH(f->context->arena, &job->options, option);
}

/* -abc, or tar's abc, whose values all follow in words of their own. */
static void read_letters(Fitting *f, Str letters, bool may_attach)
{
    for (size_t i = 0; i < LONGEST_CLUSTER && is_alnum(str_at(letters, i)); i++) {
        Str name = str_concat(f->context->arena, S("-"), str_slice(letters, i, i + 1));
        bool attaches =
            may_attach && i + 1 < letters.len && use_of(&f->job.conduct, name) != OPTION_SWITCH;
        add_option(f, name, attaches ? str_skip(letters, i + 1) : (Str){0});
        if (attaches)
            return;
    }
}

/* Says whether the word is an option, and reads it if so. */
static bool read_option(Fitting *f, Str word)
{
    const Conduct *conduct = &f->job.conduct;
    size_t equals = str_find_byte(word, '=');
    Str name = str_slice(word, 0, equals);
    bool is_declared = name.len && use_of(conduct, name) != OPTION_SWITCH;
    bool has_dash = word.len > 1 && word.ptr[0] == '-';
    bool is_whole = has_dash
                        ? is_declared || word.ptr[1] == '-' || conduct->habits & HABIT_LONG_OPTIONS
                        : is_declared && equals != NOT_FOUND;
    if (is_whole)
        add_option(f, name, equals == NOT_FOUND ? (Str){0} : str_skip(word, equals + 1));
    else if (has_dash)
        read_letters(f, str_skip(word, 1), true);
    else if (f->next == 2 && conduct->habits & HABIT_BARE_OPTIONS)
        read_letters(f, word, false);
    else
        return false;
    return true;
}

static bool starts_expression(Str word)
{
    return str_in(word, "( !") || (str_at(word, 0) == '-' && word.len > 2);
}

void fit_sort_words(Fitting *f)
{
    Job *job = &f->job;
    const Conduct *conduct = &job->conduct;
    job->options.len = job->operands.len = job->inner.len = 0;
    bool options_ended = f->is_call, in_expression = false;
    for (f->next = 1; f->next < job->argv.len;) {
        const Value *word = job->argv.items[f->next++];
        in_expression |= conduct->habits & HABIT_EXPRESSION && starts_expression(word_text(word));
        if (!options_ended && str_is(word_text(word), "--")) {
            options_ended = true;
        } else if (options_ended || !read_option(f, word_text(word))) {
            if (in_expression)
                continue;
            VEC_PUSH(f->context->arena, &job->operands, word);
            options_ended |= conduct->files & (FILES_SCRIPT | FILES_RUNS) &&
                             job->operands.len > f->subcommands + conduct->skip;
        }
    }
}

static bool is_set(const Fitting *f, Str name)
{
    const Value *value = job_variable(&f->job, name);
    if (value)
        return value->kind != VALUE_TEXT || value->text.len;
    StrList environment = f->context->host->environment;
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

Str fit_option(const Fitting *f, Str condition)
{
    if (str_at(condition, 0) == '$')
        return is_set(f, str_skip(condition, 1)) ? condition : S("");
    size_t equals = str_find_byte(condition, '=');
    for (size_t i = 0; i < f->job.options.len; i++) {
        const JobOption *option = &f->job.options.items[i];
        if (fits_pattern(str_slice(condition, 0, equals), option->name) &&
            (equals == NOT_FOUND ||
             glob_match(str_skip(condition, equals + 1), word_text(option->value), 0)))
            return option->name;
    }
    return S("");
}

bool fit_any(Str patterns, char separator, Str text)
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
} KeyMatch;

static bool match_operand(Fitting *f, KeyMatch *match, Str patterns)
{
    ValueList operands = f->job.operands;
    bool is_optional = str_strip_prefix(&patterns, S("[")) && str_strip_suffix(&patterns, S("]"));
    while (match->may_skip && match->at < operands.len &&
           !fit_any(patterns, '|', word_text(operands.items[match->at])))
        match->at++;
    match->may_skip = false;
    match->is_loose |= str_is(patterns, "*");
    if (match->at == operands.len)
        return is_optional;
    const Value *operand = operands.items[match->at];
    if (!fit_any(patterns, '|', word_text(operand))) {
        f->job.is_vague |=
            !match->is_loose && (operand->kind != VALUE_TEXT || value_is_unknown(operand));
        return is_optional;
    }
    match->at++;
    match->subcommands += !match->is_loose;
    if (!f->is_call && !str_contains(patterns, S("*")))
        match->last_word = match->at;
    return true;
}

static bool match_condition(const Fitting *f, KeyMatch *match, Str conditions)
{
    match->option = S("");
    for (Str condition; !match->option.len && str_next(&conditions, '|', &condition);)
        match->option = fit_option(f, condition);
    return match->option.len;
}

static bool is_given_twice(const Fitting *f, Str options)
{
    size_t count = 0;
    for (size_t i = 0; i < f->job.options.len; i++)
        count += fit_any(options, '|', f->job.options.items[i].name);
    return count > 1;
}

static bool match_word(Fitting *f, KeyMatch *match, Str word, Str previous)
{
    if (str_is(word, "...")) {
        match->may_skip = match->is_loose = true;
        return true;
    }
    if (str_at(word, 0) != '-' && str_at(word, 0) != '$')
        return match_operand(f, match, word);
    return str_eq(word, previous) ? is_given_twice(f, word) : match_condition(f, match, word);
}

/* `key` is what follows the program's name. */
static bool fits(Fitting *f, Str key, KeyMatch *match)
{
    for (Str word, previous = {0}; str_next(&key, ' ', &word); previous = word)
        if (!match_word(f, match, word, previous))
            return false;
    return true;
}

static Str verb_of(const Fitting *f, KeyMatch match)
{
    Buf verb = {.arena = f->context->arena};
    buf_add(&verb, f->job.name);
    size_t count = match.last_word > f->subcommands ? match.last_word : f->subcommands;
    for (size_t i = 0; i < count && i < LONGEST_VERB && i < f->job.operands.len; i++) {
        buf_add_byte(&verb, ' ');
        buf_add(&verb, word_text(f->job.operands.items[i]));
    }
    if (str_at(match.option, 0) == '-') {
        buf_add_byte(&verb, ' ');
        buf_add(&verb, match.option);
    }
    return buf_str(&verb);
}

void fit_rows(Fitting *f, RowList rows)
{
    Job *job = &f->job;
    fit_sort_words(f);
    for (size_t i = 0; i < rows.len; i++) {
        Str key = rows.items[i].key, names;
        KeyMatch match = {0};
        str_next(&key, ' ', &names);
        if ((str_is(rows.items[i].name, "*") && !fit_any(names, '|', job->name)) ||
            !fits(f, key, &match))
            continue;
        entry_apply(f->context->arena, knowledge_entry(f->context->knowledge, &rows.items[i]),
                    &job->conduct);
        f->subcommands = match.subcommands > f->subcommands ? match.subcommands : f->subcommands;
        fit_sort_words(f);
        job->verb = verb_of(f, match);
        job->familiarity = JOB_KNOWN;
    }
}
