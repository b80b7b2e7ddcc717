/* Programs that put files into something else: an archive, or a request. */
#include "scanner/shell/programs/selection.h"

typedef struct {
    Invocation *invocation;
    Selection selection;
    const Value *folder; /* where members are looked for */
    bool prints;         /* the archive goes to the standard output */
} Packing;

static void pack_path(const Packing *p, const Value *path, const Selection *selection)
{
    Shell *shell = p->invocation->shell;
    bool recursive = invocation_is_recursive(p->invocation);
    if (!p->prints) {
        shell_emit(shell, (Effect){EFFECT_COPY, .verb = p->invocation->verb, .source = path,
                                   .recursive = recursive, .filter = &selection->filter});
        return;
    }
    const Value *bytes =
        recursive || world_store_at(shell->machine, path)
            ? world_read_tree(shell->machine, path, &selection->filter, shell->place)
            : NULL;
    shell_print(shell, bytes ? bytes : value_unknown());
}

static void pack(Packing *p, const Value *words)
{
    Machine *machine = p->invocation->shell->machine;
    VALUE_EACH (word, words) {
        const Value *path = world_path(machine, p->folder, word);
        p->selection.name = word->text;
        str_strip_suffix(&p->selection.name, S("/"));
        if (!selection_takes(&p->selection, !world_store_at(machine, path)))
            continue;
        pack_path(p, path, &p->selection);
        ValueList links = invocation_followed_links(p->invocation, path);
        for (size_t i = 0; i < links.len; i++) {
            Selection selection = p->selection;
            if (selection_reaches(&selection, path, links.items[i]))
                pack_path(p, links.items[i], &selection);
        }
    }
}

static void pack_listed(Packing *p, const Value *file)
{
    Fields names = selection_listed(p->invocation, file);
    for (size_t i = 0; i < names.len; i++)
        pack(p, names.items[i].value);
}

static void send_bytes(const Invocation *invocation, const Value *text)
{
    const Value *bytes = world_bytes_in(invocation->shell->machine, text);
    if (bytes)
        shell_emit(invocation->shell,
                   (Effect){EFFECT_WRITE, .verb = invocation->verb, .source = bytes});
}

/* cpio -p and pax -rw copy to a folder, and print nothing. */
static bool prints_archive(const Invocation *invocation)
{
    const Option *output = invocation_option(invocation, ROLE_OUTPUT);
    if (invocation->command->skip)
        return str_is(field_text(invocation->operands, 0), "-");
    if (output)
        return output->value->kind == VALUE_TEXT &&
               (str_is(output->value->text, "-") || files_is_stream(output->value));
    return !invocation_option(invocation, ROLE_EXTRACT) &&
           !(has_trait(invocation, TRAIT_OPTIONS) && invocation->operands.len);
}

/* The members that are asked for by name are copied out of the archive's file; with none, all. */
static void extract_members(const Invocation *invocation, const Value *archive, Fields members)
{
    Shell *shell = invocation->shell;
    const Option *option = invocation_option(invocation, ROLE_FOLDER);
    const Value *here = value_text(shell->arena, S("."), NULL);
    const Value *folder = files_path(shell, option ? option->value : here);
    Selection selection = selection_of(invocation);
    Effect effect = {
        EFFECT_COPY,       .verb = invocation->verb,   .source = files_path(shell, archive),
        .recursive = true, .taken_from = FROM_ARCHIVE, .filter = &selection.filter};
    for (size_t i = 0; i < members.len || i == 0; i++) {
        effect.target =
            world_path(shell->machine, folder, members.len ? members.items[i].value : here);
        shell_emit(shell, effect);
    }
}

static Status unpack(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Option *option = invocation_option(invocation, ROLE_OUTPUT);
    const Value *file = option ? option->value : NULL;
    Fields members = invocation->operands;
    bool only_unpacks = has_trait(invocation, TRAIT_UNPACKS);
    if (only_unpacks && members.len) {
        file = members.items[0].value;
        members = fields_from(members, 1);
    }
    const Value *archive = file ? files_read(shell, file) : files_input(shell);
    if (invocation_option(invocation, ROLE_PRINT)) {
        shell_print(shell, archive);
    } else if (only_unpacks || invocation_option(invocation, ROLE_EXTRACT)) {
        send_bytes(invocation, archive);
        if (file && world_is_some_content(archive))
            extract_members(invocation, file, members);
    }
    return STATUS_LIKELY;
}

/* Options count where they stand, as each of tar's -C moves the members after it. */
static void pack_members(Packing *p, Fields members, size_t first)
{
    const Invocation *invocation = p->invocation;
    const Option *options = invocation->options.items;
    size_t next = 0;
    for (size_t i = 0; i <= members.len; i++) {
        for (; next < invocation->options.len && options[next].position <= i; next++) {
            if (options[next].role == ROLE_FOLDER)
                p->folder = world_path(invocation->shell->machine, p->folder, options[next].value);
            else if (options[next].role == ROLE_LIST)
                pack_listed(p, options[next].value);
        }
        if (i >= first && i < members.len)
            pack(p, members.items[i].value);
    }
}

Status program_archive(Invocation *invocation)
{
    if (invocation_surely(invocation, ROLE_NOTHING) || invocation_surely(invocation, ROLE_LINK))
        return STATUS_LIKELY;
    if (has_trait(invocation, TRAIT_UNPACKS) ||
        (command_has_role(invocation->command, ROLE_CREATE) &&
         !invocation_option(invocation, ROLE_CREATE)))
        return unpack(invocation);
    Packing p = {invocation, selection_of(invocation), invocation->shell->cwd->value,
                 prints_archive(invocation)};
    Fields members = has_trait(invocation, TRAIT_OPTIONS) ? (Fields){0} : invocation->operands;
    members.len -= members.len && invocation_option(invocation, ROLE_EXTRACT);
    pack_members(&p, members, invocation->command->skip);
    if (!members.len && has_trait(invocation, TRAIT_LISTED))
        pack_listed(&p, NULL);
    return STATUS_LIKELY;
}

static void send_file(Packing *p, Str name, const Step *trace)
{
    Shell *shell = p->invocation->shell;
    const Value *word = value_text(shell->arena, name, trace);
    if (files_is_stream(word) || str_is(name, "-"))
        send_bytes(p->invocation, files_read(shell, word));
    else
        pack(p, word);
}

/* KEY=FILE as FILE. */
static Str without_key(Str text)
{
    size_t equals = str_find_byte(text, '=');
    return equals < str_find_byte(text, '/') ? str_skip(text, equals + 1) : text;
}

static void send_option(Packing *p, Role role, const Value *value)
{
    Str name = without_key(value->text);
    size_t key = shell_name_length(value->text);
    if (role == ROLE_DATA && str_at(value->text, key) == '@' && !world_holds_bytes(value->text))
        name = str_skip(value->text, key); /* KEY@FILE */
    if (role == ROLE_INPUT)
        send_file(p, name, value->trace);
    else if (str_strip_prefix(&name, S("@")) || str_strip_prefix(&name, S("<")) ||
             str_strip_prefix(&name, S("file://")) || str_strip_prefix(&name, S("fileb://")))
        send_file(p, str_slice(name, 0, str_find_byte(name, ';')), value->trace);
    else
        send_bytes(p->invocation, value);
}

/* An OAuth refresh spends the token, and leaves no second holder of it. */
static bool is_refresh(const Invocation *invocation)
{
    for (size_t i = 0; i < invocation->words.len; i++)
        VALUE_EACH (word, invocation->words.items[i].value)
            if (str_contains(word->text, S("grant_type")))
                return true;
    return false;
}

Status program_send(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    invocation_deliver(invocation,
                       has_trait(invocation, TRAIT_SAVED) ? world_some_content() : value_unknown());
    if (invocation_surely(invocation, ROLE_NOTHING) || is_refresh(invocation))
        return STATUS_LIKELY;
    Packing p = {invocation, selection_of(invocation), .folder = shell->cwd->value};
    for (size_t i = 0; i < invocation->options.len; i++) {
        const Option *option = &invocation->options.items[i];
        if (option->role == ROLE_INPUT || option->role == ROLE_DATA)
            VALUE_EACH (value, option->value)
                send_option(&p, option->role, value);
        else if (option->role == ROLE_NONE)
            send_bytes(invocation, option->value);
    }
    for (size_t i = invocation->command->skip; i < invocation->operands.len; i++) {
        VALUE_EACH (word, invocation->operands.items[i].value) {
            if (!has_trait(invocation, TRAIT_OPTIONS))
                send_file(&p, word->text, word->trace);
            else
                send_option(&p, ROLE_DATA, word);
        }
    }
    if (!invocation_option(invocation, ROLE_INPUT) && !invocation_option(invocation, ROLE_DATA))
        send_bytes(invocation, files_input(shell));
    return STATUS_LIKELY;
}
