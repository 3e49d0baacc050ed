#include "intercept/heap/blocks.h"

#include "intercept/heap/level.h"
#include "intercept/heap/sites.h"
#include "runtime/profiler/profiler.h"

#include <stdatomic.h>

static atomic_bool counting;
static atomic_size_t in_use, high_water;
static struct region *allocations, *frees;

size_t profiler_heap_bytes(void)
{
    return in_use;
}

void blocks_put_back(void *address, struct heap_block block)
{
    if (!block.site || !ledger_put(address, block))
        return;
    size_t level = atomic_fetch_add(&in_use, block.size) + block.size, highest = high_water;
    while (level > highest && !atomic_compare_exchange_weak(&high_water, &highest, level))
        continue;
}

static void count(struct region *total, enum site_event event, struct heap_block block)
{
    profiler_trigger(total, (double)block.size, true);
    profiler_trigger(site_event(event, block.site), (double)block.size, false);
}

void blocks_add(void *address, size_t size, const void *caller)
{
    if (!address || !counting || !profiler_wants_call())
        return;
    struct heap_block block = {site_of(caller), size};
    /* This comes first, as it is where a child of clone() begins afresh. */
    count(allocations, SITE_ALLOCATE, block);
    /* A block at this address may have been freed behind our back. */
    blocks_take(address);
    blocks_put_back(address, block);
}

struct heap_block blocks_take(void *address)
{
    struct heap_block block = ledger_take(counting ? address : NULL);
    if (block.size)
        in_use -= block.size;
    return block;
}

void blocks_count_freed(struct heap_block block, const void *caller)
{
    if (block.site && profiler_wants_call())
        count(frees, SITE_FREE, (struct heap_block){site_of(caller), block.size});
}

/* A child answers only for its own blocks. */
static void begin_afresh(void)
{
    ledger_clear();
    in_use = high_water = 0;
}

static void report_leak(struct heap_block block)
{
    profiler_trigger(site_event(SITE_LEAK, block.site), (double)block.size, false);
}

static void report_leaks(void)
{
    counting = false;
    /* A child of clone() that has measured nothing yet still has its parent's figures. */
    corescope_process();
    profiler_trigger(profiler_event("Heap High-Water Mark (KB)"), (double)high_water / 1024, false);
    ledger_visit(report_leak);
}

void blocks_start(void)
{
    allocations = profiler_event("Heap Allocate");
    frees = profiler_event("Heap Free");
    corescope_on_fork(begin_afresh);
    profiler_at_exit(report_leaks);
    counting = true;
}
