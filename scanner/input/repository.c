#include "scanner/input/repository.h"

#include <limits.h>
#include <stdlib.h>

#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"
#include "scanner/input/git_reader.h"

static bool holds(Arena *arena, Str folder, const char *name)
{
    return file_exists(path_join(arena, folder, str_from(name)).ptr);
}

/* Where the file `name` in `folder` points, after `prefix`; `otherwise` if there is none. */
static Str follow(Arena *arena, Str folder, const char *name, Str prefix, Str otherwise)
{
    Str text;
    Error error;
    if (!file_read(arena, path_join(arena, folder, str_from(name)).ptr, PATH_MAX, &text, &error) ||
        !str_strip_prefix(&text, prefix))
        return otherwise;
    return path_join(arena, folder, str_trim(text));
}

static Str git_folder(Arena *arena, Str checkout)
{
    return follow(arena, checkout, ".git", S("gitdir:"), path_join(arena, checkout, S(".git")));
}

bool repository_is_checkout(Arena *arena, Str folder)
{
    return holds(arena, folder, ".git") && holds(arena, git_folder(arena, folder), "HEAD");
}

bool repository_is_bare(Arena *arena, Str folder)
{
    return holds(arena, folder, "HEAD") && holds(arena, folder, "objects") &&
           holds(arena, folder, "refs");
}

Repository *repository_open(Arena *arena, Str top, bool current)
{
    Str own = str_from(current ? getenv("GIT_DIR") : NULL);
    if (own.len == 0)
        own = repository_is_checkout(arena, top) ? git_folder(arena, top) : top;
    Str index = str_from(current ? getenv("GIT_INDEX_FILE") : NULL);
    Repository *repository = NEW(arena, Repository);
    *repository = (Repository){.top = str_copy(arena, top),
                               .common = follow(arena, own, "commondir", S(""), own),
                               .index = index.len ? index : path_join(arena, own, S("index")),
                               .current = current,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    return repository;
}

void repository_expect_index(Repository *repository)
{
    repository->wants_index = true;
}

void repository_close(Repository *repository)
{
    library_close(repository);
}

bool repository_is_shallow(const Repository *repository)
{
    Arena arena = {0};
    bool shallow = holds(&arena, repository->common, "shallow");
    arena_release(&arena);
    return shallow;
}

/* libgit2 1.5 does not know where a shallow history ends. */
static bool git_goes_first(const Repository *repository, GitTopic topic)
{
    bool walks_history = topic == ASK_MERGE_BASE || topic == ASK_COMMITS || topic == ASK_BROUGHT;
    return !library_is_linked || (walks_history && repository_is_shallow(repository));
}

/* Where both fail, git's words are the ones that its user knows. */
static bool ask(Repository *repository, GitTopic topic, GitQuestion *question, Error *error)
{
    GitQuestion library = *question;
    bool git_first = git_goes_first(repository, topic);
    if (git_first && program_answer(repository, topic, question))
        return true;
    if (library_answer(repository, topic, &library)) {
        *question = library;
        return true;
    }
    if (!git_first && program_answer(repository, topic, question))
        return true;
    if (process_find(question->arena, "git").len == 0)
        return fail(error, "cannot read the repository: %s; with git installed, tama would ask it",
                    library.error.text);
    return fail(error, "cannot read the repository: %s", question->error.text);
}

static bool ask_text(Repository *repository, GitTopic topic, GitQuestion question, Str *text,
                     Error *error)
{
    bool ok = ask(repository, topic, &question, error);
    *text = ok ? question.text : S("");
    return ok;
}

static bool ask_files(Repository *repository, GitTopic topic, GitQuestion question, GitFiles *files,
                      Error *error)
{
    bool ok = ask(repository, topic, &question, error);
    *files = ok ? question.files : (GitFiles){0};
    return ok;
}

static Str default_excludes_file(Arena *arena)
{
    Str config = str_from(getenv("XDG_CONFIG_HOME"));
    Str home = str_from(getenv("HOME"));
    if (config.len)
        return path_join(arena, config, S("git/ignore"));
    return home.len ? path_join(arena, home, S(".config/git/ignore")) : S("");
}

bool repository_ignore_files(Repository *repository, Arena *arena, StrList *files, Error *error)
{
    Str users;
    bool ok = ask_text(repository, ASK_EXCLUDES_FILE, (GitQuestion){.arena = arena}, &users, error);
    VEC_PUSH(arena, files,
             users.len ? path_join(arena, repository->top, users) : default_excludes_file(arena));
    VEC_PUSH(arena, files, path_join(arena, repository->common, S("info/exclude")));
    return ok;
}

bool repository_resolve(Repository *repository, Arena *arena, Str revision, Str *id, Error *error)
{
    *id = S("");
    GitQuestion question = {.arena = arena, .a = str_concat(arena, revision, S("^{}"))};
    return str_at(revision, 0) == '-' || ask_text(repository, ASK_RESOLVE, question, id, error);
}

bool repository_merge_base(Repository *repository, Arena *arena, Str a, Str b, Str *id,
                           Error *error)
{
    GitQuestion question = {.arena = arena, .a = a, .b = b};
    return ask_text(repository, ASK_MERGE_BASE, question, id, error);
}

bool repository_date(Repository *repository, Arena *arena, Str commit, int64_t *date, Error *error)
{
    GitQuestion question = {.arena = arena, .a = str_copy(arena, commit)};
    Str text;
    size_t seconds = 0;
    bool ok = ask_text(repository, ASK_DATE, question, &text, error);
    *date = ok && str_to_size(text, &seconds) ? (int64_t)seconds : 0;
    return ok;
}

bool repository_file(Repository *repository, Arena *arena, Str commit, Str path, GitFile *file,
                     Error *error)
{
    GitQuestion question = {.arena = arena, .a = commit, .path = str_copy(arena, path)};
    GitFiles found;
    bool ok = ask_files(repository, ASK_FILE, question, &found, error);
    *file = found.len ? found.items[0] : (GitFile){.kind = GIT_FILE_OTHER};
    return ok;
}

bool repository_files(Repository *repository, Arena *arena, Str commit, GitFiles *files,
                      Error *error)
{
    GitQuestion question = {.arena = arena, .a = commit};
    return ask_files(repository, ASK_FILES, question, files, error);
}

bool repository_changes(Repository *repository, Arena *arena, Str from, Str to, GitFiles *files,
                        Error *error)
{
    GitQuestion question = {.arena = arena, .a = from, .b = to};
    return ask_files(repository, ASK_CHANGES, question, files, error);
}

bool repository_commits(Repository *repository, Arena *arena, const CommitRange *range,
                        StrList *commits, Error *error)
{
    GitQuestion question = {.arena = arena, .range = range};
    bool ok = ask(repository, ASK_COMMITS, &question, error);
    *commits = ok ? question.commits : (StrList){0};
    return ok;
}

bool repository_brought(Repository *repository, Arena *arena, StrList commits, GitFiles *files,
                        Error *error)
{
    GitQuestion question = {.arena = arena, .commits = commits};
    return ask_files(repository, ASK_BROUGHT, question, files, error);
}

/* libgit2 reads as many as it can, from the start; git reads the rest in one go. */
void repository_read(Repository *repository, GitFiles files, BlobVisitor *visit, void *context)
{
    size_t read = 0;
    while (read < files.len && library_read(repository, &files.items[read], visit, context))
        read++;
    if (read == files.len)
        return;
    repository->blobs_by_program = true;
    program_read(repository, (GitFiles){files.items + read, files.len - read, 0}, visit, context);
}

bool repository_prefers_batches(const Repository *repository)
{
    return repository->blobs_by_program;
}
