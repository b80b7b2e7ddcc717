#include "scanner/model/calls.h"

#include "scanner/base/buf.h"
#include "scanner/base/text.h"
#include "scanner/model/source.h"

enum { MOST_POSITIONS = 16 };

struct CallTable {
    Map names; /* last word -> CallName */

    /* While the built-in section has not been read whole. */
    Arena *arena;
    CallTexts texts;
    Map asked;   /* the set of the words that have been looked up */
    Map entries; /* offset, as the index spells it -> Json */
    Str only;    /* the word whose names are being added; empty for all */
};

static const char *const does_names[DOES_COUNT] = {
    [DOES_COPY] = "copy",
    [DOES_COPY_TREE] = "copy-tree",
    [DOES_LINK] = "link",
    [DOES_HARD_LINK] = "hard-link",
    [DOES_MOVE] = "move",
    [DOES_READ] = "read",
    [DOES_WRITE] = "write",
    [DOES_STREAM] = "stream",
    [DOES_OPEN] = "open",
    [DOES_CREATE] = "create",
    [DOES_ARCHIVE] = "archive",
    [DOES_UNPACK] = "unpack",
    [DOES_FILL] = "fill",
    [DOES_ASSIGN] = "assign",
    [DOES_KEEP] = "keep",
    [DOES_ENCODE] = "encode",
    [DOES_SERIALISE] = "serialise",
    [DOES_DISCARD] = "discard",
    [DOES_HOME] = "home",
    [DOES_VARIABLE] = "variable",
    [DOES_ENVIRONMENT] = "environment",
    [DOES_EXPAND] = "expand",
    [DOES_INPUT] = "input",
    [DOES_CHDIR] = "chdir",
    [DOES_JOIN] = "join",
    [DOES_PARENT] = "parent",
    [DOES_NAME] = "name",
    [DOES_SIBLING] = "sibling",
    [DOES_RELATIVE] = "relative",
    [DOES_LIST_NAMES] = "list-names",
    [DOES_LIST_PATHS] = "list-paths",
    [DOES_WALK] = "walk",
    [DOES_WALK_LEVELS] = "walk-levels",
    [DOES_GLOB] = "glob",
    [DOES_GLOB_TREE] = "glob-tree",
    [DOES_PATTERNS] = "patterns",
    [DOES_OPTION] = "option",
    [DOES_RUN] = "run",
    [DOES_COMMAND] = "command",
    [DOES_ARGUMENT] = "argument",
    [DOES_START] = "start",
    [DOES_DATABASE] = "database",
    [DOES_SQL] = "sql",
    [DOES_EXTENSION] = "extension",
    [DOES_STEM] = "stem",
    [DOES_SPLIT_EXTENSION] = "split-extension",
    [DOES_WITH_EXTENSION] = "with-extension",
    [DOES_ANCESTORS] = "ancestors",
    [DOES_SEPARATOR] = "separator",
    [DOES_FORMAT] = "format",
    [DOES_WORDS] = "words",
    [DOES_REGEX] = "regex",
    [DOES_RECORD] = "record",
    [DOES_SHAPE] = "shape",
    [DOES_CALL] = "call",
    [DOES_PARTIAL] = "partial",
    [DOES_PROMISE] = "promise",
    [DOES_DEFINE] = "define",
    [DOES_PROGRAM] = "program",
    [DOES_SETTING] = "setting",
    [DOES_CHILDREN] = "children",
    [DOES_INVOKE] = "invoke",
    [DOES_EVALUATE] = "evaluate",
    [DOES_PROGRAM_LABEL] = "program-label",
    [DOES_ARGUMENTS_LABEL] = "arguments-label",
    [DOES_FOLDER_LABEL] = "folder-label",
    [DOES_INPUT_LABEL] = "input-label",
    [DOES_OUTPUT_LABEL] = "output-label",
    [DOES_ENVIRONMENT_LABEL] = "environment-label",
    [DOES_KEYCHAIN_ITEM] = "keychain-item",
    [DOES_EXCLUDE_LABEL] = "exclude-label",
    [DOES_INCLUDE_LABEL] = "include-label",
    [DOES_HAND_OVER] = "hand-over",
    [DOES_WRITE_FLAG] = "write-flag",
    [DOES_TERMINAL] = "terminal",
    [DOES_BUFFER_TYPE] = "buffer-type",
    [DOES_SAME] = "same",
    [DOES_OTHERWISE] = "otherwise",
    [DOES_UNRELATED] = "unrelated",
    [DOES_NOTHING] = "nothing",
    [DOES_REPLACE] = "replace",
    [DOES_APPEND] = "append",
    [DOES_STARTS] = "starts",
    [DOES_ENDS] = "ends",
    [DOES_MATCHES] = "matches",
    [DOES_MATCHES_GLOB] = "matches-glob",
    [DOES_IS_FOLDER] = "is-folder",
    [DOES_GLUE] = "glue",
    [DOES_SPLIT] = "split",
    [DOES_PERCENT_FORMAT] = "percent-format",
    [DOES_BRACE_FORMAT] = "brace-format",
    [DOES_PRINT] = "print",
    [DOES_MAP] = "map",
    [DOES_FLAT_MAP] = "flat-map",
    [DOES_THEN] = "then",
    [DOES_FILTER] = "filter",
    [DOES_REJECT] = "reject",
    [DOES_FIND] = "find",
    [DOES_FIRST] = "first",
    [DOES_LAST] = "last",
    [DOES_ITEM] = "item",
    [DOES_ANY] = "any",
    [DOES_ALL] = "all",
    [DOES_CONTAINS] = "contains",
    [DOES_POSITION] = "position",
    [DOES_PUSH] = "push",
    [DOES_EXTEND] = "extend",
    [DOES_CHAIN] = "chain",
    [DOES_REMOVE] = "remove",
    [DOES_ZIP] = "zip",
    [DOES_FOLD] = "fold",
    [DOES_SLICE] = "slice",
    [DOES_COLLECT] = "collect",
    [DOES_ENTRIES] = "entries",
    [DOES_KEYS] = "keys",
    [DOES_VALUES] = "values",
    [DOES_GET] = "get",
    [DOES_DIG] = "dig",
    [DOES_PICK] = "pick",
    [DOES_SET] = "set",
    [DOES_SET_DEFAULT] = "set-default",
    [DOES_TAKE] = "take",
    [DOES_UPDATE] = "update",
    [DOES_MERGE] = "merge",
};

static const char *const receiver_names[ON_COUNT] = {
    [ON_ANYTHING] = "anything", [ON_TEXT] = "text",       [ON_ARCHIVE] = "archive",
    [ON_DATABASE] = "database", [ON_COMMAND] = "command", [ON_ENVIRONMENT] = "environment",
};

/* In the order of their bits. */
static const char *const trait_names[] = {
    "adds",    "bare", "restarts", "hidden", "entries", "ignores",   "paths",   "buffers",
    "formats", "line", "runs",     "camel",  "lazy",    "start",     "whole",   "captures",
    "new",     "unit", "keychain", "each",   "global",  "wildcards", "follows", "child",
};

static size_t index_of(Str name, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && !str_is(name, names[index]))
        index++;
    return index;
}

/* "1 src": the first argument, or the one labelled src. */
static bool read_operand(Arena *arena, const Json *entry, const char *key, Operand *operand,
                         Error *error)
{
    const Json *json = json_get(entry, key);
    Str words = json_string(json);
    if (json && words.len == 0)
        return fail(error, "\"%s\" must be a string such as \"1 src\" or \"this\"", key);
    for (Str word; str_next(&words, ' ', &word);) {
        size_t position = 0;
        if (str_is(word, "this"))
            operand->is_receiver = true;
        else if (!str_to_size(word, &position))
            VEC_PUSH(arena, &operand->labels, word);
        else if (position == 0 || position > MOST_POSITIONS)
            return fail(error, "\"%s\": arguments count from 1 to %d", key, MOST_POSITIONS);
        else
            operand->position = (unsigned)position;
    }
    return true;
}

static bool read_languages(const Json *json, unsigned *languages, Error *error)
{
    Str words = json_string(json);
    if (json && words.len == 0)
        return fail(error, "\"in\" must be a string such as \"python ruby\"");
    *languages = json ? 0 : ~0U;
    for (Str word; str_next(&words, ' ', &word);) {
        Language language = language_named(word);
        if (language == LANGUAGE_NONE)
            return fail(error, "unknown language \"%.*s\"", STR_ARG(word));
        *languages |= 1U << language;
        if (language == LANGUAGE_JAVASCRIPT)
            *languages |= 1U << LANGUAGE_TYPESCRIPT;
    }
    return true;
}

static bool read_traits(const Json *json, unsigned *traits, Error *error)
{
    Str words = json_string(json);
    if (json && words.len == 0)
        return fail(error, "\"traits\" must be a string of words");
    for (Str word; str_next(&words, ' ', &word);) {
        size_t bit = index_of(word, trait_names, COUNT_OF(trait_names));
        if (bit == COUNT_OF(trait_names))
            return fail(error, "unknown trait \"%.*s\"", STR_ARG(word));
        *traits |= 1U << bit;
    }
    return true;
}

static void add_name(Arena *arena, CallTable *table, const CallRule *rule, Str written)
{
    size_t dot = str_find_last_byte(written, '.');
    Str word = str_skip(written, dot == NOT_FOUND ? 0 : dot + 1);
    if (table->only.len && !str_eq(word, table->only))
        return;
    void **slot = map_slot(arena, &table->names, word);
    CallName *name = NEW(arena, CallName);
    *name = (CallName){rule, str_slice(written, 0, dot == NOT_FOUND ? 0 : dot), dot == 0, *slot};
    *slot = name;
}

/* PowerShell ignores letter case, so its names are looked up in lower case. */
static void add_spellings(Arena *arena, CallTable *table, const CallRule *rule, Str written)
{
    add_name(arena, table, rule, written);
    if (rule->languages == ~0U || !(rule->languages & 1U << LANGUAGE_POWERSHELL))
        return;
    Str lower = str_lower(arena, written);
    CallRule *own = NEW(arena, CallRule);
    *own = *rule;
    own->languages = 1U << LANGUAGE_POWERSHELL;
    if (!str_eq(lower, written))
        add_name(arena, table, own, lower);
}

static const Json *first_line_of_names(const Json *entry)
{
    const Json *names = json_get(entry, "names");
    return json_type(names) == JSON_ARRAY ? json_first(names) : names;
}

static bool add_rule(Arena *arena, CallTable *table, const Json *entry, Error *error)
{
    const char *unknown =
        json_unknown_key(entry, "names does in on from to with under when is folder traits");
    if (unknown)
        return fail(error, "unknown key \"%s\"", unknown);
    CallRule *rule = NEW(arena, CallRule);
    Str does = json_string(json_get(entry, "does"));
    rule->does = (Does)index_of(does, does_names, DOES_COUNT);
    if (rule->does == DOES_COUNT)
        return fail(error, "\"does\" cannot be \"%.*s\"", STR_ARG(does));
    const Json *on = json_get(entry, "on");
    rule->on = on ? (Receiver)index_of(json_string(on), receiver_names, ON_COUNT) : ON_ANYTHING;
    if (rule->on == ON_COUNT)
        return fail(error, "\"on\" must be text, archive, database, command or environment");
    if (!read_languages(json_get(entry, "in"), &rule->languages, error) ||
        !read_traits(json_get(entry, "traits"), &rule->traits, error) ||
        !read_operand(arena, entry, "from", &rule->from, error) ||
        !read_operand(arena, entry, "to", &rule->to, error) ||
        !read_operand(arena, entry, "with", &rule->with, error) ||
        !read_operand(arena, entry, "under", &rule->under, error) ||
        !read_operand(arena, entry, "when", &rule->when, error))
        return false;
    for (Str words = json_string(json_get(entry, "is")), word; str_next(&words, ' ', &word);)
        VEC_PUSH(arena, &rule->is, word);
    rule->folder = str_copy(arena, json_string(json_get(entry, "folder")));
    if (rule->does <= DOES_STREAM && !json_get(entry, "from"))
        return fail(error, "needs \"from\"");

    const Json *line = first_line_of_names(entry);
    do {
        Str names = json_string(line);
        if (names.len == 0)
            return fail(error, "\"names\" must be a string of names, or a list of such strings");
        for (Str name; str_next(&names, ' ', &name);)
            add_spellings(arena, table, rule, name);
    } while (json_key(line).len == 0 && (line = json_next(line)));
    return true;
}

bool calls_add(Arena *arena, CallTable **table, const Json *section, Error *error)
{
    if (!*table)
        *table = NEW(arena, CallTable);
    if (section)
        calls_read_all(*table);
    if (section && json_type(section) != JSON_ARRAY)
        return fail(error, "\"calls\" must be a list");
    size_t number = 0;
    JSON_EACH (entry, section) {
        number++;
        if (add_rule(arena, *table, entry, error))
            continue;
        Str names = json_string(first_line_of_names(entry));
        Str first = str_slice(names, 0, str_find_byte(names, ' '));
        return first.len ? fail(error, "call \"%.*s\": %s", STR_ARG(first), error->text)
                         : fail(error, "call %zu: %s", number, error->text);
    }
    return true;
}

/* ---- The built-in section, read as it is asked for */

CallTexts calls_as_texts(Arena *arena, const Json *section)
{
    Buf entries = {.arena = arena};
    Map lines = {0};
    JSON_EACH (entry, section) {
        CallTable one = {0};
        Error ignored; /* calls_add() has checked it */
        add_rule(arena, &one, entry, &ignored);
        for (size_t i = 0; i < one.names.entries.len; i++) {
            Str word = one.names.entries.items[i].key;
            void **line = map_slot(arena, &lines, word);
            *line = (void *)str_format(arena, "%s %zu", *line ? (char *)*line : str_c(arena, word),
                                       entries.len)
                        .ptr;
        }
        buf_format(&entries, "%.*s\n", STR_ARG(json_print(arena, entry)));
    }
    StrList index = {0};
    for (size_t i = 0; i < lines.entries.len; i++)
        VEC_PUSH(arena, &index, str_from(lines.entries.items[i].value));
    str_list_sort(&index);
    Buf sorted = {.arena = arena};
    for (size_t i = 0; i < index.len; i++)
        buf_format(&sorted, "%.*s\n", STR_ARG(index.items[i]));
    return (CallTexts){buf_str(&entries), buf_str(&sorted)};
}

CallTable *calls_deferred(Arena *arena, CallTexts texts)
{
    CallTable *table = NEW(arena, CallTable);
    *table = (CallTable){.arena = arena, .texts = texts};
    return table;
}

/* What follows the word on its line of the index; empty if it has none. */
static Str offsets_of(Str index, Str word)
{
    while (index.len) {
        size_t start = text_line_start(index, index.len / 2);
        Str after = str_skip(index, start), line, first;
        str_next(&after, '\n', &line);
        str_next(&line, ' ', &first);
        int order = str_compare(word, first);
        if (order == 0)
            return line;
        index = order < 0 ? str_slice(index, 0, start) : after;
    }
    return index;
}

static const Json *parse_entry(CallTable *table, Str text)
{
    Error error;
    const Json *entry = json_parse(table->arena, text, "the built-in calls", &error);
    if (!entry)
        die(error.text);
    return entry;
}

static void add_entry(CallTable *table, const Json *entry)
{
    Error error;
    if (!add_rule(table->arena, table, entry, &error))
        die(error.text);
}

static void read_word(CallTable *table, Str word)
{
    Str offsets = offsets_of(table->texts.index, word);
    table->only = word;
    for (Str offset; str_next(&offsets, ' ', &offset);) {
        void **entry = map_slot(table->arena, &table->entries, offset);
        size_t start = 0;
        if (!*entry && str_to_size(offset, &start)) {
            Str rest = str_skip(table->texts.entries, start);
            *entry = (void *)parse_entry(table, str_slice(rest, 0, str_find_byte(rest, '\n')));
        }
        add_entry(table, *entry);
    }
    table->only = S("");
}

void calls_read_all(CallTable *table)
{
    Str entries = table->texts.entries;
    if (entries.len)
        *table = (CallTable){.arena = table->arena};
    for (Str line; str_next(&entries, '\n', &line);)
        add_entry(table, parse_entry(table, line));
}

const CallName *calls_named(const CallTable *table, Str last_word)
{
    CallTable *deferred = table->texts.index.len ? (CallTable *)table : NULL;
    if (deferred && !map_get(&table->asked, last_word)) {
        map_add(table->arena, &deferred->asked, str_copy(table->arena, last_word));
        read_word(deferred, last_word);
    }
    return map_get(&table->names, last_word);
}
