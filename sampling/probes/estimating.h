/* Without probes: the CPU time of the chosen routines, from the call stacks of samples. */
#ifndef SAMPLING_PROBES_ESTIMATING_H
#define SAMPLING_PROBES_ESTIMATING_H

#include "sampling/probes/family.h"
#include "sampling/stacks.h"

enum { ESTIMATING_MICROSECONDS = 1000 };

/* Starts zeroed, but for the first two. Clear `stacks` at the end. */
struct estimating {
    struct family *family;
    struct feed *feed;
    struct stacks stacks;
};

/* Its context is a struct estimating. */
extern const struct feed_listener ESTIMATING_LISTENER;

/* For a process that is about to execute the program. */
int estimating_open(struct feed *feed, pid_t pid, struct error *err);

#endif
