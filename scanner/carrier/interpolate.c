#include "scanner/carrier/interpolate.h"

#include "scanner/base/limits.h"
#include "scanner/model/world.h"

static const Value *dollars(const Setting *setting, Str text, Place place, unsigned depth);

/* Takes what precedes the brace that closes one already open, and that brace. */
static Str take_to_brace(Str *rest)
{
    size_t len = 0;
    for (size_t open = 1; len < rest->len; len++) {
        open += str_at(*rest, len) == '{';
        if (str_at(*rest, len) == '}' && --open == 0)
            break;
    }
    Str inside = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, len + 1);
    return inside;
}

static const Value *reference(const Setting *setting, Str *rest, Place place, unsigned depth)
{
    Machine *machine = setting->machine;
    *rest = str_skip(*rest, 1);
    bool braced = str_strip_prefix(rest, S("{"));
    Str name = str_take_word(rest);
    Str modifier = braced ? take_to_brace(rest) : S("");
    if (name.len == 0)
        return braced ? value_unknown() : value_text(machine->arena, S("$"), NULL);

    const Value *defined = setting_lookup(setting, name);
    const Value *value = defined ? defined : machine_variable(machine, name, place);
    str_strip_prefix(&modifier, S(":"));
    if (modifier.len == 0 || str_starts(modifier, S("?")))
        return value;
    if (!may_descend(machine, depth) || (modifier.ptr[0] != '-' && modifier.ptr[0] != '+'))
        return value_unknown();
    /* A default says more than a hole does, unless the hole is the home or moves a store. */
    bool is_telling = defined ? defined->text.len > 0 : value->trace || str_is(name, "HOME");
    if (modifier.ptr[0] == '-' && is_telling)
        return value;
    return dollars(setting, str_skip(modifier, 1), place, depth + 1);
}

static const Value *dollars(const Setting *setting, Str text, Place place, unsigned depth)
{
    Builder out = builder_start(setting->machine);
    for (size_t at; (at = str_find_byte(text, '$')) != NOT_FOUND;) {
        builder_add_text(&out, str_slice(text, 0, at));
        text = str_skip(text, at);
        if (str_strip_prefix(&text, S("$$")))
            builder_add_text(&out, S("$"));
        else
            builder_add(&out, reference(setting, &text, place, depth));
    }
    builder_add_text(&out, text);
    return builder_finish(&out);
}

const Value *interpolate_reference(const Setting *setting, Str *rest, Place place)
{
    return reference(setting, rest, place, 0);
}

const Value *interpolate_dollars(const Setting *setting, Str text, Place place)
{
    return dollars(setting, text, place, 0);
}

static const Value *operand(const Setting *setting, Str text, Place place);

/* The arguments of Ansible's lookup('env', 'NAME') and lookup('file', path + '/name'). */
static const Value *looked_up(const Setting *setting, Str arguments, Place place)
{
    Str plugin = S("");
    str_next(&arguments, ',', &plugin);
    Builder given = builder_start(setting->machine);
    for (Str part; str_next(&arguments, '+', &part) && !str_contains(part, S("lookup("));)
        builder_add(&given, operand(setting, part, place));
    const Value *text = builder_finish(&given);
    if (name_has_word(plugin, S("env")))
        return machine_variable(setting->machine, text->text, place);
    return name_has_word(plugin, S("file"))
               ? world_read(setting->machine, setting_path(setting, text, place), place)
               : value_unknown();
}

static const Value *operand(const Setting *setting, Str text, Place place)
{
    text = str_trim(text);
    if (str_strip_prefix(&text, S("default(")) || str_strip_prefix(&text, S("default ")))
        str_strip_suffix(&text, S(")"));
    text = str_trim(text);
    if (str_strip_prefix(&text, S("lookup(")) && str_strip_suffix(&text, S(")")))
        return looked_up(setting, text, place);
    char quote = str_at(text, 0);
    if (quote == '\'' || quote == '"')
        return machine_literal(setting->machine, str_slice(text, 1, text.len - 1), place);
    str_strip_prefix(&text, S("github.event."));
    str_strip_prefix(&text, S("vars."));
    bool is_variable = str_strip_prefix(&text, S("env.")) || str_strip_prefix(&text, S("."));
    const Value *defined = setting_lookup(setting, text);
    if (defined)
        return defined;
    return is_variable ? machine_variable(setting->machine, text, place)
                       : value_hole(setting->machine->arena, HOLE_UNKNOWN, text);
}

/* a || 'b', a | default('b') and a | filter: the first operand that names a store, or else a. */
static const Value *expression(const Setting *setting, Str text, Place place)
{
    const Value *chosen = NULL;
    for (Str piece; str_next(&text, '|', &piece);) {
        const Value *value = operand(setting, piece, place);
        chosen = !chosen || (value->trace && !chosen->trace) ? value : chosen;
    }
    return chosen ? chosen : value_unknown();
}

/* Takes a template's expression from the front of *rest, if one is there; or else gives NULL. */
static const Value *take_expression(const Setting *setting, Str *rest, Place place)
{
    Str text = *rest;
    if (str_strip_prefix(&text, S("$("))) {
        const Value *defined = setting_lookup(setting, str_take_word(&text));
        if (!defined || !str_strip_prefix(&text, S(")")))
            return NULL;
        *rest = text;
        return defined;
    }
    if (!str_strip_prefix(&text, S("${{")) && !str_strip_prefix(&text, S("{{")))
        return NULL;
    size_t end = str_find(str_slice(text, 0, LIMIT_TEMPLATE_EXPRESSION), S("}}"));
    if (end == NOT_FOUND)
        return NULL;
    *rest = str_skip(text, end + 2);
    return expression(setting, str_slice(text, 0, end), place);
}

const Value *interpolate_templates(const Setting *setting, const Value *text, Place place)
{
    Builder out = builder_start(setting->machine);
    out.trace = text->trace;
    Str rest = text->text;
    for (size_t at = 0; at < rest.len;) {
        Str after = str_skip(rest, at);
        const Value *value = take_expression(setting, &after, place);
        if (!value) {
            at++;
            continue;
        }
        builder_add_text(&out, str_slice(rest, 0, at));
        builder_add(&out, value);
        rest = after;
        at = 0;
    }
    builder_add_text(&out, rest);
    return builder_finish(&out);
}

/* What ${`inside`} stands for, or NULL. */
static const Value *editor_variable(const Setting *setting, Str inside, Place place)
{
    Str kind = S("");
    Str name = S("");
    str_next(&inside, ':', &kind);
    if (str_is(kind, "userHome"))
        return machine_home(setting->machine);
    if (!str_next(&inside, ':', &name) || !is_word(str_at(name, 0)) || is_digit(name.ptr[0]))
        return NULL;
    if (!str_in(kind, "env localEnv containerEnv"))
        return value_hole(setting->machine->arena, HOLE_UNKNOWN, name);
    const Value *defined = str_is(kind, "localEnv") ? NULL : setting_lookup(setting, name);
    return defined ? defined : machine_variable(setting->machine, name, place);
}

const Value *interpolate_editor(const Setting *setting, Str text, Place place)
{
    Builder out = builder_start(setting->machine);
    for (size_t at; (at = str_find(text, S("${"))) != NOT_FOUND;) {
        builder_add_text(&out, str_slice(text, 0, at));
        Str reference = str_skip(text, at);
        text = str_skip(reference, 2);
        const Value *value = editor_variable(setting, take_to_brace(&text), place);
        /* ${localEnv:HOME}${localEnv:USERPROFILE} is one home: each system sets only its own. */
        if (!value)
            builder_add_text(&out, str_slice(reference, 0, reference.len - text.len));
        else if (!hole_is_home(value->text) || !str_ends(buf_str(&out.text), value->text))
            builder_add(&out, value);
    }
    builder_add_text(&out, text);
    return builder_finish(&out);
}
