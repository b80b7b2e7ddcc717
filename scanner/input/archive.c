/* An archive's source files are gathered in a bundle, so that names resolve among them as they
 * would in the unpacked tree. */
#include "scanner/input/archive.h"

#include "scanner/base/limits.h"
#include "scanner/input/bundle.h"
#include "scanner/input/held.h"
#include "scanner/input/sift.h"

typedef struct {
    Unpacker unpacker;
    Arena *arena;
    Scan *scan;
    Results *results;
    size_t jobs;
    Buf window;
    Bundle bundles[LIMIT_ARCHIVE_DEPTH]; /* of the archives that are open */
} ArchiveScan;

static void report(Unpacker *unpacker, Str path, const char *cause)
{
    ArchiveScan *whole = (ArchiveScan *)unpacker;
    results_add_notice(whole->arena, whole->results, NOTICE_ERROR, path, str_from(cause));
}

static void prefix_path(Arena *arena, Str archive, Str *member)
{
    *member = str_format(arena, "%.*s!%.*s", STR_ARG(archive), STR_ARG(*member));
}

static void prefix_findings(Arena *arena, Str archive, FindingList findings)
{
    for (size_t i = 0; i < findings.len; i++) {
        Finding *finding = &findings.items[i];
        prefix_path(arena, archive, &finding->file);
        for (size_t step = 0; step < finding->trace.len; step++)
            prefix_path(arena, archive, &finding->trace.items[step].file);
    }
}

static void analyse_bundle(Unpacker *unpacker, Str archive, unsigned depth)
{
    ArchiveScan *whole = (ArchiveScan *)unpacker;
    Arena arena = {0};
    Results found = {0};
    bundle_analyse(&whole->bundles[depth - 1], &arena, whole->scan, whole->jobs, &found);
    prefix_findings(&arena, archive, found.findings);
    prefix_findings(&arena, archive, found.warnings);
    for (size_t i = 0; i < found.notices.len; i++)
        prefix_path(&arena, archive, &found.notices.items[i].file);
    results_add(whole->arena, whole->results, &found);
    arena_release(&arena);
}

static void add_source(ArchiveScan *whole, const Member *member, Sifted sifted)
{
    Bundle *bundle = &whole->bundles[member->depth - 1];
    Str archive = str_slice(member->path, 0, member->path.len - member->name.len - 1);
    if (sift_counts(sifted))
        scan_count(whole->scan, member->path);
    /* A tar file may hold one name twice, and either may be the one that is unpacked. */
    if (bundle->bytes > LIMIT_BUNDLE || map_get(&bundle->texts, member->name))
        analyse_bundle(&whole->unpacker, archive, member->depth);
    bundle_add(bundle, member->name, buf_str(&whole->window), sift_wants(sifted));
}

static void visit(Unpacker *unpacker, const Member *member)
{
    ArchiveScan *whole = (ArchiveScan *)unpacker;
    FileKind kind = file_kind(member->name);
    Error error;
    whole->window.len = 0;
    Sifted sifted = kind == KIND_OTHER ? SIFT_OTHER
                                       : sift_keeping(whole->scan, member->name, kind,
                                                      member->stream, &whole->window, &error);
    if (sifted == SIFT_FAILED)
        report(unpacker, member->path, error.text);
    else if (sifted == SIFT_OTHER)
        held_in_stream(whole->arena, whole->scan, member->path, member->stream, &whole->window,
                       whole->results);
    else
        add_source(whole, member, sifted);
}

bool archive_scan(Arena *arena, Scan *scan, Str path, ArchiveInput input, size_t jobs,
                  Results *results)
{
    Arena scratch = {0};
    ArchiveScan whole = {.unpacker = {&scan->excludes, visit, analyse_bundle, report},
                         .arena = arena,
                         .scan = scan,
                         .results = results,
                         .jobs = jobs,
                         .window = {.arena = &scratch}};
    bool is_archive = unpack(&whole.unpacker, path, input);
    arena_release(&scratch);
    return is_archive;
}
