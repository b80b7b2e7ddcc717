#include "scanner/cli/request.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* A walk stops gaining from threads at about the first; the second only bounds a slip. */
enum { MOST_DEFAULT_JOBS = 16, MOST_JOBS = 256 };

/* The options that need checking, as they were typed. */
typedef struct {
    bool staged;
    const char *diff, *history, *format, *jobs, *shard;
} Typed;

static size_t default_jobs(void)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        processors = CPU_COUNT(&allowed);
#endif
    return processors < 1                   ? 1
           : processors > MOST_DEFAULT_JOBS ? MOST_DEFAULT_JOBS
                                            : (size_t)processors;
}

bool request_read_jobs(const char *typed, ScanOptions *options, Error *error)
{
    if (!typed)
        options->jobs = default_jobs();
    else if (!str_to_size(str_from(typed), &options->jobs) || !options->jobs ||
             options->jobs > MOST_JOBS)
        return fail(error, "--jobs needs a number from 1 to %d, not '%s'", MOST_JOBS, typed);
    return true;
}

static bool read_shard(const char *typed, ScanOptions *options, Error *error)
{
    Str rest = str_from(typed ? typed : "1/1");
    Str first;
    size_t number = 0;
    if (!str_next(&rest, '/', &first) || !str_to_size(first, &number) ||
        !str_to_size(rest, &options->shard_count) || number < 1 || number > options->shard_count)
        return fail(error, "--shard needs K/N, with K from 1 to N, not '%s'", typed);
    options->shard = number - 1;
    return true;
}

static bool read_mode(Arena *arena, const Typed *typed, Request *request, Error *error)
{
    if (typed->staged + (typed->diff != NULL) + (typed->history != NULL) > 1)
        return fail(error, "choose one of --staged, --diff and --history");
    request->mode = typed->staged    ? MODE_STAGED
                    : typed->diff    ? MODE_DIFF
                    : typed->history ? MODE_HISTORY
                                     : MODE_FILES;
    request->range = str_from(typed->diff ? typed->diff : typed->history);

    if (request->stdin_name && !str_list_has(request->paths, S("-")))
        VEC_PUSH(arena, &request->paths, S("-"));
    if (request->mode != MODE_FILES && str_list_has(request->paths, S("-")))
        return fail(error, "standard input cannot be read with --staged, --diff or --history");
    return true;
}

static bool read_format(const char *typed, Request *request, Error *error)
{
    request->format = format_named(str_from(typed));
    /* A commit hook is handed every kind of file, and should be silent about the rest. */
    request->options.name_passed_over = strcmp(typed, "refusal") != 0;
    return request->format ||
           fail(error, "unknown format '%s': choose text, json, sarif, github, gitlab or refusal",
                typed);
}

static bool read_environment(Request *request, Error *error)
{
    Str prefilter = str_from(getenv("TAMA_PREFILTER"));
    request->options.unfiltered = str_is(prefilter, "off");
    request->portable_prefilter = str_is(prefilter, "portable");
    return prefilter.len == 0 || str_in(prefilter, "on off portable") ||
           fail(error, "TAMA_PREFILTER must be on, off or portable, not '%s'", prefilter.ptr);
}

static bool check_pairs(const Typed *typed, const Request *request, Error *error)
{
    if (request->audit && request->write_baseline)
        return fail(error, "--audit cannot write a baseline");
    if (request->dry_run && !request->fix)
        return fail(error, "--dry-run needs --fix");
    if (request->fix && (request->mode != MODE_FILES || str_list_has(request->paths, S("-"))))
        return fail(error, "--fix rewrites files on disk, so it cannot read git or standard input");
    if (request->fix && (request->audit || request->write_baseline))
        return fail(error, "--fix cannot be combined with --audit or --write-baseline");
    if (request->dry_run && strcmp(typed->format, "text") != 0)
        return fail(error, "--dry-run prints a patch, so it takes no --format");
    return true;
}

static bool read_typed(Arena *arena, const Typed *typed, Request *request, Error *error)
{
    return read_mode(arena, typed, request, error) && check_pairs(typed, request, error) &&
           read_format(typed->format, request, error) &&
           request_read_jobs(typed->jobs, &request->options, error) &&
           read_shard(typed->shard, &request->options, error) && read_environment(request, error);
}

OptionsStatus request_parse(Arena *arena, char **args, Request *request)
{
    Typed typed = {.format = "text"};
    request->options.count_excluded = true;
    const Option options[] = {
        {"staged", NULL, "read the files that are staged for a commit", .flag = &typed.staged},
        {"diff", "RANGE", "read the files that A..B or A...B changes", .value = &typed.diff},
        {"history", "[RANGE]", "read every version of every file", .value = &typed.history},
        {"format", "FORMAT", "text, json, sarif, github, gitlab or refusal",
         .value = &typed.format},
        {"output", "FILE", "write the report to FILE", .value = &request->output},
        {"baseline", "FILE", "leave out the findings that FILE holds", .value = &request->baseline},
        {"write-baseline", "FILE", "accept the findings, into FILE",
         .value = &request->write_baseline},
        {"strict", NULL, "fail on warnings too, and on a history that is incomplete",
         .flag = &request->options.strict},
        {"audit", NULL, "report what markers, the baseline and .tama.json's excludes excuse",
         .flag = &request->audit},
        {"fix", NULL, "rewrite each copy into a link, where that is certainly right",
         .flag = &request->fix},
        {"dry-run", NULL, "with --fix, print a patch and change nothing",
         .flag = &request->dry_run},
        {"exclude", "GLOB", "leave out paths, as a line of .gitignore would",
         .values = &request->excludes},
        {"no-ignore", NULL, "read what git ignores too", .flag = &request->options.no_ignore},
        {"archives", NULL, "open archives that were not named too",
         .flag = &request->options.archives},
        {"stores", "FILE", "add the stores that FILE declares", .values = &request->stores},
        {"stdin-name", "NAME", "read standard input as the file NAME",
         .value = &request->stdin_name},
        {"jobs", "N", "use N threads", .value = &typed.jobs},
        {"shard", "K/N", "report on the Kth of N parts of the files", .value = &typed.shard},
    };
    const Usage usage = {"tama scan", "[OPTION...] [PATH...]",
                         "Finds code that copies a coding agent's credential store.\n"
                         "Exits 0 if there is none, 1 if there is, and 2 if an input could not be "
                         "read.",
                         options, COUNT_OF(options)};
    OptionsStatus status = options_parse(arena, &usage, args, &request->paths);
    Error error;
    if (status != OPTIONS_OK || read_typed(arena, &typed, request, &error))
        return status;
    options_misuse(&usage, "%s", error.text);
    return OPTIONS_BAD;
}
