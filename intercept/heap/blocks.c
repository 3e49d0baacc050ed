#include "intercept/heap/blocks.h"

#include "base/map.h"
#include "intercept/heap/level.h"
#include "intercept/heap/sites.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SHARD_COUNT = 64, SHARD_SHIFT = 20 };

/* Threads mostly allocate far apart, and so take different locks. */
static struct shard {
    _Alignas(64) pthread_mutex_t lock;
    struct map blocks;
} shards[SHARD_COUNT];

static atomic_bool counting;
static atomic_size_t in_use, high_water;
static struct region *allocations, *frees;

/* A signal handler that allocates must not wait for its own thread's lock. */
static __thread volatile bool inside __attribute__((tls_model("initial-exec")));

size_t profiler_heap_bytes(void)
{
    return in_use;
}

static struct shard *lock_shard(size_t number)
{
    if (inside)
        return NULL;
    inside = true;
    pthread_mutex_lock(&shards[number % SHARD_COUNT].lock);
    return &shards[number % SHARD_COUNT];
}

static void unlock(struct shard *shard)
{
    pthread_mutex_unlock(&shard->lock);
    inside = false;
}

void blocks_put_back(void *address, struct heap_block block)
{
    struct shard *shard = block.caller ? lock_shard((uintptr_t)address >> SHARD_SHIFT) : NULL;
    if (!shard)
        return;
    struct heap_block *slot = map_add(&shard->blocks, (uintptr_t)address);
    /* The slot may hold a block that was freed behind our back. */
    size_t growth = slot ? block.size - slot->size : 0;
    if (slot)
        *slot = block;
    unlock(shard);
    size_t level = atomic_fetch_add(&in_use, growth) + growth, highest = high_water;
    while (level > highest && !atomic_compare_exchange_weak(&high_water, &highest, level))
        continue;
}

static void count(struct region *total, enum site_event event, const void *caller, size_t size)
{
    profiler_trigger(total, (double)size, true);
    profiler_trigger(site_event(event, caller), (double)size, false);
}

void blocks_add(void *address, struct heap_block block)
{
    if (!address || !counting || !profiler_wants_call())
        return;
    blocks_put_back(address, block);
    count(allocations, SITE_ALLOCATE, block.caller, block.size);
}

struct heap_block blocks_take(void *address)
{
    struct heap_block block = {0};
    struct shard *shard =
        address && counting ? lock_shard((uintptr_t)address >> SHARD_SHIFT) : NULL;
    if (!shard)
        return block;
    struct heap_block *slot = map_find(&shard->blocks, (uintptr_t)address);
    if (slot) {
        block = *slot;
        map_remove(&shard->blocks, slot);
    }
    unlock(shard);
    in_use -= block.size;
    return block;
}

void blocks_count_freed(struct heap_block block, const void *caller)
{
    if (block.caller && profiler_wants_call())
        count(frees, SITE_FREE, caller, block.size);
}

/* A forked child answers only for its own blocks. Another thread may have held a lock. */
static void begin_afresh(void)
{
    for (size_t i = 0; i < SHARD_COUNT; i++)
        shards[i] = (struct shard){PTHREAD_MUTEX_INITIALIZER, MAP_OF(struct heap_block)};
    in_use = high_water = 0;
}

__attribute__((constructor)) static void start(void)
{
    begin_afresh();
    pthread_atfork(NULL, NULL, begin_afresh);
    allocations = profiler_event("Heap Allocate");
    frees = profiler_event("Heap Free");
    counting = profiler_is_measuring();
}

/* This runs after the program's own destructors, and before libTAU writes the profile. */
__attribute__((destructor)) static void report_leaks(void)
{
    if (!atomic_exchange(&counting, false))
        return;
    profiler_trigger(profiler_event("Heap High-Water Mark (KB)"), (double)high_water / 1024, false);
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        struct shard *shard = lock_shard(i);
        if (!shard)
            return;
        struct map kept = shard->blocks;
        shard->blocks = (struct map)MAP_OF(struct heap_block);
        unlock(shard);
        size_t position = 0;
        for (const struct heap_block *block; (block = map_next(&kept, &position));)
            profiler_trigger(site_event(SITE_LEAK, block->caller), (double)block->size, false);
        map_clear(&kept);
    }
}
