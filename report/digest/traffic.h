/* The MPI communication matrix. In a large job a cell stands for a block of ranks on each side. */
#ifndef REPORT_DIGEST_TRAFFIC_H
#define REPORT_DIGEST_TRAFFIC_H

#include "result/result.h"

enum { TRAFFIC_MOST_BLOCKS = 256 };

struct traffic_cell {
    double messages, bytes;
};

/* Starts zeroed. */
struct traffic {
    size_t rank_count;
    unsigned shift; /* a rank's block is its number shifted right by this */
    struct traffic_cell (*cells)[TRAFFIC_MOST_BLOCKS]; /* by sender; NULL without messages */
    struct keyset runs;                                /* the repeats that the cells sum */
};

int traffic_add(struct traffic *traffic, const struct result_rank *rank, struct error *err);
void traffic_clear(struct traffic *traffic);

#endif
