/* One scan of one project: what every kind of input is told, and where it leaves its results.
 *
 * Inputs spell a file by its path from the project's root, where the empty path is the root
 * itself, and a member of an archive as ARCHIVE!MEMBER. Nothing in the results then depends on
 * where the project is, or on the folder that the scan was started from. */
#ifndef TAMA_INPUT_SCAN_H
#define TAMA_INPUT_SCAN_H

#include <pthread.h>
#include <stdatomic.h>

#include "scanner/base/map.h"
#include "scanner/input/live.h"
#include "scanner/input/patterns.h"
#include "scanner/input/signin.h"
#include "scanner/link/project.h"

typedef struct {
    size_t jobs;
    size_t shard, shard_count;      /* from 0; 0 of 1 is everything */
    bool no_ignore;                 /* read what git ignores too */
    bool archives;                  /* open the archives that were not named */
    bool strict;                    /* a history that is incomplete is an error */
    bool count_excluded;            /* list the folders that are excluded, to count their files */
    bool unfiltered;                /* parse every file, whether or not it names a store */
    bool name_passed_over;          /* say so when a path that was named is not read */
    void (*progress)(size_t files); /* optional; called from any thread */
} ScanOptions;

typedef struct {
    ScanOptions options;
    Str root; /* absolute, NUL-terminated */
    const Catalog *catalog;
    const Prefilter *prefilter;
    const Recogniser *recogniser; /* NULL where no file is taken for a store itself */
    LiveStores live;
    Patterns excludes;
    Map selection; /* in git: from a file or folder to an atomic_bool, true once it is met */
    Map named;     /* on disk: the same for the files that were named, true once one is counted */

    pthread_mutex_t lock; /* over the next four, while threads run */
    Arena *arena;
    Results results;
    Map covered; /* the files and folders that were read as they now stand */
    Map skipped; /* but for these; filled by scan_finish() */

    atomic_size_t files;    /* read, in this shard */
    atomic_size_t ignored;  /* files and folders that git ignores */
    atomic_size_t excluded; /* files on disk that would have been read, in this shard */
    Map excluded_in_git;    /* the same as a set, since a history meets a path again and again */
} Scan;

typedef enum {
    KIND_OTHER,
    KIND_SOURCE,
    KIND_UNSURE, /* source if it starts with a shebang */
    KIND_UNREAD, /* code in a language that we do not read */
    KIND_ARCHIVE,
} FileKind;

FileKind file_kind(Str name);

/* Whether a file of this kind is opened without having been named. */
bool scan_opens(const Scan *scan, FileKind kind);

/* Whether a file that is no source is opened all the same, to see if it is itself a store. */
bool scan_suspects(const Scan *scan, Str path, FileKind kind);

/* An archive's members go with it. */
bool scan_shard_has(const Scan *scan, Str path);

/* Whether a file of git's is selected, is not excluded, and is of a kind that the scan opens.
 * One that is only excluded is counted. */
bool scan_selects(Scan *scan, Str path);

/* Sorts the results. After it, scan_covers() says whether any finding in a file would be among
 * them; once an input has failed, that is sure of none. */
void scan_finish(Scan *scan);
bool scan_covers(const Scan *scan, Str path);

/* What the engine is to do with `paths`. */
ProjectPlan scan_plan(const Scan *scan, Snapshot *snapshot, Extent extent, StrList paths);

/* These four may be called from any thread. They copy what they keep. */
void scan_count(Scan *scan, Str path);
void scan_cover(Scan *scan, Str path);
void scan_add(Scan *scan, const Results *results);
void scan_notice(Scan *scan, NoticeKind kind, Str path, const char *cause);

/* Says why a path that was named is not read. */
void scan_pass_over(Scan *scan, Str path, const char *cause);

#define OTHER_LANGUAGE "not in a language that tama reads"

/* Whether `path` is in the set, or lies in a folder that is. If so, *found (optional) is that. */
bool paths_hold(const Map *paths, Str path, Str *found);

/* Runs work(context, first, end) over the pieces of [0, count), on up to `jobs` threads. */
void scan_in_pieces(size_t jobs, size_t count, size_t piece,
                    void (*work)(void *context, size_t first, size_t end), void *context);

#endif
