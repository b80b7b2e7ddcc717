#include "hooks/ownership/survey.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hooks/ownership/checkout.h"
#include "scanner/base/path.h"

enum { MOST_LINKS = 40 };

/* A name that exists, in a folder that is reached through no link. */
typedef struct Node Node;
struct Node {
    Str path;
    Node *parent; /* NULL at the root */
    bool is_folder;
    Str link;                   /* its target, if it is a link */
    const External *dependency; /* the outermost that holds it */
    bool checkout_is_known;
    const External *checkout; /* the nearest that holds it, if that is someone else's */
};

struct Survey {
    Arena *arena;
    Inquiry *inquiry;
    const Dependencies *dependencies;
    Str home;
    Node root;
    Map nodes; /* by path; a missing name has the root */
};

Survey *survey_new(Inquiry *inquiry)
{
    Survey *survey = NEW(inquiry->arena, Survey);
    *survey = (Survey){
        .arena = inquiry->arena,
        .inquiry = inquiry,
        .home = config_variable("HOME"),
        .root = {.path = S("/"), .is_folder = true},
    };
    return survey;
}

static const External *new_external(Arena *arena, External external)
{
    External *copy = NEW(arena, External);
    *copy = external;
    return copy;
}

static const External *dependency_at(Survey *survey, Str folder)
{
    if (!survey->dependencies)
        survey->dependencies = dependencies_load(survey->arena);
    const Manager *manager = dependencies_manager(survey->arena, survey->dependencies, folder);
    if (!manager)
        return NULL;
    Str reason = str_format(survey->arena, "installed dependency source (%s)", manager->name);
    return new_external(survey->arena,
                        (External){folder, true, {.reason = reason}, .manager = manager});
}

static Node *look_at(Survey *survey, Node *parent, Str path)
{
    struct stat status;
    if (lstat(path.ptr, &status) != 0)
        return &survey->root;
    Node *node = NEW(survey->arena, Node);
    *node = (Node){path, parent, S_ISDIR(status.st_mode), .dependency = parent->dependency};
    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX];
        ssize_t len = readlink(path.ptr, target, sizeof target);
        node->link = str_copy(survey->arena, (Str){target, len > 0 ? (size_t)len : 0});
    }
    /* The home and the folders above it hold no packages, and every call passes through them. */
    if (node->is_folder && !node->dependency && !path_within(survey->home, path, NULL))
        node->dependency = dependency_at(survey, path);
    return node;
}

/* NULL if the folder has no such name. */
static Node *child_of(Survey *survey, Node *folder, Str name)
{
    if (name.len > NAME_MAX)
        return NULL;
    Str path = path_join(survey->arena, folder->path, name);
    void **known = map_slot(survey->arena, &survey->nodes, path);
    if (!*known)
        *known = look_at(survey, folder, path);
    return *known == &survey->root ? NULL : *known;
}

/* Goes down as far as *path exists, and leaves the rest there. A link is followed even if it
 * dangles, since a write through it would make its target. */
static Node *descend(Survey *survey, Str *path)
{
    Node *node = &survey->root;
    size_t links = 0;
    for (Str rest = *path, name; *path = rest, str_next(&rest, '/', &name);) {
        if (name.len == 0 || str_is(name, "."))
            continue;
        if (str_is(name, "..")) {
            node = node->parent ? node->parent : node;
            continue;
        }
        Node *next = child_of(survey, node, name);
        if (!next || (next->link.len && ++links > MOST_LINKS))
            break;
        if (next->link.len == 0) {
            node = next;
            continue;
        }
        rest = str_format(survey->arena, "%s/%.*s", next->link.ptr, STR_ARG(rest));
        if (path_is_absolute(next->link))
            node = &survey->root;
    }
    return node;
}

static const External *checkout_holding(Survey *survey, Node *node)
{
    if (!node)
        return NULL;
    if (node->checkout_is_known)
        return node->checkout;
    node->checkout_is_known = true;
    Str git_path = node->is_folder ? checkout_at(survey->arena, node->path) : S("");
    if (git_path.len == 0)
        return node->checkout = checkout_holding(survey, node->parent);
    Provenance provenance = provenance_of(survey->inquiry, node->path, git_path);
    if (provenance.reason.len == 0)
        return NULL;
    bool is_tool = str_in(path_base(node->path), tool_checkouts);
    node->checkout =
        new_external(survey->arena, (External){node->path, false, provenance, .is_tool = is_tool});
    return node->checkout;
}

/* A dependency comes first: the checkouts that Cargo and SwiftPM make have a local remote. */
static Spot spot_at(Survey *survey, Node *node, Str missing)
{
    const External *dependency = node->dependency;
    if (!dependency)
        return (Spot){node->path, missing, checkout_holding(survey, node)};
    Str below = str_skip(node->path, dependency->folder.len + 1);
    if (!manager_excepts(survey->arena, dependency->manager,
                         missing.len ? path_join(survey->arena, below, missing) : below))
        return (Spot){node->path, missing, dependency};
    Node *top = node;
    while (top->dependency)
        top = top->parent;
    return (Spot){node->path, missing, checkout_holding(survey, top)};
}

static Node *resolve(Survey *survey, Str *path)
{
    Node *node = descend(survey, path);
    if (str_contains(*path, S(".."))) { /* as in new/../old, which mkdir -p can follow */
        *path = path_clean(survey->arena, path_join(survey->arena, node->path, *path));
        node = descend(survey, path);
    }
    str_strip_suffix(path, S("/"));
    return node;
}

Spot survey_locate(Survey *survey, Str path)
{
    Node *node = resolve(survey, &path);
    return spot_at(survey, node, path);
}

Spot survey_locate_name(Survey *survey, Str path)
{
    Str folder = path_dir(path), name = path_base(path);
    if (str_ends(path, S("/")) || str_in(name, ". .."))
        return survey_locate(survey, path);
    Node *parent = resolve(survey, &folder);
    Node *node = folder.len ? NULL : child_of(survey, parent, name);
    return node ? spot_at(survey, node, S("")) : survey_locate(survey, path);
}

bool survey_is_whole_dependency(const Spot *spot)
{
    return spot->external && spot->external->is_dependency && spot->missing.len == 0 &&
           str_eq(spot->existing, spot->external->folder);
}
