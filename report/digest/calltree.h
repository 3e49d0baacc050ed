/* Who called whom, and the time spent at the top of each stack, over all places and groups. */
#ifndef REPORT_DIGEST_CALLTREE_H
#define REPORT_DIGEST_CALLTREE_H

#include "result/result.h"

struct calltree_edge {
    int32_t caller, callee; /* regions */
    uint64_t calls;
    bool uncounted; /* some calls were not counted */
    double time;    /* inclusive; NaN if it was measured nowhere */
};

/* Its times are exclusive. */
struct calltree_stack {
    int32_t path;
    bool is_latest; /* the last place has it */
    double share;   /* of that place */
    double time;    /* the sum over the places */
    /* The CPUs of a rank all hold the same stretch of wall time, which counts once in this sum. */
    double wall_time;
    double in_rank; /* what the last rank has added to it */
    size_t rank;
};

/* Starts zeroed. */
struct calltree {
    struct calltree_edge *edges;
    size_t edge_count;
    struct calltree_stack *stacks;
    size_t stack_count;
    size_t *latest; /* the stacks of the last place */
    size_t latest_count;
    struct keyset edge_keys, stack_keys;
};

/* A rank's places follow one another. `rank` is any number that tells it from the others. */
int calltree_add(struct calltree *tree, struct result *result, const struct result_place *place,
                 size_t rank, struct error *err);

void calltree_clear(struct calltree *tree);

#endif
