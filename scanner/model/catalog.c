#include "scanner/model/catalog.h"

#include "scanner/base/name.h"
#include "scanner/base/path.h"
#include "scanner/model/calls.h"
#include "scanner/model/commands.h"

enum { SHORTEST_NAME = 3 };

const Store *catalog_store(const Catalog *catalog, Str id)
{
    for (size_t i = 0; i < catalog->stores.len; i++)
        if (str_eq(catalog->stores.items[i]->id, id))
            return catalog->stores.items[i];
    return NULL;
}

bool catalog_has_variable(const Catalog *catalog, Str name)
{
    for (size_t i = 0; !is_lower(str_at(name, 1)) && i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        for (size_t j = 0; j < store->variables.len; j++)
            if (str_eq(store->variables.items[j].name, name))
                return true;
    }
    return false;
}

static uint8_t second_byte_bit(char second)
{
    return (uint8_t)(1U << (second & 7));
}

bool catalog_mentions(const Catalog *catalog, Str text)
{
    for (size_t at = 0; at + SHORTEST_NAME <= text.len; at++) {
        if (!(catalog->name_starts[(unsigned char)text.ptr[at]] &
              second_byte_bit(text.ptr[at + 1])) ||
            (at && is_alnum(text.ptr[at - 1])))
            continue;
        for (size_t i = 0; i < catalog->names.len; i++) {
            Str name = catalog->names.items[i];
            if (name.ptr[0] == text.ptr[at] && name_stands_at(text, at, name))
                return true;
        }
    }
    return false;
}

/* A name that holds an earlier one, as ".codex" holds "codex", would add nothing. */
static void add_name(Arena *arena, Catalog *catalog, Str name)
{
    if (name.len < SHORTEST_NAME || catalog_mentions(catalog, name))
        return;
    VEC_PUSH(arena, &catalog->names, name);
    catalog->name_starts[(unsigned char)name.ptr[0]] |= second_byte_bit(name.ptr[1]);
}

/* A path is known by its file's name, and by its first folder if that is the harness's own. A
 * folder such as .config/acme is known with either neighbour: "acme" alone is a common word. */
static bool add_path_names(Arena *arena, Catalog *catalog, Str path)
{
    Str rest = path;
    Str first = S("");
    Str own = S("");
    str_next(&rest, '/', &first);
    if (str_at(first, 0) == '.' && !str_in(first, ".config .local .cache .aws"))
        add_name(arena, catalog, first);
    if (str_is(first, ".config") && str_next(&rest, '/', &own) && !str_contains(own, S("*")))
        add_name(arena, catalog, path_join(arena, first, own));
    if (!str_contains(path_base(path), S("*")))
        add_name(arena, catalog, path_base(path));
    else if (own.len && !str_contains(path_parent(path), S("*")) && path_parent(rest).len)
        add_name(arena, catalog, path_join(arena, own, path_parent(rest)));
    return catalog_mentions(catalog, path);
}

static bool add_strings(Arena *arena, const Json *entry, const char *key, StrList *list,
                        Error *error)
{
    StrList added;
    if (!json_strings(arena, json_get(entry, key), &added))
        return fail(error, "\"%s\" must be a list of strings", key);
    for (size_t i = 0; i < added.len; i++) {
        if (added.items[i].len == 0)
            return fail(error, "\"%s\" holds an empty string", key);
        VEC_PUSH(arena, list, added.items[i]);
    }
    return true;
}

static bool set_string(const Json *entry, const char *key, Str *text, Error *error)
{
    const Json *value = json_get(entry, key);
    if (value && json_type(value) != JSON_STRING)
        return fail(error, "\"%s\" must be a string", key);
    if (value)
        *text = json_string(value);
    return true;
}

/* "~/a/b" as "a/b", and "~" as "". */
static bool below_home(Arena *arena, Str written, Str *path, Error *error)
{
    if (!path_within(path_clean(arena, written), S("~"), path))
        return fail(error, "\"%.*s\" must start with ~/", STR_ARG(written));
    return true;
}

static bool add_paths(Arena *arena, Catalog *catalog, Store *store, const Json *entry, Error *error)
{
    size_t first = store->paths.len;
    if (!add_strings(arena, entry, "paths", &store->paths, error))
        return false;
    if (store->paths.len == 0)
        return fail(error, "\"paths\" must name at least one file");
    size_t first_rare = store->paths.len;
    if (!add_strings(arena, entry, "rare_paths", &store->paths, error))
        return false;
    for (size_t i = first; i < store->paths.len; i++) {
        Str written = store->paths.items[i];
        if (!below_home(arena, written, &store->paths.items[i], error))
            return false;
        if (!add_path_names(arena, catalog, store->paths.items[i]))
            return fail(error, "\"%.*s\" has no name to be known by; give the store \"words\"",
                        STR_ARG(written));
        if (i >= first_rare)
            VEC_PUSH(arena, &store->rare_paths, store->paths.items[i]);
    }
    return true;
}

static bool add_variables(Arena *arena, Catalog *catalog, Store *store, const Json *variables,
                          Error *error)
{
    if (variables && json_type(variables) != JSON_OBJECT)
        return fail(error, "\"variables\" must map each variable to the place it stands for");
    JSON_EACH (member, variables) {
        StoreVariable variable = {.name = json_key(member)};
        if (!below_home(arena, json_string(member), &variable.stands_for, error))
            return fail(error, "variable %.*s: %s", STR_ARG(variable.name), error->text);
        VEC_PUSH(arena, &store->variables, variable);
        if (!str_starts(variable.name, S("XDG_")))
            add_name(arena, catalog, variable.name);
    }
    return true;
}

static bool set_link(Store *store, const Json *entry, Error *error)
{
    static const char *const links[] = {
        [LINK_FILE] = "file", [LINK_FOLDER] = "folder", [LINK_NONE] = "none"};
    const Json *link = json_get(entry, "link");
    for (SafeLink kind = 0; link && kind < COUNT_OF(links); kind++) {
        if (str_is(json_string(link), links[kind])) {
            store->link = kind;
            return true;
        }
    }
    return !link || fail(error, "\"link\" must be \"file\", \"folder\" or \"none\"");
}

static bool is_id(Str id)
{
    for (size_t i = 0; i < id.len; i++)
        if (!is_word(id.ptr[i]) && id.ptr[i] != '-')
            return false;
    return id.len > 0;
}

/* A new store, or a copy that takes the known one's place: the built-in ones are constants. */
static Store *store_to_extend(Arena *arena, Catalog *catalog, Str id)
{
    const Store *known = catalog_store(catalog, id);
    Store *store = NEW(arena, Store);
    *store = known ? *known : (Store){.id = id, .name = id, .link = LINK_FOLDER};
    StoreList others = catalog->stores;
    catalog->stores = (StoreList){0};
    for (size_t i = 0; i < others.len; i++)
        VEC_PUSH(arena, &catalog->stores, others.items[i] == known ? store : others.items[i]);
    if (!known)
        VEC_PUSH(arena, &catalog->stores, store);
    return store;
}

static bool add_store(Arena *arena, Catalog *catalog, const Json *entry, Error *error)
{
    Str id = json_string(json_get(entry, "id"));
    if (!is_id(id))
        return fail(error, "needs an \"id\" of letters, digits, - and _");
    const char *unknown =
        json_unknown_key(entry, "id name paths rare_paths variables words token_fields marks "
                                "keychain link sign_in key advice");
    if (unknown)
        return fail(error, "unknown key \"%s\"", unknown);

    Store *store = store_to_extend(arena, catalog, id);
    if (!add_strings(arena, entry, "words", &store->words, error) ||
        !add_strings(arena, entry, "token_fields", &store->token_fields, error) ||
        !add_strings(arena, entry, "marks", &store->marks, error) ||
        !set_string(entry, "name", &store->name, error) ||
        !set_string(entry, "keychain", &store->keychain, error) ||
        !set_string(entry, "sign_in", &store->sign_in, error) ||
        !set_string(entry, "key", &store->key, error) ||
        !set_string(entry, "advice", &store->advice, error) || !set_link(store, entry, error))
        return false;
    for (size_t i = 0; i < store->words.len; i++)
        add_name(arena, catalog, store->words.items[i]);
    add_name(arena, catalog, store->keychain);
    return add_paths(arena, catalog, store, entry, error) &&
           add_variables(arena, catalog, store, json_get(entry, "variables"), error);
}

static bool add_stores(Arena *arena, Catalog *catalog, const Json *stores, Error *error)
{
    if (stores && json_type(stores) != JSON_ARRAY)
        return fail(error, "\"stores\" must be a list");
    size_t number = 0;
    JSON_EACH (entry, stores) {
        number++;
        if (add_store(arena, catalog, entry, error))
            continue;
        Str id = json_string(json_get(entry, "id"));
        return id.len ? fail(error, "store \"%.*s\": %s", STR_ARG(id), error->text)
                      : fail(error, "store %zu: %s", number, error->text);
    }
    return true;
}

static bool add_evidence(Arena *arena, Catalog *catalog, const Json *evidence, Error *error)
{
    static const char *const keys[WORDS_COUNT] = {
        [WORDS_HOME] = "home_words",       [WORDS_SAVED] = "saved_words",
        [WORDS_SCRATCH] = "scratch_words", [WORDS_STORE] = "store_words",
        [WORDS_INERT] = "inert_words",     [WORDS_AWAY] = "away_words",
        [WORDS_FILE] = "file_words",       [WORDS_SECOND] = "second_words",
        [WORDS_SCRIPT] = "script_words",   [WORDS_COPY] = "copy_words",
        [WORDS_SEND] = "send_words",       [WORDS_OTHER] = "other_words",
        [WORDS_RUN] = "run_words",         [WORDS_RECORD] = "record_words",
        [WORDS_SWITCH] = "switch_words",   [WORDS_FRESH] = "fresh_words",
        [WORDS_NETWORK] = "network_words", [WORDS_WRITE] = "write_words",
        [WORDS_READ] = "read_words",       [WORDS_KEEP] = "keep_words",
        [WORDS_LOAD] = "load_words",       [WORDS_DATABASE] = "database_words",
        [WORDS_KEEPER] = "keeper_words",   [WORDS_GUEST] = "guest_words",
        [WORDS_DIGEST] = "digest_words",   [WORDS_QUESTION] = "question_words",
        [WORDS_RESOLVE] = "resolve_words", [WORDS_CONVERT] = "convert_words",
        [WORDS_CONTENT] = "content_words", [WORDS_CONTAINER] = "container_words",
        [WORDS_REMOTE] = "remote_words",   [WORDS_SECRET] = "secret_words",
        [WORDS_ARCHIVE] = "archive_words", [WORDS_BACKUP] = "backup_words",
        [WORDS_ACCOUNT] = "account_words", [WORDS_MOUNT] = "mount_words",
    };
    if (evidence && json_type(evidence) != JSON_OBJECT)
        return fail(error, "\"evidence\" must be an object");
    JSON_EACH (list, evidence) {
        Words words = 0;
        while (words < WORDS_COUNT && !str_is(json_key(list), keys[words]))
            words++;
        if (words == WORDS_COUNT)
            return fail(error, "evidence: unknown key \"%s\"", json_key(list).ptr);
        if (!add_strings(arena, evidence, keys[words], &catalog->evidence[words], error))
            return false;
        catalog->evidence_starts[words] = words_starts(catalog->evidence[words]);
    }
    return true;
}

static bool add_document(Arena *arena, Catalog *catalog, const Json *document, Error *error)
{
    if (json_type(document) != JSON_OBJECT)
        return fail(error, "must be a JSON object");
    if (json_number(json_get(document, "version"), 0) != 1)
        return fail(error, "needs \"version\": 1");
    const char *unknown = json_unknown_key(document, "version stores evidence commands calls");
    if (unknown)
        return fail(error, "unknown key \"%s\"", unknown);
    return add_stores(arena, catalog, json_get(document, "stores"), error) &&
           add_evidence(arena, catalog, json_get(document, "evidence"), error) &&
           commands_add(arena, &catalog->commands, json_get(document, "commands"), error) &&
           calls_add(arena, &catalog->calls, json_get(document, "calls"), error);
}

bool catalog_add(Arena *arena, Catalog *catalog, const Json *document, const char *origin,
                 Error *error)
{
    return add_document(arena, catalog, document, error) ||
           fail(error, "%s: %s", origin, error->text);
}

bool catalog_add_file(Arena *arena, Catalog *catalog, const char *path, Error *error)
{
    const Json *document = json_read_file(arena, path, error);
    return document && catalog_add(arena, catalog, document, path, error);
}
