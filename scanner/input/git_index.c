#include "scanner/input/git_index.h"

#include <errno.h>

#include "scanner/base/file.h"
#include "scanner/base/limits.h"

enum {
    HEADER_BYTES = 12,
    MODE_AT = 24,
    ID_AT = 40,
    FLAGS_AT = ID_AT + GIT_ID_BYTES,
    SHORTEST_ENTRY = FLAGS_AT + 4,
    FLAG_EXTENDED = 0x4000,
    FLAG_STAGE = 0x3000,
    FLAG_INTENT_TO_ADD = 0x2000,
    PADDING = 8,
    VERSION_OF_SHORT_PATHS = 4,
};

/* Big-endian; what lies past the end counts as zeros. */
static uint32_t number_at(Str bytes, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)str_at(bytes, at + i);
    return number;
}

/* How many bytes to drop from the path before. Each byte but the last has its top bit set. */
static size_t take_dropped(Str *rest)
{
    size_t count = 0;
    for (unsigned byte = 0x80, i = 0; byte & 0x80 && i < sizeof(uint32_t); i++) {
        byte = (unsigned char)str_at(*rest, 0);
        count = (i ? (count + 1) << 7 : 0) | (byte & 0x7f);
        *rest = str_skip(*rest, 1);
    }
    return count;
}

static bool take_entry(Arena *arena, Str *rest, uint32_t version, GitIndex *index)
{
    Str whole = *rest;
    uint32_t flags = number_at(whole, FLAGS_AT, 2);
    uint32_t more_flags = flags & FLAG_EXTENDED ? number_at(whole, FLAGS_AT + 2, 2) : 0;
    *rest = str_skip(whole, FLAGS_AT + (flags & FLAG_EXTENDED ? 4 : 2));
    Str before = index->entries.len ? index->entries.items[index->entries.len - 1].path : S("");
    size_t dropped = version == VERSION_OF_SHORT_PATHS ? take_dropped(rest) : before.len;
    size_t end = str_find_byte(*rest, '\0');
    if (end == NOT_FOUND || dropped > before.len)
        return false;
    Str path = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + 1);
    if (version == VERSION_OF_SHORT_PATHS)
        path = str_concat(arena, str_slice(before, 0, before.len - dropped), path);
    else
        *rest = str_skip(*rest, (PADDING - (whole.len - rest->len) % PADDING) % PADDING);
    index->entries.items[index->entries.len++] = (IndexEntry){
        .path = path,
        .id = (const unsigned char *)whole.ptr + ID_AT,
        .mode = number_at(whole, MODE_AT, 4),
        .is_conflict = flags & FLAG_STAGE,
        .is_only_promised = more_flags & FLAG_INTENT_TO_ADD,
    };
    return str_compare(before, path) <= 0;
}

/* "NAME\0ENTRIES SUBFOLDERS\n", the tree's id unless ENTRIES is -1, and then the subfolders. */
static bool take_folder(Arena *arena, Str *rest, Str outer, unsigned depth, GitIndex *index)
{
    Str name, entries, subfolders;
    size_t count = 0;
    if (!str_next(rest, '\0', &name) || !str_next(rest, ' ', &entries) ||
        !str_next(rest, '\n', &subfolders) || !str_to_size(subfolders, &count) ||
        depth > LIMIT_NESTING)
        return false;
    Str path = depth ? str_concat(arena, str_concat(arena, outer, name), S("/")) : outer;
    IndexFolder *folder = NEW(arena, IndexFolder);
    if (str_to_size(entries, &folder->entries)) {
        if (rest->len < GIT_ID_BYTES)
            return false;
        folder->id = (const unsigned char *)rest->ptr;
        *rest = str_skip(*rest, GIT_ID_BYTES);
        map_put(arena, &index->folders, path, folder);
    }
    while (count && take_folder(arena, rest, path, depth + 1, index))
        count--;
    return count == 0;
}

/* An extension whose name starts in lower case changes what the entries mean. */
static bool read_extensions(Arena *arena, Str rest, GitIndex *index)
{
    while (rest.len > GIT_ID_BYTES) {
        size_t size = number_at(rest, 4, 4);
        Str data = str_slice(rest, PADDING, PADDING + size);
        if (!is_upper(rest.ptr[0]) ||
            (str_starts(rest, S("TREE")) && !take_folder(arena, &data, S(""), 0, index)))
            return false;
        rest = str_skip(rest, PADDING + size);
    }
    return rest.len == GIT_ID_BYTES;
}

bool git_index_load(Arena *arena, const char *path, GitIndex *index)
{
    *index = (GitIndex){0};
    Str bytes;
    Error ignored; /* git is asked next, and says what is wrong */
    if (!file_read(arena, path, LIMIT_GIT_INDEX, &bytes, &ignored))
        return errno == ENOENT;
    uint32_t version = number_at(bytes, 4, 4);
    size_t count = number_at(bytes, 8, 4);
    if (!str_starts(bytes, S("DIRC")) || version < 2 || version > VERSION_OF_SHORT_PATHS ||
        count > bytes.len / SHORTEST_ENTRY)
        return false;
    index->entries.items = (IndexEntry *)(void *)arena_bytes(arena, count * sizeof(IndexEntry));
    Str rest = str_skip(bytes, HEADER_BYTES);
    while (index->entries.len < count)
        if (!take_entry(arena, &rest, version, index))
            return false;
    return read_extensions(arena, rest, index);
}
