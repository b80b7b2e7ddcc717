#include "scanner/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares none */

enum { STREAMS = 3, CHUNK = 16 << 10, CANNOT_RUN = 127 };

int64_t clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_program(Str path)
{
    return access(path.ptr, X_OK) == 0 && !file_is_folder(path.ptr);
}

Str process_find(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(str_from(name)) ? str_from(name) : S("");
    Str folders = str_from(getenv("PATH"));
    if (folders.len == 0)
        folders = S("/usr/bin:/bin");
    for (Str folder; str_next(&folders, ':', &folder);) {
        Str path = path_join(arena, folder, str_from(name));
        if (folder.len && is_program(path))
            return path;
    }
    return S("");
}

static bool is_changed(const char *setting, const char *const *changes)
{
    size_t len = strcspn(setting, "=");
    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == len && memcmp(*changes, setting, len) == 0)
            return true;
    return false;
}

static char **child_environment(Arena *arena, const char *const *changes)
{
    VEC(char *) settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (!is_changed(*setting, changes))
            VEC_PUSH(arena, &settings, *setting);
    for (; changes && *changes; changes++)
        if (strchr(*changes, '='))
            VEC_PUSH(arena, &settings, (char *)*changes);
    VEC_PUSH(arena, &settings, NULL);
    return settings.items;
}

static bool open_stream(int stream, int *ours, int *theirs)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    *ours = ends[stream == STDIN_FILENO];
    *theirs = ends[stream != STDIN_FILENO];
    return fcntl(*ours, F_SETFD, FD_CLOEXEC) == 0 && fcntl(*theirs, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static void close_stream(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* *reader is the child's end of its input. While that stays open here too, writing to a child
 * that has gone raises no SIGPIPE. */
static pid_t start(Arena *arena, const ProcessSpec *spec, Str program, struct pollfd ours[STREAMS],
                   int *reader)
{
    /* Held until the child has its ends, so that another thread's child cannot inherit them. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    char **environment = child_environment(arena, spec->environment);
    pthread_mutex_lock(&starting);
    int theirs[STREAMS] = {-1, -1, -1};
    bool opened = true;
    for (int i = 0; i < STREAMS; i++)
        opened = opened && open_stream(i, &ours[i].fd, &theirs[i]);
    pid_t pid = opened ? fork() : -1;
    if (pid == 0) {
        if (spec->deadline)
            setpgid(0, 0);
        signal(SIGPIPE, SIG_DFL);
        for (int i = 0; i < STREAMS; i++)
            dup2(theirs[i], i);
        if (!spec->cwd || chdir(spec->cwd) == 0)
            execve(program.ptr, (char *const *)spec->argv, environment);
        _exit(CANNOT_RUN);
    }
    int cause = errno;
    *reader = theirs[STDIN_FILENO];
    close_stream(&theirs[STDOUT_FILENO]);
    close_stream(&theirs[STDERR_FILENO]);
    pthread_mutex_unlock(&starting);
    errno = cause;
    return pid;
}

static void feed(int *fd, Str *input)
{
    ssize_t sent = input->len ? write(*fd, input->ptr, input->len) : 0;
    *input = str_skip(*input, sent > 0 ? (size_t)sent : 0);
    if (input->len == 0 || (sent < 0 && errno != EAGAIN && errno != EINTR))
        close_stream(fd);
}

static void drain(int *fd, Buf *output)
{
    ssize_t got = read(*fd, buf_reserve(output, CHUNK), CHUNK);
    if (got > 0)
        output->len += (size_t)got;
    else if (got == 0 || (errno != EAGAIN && errno != EINTR))
        close_stream(fd);
}

static bool in_time(const ProcessSpec *spec, Error *error)
{
    return !spec->deadline || clock_ms() < spec->deadline ||
           fail(error, "%s did not finish in time", spec->argv[0]);
}

static bool converse(const ProcessSpec *spec, struct pollfd fds[STREAMS], Buf outputs[STREAMS],
                     Error *error)
{
    Str input = spec->input;
    while (fds[STDOUT_FILENO].fd >= 0 || fds[STDERR_FILENO].fd >= 0) {
        if (!in_time(spec, error))
            return false;
        if (poll(fds, STREAMS, spec->deadline ? 20 : -1) <= 0)
            continue;
        if (fds[STDIN_FILENO].revents)
            feed(&fds[STDIN_FILENO].fd, &input);
        for (int i = STDOUT_FILENO; i < STREAMS; i++) {
            if (fds[i].revents)
                drain(&fds[i].fd, &outputs[i]);
            if (spec->output_limit && outputs[i].len > spec->output_limit)
                return fail(error, "%s printed more than %zu bytes", spec->argv[0],
                            spec->output_limit);
        }
    }
    return true;
}

static bool await(const ProcessSpec *spec, pid_t pid, int *status, Error *error)
{
    for (pid_t ended; (ended = waitpid(pid, status, spec->deadline ? WNOHANG : 0)) != pid;) {
        if (ended < 0 && errno != EINTR)
            return fail(error, "cannot wait for %s: %s", spec->argv[0], strerror(errno));
        if (!in_time(spec, error))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
    return true;
}

bool process_run(Arena *arena, const ProcessSpec *spec, ProcessResult *result, Error *error)
{
    Str program = process_find(arena, spec->argv[0]);
    if (program.len == 0)
        return fail(error, "cannot run %s: no such program", spec->argv[0]);
    if (spec->cwd && !path_is_absolute(program))
        program = file_real_path(arena, program.ptr);
    struct pollfd fds[STREAMS] = {{-1, POLLOUT, 0}, {-1, POLLIN, 0}, {-1, POLLIN, 0}};
    Buf outputs[STREAMS] = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    int reader = -1;
    pid_t pid = start(arena, spec, program, fds, &reader);
    bool ok = pid > 0 ? converse(spec, fds, outputs, error)
                      : fail(error, "cannot run %s: %s", spec->argv[0], strerror(errno));
    for (int i = 0; i < STREAMS; i++)
        close_stream(&fds[i].fd);
    close_stream(&reader);
    int status = 0;
    ok = ok && await(spec, pid, &status, error);
    if (!ok && pid > 0) {
        kill(-pid, SIGKILL);
        kill(pid, SIGKILL);
        waitpid(pid, &status, 0);
    }
    *result = (ProcessResult){
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = buf_str(&outputs[STDOUT_FILENO]),
        .err = buf_str(&outputs[STDERR_FILENO]),
    };
    return ok;
}
