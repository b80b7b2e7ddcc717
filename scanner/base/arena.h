/* Memory by lifetime: allocate freely, release in one step. A zeroed Arena is ready for use.
 * Allocation never fails; running out of memory ends the process through die(). */
#ifndef TAMA_BASE_ARENA_H
#define TAMA_BASE_ARENA_H

#include <stddef.h>
#include <string.h>

/* Under AddressSanitizer only the bytes handed out are addressable, as with malloc. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONS 1
#endif
#endif
#if !defined(ARENA_POISONS) && defined(__SANITIZE_ADDRESS__)
#define ARENA_POISONS 1
#elif !defined(ARENA_POISONS)
#define ARENA_POISONS 0
#endif

enum { ARENA_ALIGNMENT = 8 };

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next, *end;
    ArenaBlock *blocks;
} Arena;

/* Zeroed and aligned for pointers and 64-bit numbers. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* The same, but not zeroed. */
char *arena_bytes(Arena *arena, size_t size) __attribute__((returns_nonnull));

/* The same for one small object, whose usual case is worth having in line. */
static inline void *arena_object(Arena *arena, size_t size)
{
    size_t taken = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    char *bytes = arena->next;
    if (ARENA_POISONS || !bytes || taken > (size_t)(arena->end - bytes))
        return arena_bytes(arena, size);
    arena->next += taken;
    return bytes;
}

/* Makes room for `size` bytes in one block. */
void arena_reserve(Arena *arena, size_t size);

/* Releases `spent`, but gives its last block to `arena` if that has less room left. Such memory
 * has been paid for, in page faults. */
void arena_inherit(Arena *arena, Arena *spent);

/* For an arena that is expected to hold about `size` bytes, and of which many are kept. */
Arena arena_sized(size_t size);

/* For a short-lived process: its first pages come in one system call, and last until it ends. */
Arena arena_for_process(void);

/* The bytes of all its blocks. */
size_t arena_footprint(const Arena *arena);

/* Frees everything allocated, keeping one block for the next use. */
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

/* For a program that is about to fill and free many arenas: has the allocator keep freed blocks at
 * hand, and take large pages from the kernel if the `expected` bytes make that cheaper. */
void arena_prepare(size_t expected);

#define NEW(arena, type) ((type *)memset(arena_object(arena, sizeof(type)), 0, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array in an arena; zeroed, it is empty. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t len, cap;                                                                           \
    }

/* Appends an item. `vec` is a pointer, and is evaluated more than once. The item is
 * evaluated after the array has grown, so computing it must not push to the same array. */
#define VEC_PUSH(arena, vec, ...)                                                                  \
    ((vec)->items =                                                                                \
         arena_grow(arena, (vec)->items, (vec)->len, &(vec)->cap, sizeof *(vec)->items),           \
     (void)((vec)->items[(vec)->len++] = (__VA_ARGS__)))

void *arena_enlarge(Arena *arena, const void *items, size_t len, size_t *cap, size_t size)
    __attribute__((returns_nonnull));

/* For VEC_PUSH: `items`, or a larger copy of it, with room for one more. */
static inline void *arena_grow(Arena *arena, void *items, size_t len, size_t *cap, size_t size)
{
    return items && len < *cap ? items : arena_enlarge(arena, items, len, cap, size);
}

#endif
