/* A repository through the git program's plumbing, whose output no user's setting changes. */
#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/base/process.h"
#include "scanner/base/text.h"
#include "scanner/input/git_reader.h"

enum { NONE_FOUND = 1, OCTAL = 8, SHORTEST_RECORD = 52 };

#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RAW_DIFF "--raw", "-z", "--no-abbrev", "--no-renames"

typedef struct {
    const char *const *args;
    Str input;
    size_t output_limit;
    bool may_find_none; /* exit status 1 is an empty answer */
} GitRun;

/* Reading must not run a program that the repository names, ask for a password or touch a
 * keychain, though a partial clone may fetch what it lacks. */
static bool run(const Repository *repository, Arena *arena, GitRun git, Str *out, Error *error)
{
    const char *const *start = ARGS("git", "--no-replace-objects", "-c", "core.fsmonitor=false",
                                    "-c", "credential.helper=");
    VEC(const char *) argv = {0};
    for (; *start; start++)
        VEC_PUSH(arena, &argv, *start);
    for (; *git.args; git.args++)
        VEC_PUSH(arena, &argv, *git.args);
    VEC_PUSH(arena, &argv, NULL);

    const char *const *here = ARGS("GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS");
    const char *const *elsewhere =
        ARGS("GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS", "GIT_DIR", "GIT_WORK_TREE",
             "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY");
    ProcessSpec spec = {.argv = argv.items,
                        .cwd = repository->current ? NULL : repository->top.ptr,
                        .environment = repository->current ? here : elsewhere,
                        .input = git.input,
                        .output_limit = git.output_limit};
    ProcessResult result;
    if (!process_run(arena, &spec, &result, error))
        return false;
    *out = result.out;
    if (result.status == 0 || (result.status == NONE_FOUND && git.may_find_none))
        return true;
    return result.err.len ? fail(error, "%s", text_one_line(arena, result.err).ptr)
                          : fail(error, "git exited with status %d", result.status);
}

static bool ask_line(Repository *repository, GitQuestion *question, const char *const *args)
{
    GitRun git = {.args = args, .may_find_none = true};
    Str out = S("");
    bool ok = run(repository, question->arena, git, &out, &question->error);
    question->text = str_copy(question->arena, str_trim(out));
    return ok;
}

static Str next_field(Str *rest, char separator)
{
    Str field = S("");
    str_next(rest, separator, &field);
    return field;
}

static GitFileKind kind_of_digits(Str digits)
{
    unsigned mode = 0;
    for (size_t i = 0; i < digits.len; i++)
        mode = mode * OCTAL + (unsigned)(digits.ptr[i] - '0');
    return kind_of_mode(mode);
}

/* ls-tree gives "MODE TYPE ID<tab>PATH", and ls-files "MODE ID STAGE<tab>PATH". */
static bool ask_listing(Repository *repository, GitQuestion *question, const char *const *args)
{
    bool index = question->a.len == 0;
    Str out;
    if (!run(repository, question->arena, (GitRun){.args = args}, &out, &question->error))
        return false;
    question->files.cap = out.len / SHORTEST_RECORD;
    question->files.items =
        (GitFile *)arena_bytes(question->arena, question->files.cap * sizeof(GitFile));
    for (Str record; str_next(&out, '\0', &record);) {
        GitFileKind kind = kind_of_digits(next_field(&record, ' '));
        Str second = next_field(&record, ' ');
        Str third = next_field(&record, '\t');
        if (index && !str_is(third, "0"))
            kind = GIT_FILE_UNMERGED;
        VEC_PUSH(question->arena, &question->files,
                 (GitFile){.kind = kind, .path = record, .blob = index ? second : third});
    }
    return true;
}

static bool files(Repository *repository, GitQuestion *question)
{
    const char *const *of_index = ARGS("ls-files", "--stage", "-z", "--full-name", ":/");
    const char *const *of_commit = ARGS("ls-tree", "-r", "-z", "--full-tree", question->a.ptr);
    return ask_listing(repository, question, question->a.len ? of_commit : of_index);
}

/* A colon for each parent, then the modes, the ids and a status. The result's come last. */
static GitFile read_change(Str record)
{
    size_t parents = 0;
    while (str_strip_prefix(&record, S(":")))
        parents++;
    GitFile file = {0};
    for (size_t i = 0; i <= parents; i++)
        file.kind = kind_of_digits(next_field(&record, ' '));
    for (size_t i = 0; i <= parents; i++)
        file.blob = next_field(&record, ' ');
    if (str_is(record, "U"))
        file.kind = GIT_FILE_UNMERGED;
    return file;
}

/* Each change is followed by its path. Any other record is the commit of those that follow. */
static bool ask_changes(Repository *repository, GitQuestion *question, GitRun git)
{
    Str out;
    if (!run(repository, question->arena, git, &out, &question->error))
        return false;
    for (Str record, commit = S(""); str_next(&out, '\0', &record);) {
        if (str_at(record, 0) != ':') {
            commit = record;
            continue;
        }
        GitFile file = read_change(record);
        file.path = next_field(&out, '\0');
        file.commit = commit;
        VEC_PUSH(question->arena, &question->files, file);
    }
    return true;
}

static bool changes(Repository *repository, GitQuestion *question)
{
    const char *const *to_index =
        ARGS("diff-index", "--cached", "--ita-invisible-in-index", RAW_DIFF, question->a.ptr, "--");
    const char *const *to_commit =
        ARGS("diff-tree", "-r", RAW_DIFF, question->a.ptr, question->b.ptr, "--");
    return ask_changes(repository, question,
                       (GitRun){.args = question->b.len ? to_commit : to_index});
}

static void add_line(Buf *lines, const char *prefix, Str text)
{
    buf_format(lines, "%s%.*s\n", prefix, STR_ARG(text));
}

static bool brought(Repository *repository, GitQuestion *question)
{
    Buf input = {.arena = question->arena};
    for (size_t i = 0; i < question->commits.len; i++)
        add_line(&input, "", question->commits.items[i]);
    GitRun git = {.args = ARGS("diff-tree", "--stdin", "-r", "--root", "-c", RAW_DIFF),
                  .input = buf_str(&input)};
    return ask_changes(repository, question, git);
}

static bool commits(Repository *repository, GitQuestion *question)
{
    const CommitRange *range = question->range;
    Buf input = {.arena = question->arena};
    for (size_t i = 0; i < range->tips.len; i++)
        add_line(&input, "", range->tips.items[i]);
    if (range->hidden.len)
        add_line(&input, "^", range->hidden);
    const char *which = range->tips.len ? "--stdin" : "--all";
    GitRun git = {.args = ARGS("rev-list", "--date-order", "--reverse", which),
                  .input = buf_str(&input)};
    Str out;
    if (!run(repository, question->arena, git, &out, &question->error))
        return false;
    for (Str line; str_next(&out, '\n', &line);)
        VEC_PUSH(question->arena, &question->commits, line);
    return true;
}

bool program_answer(Repository *repository, GitTopic topic, GitQuestion *question)
{
    const char *a = question->a.ptr;
    switch (topic) {
    case ASK_EXCLUDES_FILE:
        return ask_line(repository, question, ARGS("config", "--path", "core.excludesfile"));
    case ASK_RESOLVE:
        return ask_line(repository, question, ARGS("rev-parse", "--quiet", "--verify", a));
    case ASK_MERGE_BASE:
        return ask_line(repository, question, ARGS("merge-base", a, question->b.ptr));
    case ASK_DATE:
        return ask_line(repository, question,
                        ARGS("log", "-1", "--no-show-signature", "--format=%ct", a, "--"));
    case ASK_FILE:
        return ask_listing(repository, question,
                           ARGS("ls-tree", "-z", "--full-tree", a, "--", question->path.ptr));
    case ASK_FILES:
        return files(repository, question);
    case ASK_CHANGES:
        return changes(repository, question);
    case ASK_COMMITS:
        return commits(repository, question);
    case ASK_BROUGHT:
        return brought(repository, question);
    }
    return false;
}

/* Each is "ID blob SIZE", the bytes and a newline; or else "ID missing". */
static void visit_batch(Str out, GitFiles files, BlobVisitor *visit, void *context)
{
    for (size_t i = 0; i < files.len; i++) {
        Str header = next_field(&out, '\n');
        size_t size = 0;
        bool found = str_to_size(str_skip(header, str_find_last_byte(header, ' ') + 1), &size) &&
                     size < out.len;
        visit(context, &files.items[i], str_slice(out, 0, size),
              found ? NULL : "its content is missing from the repository, or damaged");
        out = str_skip(out, found ? size + 1 : 0);
    }
}

/* A batch that is too large to hold, or that has a damaged blob in it, is read in halves. */
void program_read(Repository *repository, GitFiles files, BlobVisitor *visit, void *context)
{
    Arena arena = {0};
    Buf input = {.arena = &arena};
    for (size_t i = 0; i < files.len; i++)
        add_line(&input, "", files.items[i].blob);
    GitRun git = {.args = ARGS("cat-file", "--batch", "--buffer"),
                  .input = buf_str(&input),
                  .output_limit = files.len > 1 ? LIMIT_FILE : 0};
    Str out;
    Error error;
    bool ok = run(repository, &arena, git, &out, &error);
    if (ok)
        visit_batch(out, files, visit, context);
    arena_release(&arena);

    size_t half = files.len / 2;
    if (!ok && half == 0) {
        visit(context, files.items, S(""), error.text);
    } else if (!ok) {
        program_read(repository, (GitFiles){files.items, half, 0}, visit, context);
        program_read(repository, (GitFiles){files.items + half, files.len - half, 0}, visit,
                     context);
    }
}
