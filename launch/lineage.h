/* Names processes by more than their numbers, which hosts and containers share and reuse. */
#ifndef LAUNCH_LINEAGE_H
#define LAUNCH_LINEAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct lineage {
    uint64_t identity; /* exec() keeps it */
    long parent;
};

/* Moves on to the calling process, and from there to each parent. False beyond the last one. */
bool lineage_next(struct lineage *lineage);

#endif
