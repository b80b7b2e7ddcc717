#include "scanner/rule/fingerprint.h"

#include "scanner/base/buf.h"
#include "scanner/base/map.h"
#include "scanner/base/sha256.h"

enum { DIGITS = 32 };

/* An excused statement is not the same as its twin that is not excused. */
static Str identity(Arena *arena, Buf *text, const Finding *finding)
{
    text->len = 0;
    if (finding->kind != FINDING_COPY)
        buf_format(text, "%s ", finding_kind_name(finding->kind));
    buf_format(text, "%zu %.*s %.*s %d ", finding->file.len, STR_ARG(finding->file),
               STR_ARG(finding->store->id), finding->allowed.len > 0);
    for (size_t i = 0; i < finding->statement.len; i++)
        if (!is_space(finding->statement.ptr[i]))
            buf_add_byte(text, finding->statement.ptr[i]);
    return sha256_hex(arena, buf_str(text));
}

StrList fingerprints(Arena *arena, FindingList findings)
{
    StrList prints = {0};
    Map counts = {0};
    Buf text = {.arena = arena};
    for (size_t i = 0; i < findings.len; i++) {
        Str same = identity(arena, &text, &findings.items[i]);
        void **slot = map_slot(arena, &counts, same);
        size_t *before = *slot ? *slot : (*slot = NEW(arena, size_t));
        Str hash = sha256_hex(arena, str_format(arena, "%s %zu", same.ptr, (*before)++));
        VEC_PUSH(arena, &prints, str_copy(arena, str_slice(hash, 0, DIGITS)));
    }
    return prints;
}
