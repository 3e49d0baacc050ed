/* Fills a plan's words of enum plan_usage, for a whole process or for whole CPUs. */
#ifndef PERFCTR_WHOLE_USAGE_H
#define PERFCTR_WHOLE_USAGE_H

#include "perfctr/plan/plan.h"
#include "perfctr/whole/site.h"

#include <sys/resource.h>

void usage_of_process(uint64_t *words, const struct rusage *usage);

/* Follows a command and its descendants while they run. Starts zeroed. */
struct usage_watch {
    uint64_t told[PLAN_USAGE_COUNT];
    /* /proc has the switches of living threads only, so the last that was seen of each is kept. */
    struct keyset tids; /* numbers `switches` */
    uint64_t *switches, all_switches;
    size_t thread_count;
};

/*
 * Adds to `words` what the command has used since the last call. What could not be seen in time
 * comes with the call after its end. False if /proc does not show it.
 */
bool usage_watch_add(struct usage_watch *watch, const struct child *command, uint64_t *words);

void usage_watch_clear(struct usage_watch *watch);

/* The busy nanoseconds of each CPU of the site, from /proc/stat. Returns 0 or an errno value. */
int usage_of_cpus(uint64_t *nanoseconds, const struct counter_site *site);

#endif
