/* A run's hot loops: the versions of each source loop, merged over threads, processes and ranks. */
#ifndef FINDINGS_LOOPS_H
#define FINDINGS_LOOPS_H

#include "result/loops.h"
#include "result/result.h"

struct hot_loop {
    const char *routine, *file; /* the file is "" without debugging data */
    char optimisation[16];
    /* Those of its hottest version, but for the last line, which is the highest of all. */
    double numbers[LOOP_NUMBER_COUNT];
    double amount;
    double judged, vector; /* the amount of the versions with a vector share, and that part of it */
};

/* Starts zeroed. */
struct hot_loops {
    struct keyset keys, texts;
    struct hot_loop *items;
    size_t count;
    double total;         /* of all samples; 0 if the run has none */
    struct error missing; /* why loops are missing, if it has a message */
};

/* The rank may be dropped afterwards. */
int hot_loops_add_rank(struct hot_loops *loops, const struct result_rank *rank, struct error *err);

/* Fills in the hottest, in order, and returns how many. */
size_t hot_loops_list(const struct hot_loops *loops, const struct hot_loop **list, size_t capacity);

/* Each version counts by its time. NaN for a loop that neither computes, loads nor stores. */
static inline double hot_loop_vector_share(const struct hot_loop *loop)
{
    return loop->judged > 0 ? loop->vector / loop->judged : NAN;
}

void hot_loops_clear(struct hot_loops *loops);

#endif
