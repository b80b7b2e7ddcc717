/* The commands of a systemd service. Its Exec lines quote their words much as the shell does. */
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/setting.h"

typedef struct {
    Str key, value;
    Place place;
} Directive;

/* The next Key=value, with the lines that a backslash joins to it. */
static bool next_directive(const Source *source, Str *rest, Directive *directive)
{
    for (Str line, more; next_line(rest, &line);) {
        line = str_trim(line);
        if (!is_upper(str_at(line, 0)))
            continue;
        while (str_ends(line, S("\\")) && next_line(rest, &more))
            line.len = (size_t)(more.ptr - line.ptr) + more.len;
        directive->place = place_of(source, line);
        str_next(&line, '=', &directive->key);
        directive->key = str_trim(directive->key);
        directive->value = str_trim(line);
        return true;
    }
    return false;
}

/* %h is the home, %% and $$ are the marks themselves, and any other specifier is unknown. */
static const Value *expanded(Machine *machine, Str text)
{
    Builder builder = builder_start(machine);
    for (size_t at = 0; at < text.len; at++) {
        char c = text.ptr[at], next = str_at(text, at + 1);
        if (c == '%' && is_alnum(next))
            builder_add(&builder, next == 'h' ? machine_home(machine) : value_unknown());
        else
            builder_add_text(&builder, str_slice(text, at, at + 1));
        at += (c == '%' && is_alnum(next)) || ((c == '%' || c == '$') && next == c);
    }
    return builder_finish(&builder);
}

/* Environment=A=1 "B=two words" */
static void define_variables(Setting *setting, Directive directive)
{
    for (Str rest = directive.value, word, name; rest.len; rest = str_trim(rest)) {
        if (str_strip_prefix(&rest, S("\"")) ? str_next(&rest, '"', &word)
                                             : next_word(&rest, &word))
            if (str_next(&word, '=', &name) && word.len)
                setting_define(setting, name, expanded(setting->machine, word), directive.place);
    }
}

void systemd_evaluate(Machine *machine, const Source *source)
{
    Setting setting = setting_start(machine);
    Directive one;
    for (Str rest = source->text; next_directive(source, &rest, &one);) {
        if (str_is(one.key, "Environment"))
            define_variables(&setting, one);
        else if (str_is(one.key, "WorkingDirectory"))
            setting.cwd = setting_path(&setting, expanded(machine, one.value), one.place);
    }
    for (Str rest = source->text; next_directive(source, &rest, &one);) {
        if (!str_starts(one.key, S("Exec")))
            continue;
        while (one.value.len && strchr("-@:+!|", one.value.ptr[0])) /* how it is run */
            one.value = str_skip(one.value, 1);
        machine->parsed[LANGUAGE_SYSTEMD].statements++;
        setting_run(&setting, (Script){expanded(machine, one.value), one.place});
    }
}
