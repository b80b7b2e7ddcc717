/* git's index file (gitformat-index(5)), read directly. libgit2 hashes all of it first, and does
 * not offer its record of unchanged folders; the git program takes as long to print it. Either
 * would be most of what a commit hook costs in a large repository. */
#ifndef TAMA_INPUT_GIT_INDEX_H
#define TAMA_INPUT_GIT_INDEX_H

#include "scanner/base/map.h"

enum { GIT_ID_BYTES = 20 };

typedef struct {
    Str path;
    const unsigned char *id;
    uint32_t mode;
    bool is_conflict, is_only_promised; /* the second by git add -N */
} IndexEntry;

/* A folder whose entries are known to make up one tree. */
typedef struct {
    const unsigned char *id;
    size_t entries;
} IndexFolder;

typedef struct {
    VEC(IndexEntry) entries; /* sorted */
    Map folders;             /* of IndexFolder, by a path that ends in a slash */
} GitIndex;

/* A file that does not exist is an empty index. False for one that is damaged, split or sparse. */
bool git_index_load(Arena *arena, const char *path, GitIndex *index);

#endif
