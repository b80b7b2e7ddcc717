/* Memory by lifetime: allocate freely, release in one step. A zeroed Arena is ready for use.
 * Allocation never fails; running out of memory ends the process through die(). */
#ifndef TAMA_BASE_ARENA_H
#define TAMA_BASE_ARENA_H

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next, *end;
    ArenaBlock *blocks;
} Arena;

/* Zeroed and aligned for pointers and 64-bit numbers. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* The same, but not zeroed. */
char *arena_bytes(Arena *arena, size_t size) __attribute__((returns_nonnull));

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

#define NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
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

/* For VEC_PUSH: `items`, or a larger copy of it, with room for one more. */
void *arena_grow(Arena *arena, void *items, size_t len, size_t *cap, size_t size)
    __attribute__((returns_nonnull));

#endif
