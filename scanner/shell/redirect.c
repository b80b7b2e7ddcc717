#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

static Field expand_file(Shell *shell, const Word *word)
{
    Fields fields = {0};
    expand_word(shell, word, &fields);
    Field file = {.written = word->written};
    for (size_t i = 0; i < fields.len; i++) {
        file.value = value_either(shell->machine, file.value, fields.items[i].value);
        file.unmatched |= fields.items[i].unmatched;
    }
    file.value = file.value ? file.value : value_empty();
    return file;
}

static bool is_tracked(int descriptor)
{
    return descriptor >= 0 && descriptor < DESCRIPTORS;
}

static void read_from(Shell *shell, int descriptor, const Value *content)
{
    Input *input = NEW(shell->arena, Input);
    input->value = content;
    if (descriptor == 0)
        shell->input = input;
    else if (is_tracked(descriptor))
        shell->descriptors[descriptor].input = input;
}

/* Writes `text` where the output was sent so far. */
static void flush(Shell *shell, const Redirection *r, const Value *text)
{
    Effect write = r->write;
    write.source = text;
    if (r->file.value)
        files_write(shell, r->file.value, write);
}

static void send_output(Shell *shell, Redirection *r, Field file, Effect write)
{
    if (r->captures)
        flush(shell, r, value_empty());
    r->captures = true;
    r->file = file;
    r->write = write;
}

/* The redirection's descriptor. For {name}>file one is chosen, and assigned to the name. */
static int descriptor_of(Shell *shell, const Redirect *redirect)
{
    if (!redirect->name.len)
        return redirect->descriptor;
    int chosen = FIRST_NAMED_DESCRIPTOR +
                 (int)(shell->named_descriptors++ % (DESCRIPTORS - FIRST_NAMED_DESCRIPTOR));
    shell_assign(shell, redirect->name,
                 value_text(shell->arena, str_format(shell->arena, "%d", chosen), NULL));
    return chosen;
}

static void write_to(Shell *shell, Redirection *r, const Redirect *redirect, Field file)
{
    Effect write = {.verb = redirect->symbol,
                    .source = value_unknown(),
                    .append = redirect->kind == REDIRECT_APPEND,
                    .redirection = true,
                    .written = file.written,
                    .unmatched = file.unmatched};
    if (redirect->descriptor == 1) {
        send_output(shell, r, file, write);
        return;
    }
    files_write(shell, file.value, write);
    int descriptor = descriptor_of(shell, redirect);
    if (is_tracked(descriptor) && descriptor > 2)
        shell->descriptors[descriptor].file = files_path(shell, file.value);
}

static void duplicate(Shell *shell, Redirection *r, const Redirect *redirect)
{
    Field other = expand_file(shell, redirect->word);
    Str text = value_alternative(other.value, 0)->text;
    size_t number = 0;
    str_strip_suffix(&text, S("-"));
    bool names_file = text.len && !str_to_size(text, &number) && !value_is_unknown(other.value);
    number = number < DESCRIPTORS ? number : 0;
    if (names_file && redirect->symbol.ptr[0] == '>')
        write_to(shell, r, redirect, other);
    else if (redirect->descriptor == 0 && shell->descriptors[number].input)
        shell->input = shell->descriptors[number].input;
    else if (redirect->descriptor == 1 && number != 1)
        send_output(shell, r, (Field){.value = shell->descriptors[number].file},
                    (Effect){.verb = redirect->symbol, .append = true});
}

static void apply(Shell *shell, Redirection *r, const Redirect *redirect)
{
    switch (redirect->kind) {
    case REDIRECT_READ: {
        Field file = expand_file(shell, redirect->word);
        files_reach(shell, &file, REACH_INPUT);
        read_from(shell, descriptor_of(shell, redirect), files_read(shell, file.value));
        break;
    }
    case REDIRECT_STRING:
        read_from(shell, redirect->descriptor,
                  value_concat(shell->machine, expand_text(shell, redirect->word),
                               value_text(shell->arena, S("\n"), NULL)));
        break;
    case REDIRECT_DOCUMENT:
        read_from(shell, redirect->descriptor, expand_text(shell, redirect->word));
        break;
    case REDIRECT_DUPLICATE:
        duplicate(shell, r, redirect);
        break;
    default:
        write_to(shell, r, redirect, expand_file(shell, redirect->word));
    }
}

Redirection redirect_begin(Shell *shell, const Redirect *redirects)
{
    Redirection r = {.input = shell->input};
    for (; redirects && machine_spend(shell->machine, 1); redirects = redirects->next)
        apply(shell, &r, redirects);
    r.cwd = shell->cwd->value;
    if (r.captures)
        r.output = capture_begin(shell);
    return r;
}

void redirect_end(Shell *shell, const Redirection *redirection)
{
    shell->input = redirection->input;
    if (!redirection->captures)
        return;
    /* The file was opened before the command could change folder. */
    const Value *cwd = shell->cwd->value;
    shell->cwd->value = redirection->cwd;
    flush(shell, redirection, capture_end(shell, redirection->output));
    shell->cwd->value = cwd;
}

void redirect_keep(Shell *shell, const Redirection *redirection)
{
    const Value *file = redirection->file.value;
    Input *input = shell->input;
    redirect_end(shell, redirection);
    shell->input = input;
    if (!redirection->captures)
        return;
    /* A >(...) that takes all later output is there to keep a log, so it counts as a file. */
    if (file && files_is_stream(file))
        shell->descriptors[1].file = map_get(&shell->streams, file->text) ? file : NULL;
    else
        shell->descriptors[1].file = file ? files_path(shell, file) : NULL;
}
