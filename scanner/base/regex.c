#include "scanner/base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { BACKTRACK_LIMIT = 100000, HEAP_LIMIT_KIB = 4096 };

struct Regex {
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *limits;
};

static void *allocate(PCRE2_SIZE size, void *arena)
{
    return arena_bytes(arena, size);
}

static void keep(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

Regex *regex_compile(Arena *arena, Str pattern, Error *error)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, keep, arena);
    int status = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)str_skip(pattern, 0).ptr, pattern.len, 0, &status,
                                     &offset, pcre2_compile_context_create(memory));
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(status, message, sizeof message);
        fail(error, "bad pattern \"%.*s\": %s", STR_ARG(pattern), (const char *)message);
        return NULL;
    }
    return regex_share(arena, &(Regex){.code = code});
}

void regex_accelerate(Regex *regex)
{
    pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
}

Regex *regex_share(Arena *arena, const Regex *regex)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, keep, arena);
    Regex *shared = NEW(arena, Regex);
    shared->code = regex->code;
    shared->data = pcre2_match_data_create(REGEX_GROUPS, memory);
    shared->limits = pcre2_match_context_create(memory);
    pcre2_set_match_limit(shared->limits, BACKTRACK_LIMIT);
    pcre2_set_heap_limit(shared->limits, HEAP_LIMIT_KIB);
    return shared;
}

RegexResult regex_search(Regex *regex, Str subject, size_t start, RegexMatch *match)
{
    subject = str_skip(subject, 0);
    int count = pcre2_match(regex->code, (PCRE2_SPTR)subject.ptr, subject.len, start, 0,
                            regex->data, regex->limits);
    if (count < 0)
        return count == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_GAVE_UP;
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(regex->data);
    for (size_t i = 0; match && i < REGEX_GROUPS; i++) {
        bool used = (count == 0 || i < (size_t)count) && offsets[2 * i] != PCRE2_UNSET;
        match->groups[i] = used ? str_slice(subject, offsets[2 * i], offsets[2 * i + 1]) : (Str){0};
    }
    return REGEX_MATCH;
}
