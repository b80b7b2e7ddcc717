/* Texts under evaluation, and places in them. */
#ifndef TAMA_MODEL_SOURCE_H
#define TAMA_MODEL_SOURCE_H

#include "scanner/base/str.h"

typedef enum {
    LANGUAGE_NONE,
    LANGUAGE_SHELL,
    LANGUAGE_ZSH,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_TYPESCRIPT,
    LANGUAGE_PYTHON,
    LANGUAGE_RUST,
    LANGUAGE_GO,
    LANGUAGE_SWIFT,
    LANGUAGE_RUBY,
    LANGUAGE_CSHARP,
    LANGUAGE_PHP,
    LANGUAGE_POWERSHELL,
    LANGUAGE_SQL,
    LANGUAGE_DOCKERFILE,
    LANGUAGE_YAML,
    LANGUAGE_MAKE,
    LANGUAGE_PACKAGE_JSON,
    LANGUAGE_JSON, /* the settings files that hold commands; no other JSON */
    LANGUAGE_TOML, /* the same */
    LANGUAGE_JUST,
    LANGUAGE_JENKINSFILE,
    LANGUAGE_NOTEBOOK,
    LANGUAGE_SYSTEMD,
    LANGUAGE_COUNT,
} Language;

typedef struct Source Source;
typedef struct Step Step;

/* Bytes [start, end) of a source. Zeroed, it is nowhere. */
typedef struct {
    const Source *source;
    uint32_t start, end;
} Place;

typedef VEC(Place) PlaceList;

/* From `start` on, a text was put together from what its host has at `place`. */
typedef struct {
    uint32_t start;
    Place place;
} Excerpt;

struct Source {
    Str name; /* the file; empty for a live command, and for a text that another runs */
    Str text; /* without a BOM; a text that another runs may hold holes (hole.h) */
    Language language;
    Place host;            /* for a text that another runs or holds: the statement that does so */
    const Step *origin;    /* and where that text came from */
    VEC(Excerpt) excerpts; /* in order; only where the host lies in pieces, as a notebook does */
    bool is_test;          /* by its name */
    size_t tests;          /* where the tests begin, in a file that ends with its own; or 0 */
};

static inline Str place_text(Place place)
{
    return place.source ? str_slice(place.source->text, place.start, place.end) : S("");
}

/* The source for a file's bytes, however its lines end. */
const Source *source_of_file(Arena *arena, Str name, Str bytes, Language language);

static inline bool language_is_shell(Language language)
{
    return language == LANGUAGE_SHELL || language == LANGUAGE_ZSH;
}

static inline bool language_carries_shell(Language language)
{
    return language >= LANGUAGE_DOCKERFILE;
}

const char *language_name(Language language);

/* By the name that language_name() gives; LANGUAGE_NONE if there is none. */
Language language_named(Str name);

/* By a file's name alone, whatever its letter case. */
Language language_of_name(Str path);

/* Whether a file that language_of_name() does not know is worth opening for its first line. */
bool language_may_have_shebang(Str path);

/* By the name; but for a script, or a name that says nothing, by the shebang of `text`. */
Language language_of_file(Str path, Str text);

/* Whether a source file is a test, by its path. */
bool file_is_test(Str path);
bool place_is_test(Place place); /* also in the module of tests that ends a Rust file */

#endif
