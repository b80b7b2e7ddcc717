#include "scanner/rule/mention.h"

#include "scanner/base/map.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/model/hole.h"
#include "scanner/model/locate.h"

enum { NEARBY = 200 }; /* bytes that are looked at on each side of a name */

bool mention_is_in_comment(Str text, size_t at)
{
    Str before = str_slice(text, at > NEARBY ? at - NEARBY : 0, at);
    size_t start = text_line_start(before, before.len);
    if (start == 0 && at > NEARBY)
        return false;
    while (start < before.len && is_space(before.ptr[start]))
        start++;
    Str line = str_skip(before, start);
    return str_starts(line, S("//")) || str_starts(line, S("# ")) ||
           ((str_starts(line, S("* ")) || str_starts(line, S("/*"))) &&
            !str_contains(line, S("*/")));
}

static bool is_one_of(char c, const char *marks)
{
    return c && strchr(marks, c);
}

/* The end of the run of word characters and `marks` that starts at `at`. */
static size_t run_end(Str text, size_t at, const char *marks)
{
    size_t end = at;
    while (end < at + NEARBY && (is_word(str_at(text, end)) || is_one_of(str_at(text, end), marks)))
        end++;
    return end;
}

static bool is_harness_word(const Catalog *catalog, Str word)
{
    for (size_t i = 0; i < catalog->stores.len; i++)
        if (str_list_has(catalog->stores.items[i]->words, word))
            return true;
    return false;
}

static bool is_own_folder(const Catalog *catalog, Str name)
{
    for (size_t i = 0; i < catalog->stores.len; i++) {
        StrList paths = catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++)
            if (path_within(paths.items[j], name, NULL))
                return true;
    }
    return false;
}

/* Whether the path that starts at `dot` holds a store, as far as the text spells it out. */
static bool folder_holds_store(Arena *arena, const Catalog *catalog, Str text, size_t dot)
{
    char before = str_at(text, dot - 1);
    if (is_word(before) || is_one_of(before, ")]?!"))
        return false; /* a member, as in config.codex */
    Str path = str_slice(text, dot, run_end(text, dot, "./-"));
    if (is_one_of(str_at(text, dot + path.len), "${*%#?[") && path_parent(path).len)
        path = path_parent(str_concat(arena, path, S("x")));
    path = path_clean(arena, path_join(arena, hole_text(arena, HOLE_HOME, S("")), path));
    return locate_stores(arena, catalog, path).len > 0;
}

/* codex_home, /mnt/codex-seed, codex-auth.tgz */
static bool is_called_a_home(const Catalog *catalog, Str text, size_t at)
{
    size_t start = at;
    while (start + NEARBY > at &&
           (is_word(str_at(text, start - 1)) || str_at(text, start - 1) == '-'))
        start--;
    Str name = str_slice(text, start, run_end(text, at, "-"));
    return name_has_word(name, S("home")) ||
           ((str_at(text, start - 1) == '/' || str_at(text, start + name.len) == '.') &&
            evidence_says(catalog, name, WORDS_SAVED));
}

/* Whether the text has the word as a component of a path, or as a string of its own. */
static bool has_component(Str text, Str word)
{
    for (size_t from = 0, at; (at = str_find(str_skip(text, from), word)) != NOT_FOUND;
         from += at + 1)
        if (is_one_of(str_at(text, from + at - 1), "/\\\"'`") &&
            is_one_of(str_at(text, from + at + word.len), "/\\\"'`"))
            return true;
    return false;
}

/* "opencode" is a store's folder, in a text that also says "share". */
static bool is_inner_folder(const Catalog *catalog, Str text, Str word)
{
    for (size_t i = 0; i < catalog->stores.len; i++) {
        StrList paths = catalog->stores.items[i]->paths;
        for (size_t j = 0; j < paths.len; j++) {
            Str rest = paths.items[j];
            for (Str outer = S(""), folder; str_next(&rest, '/', &folder); outer = folder)
                if (outer.len && str_eq(folder, word) && has_component(text, outer))
                    return true;
        }
    }
    return false;
}

/* `.${tool}`, ".%s" and "." + tool turn a harness's name into its folder. */
static bool computes_a_folder(Str text)
{
    for (size_t at = 0, found; (found = str_find_byte(str_skip(text, at), '.')) != NOT_FOUND;) {
        at += found + 1;
        if (is_word(str_at(text, at)) || !is_one_of(str_at(text, at - 2), "\"'`/"))
            continue;
        Str after = str_trim(str_slice(text, at + 1, at + 3));
        if (is_one_of(str_at(text, at), "${%#\\") ||
            (is_one_of(str_at(text, at), "\"'") && is_one_of(str_at(after, 0), "+.")))
            return true;
    }
    return false;
}

/* A path in a harness's folder leads back to that folder, in a text that takes paths apart. */
static bool takes_parents(Str text)
{
    return str_contains(text, S("dirname")) || str_contains(text, S(".parent")) ||
           str_contains(text, S(".Dir(")) || str_contains(text, S("LastPathComponent")) ||
           str_contains(text, S("GetDirectoryName")) || str_contains(text, S("Split-Path"));
}

bool mention_spells_way_to_store(Arena *arena, const Catalog *catalog, const Prefilter *names,
                                 Str text)
{
    Map words = {0}; /* the harnesses' names that stand bare */
    bool has_neighbour = false;
    for (size_t at = 0; (at = prefilter_find(names, text, at)) != NOT_FOUND; at++) {
        size_t start = at + (text.ptr[at] == '.');
        size_t end = start;
        while (is_alnum(str_at(text, end)))
            end++;
        Str word = str_slice(text, start, end);
        bool has_dot = str_at(text, start - 1) == '.';
        bool is_folder = has_dot && is_own_folder(catalog, str_slice(text, start - 1, end));
        bool is_longer = prefilter_name_at(names, text, at).len > end - at;
        if (!is_folder && (is_longer || !is_harness_word(catalog, word)))
            return true; /* a store's file, its variable or its keychain item */
        if (mention_is_in_comment(text, at))
            continue;
        if ((is_folder && folder_holds_store(arena, catalog, text, start - 1)) ||
            is_called_a_home(catalog, text, start) ||
            (!has_dot && map_add(arena, &words, word) && is_inner_folder(catalog, text, word)))
            return true;
        has_neighbour |= is_folder && str_at(text, end) == '/';
    }
    return (words.entries.len && computes_a_folder(text)) || (has_neighbour && takes_parents(text));
}

bool mention_may_be_store(Arena *arena, const Catalog *catalog, const Prefilter *names,
                          Language language, Str text)
{
    if (language == LANGUAGE_NONE || language_is_shell(language) ||
        language_carries_shell(language))
        return prefilter_matches(names, text);
    return mention_spells_way_to_store(arena, catalog, names, text);
}
