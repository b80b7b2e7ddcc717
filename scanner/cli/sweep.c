#include "scanner/cli/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/cli/progress.h"
#include "scanner/cli/request.h"
#include "scanner/input/stores.h"
#include "scanner/report/show.h"
#include "scanner/sweep/report.h"

typedef struct {
    StrList paths, stores;
    const char *format, *jobs;
    ScanOptions options;
} SweepRequest;

static bool check(Arena *arena, SweepRequest *request, Error *error)
{
    if (!str_in(str_from(request->format), "text json"))
        return fail(error, "unknown format '%s': choose text or json", request->format);
    Str home = str_from(getenv("HOME"));
    if (request->paths.len == 0 && home.len == 0)
        return fail(error, "HOME is not set: name the folder to sweep");
    if (request->paths.len == 0)
        VEC_PUSH(arena, &request->paths, home);
    return request_read_jobs(request->jobs, &request->options, error);
}

static OptionsStatus parse(Arena *arena, char **args, SweepRequest *request)
{
    const Option options[] = {
        {"archives", NULL, "open archives that were not named too",
         .flag = &request->options.archives},
        {"format", "FORMAT", "text or json", .value = &request->format},
        {"stores", "FILE", "add the stores that FILE declares", .values = &request->stores},
        {"jobs", "N", "use N threads", .value = &request->jobs},
    };
    const Usage usage = {"tama sweep", "[OPTION...] [PATH...]",
                         "Finds existing copies of a coding agent's sign-in, in your home or in "
                         "folders,\narchives and container images. It changes nothing.\n"
                         "Exits 0 if there is none, 1 if there is, and 2 if an input could not be "
                         "read.",
                         options, COUNT_OF(options)};
    OptionsStatus status = options_parse(arena, &usage, args, &request->paths);
    Error error;
    if (status != OPTIONS_OK || check(arena, request, &error))
        return status;
    options_misuse(&usage, "%s", error.text);
    return OPTIONS_BAD;
}

static int trouble(Arena *arena, const Error *error)
{
    fprintf(stderr, "tama sweep: %s\n", show_text(arena, str_from(error->text)).ptr);
    return EXIT_TROUBLE;
}

int sweep_command(Arena *arena, char **args)
{
    SweepRequest request = {.format = "text"};
    OptionsStatus parsed = parse(arena, args, &request);
    if (parsed != OPTIONS_OK)
        return parsed == OPTIONS_BAD ? EXIT_TROUBLE : EXIT_CLEAN;
    Error error;
    const Catalog *catalog = stores_load(arena, request.stores, &error);
    if (!catalog)
        return trouble(arena, &error);

    progress_start(&request.options);
    Swept swept = sweep(arena, catalog, request.paths, request.options);
    progress_stop();

    for (size_t i = 0; i < swept.errors.notices.len; i++)
        fprintf(stderr, "tama sweep: %s\n",
                report_notice(arena, &swept.errors.notices.items[i]).ptr);
    Buf out = {.arena = arena};
    bool as_json = strcmp(request.format, "json") == 0;
    (as_json ? sweep_write_json : sweep_write_text)(&out, &swept, time(NULL));
    if (!file_write_fd(STDOUT_FILENO, "standard output", buf_str(&out), &error))
        return trouble(arena, &error);
    return swept.errors.notices.len ? EXIT_TROUBLE : swept.found.len ? EXIT_FINDINGS : EXIT_CLEAN;
}
