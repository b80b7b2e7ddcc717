/* What a justfile would run: each recipe with its defaults, and again for each recipe that depends
 * on it with a store's name among the arguments. */
#include "scanner/base/text.h"
#include "scanner/carrier/builder.h"
#include "scanner/carrier/carrier.h"
#include "scanner/carrier/just.h"
#include "scanner/carrier/quoted.h"

typedef struct {
    Str header;     /* from its parameters on */
    Str body;       /* its indented lines */
    Str attributes; /* the lines in brackets above it */
    Place place;    /* of the header */
    bool is_running;
} Recipe;

typedef struct {
    Just just;
    const Source *source;
    VEC(Recipe *) recipes;
    Map by_name;
    StrList exported;
    bool exports_all;
} Justfile;

static void run_recipe(Justfile *file, Recipe *recipe, ValueList arguments);

/* Takes a line that is not indented. Its strings and brackets may run over several. */
static Str take_statement(Str *rest)
{
    Str start = *rest;
    for (size_t open = 0; rest->len && (open || rest->ptr[0] != '\n');) {
        char c = rest->ptr[0];
        if (c == '"' || c == '\'' || c == '`') {
            quoted_take(rest, c == '"');
        } else if (c == '#') {
            *rest = str_skip(*rest, text_line_end(*rest, 0));
        } else if (!str_strip_prefix(rest, S("\\\n")) && !str_strip_prefix(rest, S("\\\r\n"))) {
            open += c == '(' || c == '{';
            open -= open && (c == ')' || c == '}');
            *rest = str_skip(*rest, 1);
        }
    }
    Str statement = str_trim(str_slice(start, 0, start.len - rest->len));
    *rest = str_skip(*rest, 1);
    return statement;
}

static Str take_indented(Str *rest)
{
    Str start = *rest;
    for (Str line; is_space(str_at(*rest, 0));)
        next_line(rest, &line);
    return str_slice(start, 0, start.len - rest->len);
}

/* Takes in a `set` or an assignment, and says whether the statement is one. */
static bool read_assignment(Justfile *file, Str statement)
{
    Arena *arena = file->just.setting.machine->arena;
    Str rest = statement;
    Str first = just_name(&rest);
    Str name = str_in(first, "export set alias") ? just_name(&rest) : first;
    file->exports_all |= str_is(first, "set") && str_is(name, "export");
    if (!just_accept(&rest, ":="))
        return false;
    JustVariable *variable = NEW(arena, JustVariable);
    *variable = (JustVariable){rest, .place = place_of(file->source, statement)};
    if (!str_in(first, "set alias"))
        map_put(arena, &file->just.variables, name, variable);
    if (str_is(first, "export"))
        VEC_PUSH(arena, &file->exported, name);
    return true;
}

static void read_statements(Justfile *file)
{
    Machine *machine = file->just.setting.machine;
    Str attributes = S("");
    for (Str rest = file->source->text; rest.len && machine_spend(machine, 1);) {
        Str statement = take_statement(&rest);
        Str body = take_indented(&rest);
        machine->parsed[LANGUAGE_JUST].statements++;
        if (str_at(statement, 0) == '[') {
            attributes = attributes.len ? attributes : statement;
            attributes.len = (size_t)(statement.ptr - attributes.ptr) + statement.len;
        } else if (statement.len && statement.ptr[0] != '#' && !read_assignment(file, statement)) {
            Recipe *recipe = NEW(machine->arena, Recipe);
            *recipe =
                (Recipe){statement, body, attributes, .place = place_of(file->source, statement)};
            just_accept(&recipe->header, "@");
            map_put(machine->arena, &file->by_name, just_name(&recipe->header), recipe);
            VEC_PUSH(machine->arena, &file->recipes, recipe);
            attributes = S("");
        }
    }
}

static void export(Just *just, Str name, Place place)
{
    Builder value = builder_start(just->setting.machine);
    builder_add(&value, just_lookup(just, name));
    setting_define(&just->setting, name, builder_finish(&value), place);
}

/* Takes name, $name, +name and name=default from *header, up to its colon. */
static void bind_parameters(Justfile *file, Str *header, ValueList arguments, Place place)
{
    Just *just = &file->just;
    Machine *machine = just->setting.machine;
    for (size_t i = 0; machine_spend(machine, 1); i++) {
        (void)(just_accept(header, "+") || just_accept(header, "*"));
        bool is_exported = just_accept(header, "$") || file->exports_all;
        Str name = just_name(header);
        if (!name.len)
            break;
        const Value *value =
            just_accept(header, "=") ? just_operand(just, header, place) : value_unknown();
        value = i < arguments.len ? machine_pass(machine, arguments.items[i]) : value;
        map_put(machine->arena, &just->parameters, name, machine_bind(machine, name, value, place));
        if (is_exported)
            export(just, name, place);
    }
    just_accept(header, ":");
}

/* Those that are written (name argument...). The others run for their own sake. */
static void run_dependencies(Justfile *file, Str header, Place place)
{
    Machine *machine = file->just.setting.machine;
    for (Str plain; str_next(&header, '(', &plain) && header.len;) {
        Recipe *recipe = map_get(&file->by_name, just_name(&header));
        ValueList arguments = {0};
        bool names_store = false;
        for (size_t before = 0; before != header.len && !just_accept(&header, ")");) {
            before = header.len;
            const Value *argument = just_expression(&file->just, &header, place);
            VEC_PUSH(machine->arena, &arguments, argument);
            names_store |= argument->trace != NULL;
        }
        if (recipe && names_store && !recipe->is_running && machine_enter(machine, place, S(""))) {
            run_recipe(file, recipe, arguments);
            machine_leave(machine);
        }
    }
}

static void run_filled(Justfile *file, Str text, Str written)
{
    Just *just = &file->just;
    Place place = place_of(file->source, str_trim(written));
    Builder script = builder_start(just->setting.machine);
    for (size_t at; (at = str_find(text, S("{{"))) != NOT_FOUND;) {
        builder_add_text(&script, str_slice(text, 0, at));
        text = str_skip(text, at + 2);
        if (str_strip_prefix(&text, S("{{"))) {
            builder_add_text(&script, S("{{"));
            continue;
        }
        builder_add(&script, just_expression(just, &text, place));
        just_accept(&text, "}}");
    }
    builder_add_text(&script, text);
    setting_run(&just->setting, (Script){builder_finish(&script), place});
}

/* A script's lines, less the indentation of the first. */
static Str without_indentation(Arena *arena, Str body)
{
    Buf out = {.arena = arena};
    Str indentation = {0};
    for (Str line; next_line(&body, &line);) {
        if (!indentation.ptr && str_trim(line).len)
            indentation = str_slice(line, 0, (size_t)(str_trim(line).ptr - line.ptr));
        str_strip_prefix(&line, indentation);
        buf_format(&out, "%.*s\n", STR_ARG(line));
    }
    return buf_str(&out);
}

/* Each line has a shell of its own. */
static void run_lines(Justfile *file, Str body)
{
    for (Str line, more; next_line(&body, &line);) {
        while (str_ends(line, S("\\")) && next_line(&body, &more))
            line.len = (size_t)(more.ptr - line.ptr) + more.len;
        line = str_trim(line);
        while (str_strip_prefix(&line, S("@")) || str_strip_prefix(&line, S("-")))
            continue;
        if (line.len)
            run_filled(file, line, line);
    }
}

static void run_body(Justfile *file, const Recipe *recipe)
{
    Arena *arena = file->just.setting.machine->arena;
    Str interpreter = str_trim(recipe->body);
    Str attribute = str_skip(recipe->attributes, str_find(recipe->attributes, S("[script")));
    if (!str_strip_prefix(&interpreter, S("#!")) && !attribute.len) {
        run_lines(file, recipe->body);
        return;
    }
    if (attribute.len)
        interpreter =
            str_replace(arena, str_replace(arena, attribute, S("'"), S(" ")), S("\""), S(" "));
    file->just.setting.language = interpreter_language(arena, interpreter);
    run_filled(file, without_indentation(arena, recipe->body), recipe->body);
}

static void run_recipe(Justfile *file, Recipe *recipe, ValueList arguments)
{
    Just outer = file->just;
    Str header = recipe->header;
    file->just.setting = setting_fork(&outer.setting);
    file->just.parameters = (Map){0};
    recipe->is_running = true;
    bind_parameters(file, &header, arguments, recipe->place);
    run_dependencies(file, header, recipe->place);
    run_body(file, recipe);
    recipe->is_running = false;
    file->just = outer;
}

void justfile_evaluate(Machine *machine, const Source *source)
{
    Justfile file = {{.setting = setting_start(machine)}, .source = source};
    read_statements(&file);
    /* just works out every variable at the start, and so runs their back-quoted commands. */
    for (size_t i = 0; i < file.just.variables.entries.len; i++) {
        const MapEntry *entry = &file.just.variables.entries.items[i];
        just_lookup(&file.just, entry->key);
        if (file.exports_all || str_list_has(file.exported, entry->key))
            export(&file.just, entry->key, ((const JustVariable *)entry->value)->place);
    }
    for (size_t i = 0; i < file.recipes.len; i++)
        run_recipe(&file, file.recipes.items[i], (ValueList){0});
}
