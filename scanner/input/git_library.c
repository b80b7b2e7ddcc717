/* A repository through libgit2. Trees are compared here, because libgit2's own diff opens every
 * subtree, also those that are the same on both sides. Functions that give an int give libgit2's
 * status, which is negative for a failure. */
#include <git2.h>
#include <stdlib.h>

#include "scanner/base/buf.h"
#include "scanner/base/file.h"
#include "scanner/base/parallel.h"
#include "scanner/base/path.h"
#include "scanner/input/git_index.h"
#include "scanner/input/git_reader.h"

enum { MOST_PARENTS = 32, DEEPEST_TREE = 2048 };

struct LibraryHandle {
    LibraryHandle *next;
    git_repository *git;
    git_odb *objects;
    const char *index_path;
    Arena arena;
    const GitIndex *index; /* once it is needed */
};

/* libgit2 1.5 leaks PCRE2's match data whenever one of its own patterns fails to match. Ours never
 * come from malloc, so LeakSanitizer, which alone calls these, loses nothing by passing over that.
 * NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:pcre2";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* The owner check guards against a config that names programs to run, and libgit2 runs none;
 * in CI a checkout often has another owner. zlib's checksum already catches a damaged object. */
static void start_library(void)
{
    git_libgit2_init();
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
}

static void free_handle(LibraryHandle *handle)
{
    arena_release(&handle->arena);
    git_odb_free(handle->objects);
    git_repository_free(handle->git);
    free(handle);
}

static bool load_index(LibraryHandle *handle)
{
    if (handle->index)
        return true;
    GitIndex *index = NEW(&handle->arena, GitIndex);
    handle->index = git_index_load(&handle->arena, handle->index_path, index) ? index : NULL;
    return handle->index != NULL;
}

/* Two jobs to run at once: libgit2 reads the system's certificates as it starts, which takes as
 * long as reading a large index. */
static void prepare(void *handle, size_t worker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (worker == 0)
        pthread_once(&once, start_library);
    else
        load_index(handle);
}

/* NULL if libgit2 cannot open the repository. */
static LibraryHandle *take_handle(Repository *repository)
{
    pthread_mutex_lock(&repository->lock);
    LibraryHandle *handle = repository->idle;
    if (handle)
        repository->idle = handle->next;
    bool wants_index = repository->wants_index;
    repository->wants_index = false;
    pthread_mutex_unlock(&repository->lock);
    if (handle)
        return handle;

    handle = calloc(1, sizeof *handle);
    if (!handle)
        die("out of memory");
    handle->index_path = repository->index.ptr;
    if (wants_index)
        parallel_run(2, prepare, handle);
    else
        prepare(handle, 0);
    bool current = repository->current;
    unsigned flags = current ? GIT_REPOSITORY_OPEN_FROM_ENV : GIT_REPOSITORY_OPEN_NO_SEARCH;
    if (git_repository_open_ext(&handle->git, current ? NULL : repository->top.ptr, flags, NULL) ||
        git_repository_odb(&handle->objects, handle->git)) {
        free_handle(handle);
        return NULL;
    }
    return handle;
}

static void return_handle(Repository *repository, LibraryHandle *handle)
{
    pthread_mutex_lock(&repository->lock);
    handle->next = repository->idle;
    repository->idle = handle;
    pthread_mutex_unlock(&repository->lock);
}

void library_close(Repository *repository)
{
    while (repository->idle) {
        LibraryHandle *handle = repository->idle;
        repository->idle = handle->next;
        free_handle(handle);
    }
}

static Str hex_of_bytes(Arena *arena, const unsigned char *id)
{
    char *digits = arena_bytes(arena, GIT_OID_HEXSZ + 1);
    for (size_t i = 0; i < GIT_ID_BYTES; i++) {
        digits[2 * i] = "0123456789abcdef"[id[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[id[i] & 15];
    }
    digits[(size_t)2 * GIT_ID_BYTES] = '\0';
    return (Str){digits, GIT_OID_HEXSZ};
}

static Str hex(Arena *arena, const git_oid *id)
{
    return hex_of_bytes(arena, id->id);
}

/* What is no id becomes the zero id, which no look-up finds. */
static git_oid id_of(Str digits)
{
    git_oid id = {0};
    return git_oid_fromstrn(&id, digits.ptr, digits.len) == 0 ? id : (git_oid){0};
}

static int tree_of(LibraryHandle *handle, Str commit, git_tree **tree)
{
    git_oid id = id_of(commit);
    git_object *object = NULL;
    int status = git_object_lookup(&object, handle->git, &id, GIT_OBJECT_ANY);
    status = status ? status : git_object_peel((git_object **)tree, object, GIT_OBJECT_TREE);
    git_object_free(object);
    return status;
}

static int excludes_file(LibraryHandle *handle, GitQuestion *question)
{
    git_config *config = NULL;
    git_buf path = {0};
    int status = git_repository_config(&config, handle->git);
    status = status ? status : git_config_get_path(&path, config, "core.excludesfile");
    question->text = str_copy(question->arena, (Str){path.ptr, path.size});
    git_buf_dispose(&path);
    git_config_free(config);
    return status == GIT_ENOTFOUND ? 0 : status;
}

/* For the next two, "there is none" may only mean that libgit2 cannot see it, so git is asked. */
static int resolve(LibraryHandle *handle, GitQuestion *question)
{
    git_object *object = NULL;
    int status = git_revparse_single(&object, handle->git, question->a.ptr);
    if (status == 0)
        question->text = hex(question->arena, git_object_id(object));
    git_object_free(object);
    return status;
}

static int date(LibraryHandle *handle, GitQuestion *question)
{
    git_oid id = id_of(question->a);
    git_commit *commit = NULL;
    int status = git_commit_lookup(&commit, handle->git, &id);
    if (status == 0)
        question->text = str_format(question->arena, "%lld", (long long)git_commit_time(commit));
    git_commit_free(commit);
    return status;
}

static int merge_base(LibraryHandle *handle, GitQuestion *question)
{
    git_oid a = id_of(question->a);
    git_oid b = id_of(question->b);
    git_oid base;
    int status = git_merge_base(&base, handle->git, &a, &b);
    if (status == 0)
        question->text = hex(question->arena, &base);
    return status;
}

typedef struct {
    git_repository *git;
    GitQuestion *question;
    Buf path; /* of the tree in hand, ending in a slash */
    Str commit;
    bool removed; /* the comparison runs backwards, to find what is gone */
    unsigned depth;
} Comparison;

/* The same folder in the other commits, each with the entry that it has got to. */
typedef struct {
    git_tree *trees[MOST_PARENTS];
    size_t at[MOST_PARENTS];
    size_t len;
} Others;

static void free_others(Others *others)
{
    for (size_t i = 0; i < others->len; i++)
        git_tree_free(others->trees[i]);
}

static bool same_content(const git_tree_entry *a, const git_tree_entry *b)
{
    return git_oid_equal(git_tree_entry_id(a), git_tree_entry_id(b)) &&
           git_tree_entry_filemode_raw(a) == git_tree_entry_filemode_raw(b);
}

/* The entry of the same name and kind in another tree. Entries are sorted, so it only advances. */
static const git_tree_entry *counterpart(Others *others, size_t which, const git_tree_entry *entry)
{
    for (const git_tree_entry *other;
         (other = git_tree_entry_byindex(others->trees[which], others->at[which]));) {
        int order = git_tree_entry_cmp(other, entry);
        others->at[which] += order <= 0;
        if (order >= 0)
            return order == 0 ? other : NULL;
    }
    return NULL;
}

static int compare_trees(Comparison *comparison, const git_tree *tree, Others *others);

static int compare_subtrees(Comparison *comparison, const git_tree_entry *entry,
                            const git_tree_entry **counterparts, size_t count)
{
    git_tree *tree = NULL;
    Others others = {0};
    int status = git_tree_lookup(&tree, comparison->git, git_tree_entry_id(entry));
    for (size_t i = 0; status == 0 && i < count; i++)
        status = git_tree_lookup(&others.trees[others.len++], comparison->git,
                                 git_tree_entry_id(counterparts[i]));
    buf_add_byte(&comparison->path, '/');
    comparison->depth++;
    status = status ? status : compare_trees(comparison, tree, &others);
    comparison->depth--;
    free_others(&others);
    git_tree_free(tree);
    return status;
}

static int compare_entry(Comparison *comparison, const git_tree_entry *entry, Others *others)
{
    const git_tree_entry *counterparts[MOST_PARENTS];
    size_t count = 0;
    for (size_t i = 0; i < others->len; i++) {
        counterparts[count] = counterpart(others, i, entry);
        if (counterparts[count] && same_content(counterparts[count++], entry))
            return 0;
    }
    buf_add(&comparison->path, str_from(git_tree_entry_name(entry)));
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        return compare_subtrees(comparison, entry, counterparts, count);

    Arena *arena = comparison->question->arena;
    GitFile file = {.kind = comparison->removed ? GIT_FILE_OTHER
                                                : kind_of_mode(git_tree_entry_filemode(entry)),
                    .path = str_copy(arena, buf_str(&comparison->path)),
                    .blob = hex(arena, git_tree_entry_id(entry)),
                    .commit = comparison->commit};
    VEC_PUSH(arena, &comparison->question->files, file);
    return 0;
}

/* Lists what `tree` has that none of the others has. */
static int compare_trees(Comparison *comparison, const git_tree *tree, Others *others)
{
    int status = comparison->depth > DEEPEST_TREE ? GIT_ERROR : 0;
    size_t folder = comparison->path.len;
    for (size_t i = 0; status == 0 && i < git_tree_entrycount(tree); i++) {
        status = compare_entry(comparison, git_tree_entry_byindex(tree, i), others);
        comparison->path.len = folder;
    }
    return status;
}

static Comparison new_comparison(LibraryHandle *handle, GitQuestion *question)
{
    return (Comparison){.git = handle->git, .question = question, .path.arena = question->arena};
}

/* `other` may be empty. */
static int compare_commits(LibraryHandle *handle, GitQuestion *question, Str commit, Str other,
                           bool removed)
{
    Comparison comparison = new_comparison(handle, question);
    comparison.removed = removed;
    git_tree *tree = NULL;
    Others others = {0};
    int status = tree_of(handle, commit, &tree);
    if (status == 0 && other.len)
        status = tree_of(handle, other, &others.trees[others.len++]);
    status = status ? status : compare_trees(&comparison, tree, &others);
    free_others(&others);
    git_tree_free(tree);
    return status;
}

static int compare_with_parents(Comparison *comparison, const git_commit *commit)
{
    git_tree *tree = NULL;
    Others others = {0};
    unsigned parents = git_commit_parentcount(commit);
    int status = parents > MOST_PARENTS ? GIT_ERROR : git_commit_tree(&tree, commit);
    for (unsigned i = 0; status == 0 && i < parents; i++) {
        git_commit *parent = NULL;
        status = git_commit_parent(&parent, commit, i);
        status = status ? status : git_commit_tree(&others.trees[others.len++], parent);
        git_commit_free(parent);
    }
    status = status ? status : compare_trees(comparison, tree, &others);
    free_others(&others);
    git_tree_free(tree);
    return status;
}

static int brought(LibraryHandle *handle, GitQuestion *question)
{
    Comparison comparison = new_comparison(handle, question);
    int status = 0;
    for (size_t i = 0; status == 0 && i < question->commits.len; i++) {
        comparison.commit = question->commits.items[i];
        git_oid id = id_of(comparison.commit);
        git_commit *commit = NULL;
        status = git_commit_lookup(&commit, handle->git, &id);
        status = status ? status : compare_with_parents(&comparison, commit);
        git_commit_free(commit);
    }
    return status;
}

static int open_index(LibraryHandle *handle)
{
    if (load_index(handle))
        return 0;
    git_error_set_str(GIT_ERROR_INDEX, "its index is split, sparse or damaged");
    return GIT_ERROR;
}

static void add_index_entry(GitQuestion *question, const IndexEntry *entry)
{
    Arena *arena = question->arena;
    GitFile file = {.kind = entry->is_conflict        ? GIT_FILE_UNMERGED
                            : entry->is_only_promised ? GIT_FILE_OTHER
                                                      : kind_of_mode(entry->mode),
                    .path =
                        entry->path, /* the handle keeps its index until the repository is closed */
                    .blob = hex_of_bytes(arena, entry->id)};
    VEC_PUSH(arena, &question->files, file);
}

/* The index, walked in step with a tree: both are in the order of their whole paths. */
typedef struct {
    const GitIndex *index;
    size_t at;
    GitQuestion *question;
    Buf path;
} IndexWalk;

/* Lists the entries that come before the path, which the tree lacks. Gives the next, or NULL. */
static const IndexEntry *walk_to(IndexWalk *walk, Str path)
{
    for (; walk->at < walk->index->entries.len; walk->at++) {
        const IndexEntry *staged = &walk->index->entries.items[walk->at];
        if (path.len && str_compare(staged->path, path) >= 0)
            return staged;
        add_index_entry(walk->question, staged);
    }
    return NULL;
}

static bool has_id(const git_tree_entry *committed, const unsigned char *id)
{
    return memcmp(git_tree_entry_id(committed)->id, id, GIT_ID_BYTES) == 0;
}

/* Gives 1 for a folder that need not be opened. */
static int step_index(const char *folder, const git_tree_entry *entry, void *context)
{
    IndexWalk *walk = context;
    bool is_folder = git_tree_entry_type(entry) == GIT_OBJECT_TREE;
    walk->path.len = 0;
    buf_format(&walk->path, "%s%s%s", folder, git_tree_entry_name(entry), is_folder ? "/" : "");
    Str path = buf_str(&walk->path);
    const IndexEntry *staged = walk_to(walk, path);
    if (is_folder) {
        const IndexFolder *known = map_get(&walk->index->folders, path);
        bool is_same = known && has_id(entry, known->id);
        walk->at += is_same ? known->entries : 0;
        return is_same;
    }
    Arena *arena = walk->question->arena;
    if (!staged || !str_eq(staged->path, path)) {
        VEC_PUSH(arena, &walk->question->files,
                 (GitFile){.kind = GIT_FILE_OTHER, .path = str_copy(arena, path)});
        return 0;
    }
    if (staged->is_conflict || !has_id(entry, staged->id) ||
        staged->mode != git_tree_entry_filemode(entry))
        add_index_entry(walk->question, staged);
    walk->at++;
    return 0;
}

/* `commit` may be empty. */
static int compare_index(LibraryHandle *handle, GitQuestion *question, Str commit)
{
    int status = open_index(handle);
    IndexWalk walk = {.index = handle->index, .question = question, .path.arena = question->arena};
    if (status == 0 && commit.len) {
        git_tree *tree = NULL;
        status = tree_of(handle, commit, &tree);
        status = status ? status : git_tree_walk(tree, GIT_TREEWALK_PRE, step_index, &walk);
        git_tree_free(tree);
    } else if (status == 0) {
        question->files.cap = walk.index->entries.len;
        question->files.items =
            (GitFile *)(void *)arena_bytes(question->arena, question->files.cap * sizeof(GitFile));
    }
    if (status == 0)
        walk_to(&walk, S(""));
    return status;
}

static int file(LibraryHandle *handle, GitQuestion *question)
{
    git_tree *tree = NULL;
    git_tree_entry *entry = NULL;
    int status = tree_of(handle, question->a, &tree);
    if (status == 0 && git_tree_entry_bypath(&entry, tree, question->path.ptr) == 0)
        VEC_PUSH(question->arena, &question->files,
                 (GitFile){.kind = kind_of_mode(git_tree_entry_filemode(entry)),
                           .path = question->path,
                           .blob = hex(question->arena, git_tree_entry_id(entry))});
    git_tree_entry_free(entry);
    git_tree_free(tree);
    return status;
}

static int files(LibraryHandle *handle, GitQuestion *question)
{
    return question->a.len ? compare_commits(handle, question, question->a, S(""), false)
                           : compare_index(handle, question, S(""));
}

static int changes(LibraryHandle *handle, GitQuestion *question)
{
    if (question->b.len == 0)
        return compare_index(handle, question, question->a);
    int status = compare_commits(handle, question, question->a, question->b, true);
    return status ? status : compare_commits(handle, question, question->b, question->a, false);
}

/* In listing refs, libgit2 leaves out a damaged one without a word, and its commits with it. */
static int check_refs(LibraryHandle *handle, Arena *arena, Str name)
{
    Str place = path_join(arena, str_from(git_repository_commondir(handle->git)), name);
    if (!file_is_folder(place.ptr)) {
        git_reference *ref = NULL;
        int status = git_reference_lookup(&ref, handle->git, name.ptr);
        git_reference_free(ref);
        return status;
    }
    int status = 0;
    StrList inside = file_list(arena, place.ptr);
    for (size_t i = 0; status == 0 && i < inside.len; i++)
        if (!str_starts(inside.items[i], S(".")) && !str_ends(inside.items[i], S(".lock")))
            status = check_refs(handle, arena, path_join(arena, name, inside.items[i]));
    return status;
}

static int push_range(LibraryHandle *handle, git_revwalk *walk, const GitQuestion *question)
{
    const CommitRange *range = question->range;
    int status = 0;
    if (range->tips.len == 0) {
        status = check_refs(handle, question->arena, S("refs"));
        status = status ? status : git_revwalk_push_glob(walk, "refs/*");
        if (status == 0 && git_repository_head_detached(handle->git) != 0)
            status = git_revwalk_push_head(walk);
    }
    for (size_t i = 0; status == 0 && i < range->tips.len; i++) {
        git_oid tip = id_of(range->tips.items[i]);
        status = git_revwalk_push(walk, &tip);
    }
    git_oid hidden = id_of(range->hidden);
    return status || range->hidden.len == 0 ? status : git_revwalk_hide(walk, &hidden);
}

static int commits(LibraryHandle *handle, GitQuestion *question)
{
    git_revwalk *walk = NULL;
    int status = git_revwalk_new(&walk, handle->git);
    if (status == 0)
        status = git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME | GIT_SORT_REVERSE);
    status = status ? status : push_range(handle, walk, question);
    for (git_oid id; status == 0 && (status = git_revwalk_next(&id, walk)) == 0;)
        VEC_PUSH(question->arena, &question->commits, hex(question->arena, &id));
    git_revwalk_free(walk);
    return status == GIT_ITEROVER ? 0 : status;
}

const bool library_is_linked = true;

bool library_answer(Repository *repository, GitTopic topic, GitQuestion *question)
{
    static int (*const answers[])(LibraryHandle *, GitQuestion *) = {
        [ASK_EXCLUDES_FILE] = excludes_file,
        [ASK_RESOLVE] = resolve,
        [ASK_MERGE_BASE] = merge_base,
        [ASK_DATE] = date,
        [ASK_FILE] = file,
        [ASK_FILES] = files,
        [ASK_CHANGES] = changes,
        [ASK_COMMITS] = commits,
        [ASK_BROUGHT] = brought,
    };
    LibraryHandle *handle = take_handle(repository);
    bool ok = handle && answers[topic](handle, question) == 0;
    const git_error *cause = ok ? NULL : git_error_last();
    if (!ok)
        fail(&question->error, "%s", cause ? cause->message : "libgit2 gave no cause");
    if (handle)
        return_handle(repository, handle);
    return ok;
}

bool library_read(Repository *repository, const GitFile *file, BlobVisitor *visit, void *context)
{
    LibraryHandle *handle = take_handle(repository);
    if (!handle)
        return false;
    git_oid id = id_of(file->blob);
    git_odb_object *blob = NULL;
    bool ok = git_odb_read(&blob, handle->objects, &id) == 0;
    return_handle(repository, handle);
    if (ok)
        visit(context, file, (Str){git_odb_object_data(blob), git_odb_object_size(blob)}, NULL);
    git_odb_object_free(blob);
    return ok;
}
