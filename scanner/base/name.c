#include "scanner/base/name.h"

bool name_breaks_at(Str name, size_t at)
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

/* One of 64 bits for two letters, whatever their case. */
static uint64_t pair_bit(const char *letters)
{
    return (uint64_t)1 << (((letters[0] & 31) * 5 + (letters[1] & 31)) & 63);
}

uint64_t words_starts(StrList words)
{
    uint64_t starts = 0;
    for (size_t i = 0; i < words.len; i++)
        starts |= words.items[i].len > 1 ? pair_bit(words.items[i].ptr) : UINT64_MAX;
    return starts;
}

/* Most places in a name lie inside a word, or are ruled out by their first two letters. */
bool name_has_word_from(Str name, StrList words, uint64_t starts)
{
    for (size_t at = 0; at < name.len; at++) {
        bool may_start = at + 1 < name.len ? starts & pair_bit(name.ptr + at) : !~starts;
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
    return name_has_word_from(name, words, words_starts(words));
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
    return name_has_word_from(str_slice(name, 0, end), words, UINT64_MAX);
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
    return name_has_word_from(name_last_word(name), words, UINT64_MAX);
}
