/* The two ways of reading a repository. repository.h gives the meaning of each question. */
#ifndef TAMA_INPUT_GIT_READER_H
#define TAMA_INPUT_GIT_READER_H

#include <pthread.h>
#include <stdatomic.h>

#include "scanner/input/repository.h"

typedef struct LibraryHandle LibraryHandle;

struct Repository {
    Str top;
    Str common; /* the folder of its objects and refs */
    Str index;  /* its file */
    bool current;
    bool wants_index; /* soon; see repository_expect_index() */
    atomic_bool blobs_by_program;
    pthread_mutex_t lock;
    LibraryHandle *idle; /* one handle serves one thread at a time */
};

/* One question with its answer; each kind uses the fields that its function in repository.h has. */
typedef struct {
    Arena *arena;
    Str a, b;
    Str path;
    const CommitRange *range;
    StrList commits;

    Str text;
    GitFiles files;
    Error error;
} GitQuestion;

typedef enum {
    ASK_EXCLUDES_FILE,
    ASK_RESOLVE,
    ASK_MERGE_BASE,
    ASK_DATE,
    ASK_FILE,
    ASK_FILES,
    ASK_CHANGES,
    ASK_COMMITS,
    ASK_BROUGHT,
} GitTopic;

/* False in tama-walk, where calling on the library starts the scan again in tama-scan. */
extern const bool library_is_linked;

bool library_answer(Repository *repository, GitTopic topic, GitQuestion *question);
bool program_answer(Repository *repository, GitTopic topic, GitQuestion *question);

/* False, with no visit, if it cannot read the blob. */
bool library_read(Repository *repository, const GitFile *file, BlobVisitor *visit, void *context);
void program_read(Repository *repository, GitFiles files, BlobVisitor *visit, void *context);

void library_close(Repository *repository);

static inline GitFileKind kind_of_mode(unsigned mode)
{
    return (mode & 0170000) == 0100000 ? GIT_FILE_REGULAR : GIT_FILE_OTHER;
}

#endif
