#include "scanner/cli/target.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/input/repository.h"
#include "scanner/input/stores.h"

typedef struct {
    Str folder; /* empty for ROOT_FOLDER */
    RootKind kind;
} Root;

typedef struct {
    Arena *arena;
    const Request *request;
    Str working_folder;
    Map roots;   /* from a folder to its Root */
    Map by_root; /* to a Target, whose operands' paths are absolute until all are in */
    Targets targets;
} Finder;

static bool reads_git(const Finder *finder)
{
    return finder->request->mode != MODE_FILES;
}

/* A checkout's own .git looks like a bare repository, but belongs to the folder above. */
static bool is_repository(const Finder *finder, Str folder)
{
    bool may_be_bare = reads_git(finder) && !str_is(path_base(folder), ".git");
    return repository_is_checkout(finder->arena, folder) ||
           (may_be_bare && repository_is_bare(finder->arena, folder));
}

static Root find_root(Finder *finder, Str folder)
{
    Arena *arena = finder->arena;
    const Root *known = map_get(&finder->roots, folder);
    if (known)
        return *known;
    Root *root = NEW(arena, Root);
    if (is_repository(finder, folder))
        *root = (Root){folder, ROOT_REPOSITORY};
    else if (!str_is(folder, "/"))
        *root = find_root(finder, path_dir(folder));
    if (root->kind != ROOT_REPOSITORY &&
        file_exists(path_join(arena, folder, S(SETTINGS_FILE)).ptr))
        *root = (Root){folder, ROOT_SETTINGS};
    map_put(arena, &finder->roots, folder, root);
    return *root;
}

/* With GIT_DIR set, git takes the working folder for the top of the work tree. */
static Root current_root(Finder *finder)
{
    if (!reads_git(finder) || !getenv("GIT_DIR"))
        return find_root(finder, finder->working_folder);
    const char *top = getenv("GIT_WORK_TREE");
    Str real = top ? file_real_path(finder->arena, top) : S("");
    Root *root = NEW(finder->arena, Root);
    *root = (Root){real.len ? real : finder->working_folder, ROOT_REPOSITORY};
    map_put(finder->arena, &finder->roots, root->folder, root);
    return *root;
}

/* A file that is a link keeps its own name, which is what gives its language. */
static Str absolute(const Finder *finder, Str path, bool is_folder)
{
    Arena *arena = finder->arena;
    Str real = file_real_path(arena, str_c(arena, is_folder ? path : path_dir(path)));
    if (real.len == 0)
        return path_clean(arena, path_join(arena, finder->working_folder, path));
    return is_folder ? real : path_join(arena, real, path_base(path));
}

static bool read_operand(const Finder *finder, Str typed, Operand *operand, Error *error)
{
    Arena *arena = finder->arena;
    struct stat status;
    if (str_is(typed, "-")) {
        const char *name = finder->request->stdin_name;
        typed = name ? str_from(name) : S("(stdin)");
        operand->kind = OPERAND_STDIN;
    } else if (typed.len == 0) {
        return fail(error, "an empty argument names no file");
    } else if (stat(typed.ptr, &status) != 0) {
        if (!reads_git(finder) || errno != ENOENT)
            return fail(error, "%s", strerror(errno));
        operand->kind = OPERAND_ABSENT;
    } else if (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)) {
        operand->kind = S_ISDIR(status.st_mode) ? OPERAND_FOLDER : OPERAND_FILE;
    } else {
        return fail(error, "not a regular file or a folder; for a pipe, use - and --stdin-name");
    }
    operand->typed = path_clean(arena, typed);
    operand->path = absolute(finder, typed, operand->kind == OPERAND_FOLDER);
    if (operand->kind == OPERAND_FOLDER && !reads_git(finder) && repository_is_bare(arena, typed))
        return fail(error, "a bare repository has no files to walk; use --history or --diff");
    return true;
}

static bool add_operand(Finder *finder, Operand operand, Error *error)
{
    Arena *arena = finder->arena;
    Str folder = operand.kind == OPERAND_FOLDER ? operand.path : path_dir(operand.path);
    Root root = find_root(finder, folder);
    if (reads_git(finder) && root.kind != ROOT_REPOSITORY)
        return fail(error, "%s",
                    operand.kind == OPERAND_ABSENT ? strerror(ENOENT) : "not in a git repository");
    Target *target = map_get(&finder->by_root, root.folder);
    if (!target) {
        target = NEW(arena, Target);
        *target = (Target){.root = root.folder.len ? root.folder : folder,
                           .kind = root.kind,
                           .working_folder = finder->working_folder};
        map_put(arena, &finder->by_root, root.folder, target);
        VEC_PUSH(arena, &finder->targets, target);
    }
    while (!path_within(folder, target->root, NULL))
        target->root = path_dir(target->root);
    VEC_PUSH(arena, &target->operands, operand);
    return true;
}

/* Makes the operands' paths relative to the root, and drops those that were given twice. */
static void settle(Arena *arena, Target *target)
{
    target->root = str_copy(arena, target->root);
    size_t kept = 0;
    for (size_t i = 0; i < target->operands.len; i++) {
        Operand operand = target->operands.items[i];
        path_within(operand.path, target->root, &operand.path);
        if (operand.kind != OPERAND_STDIN && map_get(&target->by_path, operand.path))
            continue;
        target->operands.items[kept] = operand;
        map_put(arena, &target->by_path, operand.path, &target->operands.items[kept++]);
    }
    target->operands.len = kept;
}

/* --history takes an optional range, so in "--history ." the path is read as one. */
static bool is_path_not_range(Finder *finder, Root current, Str range)
{
    if (finder->request->mode != MODE_HISTORY || range.len == 0 || !file_exists(range.ptr))
        return false;
    if (current.kind != ROOT_REPOSITORY)
        return true;
    Repository *repository = repository_open(finder->arena, current.folder, true);
    Str id;
    Error error;
    repository_resolve(repository, finder->arena, range, &id, &error);
    repository_close(repository);
    return id.len == 0;
}

/* Each is known by its path from the project that we stand in, or from the working folder; one
 * that lies elsewhere, by its folder's name. */
static void name_projects(Arena *arena, Targets targets, Str working_folder)
{
    Str base = working_folder;
    for (size_t i = 0; i < targets.len; i++)
        base = targets.items[i]->current ? targets.items[i]->root : base;
    Map taken = {0};
    for (size_t i = 0; i < targets.len; i++)
        if (path_within(targets.items[i]->root, base, &targets.items[i]->project))
            map_add(arena, &taken, targets.items[i]->project);
    for (size_t i = 0; i < targets.len; i++) {
        Target *target = targets.items[i];
        if (path_within(target->root, base, NULL))
            continue;
        Str name = target->project = path_base(target->root);
        for (unsigned n = 2; !map_add(arena, &taken, target->project); n++)
            target->project = str_format(arena, "%.*s-%u", STR_ARG(name), n);
    }
}

Targets targets_find(Arena *arena, Request *request, Results *failures)
{
    Finder finder = {arena, request, .working_folder = file_real_path(arena, ".")};
    if (finder.working_folder.len == 0) {
        Str cause = str_format(arena, "cannot find the working folder: %s", strerror(errno));
        results_add_notice(arena, failures, NOTICE_ERROR, S(""), cause);
        return finder.targets;
    }
    Root current = current_root(&finder);
    if (is_path_not_range(&finder, current, request->range)) {
        VEC_PUSH(arena, &request->paths, request->range);
        request->range = S("");
    }
    /* As with git itself, a change is the whole repository's, wherever in it we stand. */
    Error error;
    if (request->paths.len == 0 && reads_git(&finder) && current.kind == ROOT_REPOSITORY)
        add_operand(&finder, (Operand){OPERAND_FOLDER, S("."), current.folder}, &error);
    else if (request->paths.len == 0)
        VEC_PUSH(arena, &request->paths, S("."));

    for (size_t i = 0; i < request->paths.len; i++) {
        Operand operand;
        Str typed = request->paths.items[i];
        if (!read_operand(&finder, typed, &operand, &error) ||
            !add_operand(&finder, operand, &error))
            results_add_notice(arena, failures, NOTICE_ERROR, typed, str_from(error.text));
    }
    for (size_t i = 0; i < finder.targets.len; i++) {
        Target *target = finder.targets.items[i];
        settle(arena, target);
        target->current = str_eq(target->root, current.folder);
    }
    if (finder.targets.len > 1)
        name_projects(arena, finder.targets, finder.working_folder);
    return finder.targets;
}

Str target_spell(Arena *arena, const Target *target, Str path)
{
    Str held;
    Str archive = str_slice(path, 0, str_find_byte(path, '!'));
    if (paths_hold(&target->by_path, path, &held) || paths_hold(&target->by_path, archive, &held)) {
        Str typed = ((const Operand *)map_get(&target->by_path, held))->typed;
        Str rest = str_skip(path, held.len);
        if (rest.len == 0 || (held.len && rest.ptr[0] == '!'))
            return str_concat(arena, typed, rest);
        str_strip_prefix(&rest, S("/"));
        return path_join(arena, str_is(typed, ".") ? S("") : typed, rest);
    }
    Str place = path_join(arena, target->root, path);
    path_within(place, target->working_folder, &place);
    return place;
}

Str target_spell_for_ci(Arena *arena, const Target *target, Str path)
{
    if (target->project.len)
        return path_join(arena, target->project, path);
    if (target->kind != ROOT_REPOSITORY)
        path_within(path_join(arena, target->root, path), target->working_folder, &path);
    return path;
}
