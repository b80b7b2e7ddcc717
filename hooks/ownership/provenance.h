/* Whether a checkout is the user's own, by all of its remotes. */
#ifndef TAMA_HOOKS_OWNERSHIP_PROVENANCE_H
#define TAMA_HOOKS_OWNERSHIP_PROVENANCE_H

#include "hooks/ownership/github.h"
#include "scanner/base/map.h"

/* One call's look at checkouts. Set the first four, and zero the rest. */
typedef struct {
    Arena *arena;
    const Config *config;
    GitHubUse use;
    int64_t deadline;
    Map hosts; /* of GitHub *, as they are met */
} Inquiry;

typedef struct {
    Str reason; /* why it is not the user's; empty if it is */
} Provenance;

/* `git_path` is what checkout_at() gave for `root`. While no account is known every checkout counts
 * as the user's, except under "ask": "all", where none with a remote does. */
Provenance provenance_of(Inquiry *inquiry, Str root, Str git_path);

/* The checkout's repositories as `trusted` would list them: the user's own first, then origin. */
StrList provenance_names(Inquiry *inquiry, Str git_path);

/* An entry of `trusted` as a name in lower case, be it written as a name, a pattern or a URL; and
 * as a folder with its links resolved, or empty if it is none. */
Str provenance_entry_name(Arena *arena, Str written);
Str provenance_entry_folder(Arena *arena, Str written);

/* NULL if the host is not GitHub. */
GitHub *provenance_github(Inquiry *inquiry, Str host);

#endif
