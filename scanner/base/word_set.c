#include "scanner/base/word_set.h"

void word_sieve_add(WordSieve *sieve, const char *words)
{
    for (Str word = {words, 0}; *word.ptr; word.ptr += word.len + (word.ptr[word.len] == ' ')) {
        for (word.len = 0; word.ptr[word.len] > ' ';)
            word.len++;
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
