/* tama-scan, which `tama scan` runs, and `tama sweep` under the name "sweep". It is a program of
 * its own so that a hook call never pays for loading libgit2 and libarchive. */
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

/* A file is replaced in one step. A device or a pipe can only be written to, and so can the log
 * that /dev/stdout or /dev/stderr leads to. */
static bool deliver(Arena *arena, const char *output, Str text, Error *error)
{
    if (!output || strcmp(output, "-") == 0)
        return file_write_fd(STDOUT_FILENO, "standard output", text, error);
    struct stat status;
    bool exists = stat(output, &status) == 0;
    for (int fd = STDOUT_FILENO; exists && fd <= STDERR_FILENO; fd++)
        if (is_open_as(fd, &status))
            return file_write_fd(fd, output, text, error);
    if (!exists || S_ISREG(status.st_mode))
        return file_replace(arena, output, text, usual_mode(), error);
    int fd = open(output, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, "cannot write %s: %s", output, strerror(errno));
    bool ok = file_write_fd(fd, output, text, error);
    close(fd);
    return ok;
}

static int scan(Arena *arena, Request *request)
{
    progress_start(&request->options);
    Report report = run_request(arena, request);
    progress_stop();
    report.colour =
        !request->output && is_capable_terminal(STDOUT_FILENO) && !str_from(getenv("NO_COLOR")).len;

    Buf notices = {.arena = arena};
    write_notices(&notices, &report);
    fputs(buf_str(&notices).ptr, stderr);

    Buf out = {.arena = arena};
    request->format->write(&out, &report);
    Error error;
    if (!deliver(arena, request->output, buf_str(&out), &error)) {
        fprintf(stderr, "tama scan: %s\n", show_text(arena, str_from(error.text)).ptr);
        return EXIT_TROUBLE;
    }
    if (request->output) {
        Buf summary = {.arena = arena};
        write_summary(&summary, &report);
        fputs(buf_str(&summary).ptr, stderr);
    }
    return report_errors(&report) ? EXIT_TROUBLE : report.findings.len ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int scan_command(Arena *arena, char **args)
{
    Request request = {0};
    OptionsStatus parsed = request_parse(arena, args, &request);
    if (parsed != OPTIONS_OK)
        return parsed == OPTIONS_BAD ? EXIT_TROUBLE : EXIT_CLEAN;
    return scan(arena, &request);
}

int main(int argc, char **argv)
{
    /* A closed pipe and a full quota are errors to report, not ways to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* With TZ unset, the C library would load the zone again for each member of a zip file. */
    setenv("TZ", ":/etc/localtime", 0);
    tzset();

    arena_keep_freed_blocks();
    Arena arena = {0};
    bool is_sweep = str_is(str_from(argv[0]), "sweep");
    int status = (is_sweep ? sweep_command : scan_command)(&arena, argv + (argc > 0));
    arena_release(&arena);
    return status;
}
