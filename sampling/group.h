/*
 * Samples the events of performance groups, each with a period of its own. Reading all counters at
 * each tick of one clock would charge their counts to whichever function runs at the tick.
 */
#ifndef SAMPLING_GROUP_H
#define SAMPLING_GROUP_H

#include "sampling/store.h"
#include "sampling/tasks.h"

/* The process that is sampled, and the threads that it has so far. */
struct sampled_process {
    pid_t pid;
    const char *folder;              /* its own in /proc */
    const struct listed_task *tasks; /* only while it starts */
    size_t task_count;
    struct store *store;
    const struct spaces *spaces;
};

/* Starts zeroed. */
struct sampled_groups {
    struct sampled_process process;
    uint64_t microseconds;
    struct sampled_counter *counters;
    struct sampled_term *terms;
    size_t counter_count, term_count;
    struct keyset spots; /* numbers `hits` */
    struct samples_hits **hits;
    size_t hit_count;
    uint64_t checked; /* when the counters were last read */
};

/*
 * `arguments` are those of -g, with "|" between them. `microseconds` is the clock's period, to
 * which the others are in proportion; 0 picks one. An event that cannot be sampled is no failure.
 */
int groups_start(struct sampled_groups *groups, const struct sampled_process *process,
                 const char *arguments, uint64_t microseconds, struct error *err);

/* Stores the samples so far. With `is_wanted`, a reader is waiting. */
void groups_update(struct sampled_groups *groups, bool is_wanted);

void groups_clear(struct sampled_groups *groups);

#endif
