#include "scanner/base/word_set.h"

void word_sieve_add(WordSieve *sieve, const char *words)
{
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);) {
        if (word.len)
            sieve->bits[word_sieve_bit(word) / 64] |= (uint64_t)1 << word_sieve_bit(word) % 64;
    }
}

WordSet word_set(const char *words)
{
    WordSet set = {.words = words};
    word_sieve_add(&set.sieve, words);
    return set;
}
