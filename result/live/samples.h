/* Reads the samples that lie beside a live record (result/live/sample_format.h). */
#ifndef RESULT_LIVE_SAMPLES_H
#define RESULT_LIVE_SAMPLES_H

#include "result/live/sample_format.h"
#include "result/result.h"
#include "symbols/resolver.h"

/* Starts zeroed, and stays so for a process that was not sampled. */
struct live_samples {
    char *bytes;
    size_t size;
};

/* If the record's process was killed, this gives the collector some seconds to finish. */
int live_samples_load(struct live_samples *samples, const char *record,
                      const struct live_header *owner, struct error *err);

/* The row that a node of the record became. Samples are added below it. */
struct live_anchor {
    size_t place;
    int32_t path; /* RESULT_NONE if it has no row */
    int32_t group;
};

/*
 * Adds REGION_SAMPLE rows under the timers, a place for each thread that the record does not know,
 * and notes about what was lost. There is an anchor for each node.
 */
int live_add_samples(struct result *result, struct result_rank *rank,
                     const struct live_samples *samples, const struct live_anchor *anchors,
                     size_t anchor_count, struct resolver *resolver, struct error *err);

#endif
