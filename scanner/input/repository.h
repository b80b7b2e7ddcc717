/* Reading a git repository. Each question goes to libgit2, and to the git program if libgit2
 * cannot answer it: split and sparse indexes, SHA-256, shallow and partial clones.
 * Objects are known by their full ids, in hex. Questions may be asked from any thread. */
#ifndef TAMA_INPUT_REPOSITORY_H
#define TAMA_INPUT_REPOSITORY_H

#include "scanner/base/str.h"

typedef struct Repository Repository;

/* Stands for the index where a commit is expected. */
#define GIT_INDEX S("")

typedef enum {
    GIT_FILE_REGULAR,
    GIT_FILE_OTHER, /* a link, a submodule, or a path that was removed */
    GIT_FILE_UNMERGED,
} GitFileKind;

typedef struct {
    GitFileKind kind;
    Str path;
    Str blob;
    Str commit; /* from repository_brought() */
} GitFile;

typedef VEC(GitFile) GitFiles;

/* Commits that one of `tips` reaches and `hidden`, if any, does not. No tips: every ref. */
typedef struct {
    StrList tips;
    Str hidden;
} CommitRange;

/* `text` is valid during the call. If the blob could not be read, `failure` is the cause. */
typedef void BlobVisitor(void *context, const GitFile *file, Str text, const char *failure);

/* These two only look at names on disk. */
bool repository_is_checkout(Arena *arena, Str folder);
bool repository_is_bare(Arena *arena, Str folder);

/* `top` is a checkout or a bare repository. If it is `current`, the one we were started in, git's
 * variables apply: in a hook they name the index that is being committed. */
Repository *repository_open(Arena *arena, Str top, bool current);
void repository_close(Repository *repository);

bool repository_is_shallow(const Repository *repository);

/* The user's file of ignore rules, then the repository's own. Either may not exist. */
bool repository_ignore_files(Repository *repository, Arena *arena, StrList *files, Error *error);

/* For both, *id is empty if there is none. */
bool repository_resolve(Repository *repository, Arena *arena, Str revision, Str *id, Error *error);
bool repository_merge_base(Repository *repository, Arena *arena, Str a, Str b, Str *id,
                           Error *error);

/* When a commit was made, by its committer, in seconds since 1970. */
bool repository_date(Repository *repository, Arena *arena, Str commit, int64_t *date, Error *error);

/* One path of a commit. If the commit has no file there, its kind is GIT_FILE_OTHER. */
bool repository_file(Repository *repository, Arena *arena, Str commit, Str path, GitFile *file,
                     Error *error);

/* Every file of a commit or of the index, sorted by path. */
bool repository_files(Repository *repository, Arena *arena, Str commit, GitFiles *files,
                      Error *error);

/* Says, before the first question, that the index will be needed. */
void repository_expect_index(Repository *repository);

/* What differs from a commit to another, or to the index. A path may be listed both as removed
 * and as what took its place. */
bool repository_changes(Repository *repository, Arena *arena, Str from, Str to, GitFiles *files,
                        Error *error);

/* Oldest first, and never a child before its parent. */
bool repository_commits(Repository *repository, Arena *arena, const CommitRange *range,
                        StrList *commits, Error *error);

/* For each commit in turn, the files that it has and none of its parents has. */
bool repository_brought(Repository *repository, Arena *arena, StrList commits, GitFiles *files,
                        Error *error);

/* Visits each of the files once, in any order. */
void repository_read(Repository *repository, GitFiles files, BlobVisitor *visit, void *context);

/* Whether a read has had to start a process, which is then best spent on many files. */
bool repository_prefers_batches(const Repository *repository);

#endif
