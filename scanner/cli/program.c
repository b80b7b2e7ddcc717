#include "scanner/cli/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/file.h"
#include "scanner/cli/progress.h"
#include "scanner/cli/run.h"
#include "scanner/cli/sweep.h"
#include "scanner/report/show.h"

static mode_t usual_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool is_open_as(int fd, const struct stat *file)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

typedef struct {
    ReportWriter *write;
    const Report *report;
} Delivery;

static bool write_report(int fd, const char *name, const void *context, Error *error)
{
    const Delivery *delivery = context;
    FILE *out = fdopen(dup(fd), "w");
    if (out)
        delivery->write(out, delivery->report);
    bool has_failed = !out || ferror(out);
    has_failed |= out && fclose(out) != 0;
    return !has_failed || fail(error, "cannot write %s: %s", name, strerror(errno));
}

/* A file is replaced in one step. A device or a pipe can only be written to, and so can the log
 * that /dev/stdout or /dev/stderr leads to. */
static bool deliver(Arena *arena, const char *output, const Delivery *delivery, Error *error)
{
    if (!output || strcmp(output, "-") == 0)
        return write_report(STDOUT_FILENO, "standard output", delivery, error);
    struct stat status;
    bool exists = stat(output, &status) == 0;
    for (int fd = STDOUT_FILENO; exists && fd <= STDERR_FILENO; fd++)
        if (is_open_as(fd, &status))
            return write_report(fd, output, delivery, error);
    if (!exists || S_ISREG(status.st_mode))
        return file_replace_with(arena, output, (FileContent){write_report, delivery}, usual_mode(),
                                 error);
    int fd = open(output, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, "cannot write %s: %s", output, strerror(errno));
    bool ok = write_report(fd, output, delivery, error);
    close(fd);
    return ok;
}

static int exit_status(const Report *report)
{
    if (report_errors(report))
        return EXIT_TROUBLE;
    return report->findings.len || (report->strict && report->warnings.len) ? EXIT_FINDINGS
                                                                            : EXIT_CLEAN;
}

static int scan(Arena *arena, Request *request)
{
    progress_start(&request->options);
    Report report = run_request(arena, request);
    progress_stop();
    report.colour =
        !request->output && is_capable_terminal(STDOUT_FILENO) && !str_from(getenv("NO_COLOR")).len;

    write_notices(stderr, &report);
    if (request->dry_run)
        write_not_fixed(stderr, &report);
    Delivery delivery = {request->dry_run ? write_patches : request->format->write, &report};
    Error error;
    if (!deliver(arena, request->output, &delivery, &error)) {
        fprintf(stderr, "tama scan: %s\n", show_text(arena, str_from(error.text)).ptr);
        return EXIT_TROUBLE;
    }
    if (request->output || request->dry_run)
        write_summary(stderr, &report);
    return exit_status(&report);
}

/* Standard input cannot be read twice, so that too is decided before starting. */
static bool needs_libraries(const Request *request)
{
    return request->mode != MODE_FILES || request->options.archives || request->fix ||
           str_list_has(request->paths, S("-"));
}

static int scan_command(Arena *arena, char **args, void (*hand_over)(void))
{
    Request request = {0};
    OptionsStatus parsed = request_parse(arena, args, &request);
    if (parsed != OPTIONS_OK)
        return parsed == OPTIONS_BAD ? EXIT_TROUBLE : EXIT_CLEAN;
    if (hand_over && needs_libraries(&request))
        hand_over();
    return scan(arena, &request);
}

int program_run(int argc, char **argv, void (*hand_over)(void))
{
    /* A closed pipe and a full quota are errors to report, not ways to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* With TZ unset, the C library would load the zone again for each member of a zip file. */
    setenv("TZ", ":/etc/localtime", 0);
    tzset();

    arena_prepare(0);
    Arena arena = {0};
    bool is_sweep = str_is(str_from(argv[0]), "sweep");
    char **args = argv + (argc > 0);
    int status = is_sweep ? sweep_command(&arena, args) : scan_command(&arena, args, hand_over);
    arena_release(&arena);
    return status;
}
