/* sftp, lftp and their kin, which take commands from a batch file, an option or their input. */
#include "scanner/base/path.h"
#include "scanner/shell/programs/invocation.h"

typedef struct {
    const Invocation *invocation;
    const Value *local, *remote; /* the two working folders */
} Session;

/* Takes a word, without its quotes. */
static bool take_word(Str *line, Str *word)
{
    *line = str_trim(*line);
    char quote = str_at(*line, 0);
    bool is_quoted = str_strip_prefix(line, S("\"")) || str_strip_prefix(line, S("'"));
    return str_next(line, (char)(is_quoted ? quote : ' '), word);
}

static const Value *path_from(const Session *s, const Value *folder, Str word, const Step *trace)
{
    Machine *machine = s->invocation->shell->machine;
    if (str_strip_prefix(&word, S("~/")) || str_strip_prefix(&word, S("~")))
        folder = machine_home(machine);
    return world_path(machine, folder, value_text(machine->arena, word, trace));
}

static void transfer(const Session *s, Effect effect)
{
    Shell *shell = s->invocation->shell;
    const Value *sources = effect.source;
    VALUE_EACH (source, sources) {
        ValueList matches =
            files_is_pattern(shell, source->text) ? files_glob(shell, source) : (ValueList){0};
        for (size_t i = 0; i < matches.len || i == 0; i++) {
            effect.source = matches.len ? matches.items[i] : source;
            shell_emit(shell, effect);
        }
    }
}

/* put [-r] FROM [TO], get, mput FROM..., lftp's mirror [-R] FROM [TO], cd and lcd. */
static void run_command(Session *s, Str line, const Step *trace)
{
    Arena *arena = s->invocation->shell->arena;
    Str verb = S("");
    take_word(&line, &verb);
    (void)(str_strip_prefix(&verb, S("-")) || str_strip_prefix(&verb, S("@")));
    bool sends = str_in(verb, "put mput reput");
    bool recursive = str_is(verb, "mirror") || invocation_is_recursive(s->invocation);
    StrList words = {0};
    for (Str word; take_word(&line, &word);) {
        if (str_at(word, 0) != '-')
            VEC_PUSH(arena, &words, word);
        sends |= str_is(verb, "mirror") && str_in(word, "-R --reverse");
        recursive |= str_at(word, 0) == '-' && str_contains(str_lower(arena, word), S("r"));
    }
    if (words.len && str_in(verb, "cd lcd")) {
        const Value **folder = str_is(verb, "cd") ? &s->remote : &s->local;
        *folder = path_from(s, *folder, words.items[0], trace);
    }
    if (!sends && !str_in(verb, "get mget reget mirror"))
        return;
    Str target = words.len > 1 && !str_in(verb, "mput mget") ? words.items[--words.len] : S(".");
    for (size_t i = 0; i < words.len; i++)
        transfer(
            s, (Effect){EFFECT_COPY, .verb = s->invocation->verb,
                        .source = path_from(s, sends ? s->local : s->remote, words.items[i], trace),
                        .target = path_from(s, sends ? s->remote : s->local, target, trace),
                        .recursive = recursive, .remote = true});
}

Status program_session(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    Session s = {invocation, shell->cwd->value, machine_home(shell->machine)};
    /* sftp HOST:PATH starts in that folder, or fetches that file. */
    const Value *host = invocation->operands.len ? invocation->operands.items[0].value : NULL;
    Str path = field_text(invocation->operands, 0);
    Str name;
    if (host && str_next(&path, ':', &name) && path.len && !str_starts(path, S("//"))) {
        s.remote = path_from(&s, s.remote, path, host->trace);
        transfer(&s, (Effect){EFFECT_COPY, .verb = invocation->verb, .source = s.remote,
                              .recursive = invocation_is_recursive(invocation), .remote = true});
    }
    const Option *script = invocation_option(invocation, ROLE_SCRIPT);
    const Option *batch = invocation_option(invocation, ROLE_INPUT);
    ValueList lines = files_lines(shell, script  ? script->value
                                         : batch ? files_read(shell, batch->value)
                                                 : files_input(shell));
    for (size_t i = 0; i < lines.len; i++)
        for (Str rest = lines.items[i]->text, command; str_next(&rest, ';', &command);)
            run_command(&s, command, lines.items[i]->trace);
    shell_print(shell, value_unknown());
    return STATUS_LIKELY;
}
