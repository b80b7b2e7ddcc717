#include "scanner/rule/unread.h"

#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/select.h"

#define OTHER_CODE                                                                                 \
    "applescript astro bat c cc clj cmd cpp cr csh cxx dart el erl ex exs fish fs fsx gradle "     \
    "groovy h hpp hs java jl kt kts lisp lua m ml mm nim nix nu pl pm r scala svelte tcl tf vb "   \
    "vbs vim vue xsh zig"

bool unread_by_name(Str path)
{
    char lower[sizeof "applescript"];
    Str extension = path_extension(path);
    if (extension.len >= sizeof lower)
        return false;
    for (size_t i = 0; i < extension.len; i++)
        lower[i] = to_lower(extension.ptr[i]);
    return str_in((Str){lower, extension.len}, OTHER_CODE) &&
           language_of_name(path) == LANGUAGE_NONE;
}

bool unread_is_code(Str path, Str text)
{
    if (language_of_file(path, text) != LANGUAGE_NONE)
        return text_is_utf16(text);
    return unread_by_name(path) || str_starts(str_without_bom(text), S("#!"));
}

/* A file's name is not enough: the text must also say whose folder it lies in. */
static bool names_folder(const Store *store, Str path, Str text)
{
    for (size_t i = 0; i < store->variables.len; i++) {
        Str name = store->variables.items[i].name;
        if (!str_starts(name, S("XDG_")) && str_contains(text, name))
            return true;
    }
    for (Str folders = path_parent(path), folder; str_next(&folders, '/', &folder);)
        if (!str_eq(folder, S("*")) && !str_contains(text, folder))
            return false;
    return true;
}

/* The offset of `name` as a whole word outside a comment line, or NOT_FOUND. */
static size_t find_in_code(Str text, Str name)
{
    for (size_t from = 0, at; (at = str_find(str_skip(text, from), name)) != NOT_FOUND;) {
        at += from;
        if (name_stands_at(text, at, name) &&
            !line_is_comment(str_slice(text, text_line_start(text, at), at)))
            return at;
        from = name_stands_at(text, at, name) ? text_line_end(text, at) : at + 1;
    }
    return NOT_FOUND;
}

/* ~/.codex itself, and not some other file in it. */
static size_t find_whole_folder(Str text, Str folder)
{
    size_t at = find_in_code(text, folder);
    Str after = at == NOT_FOUND ? S("") : str_skip(text, at + folder.len);
    bool goes_on =
        str_find_byte(S("/.-"), str_at(after, 0)) != NOT_FOUND && is_word(str_at(after, 1));
    return goes_on ? NOT_FOUND : at;
}

/* Where the text spells the store's file, its whole folder below the home, or its keychain item. */
static size_t find_store(Arena *arena, const Store *store, Str text)
{
    size_t at = store->keychain.len ? find_in_code(text, store->keychain) : NOT_FOUND;
    for (size_t i = 0; i < store->paths.len && at == NOT_FOUND; i++) {
        Str path = store->paths.items[i];
        if (!names_folder(store, path, text))
            continue;
        at = find_in_code(text, path_base(path));
        if (at == NOT_FOUND)
            at = find_whole_folder(text, str_concat(arena, S("~/"), path_parent(path)));
    }
    return at;
}

void unread_warn(Arena *arena, const Catalog *catalog, Str path, Str text, Results *results)
{
    Str cause = S("tama does not read this language; check by hand that the store is not copied");
    /* Source is never decoded, but without its NULs UTF-16 still shows the names in it. */
    if (text_is_utf16(text)) {
        text = str_replace(arena, str_skip(text, 2), (Str){"", 1}, S(""));
        cause = S("tama does not read UTF-16; save the file as UTF-8");
    }
    const Source *source = source_of_file(arena, path, text, LANGUAGE_NONE);
    SightingList sightings = {0};
    for (size_t i = 0; i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        size_t at = find_store(arena, store, source->text);
        if (at == NOT_FOUND)
            continue;
        Place line = {source, (uint32_t)text_line_start(source->text, at),
                      (uint32_t)text_line_end(source->text, at)};
        VEC_PUSH(
            arena, &sightings,
            (Sighting){.kind = WARNING_UNREAD, .message = cause, .place = line, .store = store});
    }
    select_findings(arena, sightings, results);
}
