/* Turns the probes that threads pass into calls. The stack pointer says which calls have ended. */
#ifndef SAMPLING_PROBES_COUNTING_H
#define SAMPLING_PROBES_COUNTING_H

#include "sampling/probes/family.h"
#include "sampling/probes/goroutines.h"
#include "sampling/probes/points.h"

struct counting {
    struct family *family;
    const struct probe_points *points;
    const struct feed *feed;
    struct target_tally *tallies; /* for each target */
    struct goroutines goroutines;
};

/* Its context is a struct counting. */
extern const struct feed_listener COUNTING_LISTENER;

int counting_start(struct counting *counting, struct error *err);

/* Ends the calls that are still open. */
void counting_finish(struct counting *counting, uint64_t time);

/* Adds what the user should know about the numbers. */
void counting_review(const struct counting *counting, struct strlist *notes);

void counting_clear(struct counting *counting);

#endif
