/* Counts for the whole of a command whatever this user can have of the groups that rules read. */
#ifndef ANALYZE_COUNTING_H
#define ANALYZE_COUNTING_H

#include "perfctr/events/event_set.h"
#include "perfctr/whole/set.h"

enum { COUNTING_MOST_GROUPS = 5 };

/* Starts zeroed. No call fails: what cannot be counted is told in the metadata. */
struct counting {
    struct event_set *groups[COUNTING_MOST_GROUPS];
    size_t group_count;
    struct counter_site site;
    struct counter_set *set;
    struct error no_core, no_socket;
};

void counting_choose(struct counting *counting, const struct result_machine *machine);

/* For a process that has yet to exec. */
void counting_open(struct counting *counting, struct counter_site site, struct result *result);

/* Returns the seconds until it should be called again. */
double counting_poll(struct counting *counting);

/* What has been counted so far is left out. */
void counting_end_start_up(struct counting *counting);

void counting_stop(struct counting *counting);

/* Adds a place for the whole process, and the keys of result/usage.h. */
int counting_describe(const struct counting *counting, struct result *result,
                      struct result_rank *rank, struct error *err);

void counting_clear(struct counting *counting);

#endif
