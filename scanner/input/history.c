/* Four passes, of which the first and third are threaded:
 *   1. list the files that each commit brought;
 *   2. going from old to new, note where each distinct blob is first seen;
 *   3. read and analyse those blobs;
 *   4. going from old to new again, report each finding that its file did not have before. */
#include "scanner/input/history.h"

#include <stdlib.h>

#include "scanner/base/buf.h"
#include "scanner/input/archive.h"
#include "scanner/input/held.h"
#include "scanner/input/revisions.h"
#include "scanner/input/sift.h"
#include "scanner/rule/analyse.h"
#include "scanner/rule/fingerprint.h"
#include "scanner/rule/mention.h"
#include "scanner/rule/unread.h"

enum { COMMITS_AT_ONCE = 256, BLOBS_AT_ONCE = 256 };

typedef struct {
    GitFile first;        /* where it was first seen */
    size_t age;           /* how many blobs were seen before it */
    bool wanted;          /* some file of this shard has held it */
    FindingList findings; /* and warnings */
} Blob;

/* One file of one commit. */
typedef struct {
    Str path;
    Blob *blob;
    bool first;
} Version;

typedef struct {
    Scan *scan;
    Repository *repository;
    StrList commits;
    GitFiles *brought; /* by piece of the commits */
    Map blobs;         /* from blob_key() to a Blob */
    VEC(Version) versions;
    VEC(Blob *) wanted;
    StrList tips; /* where the range ends; none for HEAD */
    Map at_tip;   /* the files there, and tip_key() of their findings with and without the file */
    Map dates;    /* from a commit to an int64_t */

    pthread_mutex_t lock; /* over the arena and the error, while threads run */
    Arena arena;
    Error error;
} History;

static void list_brought(void *context, size_t first, size_t end)
{
    History *history = context;
    Arena scratch = {0};
    StrList commits = {history->commits.items + first, end - first, 0};
    GitFiles files;
    Error error;
    bool ok = repository_brought(history->repository, &scratch, commits, &files, &error);

    pthread_mutex_lock(&history->lock);
    Arena *arena = &history->arena;
    if (!ok)
        history->error = error;
    for (size_t i = 0; i < files.len; i++) {
        GitFile file = files.items[i];
        while (commits.len > 1 && !str_eq(*commits.items, file.commit))
            commits = (StrList){commits.items + 1, commits.len - 1, 0};
        if (file.kind == GIT_FILE_REGULAR && scan_selects(history->scan, file.path))
            VEC_PUSH(arena, &history->brought[first / COMMITS_AT_ONCE],
                     (GitFile){file.kind, str_copy(arena, file.path), str_copy(arena, file.blob),
                               *commits.items});
    }
    pthread_mutex_unlock(&history->lock);
    arena_release(&scratch);
}

/* The same bytes under a name of another language are another text. */
static Str blob_key(Arena *arena, const GitFile *file)
{
    const char *language =
        unread_by_name(file->path) ? "unread" : language_name(language_of_name(file->path));
    return str_concat(arena, file->blob, str_from(language));
}

static void add_version(History *history, const GitFile *file)
{
    Arena *arena = &history->arena;
    size_t age = history->blobs.entries.len;
    void **slot = map_slot(arena, &history->blobs, blob_key(arena, file));
    bool first = !*slot;
    Blob *blob = first ? NEW(arena, Blob) : *slot;
    if (first)
        *blob = (Blob){.first = *file, .age = age};
    *slot = blob;
    if (!scan_shard_has(history->scan, file->path))
        return;
    VEC_PUSH(arena, &history->versions, (Version){file->path, blob, first});
    if (!blob->wanted)
        VEC_PUSH(arena, &history->wanted, blob);
    blob->wanted = true;
}

/* A pack stores a file's older versions as changes to its newer ones. Read in that order, each
 * is made from one that is still at hand. */
static int compare_for_reading(const void *left, const void *right)
{
    const Blob *a = *(const Blob *const *)left;
    const Blob *b = *(const Blob *const *)right;
    int order = str_compare(a->first.path, b->first.path);
    return order ? order : (a->age < b->age) - (a->age > b->age);
}

static Results analyse_blob(Arena *arena, Scan *scan, Str path, Str text, const char *failure)
{
    Results results = {0};
    if (!failure && file_kind(path) == KIND_ARCHIVE) {
        archive_scan(arena, scan, path, (ArchiveInput){text, -1}, 1, &results);
        return results;
    }
    Error error;
    Sifted sifted = failure ? SIFT_FAILED : sift_text(scan, path, &text, &error);
    if (sifted == SIFT_FAILED)
        results_add_notice(arena, &results, NOTICE_ERROR, path,
                           str_from(failure ? failure : error.text));
    else if (sift_counts(sifted))
        scan_count(scan, path);
    else if (sifted == SIFT_OTHER)
        held_in_text(arena, scan, path, text, &results);
    if (sifted == SIFT_WANTED && !scan->options.unfiltered &&
        !mention_may_be_store(arena, scan->catalog, scan->prefilter, language_of_file(path, text),
                              text))
        return results;
    return sift_wants(sifted) ? analyse_file(arena, scan->catalog, path, text) : results;
}

typedef struct {
    History *history;
    Blob **blobs;
    GitFile files[BLOBS_AT_ONCE]; /* of those blobs */
    Arena scratch;
} Batch;

static void visit_blob(void *context, const GitFile *file, Str text, const char *failure)
{
    Batch *batch = context;
    History *history = batch->history;
    Results results = analyse_blob(&batch->scratch, history->scan, file->path, text, failure);
    results_sort(&results);
    for (size_t i = 0; i < results.warnings.len; i++)
        VEC_PUSH(&batch->scratch, &results.findings, results.warnings.items[i]);
    if (results.findings.len) {
        Results kept = {0};
        pthread_mutex_lock(&history->lock);
        results_add(&history->arena, &kept, &(Results){.findings = results.findings});
        pthread_mutex_unlock(&history->lock);
        batch->blobs[file - batch->files]->findings = kept.findings;
    }
    results.findings.len = results.warnings.len = 0;
    for (size_t i = 0; i < results.notices.len; i++) {
        Str *message = &results.notices.items[i].message;
        *message = str_format(&batch->scratch, "%.*s (in commit %.12s)", STR_ARG(*message),
                              file->commit.ptr);
    }
    if (results.notices.len || results.files_parsed)
        scan_add(history->scan, &results);
    arena_release(&batch->scratch);
}

static void read_blobs(void *context, size_t first, size_t end)
{
    History *history = context;
    Batch batch = {.history = history, .blobs = history->wanted.items + first};
    for (size_t i = 0; i < end - first; i++)
        batch.files[i] = batch.blobs[i]->first;
    GitFiles files = {batch.files, end - first, BLOBS_AT_ONCE};
    repository_read(history->repository, files, visit_blob, &batch);
}

static Str tip_key(Arena *arena, Str file, const Finding *finding)
{
    Buf key = {.arena = arena};
    buf_format(&key, "\n%.*s\n%d %.*s ", STR_ARG(file), (int)finding->kind,
               STR_ARG(finding->store->id));
    for (size_t i = 0; i < finding->statement.len; i++)
        if (!is_space(finding->statement.ptr[i]))
            buf_add_byte(&key, finding->statement.ptr[i]);
    return buf_str(&key);
}

static void note_tip(History *history, Str commit)
{
    Arena *arena = &history->arena;
    GitFiles files = {0};
    if (!repository_files(history->repository, arena, commit, &files, &history->error))
        return;
    for (size_t i = 0; i < files.len; i++) {
        const GitFile *file = &files.items[i];
        const Blob *blob = map_get(&history->blobs, blob_key(arena, file));
        map_add(arena, &history->at_tip, file->path);
        for (size_t j = 0; blob && j < blob->findings.len; j++) {
            map_add(arena, &history->at_tip, tip_key(arena, file->path, &blob->findings.items[j]));
            map_add(arena, &history->at_tip, tip_key(arena, S(""), &blob->findings.items[j]));
        }
    }
}

/* Listing the tip's files can cost more than the whole of a short history, so it waits for the
 * first finding. */
static void note_tips(History *history)
{
    Str head = S("");
    if (!map_add(&history->arena, &history->at_tip, S("")))
        return;
    if (history->tips.len == 0 &&
        repository_resolve(history->repository, &history->arena, S("HEAD"), &head,
                           &history->error) &&
        head.len)
        note_tip(history, head);
    for (size_t i = 0; i < history->tips.len; i++)
        note_tip(history, history->tips.items[i]);
}

/* A file that is gone may have been renamed, so its statement then counts in any file. */
static void date_finding(History *history, Str path, Finding *finding)
{
    Arena *arena = &history->arena;
    note_tips(history);
    Str where = map_get(&history->at_tip, path) ? path : S("");
    finding->at_tip = map_get(&history->at_tip, tip_key(arena, where, finding)) != NULL;
    void **date = map_slot(arena, &history->dates, finding->commit);
    if (!*date) {
        *date = NEW(arena, int64_t);
        repository_date(history->repository, arena, finding->commit, *date, &history->error);
    }
    finding->date = *(int64_t *)*date;
}

/* A blob that turns up under a second name was renamed or copied, and brings nothing new. Its
 * findings are still noted for that name, so that the next edit there does not bring them. */
static void report_version(History *history, Map *seen, const Version *version)
{
    Arena *arena = &history->arena;
    const Blob *blob = version->blob;
    FindingList moved = {0};
    for (size_t i = 0; i < blob->findings.len; i++) {
        Finding finding = blob->findings.items[i];
        finding.file =
            str_concat(arena, version->path, str_skip(finding.file, blob->first.path.len));
        finding.commit = blob->first.commit;
        VEC_PUSH(arena, &moved, finding);
    }
    StrList prints = fingerprints(arena, moved);
    Results brought = {0};
    for (size_t i = 0; i < moved.len; i++) {
        if (!map_add(arena, seen, prints.items[i]) || !version->first)
            continue;
        date_finding(history, version->path, &moved.items[i]);
        VEC_PUSH(arena, results_list(&brought, moved.items[i].kind), moved.items[i]);
    }
    if (moved.len)
        scan_add(history->scan, &brought);
}

static void read_history(History *history)
{
    size_t jobs = history->scan->options.jobs;
    size_t pieces = history->commits.len / COMMITS_AT_ONCE + 1;
    history->brought = NEW_ARRAY(&history->arena, GitFiles, pieces);
    scan_in_pieces(jobs, history->commits.len, COMMITS_AT_ONCE, list_brought, history);

    for (size_t piece = 0; piece < pieces; piece++)
        for (size_t i = 0; i < history->brought[piece].len; i++)
            add_version(history, &history->brought[piece].items[i]);

    if (history->wanted.len)
        qsort(history->wanted.items, history->wanted.len, sizeof(Blob *), compare_for_reading);
    scan_in_pieces(jobs, history->wanted.len, BLOBS_AT_ONCE, read_blobs, history);

    Map seen = {0};
    for (size_t i = 0; i < history->versions.len; i++)
        report_version(history, &seen, &history->versions.items[i]);
}

bool history_scan(Scan *scan, Repository *repository, Str range, Error *error)
{
    History history = {.scan = scan, .repository = repository, .lock = PTHREAD_MUTEX_INITIALIZER};
    CommitRange commits;
    bool ok = revisions_of_history(repository, &history.arena, range, &commits, error) &&
              repository_commits(repository, &history.arena, &commits, &history.commits, error);
    if (ok && commits.hidden.len == 0 && repository_is_shallow(repository))
        scan_notice(scan, scan->options.strict ? NOTICE_ERROR : NOTICE_SKIPPED, S(""),
                    scan->options.strict
                        ? "this shallow clone lacks some commits; to read them, " FETCH_ADVICE
                        : "the commits that this shallow clone lacks; to read them, " FETCH_ADVICE);
    if (ok) {
        history.tips = commits.tips;
        read_history(&history);
    }
    arena_release(&history.arena);
    return ok && (!history.error.text[0] || fail(error, "%s", history.error.text));
}
