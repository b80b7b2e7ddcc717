#include "scanner/input/change.h"

#include "scanner/input/revisions.h"

bool change_at_head(Arena *arena, Repository *repository, Change *change, Error *error)
{
    Str head;
    bool ok = repository_resolve(repository, arena, S("HEAD"), &head, error);
    *change = (Change){.repository = repository, .from = head, .to = head};
    return ok;
}

static bool list_files(Arena *arena, Change *change, Error *error)
{
    if (change->from.len == 0)
        return repository_files(change->repository, arena, change->to, &change->files, error);
    return repository_changes(change->repository, arena, change->from, change->to, &change->files,
                              error);
}

bool change_of_index(Arena *arena, Repository *repository, Change *change, Error *error)
{
    *change = (Change){.repository = repository, .to = GIT_INDEX};
    repository_expect_index(repository);
    return repository_resolve(repository, arena, S("HEAD"), &change->from, error) &&
           list_files(arena, change, error);
}

bool change_of_range(Arena *arena, Repository *repository, Str range, Change *change, Error *error)
{
    *change = (Change){.repository = repository};
    return revisions_of_diff(repository, arena, range, &change->from, &change->to, error) &&
           list_files(arena, change, error);
}

/* What the change leaves alone is looked up where it starts, which spares reading an index again.
 */
static bool find_file(Arena *arena, const Change *change, Str path, GitFile *file, Error *error)
{
    *file = (GitFile){.kind = GIT_FILE_OTHER};
    bool changed = false;
    for (size_t i = 0; i < change->files.len && file->kind != GIT_FILE_REGULAR; i++) {
        if (str_eq(change->files.items[i].path, path)) {
            *file = change->files.items[i];
            changed = true;
        }
    }
    return changed || change->from.len == 0 ||
           repository_file(change->repository, arena, change->from, path, file, error);
}

typedef struct {
    Arena *arena;
    Str *text;
    Error *error;
} TextRead;

static void keep_text(void *context, const GitFile *file, Str text, const char *failure)
{
    TextRead *read = context;
    if (failure)
        fail(read->error, "%.*s: %s", STR_ARG(file->path), failure);
    else
        *read->text = str_copy(read->arena, text);
}

bool change_read(Arena *arena, const Change *change, Str path, Str *text, Error *error)
{
    *text = (Str){0};
    GitFile file;
    if (!find_file(arena, change, path, &file, error))
        return false;
    if (file.kind != GIT_FILE_REGULAR)
        return true;
    repository_read(change->repository, (GitFiles){&file, 1, 1}, keep_text,
                    &(TextRead){arena, text, error});
    return text->ptr != NULL;
}
