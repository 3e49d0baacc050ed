/* Fills a plan's words of enum plan_usage, for a whole process or for whole CPUs. */
#ifndef PERFCTR_WHOLE_USAGE_H
#define PERFCTR_WHOLE_USAGE_H

#include "perfctr/whole/site.h"

#include <sys/resource.h>

void usage_of_process(uint64_t *words, const struct rusage *usage);

/* The busy nanoseconds of each CPU of the site, from /proc/stat. Returns 0 or an errno value. */
int usage_of_cpus(uint64_t *nanoseconds, const struct counter_site *site);

#endif
