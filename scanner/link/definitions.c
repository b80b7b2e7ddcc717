#include "scanner/link/definitions.h"

enum { LONGEST_LINE = 400 };

/* Takes the word that starts *rest, and the blanks after it. */
static Str take_word(Str *rest)
{
    size_t end = 0;
    while (is_word(str_at(*rest, end)) || str_at(*rest, end) == '$')
        end++;
    Str word = str_slice(*rest, 0, end);
    while (str_at(*rest, end) == ' ')
        end++;
    *rest = str_skip(*rest, end);
    return word;
}

static void skip_past(Str *rest, char open, char close)
{
    if (str_at(*rest, 0) == open && str_find_byte(*rest, close) != NOT_FOUND)
        *rest = str_trim(str_skip(*rest, str_find_byte(*rest, close) + 1));
}

/* What follows `function`, `func (r *T)`, `def self.` or `impl Trait for`. */
static Str name_after(Str keyword, Str rest)
{
    skip_past(&rest, '(', ')');
    skip_past(&rest, '<', '>');
    size_t target = str_is(keyword, "impl") ? str_find(rest, S(" for ")) : NOT_FOUND;
    rest = str_skip(rest, target == NOT_FOUND ? 0 : target + strlen(" for "));
    if (!str_strip_prefix(&rest, S("self.")) && str_strip_prefix(&rest, S("*")))
        rest = str_trim(rest);
    Str name = take_word(&rest);
    while (str_strip_prefix(&rest, S("::")))
        name = take_word(&rest);
    return name;
}

static bool is_js_method(Str word, Str rest)
{
    char next = str_at(rest, 0);
    char last = str_at(rest, rest.len - 1);
    if (next == ':' || next == '=')
        return str_contains(rest, S("=>")) || str_contains(rest, S("function"));
    return (next == '(' || next == '<') && (last == '{' || last == '(') &&
           !str_contains(rest, S("=>")) &&
           !str_in(word, "if for while switch catch return await expect");
}

static Str defined_by(Language language, Str line, bool at_top)
{
    Str word = take_word(&line);
    while (is_lower(str_at(word, 0)) && (is_word(str_at(line, 0)) || str_is(word, "pub")) &&
           str_in(word, "export default pub async static public private protected final internal "
                        "override unsafe abstract declare get") &&
           !(language == LANGUAGE_RUST && str_is(word, "static"))) {
        skip_past(&line, '(', ')');
        word = take_word(&line);
    }
    if (str_in(word, "function def fn func class struct enum module impl extension trait actor") &&
        str_at(line, 0) != '.')
        return name_after(word, line);
    if (str_in(word, "const let var static type"))
        return at_top || language == LANGUAGE_SWIFT ? take_word(&line) : S("");
    if (language == LANGUAGE_JAVASCRIPT || language == LANGUAGE_TYPESCRIPT) {
        size_t exported = str_in(word, "module exports") ? str_find(line, S(" =")) : NOT_FOUND;
        if (exported != NOT_FOUND)
            return str_slice(line, str_find_last_byte(str_slice(line, 0, exported), '.') + 1,
                             exported);
        return is_js_method(word, line) ? word : S("");
    }
    bool is_constant =
        is_upper(str_at(word, 0)) && str_at(line, 0) == '=' && language != LANGUAGE_GO;
    return at_top || is_constant ? word : S("");
}

StrList definitions_in(Arena *arena, Language language, Str text)
{
    StrList names = {0};
    bool in_go_group = false;
    for (Str line; str_next(&text, '\n', &line);) {
        Str code = str_trim(str_slice(line, 0, LONGEST_LINE));
        bool at_top = code.ptr == line.ptr;
        if (at_top && code.len)
            in_go_group = language == LANGUAGE_GO && str_ends(code, S(" ("));
        Str name =
            is_word(str_at(code, 0)) ? defined_by(language, code, at_top || in_go_group) : S("");
        if (name.len)
            VEC_PUSH(arena, &names, name);
    }
    return names;
}

static bool is_import(Language language, Str line)
{
    switch (language) {
    case LANGUAGE_GO:
        return str_ends(line, S("\"")) && str_find_byte(line, '=') == NOT_FOUND;
    case LANGUAGE_RUST:
        return str_contains(line, S("::")) || str_contains(line, S("mod "));
    case LANGUAGE_SHELL:
    case LANGUAGE_ZSH:
        return str_contains(line, S("source ")) || str_starts(line, S(". ")) ||
               str_contains(line, S(" . "));
    default:
        return str_contains(line, S("import")) || str_contains(line, S("require")) ||
               str_contains(line, S("from '")) || str_contains(line, S("from \""));
    }
}

StrList imported_words_in(Arena *arena, Language language, Str text)
{
    StrList words = {0};
    for (Str line; str_next(&text, '\n', &line);) {
        line = str_trim(str_slice(line, 0, LONGEST_LINE));
        if (!is_import(language, line))
            continue;
        for (size_t at = 0, end = 0; at < line.len; at = end + 1) {
            for (end = at; is_word(str_at(line, end)) || str_at(line, end) == '-';)
                end++;
            if (end > at)
                VEC_PUSH(arena, &words, str_slice(line, at, end));
        }
    }
    return words;
}
