#include "scanner/report/show.h"

#include "scanner/advice/advice.h"
#include "scanner/base/mask.h"
#include "scanner/base/text.h"

enum { CODE_CHARACTERS = 240, CODE_BYTES_READ = 16 << 10 };

Str show_without_commands(Arena *arena, Str text, const char *escape)
{
    text = str_replace(arena, text, S("##["), str_format(arena, "##%s", escape));
    return str_replace(arena, text, S("##vso["), str_format(arena, "##vso%s", escape));
}

static Str inert(Arena *arena, Str text, size_t most)
{
    return show_without_commands(arena, text_printable(arena, text, most), "\\x5b");
}

/* Masking comes before the cut, since a secret that was cut short might no longer look like one.
 * Only a generated file's endless line is cut before it too, far beyond what is shown. */
Str show_code(Arena *arena, Str code)
{
    Str masked = mask_secrets(arena, str_slice(code, 0, CODE_BYTES_READ));
    return inert(arena, text_one_line(arena, masked), CODE_CHARACTERS);
}

/* Names start lines, and GitHub's runner obeys a line whose first visible characters are "::". */
Str show_text(Arena *arena, Str text)
{
    return str_replace(arena, inert(arena, text, SIZE_MAX), S("::"), S(":\\x3a"));
}

Str show_store(Arena *arena, const Finding *finding)
{
    Str place = show_text(arena, advice_store_place(arena, finding));
    return str_format(arena, "%.*s (%s)", STR_ARG(finding->store->id), place.ptr);
}

Str show_copy(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s of %s", show_code(arena, advice_subject(finding)).ptr,
                      show_store(arena, finding).ptr);
}

Str show_label(Arena *arena, const Finding *finding)
{
    Finding shown = *finding;
    shown.copy = show_code(arena, finding->copy);
    return inert(arena, advice_label(arena, &shown), SIZE_MAX);
}

/* It never starts a line, and Rust's paths need their colons. */
Str show_advice(Arena *arena, const Finding *finding)
{
    return inert(arena, advice_for(arena, finding), SIZE_MAX);
}
