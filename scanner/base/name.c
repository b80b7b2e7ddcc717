#include "scanner/base/name.h"

/* Whether a word starts or ends there. */
static bool name_breaks_at(Str name, size_t at)
{
    if (at == 0 || at >= name.len)
        return true;
    char before = name.ptr[at - 1];
    char here = name.ptr[at];
    return !is_alnum(before) || !is_alnum(here) || is_digit(before) != is_digit(here) ||
           (is_upper(here) && (is_lower(before) || is_lower(str_at(name, at + 1))));
}

bool name_has_word(Str name, Str word)
{
    return name_has_any_word(name, (StrList){&word, 1, 1});
}

static bool begins_word_of(Str name, size_t at, StrList words)
{
    char first = to_lower(name.ptr[at]);
    for (size_t i = 0; i < words.len; i++) {
        Str word = words.items[i];
        if (str_at(word, 0) == first && name_breaks_at(name, at + word.len) &&
            str_eq_nocase(str_slice(name, at, at + word.len), word))
            return true;
    }
    return false;
}

WordStarts words_starts(StrList words)
{
    WordStarts starts = {0};
    for (size_t i = 0; i < words.len; i++) {
        Str word = words.items[i];
        starts.second[str_at(word, 0) & 31] |= word.len > 1 ? 1U << (word.ptr[1] & 31) : UINT32_MAX;
    }
    return starts;
}

/* Most places in a name lie inside a word, or are ruled out by their first two letters. */
bool name_has_word_from(Str name, StrList words, const WordStarts *starts)
{
    for (size_t at = 0; at < name.len; at++) {
        bool may_start =
            !starts || starts->second[name.ptr[at] & 31] >> (str_at(name, at + 1) & 31) & 1;
        if (may_start && name_breaks_at(name, at) && begins_word_of(name, at, words))
            return true;
        if (is_lower(name.ptr[at]))
            while (at + 1 < name.len && is_lower(name.ptr[at + 1]))
                at++;
    }
    return false;
}

bool name_has_any_word(Str name, StrList words)
{
    WordStarts starts = words_starts(words);
    return name_has_word_from(name, words, &starts);
}

bool name_has_word_of(Str name, const char *words)
{
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
        if (name_has_word(name, word))
            return true;
    return false;
}

bool name_begins_with_any(Str name, StrList words)
{
    size_t end = 1;
    while (!name_breaks_at(name, end))
        end++;
    return name_has_word_from(str_slice(name, 0, end), words, NULL);
}

bool name_is_compound(Str name)
{
    size_t words = 0;
    for (size_t at = 0; at < name.len; at++)
        words += is_alnum(name.ptr[at]) && name_breaks_at(name, at);
    return words > 1;
}

Str name_last_word(Str name)
{
    size_t start = name.len - (name.len > 0);
    while (!name_breaks_at(name, start))
        start--;
    return str_skip(name, start);
}

bool name_ends_with_any(Str name, StrList words)
{
    return name_has_word_from(name_last_word(name), words, NULL);
}
