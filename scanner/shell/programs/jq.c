/* Whether a jq filter's result still holds a store's token.
 *
 *     .tokens   .   {t: .tokens.refresh_token}   .expiresAt = 0          it does
 *     .tokens.account_id   keys   del(.tokens)   .tokens != null         it does not
 *
 * The filter is evaluated as it is parsed. A value is the stores' bytes that it holds, or NULL.
 * Before them stands world_some_content() if it is a part of some other file, which may be a saved
 * sign-in. */
#include "scanner/base/buf.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/escape.h"
#include "scanner/shell/programs/invocation.h"

/* def name(parameters): body; or an argument, which is a definition while the call lasts. */
typedef struct {
    StrList parameters;
    Str body; /* runs on to the end of the filter */
    bool is_running;
} Definition;

typedef struct {
    Shell *shell;
    Str text; /* what is left of the filter */
    Map variables;
    Map definitions;

    /* The last string or row of results that was made, as a text with what it holds in its place.
     * The shell may cut that text up again, as `read` does. */
    const Value *layout, *laid_out;
    Str separator; /* between the columns of a row */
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

static bool is_saved(const Value *held)
{
    return held && str_starts(held->text, world_some_content()->text);
}

static const Value *bytes_of(Jq *jq, const Value *held)
{
    return held ? world_bytes_in(jq->shell->machine, held) : NULL;
}

static const Value *with_saved(Jq *jq, const Value *bytes, bool saved)
{
    if (!saved || !bytes)
        return saved ? world_some_content() : bytes;
    return value_concat(jq->shell->machine, world_some_content(), bytes);
}

/* What jq holds when it is given this text. */
static const Value *held_in(Jq *jq, const Value *text)
{
    const Value *bytes = bytes_of(jq, text);
    return with_saved(jq, bytes, !bytes && world_is_some_content(text));
}

static const Value *both(Jq *jq, const Value *a, const Value *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return with_saved(jq, bytes_of(jq, value_concat(jq->shell->machine, a, b)),
                      is_saved(a) || is_saved(b));
}

static const Value *field_of(Jq *jq, const Value *held, Str name)
{
    /* to_entries calls each field's content its value. */
    if (!held || hole_in(name) || str_is(name, "value"))
        return held;
    return with_saved(jq, world_field(jq->shell->machine, held, name), is_saved(held));
}

static bool names_token(const Jq *jq, Str text)
{
    StoreList stores = jq->shell->machine->catalog->stores;
    for (size_t i = 0; i < stores.len; i++)
        for (size_t j = 0; j < stores.items[i]->token_fields.len; j++)
            if (str_contains(text, stores.items[i]->token_fields.items[j]))
                return true;
    return false;
}

static void lay_out(Jq *jq, Buf *layout, const Value *held)
{
    jq->layout = value_text(jq->shell->arena, buf_str(layout), held ? held->trace : NULL);
    jq->laid_out = held;
}

/* After the opening quote. Gives what it interpolates, and its text as written in *written. */
static const Value *string(Jq *jq, const Value *input, Str *written)
{
    const Value *held = NULL;
    Buf layout = {.arena = jq->shell->arena};
    Str start = jq->text;
    while (jq->text.len && jq->text.ptr[0] != '"') {
        if (str_strip_prefix(&jq->text, S("\\("))) {
            const Value *part = pipeline(jq, input);
            buf_add(&layout, (part ? part : value_unknown())->text);
            held = both(jq, held, part);
            accept(jq, ")");
        } else {
            size_t len = jq->text.ptr[0] == '\\' ? 2 : 1;
            buf_add(&layout, len == 2 ? escape_decode(layout.arena, str_slice(jq->text, 0, 2))
                                      : str_slice(jq->text, 0, 1));
            jq->text = str_skip(jq->text, len);
        }
    }
    *written = str_slice(start, 0, (size_t)(jq->text.ptr - start.ptr));
    jq->text = str_skip(jq->text, 1);
    if (held)
        lay_out(jq, &layout, held);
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
        const Value *value = accept(jq, ":") ? alternatives(jq, input) : short_form;
        held = both(jq, held, names_token(jq, key) ? value : bytes_of(jq, value));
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
           str_contains(before, S("!=")) && bytes_of(jq, field_of(jq, input, quoted));
}

/* After the `def`. */
static void define(Jq *jq)
{
    Definition *definition = NEW(jq->shell->arena, Definition);
    skip_blanks(jq);
    Str name = take_name(jq);
    for (bool more = accept(jq, "("); more; more = accept(jq, ";")) {
        accept(jq, "$");
        skip_blanks(jq);
        VEC_PUSH(jq->shell->arena, &definition->parameters, take_name(jq));
    }
    accept(jq, ")");
    accept(jq, ":");
    definition->body = jq->text;
    pipeline(jq, NULL);
    accept(jq, ";");
    map_put(jq->shell->arena, &jq->definitions, name, definition);
}

/* One that calls itself may give back all that it got. */
static const Value *call_defined(Jq *jq, Definition *definition, const Value *input)
{
    Arena *arena = jq->shell->arena;
    bool has_arguments = str_strip_prefix(&jq->text, S("("));
    for (size_t i = 0; has_arguments && (i == 0 || accept(jq, ";")); i++) {
        Definition *argument = NEW(arena, Definition);
        argument->body = jq->text;
        const Value *value = pipeline(jq, input);
        if (i < definition->parameters.len) {
            map_put(arena, &jq->definitions, definition->parameters.items[i], argument);
            map_put(arena, &jq->variables, definition->parameters.items[i], value);
        }
    }
    (void)(has_arguments && accept(jq, ")"));
    if (definition->is_running)
        return input;
    Str rest = jq->text;
    jq->text = definition->body;
    definition->is_running = true;
    const Value *held = pipeline(jq, input);
    definition->is_running = false;
    jq->text = rest;
    return held;
}

static const Value *call(Jq *jq, Str name, const Value *input)
{
    Definition *definition = map_get(&jq->definitions, name);
    if (definition)
        return call_defined(jq, definition, input);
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
        return bytes_of(jq, arguments) ? with_saved(jq, NULL, is_saved(input)) : input;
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
    return exported && exported->exported && exported->value ? held_in(jq, exported->value) : NULL;
}

/* pattern: '$' name | '[' pattern,... ']' | '{' (name ':' pattern | '$' name),... '}' */
static void bind_pattern(Jq *jq, const Value *held)
{
    bool is_object = accept(jq, "{");
    if (!is_object && !accept(jq, "[")) {
        accept(jq, "$");
        map_put(jq->shell->arena, &jq->variables, take_name(jq), held);
        return;
    }
    if (!shell_descend(jq->shell))
        return;
    do {
        Str member = skip_blanks(jq);
        accept(jq, "$");
        Str key = take_name(jq);
        if (!accept(jq, ":"))
            jq->text = member;
        bind_pattern(jq, is_object && key.len ? field_of(jq, held, key) : held);
    } while (accept(jq, ","));
    accept(jq, is_object ? "}" : "]");
    jq->shell->depth--;
}

static const Value *term(Jq *jq, const Value *input);

/* After the `reduce` or `foreach`: term 'as' pattern '(' start ';' update [';' extract] ')' */
static const Value *loop(Jq *jq, const Value *input)
{
    if (!shell_descend(jq->shell))
        return input;
    const Value *items = term(jq, input);
    accept_word(jq, "as");
    bind_pattern(jq, items);
    accept(jq, "(");
    const Value *state = pipeline(jq, input);
    while (accept(jq, ";"))
        state = pipeline(jq, state);
    accept(jq, ")");
    jq->shell->depth--;
    return state;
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
    if (accept_word(jq, "reduce foreach"))
        return loop(jq, input);
    if (accept(jq, "..") || str_at(jq->text, 0) == '.')
        return input;
    accept_word(jq, "try");
    bool is_format = accept(jq, "@");
    text = take_name(jq);
    if (is_format && accept(jq, "\""))
        return string(jq, input, &text);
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

/* The input with `value` put at a path, where it held `replaced`. A saved value counts only where
 * it takes the place of a token. */
static const Value *assigned(Jq *jq, const Value *input, const Value *replaced, const Value *value)
{
    return bytes_of(jq, replaced) ? value : bytes_of(jq, both(jq, input, value));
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
            held = assigned(jq, input, before, alternatives(jq, before));
        else if (accept(jq, "="))
            held = assigned(jq, input, before, alternatives(jq, input));
        else if (accept(jq, "+=") || accept(jq, "-=") || accept(jq, "*=") || accept(jq, "//="))
            held =
                both(jq, bytes_of(jq, input), assigned(jq, input, before, alternatives(jq, input)));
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

/* row: alternatives (',' alternatives)* */
static const Value *row(Jq *jq, const Value *input)
{
    const Value *held = alternatives(jq, input);
    if (str_at(skip_blanks(jq), 0) != ',')
        return held;
    Buf layout = {.arena = jq->shell->arena};
    buf_add(&layout, (held ? held : value_unknown())->text);
    while (accept(jq, ",")) {
        const Value *column = alternatives(jq, input);
        buf_add(&layout, jq->separator);
        buf_add(&layout, (column ? column : value_unknown())->text);
        held = both(jq, held, column);
    }
    if (held)
        lay_out(jq, &layout, held);
    return held;
}

/* pipeline: definition* row ['as' pattern] ('|' pipeline)* */
static const Value *pipeline(Jq *jq, const Value *input)
{
    if (!shell_descend(jq->shell))
        return input;
    do {
        while (accept_word(jq, "def"))
            define(jq);
        const Value *held = row(jq, input);
        if (accept_word(jq, "as"))
            bind_pattern(jq, held);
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
                held_in(jq, is_file ? files_read(jq->shell, value) : value));
    }
    for (; next < operands.len; next++)
        VEC_PUSH(jq->shell->arena, &others, operands.items[next]);
    return others;
}

/* Guess "command-in-manifest": a filter that builds a "command" or "args" is writing a container's
 * manifest, so a command that copies a store and is given to it will run there. */
static void run_given_commands(const Invocation *invocation, Str filter)
{
    Shell *shell = invocation->shell;
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        if (!str_is(option->name, "--arg") || option->position + 1 >= invocation->operands.len)
            continue;
        const Value *line = invocation->operands.items[option->position + 1].value;
        if (relevance_of(shell->machine, line) < RELEVANCE_STORE ||
            world_bytes_in(shell->machine, line) ||
            !str_contains(relevance_foremost(shell->machine, line)->text, S(" ")) ||
            !(name_has_word(filter, S("command")) || name_has_word(filter, S("args"))))
            continue;
        machine_run(shell->machine,
                    &(Run){LANGUAGE_SHELL, shell->place, invocation->verb, line, .remote = true});
    }
}

static Str separator_in(Arena *arena, Str filter)
{
    Str given = str_skip(filter, str_find(filter, S("join(\"")));
    if (str_strip_prefix(&given, S("join(\"")))
        return escape_decode(arena, str_slice(given, 0, str_find_byte(given, '"')));
    return str_contains(filter, S("@tsv"))   ? S("\t")
           : str_contains(filter, S("@csv")) ? S(",")
                                             : S("\n");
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
    if (!shell->machine->host)
        run_given_commands(invocation, jq.text);
    jq.separator = separator_in(shell->arena, jq.text);
    bool is_raw = invocation_names(invocation, "-r -j --raw-output");
    /* A bare text from another file is a name or a path, unless it is called a sign-in. */
    bool may_be_sign_in = !is_raw || str_is(str_trim(jq.text), ".") || names_token(&jq, jq.text) ||
                          evidence_says(shell->machine->catalog, jq.text, WORDS_STORE);

    const Value *input = files.len ? NULL : held_in(&jq, files_input(shell));
    for (size_t i = 0; i < files.len; i++)
        input = both(&jq, input, held_in(&jq, files_read(shell, files.items[i].value)));
    map_put(shell->arena, &jq.variables, S(""), input);
    const Value *held =
        pipeline(&jq, invocation_names(invocation, "-n --null-input") ? NULL : input);
    if (is_raw && held && held == jq.laid_out && !is_saved(held))
        held = jq.layout;
    else if (!may_be_sign_in)
        held = bytes_of(&jq, held);
    shell_print_line(shell, held ? held : value_unknown());
    return invocation_names(invocation, "-e") ? STATUS_UNKNOWN : STATUS_LIKELY;
}
