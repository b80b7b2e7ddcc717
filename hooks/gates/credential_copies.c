/* block-credential-copies: refuses a command that copies a credential store, and a write that
 * leaves a source file that does. */
#include "hooks/gates/gate.h"
#include "hooks/harness/rebuild.h"
#include "scanner/base/buf.h"
#include "scanner/input/stores.h"
#include "scanner/report/refusal.h"
#include "scanner/report/show.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/mention.h"

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    const Prefilter *names;
    FindingList findings;
    FindingList losses;   /* the warnings that refuse a call */
    FindingList cautions; /* and those that do not */
    Error *error;
} Review;

/* Moves what follows the next tama:allow marker, to the end of its line, into *words. */
static bool next_marker(Str *text, Str *words)
{
    const Str marker = S("tama:allow");
    size_t at = str_find(*text, marker);
    *text = str_skip(*text, at == NOT_FOUND ? text->len : at + marker.len);
    *words = str_trim(str_slice(*text, 0, str_find_byte(*text, '\n')));
    return at != NOT_FOUND;
}

/* The words of each marker that the write brings in, be it new or an old one repeated. */
static Str fresh_markers(const Review *review, const Rebuilt *file)
{
    Arena *arena = review->arena;
    Str before = {0}, after = file->text, words;
    Error ignored;
    rebuild_read(arena, review->catalog, file->origin, &before, &ignored);
    Map counts = {0};
    for (Str line; str_next(&before, '\n', &line);) {
        if (allow_line(line).reason.len == 0 || !next_marker(&line, &words))
            continue;
        void **count = map_slot(arena, &counts, words);
        *count = *count ? *count : NEW(arena, size_t);
        ++*(size_t *)*count;
    }
    Buf fresh = {.arena = arena};
    while (next_marker(&after, &words)) {
        size_t *count = map_get(&counts, words);
        if (count && *count)
            --*count;
        else
            buf_format(&fresh, "%.*s\n", STR_ARG(words));
    }
    return buf_str(&fresh);
}

static void add_finding(Review *review, Finding finding)
{
    if (finding.kind == FINDING_COPY)
        VEC_PUSH(review->arena, &review->findings, finding);
    else if (finding.kind == WARNING_LOST)
        VEC_PUSH(review->arena, &review->losses, finding);
    else if (finding.kind != WARNING_UNREAD)
        VEC_PUSH(review->arena, &review->cautions, finding);
}

/* A write cannot excuse itself. */
static void add_unexcused(Review *review, const Rebuilt *file, FindingList findings)
{
    Str fresh = {0};
    for (size_t i = 0; i < findings.len; i++) {
        Finding finding = findings.items[i];
        if (finding.allowed.len && !fresh.ptr)
            fresh = fresh_markers(review, file);
        if (finding.allowed.len && !str_contains(fresh, finding.allowed))
            continue;
        finding.file = hole_display(review->arena, file->path);
        add_finding(review, finding);
    }
}

static bool any_names_a_store(const Review *review, StrList texts)
{
    for (size_t i = 0; i < texts.len; i++)
        if (prefilter_matches(review->names, texts.items[i]))
            return true;
    return false;
}

/* False if the file is not known to be free of copies, beyond those that were found. */
static bool review_file(Review *review, const Rebuilt *file)
{
    Results results = {0};
    if (mention_may_be_store(review->arena, review->catalog, review->names,
                             language_of_file(file->path, file->text), file->text))
        results = analyse_file(review->arena, review->catalog, file->path, file->text);
    add_unexcused(review, file, results.findings);
    add_unexcused(review, file, results.warnings);

    for (size_t i = 0; i < results.notices.len; i++)
        if (results.notices.items[i].kind == NOTICE_ERROR)
            return fail(review->error, "cannot read %.*s: %.*s", STR_ARG(file->path),
                        STR_ARG(results.notices.items[i].message));
    if (file->doubt && any_names_a_store(review, file->sources))
        return fail(review->error,
                    "cannot rebuild %.*s: %s, and the file or the edit names a credential store; "
                    "read the file again and use an exact edit, or write the whole file",
                    STR_ARG(file->path), file->doubt);
    return true;
}

static bool review_call(Review *review, Case *c)
{
    const Reading *reading = case_reading(c, review->error);
    if (!reading)
        return false;
    review->catalog = c->catalog;
    for (size_t i = 0; i < reading->results.findings.len; i++)
        add_finding(review, reading->results.findings.items[i]);
    for (size_t i = 0; i < reading->results.warnings.len; i++)
        add_finding(review, reading->results.warnings.items[i]);

    FileChanges writes;
    RebuiltList files = {0};
    if (!case_writes(c, &writes, review->error) ||
        !rebuild(c->arena, c->catalog, writes, &files, review->error))
        return false;
    if (files.len)
        review->names = prefilter_new(c->arena, c->catalog->names);
    bool decided = true;
    for (size_t i = 0; i < files.len; i++)
        decided = review_file(review, &files.items[i]) && decided;
    return decided;
}

static bool explain_loss(Arena *arena, const Finding *loss, Error *error)
{
    Str where = loss->file.len
                    ? str_format(arena, "%s:%u", show_text(arena, loss->file).ptr, loss->line)
                    : S("the command");
    return fail(error, "lost track of %s in %s, so a copy cannot be ruled out: %.*s. At: %s",
                show_store(arena, loss).ptr, where.ptr, STR_ARG(loss->message),
                show_code(arena, loss->statement).ptr);
}

static Verdict decide(Case *c)
{
    Error error;
    Review review = {c->arena, .error = &error};
    bool decided = review_call(&review, c);
    if (review.findings.len)
        return (Verdict){VERDICT_REFUSE, .text = refusal_text(c->arena, review.findings)};
    if (decided && review.losses.len)
        decided = explain_loss(c->arena, review.losses.items, &error);
    if (!decided)
        return verdict_undecided(c->arena, &error);
    if (review.cautions.len)
        c->warning = warnings_text(c->arena, review.cautions);
    return (Verdict){.kind = VERDICT_PASS};
}

/* The catalog with the stores of the nearest .tama.json; NULL if that adds none. A malformed one is
 * for the scan to report: refusing every call would keep the agent from fixing it. */
static const Catalog *project_catalog(Arena *arena, Str folder)
{
    Str path = stores_project_file(arena, folder);
    Error ignored;
    if (path.len == 0 || !json_first(json_get(json_read_file(arena, path.ptr, &ignored), "stores")))
        return NULL;
    Catalog *catalog = stores_load(arena, (StrList){0}, &ignored);
    return catalog && stores_add_project(arena, catalog, path, &ignored) ? catalog : NULL;
}

/* A project's own stores get a reading of their own, so whatever they say can only add refusals. */
Verdict gate_credential_copies(Case *c)
{
    Verdict verdict = decide(c);
    if (verdict.kind != VERDICT_PASS)
        return verdict;
    Case wider = {c->arena, c->call, c->deadline,
                  .catalog = project_catalog(c->arena, c->call->host.cwd)};
    if (!wider.catalog)
        return verdict;
    verdict = decide(&wider);
    c->warning = wider.warning;
    return verdict;
}
