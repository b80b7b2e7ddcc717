#include "scanner/report/refusal.h"

#include "scanner/base/buf.h"
#include "scanner/report/show.h"

static void add_line_numbers(Buf *out, FindingList findings)
{
    const char *lead = "\nAt ";
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        bool repeated =
            i && finding[-1].line == finding->line && str_eq(finding[-1].file, finding->file);
        if (finding->file.len == 0 || repeated)
            continue;
        buf_format(out, "%s%s:%u", lead, show_text(out->arena, finding->file).ptr, finding->line);
        lead = ", ";
    }
}

/* Each piece of advice once. */
static void add_advice(Buf *out, FindingList findings)
{
    Map given = {0};
    Arena scratch = {0};
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        Str line =
            str_format(&scratch, "\nFor %s: %s", show_text(&scratch, finding->store->name).ptr,
                       show_advice(&scratch, finding).ptr);
        if (!map_get(&given, line)) {
            map_add(out->arena, &given, str_copy(out->arena, line));
            buf_add(out, line);
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
}

static Str where_of(Arena *arena, const Finding *finding)
{
    return finding->file.len ? show_text(arena, finding->file) : S("the shell command");
}

Str refusal_text(Arena *arena, FindingList findings)
{
    Buf out = {.arena = arena};
    buf_add(&out, S("block-credential-copies: BLOCKED: this copies a credential store, whose OAuth "
                    "refresh tokens a process using the copy spends, voiding the ones the original "
                    "holds and signing its accounts out:\n"));
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        buf_format(&out, "%s: %s: %s\n", where_of(arena, finding).ptr,
                   show_copy(arena, finding).ptr, show_code(arena, finding->statement).ptr);
    }
    buf_add(&out, S("link the store (ln -s, std::os::unix::fs::symlink) so every process refreshes "
                    "the one store under the harness's own refresh coordination, or read what is "
                    "needed from it in place, read-only."));
    add_advice(&out, findings);
    add_line_numbers(&out, findings);
    return buf_str(&out);
}

Str warnings_text(Arena *arena, FindingList warnings)
{
    Buf out = {.arena = arena};
    for (size_t i = 0; i < warnings.len; i++) {
        const Finding *warning = &warnings.items[i];
        buf_format(&out, "%sblock-credential-copies: warning (%s): %s: %s: %s", i ? "\n" : "",
                   finding_kind_name(warning->kind), where_of(arena, warning).ptr,
                   show_label(arena, warning).ptr, show_code(arena, warning->statement).ptr);
    }
    add_advice(&out, warnings);
    add_line_numbers(&out, warnings);
    return buf_str(&out);
}
