/* An archive inside another is read straight from its stream. */
#include "scanner/input/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/input/gunzip.h"
#include "scanner/input/zip.h"

enum { BLOCK = 64 << 10, HEADER_BYTES = 512, MAGIC_BYTES = 4 };

/* Past this size, a zip file that comes from a stream is read without its directory. */
#define LIMIT_HELD_ZIP (64 * MIB)

/* The whole of an outermost archive. */
typedef struct {
    Unpacker *unpacker;
    uint64_t unpacked;
    Arena scratch;
    char drained[BLOCK];
} Unpacking;

/* One archive, at any depth. */
typedef struct {
    Unpacking *whole;
    struct archive *reader;
    Str path;
    unsigned depth;
    bool broken;           /* the failure has been reported, and nothing more can be read */
    uint64_t member_left;  /* of the size that the current member declares */
    ArchiveInput seekable; /* where libarchive reads a file or memory itself; or else */
    Stream *source;
    Str peeked;        /* taken from the source, and not yet fed */
    char block[BLOCK]; /* from the source */
} Archive;

static bool is_layer(Str start)
{
    return start.len && start.ptr[0] != '{';
}

/* Formats are named one by one: "all" would take some texts for archives, and would run other
 * programs to decompress. */
static Archive *archive_new(Unpacking *whole, Arena *arena, Str path, unsigned depth)
{
    static int (*const supports[])(struct archive *) = {
        archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
        archive_read_support_filter_xz,   archive_read_support_filter_lzma,
        archive_read_support_filter_lzip, archive_read_support_filter_zstd,
        archive_read_support_filter_lz4,  archive_read_support_filter_compress,
        archive_read_support_format_tar,  archive_read_support_format_ar,
        archive_read_support_format_cpio, archive_read_support_format_7zip,
    };
    struct archive *reader = archive_read_new();
    if (!reader)
        die("out of memory");
    for (size_t i = 0; i < COUNT_OF(supports); i++)
        supports[i](reader);
    if (archive_is_compressed_text(path))
        archive_read_support_format_raw(reader);

    Archive *archive = NEW(arena, Archive);
    archive->whole = whole;
    archive->reader = reader;
    archive->path = path;
    archive->depth = depth;
    return archive;
}

static void report(Unpacking *whole, Str path, const char *cause)
{
    whole->unpacker->report(whole->unpacker, path, cause);
}

static void describe_damage(Archive *archive, Error *error)
{
    Str cause = str_trim(str_from(archive_error_string(archive->reader)));
    if (cause.len == 0)
        cause = S("it is damaged or cut short");
    fail(error, "cannot read the archive: %.*s", STR_ARG(cause));
}

static bool over_limit(const Unpacking *whole)
{
    return whole->unpacked > LIMIT_ARCHIVE_BYTES;
}

static bool spend(Unpacking *whole, uint64_t bytes, Error *error)
{
    whole->unpacked += bytes > LIMIT_ARCHIVE_BYTES ? LIMIT_ARCHIVE_BYTES + 1 : bytes;
    return !over_limit(whole) || fail(error, "the archive is over the limit of %u GiB unpacked",
                                      (unsigned)(LIMIT_ARCHIVE_BYTES >> 30));
}

/* A declared size is spent before a byte is unpacked; only what exceeds it is spent here. */
static ssize_t read_member(Stream *stream, char *into, size_t size, Error *error)
{
    Archive *archive = stream->context;
    ssize_t got = archive_read_data(archive->reader, into, size);
    if (got < 0) {
        archive->broken |= got == ARCHIVE_FATAL;
        describe_damage(archive, error);
        return -1;
    }
    uint64_t declared = archive->member_left < (uint64_t)got ? archive->member_left : (uint64_t)got;
    archive->member_left -= declared;
    return spend(archive->whole, (uint64_t)got - declared, error) ? got : -1;
}

static Stream member_stream(Archive *archive)
{
    return (Stream){.read = read_member, .fd = -1, .context = archive};
}

static la_ssize_t feed(struct archive *reader, void *context, const void **block)
{
    Archive *archive = context;
    if (archive->peeked.len) {
        Str peeked = archive->peeked;
        archive->peeked = S("");
        *block = peeked.ptr;
        return (la_ssize_t)peeked.len;
    }
    Error error;
    ssize_t got = archive->source->read(archive->source, archive->block, BLOCK, &error);
    if (got < 0) {
        report(archive->whole, archive->path, error.text);
        archive->broken = true;
        archive_set_error(reader, EIO, "%s", error.text);
    }
    *block = archive->block;
    return got;
}

/* Where it can seek, libarchive reads a zip file by the directory at its end, and so notices when
 * that is lost. */
static int open_seekable(Archive *archive, ArchiveInput input)
{
    archive->seekable = input;
    archive_read_support_format_zip_seekable(archive->reader);
    return input.fd < 0
               ? archive_read_open_memory(archive->reader, input.bytes.ptr, input.bytes.len)
               : archive_read_open_fd(archive->reader, input.fd, BLOCK);
}

/* Reads `first` and then `rest`, which may be NULL. */
static int open_stream(Archive *archive, Arena *arena, Str first, Stream *rest)
{
    Stream *source = gunzip_stream(arena, first, rest);
    Buf held = {.arena = arena};
    Error error;
    Filled filled = stream_fill(source, &held, MAGIC_BYTES, &error);
    bool is_zip = filled == FILL_MORE && str_is(buf_str(&held), "PK\3\4");
    if (is_zip)
        filled = stream_fill(source, &held, LIMIT_HELD_ZIP, &error);
    if (filled == FILL_FAILED) {
        report(archive->whole, archive->path, error.text);
        archive->broken = true;
        return ARCHIVE_FATAL;
    }
    if (is_zip && filled == FILL_ENDED)
        return open_seekable(archive, (ArchiveInput){buf_str(&held), -1});
    archive->source = source;
    archive->peeked = buf_str(&held);
    archive_read_support_format_zip_streamable(archive->reader);
    return archive_read_open(archive->reader, archive, NULL, feed, NULL);
}

/* Reads to the end, for the sake of a checksum there, and within the limit. */
static void drain(Archive *archive, Stream *stream, Str path)
{
    Unpacking *whole = archive->whole;
    Error error;
    for (ssize_t got = 1; got > 0 && !archive->broken && !over_limit(whole);) {
        got = stream->read(stream, whole->drained, BLOCK, &error);
        if (got < 0 || (stream == archive->source && !spend(whole, (uint64_t)got, &error)))
            report(whole, path, error.text);
    }
}

static bool read_archive(Archive *archive, int opened);

/* `first` has been taken from the member already. */
static void read_inner(Archive *outer, Arena *arena, const Member *member, Str first)
{
    if (outer->depth == LIMIT_ARCHIVE_DEPTH) {
        Str cause = str_format(arena, "archives are nested past the limit of %d", outer->depth);
        report(outer->whole, member->path, cause.ptr);
        return;
    }
    Archive *inner = archive_new(outer->whole, arena, member->path, outer->depth + 1);
    read_archive(inner, open_stream(inner, arena, first, member->stream));
}

/* A blob's name is only its digest, so its first byte says whether it is a layer. */
static void read_blob(Archive *outer, Arena *arena, Member blob)
{
    Buf first = {.arena = arena};
    Error error;
    if (stream_fill(blob.stream, &first, 1, &error) == FILL_FAILED) {
        report(outer->whole, blob.path, error.text);
    } else if (is_layer(buf_str(&first))) {
        read_inner(outer, arena, &blob, buf_str(&first));
    } else {
        blob.stream = gunzip_stream(arena, buf_str(&first), blob.stream);
        outer->whole->unpacker->visit(outer->whole->unpacker, &blob);
    }
}

static Str member_name(Archive *archive, Arena *arena, struct archive_entry *entry)
{
    if (archive_format(archive->reader) == ARCHIVE_FORMAT_RAW)
        return archive_uncompressed_name(
            str_skip(archive->path, str_find_last_byte(archive->path, '!') + 1));
    Str name = str_from(archive_entry_pathname(entry));
    return name.len ? path_clean(arena, name) : S("");
}

static void read_entry(Archive *archive, Arena *arena, struct archive_entry *entry)
{
    Unpacking *whole = archive->whole;
    Str name = member_name(archive, arena, entry);
    Str path = str_format(arena, "%.*s!%.*s", STR_ARG(archive->path), STR_ARG(name));
    Stream stream = member_stream(archive);
    Member member = {name, path, archive->depth, archive_entry_mtime(entry), &stream};
    bool sized = archive_entry_size_is_set(entry);
    archive->member_left = sized ? (uint64_t)archive_entry_size(entry) : 0;

    Error error;
    const Patterns *excludes = whole->unpacker->excludes;
    bool has_content = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
    bool excluded = patterns_drop(excludes, name, false) || patterns_drop(excludes, path, false);
    bool read = has_content && !excluded;
    if (!spend(whole, archive->member_left + HEADER_BYTES, &error))
        report(whole, archive->path, error.text);
    else if (read && name.len == 0)
        report(whole, archive->path, "cannot read the name of a file in the archive");
    else if (read && archive_named(name))
        read_inner(archive, arena, &member, S(""));
    else if (read && archive_keeps_blobs(path_dir(name)))
        read_blob(archive, arena, member);
    else if (read)
        whole->unpacker->visit(whole->unpacker, &member);
    /* A member that declares no size has to be unpacked to be measured. */
    if (!sized)
        drain(archive, &stream, path);
}

static bool is_success(int status)
{
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

/* For the damage that libarchive passes over. */
static void check_end(Archive *archive)
{
    bool is_zip = archive_format(archive->reader) == ARCHIVE_FORMAT_ZIP;
    Error error;
    if (archive->source) {
        drain(archive, archive->source, archive->path);
    } else if (is_zip && !zip_check_names(archive->seekable.fd, archive->seekable.bytes, &error)) {
        fail(&error, "cannot read the archive: %s", error.text);
        report(archive->whole, archive->path, error.text);
    }
}

/* `opened` is what opening it gave. Frees the reader. */
static bool read_archive(Archive *archive, int opened)
{
    Arena arena = {0};
    int status = opened;
    bool is_archive = archive->depth > 1 || archive_named(archive->path);
    while (is_success(status) && !archive->broken && !over_limit(archive->whole)) {
        struct archive_entry *entry = NULL;
        status = archive_read_next_header(archive->reader, &entry);
        if (is_success(status)) {
            is_archive = true;
            read_entry(archive, &arena, entry);
            arena_reset(&arena);
        }
    }
    Error error;
    if (status == ARCHIVE_EOF) {
        check_end(archive);
    } else if (!is_success(status) && is_archive && !archive->broken) {
        describe_damage(archive, &error);
        report(archive->whole, archive->path, error.text);
    }
    Unpacker *unpacker = archive->whole->unpacker;
    if (unpacker->leave)
        unpacker->leave(unpacker, archive->path, archive->depth);
    archive_read_free(archive->reader);
    arena_release(&arena);
    return is_archive;
}

/* libarchive gives names in the thread's locale, and none at all for one it cannot spell there. */
static locale_t utf8_locale;

static void load_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8_locale)
        utf8_locale = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

static int open_outermost(Archive *archive, ArchiveInput input)
{
    char magic[MAGIC_BYTES] = {0};
    bool has_file = input.fd >= 0;
    bool can_seek =
        !has_file || (input.bytes.len == 0 && pread(input.fd, magic, sizeof magic, 0) >= 0);
    Str start = has_file ? (Str){magic, sizeof magic} : input.bytes;
    bool is_empty_zip = str_starts(start, S("PK\5\6")); /* which only the streaming reader takes */
    if (can_seek && !is_empty_zip && !is_gzip(start))
        return open_seekable(archive, input);
    Arena *arena = &archive->whole->scratch;
    Stream *file = NEW(arena, Stream);
    *file = stream_of_file(input.fd);
    return open_stream(archive, arena, input.bytes, has_file ? file : NULL);
}

bool unpack(Unpacker *unpacker, Str path, ArchiveInput input)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    locale_t before = uselocale(utf8_locale);
    Unpacking whole = {.unpacker = unpacker};
    Archive *archive = archive_new(&whole, &whole.scratch, path, 1);
    bool is_archive = read_archive(archive, open_outermost(archive, input));
    arena_release(&whole.scratch);
    uselocale(before);
    return is_archive;
}
