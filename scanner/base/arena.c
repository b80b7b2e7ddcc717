#include "scanner/base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "scanner/base/error.h"

#if ARENA_POISONS
#include <sanitizer/asan_interface.h>
enum { GUARD = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GUARD = 0 };
#endif

enum { HUGE_PAGE = 2 << 20 };
enum { FIRST_BLOCK = 96 << 10, LARGEST_KEPT = 1 << 20, LARGEST_STEP = 8 << 20 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t size;
    char bytes[];
};

static void use_block(Arena *arena, ArenaBlock *block)
{
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + block->size;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
}

/* Filling a large block a page at a time costs more in faults than in work. */
static void *allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    void *memory = NULL;
    if (size >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, size) == 0) {
        madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

static void add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = allocate(sizeof *block + size);
    if (!block)
        die("out of memory");
    *block = (ArenaBlock){.older = arena->blocks, .size = size};
    use_block(arena, block);
}

static size_t next_block_size(const Arena *arena, size_t needed)
{
    size_t size = FIRST_BLOCK;
    if (arena->blocks)
        size = arena->blocks->size < LARGEST_STEP ? 2 * arena->blocks->size : LARGEST_STEP;
    return size < needed ? needed : size;
}

Arena arena_sized(size_t size)
{
    Arena arena = {0};
    add_block(&arena, size + GUARD + ARENA_ALIGNMENT);
    return arena;
}

void arena_reserve(Arena *arena, size_t size)
{
    if (!arena->next || size > (size_t)(arena->end - arena->next))
        add_block(arena, next_block_size(arena, size));
}

void arena_inherit(Arena *arena, Arena *spent)
{
    ArenaBlock *block = spent->blocks;
    if (block && block->size <= LARGEST_KEPT && block->size > (size_t)(arena->end - arena->next)) {
        spent->blocks = block->older;
        block->older = arena->blocks;
        use_block(arena, block);
    }
    arena_release(spent);
}

Arena arena_for_process(void)
{
#ifdef MAP_POPULATE
    enum { MAPPED = 48 << 10 };
    char *pages = mmap(NULL, MAPPED, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages != MAP_FAILED) {
        ASAN_POISON_MEMORY_REGION(pages, MAPPED);
        return (Arena){.next = pages, .end = pages + MAPPED};
    }
#endif
    return (Arena){0};
}

size_t arena_footprint(const Arena *arena)
{
    size_t size = 0;
    for (const ArenaBlock *block = arena->blocks; block; block = block->older)
        size += block->size;
    return size;
}

char *arena_bytes(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        die("out of memory");
    size_t taken = (size + GUARD + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    arena_reserve(arena, taken);
    char *bytes = arena->next;
    arena->next += taken;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        die("out of memory");
    return memset(arena_bytes(arena, total), 0, total);
}

void *arena_enlarge(Arena *arena, const void *items, size_t len, size_t *cap, size_t size)
{
    *cap = len < 2 ? 4 : 2 * len;
    char *larger = arena_bytes(arena, *cap * size);
    return len ? memcpy(larger, items, len * size) : larger;
}

/* The largest block of a modest size stays, since fresh pages cost more than filling them does. */
void arena_reset(Arena *arena)
{
    ArenaBlock *kept = NULL;
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        if (!kept && block->size <= LARGEST_KEPT)
            kept = block;
        else
            free(block);
    }
    *arena = (Arena){0};
    if (kept) {
        kept->older = NULL;
        use_block(arena, kept);
    }
}

void arena_release(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}

/* By default glibc gives large blocks back to the kernel, which must then clear them again. */
void arena_prepare(size_t expected)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 * LARGEST_STEP);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_STEP);
    mallopt(M_TOP_PAD, LARGEST_KEPT);
    if (expected < LARGEST_KEPT)
        return;
    /* Once freed, the large pages stay in the heap and are handed out next. Aligning them leaves a
     * gap of small pages, which would go first. So the gap is taken and never used; the pointer is
     * volatile, or the compiler would drop that. */
    static void *volatile small_pages;
    size_t pages =
        ((expected < LARGEST_STEP ? expected : LARGEST_STEP) + HUGE_PAGE / 2) / HUGE_PAGE;
    void *large = allocate(pages * HUGE_PAGE);
    small_pages = malloc(FIRST_BLOCK);
    size_t gap = (uintptr_t)large - (uintptr_t)small_pages;
    if (gap > (size_t)2 * FIRST_BLOCK && gap < LARGEST_STEP)
        small_pages = realloc(small_pages, gap - FIRST_BLOCK / 2);
    free(large);
#else
    (void)expected;
#endif
}
