#include "hooks/ownership/trust.h"

#include "hooks/config/home.h"
#include "hooks/config/lock.h"
#include "hooks/config/terminal.h"
#include "hooks/ownership/checkout.h"
#include "hooks/ownership/survey.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"

/* A subject that is a folder on this machine. */
typedef struct {
    Config config;
    Inquiry inquiry;
    Str folder;   /* with links resolved; the top of its checkout, if it is in one */
    Str git_path; /* empty if it is in none */
    bool is_dependency;
} Folder;

/* A bare word is an owner, unless a checkout of that name is right here. A shell completes the name
 * of any other folder with a slash. */
static bool names_folder(Arena *arena, Str subject)
{
    return subject.len == 0 || strchr("./~", subject.ptr[0]) ||
           checkout_at(arena, subject).len > 0 ||
           (str_ends(subject, S("/")) && file_is_folder(str_c(arena, subject)));
}

static bool open_folder(Arena *arena, Str subject, Folder *f, Error *error)
{
    Str written = str_is(subject, "~") ? S("~/") : subject;
    Str path = file_real_path(arena, home_expand(arena, S("."), written).ptr);
    if (path.len == 0)
        return fail(error, "there is no folder \"%.*s\"", STR_ARG(subject));
    if (!config_load(arena, &f->config, error))
        return false;
    /* The entry is for when an account is known, even if none is yet. */
    f->config.judge.ask = ASK_ALL;
    f->inquiry = (Inquiry){arena, &f->config, GITHUB_CACHED,
                           .deadline = clock_ms() + (int64_t)LIMIT_HOOK_SECONDS * 1000};
    const External *external = survey_locate(survey_new(&f->inquiry), path).external;
    f->is_dependency = external && external->is_dependency;
    for (f->folder = path; f->folder.len > 1; f->folder = path_dir(f->folder))
        if ((f->git_path = checkout_at(arena, f->folder)).len)
            return true;
    f->folder = path;
    if (subject.len == 0)
        return fail(error, "%s is not in a checkout; name one, a folder of them, or an owner",
                    path.ptr);
    return file_is_folder(path.ptr) || fail(error, "%s is not a folder", path.ptr);
}

static Str reason_against(Folder *f)
{
    return f->git_path.len ? provenance_of(&f->inquiry, f->folder, f->git_path).reason : S("");
}

static Str folder_entry(Arena *arena, Str folder)
{
    Str entry = home_abbreviate(arena, folder);
    return str_is(entry, "~") ? S("~/") : entry;
}

/* One of its repositories, if that is enough; else its folder, which also covers those below. */
static Str narrowest_entry(Arena *arena, Folder *f)
{
    StrList names = f->git_path.len ? provenance_names(&f->inquiry, f->git_path) : (StrList){0};
    for (size_t i = 0; i < names.len; i++) {
        VEC_PUSH(arena, &f->config.trusted, names.items[i]);
        bool is_enough = reason_against(f).len == 0;
        f->config.trusted.len--;
        if (is_enough)
            return names.items[i];
    }
    return folder_entry(arena, f->folder);
}

static bool is_same_entry(Arena *arena, Str a, Str b)
{
    Str folder = provenance_entry_folder(arena, a);
    if (folder.len)
        return str_eq(folder, provenance_entry_folder(arena, b));
    return str_eq(provenance_entry_name(arena, a), provenance_entry_name(arena, b));
}

/* Takes `gone` out of the list, puts `added` in unless it is empty, and counts the changes. */
static bool change_list(Arena *arena, StrList gone, Str added, size_t *changes, Error *error)
{
    Json *document = config_open(arena, error);
    if (!document)
        return false;
    Json *list = json_get(document, "trusted");
    list = list ? list : json_set(arena, document, "trusted", json_new_array(arena));
    for (Json *item = json_first(list), *next; item; item = next) {
        next = json_next(item);
        Str entry = json_string(item);
        bool goes = false;
        for (size_t i = 0; i < gone.len; i++)
            goes = goes || is_same_entry(arena, entry, gone.items[i]);
        if (goes) {
            terminal_say(arena, "No longer trusted: %s", entry.ptr);
            json_remove(list, item);
            ++*changes;
        }
        added = is_same_entry(arena, entry, added) ? S("") : added;
    }
    if (added.len) {
        json_append(list, json_new_string(arena, added));
        ++*changes;
    }
    return *changes == 0 || config_save(arena, document, error);
}

static bool save(Arena *arena, StrList gone, Str added, size_t *changes, Error *error)
{
    *changes = 0;
    Lock lock = lock_settings(arena, added.len > 0);
    bool ok = change_list(arena, gone, added, changes, error);
    lock_release(lock);
    return ok;
}

static const char *scope_of(Str entry)
{
    if (strchr("/~", entry.ptr[0]))
        return "every checkout in that folder";
    Str host = {0}, rest = entry;
    if (str_next(&rest, '/', &host) && !str_contains(host, S(".")))
        rest = entry;
    if (rest.len == 0)
        return "every repository on that host";
    return str_contains(rest, S("/")) ? "the checkouts of that repository"
                                      : "all of that owner's repositories";
}

bool trust_add_entry(Arena *arena, Str entry, bool dry_run, Error *error)
{
    size_t changes = 0;
    if (!dry_run && !save(arena, (StrList){0}, entry, &changes, error))
        return false;
    const char *verb = changes ? "Now trusted" : "Already trusted";
    terminal_say(arena, "%s: %.*s, which covers %s.", dry_run ? "Would be trusted" : verb,
                 STR_ARG(entry), scope_of(entry));
    return true;
}

static bool is_name(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!is_word(name.ptr[i]) && !strchr("-./~+", name.ptr[i]))
            return false;
    Str rest = name, first;
    bool on_github = str_next(&rest, '/', &first) && !str_contains(first, S("."));
    return is_word(str_at(name, 0)) && !(on_github && str_contains(rest, S("/")));
}

static bool add_name(Arena *arena, Str subject, bool dry_run, Error *error)
{
    Str name = provenance_entry_name(arena, subject);
    if (!is_name(name))
        return fail(error, "\"%.*s\" is not a folder, an owner or a repository", STR_ARG(subject));
    if (!trust_add_entry(arena, name, dry_run, error))
        return false;
    if (file_is_folder(str_c(arena, subject)))
        terminal_say(arena, "If you meant the folder, remove that entry and name it as ./%.*s",
                     STR_ARG(subject));
    return true;
}

bool trust_add(Arena *arena, Str subject, bool dry_run, Error *error)
{
    if (!names_folder(arena, subject))
        return add_name(arena, subject, dry_run, error);
    Folder f = {0};
    if (!open_folder(arena, subject, &f, error))
        return false;
    if (f.is_dependency)
        return fail(error, "an installed dependency cannot be trusted; `tama allow` lets a "
                           "refused call through");
    if (f.git_path.len == 0 || reason_against(&f).len)
        return trust_add_entry(arena, narrowest_entry(arena, &f), dry_run, error);
    terminal_say(arena, "%.*s counts as yours already.", STR_ARG(f.folder));
    return true;
}

bool trust_remove(Arena *arena, Str subject, Error *error)
{
    StrList gone = {0};
    Folder f = {0};
    /* A folder that is gone can still be named as its entry is. */
    if (names_folder(arena, subject) && open_folder(arena, subject, &f, error)) {
        gone = f.git_path.len ? provenance_names(&f.inquiry, f.git_path) : gone;
        VEC_PUSH(arena, &gone, f.folder);
    } else if (subject.len == 0) {
        return false;
    }
    if (subject.len)
        VEC_PUSH(arena, &gone, subject);
    size_t changes = 0;
    if (!save(arena, gone, S(""), &changes, error))
        return false;
    if (changes == 0)
        return fail(error, "no entry names %.*s itself; see `tama trust --list`",
                    STR_ARG(f.folder.len ? f.folder : subject));
    Folder now = {0};
    if (f.git_path.len && open_folder(arena, subject, &now, error) && !reason_against(&now).len)
        terminal_say(arena, "%.*s still counts as yours, by your account or a wider entry.",
                     STR_ARG(now.folder));
    return true;
}
