/* Reads the samples that a process's threads have taken themselves (sampling/cpu_timers.h). */
#ifndef SAMPLING_SLOTS_H
#define SAMPLING_SLOTS_H

#include "sampling/channel.h"
#include "sampling/feed.h"

#include <stdio.h>

/* Starts zeroed. */
struct slots {
    struct channel *channel;
    FILE *maps; /* stays with the program that it was opened for, and is empty after that */
    char *code; /* the lines of it that were executable at the last look */
};

int slots_open(struct slots *slots, struct channel *channel, struct error *err);

/*
 * As feed_drain(), whose spaces and losses it keeps up to date. It tells of no death. The end of
 * the program, by exec() or otherwise, is told as an exec.
 */
void slots_drain(struct slots *slots, struct feed *feed, const struct feed_listener *listener,
                 void *context);

void slots_clear(struct slots *slots);

#endif
