/* Whether a jq filter's result still holds a store's token.
 *
 *     .tokens   .   {t: .tokens.refresh_token}   .expiresAt = 0          it does
 *     .tokens.account_id   keys   del(.tokens)   .tokens != null         it does not
 *
 * The filter is evaluated as it is parsed. A value is the stores' bytes that it holds, or NULL. */
#include "scanner/shell/programs/invocation.h"

typedef struct {
    Shell *shell;
    Str text; /* what is left of the filter */
    Map variables;
} Jq;

static const Value *pipeline(Jq *jq, const Value *input);
static const Value *alternatives(Jq *jq, const Value *input);

static Str skip_blanks(Jq *jq)
{
    for (Str comment; str_at(jq->text = str_trim(jq->text), 0) == '#';)
        str_next(&jq->text, '\n', &comment);
    return jq->text;
}

static bool accept(Jq *jq, const char *symbol)
{
    skip_blanks(jq);
    return str_strip_prefix(&jq->text, str_from(symbol));
}

static Str take_name(Jq *jq)
{
    size_t len = 0;
    while (is_word(str_at(jq->text, len)))
        len++;
    Str name = str_slice(jq->text, 0, len);
    jq->text = str_skip(jq->text, len);
    return name;
}

static bool accept_word(Jq *jq, const char *words)
{
    Str before = skip_blanks(jq);
    bool found = str_in(take_name(jq), words);
    jq->text = found ? jq->text : before;
    return found;
}

static const Value *both(Jq *jq, const Value *a, const Value *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return world_bytes_in(jq->shell->machine, value_concat(jq->shell->machine, a, b));
}

static const Value *field_of(Jq *jq, const Value *bytes, Str name)
{
    if (!bytes || hole_in(name))
        return bytes;
    /* to_entries calls each field's content its value. */
    return str_is(name, "value") ? bytes : world_field(jq->shell->machine, bytes, name);
}

/* After the opening quote. Gives what it interpolates, and its text as written in *written. */
static const Value *string(Jq *jq, const Value *input, Str *written)
{
    const Value *held = NULL;
    Str start = jq->text;
    while (jq->text.len && jq->text.ptr[0] != '"') {
        if (str_strip_prefix(&jq->text, S("\\("))) {
            held = both(jq, held, pipeline(jq, input));
            accept(jq, ")");
        } else {
            jq->text = str_skip(jq->text, jq->text.ptr[0] == '\\' ? 2 : 1);
        }
    }
    *written = str_slice(start, 0, (size_t)(jq->text.ptr - start.ptr));
    jq->text = str_skip(jq->text, 1);
    return held;
}

static const Value *variable(Jq *jq, Str name)
{
    return map_get(&jq->variables, name);
}

/* After the brace: {key, key: value, (key): value, $name} */
static const Value *object(Jq *jq, const Value *input)
{
    const Value *held = NULL;
    do {
        Str key = S("");
        bool is_variable = accept(jq, "$");
        if (accept(jq, "\""))
            string(jq, input, &key);
        else if (accept(jq, "("))
            (void)(pipeline(jq, input), accept(jq, ")"));
        else
            key = take_name(jq);
        const Value *short_form = is_variable ? variable(jq, key) : field_of(jq, input, key);
        held = both(jq, held, accept(jq, ":") ? alternatives(jq, input) : short_form);
    } while (accept(jq, ","));
    accept(jq, "}");
    return held;
}

/* After the `if`. */
static const Value *conditional(Jq *jq, const Value *input)
{
    const Value *held = NULL;
    do {
        pipeline(jq, input);
        accept_word(jq, "then");
        held = both(jq, held, pipeline(jq, input));
    } while (accept_word(jq, "elif"));
    held = both(jq, held, accept_word(jq, "else") ? pipeline(jq, input) : input);
    accept_word(jq, "end");
    return held;
}

/* walk(if type == "string" ...) replaces every string; select(.key != "tokens") drops a field. */
static bool redacts(Jq *jq, Str name, Str arguments, const Value *input)
{
    Str before = S("");
    Str quoted = S("");
    str_next(&arguments, '"', &before);
    str_next(&arguments, '"', &quoted);
    if (str_is(name, "walk"))
        return str_is(quoted, "string");
    return str_is(name, "select") && str_contains(before, S(".key")) &&
           str_contains(before, S("!=")) && field_of(jq, input, quoted);
}

static const Value *call(Jq *jq, Str name, const Value *input)
{
    const Value *arguments = NULL;
    Str written = jq->text;
    if (str_strip_prefix(&jq->text, S("("))) {
        do
            arguments = both(jq, arguments, pipeline(jq, input));
        while (accept(jq, ";"));
        accept(jq, ")");
    }
    written.len -= jq->text.len;
    if (redacts(jq, name, written, input))
        return NULL;
    if (str_in(name, "input inputs"))
        return variable(jq, S(""));
    if (str_is(name, "del"))
        return arguments ? NULL : input;
    if (str_in(name, "map map_values with_entries pick first last limit walk") &&
        arguments != input)
        return arguments;
    bool tells_nothing =
        is_digit(name.ptr[0]) ||
        str_in(name, "keys keys_unsorted length type has not empty error null true "
                     "false now env paths leaf_paths path test contains any all "
                     "startswith endswith tonumber todate floor strftime");
    return tells_nothing ? NULL : input;
}

/* After env. or $ENV. */
static const Value *setting(Jq *jq)
{
    const Variable *exported = map_get(&jq->shell->variables, take_name(jq));
    return exported && exported->exported && exported->value
               ? world_bytes_in(jq->shell->machine, exported->value)
               : NULL;
}

static const Value *primary(Jq *jq, const Value *input)
{
    Str text;
    if (accept(jq, "env.") || accept(jq, "$ENV."))
        return setting(jq);
    if (accept(jq, "\""))
        return string(jq, input, &text);
    if (accept(jq, "{"))
        return object(jq, input);
    if (accept(jq, "$"))
        return variable(jq, take_name(jq));
    if (accept(jq, "(") || accept(jq, "[")) {
        const Value *inner = pipeline(jq, input);
        (void)(accept(jq, ")") || accept(jq, "]"));
        return inner;
    }
    if (accept_word(jq, "if"))
        return conditional(jq, input);
    if (accept(jq, "..") || str_at(jq->text, 0) == '.')
        return input;
    accept_word(jq, "try");
    accept(jq, "@");
    text = take_name(jq);
    return text.len ? call(jq, text, input) : str_at(jq->text, 0) == '.' ? input : NULL;
}

/* term: primary ('.' name | '.' string | '[' ... ']' | '?')* */
static const Value *term(Jq *jq, const Value *input)
{
    const Value *held = primary(jq, input);
    for (Str name;;) {
        if (str_strip_prefix(&jq->text, S(".\"")) || str_strip_prefix(&jq->text, S("[\""))) {
            bool bracketed = jq->text.ptr[-2] == '[';
            string(jq, input, &name);
            held = field_of(jq, held, name);
            (void)(bracketed && accept(jq, "]"));
        } else if (str_strip_prefix(&jq->text, S("["))) {
            pipeline(jq, input);
            held = accept(jq, ":") ? (pipeline(jq, input), NULL) : held; /* a slice is a part */
            accept(jq, "]");
        } else if (str_strip_prefix(&jq->text, S("."))) {
            name = take_name(jq);
            held = name.len ? field_of(jq, held, name) : held;
        } else if (!str_strip_prefix(&jq->text, S("?"))) {
            return held;
        }
    }
}

/* Terms joined by operators. A comparison gives a truth, and an assignment its whole input. */
static const Value *alternatives(Jq *jq, const Value *input)
{
    const Value *held = term(jq, input);
    while (shell_descend(jq->shell)) {
        const Value *before = held;
        bool goes_on = true;
        if (accept(jq, "==") || accept(jq, "!=") || accept(jq, "<=") || accept(jq, ">=") ||
            accept(jq, "<") || accept(jq, ">") || accept_word(jq, "and or"))
            held = (alternatives(jq, input), NULL);
        else if (accept(jq, "|="))
            held = both(jq, before ? NULL : input, alternatives(jq, before));
        else if (accept(jq, "="))
            held = both(jq, before ? NULL : input, alternatives(jq, input));
        else if (accept(jq, "+=") || accept(jq, "-=") || accept(jq, "*=") || accept(jq, "//="))
            held = both(jq, input, alternatives(jq, input));
        else if (accept(jq, "//") || accept(jq, "+") || accept(jq, "-") || accept(jq, "*") ||
                 accept(jq, "/") || accept(jq, "%") || accept_word(jq, "catch"))
            held = both(jq, held, term(jq, input));
        else
            goes_on = false;
        jq->shell->depth--;
        if (!goes_on)
            break;
    }
    return held;
}

/* pipeline: alternatives (',' alternatives)* ['as' '$' name] ('|' pipeline)* */
static const Value *pipeline(Jq *jq, const Value *input)
{
    if (!shell_descend(jq->shell))
        return input;
    do {
        const Value *held = NULL;
        do
            held = both(jq, held, alternatives(jq, input));
        while (accept(jq, ","));
        if (accept_word(jq, "as") && accept(jq, "$"))
            map_put(jq->shell->arena, &jq->variables, take_name(jq), held);
        else
            input = held;
    } while (accept(jq, "|"));
    jq->shell->depth--;
    return input;
}

/* --arg NAME VALUE and its kin, whose two words stand among the operands. Gives the others. */
static Fields bind_arguments(Jq *jq, const Invocation *invocation)
{
    Fields operands = invocation->operands;
    Fields others = {0};
    size_t next = 0;
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        bool is_file = str_in(option->name, "--slurpfile --rawfile --argfile");
        if ((!is_file && !str_in(option->name, "--arg --argjson")) ||
            option->position + 1 >= operands.len)
            continue;
        for (; next < option->position; next++)
            VEC_PUSH(jq->shell->arena, &others, operands.items[next]);
        next = option->position + 2;
        const Value *value = operands.items[option->position + 1].value;
        map_put(jq->shell->arena, &jq->variables, field_text(operands, option->position),
                world_bytes_in(jq->shell->machine, is_file ? files_read(jq->shell, value) : value));
    }
    for (; next < operands.len; next++)
        VEC_PUSH(jq->shell->arena, &others, operands.items[next]);
    return others;
}

Status program_jq(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Jq jq = {.shell = shell};
    Fields files = bind_arguments(&jq, invocation);
    jq.text = S(".");
    if (!invocation_option(invocation, ROLE_SCRIPT) && files.len) {
        jq.text = value_alternative(files.items[0].value, 0)->text;
        files = fields_from(files, 1);
    }
    /* Another file is still the whole of that file once it is reformatted. */
    bool reformats = str_is(str_trim(jq.text), ".") && files.len == 1;
    if (reformats && world_is_some_content(files_read(shell, files.items[0].value))) {
        shell_print(shell, world_some_content());
        return STATUS_LIKELY;
    }

    const Value *input = files.len ? NULL : world_bytes_in(shell->machine, files_input(shell));
    for (size_t i = 0; i < files.len; i++)
        input = both(&jq, input,
                     world_bytes_in(shell->machine, files_read(shell, files.items[i].value)));
    const Value *held = NULL;
    if (input || jq.variables.entries.len ||
        str_contains(str_lower(shell->arena, jq.text), S("env."))) {
        map_put(shell->arena, &jq.variables, S(""), input);
        held = pipeline(&jq, invocation_names(invocation, "-n --null-input") ? NULL : input);
    }
    shell_print_line(shell, held ? held : value_unknown());
    return invocation_names(invocation, "-e") ? STATUS_UNKNOWN : STATUS_LIKELY;
}
