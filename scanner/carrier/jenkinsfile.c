/* What a Jenkinsfile would run. Groovy is not parsed: each string is read by the words before it.
 *
 *     sh 'cp a b'    sh(label: 'Seed', script: "cp ${env.A} b")       a script
 *     NAME = 'a'     def name = "a" + NAME     withEnv(['NAME=a'])    a variable
 *     dir('a') { ... }                                                a folder
 *     archiveArtifacts 'a'     stash includes: 'a'                    an upload */
#include "scanner/base/text.h"
#include "scanner/carrier/builder.h"
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/quoted.h"
#include "scanner/carrier/setting.h"
#include "scanner/carrier/transfer.h"

#define STEPS "sh pwsh powershell withEnv dir archiveArtifacts stash"

typedef struct {
    Setting setting;
    const Source *source;
    Str rest;
    Str step;             /* the last word that is one of STEPS, until its statement ends */
    Str word;             /* the last word */
    char mark;            /* the last punctuation since that word, or 0 */
    const Value *entered; /* the folder of a dir() whose block has not begun */
    ValueList folders;    /* outside each open block */
} Pipeline;

static const Value *take_variable(const Pipeline *p, Str *rest, Place place)
{
    (void)(str_strip_prefix(rest, S("env.")) || str_strip_prefix(rest, S("params.")));
    Str name = str_take_word(rest);
    const Value *defined = setting_lookup(&p->setting, name);
    return defined ? defined : machine_variable(p->setting.machine, name, place);
}

/* A string in double quotes, with its $name and ${name} filled in. */
static void add_interpolated(const Pipeline *p, Builder *out, Str inside, Place place)
{
    Arena *arena = out->machine->arena;
    while (inside.len) {
        size_t at = 0;
        while (at < inside.len && inside.ptr[at] != '$')
            at += inside.ptr[at] == '\\' ? 2 : 1;
        builder_add_text(out, quoted_decode(arena, str_slice(inside, 0, at)));
        inside = str_skip(inside, at);
        Str expression = S("");
        if (str_strip_prefix(&inside, S("${")) && str_next(&inside, '}', &expression)) {
            const Value *value = take_variable(p, &expression, place);
            builder_add(out, expression.len && !value->trace ? value_unknown() : value);
        } else if (str_strip_prefix(&inside, S("$"))) {
            builder_add(out, take_variable(p, &inside, place));
        }
    }
}

static bool accept_plus(Pipeline *p)
{
    size_t at = 0;
    while (is_space(str_at(p->rest, at)))
        at++;
    if (str_at(p->rest, at) != '+')
        return false;
    while (is_space(str_at(p->rest, ++at)))
        continue;
    p->rest = str_skip(p->rest, at);
    return true;
}

/* Strings and names, joined by +. */
static Script take_text(Pipeline *p)
{
    Builder out = builder_start(p->setting.machine);
    Place place = {0};
    do {
        char quote = str_at(p->rest, 0);
        if (quote != '"' && quote != '\'') {
            place_cover(&place, place_of(p->source, str_slice(p->rest, 0, 1)));
            builder_add(&out, take_variable(p, &p->rest, place));
            continue;
        }
        Str inside = quoted_take(&p->rest, true);
        place_cover(&place, place_of(p->source, inside));
        if (quote == '"')
            add_interpolated(p, &out, inside, place);
        else
            builder_add_text(&out, quoted_decode(out.machine->arena, inside));
    } while (accept_plus(p));
    return (Script){builder_finish(&out), place};
}

static void run_script(const Pipeline *p, Script script)
{
    Setting setting = p->setting;
    setting.language = interpreter_language(setting.machine->arena, p->step);
    setting_run(&setting, script);
}

static void upload(const Pipeline *p, Script patterns)
{
    Machine *machine = p->setting.machine;
    Transfer transfer = {.place = patterns.place, .verb = p->step};
    for (Str rest = patterns.text->text, pattern; str_next(&rest, ',', &pattern);) {
        const Value *path = builder_part(machine, patterns.text, str_trim(pattern));
        transfer_copy(machine, &transfer, setting_path(&p->setting, path, patterns.place));
    }
}

/* Whether the text at hand is what its step works on, or that step's label or option. */
static bool is_main_argument(const Pipeline *p)
{
    return p->step.len && (p->mark != ':' || str_in(p->word, "script artifacts includes path"));
}

static void use_text(Pipeline *p, Script text)
{
    Machine *machine = p->setting.machine;
    Str name;
    Str value = text.text->text;
    if (p->mark == '=')
        setting_define(&p->setting, p->word, text.text, text.place);
    else if (!is_main_argument(p))
        return;
    else if (str_in(p->step, "sh pwsh powershell"))
        run_script(p, text);
    else if (str_is(p->step, "dir"))
        p->entered = setting_path(&p->setting, text.text, text.place);
    else if (!str_is(p->step, "withEnv"))
        upload(p, text);
    else if (str_next(&value, '=', &name))
        setting_define(&p->setting, name, builder_part(machine, text.text, value), text.place);
}

static void read_mark(Pipeline *p, char mark)
{
    if (mark == '{') {
        VEC_PUSH(p->setting.machine->arena, &p->folders, p->setting.cwd);
        p->setting.cwd = p->entered ? p->entered : p->setting.cwd;
        p->entered = NULL;
    } else if (mark == '}' && p->folders.len) {
        p->setting.cwd = p->folders.items[--p->folders.len];
    }
    bool continues = str_find_byte(S("([,:\\"), p->mark) != NOT_FOUND;
    if (str_find_byte(S("{});"), mark) != NOT_FOUND || (mark == '\n' && !continues))
        p->step = S("");
    if (!is_space(mark))
        p->mark = (char)(mark == '=' && p->mark ? '?' : mark); /* == and += assign nothing */
}

/* As in the pattern ~/it's/. Only a string in three quotes may go on past its line. */
static bool is_stray_quote(Str rest)
{
    Str line = str_trim(str_slice(rest, 1, text_line_end(rest, 0)));
    return str_find_byte(line, rest.ptr[0]) == NOT_FOUND && !str_ends(line, S("\\"));
}

/* A name starts a text where one is expected and the name is known to hold one. */
static bool starts_text(const Pipeline *p)
{
    Str rest = p->rest;
    if (rest.ptr[0] == '"' || rest.ptr[0] == '\'')
        return !is_stray_quote(rest);
    bool is_variable = str_strip_prefix(&rest, S("env."));
    return (p->mark == '=' || p->step.len) && is_word(str_at(rest, 0)) &&
           (is_variable || setting_lookup(&p->setting, str_take_word(&rest))) &&
           str_at(rest, 0) != ':';
}

void jenkinsfile_evaluate(Machine *machine, const Source *source)
{
    Pipeline p = {setting_start(machine), source, .rest = source->text};
    while (p.rest.len && machine_spend(machine, 1)) {
        if (str_starts(p.rest, S("//")) || str_starts(p.rest, S("#!"))) {
            p.rest = str_skip(p.rest, text_line_end(p.rest, 0));
        } else if (str_strip_prefix(&p.rest, S("/*"))) {
            p.rest = str_skip(str_skip(p.rest, str_find(p.rest, S("*/"))), 2);
        } else if (starts_text(&p)) {
            machine->parsed[LANGUAGE_JENKINSFILE].statements++;
            use_text(&p, take_text(&p));
            p.mark = '"';
        } else if (is_word(p.rest.ptr[0])) {
            p.word = str_take_word(&p.rest);
            p.step = str_in(p.word, STEPS) ? p.word : p.step;
            p.mark = 0;
        } else {
            read_mark(&p, p.rest.ptr[0]);
            p.rest = str_skip(p.rest, 1);
        }
    }
}
