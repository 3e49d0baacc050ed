#include "runtime/core/arena.h"

#include "runtime/core/warn.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_BLOCK = 8192, LARGEST_STEP = 1 << 18 };

struct arena_block {
    struct arena_block *previous;
    size_t size;
};

static struct arena_block *map_block(struct arena_block *previous, size_t needed)
{
    int saved_errno = errno;
    size_t size = previous ? 2 * previous->size : FIRST_BLOCK;
    size = size < LARGEST_STEP ? size : LARGEST_STEP;
    size = size > needed ? size : round_up(needed, FIRST_BLOCK);
    /* Populated, so that no later page fault of ours falls into a region. */
    struct arena_block *block =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    errno = saved_errno;
    if (block == MAP_FAILED) {
        warn_of_short_memory();
        return NULL;
    }
    *block = (struct arena_block){previous, size};
    return block;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = round_up(size, CACHE_LINE);
    if (!arena->block || size > arena->block->size - arena->used) {
        struct arena_block *block = map_block(arena->block, CACHE_LINE + size);
        if (!block)
            return NULL;
        if (arena->block)
            arena_discard((char *)arena->block + arena->used, arena->block->size - arena->used);
        *arena = (struct arena){block, CACHE_LINE};
    }
    arena->used += size;
    return (char *)arena->block + arena->used - size;
}

void arena_discard(void *memory, size_t size)
{
    int saved_errno = errno;
    size_t page = (size_t)getpagesize(), before = -(uintptr_t)memory % page;
    if (size >= before + page)
        madvise((char *)memory + before, (size - before) / page * page, MADV_DONTNEED);
    errno = saved_errno;
}

void arena_release(struct arena arena)
{
    for (struct arena_block *block = arena.block, *previous; block; block = previous) {
        previous = block->previous;
        munmap(block, block->size);
    }
}
