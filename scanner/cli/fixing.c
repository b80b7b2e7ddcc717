#include "scanner/cli/fixing.h"

#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/fix/fix.h"

typedef struct {
    Arena *arena;
    Arena scratch;
    Report *report;
    Fixing what;
    bool explain;
} Job;

static void leave(Job *job, Reported *reported, Str reason)
{
    reported->fixable = false;
    if (job->explain)
        reported->not_fixed = str_copy(job->arena, reason);
}

static bool deliver(Job *job, const Reported *first, Str before, Str after, Error *error)
{
    if (job->what == FIXING_WRITE)
        return file_replace(&job->scratch, first->on_disk.ptr, after, 0, error);
    if (job->what == FIXING_PLAN)
        return true;
    Str path = first->finding.file;
    str_strip_prefix(&path, S("/"));
    Str patch = fix_patch(&job->scratch, path, before, after);
    if (patch.ptr)
        VEC_PUSH(job->arena, &job->report->patches, str_copy(job->arena, patch));
    return patch.ptr || fail(error, "libgit2 could not make its patch");
}

/* The reason that holds for every finding of a file that is not opened; or NULL. */
static const char *obstacle_on_disk(const Reported *first)
{
    if (first->on_disk.len == 0 || !file_exists(first->on_disk.ptr))
        return "it is not in a file on disk";
    return access(first->on_disk.ptr, W_OK) == 0 ? NULL : "the file is read-only";
}

/* `group` is the findings of one file. */
static size_t fix_group(Job *job, Reported *group, size_t count)
{
    FindingList findings = {0};
    bool has_candidate = false;
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(&job->scratch, &findings, group[i].finding);
        has_candidate |= !group[i].finding.how.obstacle;
    }
    const char *obstacle = has_candidate ? obstacle_on_disk(group) : NULL;
    Str bytes;
    Error error;
    if (has_candidate && !obstacle &&
        !file_read(&job->scratch, group->on_disk.ptr, LIMIT_FILE, &bytes, &error))
        obstacle = error.text;
    if (!has_candidate || obstacle) {
        for (size_t i = 0; i < count; i++)
            leave(job, &group[i],
                  str_from(findings.items[i].how.obstacle ? findings.items[i].how.obstacle
                                                          : obstacle));
        return 0;
    }

    FixedFile fixed = fix_file(&job->scratch, group->on_disk, bytes, findings);
    for (size_t i = 0; i < count; i++) {
        group[i].fixable = true;
        if (fixed.reasons[i].len)
            leave(job, &group[i], fixed.reasons[i]);
    }
    if (fixed.count == 0 || deliver(job, group, bytes, fixed.text, &error))
        return fixed.count;
    results_add_notice(job->arena, &job->report->rest, NOTICE_ERROR, group->finding.file,
                       str_from(error.text));
    return 0;
}

size_t fixing_run(Arena *arena, Report *report, Fixing what, bool explain)
{
    Job job = {arena, .report = report, .what = what, .explain = explain};
    Reported *items = report->findings.items;
    size_t fixed = 0;
    for (size_t first = 0, end = 0; first < report->findings.len; first = end) {
        while (end < report->findings.len && str_eq(items[end].on_disk, items[first].on_disk) &&
               str_eq(items[end].finding.file, items[first].finding.file))
            end++;
        fixed += fix_group(&job, items + first, end - first);
        arena_reset(&job.scratch);
    }
    arena_release(&job.scratch);
    return fixed;
}
