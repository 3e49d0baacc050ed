/* The event whose overflows are the samples. */
#ifndef SAMPLING_SOURCE_H
#define SAMPLING_SOURCE_H

#include "perfctr/events/encoding.h"
#include "sampling/feed.h"

enum { SOURCE_MOST_PMUS = 4, SOURCE_NAME_SIZE = 256 };

struct source {
    char name[SOURCE_NAME_SIZE];
    struct event_encoding encodings[SOURCE_MOST_PMUS]; /* several on a hybrid processor */
    size_t encoding_count;
    uint64_t period;  /* in the event's counts; nanoseconds for the clock */
    bool with_kernel; /* cleared by source_open() if only user mode may be sampled */
};

/* A thread's CPU time. */
void source_clock(struct source *source, uint64_t microseconds);

/* Any event that counts for a thread. A period of 0 picks one. */
int source_event(struct source *source, const char *name, uint64_t period, struct error *err);

/* Samples a thread, and all that it starts, on every CPU. `flags` are those of feed_open(). */
int source_open(struct source *source, struct feed *feed, pid_t tid, unsigned flags,
                struct error *err);

#endif
