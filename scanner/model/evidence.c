#include "scanner/model/evidence.h"

#include "scanner/base/path.h"
#include "scanner/model/hole.h"

enum { SHORTEST_TELLING_WORD = 3 };

bool evidence_says(const Catalog *catalog, Str name, Words words)
{
    return name_has_word_from(name, catalog->evidence[words], &catalog->evidence_starts[words]);
}

/* RefreshToken, refreshToken and refresh_token are one field, as decoders map them. */
static bool same_field(Str a, Str b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        i += str_at(a, i) == '_';
        j += str_at(b, j) == '_';
        if (i >= a.len || j >= b.len || to_lower(a.ptr[i]) != to_lower(b.ptr[j]))
            return i >= a.len && j >= b.len;
    }
}

bool store_has_token_field(const Store *store, Str field)
{
    for (size_t i = 0; i < store->token_fields.len; i++)
        if (same_field(store->token_fields.items[i], field))
            return true;
    return false;
}

bool evidence_is_token_field(const Catalog *catalog, Str name)
{
    for (size_t i = 0; i < catalog->stores.len; i++)
        if (store_has_token_field(catalog->stores.items[i], name))
            return true;
    return false;
}

static Str called(Str folder)
{
    Hole hole;
    return hole_is_whole(path_base(folder), &hole) ? hole.name : path_base(folder);
}

static bool is_unknown(Str folder)
{
    Hole hole;
    return hole_is_whole(path_base(folder), &hole);
}

static bool lies_among_homes(Str folder)
{
    return str_in(path_base(path_dir(folder)), "home Users");
}

bool evidence_is_user_home(Str folder)
{
    Str name = called(folder);
    return hole_is_home(path_base(folder)) || str_in(path_base(folder), "~ root") ||
           lies_among_homes(folder) || name_has_word(name, S("home")) ||
           name_has_word(name, S("homedir"));
}

static bool names_a_harness(const Catalog *catalog, Str name)
{
    for (size_t i = 0; i < catalog->stores.len; i++)
        if (name_has_any_word(name, catalog->stores.items[i]->words))
            return true;
    return false;
}

bool evidence_names_a_home(const Catalog *catalog, Str name)
{
    return name_has_word(name, S("home")) && names_a_harness(catalog, name);
}

Str locate_better_name(const Catalog *catalog, Str earlier, Str later)
{
    if (!evidence_says(catalog, later, WORDS_HOME) ||
        evidence_says(catalog, earlier, WORDS_SCRATCH))
        return earlier;
    bool adds_home = name_has_word(later, S("home")) && !name_has_word(earlier, S("home"));
    return adds_home || names_a_harness(catalog, later) ? later : earlier;
}

/* A checkout named codex-tools is no home of Codex's, and /home/pi is a user's. */
static bool is_called_home(const Catalog *catalog, const Store *store, Str folder)
{
    Str name = called(folder);
    if (!name_has_any_word(name, store->words) || lies_among_homes(folder))
        return false;
    return is_unknown(folder) || str_at(name, 0) == '.' || str_list_has(store->words, name) ||
           evidence_says(catalog, name, WORDS_HOME) || evidence_says(catalog, name, WORDS_SAVED);
}

/* Saved sign-ins often lie a level or two further down, as in .codex-accounts/{?}/auth.json. */
bool evidence_holds_file(const Catalog *catalog, const Store *store, Str folder, Str expected)
{
    enum { SAVED_LEVELS = 3 };
    if (is_unknown(folder) && store->words.len && is_lower(expected.ptr[0]) &&
        name_has_word(called(folder), expected) &&
        evidence_says(catalog, called(folder), WORDS_HOME))
        return true;
    for (int level = 0; level < SAVED_LEVELS && folder.len; level++, folder = path_parent(folder)) {
        Str last = path_base(folder);
        if (is_called_home(catalog, store, folder))
            return true;
        bool is_an_account =
            level == 0 && evidence_says(catalog, path_base(path_parent(folder)), WORDS_SAVED);
        if (!hole_in(last) && !is_an_account &&
            (path_extension(last).len || !evidence_says(catalog, last, WORDS_SAVED)))
            break;
    }
    return false;
}

/* codex-seed and host-claude do; codex_profile_manager is a program. */
static bool ends_as_a_mount(const Catalog *catalog, Str name)
{
    Str last = name_last_word(name);
    return evidence_says(catalog, last, WORDS_SAVED) || evidence_says(catalog, last, WORDS_HOME) ||
           names_a_harness(catalog, last) || last.len < SHORTEST_TELLING_WORD;
}

static bool holds_programs(Str name)
{
    return str_in(name, "bin sbin libexec .bin cmd node_modules site-packages dist-packages "
                        "release debug dist build");
}

/* /codex-seed, /opt/.codex-ro, and /mnt/.codex; but /usr/bin/codex-auth is a program. */
static bool is_called_a_mount(const Catalog *catalog, Str folder)
{
    Str name = path_base(folder);
    Str parent = path_base(path_dir(folder));
    if (evidence_says(catalog, name, WORDS_SAVED))
        return ends_as_a_mount(catalog, name) && !holds_programs(parent);
    return str_at(name, 0) == '.' && (evidence_says(catalog, name, WORDS_MOUNT) ||
                                      evidence_says(catalog, parent, WORDS_MOUNT) ||
                                      evidence_says(catalog, parent, WORDS_SAVED));
}

bool evidence_is_whole_home(const Catalog *catalog, Str folder, Str *name)
{
    *name = called(folder);
    if (is_unknown(folder))
        return name_has_word(*name, S("home"));
    bool is_mount = path_is_absolute(folder) && !hole_in(folder) &&
                    path_extension(*name).len == 0 && is_called_a_mount(catalog, folder);
    return is_mount || str_eq_nocase(str_skip(*name, name->len - strlen("home")), S("home"));
}

/* toolHome, in a file that spells the folder .tool */
static bool is_some_programs(Str name, Str context)
{
    for (Str before; str_next(&context, '.', &before) && context.len;) {
        size_t len = 0;
        while (is_lower(str_at(context, len)))
            len++;
        bool is_folder = before.len &&
                         str_find_byte(S("/\"'"), before.ptr[before.len - 1]) != NOT_FOUND &&
                         str_find_byte(S("/\"'"), str_at(context, len)) != NOT_FOUND;
        if (is_folder && len >= SHORTEST_TELLING_WORD &&
            str_starts(name, str_slice(context, 0, len)))
            return true;
    }
    return false;
}

const Store *evidence_from_context(const Catalog *catalog, Str path, Str context)
{
    Str name = called(path_parent(path));
    if (!is_unknown(path_parent(path)) || evidence_says(catalog, name, WORDS_OTHER) ||
        names_a_harness(catalog, name) ||
        (name_has_word(name, S("home")) && is_some_programs(name, context)) ||
        !(evidence_says(catalog, name, WORDS_HOME) || evidence_says(catalog, name, WORDS_SAVED)))
        return NULL;
    for (size_t i = 0; i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        for (size_t j = 0;
             path_ends(store->paths.items[0], path_base(path), NULL) && j < store->words.len; j++)
            if (store->words.items[j].len >= SHORTEST_TELLING_WORD &&
                name_has_word(context, store->words.items[j]))
                return store;
    }
    return NULL;
}
