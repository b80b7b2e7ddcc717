#include "hooks/ownership/provenance.h"

#include "hooks/config/home.h"
#include "hooks/ownership/checkout.h"
#include "hooks/ownership/remote.h"
#include "hooks/ownership/ssh_alias.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

GitHub *provenance_github(Inquiry *inquiry, Str host)
{
    if (str_in(host, "www." GITHUB_COM " ssh." GITHUB_COM))
        host = S(GITHUB_COM);
    void **known = map_slot(inquiry->arena, &inquiry->hosts, host);
    if (!*known && host.len)
        *known =
            github_open(inquiry->arena, inquiry->config, host, inquiry->use, inquiry->deadline);
    return *known;
}

static Str owner_of(Str repository)
{
    return str_slice(repository, 0, str_find_byte(repository, '/'));
}

/* How `trusted` spells a path on a host: github.com goes without saying. */
static Str trust_name(Arena *arena, Str host, Str path)
{
    return str_is(host, GITHUB_COM) ? path : path_join(arena, host, path);
}

Str provenance_entry_name(Arena *arena, Str written)
{
    RemoteUrl url = remote_parse(arena, written);
    Str entry =
        str_lower(arena, url.host.len ? path_join(arena, url.host, url.path) : str_trim(written));
    str_strip_suffix(&entry, S("/*"));
    str_strip_prefix(&entry, S("@"));
    entry = config_base_url(entry);
    str_strip_prefix(&entry, S(GITHUB_COM "/"));
    return entry;
}

Str provenance_entry_folder(Arena *arena, Str written)
{
    Str entry = home_expand(arena, S(""), written);
    if (!path_is_absolute(entry))
        return S("");
    Str real = file_real_path(arena, entry.ptr);
    return real.len ? real : path_clean(arena, entry);
}

static bool trusts_name(const Inquiry *inquiry, Str host, Str path)
{
    Arena *arena = inquiry->arena;
    Str short_name = str_lower(arena, trust_name(arena, host, path));
    Str full_name = str_lower(arena, path_join(arena, host, path));
    StrList trusted = inquiry->config->trusted;
    for (size_t i = 0; i < trusted.len; i++) {
        Str entry = provenance_entry_name(arena, trusted.items[i]);
        if (entry.len &&
            (path_within(short_name, entry, NULL) || path_within(full_name, entry, NULL)))
            return true;
    }
    return false;
}

static bool trusts_folder(const Inquiry *inquiry, Str root)
{
    StrList trusted = inquiry->config->trusted;
    for (size_t i = 0; i < trusted.len; i++) {
        Str folder = provenance_entry_folder(inquiry->arena, trusted.items[i]);
        if (folder.len && path_within(root, folder, NULL))
            return true;
    }
    return false;
}

static bool is_own(const Inquiry *inquiry, const GitHub *github, Str repository)
{
    return repository.len && (str_eq_nocase(owner_of(repository), github->account) ||
                              trusts_name(inquiry, github->host, repository));
}

static Provenance no_account(Arena *arena, const GitHub *github, const Remote *remote)
{
    Str trouble =
        github->trouble.len ? str_format(arena, " (%.*s)", STR_ARG(github->trouble)) : S("");
    return (Provenance){
        str_format(
            arena,
            "source ownership cannot be established for %.*s=%.*s: no account is known at %.*s%s",
            STR_ARG(remote->name), STR_ARG(remote->url), STR_ARG(github->host), trouble.ptr),
    };
}

/* When GitHub cannot say, the URL's word is taken, and a fork goes unseen. */
static Provenance on_github(Inquiry *inquiry, GitHub *github, const Remote *remote, Str name)
{
    Arena *arena = inquiry->arena;
    if (github->account.len == 0)
        return no_account(arena, github, remote);
    Repository repository;
    if (!github_repository(github, name, &repository))
        repository.name = name;
    if (trusts_name(inquiry, github->host, repository.name))
        return (Provenance){0};
    if (!is_own(inquiry, github, repository.name))
        return (Provenance){
            str_format(arena, "its remote %.*s is %.*s, a repository owned by %.*s, not by %.*s",
                       STR_ARG(remote->name), STR_ARG(repository.name),
                       STR_ARG(owner_of(repository.name)), STR_ARG(github->account)),
        };

    Str origin = is_own(inquiry, github, repository.parent) && repository.source.len
                     ? repository.source
                     : repository.parent;
    if (!repository.is_fork || is_own(inquiry, github, origin))
        return (Provenance){0};
    return (Provenance){
        str_format(arena, "its remote %.*s is %.*s, a fork of %.*s", STR_ARG(remote->name),
                   STR_ARG(repository.name),
                   STR_ARG(origin.len ? origin : S("a repository that cannot be seen"))),
    };
}

/* Where a remote leads, with an ssh alias resolved. */
typedef struct {
    Str host, path;
    GitHub *github; /* NULL on any other host */
} Address;

static Address address_of(Inquiry *inquiry, const Remote *remote)
{
    RemoteUrl url = remote_parse(inquiry->arena, remote->url);
    GitHub *github = provenance_github(inquiry, url.host);
    if (!github && url.ssh) {
        url.host = ssh_real_host(inquiry->arena, url.host);
        github = provenance_github(inquiry, url.host);
    }
    return (Address){github ? github->host : url.host, url.path, github};
}

static bool is_accounts(Address address)
{
    return address.github && address.github->account.len &&
           str_eq_nocase(owner_of(address.path), address.github->account);
}

static Provenance of_remote(Inquiry *inquiry, const Remote *remote)
{
    Arena *arena = inquiry->arena;
    RemoteUrl url = remote_parse(arena, remote->url);
    if (url.host.len && trusts_name(inquiry, url.host, url.path))
        return (Provenance){0};
    Address to = address_of(inquiry, remote);
    if (to.host.len && trusts_name(inquiry, to.host, to.path))
        return (Provenance){0};
    if (to.github && remote_is_repository(to.path))
        return on_github(inquiry, to.github, remote, to.path);
    return (Provenance){str_format(arena, "unsupported ownership provenance %.*s=%.*s",
                                   STR_ARG(remote->name), STR_ARG(remote->url))};
}

/* Whether the user has picked this repository out: by its own name, or as one of their forks. */
static bool is_singled_out(const Inquiry *inquiry, Address address)
{
    Str name = trust_name(inquiry->arena, address.host, address.path);
    StrList trusted = inquiry->config->trusted;
    for (size_t i = 0; i < trusted.len; i++)
        if (str_eq_nocase(provenance_entry_name(inquiry->arena, trusted.items[i]), name))
            return true;
    return is_accounts(address) && trusts_name(inquiry, address.host, address.path);
}

/* A fork has its upstream's name, unless it was renamed; then only GitHub can tell. */
static bool is_same_project(Address fork, Address other)
{
    if (str_eq_nocase(path_base(fork.path), path_base(other.path)))
        return true;
    Repository known;
    return fork.github && fork.github == other.github && remote_is_repository(fork.path) &&
           github_repository(fork.github, fork.path, &known) &&
           (str_eq_nocase(known.parent, other.path) || str_eq_nocase(known.source, other.path));
}

/* A trusted fork speaks for the checkout's other remotes of the same project, its upstream above
 * all. */
static bool is_vouched_for(Inquiry *inquiry, RemoteList remotes, const Remote *remote)
{
    for (size_t i = 0; inquiry->config->trusted.len && i < remotes.len; i++) {
        Address fork = address_of(inquiry, &remotes.items[i]);
        if (fork.host.len && is_singled_out(inquiry, fork) &&
            is_same_project(fork, address_of(inquiry, remote)))
            return true;
    }
    return false;
}

static Provenance of_remotes(Inquiry *inquiry, Str root, Str git_path)
{
    RemoteList remotes;
    Error error;
    if (!checkout_remotes(inquiry->arena, git_path, inquiry->deadline, &remotes, &error))
        return (Provenance){str_format(inquiry->arena, "reading remotes at %.*s failed: %s",
                                       STR_ARG(root), error.text)};
    for (size_t i = 0; i < remotes.len; i++) {
        Provenance provenance = of_remote(inquiry, &remotes.items[i]);
        if (provenance.reason.len && !is_vouched_for(inquiry, remotes, &remotes.items[i]))
            return provenance;
    }
    return (Provenance){0};
}

/* On github.com, or on an Enterprise host that has been met. */
static bool knows_an_account(Inquiry *inquiry)
{
    provenance_github(inquiry, S(GITHUB_COM));
    for (size_t i = 0; i < inquiry->hosts.entries.len; i++) {
        const GitHub *github = inquiry->hosts.entries.items[i].value;
        if (github && github->account.len)
            return true;
    }
    return false;
}

Provenance provenance_of(Inquiry *inquiry, Str root, Str git_path)
{
    if (trusts_folder(inquiry, root))
        return (Provenance){0};
    Provenance provenance = of_remotes(inquiry, root, git_path);
    bool needs_no_account = inquiry->config->judge.ask != ASK_ALL;
    if (provenance.reason.len && needs_no_account && !knows_an_account(inquiry))
        return (Provenance){0};
    return provenance;
}

StrList provenance_names(Inquiry *inquiry, Str git_path)
{
    StrList names = {0};
    RemoteList remotes = {0};
    Error ignored;
    checkout_remotes(inquiry->arena, git_path, inquiry->deadline, &remotes, &ignored);
    enum { OWN, ORIGIN, OTHER };
    for (int turn = OWN; turn <= OTHER; turn++)
        for (size_t i = 0; i < remotes.len; i++) {
            Address to = address_of(inquiry, &remotes.items[i]);
            int rank = str_is(remotes.items[i].name, "origin") ? ORIGIN : OTHER;
            if (to.host.len && to.path.len && (is_accounts(to) ? OWN : rank) == turn)
                VEC_PUSH(inquiry->arena, &names, trust_name(inquiry->arena, to.host, to.path));
        }
    return names;
}
