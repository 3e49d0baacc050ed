/* The events of the blocks that the program holds. All of it leaves errno alone. */
#ifndef INTERCEPT_HEAP_BLOCKS_H
#define INTERCEPT_HEAP_BLOCKS_H

#include "intercept/heap/ledger.h"

/*
 * `caller` is the return address of the call. Takes NULL, from a call that failed. Ignores a block
 * that the profiler itself has asked for.
 */
void blocks_add(void *address, size_t size, const void *caller);

/*
 * Call this before the block is given back, when another thread could get its address. Then either
 * count it as freed, or put it back.
 */
struct heap_block blocks_take(void *address);
void blocks_count_freed(struct heap_block block, const void *caller);
void blocks_put_back(void *address, struct heap_block block);

/* Nothing is counted before this. */
void blocks_start(void);

#endif
