/* What stores.json declares: the stores, and the commands and calls that copy.
 * A loaded catalog never changes, so threads share it. tama-stores(5) gives the format. */
#ifndef TAMA_MODEL_CATALOG_H
#define TAMA_MODEL_CATALOG_H

#include "scanner/base/json.h"
#include "scanner/base/name.h"

typedef struct {
    Str name;
    Str stands_for; /* below the home, like a store's paths; empty for the home itself */
} StoreVariable;

typedef enum { LINK_FILE, LINK_FOLDER, LINK_NONE } SafeLink;

typedef struct {
    Str id;
    Str name;           /* the harness, as people write it */
    StrList paths;      /* below the home; a component may hold a `*` */
    StrList rare_paths; /* those of them that only some set-ups have */
    VEC(StoreVariable) variables;
    StrList words;        /* what code calls the harness, in lower case */
    StrList token_fields; /* the fields that are, or hold, a refresh token */
    StrList marks;        /* each a token's field, then words that stand with it in this store */
    Str keychain;         /* its macOS keychain service, if any */
    SafeLink link;        /* which symbolic link survives a refresh */
    Str sign_in;          /* the command that gives a machine its own sign-in, if known */
    Str key;              /* the API key or long-lived token that does without one, if known */
    Str advice;           /* one more sentence of advice, if any */
} Store;

typedef VEC(const Store *) StoreList;

/* Weaker evidence: what the words of a name in code, or of a folder's, say about the thing named.
 */
typedef enum {
    WORDS_HOME,    /* with a harness's name: this folder is that harness's own */
    WORDS_SAVED,   /* this folder keeps sign-ins */
    WORDS_MOUNT,   /* this folder comes from outside a container */
    WORDS_OTHER,   /* this folder is some other program's */
    WORDS_SCRATCH, /* this folder is thrown away */
    WORDS_STORE,   /* this field holds the same store wherever it is used */
    WORDS_INERT,   /* a call whose name begins so neither copies nor sends */
    WORDS_AWAY,    /* this field says where a file is to be put */
    WORDS_SECOND,  /* this is another home of the same harness */
    WORDS_SCRIPT,  /* this function gives a text for a shell */
    WORDS_FILE,    /* this unknown is a file, and not a hash or a terminal */
    WORDS_COPY,    /* this call copies its argument */
    WORDS_SEND,    /* this call keeps, or sends away, the bytes that it is given */
    WORDS_RUN,     /* this call runs its argument */

    /* Where a copy goes, by the words of what makes it and of its target. */
    WORDS_CONTAINER,
    WORDS_REMOTE,
    WORDS_SECRET,
    WORDS_ARCHIVE,
    WORDS_BACKUP,
    WORDS_ACCOUNT,
    WORDS_RECORD,   /* this unknown, or this function, has to do with a saved sign-in */
    WORDS_SWITCH,   /* this function puts a saved sign-in in place */
    WORDS_FRESH,    /* this unknown, or this function, has to do with a new sign-in */
    WORDS_NETWORK,  /* this call asks a server */
    WORDS_WRITE,    /* this call writes its second argument to the path that is its first */
    WORDS_READ,     /* this call reads the file that it is given */
    WORDS_KEEP,     /* this method of a keeper's stores its arguments */
    WORDS_LOAD,     /* this one gives what was stored */
    WORDS_DATABASE, /* this keeper is a database */
    WORDS_KEEPER,   /* this receiver keeps things beyond the run; every database does */
    WORDS_GUEST,    /* this receiver, or this call, is about a container */
    WORDS_DIGEST,   /* this call or field gives a fact about a sign-in, and not the sign-in */
    WORDS_QUESTION, /* a call whose name begins so gives a yes or a no */
    WORDS_RESOLVE,  /* this function gives the path that it is handed, spelled another way */
    WORDS_CONVERT,  /* this method gives its receiver, or its argument, in another form */
    WORDS_CONTENT,  /* a field whose name ends so holds all of what its owner wraps */
    WORDS_COUNT,
} Words;

typedef struct CommandTable CommandTable;
typedef struct CallTable CallTable;

typedef struct {
    StoreList stores;
    CommandTable *commands;
    CallTable *calls;

    StrList evidence[WORDS_COUNT];
    WordStarts evidence_starts[WORDS_COUNT];

    /* The names of the stores. A text that mentions none cannot lead to a finding. */
    StrList names;
    uint8_t name_starts[256]; /* per byte, a bit per low three bits of a name's second byte */
} Catalog;

/* The built-in declarations. */
Catalog *catalog_baked(Arena *arena);

/* The same for one thread only: a command or a call is read when it is first looked up. Reading
 * them all would be most of what a hook call costs. */
Catalog *catalog_baked_deferred(Arena *arena);

/* Adds a document of the stores.json format; an entry with a known id extends that store.
 * An error names `origin` and the entry. */
bool catalog_add(Arena *arena, Catalog *catalog, const Json *document, const char *origin,
                 Error *error);
bool catalog_add_file(Arena *arena, Catalog *catalog, const char *path, Error *error);

/* NULL if there is none. */
const Store *catalog_store(const Catalog *catalog, Str id);

/* Whether an environment variable of this name moves some store. */
bool catalog_has_variable(const Catalog *catalog, Str name);

/* Whether `name` stands at `offset` as a whole word: with no letter or digit on either side. */
static inline bool name_stands_at(Str text, size_t offset, Str name)
{
    return str_starts(str_skip(text, offset), name) && !is_alnum(str_at(text, offset + name.len)) &&
           !(offset && is_alnum(text.ptr[offset - 1]));
}

/* Whether any of the catalog's names stands in the text. Meant for short texts. */
bool catalog_mentions(const Catalog *catalog, Str text);

#endif
