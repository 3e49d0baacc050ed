/* The entries of a samples file (sample_format.h) for performance groups and page placement. */
#ifndef RESULT_LIVE_EVENT_FORMAT_H
#define RESULT_LIVE_EVENT_FORMAT_H

#include "result/live/sample_format.h"

/* SAMPLES_COUNTER: one that is sampled with a period of its own. The first is the CPU clock. */
struct samples_counter {
    struct live_entry entry;
    uint64_t period;
    double coverage; /* the share of the CPU time in which it had a turn */
};

enum samples_fault {
    SAMPLES_SOUND,
    SAMPLES_OVERRUN,  /* too many of its samples were lost, or the kernel held them back */
    SAMPLES_UNSERVED, /* threads ran on CPUs that lack it */
};

/* SAMPLES_TERM: an event of the latest SAMPLES_GROUP is the sum of its terms. */
struct samples_term {
    struct live_entry entry;
    int32_t event;   /* in the group; LIVE_NONE for the time */
    int32_t counter; /* by the order of their entries */
    double scale;
    uint64_t fault;
};

/* SAMPLES_HITS: the samples of one counter at one instruction, over all threads. */
struct samples_hits {
    struct live_entry entry;
    struct samples_spot {
        int32_t counter, object;
        uint64_t offset; /* in the object's file */
    } spot;
    uint64_t samples;
};

/*
 * SAMPLES_MAPPING: a large mapping when it was last seen whole. SAMPLES_NODE_TIMES has the same
 * form, with the threads' CPU time in microseconds, and nothing else.
 */
struct samples_mapping {
    struct live_entry entry;
    uint64_t start, size; /* a size of 0 marks an entry that is free */
    int64_t object;       /* of the code that first touched most of it, or LIVE_NONE */
    uint64_t offset;
    char name[64];
    uint64_t amounts[]; /* resident bytes, by the kernel's number of the node */
};

static inline size_t samples_node_count(const struct samples_mapping *mapping)
{
    return (mapping->entry.size - sizeof *mapping) / sizeof *mapping->amounts;
}

#endif
