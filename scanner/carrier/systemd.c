/* The commands of a systemd service. Its Exec lines quote their words much as the shell does. */
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/setting.h"

typedef struct {
    Str key, value;
    Place place;
} Directive;

static bool is_comment(Str line)
{
    return str_find_byte(S("#;"), str_at(str_trim(line), 0)) != NOT_FOUND;
}

/* The next Key=value, with the lines that a backslash joins to it. */
static bool next_directive(const Source *source, Str *rest, Directive *directive)
{
    for (Str line, more; next_line(rest, &line);) {
        line = str_trim(line);
        if (!is_upper(str_at(line, 0)))
            continue;
        for (bool goes_on = str_ends(line, S("\\")); goes_on && next_line(rest, &more);) {
            line.len = (size_t)(more.ptr - line.ptr) + more.len;
            goes_on = is_comment(more) || str_ends(more, S("\\"));
        }
        directive->place = place_of(source, line);
        str_next(&line, '=', &directive->key);
        directive->key = str_trim(directive->key);
        directive->value = str_trim(line);
        return true;
    }
    return false;
}

/* %h is the home, %% and $$ are the marks themselves, and any other specifier is unknown. */
static void add_expanded(Builder *builder, Str text)
{
    for (size_t at = 0; at < text.len; at++) {
        char c = text.ptr[at], next = str_at(text, at + 1);
        if (c == '%' && is_alnum(next))
            builder_add(builder, next == 'h' ? machine_home(builder->machine) : value_unknown());
        else
            builder_add_text(builder, str_slice(text, at, at + 1));
        at += (c == '%' && is_alnum(next)) || ((c == '%' || c == '$') && next == c);
    }
}

static const Value *expanded(Machine *machine, Str text)
{
    Builder builder = builder_start(machine);
    for (Str line; next_line(&text, &line);) {
        if (is_comment(line))
            continue;
        add_expanded(&builder, line);
        builder_add_text(&builder, text.len ? S("\n") : S(""));
    }
    return builder_finish(&builder);
}

/* The next word, without its quotes. */
static Str take_assignment(Arena *arena, Str *rest)
{
    Buf word = {.arena = arena};
    for (char quote = 0; rest->len && (quote || !is_space(*rest->ptr));
         *rest = str_skip(*rest, 1)) {
        char c = *rest->ptr;
        if (quote ? c == quote : c == '"' || c == '\'')
            quote = (char)(quote ? 0 : c);
        else
            buf_add_byte(&word, c);
    }
    return buf_str(&word);
}

/* Environment=A=1 "B=two words" */
static void define_variables(Setting *setting, Directive directive)
{
    for (Str rest = directive.value, name; rest.len; rest = str_trim(rest)) {
        Str word = take_assignment(setting->machine->arena, &rest);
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
