#include "scanner/input/archive_name.h"

#include "scanner/base/path.h"
#include "scanner/model/source.h"

enum { LONGEST_EXTENSION = 8 };

static bool has_extension(Str name, const char *extensions)
{
    char lower[LONGEST_EXTENSION];
    Str extension = path_extension(name);
    for (size_t i = 0; i < extension.len && i < sizeof lower; i++)
        lower[i] = to_lower(extension.ptr[i]);
    return extension.len <= sizeof lower && str_in((Str){lower, extension.len}, extensions);
}

Str archive_uncompressed_name(Str name)
{
    return has_extension(name, "gz xz bz2 zst lz4 lz lzma z") ? path_stem(name) : S("");
}

bool archive_is_compressed_text(Str name)
{
    Str inner = archive_uncompressed_name(name);
    return language_of_name(inner) != LANGUAGE_NONE || has_extension(inner, "json");
}

bool archive_named(Str name)
{
    Str inner = archive_uncompressed_name(name);
    if (inner.len)
        return has_extension(inner, "tar cpio") || archive_is_compressed_text(name);
    return has_extension(name, "tar tgz tbz tbz2 txz tzst zip whl egg crate gem jar vsix deb 7z");
}

bool archive_keeps_blobs(Str folder)
{
    return path_ends(folder, S("blobs/sha256"), NULL) || path_ends(folder, S("blobs/sha512"), NULL);
}
