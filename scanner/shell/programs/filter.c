/* Programs that read files or their input and print something of it.
 *
 * Two things matter in what comes out: whether a store's token is still in it, and, for paths on
 * their way to xargs or a loop, which are left. A store is never opened, so the first is tried on
 * a made-up line of one. */
#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/model/lineage.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/programs/lines.h"

/* Fewer bytes than this from the start of a store hold no token. */
enum { SHORTEST_TOKEN = 64 };

#define SAMPLE_TOKEN "rt-Ab1_Cd2Ef3Gh4Ij5Kl6Mn7Op8Qr9St0UvWxYz"

typedef struct {
    Invocation *invocation;
    Str script;         /* its pattern or program; .ptr is NULL if there is none that is known */
    LineEditor *editor; /* made on first use: most input is unknown, and needs none */
    Status status;
} Filtering;

void invocation_deliver(Invocation *invocation, const Value *result)
{
    const Option *output = invocation_option(invocation, ROLE_OUTPUT);
    if (!output || (output->value->kind == VALUE_TEXT && str_is(output->value->text, "-")))
        shell_print(invocation->shell, result);
    else
        files_write(invocation->shell, output->value,
                    (Effect){.verb = invocation->verb, .source = result});
}

static const LineEditor *editor_of(Filtering *f)
{
    if (!f->editor) {
        f->editor = NEW(f->invocation->shell->arena, LineEditor);
        *f->editor = line_editor(f->invocation, f->script);
    }
    return f->editor;
}

/* A store's JSON has a blank after each colon, or none. One that picks lines may expect either. */
static bool sample_survives(Filtering *f, const Store *store)
{
    bool has_context = invocation_names(f->invocation, "-A -B -C -z");
    const LineEditor *editor = editor_of(f);
    bool picks = editor->quiet && editor->commands.len && !editor->commands.items[0].negated;
    for (size_t i = 0; i < 2 * store->token_fields.len; i += picks ? 1 : 2) {
        Str field = store->token_fields.items[i / 2];
        Str line = str_format(f->invocation->shell->arena, "  \"%.*s\":%s\"" SAMPLE_TOKEN "\",",
                              STR_ARG(field), i % 2 ? "" : " ");
        Str printed = line_edit(editor, line);
        /* The other fields hold objects, whose tokens are on lines of their own. */
        bool is_token = name_has_word(field, S("refresh")) || store->token_fields.len == 1;
        if ((has_context && printed.ptr) || (is_token && str_contains(printed, S(SAMPLE_TOKEN))))
            return true;
    }
    return false;
}

/* A program that is not understood keeps the token unless it picks other lines, or only counts. */
static bool program_keeps(Str program, const Store *store)
{
    bool names_token = false;
    for (size_t i = 0; i < store->token_fields.len; i++)
        names_token |= str_contains(program, store->token_fields.items[i]);
    if (str_contains(program, S("/")) && !str_contains(program, S("sub(")))
        return names_token != str_contains(program, S("!/"));
    return names_token || (!str_contains(program, S("END")) && !str_contains(program, S("length")));
}

static bool keeps_token(Filtering *f, const Store *store)
{
    const Option *limit = invocation_option(f->invocation, ROLE_LIMIT);
    Str text;
    size_t bytes;
    if (limit && value_is_known(limit->value, &text) && str_to_size(text, &bytes))
        return bytes >= SHORTEST_TOKEN;
    if (editor_of(f)->understood)
        return sample_survives(f, store);
    return f->invocation->command->action == ACTION_GREP || program_keeps(f->script, store);
}

static const Value *filter_bytes(Filtering *f, const Value *bytes)
{
    Shell *shell = f->invocation->shell;
    for (size_t i = 0; i < editor_of(f)->commands.len; i++) {
        const LineCommand *command = &f->editor->commands.items[i];
        if (command->verb == 'w' && !command->address)
            files_write(shell, value_text(shell->arena, command->argument, NULL),
                        (Effect){.verb = f->invocation->verb, .source = bytes});
    }
    for (Hole hole = {0}; hole_find(bytes->text, hole.end, &hole);) {
        /* security -g prints a whole item on one line, after "password: ". */
        bool is_item = str_starts(world_bytes_origin(shell->machine, hole), S(KEYCHAIN_PATH));
        if ((is_item && str_contains(f->script, S("password"))) ||
            keeps_token(f, world_bytes_store(shell->machine, hole)))
            return bytes;
    }
    return value_unknown();
}

static const Value *edit_lines(Filtering *f, const Value *text)
{
    Shell *shell = f->invocation->shell;
    ValueList lines = files_lines(shell, text);
    const Piece *kept = NULL;
    for (size_t i = 0; i < lines.len; i++) {
        const Value *line = lines.items[i];
        Str printed = value_is_unknown(line) ? line->text : line_edit(editor_of(f), line->text);
        if (printed.ptr)
            kept =
                piece_add(shell, kept,
                          value_traced(shell->arena,
                                       machine_literal(shell->machine,
                                                       str_concat(shell->arena, printed, S("\n")),
                                                       shell->place),
                                       line->trace));
    }
    bool is_settled = text->trace && lines.len == 1 && text->kind == VALUE_TEXT &&
                      !value_is_unknown(lines.items[0]);
    if (is_settled && f->invocation->command->action == ACTION_GREP)
        f->status = hole_in(text->text) && !kept ? STATUS_UNKNOWN : status_of(kept);
    return pieces_join(shell, kept, NULL);
}

/* head -n 1, when the order of the lines is not known. */
static const Value *any_line(Shell *shell, const Value *text)
{
    ValueList lines = files_lines(shell, text);
    const Value *any = NULL;
    for (size_t i = 0; i < lines.len; i++)
        any = value_either(shell->machine, any, lines.items[i]);
    return any ? any : text;
}

static const Value *filtered(Filtering *f, const Value *text)
{
    Invocation *invocation = f->invocation;
    Shell *shell = invocation->shell;
    const Value *bytes = world_bytes_in(shell->machine, text);
    if (bytes)
        return filter_bytes(f, bytes);
    /* Another file, or a variable of the environment, is still that once it is decoded. */
    Action action = invocation->command->action;
    bool recodes = (action == ACTION_FILTER || action == ACTION_COMPRESS || action == ACTION_TR) &&
                   !has_trait(invocation, TRAIT_LINES);
    if (has_trait(invocation, TRAIT_EXACT) ||
        (recodes &&
         (world_is_some_content(text) || lineage_of_text(shell->machine, text) == LINEAGE_SECRET)))
        return text;
    Str known;
    bool is_passwd_line = text->kind == VALUE_TEXT && str_contains(text->text, S(":x:"));
    if (!text->trace && !is_passwd_line &&
        !(value_is_known(text, &known) && known.len <= LIMIT_SHELL_FILTERED))
        return value_unknown();
    if (has_trait(invocation, TRAIT_LINES) && text->trace)
        return invocation_names(invocation, "-1") || str_is(invocation_text(invocation, "-n"), "1")
                   ? any_line(shell, text)
                   : text;
    if (editor_of(f)->understood)
        return edit_lines(f, text);
    return action == ACTION_FILTER || !text->trace
               ? value_unknown()
               : value_either(shell->machine, value_unknown(), text);
}

/* Takes the script from the options, or else from the front of *files. */
static Str take_script(const Invocation *invocation, Fields *files)
{
    Buf script = {.arena = invocation->shell->arena};
    bool is_given = false;
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        if (str_is(option->name, "-f"))
            return (Str){0};
        if (option->role != ROLE_SCRIPT)
            continue;
        buf_add(&script, is_given ? S("\n") : S(""));
        buf_add(&script, value_alternative(option->value, 0)->text);
        is_given = true;
    }
    if (is_given || !files->len)
        return buf_str(&script);
    const Value *first = files->items[0].value;
    *files = fields_from(*files, 1);
    return first->kind == VALUE_TEXT && !value_is_unknown(first) ? first->text : (Str){0};
}

/* The stores' bytes that a script's replacements put into its output, or NULL. */
static const Value *inserted_bytes(Filtering *f)
{
    Shell *shell = f->invocation->shell;
    if (f->invocation->command->action != ACTION_SED || !world_holds_bytes(f->script))
        return NULL;
    const Step *trace = NULL;
    for (size_t i = 0; i < f->invocation->words.len; i++)
        trace = trace_join(shell->arena, trace, f->invocation->words.items[i].value->trace);
    Buf replacements = {.arena = shell->arena};
    for (size_t i = 0; i < editor_of(f)->commands.len; i++)
        buf_add(&replacements, f->editor->commands.items[i].argument);
    return world_bytes_in(shell->machine, value_text(shell->arena, buf_str(&replacements), trace));
}

/* BSD's sed takes the suffix of -i as a word of its own, which is then dropped from *files. */
static const Value *take_suffix(const Option *in_place, Fields *files)
{
    if (in_place->position || value_alternative(in_place->value, 0)->text.len || files->len < 2)
        return in_place->value;
    const Value *first = files->items[0].value;
    Str word;
    if (!value_is_known(first, &word) || (word.len && word.ptr[0] != '.') ||
        str_contains(word, S("/")))
        return in_place->value;
    *files = fields_from(*files, 1);
    return first;
}

static void edit_in_place(Filtering *f, Fields files, const Value *suffix)
{
    Shell *shell = f->invocation->shell;
    Str verb = f->invocation->verb;
    const Value *inserted = inserted_bytes(f);
    for (size_t i = 0; i < files.len; i++) {
        const Value *word = files.items[i].value;
        if (value_alternative(suffix, 0)->text.len) {
            const Value *path = files_path(shell, word);
            shell_emit(shell, (Effect){EFFECT_COPY, .verb = verb, .source = path,
                                       .target = value_concat(shell->machine, path, suffix)});
        }
        if (inserted)
            files_write(shell, word, (Effect){.verb = verb, .source = inserted, .append = true});
    }
}

/* grep -l: the stores at or below a path whose token's line matches. */
static void print_matching(Filtering *f, const Value *word)
{
    Shell *shell = f->invocation->shell;
    const Value *path = world_follow(shell->machine, files_path(shell, word));
    LocationList found =
        path ? world_locate(shell->machine, relevance_foremost(shell->machine, path)->text)
             : (LocationList){0};
    for (size_t i = 0; i < found.len; i++) {
        Location at = found.items[i];
        if ((at.rest.len && !invocation_is_recursive(f->invocation)) || !editor_of(f)->understood ||
            !sample_survives(f, at.store))
            continue;
        shell_print_line(
            shell, at.rest.len ? value_join_path(shell->machine, word,
                                                 value_text(shell->arena, at.rest, path->trace))
                               : word);
    }
}

static const Value *read_operand(const Invocation *invocation, const Value *word)
{
    Shell *shell = invocation->shell;
    const Value *bytes =
        invocation_is_recursive(invocation)
            ? world_read_tree(shell->machine, files_path(shell, word), NULL, shell->place)
            : NULL;
    return bytes ? bytes : files_read(shell, word);
}

static const Value *filter_all(Filtering *f, Fields files)
{
    Shell *shell = f->invocation->shell;
    const Option *input = invocation_option(f->invocation, ROLE_INPUT);
    if (!files.len)
        return filtered(f, input ? files_read(shell, input->value) : files_input(shell));
    const Piece *printed = NULL;
    for (size_t i = 0; i < files.len; i++)
        printed = piece_add(shell, printed,
                            filtered(f, read_operand(f->invocation, files.items[i].value)));
    return pieces_join(shell, printed, NULL);
}

Status program_filter(Invocation *invocation)
{
    Action action = invocation->command->action;
    Fields files = has_trait(invocation, TRAIT_OPTIONS) ? (Fields){0} : invocation->operands;
    Filtering f = {invocation, .status = action == ACTION_GREP ? STATUS_UNKNOWN : STATUS_LIKELY};
    const Option *in_place = invocation_option(invocation, ROLE_IN_PLACE);
    const Value *suffix = in_place ? in_place->value : NULL;
    if (in_place && !invocation_option(invocation, ROLE_SCRIPT))
        suffix = take_suffix(in_place, &files);
    if (action == ACTION_GREP || action == ACTION_SED || action == ACTION_AWK)
        f.script = take_script(invocation, &files);
    if (has_trait(invocation, TRAIT_PAIR) && files.len == 2)
        VEC_PUSH(invocation->shell->arena, &invocation->options,
                 (Option){ROLE_OUTPUT, .value = files.items[--files.len].value});
    if (suffix) {
        edit_in_place(&f, files, suffix);
        return STATUS_LIKELY;
    }
    if (action == ACTION_GREP && invocation_names(invocation, "-l --files-with-matches"))
        for (size_t i = 0; i < files.len; i++)
            print_matching(&f, files.items[i].value);
    const Value *result = filter_all(&f, files);
    const Value *inserted = inserted_bytes(&f);
    result = inserted ? value_concat(invocation->shell->machine, result, inserted) : result;
    invocation_deliver(invocation,
                       invocation_surely(invocation, ROLE_NOTHING) ? value_unknown() : result);
    return files.len ? status_either(f.status, STATUS_LIKELY) : f.status;
}

/* Without being told to keep it, gzip replaces its operand: that moves a store, and copies none. */
Status program_compress(Invocation *invocation)
{
    bool prints = invocation_option(invocation, ROLE_PRINT) ||
                  invocation_option(invocation, ROLE_OUTPUT) || !invocation->operands.len ||
                  str_is(field_text(invocation->operands, 0), "-");
    bool keeps = invocation_option(invocation, ROLE_KEEP) ||
                 !command_has_role(invocation->command, ROLE_KEEP);
    if (prints)
        return program_filter(invocation);
    return keeps ? program_send(invocation) : STATUS_LIKELY;
}

Status program_tee(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Effect write = {.verb = invocation->verb, .source = files_input(shell)};
    write.append = invocation_option(invocation, ROLE_APPEND) != NULL;
    for (size_t i = 0; i < invocation->operands.len; i++)
        files_write(shell, invocation->operands.items[i].value, write);
    shell_print(shell, write.source);
    return STATUS_LIKELY;
}
