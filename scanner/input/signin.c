#include "scanner/input/signin.h"

#include "scanner/base/glob.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/input/token.h"
#include "scanner/model/source.h"
#include "scanner/rule/prefilter.h"

/* How far a token's object may reach on either side of it, and its key before that. */
enum { OBJECT_REACH = 16 << 10, KEY_REACH = 128 };

/* The least that an encrypted store holds, and the most of it that is looked at. */
enum { SHORTEST_ENCRYPTED = 64, ENCRYPTED_SAMPLE = 1024 };

typedef struct {
    const Store *store;
    Str file;    /* the name of its file, which may hold a `*` */
    Str pattern; /* its path below any folder, and with any ending */
} StoreFile;

struct Recogniser {
    StoreList stores;
    VEC(StoreFile) files;
    const Prefilter *fields;
};

static Str first_word(Str words)
{
    return str_slice(words, 0, str_find_byte(words, ' '));
}

const Recogniser *recogniser_new(Arena *arena, const Catalog *catalog)
{
    Recogniser *recogniser = NEW(arena, Recogniser);
    recogniser->stores = catalog->stores;
    StrList fields = {0};
    for (size_t i = 0; i < catalog->stores.len; i++) {
        const Store *store = catalog->stores.items[i];
        for (size_t j = 0; j < store->paths.len; j++) {
            Str path = store->paths.items[j];
            Str pattern = str_format(arena, "**/%.*s*", STR_ARG(path));
            VEC_PUSH(arena, &recogniser->files, (StoreFile){store, path_base(path), pattern});
        }
        for (size_t j = 0; j < store->marks.len; j++)
            if (!str_list_has(fields, first_word(store->marks.items[j])))
                VEC_PUSH(arena, &fields, first_word(store->marks.items[j]));
    }
    recogniser->fields = prefilter_new(arena, fields);
    return recogniser;
}

/* ---- What the path says */

bool signin_suits_name(const Recogniser *recogniser, Str name)
{
    for (size_t i = 0; i < recogniser->files.len; i++)
        if (str_at(name, 0) == recogniser->files.items[i].file.ptr[0] &&
            str_starts(name, recogniser->files.items[i].file))
            return true;
    return str_contains(name, S(".json")) || str_contains(name, S("auth")) ||
           str_contains(name, S("cred"));
}

static bool has_word(Str text, Str word)
{
    for (size_t at = 0; at + word.len <= text.len; at++)
        if (str_eq_nocase(str_slice(text, at, at + word.len), word) &&
            !is_alnum(str_at(text, at - 1)) && !is_alnum(str_at(text, at + word.len)))
            return true;
    return false;
}

static bool names_harness(Str path, const Store *store)
{
    return has_word(path, store->id);
}

/* The store of "old/.codex/auth.json.bak", or of "codex-work/auth.json". */
static const Store *store_named(const Recogniser *recogniser, Str path)
{
    Str name = path_base(path);
    const Store *named = NULL;
    for (size_t i = 0; i < recogniser->files.len; i++) {
        const StoreFile *file = &recogniser->files.items[i];
        bool has_name = str_starts(name, file->file);
        bool has_ending = str_at(file->file, 0) == '*' && str_ends(name, str_skip(file->file, 1));
        if ((has_name || has_ending) && glob_match(file->pattern, path, GLOB_PATH))
            return file->store;
        if (has_name && names_harness(path_base(path_dir(path)), file->store))
            named = file->store;
    }
    return named;
}

/* ---- What the text says */

static bool is_database(Str start)
{
    return str_starts(start, S("SQLite format 3")) || str_starts(start, S("\x37\x7f\x06"));
}

static bool is_json(Str start)
{
    char first = str_at(str_trim(str_without_bom(start)), 0);
    return first == '{' || first == '[';
}

static bool has_table(Str schema, Str name)
{
    for (size_t at; (at = str_find(schema, S("CREATE TABLE "))) != NOT_FOUND;) {
        schema = str_skip(schema, at + strlen("CREATE TABLE "));
        Str table = is_word(str_at(schema, 0)) ? schema : str_skip(schema, 1);
        if (str_strip_prefix(&table, name) && !is_word(str_at(table, 0)))
            return true;
    }
    return false;
}

/* In a database, what stands with a token is the name of its table. */
static const Store *store_of_schema(const Recogniser *recogniser, Str schema)
{
    for (size_t i = 0; i < recogniser->stores.len; i++) {
        const Store *store = recogniser->stores.items[i];
        for (size_t j = 0; j < store->marks.len; j++) {
            Str table = store->marks.items[j];
            if (str_next(&table, ' ', &(Str){0}) && table.len && has_table(schema, table))
                return store;
        }
    }
    return NULL;
}

/* The braces around `offset`, with the key before them; or all that is near, if there are none. */
static Str object_around(Str text, size_t offset)
{
    size_t start = offset;
    for (size_t depth = 1; depth && start && offset - start < OBJECT_REACH;) {
        char c = text.ptr[--start];
        depth = depth + (c == '}') - (c == '{');
    }
    for (size_t brace = start; start && brace - start < KEY_REACH; start--)
        if (text.ptr[start - 1] == ',' || text.ptr[start - 1] == '{')
            break;
    size_t end = offset;
    for (size_t depth = 1; depth && end < text.len && end - offset < OBJECT_REACH; end++)
        depth = depth + (text.ptr[end] == '{') - (text.ptr[end] == '}');
    return str_slice(text, start, end);
}

static bool mark_fits(Str mark, Str field, Str object)
{
    Str word;
    bool fits = str_next(&mark, ' ', &word) && str_eq(word, field);
    while (fits && str_next(&mark, ' ', &word))
        fits = str_contains(object, word);
    return fits;
}

/* Of harnesses that share a format, the one that the path names; or else the one whose mark says
 * most. */
static const Store *store_marked(const Recogniser *recogniser, Str path, Str field, Str object)
{
    const Store *marked = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < recogniser->stores.len; i++) {
        const Store *store = recogniser->stores.items[i];
        for (size_t j = 0; j < store->marks.len; j++) {
            Str mark = store->marks.items[j];
            if (!mark_fits(mark, field, object))
                continue;
            if (names_harness(path, store))
                return store;
            if (mark.len >= longest) {
                marked = store;
                longest = mark.len;
            }
        }
    }
    return marked;
}

/* The name that starts at `offset`, if an issued token follows it. */
static Str issued_field(Str text, size_t offset)
{
    size_t end = offset;
    while (is_word(str_at(text, end)) && end - offset < KEY_REACH)
        end++;
    bool issued = token_looks_issued(token_after_field(str_skip(text, end)));
    return issued ? str_slice(text, offset, end) : S("");
}

static SignIn find_marked(const Recogniser *recogniser, Str path, Str text)
{
    for (size_t at = 0; (at = prefilter_find(recogniser->fields, text, at)) != NOT_FOUND; at++) {
        Str field = issued_field(text, at);
        const Store *store =
            field.len ? store_marked(recogniser, path, field, object_around(text, at)) : NULL;
        if (store)
            return (SignIn){store, field, text_line_at(text, at)};
    }
    return (SignIn){0};
}

/* For a file that is this store's, if it is any store's. */
static SignIn find_fields(const Store *store, Str text)
{
    StrList fields = store->marks.len ? store->marks : store->token_fields;
    for (size_t i = 0; i < fields.len; i++) {
        Str field = first_word(fields.items[i]);
        for (size_t at = 0, next; (next = str_find(str_skip(text, at), field)) != NOT_FOUND; at++) {
            at += next;
            if (str_eq(issued_field(text, at), field))
                return (SignIn){store, field, text_line_at(text, at)};
        }
    }
    return (SignIn){0};
}

/* Nothing can be read in an encrypted store: it is bytes that are no text, or one long token. */
static bool is_encrypted(Str text)
{
    Str sample = str_trim(str_slice(text, 0, ENCRYPTED_SAMPLE));
    if (sample.len < SHORTEST_ENCRYPTED || is_json(sample) || is_database(sample))
        return false;
    size_t strange = 0;
    for (size_t at = 0, length; at < sample.len; at += length ? length : 1) {
        length = text_decode(str_skip(sample, at), &(uint32_t){0});
        strange += length == 0;
    }
    return strange > SHORTEST_ENCRYPTED / 4 ||
           (str_find_byte(sample, ' ') == NOT_FOUND && token_looks_issued(sample));
}

/* ---- Reading */

/* Base 64 of a JSON object, as account switchers and secret stores keep one, becomes that JSON. */
static void decode_in_place(Buf *window)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = 0;
    unsigned bits = 0;
    unsigned count = 0;
    for (size_t i = 0; i < window->len; i++) {
        const char *digit = memchr(digits, window->bytes[i], sizeof digits - 1);
        if (!digit)
            continue;
        bits = bits << 6 | (unsigned)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            window->bytes[length++] = (char)(bits >> count);
        }
    }
    window->len = length;
}

static bool is_encoded_json(Str start)
{
    return str_in(str_slice(start, 0, 3), "eyJ eyA ewo ew0");
}

/* A harness's own database is read to its end, whatever its size, in pieces that overlap. */
static bool search_database(const Store *store, Stream *stream, Buf *window, Filled filled,
                            SignIn *found, Error *error)
{
    for (; filled != FILL_FAILED; filled = stream_fill(stream, window, LIMIT_SIGN_IN, error)) {
        *found = find_fields(store, buf_str(window));
        found->line = 1;
        if (found->store || filled == FILL_ENDED)
            return true;
        memmove(window->bytes, window->bytes + window->len - OBJECT_REACH, OBJECT_REACH);
        window->len = OBJECT_REACH;
    }
    return false;
}

bool signin_find(const Recogniser *recogniser, Str path, Stream *stream, Buf *window, SignIn *found,
                 Error *error)
{
    *found = (SignIn){0};
    Filled filled = stream_fill(stream, window, LIMIT_SIGN_IN_START, error);
    Str text = buf_str(window);
    bool is_data = is_json(text) || is_database(text) || is_encoded_json(text);
    if (filled == FILL_MORE && is_data)
        filled = stream_fill(stream, window, LIMIT_SIGN_IN, error);
    if (filled == FILL_FAILED)
        return false;
    Language language = is_data ? LANGUAGE_NONE : language_of_name(path);
    if (language != LANGUAGE_NONE && !language_is_shell(language) &&
        !language_carries_shell(language))
        return true; /* a token in a program's source is a test's */

    const Store *named = store_named(recogniser, path);
    text = buf_str(window);
    if (is_database(text) && (named || (named = store_of_schema(recogniser, text))))
        return search_database(named, stream, window, filled, found, error);
    if (is_encoded_json(text)) {
        decode_in_place(window);
        text = buf_str(window);
    }
    if (named)
        *found = is_encrypted(text) ? (SignIn){named, S(""), 1} : find_fields(named, text);
    if (!found->store)
        *found = find_marked(recogniser, path, text);
    return true;
}
