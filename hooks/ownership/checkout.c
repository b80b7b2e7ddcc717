/* `git config` exits 1 in silence both for a checkout with no remotes and for one that it will
 * not read. So it is given the git folder by name, which lifts its objection to another user's
 * checkout, and an answer counts only if it shows something of the repository's own. */
#include "hooks/ownership/checkout.h"

#include <poll.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "hooks/config/cache.h"
#include "hooks/config/config.h"
#include "hooks/config/home.h"
#include "hooks/ownership/remote.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/mask.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"
#include "scanner/base/sha256.h"
#include "scanner/base/text.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { GIT_MS = 5000, FILE_CLOCK_TICK_MS = 12 };

#define WANTED_KEYS                                                                                \
    "^(remote\\..*\\.(push)?url|url\\..*\\.insteadof|include.*\\.path|"                            \
    "core\\.repositoryformatversion)$"

typedef struct {
    Str prefix, replacement;
} Rewrite;

typedef struct {
    Arena *arena;
    Str git_path;
    int64_t deadline;
    RemoteList remotes;
    VEC(Rewrite) rewrites;
    StrList files; /* whose change or appearance could change the answer */
    bool saw_own;
} Query;

static bool holds(Arena *arena, Str folder, const char *name)
{
    return file_exists(path_join(arena, folder, str_from(name)).ptr);
}

/* Like git, this looks past an empty `.git`; unlike git, not past a damaged or closed one. */
static bool marks_checkout(Arena *arena, Str git_path)
{
    struct stat status;
    if (stat(git_path.ptr, &status) != 0)
        return false;
    return S_ISREG(status.st_mode) || holds(arena, git_path, "config") ||
           holds(arena, git_path, "HEAD") || access(git_path.ptr, X_OK) != 0;
}

Str checkout_at(Arena *arena, Str folder)
{
    Str git_path = path_join(arena, folder, S(".git"));
    if (marks_checkout(arena, git_path))
        return git_path;
    bool is_bare = holds(arena, folder, "HEAD") && holds(arena, folder, "objects") &&
                   holds(arena, folder, "refs");
    return is_bare && !str_is(path_base(folder), ".git") ? str_copy(arena, folder) : S("");
}

static void watch(Query *query, Str path)
{
    if (path_is_absolute(path) && !str_list_has(query->files, path))
        VEC_PUSH(query->arena, &query->files, str_copy(query->arena, path));
}

/* The folder that a one-line file such as `.git` or `commondir` points to, or `otherwise`. */
static Str pointed_to(Query *query, Str file, Str otherwise)
{
    Str text;
    Error ignored;
    if (!file_read(query->arena, file.ptr, MIB, &text, &ignored))
        return otherwise;
    watch(query, file);
    str_strip_prefix(&text, S("gitdir:"));
    return path_join(query->arena, path_dir(file), str_trim(text));
}

/* git names only the files that gave it an entry. */
static Str watch_usual_files(Query *query)
{
    Arena *arena = query->arena;
    Str git_folder = pointed_to(query, query->git_path, query->git_path);
    Str common = pointed_to(query, path_join(arena, git_folder, S("commondir")), git_folder);
    watch(query, path_join(arena, common, S("config")));
    watch(query, path_join(arena, git_folder, S("config.worktree")));

    Str system = config_variable("GIT_CONFIG_SYSTEM");
    watch(query, home_expand(arena, S(""), S("~/.gitconfig")));
    watch(query, home_config_file(arena, S("git/config")));
    watch(query, config_variable("GIT_CONFIG_GLOBAL"));
    watch(query, system.len ? system : S("/etc/gitconfig"));
    return git_folder;
}

static bool run_git(Query *query, const char *const options[2], ProcessResult *result, Error *error)
{
    int64_t deadline = clock_ms() + GIT_MS;
    ProcessSpec git = {
        .argv = (const char *[]){"git", "--git-dir", query->git_path.ptr, "config", "-z",
                                 "--show-scope", "--show-origin", options[0], options[1], NULL},
        .cwd = "/",
        /* Each of these would aim git at another repository, or add to this one's settings. */
        .environment =
            (const char *[]){"GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_CONFIG", "GIT_CONFIG_COUNT",
                             "GIT_CONFIG_PARAMETERS", "LC_ALL=C", NULL},
        .deadline = deadline < query->deadline ? deadline : query->deadline,
        .output_limit = LIMIT_SETTINGS,
    };
    if (!process_run(query->arena, &git, result, error))
        return false;
    if (result->status <= 1)
        return true;
    Str said = mask_secrets(query->arena, text_one_line(query->arena, result->err));
    return said.len ? fail(error, "%s", said.ptr)
                    : fail(error, "git exited with status %d", result->status);
}

static void take_entry(Query *query, Str git_folder, bool own, Str file, Str key, Str value)
{
    Arena *arena = query->arena;
    query->saw_own |= own;
    watch(query, file);
    if (own && str_strip_prefix(&key, S("remote."))) {
        /* A push URL with neither host nor folder, such as "no_push", only forbids pushing. */
        bool is_place = str_contains(value, S("/")) || str_contains(value, S(":"));
        if (str_strip_suffix(&key, S(".url")) || (is_place && !str_starts(value, S("/dev/"))))
            VEC_PUSH(arena, &query->remotes, (Remote){key, value});
    } else if (str_strip_prefix(&key, S("url.")) && str_strip_suffix(&key, S(".insteadof"))) {
        VEC_PUSH(arena, &query->rewrites, (Rewrite){value, key});
    } else if (str_starts(key, S("include"))) {
        watch(query, home_expand(arena, path_dir(file), value));
        if (str_starts(key, S("includeif.onbranch:")))
            watch(query, path_join(arena, git_folder, S("HEAD")));
    }
}

static Str rewritten(const Query *query, Str url)
{
    const Rewrite *longest = NULL;
    for (size_t i = 0; i < query->rewrites.len; i++) {
        const Rewrite *rewrite = &query->rewrites.items[i];
        if (str_starts(url, rewrite->prefix) &&
            (!longest || rewrite->prefix.len > longest->prefix.len))
            longest = rewrite;
    }
    return longest
               ? str_concat(query->arena, longest->replacement, str_skip(url, longest->prefix.len))
               : url;
}

/* Each entry is: scope NUL file:PATH NUL key LF value NUL */
static bool ask_git(Query *query, Error *error)
{
    Str git_folder = watch_usual_files(query);
    ProcessResult result;
    if (!run_git(query, (const char *[]){"--get-regexp", WANTED_KEYS}, &result, error))
        return false;
    for (Str scope, file, value, key;
         str_next(&result.out, '\0', &scope) && str_next(&result.out, '\0', &file) &&
         str_next(&result.out, '\0', &value) && str_next(&value, '\n', &key);) {
        str_strip_prefix(&file, S("file:"));
        take_entry(query, git_folder, str_in(scope, "local worktree"), file, key, value);
    }
    for (size_t i = 0; i < query->remotes.len; i++) {
        Remote *remote = &query->remotes.items[i];
        remote->url = remote_without_secrets(query->arena, rewritten(query, remote->url));
    }
    return query->saw_own || run_git(query, (const char *[]){"--local", "--list"}, &result, error);
}

static int64_t milliseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* Differs once any of the files is changed, replaced, made or removed. */
static Str stamp(Arena *arena, StrList files, int64_t *newest)
{
    enum { FACTS = 4 };
    int64_t *facts = NEW_ARRAY(arena, int64_t, FACTS * files.len);
    for (size_t i = 0; i < files.len; i++) {
        struct stat status;
        if (stat(files.items[i].ptr, &status) != 0)
            continue;
        const int64_t found[FACTS] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                      status.st_ctim.tv_nsec};
        memcpy(&facts[FACTS * i], found, sizeof found);
        if (newest && milliseconds(status.st_ctim) > *newest)
            *newest = milliseconds(status.st_ctim);
    }
    return sha256_hex(arena, (Str){(const char *)facts, FACTS * files.len * sizeof *facts});
}

static bool recall(Arena *arena, const Json *entry, RemoteList *remotes)
{
    StrList files, pairs;
    bool is_whole = json_strings(arena, json_get(entry, "files"), &files) && files.len &&
                    json_get(entry, "remotes") &&
                    json_strings(arena, json_get(entry, "remotes"), &pairs);
    if (!is_whole || !str_eq(stamp(arena, files, NULL), json_string(json_get(entry, "stamp"))))
        return false;
    for (size_t i = 0; i + 1 < pairs.len; i += 2)
        VEC_PUSH(arena, remotes, (Remote){pairs.items[i], pairs.items[i + 1]});
    return true;
}

/* False, with nothing kept, if a file changed so near `started` that git may have read it before
 * the change, or that a second change could leave its stamp as it is. */
static bool remember(const Query *query, CacheSlot slot, int64_t started)
{
    Arena *arena = query->arena;
    int64_t newest = 0;
    Json *entry = json_new_object(arena);
    json_set_string(arena, entry, "stamp", stamp(arena, query->files, &newest));
    if (newest + FILE_CLOCK_TICK_MS > started)
        return false;
    Json *files = json_set(arena, entry, "files", json_new_array(arena));
    for (size_t i = 0; i < query->files.len; i++) {
        /* JSON would keep another name, whose stamp never changes. */
        if (!str_eq(text_valid_utf8(arena, query->files.items[i]), query->files.items[i]))
            return true;
        json_append(files, json_new_string(arena, query->files.items[i]));
    }
    Json *pairs = json_set(arena, entry, "remotes", json_new_array(arena));
    for (size_t i = 0; i < query->remotes.len; i++) {
        json_append(pairs, json_new_string(arena, query->remotes.items[i].name));
        json_append(pairs, json_new_string(arena, query->remotes.items[i].url));
    }
    cache_put(slot, entry);
    return true;
}

bool checkout_remotes(Arena *arena, Str git_path, int64_t deadline, RemoteList *remotes,
                      Error *error)
{
    CacheSlot slot =
        CACHE_SLOT(arena, "remotes", S(WANTED_KEYS), git_path, config_variable("HOME"),
                   config_variable("XDG_CONFIG_HOME"), config_variable("GIT_CONFIG_GLOBAL"),
                   config_variable("GIT_CONFIG_SYSTEM"), config_variable("GIT_CONFIG_NOSYSTEM"));
    *remotes = (RemoteList){0};
    if (recall(arena, cache_get(slot), remotes))
        return true;
    for (bool last_try = false;; last_try = true) {
        struct timespec started;
        clock_gettime(CLOCK_REALTIME, &started);
        Query query = {.arena = arena, .git_path = git_path, .deadline = deadline};
        if (!ask_git(&query, error))
            return false;
        *remotes = query.remotes;
        if (remember(&query, slot, milliseconds(started)) || last_try)
            return true;
        poll(NULL, 0, FILE_CLOCK_TICK_MS + 1);
    }
}
