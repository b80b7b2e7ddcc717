/* expression: operand (('+' | '/' | '||' | '&&' | '==' | '!=' | '=~') expression)?
 * operand:    string | `command` | name | name '(' arguments ')' | '(' expression ')' | if */
#include "scanner/base/path.h"
#include "scanner/carrier/builder.h"
#include "scanner/carrier/interpolate.h"
#include "scanner/carrier/just.h"
#include "scanner/carrier/quoted.h"

bool just_accept(Str *rest, const char *symbol)
{
    while (str_strip_prefix(rest, S(" ")) || str_strip_prefix(rest, S("\t")) ||
           str_strip_prefix(rest, S("\\\n")) || str_strip_prefix(rest, S("\\\r\n")))
        continue;
    return str_strip_prefix(rest, str_from(symbol));
}

/* The same inside brackets, where line breaks are blanks too. */
static bool accept_within(Str *rest, const char *symbol)
{
    while (is_space(str_at(*rest, 0)))
        *rest = str_skip(*rest, 1);
    return just_accept(rest, symbol);
}

Str just_name(Str *rest)
{
    just_accept(rest, "");
    size_t len = 0;
    while (is_word(str_at(*rest, len)) || (len && str_at(*rest, len) == '-'))
        len++;
    Str name = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, len);
    return name;
}

const Value *just_lookup(Just *just, Str name)
{
    Machine *machine = just->setting.machine;
    const Value *parameter = map_get(&just->parameters, name);
    JustVariable *variable = map_get(&just->variables, name);
    if (parameter || !variable)
        return parameter ? parameter : value_hole(machine->arena, HOLE_UNKNOWN, name);
    if (!variable->value) {
        Map parameters = just->parameters;
        just->parameters = (Map){0};
        variable->value = value_unknown(); /* what one that refers to itself finds */
        const Value *value = just_expression(just, &variable->expression, variable->place);
        variable->value = machine_bind(machine, name, value, variable->place);
        just->parameters = parameters;
    }
    return variable->value;
}

static Str trimmed(Arena *arena, Str text)
{
    (void)arena;
    return str_trim(text);
}

static Str parent_of(Arena *arena, Str path)
{
    (void)arena;
    return path_dir(path);
}

static const Value *below_home(Machine *machine, Str folder)
{
    return value_join_path(machine, machine_home(machine),
                           value_text(machine->arena, folder, NULL));
}

static const Value *apply(Just *just, Str function, ValueList arguments, Place place)
{
    Machine *machine = just->setting.machine;
    Arena *arena = machine->arena;
    const Value *first = arguments.len ? arguments.items[0] : value_unknown();
    Str name;
    (void)(str_strip_suffix(&function, S("_directory")) || str_strip_suffix(&function, S("_dir")));
    if (str_is(function, "home"))
        return machine_home(machine);
    if (str_in(function, "config data"))
        return below_home(machine, str_is(function, "data") ? S(".local/share") : S(".config"));
    if (str_in(function, "env env_var env_var_or_default") && value_is_known(first, &name))
        return value_either(machine, machine_variable(machine, name, place),
                            arguments.len > 1 && !str_is(name, "HOME") ? arguments.items[1] : NULL);
    if (str_is(function, "shell"))
        return value_map(arena, setting_run(&just->setting, (Script){first, place}), trimmed);
    if (str_is(function, "parent"))
        return value_map(arena, first, parent_of);
    for (size_t i = 1; i < arguments.len && str_is(function, "join"); i++)
        first = value_join_path(machine, first, arguments.items[i]);
    /* quote(), absolute_path() and any other function may give back the store that they got. */
    return first->trace || str_is(function, "join") ? first : value_unknown();
}

static const Value *enclosed(Just *just, Str *rest, const char *closing, Place place)
{
    accept_within(rest, "");
    const Value *value = just_expression(just, rest, place);
    accept_within(rest, closing);
    return value;
}

static const Value *call(Just *just, Str function, Str *rest, Place place)
{
    Machine *machine = just->setting.machine;
    ValueList arguments = {0};
    for (size_t before = 0; before != rest->len && !accept_within(rest, ")");) {
        before = rest->len;
        const Value *argument = enclosed(just, rest, ",", place);
        VEC_PUSH(machine->arena, &arguments, argument);
    }
    return apply(just, function, arguments, place);
}

/* After the `if`. Conditions are not decided. */
static const Value *conditional(Just *just, Str *rest, Place place)
{
    enclosed(just, rest, "{", place);
    const Value *chosen = enclosed(just, rest, "}", place);
    accept_within(rest, "else");
    const Value *other = accept_within(rest, "{") ? enclosed(just, rest, "}", place)
                                                  : just_expression(just, rest, place);
    return value_either(just->setting.machine, chosen, other);
}

const Value *just_operand(Just *just, Str *rest, Place place)
{
    Machine *machine = just->setting.machine;
    if (just_accept(rest, "("))
        return enclosed(just, rest, ")", place);
    Str name = just_name(rest);
    char quote = str_at(*rest, 0);
    if (str_is(name, "if"))
        return conditional(just, rest, place);
    if (name.len && str_strip_prefix(rest, S("(")))
        return call(just, name, rest, place);
    if (quote != '"' && quote != '\'' && quote != '`')
        return just_lookup(just, name);

    Str text = quoted_take(rest, quote == '"');
    text = quote == '"' ? quoted_decode(machine->arena, text) : text;
    const Value *value = machine_literal(machine, text, place);
    if (quote == '`')
        return value_map(machine->arena, setting_run(&just->setting, (Script){value, place}),
                         trimmed);
    /* x'~/$NAME' is expanded as a shell would. */
    return str_is(name, "x") ? setting_path(&just->setting,
                                            interpolate_dollars(&just->setting, text, place), place)
                             : value;
}

const Value *just_expression(Just *just, Str *rest, Place place)
{
    Machine *machine = just->setting.machine;
    if (!may_descend(machine, just->depth))
        return value_unknown();
    just->depth++;
    const Value *value = just_accept(rest, "/") ? NULL : just_operand(just, rest, place);
    if (!value || just_accept(rest, "/")) {
        value = value_concat(machine, value ? value : value_empty(),
                             value_text(machine->arena, S("/"), NULL));
        value = value_concat(machine, value, just_expression(just, rest, place));
    } else if (just_accept(rest, "+")) {
        value = value_concat(machine, value, just_expression(just, rest, place));
    } else if (just_accept(rest, "||") || just_accept(rest, "&&") || just_accept(rest, "==") ||
               just_accept(rest, "!=") || just_accept(rest, "=~")) {
        value = value_either(machine, value, just_expression(just, rest, place));
    }
    just->depth--;
    return value;
}
