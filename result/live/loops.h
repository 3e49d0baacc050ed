/* Finds the loops that a process's samples fell in, for its metadata (result/loops.h). */
#ifndef RESULT_LIVE_LOOPS_H
#define RESULT_LIVE_LOOPS_H

#include "result/live/sample_format.h"
#include "result/result.h"
#include "symbols/resolver.h"

/* Starts zeroed. */
struct live_loops {
    struct sampled_spot *spots; /* one for each frame */
    size_t count;
};

/* Give it each frame, in order and with a valid caller. The texts must outlive `loops`. */
int live_loops_add_frame(struct live_loops *loops, const struct samples_frame *frame,
                         const char *path, const char *build, struct error *err);

/* Decodes the routines that have a thousandth of the samples or more. */
int live_loops_describe(struct live_loops *loops, const struct samples_header *header,
                        const struct result *result, struct result_rank *rank,
                        struct resolver *resolver, struct error *err);

void live_loops_clear(struct live_loops *loops);

#endif
