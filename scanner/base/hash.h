/* The hash of a slice. It is in line, since looking up names is much of an evaluation. */
#ifndef TAMA_BASE_HASH_H
#define TAMA_BASE_HASH_H

#include "scanner/base/str.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

/* Fewer than eight bytes as one number, read in pieces that may overlap. */
static inline uint64_t hash_short_word(Str s)
{
    const unsigned char *bytes = (const unsigned char *)s.ptr;
    uint32_t first = 0;
    uint32_t last = 0;
    if (s.len < sizeof first)
        return s.len ? (unsigned)(bytes[0] << 16 | bytes[s.len / 2] << 8 | bytes[s.len - 1]) << 8
                     : 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + s.len - sizeof last, sizeof last);
    return (uint64_t)first << 32 | last;
}

/* Eight bytes at a time. It differs between processors, so it is never stored. */
static inline uint64_t str_hash(Str s)
{
    uint64_t hash = s.len;
    uint64_t word = 0;
    if (s.len < sizeof word)
        return hash_mix(hash_mix(hash, hash_short_word(s)), 0);
    for (size_t at = 0; at + sizeof word < s.len; at += sizeof word) {
        memcpy(&word, s.ptr + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, s.ptr + s.len - sizeof word, sizeof word);
    return hash_mix(hash_mix(hash, word), 0);
}

#endif
