/*
 * Memory that is released all at once. It does not come from malloc(), which the program may have
 * replaced or instrumented, or be in the middle of when a signal handler enters a region.
 */
#ifndef RUNTIME_CORE_ARENA_H
#define RUNTIME_CORE_ARENA_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Starts zeroed. */
struct arena {
    struct arena_block *block;
    size_t used;
};

/* Zeroed memory at the start of a cache line, or NULL. Leaves errno alone. */
void *arena_allocate(struct arena *arena, size_t size);

/* Gives back the whole pages of an allocation that will not be used again. */
void arena_discard(void *memory, size_t size);

void arena_release(struct arena arena);

static inline size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

#endif
