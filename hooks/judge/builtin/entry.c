#include "hooks/judge/builtin/entry.h"

const Section entry_sections[SECTION_COUNT] = {
    [SECTION_PROGRAMS] = {"programs", ""},
    [SECTION_CALLS] = {"calls", "call "},
    [SECTION_IMPORTS] = {"imports", "import "},
};

/* Each in the order of its constants. */
#define FILES_WORDS                                                                                \
    "reads changes formats creates deletes copies moves works builds loads patches script runs "   \
    "wraps remote unknown edits probably-reads"
#define PROMPT_WORDS "quiet keychain signs-in token account signs unlocks by-name unsure"
#define PRINTS_WORDS                                                                               \
    "prints-anything prints-word prints-temporary prints-top prints-tracked prints-found "         \
    "prints-input prints-operand prints-installed"
#define HABIT_WORDS                                                                                \
    "descends shallow ignores sees-all expression long-options bare-options method credential "    \
    "files-only drops untracked"
#define OPTION_MEMBERS                                                                             \
    "switches values output into folder handed loads input code command only except"

/* The word must be in the vocabulary. */
static unsigned flag_of(Str word, Str vocabulary)
{
    unsigned flag = 1;
    for (Str known; str_next(&vocabulary, ' ', &known) && !str_eq(word, known);)
        flag <<= 1;
    return flag;
}

/* The flags that `words` name, of those that `vocabulary` spells. */
static unsigned flags_of(Str words, const char *vocabulary)
{
    unsigned flags = 0;
    for (Str word; str_next(&words, ' ', &word);)
        if (str_in(word, vocabulary))
            flags |= flag_of(word, str_from(vocabulary));
    return flags;
}

static Str does_of(const Json *entry)
{
    return json_string(json_type(entry) == JSON_OBJECT ? json_get(entry, "does") : entry);
}

static void replace(unsigned *flags, unsigned newer)
{
    *flags = newer ? newer : *flags;
}

static void add_words(Arena *arena, Str *words, Str more)
{
    if (more.len)
        *words = words->len ? str_concat(arena, str_concat(arena, *words, S(" ")), more) : more;
}

void entry_apply(Arena *arena, const Json *entry, Conduct *conduct)
{
    Str does = does_of(entry);
    replace(&conduct->files, flags_of(does, FILES_WORDS));
    replace(&conduct->prompt, flags_of(does, PROMPT_WORDS));
    replace(&conduct->prints, flags_of(does, PRINTS_WORDS));
    conduct->habits |= flags_of(does, HABIT_WORDS);
    JSON_EACH (member, json_type(entry) == JSON_OBJECT ? entry : NULL) {
        Str name = json_key(member);
        unsigned use = flags_of(name, OPTION_MEMBERS);
        if (use)
            add_words(arena, &conduct->options[__builtin_ctz(use)], json_string(member));
        else if (str_is(name, "doubts"))
            add_words(arena, &conduct->doubts, json_string(member));
        else if (str_is(name, "finds"))
            add_words(arena, &conduct->finds, json_string(member));
        else if (str_is(name, "enters"))
            conduct->enters = json_string(member);
        else if (str_is(name, "skip"))
            conduct->skip = (size_t)json_number(member, 0);
        else if (str_is(name, "take"))
            conduct->take = (size_t)json_number(member, 0);
    }
}

static bool check_member(const Json *member, Error *error)
{
    enum { MOST_COUNTED = 100 };
    Str name = json_key(member);
    double number = json_number(member, -1);
    if (str_in(name, "skip take"))
        return (number >= 0 && number <= (double)MOST_COUNTED) ||
               fail(error, "\"%s\" must be a number from 0 to %d", name.ptr, MOST_COUNTED);
    if (!str_in(name, "does doubts finds enters " OPTION_MEMBERS))
        return fail(error, "there is no member \"%s\"", name.ptr);
    return json_type(member) == JSON_STRING || fail(error, "\"%s\" must be a string", name.ptr);
}

static bool check_entry(const Json *entry, Error *error)
{
    if (str_is(str_slice(json_key(entry), 0, 1), " ") || json_key(entry).len == 0)
        return fail(error, "the key must start with a name");
    if (json_type(entry) != JSON_OBJECT && json_type(entry) != JSON_STRING)
        return fail(error, "an entry must be a string or an object");
    JSON_EACH (member, json_type(entry) == JSON_OBJECT ? entry : NULL)
        if (!check_member(member, error))
            return false;
    for (Str does = does_of(entry), word; str_next(&does, ' ', &word);)
        if (word.len &&
            !str_in(word, FILES_WORDS " " PROMPT_WORDS " " PRINTS_WORDS " " HABIT_WORDS))
            return fail(error, "\"%.*s\" is not a word that tama-programs(5) lists", STR_ARG(word));
    return true;
}

static void add_rows(Arena *arena, const Section *section, const Json *entry, RowList *rows)
{
    Str key = json_key(entry), names = str_slice(key, 0, str_find_byte(key, ' '));
    if (str_contains(names, S("*")))
        names = S("*");
    for (Str name; str_next(&names, '|', &name);)
        VEC_PUSH(arena, rows,
                 (Row){str_concat(arena, str_from(section->prefix), name), key, entry});
}

bool entry_read_document(Arena *arena, const Json *document, const char *file, RowList *rows,
                         Error *error)
{
    if (json_number(json_get(document, "version"), 0) != 1)
        return fail(error, "%s: expected an object with \"version\": 1", file);
    const char *unknown = json_unknown_key(document, "version about programs calls imports");
    if (unknown)
        return fail(error, "%s: there is no section \"%s\"", file, unknown);
    for (const Section *section = entry_sections; section < entry_sections + SECTION_COUNT;
         section++) {
        const Json *entries = json_get(document, section->member);
        if (entries && json_type(entries) != JSON_OBJECT)
            return fail(error, "%s: \"%s\" must be an object", file, section->member);
        JSON_EACH (entry, entries) {
            if (!check_entry(entry, error))
                return fail(error, "%s: \"%s\": %s", file, json_key(entry).ptr, error->text);
            add_rows(arena, section, entry, rows);
        }
    }
    return true;
}
