/*
 * The blocks that the program holds, by address. It takes no lock, so a crash or a jump out of a
 * signal handler leaves nobody waiting. Only a block's owner may put or take its address.
 */
#ifndef INTERCEPT_HEAP_LEDGER_H
#define INTERCEPT_HEAP_LEDGER_H

#include <stdbool.h>
#include <stddef.h>

struct heap_block {
    const struct region *site; /* of the call that asked for it; NULL if there is no such block */
    size_t size;
};

/* The address must not be in the ledger. False if memory is short. Leaves errno alone. */
bool ledger_put(const void *address, struct heap_block block);
struct heap_block ledger_take(const void *address);

void ledger_visit(void (*visit)(struct heap_block block));

/* Only for a process with one thread. */
void ledger_clear(void);

#endif
