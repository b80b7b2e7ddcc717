#include "scanner/model/commands.h"

#include "scanner/base/map.h"

enum { MOST_SKIPPED = 9, MOST_PROGRAMS_READ_ALONE = 16 };

typedef struct Candidate Candidate;
struct Candidate {
    const Command *command;
    const Candidate *earlier;
};

struct CommandTable {
    Map programs; /* of Candidate: the latest entry for that program */
    Arena *arena;
    const CommandText *unread; /* see commands_deferred() */
    size_t unread_count;
    Map asked; /* the programs whose entries have been read from there */
};

static const char *const actions[ACTION_COUNT] = {
    "ignore",    "copy",     "move",     "link", "archive",    "send", "compress", "filter",
    "cut",       "tr",       "grep",     "sed",  "awk",        "jq",   "tee",      "wrap",
    "interpret", "database", "keychain", "find", "xargs",      "list", "stage",    "session",
    "template",  "robocopy", "xcopy",    "cmd",  "powershell",
};

static const char *const traits[] = {"recursive", "hosts", "remote",  "joined", "exact", "listed",
                                     "options",   "tar",   "whole",   "last",   "pair",  "lines",
                                     "counts",    "saved", "follows", "unpacks"};

static const char *const roles[ROLE_COUNT] = {
    "",         "recursive",    "flat",   "link",   "nothing", "create",   "extract", "keep",
    "print",    "append",       "follow", "inline", "values",  "into",     "input",   "output",
    "in_place", "data",         "limit",  "list",   "exclude", "excludes", "include", "only",
    "rule",     "exclude_from", "folder", "script", "program", "variable", "mount",
};

/* `count` if the name is not among them. */
static size_t index_of(Str name, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && (names[index][0] != str_at(name, 0) || !str_is(name, names[index])))
        index++;
    return index;
}

static bool set_traits(Command *command, Str names, Error *error)
{
    for (Str name; str_next(&names, ' ', &name);) {
        size_t bit = index_of(name, traits, COUNT_OF(traits));
        if (bit == COUNT_OF(traits))
            return fail(error, "unknown trait \"%.*s\"", STR_ARG(name));
        command->traits |= 1U << bit;
    }
    return true;
}

static bool set_member(Command *command, const Json *member, Error *error)
{
    Str key = json_key(member);
    Str text = json_string(member);
    if (str_is(key, "skip")) {
        double skip = json_number(member, -1);
        if (skip < 0 || skip > (double)MOST_SKIPPED || skip != (int)skip)
            return fail(error, "\"skip\" must be a whole number from 0 to %d", MOST_SKIPPED);
        command->skip = (size_t)skip;
        return true;
    }
    if (!text.ptr)
        return fail(error, "\"%.*s\" must be a string", STR_ARG(key));
    if (str_is(key, "does")) {
        command->action = (Action)index_of(text, actions, ACTION_COUNT);
        return command->action < ACTION_COUNT || fail(error, "unknown action \"%s\"", text.ptr);
    }
    if (str_is(key, "language")) {
        command->language = language_named(text);
        return command->language || fail(error, "unknown language \"%s\"", text.ptr);
    }
    if (str_is(key, "traits"))
        return set_traits(command, text, error);
    return (key.len && index_of(key, roles, ROLE_COUNT) < ROLE_COUNT) ||
           fail(error, "unknown key \"%.*s\"", STR_ARG(key));
}

/* For each program that the entry names, or for `only` that one. */
static bool add_command(Arena *arena, CommandTable *table, Str name, const Json *entry, Str only,
                        Error *error)
{
    Command *command = NEW(arena, Command);
    *command = (Command){.name = name, .action = ACTION_COUNT, .entry = entry};
    if (json_type(entry) != JSON_OBJECT)
        return fail(error, "must be an object");
    JSON_EACH (member, entry)
        if (!set_member(command, member, error))
            return false;
    if (command->action == ACTION_COUNT)
        return fail(error, "needs \"does\"");
    if (command->action == ACTION_INTERPRET && !command->language)
        return fail(error, "needs a \"language\" to interpret");
    Str programs = str_slice(command->name, 0, str_find_byte(command->name, ' '));
    if (programs.len == 0)
        return fail(error, "must start with a program's name");
    programs = only.len ? only : programs;
    for (Str program; str_next(&programs, '|', &program);) {
        void **slot = map_slot(arena, &table->programs, program);
        Candidate *candidate = NEW(arena, Candidate);
        *candidate = (Candidate){command, *slot};
        *slot = candidate;
    }
    return true;
}

CommandTable *commands_deferred(Arena *arena, const CommandText *entries, size_t count)
{
    CommandTable *table = NEW(arena, CommandTable);
    *table = (CommandTable){.arena = arena, .unread = entries, .unread_count = count};
    return table;
}

/* A hook asks this of every entry, so only the places that have the first byte are looked at. */
static bool names_program(Str name, Str program)
{
    const char *end = name.ptr + name.len;
    for (const char *at = name.ptr; (at = memchr(at, program.ptr[0], (size_t)(end - at))); at++) {
        size_t start = (size_t)(at - name.ptr);
        char after = str_at(name, start + program.len);
        if ((start == 0 || at[-1] == '|') && (!after || after == '|' || after == ' ') &&
            str_starts(str_skip(name, start), program))
            return str_find_byte(str_slice(name, 0, start), ' ') == NOT_FOUND;
    }
    return false;
}

/* Reads the entries that name one program, or all of them if `only` is empty. */
static void read_deferred(CommandTable *table, Str only)
{
    if (only.len == 0)
        table->programs = (Map){0};
    for (size_t i = 0; i < table->unread_count; i++) {
        Str name = table->unread[i].name;
        if (only.len && !names_program(name, only))
            continue;
        Error error;
        const Json *entry =
            json_parse(table->arena, table->unread[i].text, "a built-in command", &error);
        if (!entry || !add_command(table->arena, table, name, entry, only, &error))
            die(error.text);
    }
    if (only.len == 0)
        table->unread_count = 0;
}

void commands_read_all(CommandTable *table)
{
    if (table->unread_count)
        read_deferred(table, S(""));
}

static void read_program(CommandTable *table, Str program)
{
    if (table->unread_count && !map_get(&table->asked, program)) {
        map_put(table->arena, &table->asked, str_copy(table->arena, program), table);
        read_deferred(table, table->asked.entries.len > MOST_PROGRAMS_READ_ALONE
                                 ? S("")
                                 : str_copy(table->arena, program));
    }
}

bool commands_add(Arena *arena, CommandTable **table, const Json *section, Error *error)
{
    if (section && json_type(section) != JSON_OBJECT)
        return fail(error, "\"commands\" must be an object");
    *table = *table ? *table : NEW(arena, CommandTable);
    if (section)
        commands_read_all(*table);
    JSON_EACH (entry, section)
        if (!add_command(arena, *table, json_key(entry), entry, S(""), error))
            return fail(error, "command \"%.*s\": %s", STR_ARG(json_key(entry)), error->text);
    return true;
}

static bool is_spelling(Str word, Str spellings)
{
    for (Str spelling; str_next(&spellings, '|', &spelling);)
        if (str_eq(word, spelling))
            return true;
    return false;
}

/* The index of a subcommand. Options may stand before it, each with a value. */
static size_t find_subcommand(StrList words, size_t from, Str spellings)
{
    for (size_t i = from; i < words.len; i++) {
        if (is_spelling(words.items[i], spellings))
            return i;
        if (str_at(words.items[i], 0) != '-' && (i == from || str_at(words.items[i - 1], 0) != '-'))
            break;
    }
    return NOT_FOUND;
}

static bool fits(const Command *command, StrList words, size_t *used)
{
    Str rest = command->name;
    Str spellings;
    str_next(&rest, ' ', &spellings);
    for (*used = 1; str_next(&rest, ' ', &spellings);) {
        bool optional =
            str_strip_prefix(&spellings, S("[")) && str_strip_suffix(&spellings, S("]"));
        size_t at = find_subcommand(words, *used, spellings);
        if (at == NOT_FOUND && !optional)
            return false;
        *used = at == NOT_FOUND ? *used : at + 1;
    }
    return true;
}

const Command *commands_find(const CommandTable *table, StrList words, size_t *used)
{
    if (words.len)
        read_program((CommandTable *)table, words.items[0]);
    const Candidate *candidate = words.len ? map_get(&table->programs, words.items[0]) : NULL;
    while (candidate && !fits(candidate->command, words, used))
        candidate = candidate->earlier;
    return candidate ? candidate->command : NULL;
}

Role command_role(const Command *command, Str option, size_t *name_length)
{
    JSON_EACH (member, command->entry) {
        Str names = json_string(member);
        for (Str name; str_next(&names, ' ', &name);) {
            bool attached = str_strip_suffix(&name, S("*"));
            if (attached ? !str_starts(option, name) : !str_eq(option, name))
                continue;
            *name_length = attached ? name.len : NOT_FOUND;
            size_t role = index_of(json_key(member), roles, ROLE_COUNT);
            if (role < ROLE_COUNT)
                return (Role)role;
        }
    }
    *name_length = NOT_FOUND;
    return ROLE_NONE;
}

bool command_has_role(const Command *command, Role role)
{
    return json_get(command->entry, roles[role]) != NULL;
}
