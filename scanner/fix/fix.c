#include "scanner/fix/fix.h"

#include <stdlib.h>

#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/base/text.h"
#include "scanner/fix/imports.h"
#include "scanner/fix/rewrite.h"

enum { BYTES_PER_STEP = 16 };

typedef struct {
    Splice splice;
    size_t order;
} Numbered;

static int compare_splices(const void *left, const void *right)
{
    const Numbered *a = left, *b = right;
    if (a->splice.old.ptr != b->splice.old.ptr)
        return a->splice.old.ptr < b->splice.old.ptr ? -1 : 1;
    /* What is inserted at a place comes before what is replaced there. */
    if ((a->splice.old.len == 0) != (b->splice.old.len == 0))
        return a->splice.old.len == 0 ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

Str splices_apply(Arena *arena, Str text, SpliceList splices)
{
    Numbered *sorted = NEW_ARRAY(arena, Numbered, splices.len);
    for (size_t i = 0; i < splices.len; i++)
        sorted[i] = (Numbered){splices.items[i], i};
    qsort(sorted, splices.len, sizeof *sorted, compare_splices);
    Buf out = {.arena = arena};
    size_t copied = 0;
    for (size_t i = 0; i < splices.len; i++) {
        size_t at = (size_t)(sorted[i].splice.old.ptr - text.ptr);
        buf_add(&out, str_slice(text, copied, at));
        buf_add(&out, sorted[i].splice.replacement);
        copied = at + sorted[i].splice.old.len;
    }
    buf_add(&out, str_skip(text, copied));
    return buf_str(&out);
}

static Outline outline_of(Arena *arena, const Source *source)
{
    return (language_is_shell(source->language) ? outline_shell : outline_source)(arena, source);
}

/* Findings come in order, so the search for each one's line goes on from the last. */
typedef struct {
    size_t offset;
    unsigned line;
} Cursor;

/* The finding's statement as a slice of the text; .ptr is NULL if it is no longer there. */
static Str statement_in(Str text, const Finding *finding, Cursor *cursor)
{
    for (; cursor->line < finding->line && cursor->offset < text.len; cursor->line++)
        cursor->offset = text_line_end(text, cursor->offset) + 1;
    size_t at = cursor->offset;
    for (unsigned column = 1; column < finding->column && at < text.len; column++)
        while ((str_at(text, ++at) & 0xc0) == 0x80)
            continue;
    Str there = str_slice(text, at, at + finding->statement.len);
    return str_eq(there, finding->statement) ? there : (Str){0};
}

static bool spend(Fixer *fixer, size_t steps)
{
    fixer->steps_left -= steps < fixer->steps_left ? steps : fixer->steps_left;
    return fixer->steps_left > 0;
}

/* The statement's one call that the finding names; NULL if it has none, or several. */
static Site *call_in(Fixer *fixer, Str statement, const Finding *finding)
{
    Site *found = NULL;
    for (size_t i = 0; i < fixer->outline.sites.len; i++) {
        Site *site = fixer->outline.sites.items[i];
        if (site->kind != SITE_CALL || !slice_holds(statement, site->callee.ptr))
            continue;
        bool redirects = site->output.len && str_is(finding->copy, ">");
        if (!redirects && !str_eq(site->callee, finding->copy) &&
            !str_eq(site->name, finding->copy))
            continue;
        if (found)
            return NULL;
        found = site;
    }
    return found;
}

/* A relative source is joined to the folder that cd moved to, which ln would not do. */
static bool follows_a_cd(const Finding *finding)
{
    for (size_t i = 0; i < finding->trace.len; i++) {
        Str line = finding->trace.items[i].text;
        if (find_identifier(line, 0, S("cd")) != NOT_FOUND ||
            find_identifier(line, 0, S("pushd")) != NOT_FOUND)
            return true;
    }
    return false;
}

static Str plan(Fixer *fixer, const Finding *finding, Rewrite *rewrite)
{
    bool is_shell = language_is_shell(fixer->source->language);
    if (!spend(fixer, fixer->outline.sites.len + fixer->outline.mentions.len +
                          fixer->source->text.len / BYTES_PER_STEP))
        return S("the file has too many copies to check in one run");
    if (is_shell && follows_a_cd(finding))
        return S("its source may be a relative path, which a link would read differently");
    const char *reason = (is_shell ? rewrite_command : rewrite_call)(fixer, rewrite);
    return reason ? str_from(reason) : uses_of_copy(fixer, finding, rewrite);
}

/* Finds the call of each finding that evaluation has left standing. */
static Rewrite *find_calls(Fixer *fixer, FindingList findings, Str *reasons)
{
    Rewrite *rewrites = NEW_ARRAY(fixer->arena, Rewrite, findings.len);
    Cursor cursor = {.line = 1};
    for (size_t i = 0; i < findings.len; i++) {
        const Finding *finding = &findings.items[i];
        Str statement =
            reasons[i].len ? S("") : statement_in(fixer->source->text, finding, &cursor);
        bool can_look = statement.len && spend(fixer, fixer->outline.sites.len);
        Site *call = can_look ? call_in(fixer, statement, finding) : NULL;
        if (call)
            call->is_copy = true;
        else if (reasons[i].len == 0)
            reasons[i] = !statement.ptr ? S("the file has changed since it was scanned")
                         : !can_look    ? S("the file has too many copies to check in one run")
                                        : S("the statement is not one plain call");
        rewrites[i].call = call;
    }
    return rewrites;
}

static Str rewrite_all(const Fixer *fixer, RewriteList rewrites)
{
    if (!language_is_shell(fixer->source->language))
        return rewrite_source(fixer, rewrites);
    SpliceList splices = {0};
    for (size_t i = 0; i < rewrites.len; i++)
        for (size_t j = 0; j < rewrites.items[i].splices.len; j++)
            VEC_PUSH(fixer->arena, &splices, rewrites.items[i].splices.items[j]);
    return splices_apply(fixer->arena, fixer->source->text, splices);
}

static Str obstacle_in_file(Fixer *fixer, Str bytes)
{
    const Source *source = fixer->source;
    Str language = str_from(language_name(source->language));
    if (!str_in(language, "shell zsh python javascript typescript ruby go rust swift"))
        return str_format(fixer->arena, "tama does not rewrite %s files", language.ptr);
    if (source->text.ptr != str_without_bom(bytes).ptr && str_find_byte(bytes, '\r') != NOT_FOUND)
        return S("its lines end in carriage returns alone");
    fixer->outline = outline_of(fixer->arena, source);
    fixer->imports = imports_of(fixer->arena, source->text, source->language);
    return fixer->outline.syntax_errors ? S("the file has syntax that tama could not parse")
                                        : uses_in_file(fixer);
}

static FixedFile leave_the_rest(FixedFile fixed, size_t count, Str reason)
{
    for (size_t i = 0; i < count; i++)
        fixed.reasons[i] = fixed.reasons[i].len ? fixed.reasons[i] : reason;
    return fixed;
}

FixedFile fix_file(Arena *arena, Str name, Str bytes, FindingList findings)
{
    FixedFile fixed = {bytes, .reasons = NEW_ARRAY(arena, Str, findings.len)};
    for (size_t i = 0; i < findings.len; i++)
        fixed.reasons[i] = str_from(findings.items[i].how.obstacle);
    Fixer fixer = {arena, source_of_file(arena, name, bytes, language_of_file(name, bytes)),
                   .steps_left = LIMIT_FIX_STEPS};
    Str obstacle = obstacle_in_file(&fixer, bytes);
    if (obstacle.len)
        return leave_the_rest(fixed, findings.len, obstacle);

    Rewrite *candidates = find_calls(&fixer, findings, fixed.reasons);
    RewriteList rewrites = {0};
    for (size_t i = 0; i < findings.len; i++) {
        if (fixed.reasons[i].len == 0)
            fixed.reasons[i] = plan(&fixer, &findings.items[i], &candidates[i]);
        if (fixed.reasons[i].len == 0)
            VEC_PUSH(arena, &rewrites, candidates[i]);
    }
    if (rewrites.len == 0)
        return fixed;
    Source after = *fixer.source;
    after.text = rewrite_all(&fixer, rewrites);
    if (outline_of(arena, &after).syntax_errors)
        return leave_the_rest(fixed, findings.len, S("the rewritten file would not parse"));
    fixed.text =
        str_concat(arena, str_slice(bytes, 0, bytes.len - fixer.source->text.len), after.text);
    fixed.count = rewrites.len;
    return fixed;
}
