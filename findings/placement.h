/* On which NUMA nodes the large mappings lie, against those on which their threads ran. */
#ifndef FINDINGS_PLACEMENT_H
#define FINDINGS_PLACEMENT_H

#include "result/result.h"

struct cJSON;

struct placed_mapping {
    int rank;
    uint64_t start;
    char *name;           /* a file's, "[heap]", "[stack]" or "" */
    char *routine, *file; /* of the first touch; "" if unknown */
    int line;
    double bytes; /* resident */
    struct node_share {
        double pages, time; /* of the mapping, and of the process's CPU time; from 0 to 1 */
    } * nodes;
    size_t node_count;
    /* The least share of remote accesses, if all threads use it alike; NaN without their times. */
    double remote_share;
};

/* Starts zeroed. It keeps the hundred with the most remote bytes, in that order. */
struct page_placement {
    struct placed_mapping *mappings;
    size_t count;
    size_t seen; /* how many there were */
};

/* Adds the "mappings" of a process's entry (result/sampled.h). */
int page_placement_add(struct page_placement *placement, const struct cJSON *process, int rank,
                       struct error *err);

static inline bool mapping_is_misplaced(const struct placed_mapping *mapping)
{
    return mapping->remote_share >= 0.25;
}

void page_placement_clear(struct page_placement *placement);

#endif
