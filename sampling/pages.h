/*
 * Watches on which NUMA nodes a process's large mappings lie, and on which its threads run.
 * Programs free their arrays before they end, so it looks again and again.
 */
#ifndef SAMPLING_PAGES_H
#define SAMPLING_PAGES_H

#include "sampling/touches.h"

/* Starts zeroed. */
struct pages {
    struct sampled_process process;
    size_t node_count; /* one more than the highest; 0 if there is nothing to watch */
    int *nodes;        /* by CPU */
    size_t cpu_count;
    struct touches touches;

    struct samples_mapping *times, *scratch;
    struct keyset tids;                 /* numbers `thread_times` */
    uint64_t *thread_times, *cpu_times; /* microseconds */
    uint64_t time_before;               /* of the process, at the first look */
    size_t thread_count;
    struct samples_mapping **mappings;
    size_t mapping_count;

    /* Nanoseconds: when the next look is due, and how long the last one took. */
    struct pace {
        uint64_t due, cost;
    } thread_pace, mapping_pace;
};

/* It does nothing on a machine with one node. */
void pages_start(struct pages *pages, const struct sampled_process *process);

/* Looks if that is due. With `is_wanted`, a reader is waiting. */
void pages_update(struct pages *pages, bool is_wanted);

void pages_clear(struct pages *pages);

#endif
