/* A sieve finds the few offsets where a name might start, and a hash table decides.
 *
 * The names are dealt into eight buckets, one to each bit of a byte. For each of a name's first
 * six bytes, a table of sixteen entries says which buckets allow a given low nibble there:
 *
 *     "codex" in bucket 2:   sieve[0]['c' & 15] |= 1 << 2,   sieve[1]['o' & 15] |= 1 << 2, ...
 *
 * An offset is a candidate if one bucket survives all six look-ups and no letter or digit comes
 * before it. A sixteen-entry look-up is one shuffle instruction for a whole vector of offsets.
 *
 * A candidate is decided by its head: its first byte with the letters and digits that follow.
 * Where a name stands as a whole word, the text has the same head as the name. So even when
 * hundreds of names fill the sieve, the cost is one hash look-up per word. */
#include "scanner/rule/prefilter.h"

#include "scanner/base/map.h"
#include "scanner/model/catalog.h"

#if defined(__x86_64__)
#include <immintrin.h>
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { PROBES = 6, BUCKETS = 8, NIBBLES = 16 };

/* Gives the first candidate at or after `at`, which is at least 1; or the end of the text. */
typedef size_t Skipper(const Prefilter *filter, Str text, size_t at);

struct Prefilter {
    uint8_t sieve[PROBES][NIBBLES];
    Map by_head; /* to a StrList of the names that have it */
    size_t longest;
    Skipper *skip;
};

static size_t skip_portable(const Prefilter *filter, Str text, size_t at)
{
    for (; at < text.len; at++) {
        unsigned buckets = is_alnum(text.ptr[at - 1]) ? 0 : UINT8_MAX;
        for (size_t i = 0; buckets && i < PROBES; i++)
            buckets &= filter->sieve[i][str_at(text, at + i) & 15];
        if (buckets)
            break;
    }
    return at;
}

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2")))

AVX2 static __m256i load(const char *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

/* Comparisons are signed, so the range is first moved to the bottom of the signed bytes. */
AVX2 static __m256i within(__m256i bytes, char first, char last)
{
    __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(INT8_MIN - first + 256)));
    return _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(INT8_MIN + last - first + 1)), moved);
}

AVX2 static size_t skip_avx2(const Prefilter *filter, Str text, size_t at)
{
    __m256i sieve[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        sieve[i] = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)filter->sieve[i]));

    for (; at + sizeof(__m256i) + PROBES <= text.len; at += sizeof(__m256i)) {
        __m256i before = load(text.ptr + at - 1);
        __m256i letter = within(_mm256_or_si256(before, _mm256_set1_epi8('a' - 'A')), 'a', 'z');
        __m256i in_word = _mm256_or_si256(letter, within(before, '0', '9'));
        __m256i buckets = _mm256_cmpeq_epi8(in_word, _mm256_setzero_si256());
#pragma GCC unroll 6
        for (size_t i = 0; i < PROBES; i++) {
            __m256i nibbles = _mm256_and_si256(load(text.ptr + at + i), _mm256_set1_epi8(15));
            buckets = _mm256_and_si256(buckets, _mm256_shuffle_epi8(sieve[i], nibbles));
        }
        __m256i ruled_out = _mm256_cmpeq_epi8(buckets, _mm256_setzero_si256());
        unsigned candidates = ~(unsigned)_mm256_movemask_epi8(ruled_out);
        if (candidates)
            return at + (size_t)__builtin_ctz(candidates);
    }
    return skip_portable(filter, text, at);
}

static Skipper *fastest_skipper(void)
{
    /* glibc knows already. The builtin asks the processor again at every start of the program,
     * which in a virtual machine is a tenth of a hook call. */
#ifdef CPU_FEATURE_ACTIVE
    return CPU_FEATURE_ACTIVE(AVX2) ? skip_avx2 : skip_portable;
#else
    return __builtin_cpu_supports("avx2") ? skip_avx2 : skip_portable;
#endif
}

#elif defined(__aarch64__) && !defined(__AARCH64EB__)

static uint8x16_t within(uint8x16_t bytes, uint8_t first, uint8_t last)
{
    return vcleq_u8(vsubq_u8(bytes, vdupq_n_u8(first)), vdupq_n_u8((uint8_t)(last - first)));
}

static size_t skip_neon(const Prefilter *filter, Str text, size_t at)
{
    const uint8_t *bytes = (const uint8_t *)text.ptr;
    for (; at + sizeof(uint8x16_t) + PROBES <= text.len; at += sizeof(uint8x16_t)) {
        uint8x16_t before = vld1q_u8(bytes + at - 1);
        uint8x16_t letter = within(vorrq_u8(before, vdupq_n_u8('a' - 'A')), 'a', 'z');
        uint8x16_t buckets = vmvnq_u8(vorrq_u8(letter, within(before, '0', '9')));
#pragma GCC unroll 6
        for (size_t i = 0; i < PROBES; i++) {
            uint8x16_t nibbles = vandq_u8(vld1q_u8(bytes + at + i), vdupq_n_u8(15));
            buckets = vandq_u8(buckets, vqtbl1q_u8(vld1q_u8(filter->sieve[i]), nibbles));
        }
        /* NEON cannot gather a bit from each byte; narrowing leaves four bits for each. */
        uint8x8_t narrowed = vshrn_n_u16(vreinterpretq_u16_u8(vtstq_u8(buckets, buckets)), 4);
        uint64_t candidates = vget_lane_u64(vreinterpret_u64_u8(narrowed), 0);
        if (candidates)
            return at + (size_t)__builtin_ctzll(candidates) / 4;
    }
    return skip_portable(filter, text, at);
}

static Skipper *fastest_skipper(void)
{
    return skip_neon;
}

#else

static Skipper *fastest_skipper(void)
{
    return skip_portable;
}

#endif

static Str head_of(Str text)
{
    size_t len = 1;
    while (len < text.len && is_alnum(text.ptr[len]))
        len++;
    return (Str){text.ptr, len};
}

Str prefilter_name_at(const Prefilter *filter, Str text, size_t at)
{
    const StrList *names = map_get(&filter->by_head, head_of(str_skip(text, at)));
    Str longest = S("");
    for (size_t i = 0; names && i < names->len; i++)
        if (names->items[i].len > longest.len && name_stands_at(text, at, names->items[i]))
            longest = names->items[i];
    return longest;
}

size_t prefilter_find(const Prefilter *filter, Str text, size_t start)
{
    for (size_t at = start; at < text.len; at = filter->skip(filter, text, at + 1))
        if (prefilter_name_at(filter, text, at).len)
            return at;
    return NOT_FOUND;
}

size_t prefilter_longest(const Prefilter *filter)
{
    return filter->longest;
}

/* For each probe, the set of the nibbles that a bucket or a name lets through. */
typedef struct {
    uint16_t nibbles[PROBES];
} Mesh;

/* Past its end, a name allows any byte. */
static Mesh widened(Mesh mesh, Str name)
{
    for (size_t probe = 0; probe < PROBES; probe++)
        mesh.nibbles[probe] |=
            probe < name.len ? (uint16_t)(1U << (name.ptr[probe] & 15)) : UINT16_MAX;
    return mesh;
}

/* How many of all the strings of nibbles it lets through. */
static size_t leak(Mesh mesh)
{
    size_t strings = 1;
    for (size_t probe = 0; probe < PROBES; probe++)
        strings *= (size_t)__builtin_popcount(mesh.nibbles[probe]);
    return strings;
}

static void add_to_tightest(Mesh buckets[BUCKETS], Str name)
{
    size_t best = 0, least = SIZE_MAX;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        size_t added = leak(widened(buckets[bucket], name)) - leak(buckets[bucket]);
        if (added < least) {
            least = added;
            best = bucket;
        }
    }
    buckets[best] = widened(buckets[best], name);
}

static void fill_sieve(Prefilter *filter, const Mesh buckets[BUCKETS])
{
    for (size_t probe = 0; probe < PROBES; probe++)
        for (size_t nibble = 0; nibble < NIBBLES; nibble++)
            for (size_t bucket = 0; bucket < BUCKETS; bucket++)
                filter->sieve[probe][nibble] |=
                    (uint8_t)((buckets[bucket].nibbles[probe] >> nibble & 1U) << bucket);
}

static void add_name(Arena *arena, Prefilter *filter, Mesh buckets[BUCKETS], Str name)
{
    add_to_tightest(buckets, name);
    StrList *names = map_get(&filter->by_head, head_of(name));
    if (!names) {
        names = NEW(arena, StrList);
        map_put(arena, &filter->by_head, head_of(name), names);
    }
    VEC_PUSH(arena, names, name);
    if (name.len > filter->longest)
        filter->longest = name.len;
}

static const Prefilter *build(Arena *arena, StrList names, Skipper *skip)
{
    Prefilter *filter = NEW(arena, Prefilter);
    filter->skip = skip;
    Mesh buckets[BUCKETS] = {0};
    /* Short names leak most, so they choose their buckets first. */
    for (size_t len = 1; len <= PROBES; len++)
        for (size_t i = 0; i < names.len; i++)
            if (names.items[i].len == len || (len == PROBES && names.items[i].len > len))
                add_name(arena, filter, buckets, names.items[i]);
    fill_sieve(filter, buckets);
    return filter;
}

const Prefilter *prefilter_new(Arena *arena, StrList names)
{
    return build(arena, names, fastest_skipper());
}

const Prefilter *prefilter_new_portable(Arena *arena, StrList names)
{
    return build(arena, names, skip_portable);
}
