/* A list of space-separated words, for when most that are looked up are not in it. */
#ifndef TAMA_BASE_WORD_SET_H
#define TAMA_BASE_WORD_SET_H

#include "scanner/base/str.h"

/* Rules out most words by three of their bytes and their length. */
typedef struct {
    uint64_t bits[4];
} WordSieve;

typedef struct {
    const char *words;
    WordSieve sieve;
} WordSet;

void word_sieve_add(WordSieve *sieve, const char *words);
WordSet word_set(const char *words);

static inline uint8_t word_sieve_bit(Str word)
{
    size_t first = (uint8_t)word.ptr[0], middle = (uint8_t)word.ptr[word.len / 2];
    return (uint8_t)(word.len * 71 + first * 37 + middle * 11 + (uint8_t)word.ptr[word.len - 1]);
}

static inline bool word_sieve_passes(const WordSieve *sieve, Str word)
{
    return word.len && (sieve->bits[word_sieve_bit(word) / 64] >> word_sieve_bit(word) % 64 & 1);
}

static inline bool word_set_has(const WordSet *set, Str word)
{
    return word_sieve_passes(&set->sieve, word) && str_in(word, set->words);
}

#endif
