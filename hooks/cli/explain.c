/* tama explain: how the hook reads a command or a file, and what each gate says to it. */
#include <stdio.h>
#include <unistd.h>

#include "hooks/cli/commands.h"
#include "hooks/config/terminal.h"
#include "hooks/gates/allowance.h"
#include "hooks/gates/registry.h"
#include "hooks/gates/users_only.h"
#include "hooks/harness/rebuild.h"
#include "hooks/judge/builtin/plan.h"
#include "hooks/setup/installed.h"
#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/sha256.h"
#include "scanner/input/stores.h"
#include "scanner/report/show.h"

enum { MOST_EFFECTS = 200 };

/* Alternatives are joined by "|", and what is not known stands in braces. */
static void add_value(Buf *out, const Value *value)
{
    const char *separator = " ";
    VALUE_EACH (one, value) {
        Str text = one->kind == VALUE_TEXT ? hole_display(out->arena, one->text) : S("{}");
        buf_format(out, "%s%.*s", separator, STR_ARG(text));
        separator = "|";
    }
}

static void add_target(Buf *out, const char *word, const Value *target)
{
    buf_add(out, str_from(target ? word : ""));
    add_value(out, target);
}

/* Empty for the words of a command, which its own line shows. */
static Str describe(Arena *arena, const Effect *effect, Str cwd)
{
    static const char *const verbs[] = {
        [EFFECT_COPY] = "copies", [EFFECT_WRITE] = "writes", [EFFECT_LINK] = "links",
        [EFFECT_MOVE] = "moves",  [EFFECT_REACH] = "reads",  [EFFECT_COMMAND] = "runs",
    };
    if (effect->kind == EFFECT_CALL ||
        (effect->kind == EFFECT_REACH && effect->reach != REACH_INPUT))
        return S("");
    Buf out = {.arena = arena};
    buf_format(&out, "%-6s", verbs[effect->kind]);
    if (effect->kind == EFFECT_COMMAND) {
        for (size_t i = 0; i < effect->argv.len; i++)
            add_value(&out, effect->argv.items[i]);
        Str folder;
        if (effect->target && !(value_is_known(effect->target, &folder) && str_eq(folder, cwd)))
            add_target(&out, ", in", effect->target);
    } else if (effect->kind == EFFECT_WRITE || effect->kind == EFFECT_REACH) {
        add_value(&out, effect->target);
    } else {
        add_value(&out, effect->source);
        buf_add(&out, effect->recursive ? S(" and all below it") : S(""));
        add_target(&out, " to", effect->target);
    }
    buf_add(&out, effect->remote ? S(", on another machine") : S(""));
    return buf_str(&out);
}

static void print_effects(Arena *arena, const Reading *reading, Str cwd)
{
    size_t count = 0;
    for (size_t i = 0; i < reading->effects.len; i++) {
        Str line = describe(arena, &reading->effects.items[i], cwd);
        if (line.len && count++ < MOST_EFFECTS)
            printf("  %s\n", show_code(arena, line).ptr);
    }
    if (count > MOST_EFFECTS)
        printf("  ... and %zu more\n", count - MOST_EFFECTS);
    if (count == 0)
        puts("  nothing that tama follows");
}

static void print_traces(Arena *arena, FindingList findings)
{
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        printf("Line %u: %s%s\n", finding->line, show_label(arena, finding).ptr,
               finding->trace.len > 1 ? ", by way of:" : ".");
        for (size_t step = 0; finding->trace.len > 1 && step < finding->trace.len; step++)
            printf("  %4u  %s\n", finding->trace.items[step].line,
                   show_code(arena, finding->trace.items[step].text).ptr);
    }
}

static void print_file(Arena *arena, const Rebuilt *file)
{
    Language language = language_of_file(file->path, file->text);
    printf("%s is read as %s: ", show_text(arena, hole_display(arena, file->path)).ptr,
           language_name(language));
    if (file->doubt)
        printf("a guess, as %s.\n", file->doubt);
    else if (hole_in(file->text))
        puts("as far as the command spells it out.");
    else
        printf("%zu bytes, SHA-256 %.12s.\n", file->text.len, sha256_hex(arena, file->text).ptr);
}

static void print_unknown_programs(Arena *arena, const Plan *plan)
{
    Map names = {0};
    for (size_t i = 0; plan && i < plan->jobs.len && names.entries.len < MOST_EFFECTS; i++) {
        const Job *job = plan->jobs.items[i];
        if (job->familiarity == JOB_UNKNOWN && job->effect->kind == EFFECT_COMMAND &&
            !job->is_remote && map_add(arena, &names, job->name))
            printf("%s %s", names.entries.len == 1 ? "The built-in judge has no entry for:" : ",",
                   show_text(arena, hole_display(arena, job->name)).ptr);
    }
    if (names.entries.len)
        putchar('\n');
}

/* Prints nothing of what cannot be read: the gates will say why. */
static void print_reading(Case *c)
{
    Error ignored;
    const Reading *reading = c->call->runs ? case_reading(c, &ignored) : NULL;
    if (reading) {
        printf("As %s in %s, it:\n",
               c->call->command.ptr ? "a command" : language_name(c->call->program.language),
               show_text(c->arena, c->call->host.cwd).ptr);
        print_effects(c->arena, reading, c->call->host.cwd);
        print_unknown_programs(c->arena, case_plan(c, &ignored));
        print_traces(c->arena, reading->results.findings);
    }
    FileChanges writes;
    RebuiltList files = {0};
    if (!case_writes(c, &writes, &ignored) ||
        !rebuild(c->arena, c->catalog, writes, &files, &ignored))
        return;
    for (size_t i = 0; i < writes.len; i++)
        if (writes.items[i].edit.kind == EDIT_DELETE)
            printf("It deletes %s.\n", show_text(c->arena, writes.items[i].path).ptr);
    for (size_t i = 0; i < files.len; i++) {
        const Rebuilt *file = &files.items[i];
        print_file(c->arena, file);
        Results results = analyse_file(c->arena, c->catalog, file->path, file->text);
        print_traces(c->arena, results.findings);
    }
}

/* Whether any gate refused. Each gets the time that a hook call would give it. */
static bool print_verdicts(Case *c, const Registry *gates)
{
    bool refused = false;
    for (size_t i = 0; i < gates->declared.len; i++) {
        const Declaration *declaration = &gates->declared.items[i];
        const char *name = declaration->gate->name;
        if (!declaration_covers(declaration, c->call)) {
            printf("\n%s does not read this kind of call.\n", name);
            continue;
        }
        c->deadline = case_open(c->arena, c->call).deadline;
        const Gate *gate = declaration->gate;
        Str refusal = gates_decide((GateList){&gate, 1, 1}, c, NULL).refusal;
        refusal = allowance_offered(c->arena, refusal);
        printf("\n%s %s\n", name, refusal.len ? "refuses:" : "passes.");
        refused = refused || refusal.len;
        refusal = refusal.len ? refusal : c->warning;
        c->warning = S("");
        for (Str line; str_next(&refusal, '\n', &line);)
            terminal_say(c->arena, "  %.*s", STR_ARG(line));
    }
    return refused;
}

/* With no names: the declared gates, and the one that needs no setting up. */
static bool choose_gates(Arena *arena, StrList names, Registry *gates, Error *error)
{
    if (names.len)
        return registry_choose(arena, names, gates, error);
    Declaration copies;
    if (!installed_gates(arena, gates, error) ||
        !declaration_builtin(arena, S(GATE_COPIES), &copies, error))
        return false;
    if (!registry_find(gates, S(GATE_COPIES)))
        registry_declare(arena, gates, copies);
    return true;
}

static void print_unasked(const Registry *gates)
{
    for (size_t i = 0; gate_at(i); i++)
        if (!registry_find(gates, str_from(gate_at(i)->name)))
            printf("\n%s is not declared; --gate asks it anyway.\n", gate_at(i)->name);
}

static Call command_call(Host host, Str command, Language language)
{
    return (Call){.tool = S("Bash"),
                  .host = host,
                  .runs = true,
                  .program = {language, .text = command},
                  .command = command};
}

/* A shell script is read as it would be run, and any other file as if it were being written. */
static bool file_call(Arena *arena, Host host, const char *name, Call *call, Error *error)
{
    Str path = path_clean(arena, path_join(arena, host.cwd, str_from(name))), text;
    const Catalog *catalog = stores_load(arena, (StrList){0}, error);
    if (!catalog || !rebuild_read(arena, catalog, path, &text, error))
        return false;
    if (!rebuild_is_source(path, text))
        return fail(error, "%s is in no language that tama reads, by its name or its #! line",
                    name);
    Language language = language_of_file(path, text);
    if (language == LANGUAGE_SHELL || language == LANGUAGE_ZSH) {
        *call = command_call(host, str_without_bom(text), language);
        return true;
    }
    *call = (Call){.tool = S("Write"), .host = host};
    VEC_PUSH(arena, &call->changes, (FileChange){path, .edit = {.kind = EDIT_WRITE, .text = text}});
    return true;
}

static bool payload_call(Arena *arena, const char *name, Call *call, Error *error)
{
    Str text;
    bool is_stdin = strcmp(name, "-") == 0;
    if (!(is_stdin ? file_read_fd(arena, STDIN_FILENO, "the payload", LIMIT_PAYLOAD, &text, error)
                   : file_read(arena, name, LIMIT_PAYLOAD, &text, error)))
        return false;
    const Json *payload = json_parse(arena, text, "the payload", error);
    if (!payload || !call_read(arena, payload, call, error))
        return false;
    printf("A call of %s, from %s.\n", show_text(arena, call->tool).ptr,
           harness_name(call->harness));
    return true;
}

static bool make_call(Arena *arena, StrList operands, const char *file, const char *payload,
                      Call *call, Error *error)
{
    if (payload)
        return payload_call(arena, payload, call, error);
    Host host;
    if (!call_host(arena, S(""), &host, error))
        return false;
    if (file)
        return file_call(arena, host, file, call, error);
    *call = command_call(host, operands.items[0], LANGUAGE_SHELL);
    return true;
}

int command_explain(Arena *arena, char **args)
{
    StrList names = {0}, operands = {0};
    const char *file = NULL, *payload = NULL;
    const Option options[] = {
        {"gate", "GATE", "ask this gate, whether or not it is declared", .values = &names},
        {"file", "FILE", "read this script or source file", .value = &file},
        {"payload", "FILE", "read this tool call as a hook would; - is stdin", .value = &payload},
    };
    const Usage usage = {"tama explain", "[--gate GATE] (COMMAND | --file FILE | --payload FILE)",
                         "Shows how the hook reads a command or a file, and what each gate says.\n"
                         "Nothing is run. Exits 1 if a gate refuses.",
                         options, COUNT_OF(options)};
    int status = 0;
    if (!command_parse(arena, &usage, args, &operands, &status))
        return status;
    if (operands.len + (file != NULL) + (payload != NULL) != 1)
        return options_misuse(&usage, "expected one COMMAND, in quotes, or --file, or --payload");

    Registry gates;
    Call call;
    Error error;
    if (!choose_gates(arena, names, &gates, &error) ||
        !make_call(arena, operands, file, payload, &call, &error))
        return command_failed(arena, &usage, &error);
    Case c = case_open(arena, &call);
    print_reading(&c);
    bool refused = print_verdicts(&c, &gates);
    Str id = allowance_id(arena, &call), forbidden = users_only_refusal(&c);
    if (forbidden.len) {
        printf("\n%s\n", forbidden.ptr);
        refused = true;
    } else if (refused && allowance_covers(arena, &call, id, false)) {
        printf("\nBut the hook passes it, as you have allowed it (ID %.*s).\n", ALLOWANCE_ID_SHOWN,
               id.ptr);
        refused = false;
    }
    if (names.len == 0)
        print_unasked(&gates);
    return refused ? STATUS_PROBLEM : STATUS_OK;
}
