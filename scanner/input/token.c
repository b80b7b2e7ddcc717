#include "scanner/input/token.h"

/* The shortest refresh token that a harness is known to keep has 25 characters. */
enum { SHORTEST_TOKEN = 24, LONGEST_TOKEN = 8 << 10, FEWEST_DISTINCT = 12 };

#define FIXTURE_WORDS                                                                              \
    "fake test dummy mock example sample fixture placeholder redacted invalid expired signature"

static Str skip_any(Str text, const char *bytes)
{
    while (text.len && text.ptr[0] && strchr(bytes, text.ptr[0]))
        text = str_skip(text, 1);
    return text;
}

Str token_after_field(Str rest)
{
    rest = skip_any(rest, "\\\"' \t");
    if (!str_strip_prefix(&rest, S(":")) && !str_strip_prefix(&rest, S("=")))
        return S("");
    rest = skip_any(rest, "\\\"' \t\r\n");
    size_t end = 0;
    for (char c; end < LONGEST_TOKEN && (c = str_at(rest, end)); end++)
        if (!is_word(c) && !strchr("-./+=:~", c))
            break;
    return str_slice(rest, 0, end);
}

static bool has_fixture_word(Str token)
{
    char word[sizeof "placeholder"];
    size_t length = 0;
    for (size_t i = 0; i <= token.len; i++) {
        char c = str_at(token, i);
        if (is_alnum(c)) {
            word[length < sizeof word ? length : 0] = to_lower(c);
            length++;
        } else if (length && length < sizeof word && str_in((Str){word, length}, FIXTURE_WORDS)) {
            return true;
        } else {
            length = 0;
        }
    }
    return false;
}

static bool are_of_one_class(char a, char b)
{
    return is_digit(a) == is_digit(b) && is_upper(a) == is_upper(b);
}

/* In random hex, about every other character changes between letter and digit, and in base 64
 * more do. Words seldom change, and "aaaa" or "abc123" keeps stepping to the same or the next. */
bool token_looks_issued(Str token)
{
    bool seen[UINT8_MAX + 1] = {false};
    size_t distinct = 0;
    size_t changes = 0;
    size_t steps = 0;
    for (size_t i = 1; i < token.len; i++) {
        char before = token.ptr[i - 1];
        char c = token.ptr[i];
        distinct += !seen[(uint8_t)c];
        seen[(uint8_t)c] = true;
        changes += is_alnum(before) && is_alnum(c) && !are_of_one_class(before, c);
        steps += c == before || c == before + 1;
    }
    return token.len >= SHORTEST_TOKEN && distinct >= FEWEST_DISTINCT && changes * 5 >= token.len &&
           steps * 3 <= token.len && !has_fixture_word(token);
}
