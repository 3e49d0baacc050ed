/* Which code touched each stretch of a process's memory first, from samples of its page faults. */
#ifndef SAMPLING_TOUCHES_H
#define SAMPLING_TOUCHES_H

#include "sampling/group.h"
#include "sampling/rings.h"

/* Starts zeroed. */
struct touches {
    struct sampled_process process;
    struct rings rings;
    bool tells_presence;     /* whether a sample says if its page was there already */
    struct keyset stretches; /* numbers `items` */
    struct touch *items;
    size_t count;
};

/* Where perf_event is closed, no touch is ever known. */
void touches_start(struct touches *touches, const struct sampled_process *process);
void touches_update(struct touches *touches);

/* The code that came first in most of these addresses. False if none is known. */
bool touches_find(const struct touches *touches, uint64_t start, uint64_t size, struct site *site);

void touches_clear(struct touches *touches);

#endif
