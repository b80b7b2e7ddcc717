#include "scanner/model/evidence.h"

#include "scanner/base/path.h"
#include "scanner/model/hole.h"

enum { SHORTEST_TELLING_WORD = 3 };

static bool is_word_boundary(Str name, size_t at)
{
    if (at == 0 || at >= name.len)
        return true;
    char before = name.ptr[at - 1];
    char here = name.ptr[at];
    return !is_alnum(before) || !is_alnum(here) || is_digit(before) != is_digit(here) ||
           (is_upper(here) && (is_lower(before) || is_lower(str_at(name, at + 1))));
}

bool name_has_word(Str name, Str word)
{
    return name_has_any_word(name, (StrList){&word, 1, 1});
}

static bool begins_word_of(Str name, size_t at, StrList words)
{
    char first = to_lower(name.ptr[at]);
    for (size_t i = 0; i < words.len; i++) {
        Str word = words.items[i];
        if (str_at(word, 0) == first && is_word_boundary(name, at + word.len) &&
            str_eq_nocase(str_slice(name, at, at + word.len), word))
            return true;
    }
    return false;
}

/* One of 64 bits for two letters, whatever their case. */
static uint64_t pair_bit(const char *letters)
{
    return (uint64_t)1 << (((letters[0] & 31) * 5 + (letters[1] & 31)) & 63);
}

/* Most places in a name are ruled out by their first two letters. */
bool name_has_any_word(Str name, StrList words)
{
    uint64_t starts = 0;
    for (size_t i = 0; i < words.len; i++)
        starts |= words.items[i].len > 1 ? pair_bit(words.items[i].ptr) : UINT64_MAX;
    for (size_t at = 0; at < name.len; at++) {
        bool may_start = at + 1 < name.len ? starts & pair_bit(name.ptr + at) : !~starts;
        if (may_start && is_word_boundary(name, at) && begins_word_of(name, at, words))
            return true;
    }
    return false;
}

bool name_has_word_of(Str name, const char *words)
{
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
        if (name_has_word(name, word))
            return true;
    return false;
}

bool name_begins_with_any(Str name, StrList words)
{
    size_t end = 1;
    while (!is_word_boundary(name, end))
        end++;
    return name_has_any_word(str_slice(name, 0, end), words);
}

static Str last_word(Str name)
{
    size_t start = name.len - (name.len > 0);
    while (!is_word_boundary(name, start))
        start--;
    return str_skip(name, start);
}

bool name_ends_with_any(Str name, StrList words)
{
    return name_has_any_word(last_word(name), words);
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

bool name_is_compound(Str name)
{
    size_t words = 0;
    for (size_t at = 0; at < name.len; at++)
        words += is_alnum(name.ptr[at]) && is_word_boundary(name, at);
    return words > 1;
}

bool file_is_test(Str path)
{
    Str name = path_base(path);
    for (Str folders = path_dir(path), folder; str_next(&folders, '/', &folder);)
        if (str_in(folder, "test tests Tests spec __tests__") || str_ends(folder, S("Tests")))
            return true;
    return name_has_word(name, S("test")) || name_has_word(name, S("tests")) ||
           name_has_word(name, S("spec"));
}

bool place_is_test(Place place)
{
    const Source *source = place.source;
    return source && (source->is_test || (source->tests && place.start >= source->tests));
}

static bool says(const Catalog *catalog, Str name, Words words)
{
    return name_has_any_word(name, catalog->evidence[words]);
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
    if (!says(catalog, later, WORDS_HOME) || says(catalog, earlier, WORDS_SCRATCH))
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
           says(catalog, name, WORDS_HOME) || says(catalog, name, WORDS_SAVED);
}

/* Saved sign-ins often lie a level or two further down, as in .codex-accounts/{?}/auth.json. */
bool evidence_holds_file(const Catalog *catalog, const Store *store, Str folder, Str expected)
{
    enum { SAVED_LEVELS = 3 };
    if (is_unknown(folder) && store->words.len && is_lower(expected.ptr[0]) &&
        name_has_word(called(folder), expected) && says(catalog, called(folder), WORDS_HOME))
        return true;
    for (int level = 0; level < SAVED_LEVELS && folder.len; level++, folder = path_parent(folder)) {
        Str last = path_base(folder);
        if (is_called_home(catalog, store, folder))
            return true;
        bool is_an_account =
            level == 0 && says(catalog, path_base(path_parent(folder)), WORDS_SAVED);
        if (!hole_in(last) && !is_an_account &&
            (path_extension(last).len || !says(catalog, last, WORDS_SAVED)))
            break;
    }
    return false;
}

/* codex-seed and host-claude do; codex_profile_manager is a program. */
static bool ends_as_a_mount(const Catalog *catalog, Str name)
{
    Str last = last_word(name);
    return says(catalog, last, WORDS_SAVED) || says(catalog, last, WORDS_HOME) ||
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
    if (says(catalog, name, WORDS_SAVED))
        return ends_as_a_mount(catalog, name) && !holds_programs(parent);
    return str_at(name, 0) == '.' &&
           (says(catalog, name, WORDS_MOUNT) || says(catalog, parent, WORDS_MOUNT) ||
            says(catalog, parent, WORDS_SAVED));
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
    if (!is_unknown(path_parent(path)) || says(catalog, name, WORDS_OTHER) ||
        names_a_harness(catalog, name) ||
        (name_has_word(name, S("home")) && is_some_programs(name, context)) ||
        !(says(catalog, name, WORDS_HOME) || says(catalog, name, WORDS_SAVED)))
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
